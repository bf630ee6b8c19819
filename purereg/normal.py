"""The normal equations XᵀX·w = Xᵀy: the check that they determine w, and their solution."""

from purereg import matrix
from purereg.columns import EXACT
from purereg.errors import SingularMatrixError
from purereg.exact import Ratio, to_float
from purereg.moments import Moments
from purereg.runtime import IntegerMatrix, Integers, Vector, bit_length

TEXTBOOK_SIZE = 6  # up to this many unknowns, exact Gauss-Jordan is also the quickest way
TEXTBOOK_BITS = 1 << 13  # unless the determinant is longer than this, as powers of 1e-300 make it
SLACK_BITS = 3  # a computed column, such as 1.8·C + 32, has been rounded several times


class Solution:
    """Unrounded coefficients, numerators[j]/denominator. In a model, the intercept is first."""

    def __init__(self, numerators: Integers, denominator: int) -> None:
        self.numerators = numerators
        self.denominator = denominator

    def rounded(self) -> Vector:
        return [to_float(numerator, self.denominator) for numerator in self.numerators]

    def ratio(self, j: int) -> Ratio:
        return Ratio(self.numerators[j], self.denominator)

    def placed(self, terms: Integers, size: int) -> "Solution":
        """These coefficients at the given positions, and 0 at all others."""
        numerators = [0] * size
        for j, numerator in zip(terms, self.numerators):
            numerators[j] = numerator
        return Solution(numerators, self.denominator)

    def rss(self, moments: Moments) -> Ratio:
        """Σ w·(y − prediction)² over the rows behind the sums."""
        return moments.sum_of_squares(self.numerators + [-self.denominator]) / self.denominator**2


def least_squares(moments: Moments, terms: Integers, drop: bool = False) -> Solution:
    """w = (XᵀX)⁻¹Xᵀy for the columns in `terms`. The others get 0.

    With `drop`, a column that depends on earlier ones is removed from `terms` instead of refused.
    """
    if moments.count < len(terms) and not drop:
        raise SingularMatrixError(
            f"too few rows: {moments.count} cannot determine {len(terms)} coefficients. "
            "Add rows, use fewer features or a lower degree, or use ridge regression."
        )
    sums = moments.table()
    while True:
        xtx = [[sums[i][j] for j in terms] for i in terms]
        xty = [sums[i][-1] for i in terms]
        try:
            solve(less_rounding(xtx, moments, terms), [])  # the determinant check
            return solve(xtx, [xty])[0].placed(terms, len(sums) - 1)
        except SingularMatrixError as error:
            if not drop:
                from purereg.dependence import name_dependence

                raise name_dependence(error, moments, terms) from None
            del terms[len(error.combination) - 1]


def solve(A: IntegerMatrix, targets: IntegerMatrix, accuracy: int = 80) -> list[Solution]:
    """x with Ax = b for each target b, or SingularMatrixError unless A is positive definite.

    A small system is solved exactly. For a large one, see `refinement.refine`.
    """
    size = len(A)
    if _is_large(A):
        from purereg.refinement import Factor, refine

        factor = Factor(A)
        return [Solution(*refine(factor, b, accuracy)) for b in targets]
    tableau = [row + [b[i] for b in targets] for i, row in enumerate(A)]
    determinant = matrix.gauss_jordan(tableau, definite=True)
    return [Solution([row[size + k] for row in tableau], determinant) for k in range(len(targets))]


def less_rounding(xtx: IntegerMatrix, moments: Moments, terms: Integers) -> IntegerMatrix:
    """A multiple of XᵀX − N, where vᵀNv is how far rounding the inputs can move ‖Xv‖².

    Celsius and Fahrenheit are collinear on paper but not in binary, so det XᵀX is not quite 0.
    XᵀX − N stops being positive definite just when some ‖Xv‖ is no more than rounding.
    Nudging x by εx moves xᵖ by pεxᵖ, so N holds ε²·p·q·Σxᵖxᑫ for powers p and q of one feature.
    """
    origins = [(-1, 0)] + moments.terms()
    precisions = moments.precisions + [EXACT]
    finest = max([bits for bits in precisions if bits < EXACT] or [SLACK_BITS])
    result = [[entry << 2 * (finest - SLACK_BITS) for entry in row] for row in xtx]
    for i, term in enumerate(terms):
        feature, p = origins[term]
        if precisions[feature] < EXACT:
            for j, other in enumerate(terms):
                if origins[other][0] == feature:
                    q = origins[other][1]
                    result[i][j] -= p * q * xtx[i][j] << 2 * (finest - precisions[feature])
    return result


def usable_terms(moments: Moments, intercept: bool) -> Integers:
    """The columns to fit. Beside an intercept, a constant feature has nothing to add."""
    terms = [0] if intercept else []
    for j, (_, power) in enumerate(moments.terms(), 1):
        first_power = j - (power - 1)
        if not intercept or moments.spread(first_power):
            terms.append(j)
    return terms


def invert(A: IntegerMatrix) -> tuple[IntegerMatrix, int]:
    """A⁻¹ as numerators over a denominator, for a positive definite A."""
    if _is_large(A):
        from purereg.refinement import inverse

        return inverse(A)
    columns = solve(A, matrix.identity(len(A)))
    return [column.numerators for column in columns], columns[0].denominator


def _is_large(A: IntegerMatrix) -> bool:
    if len(A) > TEXTBOOK_SIZE:
        return True
    return len(A) > 3 and sum([bit_length(row[i]) for i, row in enumerate(A)]) > TEXTBOOK_BITS
