"""Guesses the signs of the lasso's optimum, by the reference's search in floats.

Each column that enters or leaves changes the inverse of the active columns' ZᵀZ by one pivot, so no
round solves afresh. Nothing here is proved: `quick_lasso` takes the result only as a start.

For a split's test errors, the floats are used as they are. Coefficients that miss the optimality
conditions by δ are within about δ/λmin of the best on the same columns, where λmin is the least
eigenvalue of those columns' ZᵀZ. If that leaves every other column's |zᵀr| below its λ, the best on
those columns is the optimum, and the only one.
"""

from ..runtime import FLOAT_BITS, TYPE_CHECKING, Floats, Integers, mul

if TYPE_CHECKING:
    from collections.abc import Callable

LEAST_PIVOT = 1e-9
FLOAT_TIE = 1e-7  # a |zᵀr|/λ this near to 1 may be a tie
SHORTLIST = 8  # columns that are settled before all the others are looked at again


class FloatSearch:
    """Works on columns and a y of length near 1. `row(j)` makes row j of ZᵀZ.

    `w` holds the coefficients of the `active` columns, and `inverse` the inverse of their ZᵀZ.
    Each search goes on from where the last one ended. The reference never admits the
    `later_copies(j)` of a column, so they are `barred`, and are not taken for ties.
    """

    def __init__(
        self, row: "Callable[[int], Floats]", Zty: Floats, later_copies: "Callable[[int], Integers]"
    ) -> None:
        self.row = row
        self.Zty = Zty
        self.later_copies = later_copies
        self.barred: Integers = []
        self.rows: dict[int, Floats] = {}  # of every column that was ever admitted
        self.active: Integers = []
        self.signs: Integers = []
        self.w: Floats = []
        self.inverse: list[Floats] = []

    def descend(self, lambdas: Floats) -> float:
        """Move to the optimum. Return the other columns' least 1 − |zᵀr|/λ, or 0 if stuck."""
        if not min(lambdas) > 0:  # it is too small for a float
            return 0.0
        breaking: Integers = []
        rounds = 0
        while rounds < 10 + 4 * len(self.rows):  # with more, it is going round in circles
            rounds += 1
            breaking = [j for j in breaking if j not in self.barred]
            right = [self.Zty[j] - lambdas[j] * sign for j, sign in zip(self.active, self.signs)]
            if not self._walk(self._solution(right)):
                continue
            products = self._products(breaking) if breaking else []
            shares = {j: Ztr / lambdas[j] for j, Ztr in zip(breaking, products)}
            if not any(abs(share) > 1 for share in shares.values()):
                if len(self.rows) > SHORTLIST:
                    # The inverse has gathered the rounding of many pivots. One more step mends it.
                    self.w = _plus_multiple(self.w, 1.0, self._solution(self._misses(lambdas)))
                shares = {j: Ztr / lambdas[j] for j, Ztr in enumerate(self.residual_products())}
                shares.update(dict.fromkeys(self.active + self.barred, 0.0))
            breaking = [j for j, share in shares.items() if abs(share) > 1]
            if not breaking:
                return 1 - max(map(abs, shares.values()))
            ranked = sorted([(-abs(shares[j]), j) for j in breaking])
            worst, *breaking = [j for _, j in ranked[:SHORTLIST]]
            sign = 1 if shares[worst] > 0 else -1
            if self._admit(worst, sign, 0.0):
                continue
            if abs(shares[worst]) < 1 + FLOAT_TIE or not self._exchange(worst, sign):
                break
        return 0.0

    def distance(self, lambdas: Floats, room: float) -> "float | None":
        """How far w is from the optimum, given the room that `descend` found; None if in doubt."""
        hidden = 2.0 ** (1 - FLOAT_BITS) * (1 + sum(map(abs, self.w)))  # by rounding
        miss = max([hidden] + list(map(abs, self._misses(lambdas))))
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

    def _products(self, columns: Integers) -> Floats:
        """Zᵀr for these columns alone."""
        rows = [self.rows[j] for j in self.active]
        return [self.Zty[j] - sum(map(mul, self.w, [row[j] for row in rows])) for j in columns]

    def _misses(self, lambdas: Floats) -> Floats:
        """By how much each active column's zᵀr misses ±λ."""
        parts = zip(self._products(self.active), self.signs, self.active)
        return [Ztr - sign * lambdas[j] for Ztr, sign, j in parts]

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

    def _exchange(self, j: int, sign: int) -> bool:
        """Admit a column that the active ones can imitate, in place of one of them.

        It grows while its imitation shrinks, which keeps the fit, until a coefficient meets 0.
        """
        rates = [sign * share for share in self._imitation(j)]
        limits = [(w / rate, i) for i, (w, rate) in enumerate(zip(self.w, rates)) if w * rate > 0]
        if not limits:
            return False
        size, i = min(limits)
        self.w = _plus_multiple(self.w, -size, rates)
        self._release(i)
        return self._admit(j, sign, sign * size)

    def _imitation(self, j: int) -> Floats:
        """The coefficients of the active columns that come nearest to column j."""
        return self._solution([self.rows[j][i] for i in self.active])

    def _solution(self, right: Floats) -> Floats:
        return [sum(map(mul, row, right)) for row in self.inverse]

    def _admit(self, j: int, sign: int, value: float) -> bool:
        """Add a column to the inverse, by one Gauss-Jordan pivot. False if that is too small."""
        if j not in self.rows:
            self.rows[j] = self.row(j)
            self.barred += self.later_copies(j)
        u = self._imitation(j) + [-1.0]
        pivot = self.rows[j][j] - sum(map(mul, u, [self.rows[j][i] for i in self.active]))
        if pivot < LEAST_PIVOT:
            return False
        padded = [row + [0.0] for row in self.inverse] + [[0.0] * len(u)]
        self.inverse = [_plus_multiple(row, own / pivot, u) for row, own in zip(padded, u)]
        self.active.append(j)
        self.signs.append(sign)
        self.w.append(value)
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
