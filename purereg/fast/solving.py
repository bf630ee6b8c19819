"""Stand-ins for `matrix.solve`, `matrix.inverse` and `solve_least_squares`, on a matrix like XᵀX.

They give results that round as the exact ones do, and raise for the same matrices. The proof is in
`inverse` and `refinement`. Where it does not go through, they call the reference.
"""

from .. import matrix
from ..algebra import exact_inverse, exact_solution, exact_solutions, whole_multiple
from ..errors import singular
from ..exact import Ratio, common_divisor
from ..methods.dependence import less_rounding
from ..methods.least_squares import solve_least_squares
from ..runtime import IntegerMatrix, Integers, Matrix, Vector, bit_length
from .inverse import FIRST_BITS, RoughInverse, attempts
from .refinement import refine

ENOUGH = 16  # with ρ < 2⁻¹⁶, each step of refinement is worth taking
SMALL_WORK = 25_000  # unknowns³ × bits up to which exact elimination is the quicker


def solve(A: Matrix, B: Vector, exact: bool, accuracy: int = 80, rank: int = 1 << 30) -> Vector:
    """The X with AX = B. More columns than `rank` need no proof that they are dependent."""
    whole, multiple = _lowest_terms(A)
    size = len(A)
    if size > 3 and size**2 * sum([bit_length(whole[i][i]) for i in range(size)]) > SMALL_WORK:
        for bits in attempts(whole):
            rough = RoughInverse(whole, bits)
            if rough.accuracy >= ENOUGH:
                if isinstance(B[0], list):
                    columns = [_refined(rough, b, multiple, accuracy) for b in matrix.transpose(B)]
                    return matrix.transpose(columns)
                return _refined(rough, B, multiple, accuracy)
            rough.refuse_if_singular()
            if len(rough.suspect) > rank and bits > FIRST_BITS:
                raise singular(rough.unscaled(rough.suspect))
    return exact_solutions(A, B) if isinstance(B[0], list) else exact_solution(A, B)


def least_squares(XtX: IntegerMatrix, Xty: Integers, rounding: Matrix, eliminate: bool) -> Vector:
    """With `eliminate`, only the determinant check is replaced, and Gauss-Jordan still solves."""
    whole, multiple = _lowest_terms(XtX)
    for bits in attempts(whole):
        rough = RoughInverse(whole, bits)
        if rough.accuracy >= ENOUGH and _outweighs(rough, rounding):
            return exact_solution(XtX, Xty) if eliminate else _refined(rough, Xty, multiple, 80)
        if any(map(any, rounding)):
            rough = RoughInverse(whole_multiple(less_rounding(whole, rounding))[0], bits)
        rough.refuse_if_singular()
    return solve_least_squares(XtX, Xty, rounding)


def inverse(A: IntegerMatrix) -> tuple[IntegerMatrix, Ratio]:
    """A⁻¹ as integers and the factor that they lack. Every vᵀA⁻¹v is right to 64 bits."""
    whole, multiple = _lowest_terms(A)
    for bits in attempts(whole, 2 * FIRST_BITS):
        rough = RoughInverse(whole, bits)
        if rough.accuracy >= 64:
            rows = map(rough.unscaled, matrix.transpose(map(rough.unscaled, rough.rows)))
            return list(rows), multiple / (1 << bits + 2 * max(rough.scales))
    integers, denominator = whole_multiple(exact_inverse(A))
    return integers, Ratio(1, denominator)


def _outweighs(rough: RoughInverse, rounding: Matrix) -> bool:
    """Whether A − N is positive definite, where N is A's part that rounding accounts for.

    It is if trace(N·A⁻¹) < 1, and that trace is at most trace(N·R)/(1 − ρ).
    """
    trace = Ratio(0)
    scales = rough.scales
    for i, shares in enumerate(rounding):
        for j, share in enumerate(shares):
            if share:
                entry = Ratio(rough.A[i][j] * rough.rows[i][j], 1 << scales[i] + scales[j])
                trace += entry * share
    return trace < (1 << rough.bits) - (1 << rough.bits - ENOUGH)


def _refined(rough: RoughInverse, b: Vector, multiple: Ratio, accuracy: int) -> list[Ratio]:
    """The x with (rough.A/multiple)·x = b."""
    (right,), below = whole_multiple([[multiple * entry for entry in b]])
    divisor = common_divisor([right, [below]])
    return refine(rough, [v // divisor for v in right], below // divisor, accuracy)


def _lowest_terms(A: Matrix) -> tuple[IntegerMatrix, Ratio]:
    """cA and c, for the least c that makes A whole. So the same problem gives the same digits."""
    whole, multiple = whole_multiple(A)
    divisor = common_divisor(whole) or 1
    return [[entry // divisor for entry in row] for row in whole], Ratio(multiple, divisor)
