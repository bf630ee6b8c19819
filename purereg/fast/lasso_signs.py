"""Guesses the signs of the lasso's optimum, by the reference's search in floats.

Each column that enters or leaves changes the inverse of the active columns' ZᵀZ by one pivot, so no
round solves afresh. Nothing here is proved: `lasso` takes the result only as a start.

For a split's test errors, the floats are used as they are. Coefficients that miss the optimality
conditions by δ are within about δ/λmin of the best on the same columns, where λmin is the least
eigenvalue of those columns' ZᵀZ. If that leaves every other column's |zᵀr| below its λ, the best on
those columns is the optimum, and the only one.
"""

from ..runtime import FLOAT_BITS, TYPE_CHECKING, Floats, Integers, mul

if TYPE_CHECKING:
    from collections.abc import Callable

LEAST_PIVOT = 1e-9
MOST_ENTERING = 200  # columns in one search, past which it gives up


class FloatSearch:
    """Works on columns and a y of length near 1. `row(j)` makes row j of ZᵀZ.

    `w` holds the coefficients of the `active` columns, and `inverse` the inverse of their ZᵀZ.
    Each search goes on from where the last one ended.
    """

    def __init__(self, row: "Callable[[int], Floats]", Zty: Floats) -> None:
        self.row = row
        self.Zty = Zty
        self.rows: dict[int, Floats] = {}  # of every column that was ever admitted
        self.active: Integers = []
        self.signs: Integers = []
        self.w: Floats = []
        self.inverse: list[Floats] = []

    def descend(self, lambdas: Floats) -> float:
        """Move to the optimum. Return the other columns' least 1 − |zᵀr|/λ, or 0 if stuck."""
        if not min(lambdas) > 0:  # it is too small for a float
            return 0.0
        for _ in range(10 + 4 * len(self.active) + min(len(lambdas), MOST_ENTERING)):
            right = [self.Zty[j] - lambdas[j] * sign for j, sign in zip(self.active, self.signs)]
            if not self._walk([sum(map(mul, row, right)) for row in self.inverse]):
                continue
            Ztr = self.residual_products()
            shares = [abs(product) / limit for product, limit in zip(Ztr, lambdas)]
            for j in self.active:
                shares[j] = 0.0
            worst = shares.index(max(shares))
            if shares[worst] <= 1:
                return 1 - shares[worst]
            if not self._admit(worst, 1 if Ztr[worst] > 0 else -1):
                break
        return 0.0

    def distance(self, lambdas: Floats, room: float) -> "float | None":
        """How far w is from the optimum, given the room that `descend` found; None if in doubt."""
        Ztr = self.residual_products()
        miss = 2.0 ** (1 - FLOAT_BITS) * (1 + sum(map(abs, self.w)))  # rounding could hide this
        for j, sign in zip(self.active, self.signs):
            miss = max(miss, abs(Ztr[j] - sign * lambdas[j]))
        distance = miss * sum([row[i] for i, row in enumerate(self.inverse)])  # trace ≥ 1/λmin
        # No entry of ZᵀZ exceeds 2, so this bounds how far another column's zᵀr may be off.
        if not room * min(lambdas) > miss + 2 * len(self.w) * distance:
            return None
        return distance

    def residual_products(self) -> Floats:
        """Zᵀr."""
        rows = [self.rows[j] for j in self.active]
        weights = [1.0] + [-value for value in self.w]
        return [sum(map(mul, weights, column)) for column in zip(self.Zty, *rows)]

    def _walk(self, goal: Floats) -> bool:
        """Whether w reached the goal. If a coefficient meets 0 on the way, it stops and leaves."""
        crossings = []
        for i, (w, end, sign) in enumerate(zip(self.w, goal, self.signs)):
            if not end * sign > 0:
                crossings.append((w / (w - end) if w != end else 0.0, i))
        if not crossings:
            self.w = goal
            return True
        share, i = min(crossings)
        self.w = [w + share * (end - w) for w, end in zip(self.w, goal)]
        self._release(i)
        return False

    def _admit(self, j: int, sign: int) -> bool:
        """Add a column to the inverse, by one Gauss-Jordan pivot. False if that is too small."""
        if j not in self.rows:
            self.rows[j] = self.row(j)
        column = [self.rows[j][i] for i in self.active]
        u = [sum(map(mul, row, column)) for row in self.inverse] + [-1.0]
        pivot = self.rows[j][j] - sum(map(mul, u, column))
        if pivot < LEAST_PIVOT:
            return False
        padded = [row + [0.0] for row in self.inverse] + [[0.0] * len(u)]
        self.inverse = [_plus_multiple(row, own / pivot, u) for row, own in zip(padded, u)]
        self.active.append(j)
        self.signs.append(sign)
        self.w.append(0.0)
        return True

    def _release(self, i: int) -> None:
        """Take active column i out, by undoing its pivot."""
        u = self.inverse.pop(i)
        self.inverse = [_plus_multiple(row, -row[i] / u[i], u) for row in self.inverse]
        for row in self.inverse:
            del row[i]
        del self.active[i]
        del self.signs[i]
        del self.w[i]


def _plus_multiple(row: Floats, factor: float, other: Floats) -> Floats:
    return [a + factor * b for a, b in zip(row, other)]
