"""Replaces most rounds of `methods.lasso.solve_lasso` by the same search in floats.

It only supplies a start. The reference reaches the optimum from any start, and from a good one in
a single solve. Where a column is all but tied with the chosen ones, several optima may exist, so
it declines, and the reference picks its own.

For a split's test errors, the floats are used as they are. Coefficients that miss the optimality
conditions by δ are within about δ/λmin of the best on the same columns, where λmin is the least
eigenvalue of those columns' ZᵀZ. If that leaves every other column's pull below its λ, the best on
those columns is the optimum. `Standardised` declines if the distance is too large.
"""

from ..exact import Ratio
from ..runtime import FLOAT_BITS, Any, Floats, Integers, bit_length, mul
from .standardised import Standardised

TIE = 1e-7
LEAST_PIVOT = 1e-9
BITS = 84  # in fixed point, room for all the digits of a coefficient well below 1


class SignSearch:
    """Works on columns divided by 2^exponents[j], which gives them and y a length near 1.

    `sums` are the `CentredSums` that gave ZᵀZ and Zᵀy.
    `w` holds the coefficients of the `active` columns, and `inverse` the inverse of their ZᵀZ.
    """

    def __init__(self, sums: Any, ZtZ: Any, Zty: Integers, limits: list[Ratio]) -> None:
        self.sums = sums
        self.ZtZ = ZtZ
        self.y_exponent = bit_length(sums.entry(-1, -1)) // 2
        self.exponents = [bit_length(sums.entry(j, j)) // 2 for j in sums.columns]
        self.target = self._floats(Zty, self.y_exponent)
        self.limits = [s / (1 << e + self.y_exponent) for s, e in zip(limits, self.exponents)]
        self.rows: dict[int, Floats] = {}
        self.active: Integers = []
        self.signs: Integers = []
        self.w: Floats = []
        self.inverse: list[Floats] = []

    def guess(self, alpha: Ratio) -> "list[Ratio] | None":
        """Coefficients that very likely have the optimum's signs."""
        if self.descend(self.lambdas([alpha])[0]) > 1 - TIE:
            return None
        w = [Ratio(0)] * len(self.target)
        for j, value in zip(self.active, self.w):
            w[j] = Ratio.power_of_two(self.y_exponent - self.exponents[j]) * value
        return w

    def test_errors(self, alphas: list[Ratio], test: Any) -> "list[Ratio | None]":
        """The mean squared test error for each α."""
        if not all(alphas) or FLOAT_BITS < 53:  # shorter floats cannot give ten digits
            return []
        fits = [self._fit(lambdas) for lambdas in self.lambdas(alphas)]
        sums = self.sums
        used = sorted(self.rows)  # no other column was ever admitted
        squares = {sums.columns[j]: Ratio(4 ** self.exponents[j], sums.total**2) for j in used}
        squares[-1] = Ratio(4**self.y_exponent, sums.total**2)
        T = Standardised(test, sums.problem, squares, BITS)
        y = [-1 << BITS]
        return [fit and T.test_error([fit[0].get(j, 0) for j in used] + y, fit[1]) for fit in fits]

    def _fit(self, lambdas: Floats) -> Any:
        """The nonzero coefficients and their distance from the optimum, over 2^BITS; or None."""
        spare = (1 - self.descend(lambdas)) * min(lambdas)
        pulls = self.pulls(self.w)
        miss = 2.0 ** (1 - FLOAT_BITS) * (1 + sum(map(abs, self.w)))  # rounding could hide this
        for j, sign in zip(self.active, self.signs):
            miss = max(miss, abs(pulls[j] - sign * lambdas[j]))
        distance = miss * sum([row[i] for i, row in enumerate(self.inverse)])  # trace ≥ 1/λmin
        # No entry of ZᵀZ exceeds 2, so this bounds how far another column's pull may be off.
        if not spare > miss + 2 * len(self.w) * distance:
            return None
        # `Standardised` allows for an error along the worst direction. Rounding spreads over all.
        distance /= (len(self.w) + 1) ** 0.5
        return {j: int(w * 2**BITS) for j, w in zip(self.active, self.w)}, int(distance * 2**BITS)

    def lambdas(self, alphas: list[Ratio]) -> list[Floats]:
        firsts = [(limit * alphas[0]).rounded() for limit in self.limits]
        shares = [(alpha / alphas[0]).rounded() for alpha in alphas]
        return [[first * share for first in firsts] for share in shares]

    def descend(self, lambdas: Floats) -> float:
        """Move to the optimum. Return the other columns' largest |zᵀr|/λ, or 2 if stuck."""
        for _ in range(10 + 4 * len(self.active) + min(len(lambdas), 200) * (min(lambdas) > 0)):
            right = [self.target[j] - lambdas[j] * s for j, s in zip(self.active, self.signs)]
            goal = [sum(map(mul, row, right)) for row in self.inverse]
            crossing = [
                (w / (w - g) if w else 0.0, i)
                for i, (w, g, sign) in enumerate(zip(self.w, goal, self.signs))
                if not g * sign > 0
            ]
            if crossing:
                share, i = min(crossing)
                self.w = [w + share * (g - w) for w, g in zip(self.w, goal)]
                self.release(i)
                continue
            self.w, pulls = goal, self.pulls(goal)
            excess = [abs(pull) / (limit or 1e-30) for pull, limit in zip(pulls, lambdas)]
            for j in self.active:
                excess[j] = 0.0
            worst = excess.index(max(excess))
            if excess[worst] <= 1:
                return excess[worst]
            if not self.admit(worst, 1 if pulls[worst] > 0 else -1):
                break
        return 2.0

    def pulls(self, w: Floats) -> Floats:
        """Zᵀr."""
        rows = [self.rows[j] for j in self.active]
        weights = [1.0] + [-value for value in w]
        return [sum(map(mul, weights, column)) for column in zip(self.target, *rows)]

    def admit(self, j: int, sign: int) -> bool:
        """Add a column to the inverse, by one Gauss-Jordan pivot. False if that is too small."""
        if j not in self.rows:
            self.rows[j] = self._floats(self.ZtZ[j], self.exponents[j])
        column = [self.rows[j][i] for i in self.active]
        u = [sum(map(mul, row, column)) for row in self.inverse] + [-1.0]
        pivot = self.rows[j][j] - sum(map(mul, u, column))
        if pivot < LEAST_PIVOT:
            return False
        padded = [row + [0.0] for row in self.inverse] + [[0.0] * len(u)]
        self.inverse = [[a + f / pivot * b for a, b in zip(row, u)] for row, f in zip(padded, u)]
        self.active = self.active + [j]
        self.signs = self.signs + [sign]
        self.w = self.w + [0.0]
        return True

    def release(self, i: int) -> None:
        """Take active column i out, by undoing its pivot."""
        u = self.inverse.pop(i)
        self.inverse = [[a - row[i] / u[i] * b for a, b in zip(row, u)] for row in self.inverse]
        for row in self.inverse:
            del row[i]
        del self.active[i], self.signs[i], self.w[i]

    def _floats(self, row: Any, own: int) -> Floats:
        return [(entry << BITS >> own + e) * 2.0**-BITS for entry, e in zip(row, self.exponents)]
