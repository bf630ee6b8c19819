"""Replaces `methods.lasso.solve_lasso` for one penalty after another, and the test errors of each.

Floats suggest a start, from which `lasso_search` most often ends in one round. If there may be
several optima, it starts where the reference would: at the optimum for the penalty before. If it
still cannot show that it ended where the reference would, the reference itself runs.
"""

from ..exact import Ratio
from ..methods.lasso import solve_lasso
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Floats, Integers, bit_length
from .lasso_search import RefiningSearch, is_copy
from .lasso_signs import FLOAT_TIE, FloatSearch
from .standardised import Entry, Standardised, Y, centres_of

if TYPE_CHECKING:
    from collections.abc import Sequence

BITS = 84  # in fixed point, room for all the digits of a coefficient well below 1


class QuickLasso:
    """The lasso with λⱼ = α·scales[j]. The first solve starts from 0, and each other from the last.

    `squares` is the diagonal of ZᵀZ, and `yty` is yᵀy. Only the rows of ZᵀZ whose columns enter the
    fit are read. No more than `rank` columns are independent.
    """

    def __init__(
        self,
        ZtZ: "Sequence[Sequence[int]]",
        Zty: Integers,
        squares: Integers,
        yty: int,
        scales: list[Ratio],
        rank: int,
    ) -> None:
        self.ZtZ = ZtZ
        self.Zty = Zty
        self.squares = squares
        self.yty = yty
        self.scales = scales
        self.rank = rank
        # Divided by these powers of two, the columns and y have a length near 1.
        self.exponents = [bit_length(square) // 2 for square in squares]
        self.y_exponent = bit_length(yty) // 2
        self.unit_scales = []
        for scale, exponent in zip(scales, self.exponents):
            self.unit_scales.append(scale / (1 << (exponent + self.y_exponent)))
        self.search = FloatSearch(
            self._float_row, self._floats(Zty, self.y_exponent), self._later_copies
        )
        self.last_lambdas: list[Ratio] = []
        self.last_optimum = [Ratio(0)] * len(Zty)

    def solve(self, alpha: Ratio) -> list[Ratio]:
        """The optimum, for α > 0."""
        lambdas = [alpha * scale for scale in self.scales]
        w = self._refined(lambdas, self.guess(alpha))
        if w is None:
            start = self.last_optimum
            if self.last_lambdas:  # refinement left it a little off, which could break a tie
                start = solve_lasso(self.ZtZ, self.Zty, self.last_lambdas, start)
            w = solve_lasso(self.ZtZ, self.Zty, lambdas, start)
        self.last_lambdas = lambdas
        self.last_optimum = w
        return w

    def guess(self, alpha: Ratio) -> "list[Ratio] | None":
        """Coefficients that very likely have the optimum's signs."""
        if self.search.descend(self._float_lambdas([alpha])[0]) < FLOAT_TIE:
            return None
        w = [Ratio(0)] * len(self.Zty)
        for j, value in zip(self.search.active, self.search.w):
            w[j] = Ratio.power_of_two(self.y_exponent - self.exponents[j]) * value
        return w

    def test_errors(
        self, alphas: list[Ratio], train: Entry, test: Entry, columns: Integers, intercept: bool
    ) -> "list[Ratio | None]":
        """The mean squared test error for each α. Where it is None, `solve`, and in this order.

        ZᵀZ holds the mean products of these `columns` of the training rows, times train(0, 0)².
        """
        if not all(alphas) or FLOAT_BITS < 53:  # shorter floats cannot give ten digits
            return [None] * len(alphas)
        fits = [self._float_fit(lambdas) for lambdas in self._float_lambdas(alphas)]
        for i in range(len(fits) - 1):
            if fits[i + 1] is None:  # that one may be tied, and would then start from this one
                fits[i] = None
        used = sorted(self.search.rows)
        exponents = [self.exponents[j] for j in used] + [self.y_exponent]
        squared_scales = [Ratio(4**exponent, train(0, 0) ** 2) for exponent in exponents]
        columns = [columns[j] for j in used] + [Y]
        T = Standardised(test, columns, centres_of(train, columns, intercept), squared_scales, BITS)
        errors: list[Ratio | None] = [None] * len(alphas)
        for i, fit in enumerate(fits):
            if fit is not None:
                w, distance = fit
                errors[i] = T.test_error([w.get(j, 0) for j in used] + [-1 << BITS], distance)
        return errors

    def _refined(self, lambdas: list[Ratio], guess: "list[Ratio] | None") -> "list[Ratio] | None":
        search = RefiningSearch(self.ZtZ, self.Zty, lambdas, self.squares, self.yty)
        w = search.attempt(guess or self.last_optimum, guess is None, self.rank)
        if w is None:  # once more, without the shortcuts that leave the reference's path
            w = search.attempt(self.last_optimum, True, None)
        return w

    def _float_fit(self, lambdas: Floats) -> "tuple[dict[int, int], int] | None":
        """The nonzero coefficients and their distance from the optimum, over 2^BITS."""
        search = self.search
        distance = search.distance(lambdas, search.descend(lambdas))
        if distance is None:
            return None
        # `Standardised` allows for an error along the worst direction. Rounding spreads over all.
        distance /= (len(search.w) + 1) ** 0.5
        w = {j: int(value * 2**BITS) for j, value in zip(search.active, search.w)}
        return w, int(distance * 2**BITS)

    def _float_lambdas(self, alphas: list[Ratio]) -> list[Floats]:
        firsts = [(scale * alphas[0]).rounded() for scale in self.unit_scales]
        shares = [(alpha / alphas[0]).rounded() for alpha in alphas]
        return [[first * share for first in firsts] for share in shares]

    def _float_row(self, j: int) -> Floats:
        return self._floats(self.ZtZ[j], self.exponents[j])

    def _later_copies(self, i: int) -> Integers:
        row = self.ZtZ[i]
        squares = self.squares
        parallel = [j for j in range(i + 1, len(row)) if row[j] ** 2 == squares[i] * squares[j]]
        return [j for j in parallel if is_copy(self.ZtZ, squares, self.scales, i, j)]

    def _floats(self, row: "Sequence[int]", own: int) -> Floats:
        """The products of one column with all the others, when each has a length near 1."""
        return [((a << BITS) >> (own + e)) * 2.0**-BITS for a, e in zip(row, self.exponents)]
