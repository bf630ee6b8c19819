"""Stand-ins for the reference's solving and inverse, on a matrix like XᵀX.

They give results that round as the exact ones do, and raise for the same matrices. The proof is in
`inverse` and `refinement`. Where it does not go through, they call the reference.
"""

from ..errors import singular
from ..exact import Matrix, Ratio, Vector, common_divisor, over_one_denominator
from ..matrix.algebra import integer_multiple, transpose
from ..matrix.inversion import exact_inverse, exact_solutions
from ..methods import dependence
from ..methods.ridge import plus_diagonal
from ..runtime import TYPE_CHECKING, IntegerMatrix, Integers, bit_length
from .inverse import FIRST_BITS, RoughInverse, precisions
from .refinement import refine

if TYPE_CHECKING:
    from .inverse import Report

ENOUGH = 16  # with ρ < 2⁻¹⁶, each step of refinement is worth taking
ACCURACY = 80  # the bits of a solution as a whole, so that its RSS is right too
SMALL_WORK = 25_000  # unknowns³ × bits up to which exact elimination is the quicker


def solve_vector(
    A: Matrix, b: Vector, accuracy: int = ACCURACY, rank: "int | None" = None
) -> list[Ratio]:
    """The x with Ax = b. More columns than `rank` need no proof that they are dependent."""
    return [row[0] for row in solve_matrix(A, [[entry] for entry in b], accuracy, rank)]


def solve_matrix(
    A: Matrix, B: Matrix, accuracy: int = ACCURACY, rank: "int | None" = None
) -> list[list[Ratio]]:
    """The X with AX = B."""
    whole, multiple = _lowest_terms(A)
    size = len(A)
    if size > 3 and size**2 * sum([bit_length(whole[i][i]) for i in range(size)]) > SMALL_WORK:
        for bits in precisions(whole):
            rough = RoughInverse(whole, bits)
            if rough.accuracy >= ENOUGH:
                return transpose([_refined(rough, b, multiple, accuracy) for b in transpose(B)])
            rough.refuse_if_singular()
            if rank is not None and len(rough.suspect) > rank and bits > FIRST_BITS:
                raise singular(rough.unscaled(rough.suspect))
    return exact_solutions(A, B)


def solve_ridge(
    XtX: Matrix, Xty: Vector, penalties: Vector, accuracy: int = ACCURACY
) -> list[Ratio]:
    return solve_vector(plus_diagonal(XtX, penalties), Xty, accuracy)


def solve_least_squares(XtX: IntegerMatrix, Xty: Integers, rounding: IntegerMatrix) -> list[Ratio]:
    whole, multiple = _lowest_terms(XtX)
    rough = _checked_inverse(whole, rounding)
    if rough is None:
        return solve_vector(XtX, Xty)
    return _refined(rough, Xty, multiple, ACCURACY)


def inverse(A: IntegerMatrix, report: "Report" = None) -> tuple[IntegerMatrix, Ratio]:
    """A⁻¹ as integers and the factor that they lack. Every vᵀA⁻¹v is right to 64 bits."""
    whole, multiple = _lowest_terms(A)
    for bits in precisions(whole, 2 * FIRST_BITS):
        rough = RoughInverse(whole, bits, report)
        if rough.accuracy >= 64:
            top = max(rough.scales)
            shifts = [top - scale for scale in rough.scales]
            rows = []
            for row, own in zip(rough.rows, shifts):
                rows.append([entry << (own + shift) for entry, shift in zip(row, shifts)])
            return rows, multiple / (1 << (bits + 2 * top))
    integers, denominator = integer_multiple(exact_inverse(A))
    return integers, Ratio(1, denominator)


def _checked_inverse(A: IntegerMatrix, rounding: IntegerMatrix) -> "RoughInverse | None":
    """Raise as the determinant check would. Return the inverse that proved A sound, if one did."""
    for bits in precisions(A):
        rough = RoughInverse(A, bits)
        if rough.accuracy >= ENOUGH and outweighs_rounding(rough, rounding):
            return rough
        if any(map(any, rounding)):
            rough = RoughInverse(dependence.minus_rounding(A, rounding), bits)
        rough.refuse_if_singular()
    dependence.check_determinant(A, rounding)
    return None


def outweighs_rounding(rough: RoughInverse, rounding: IntegerMatrix) -> bool:
    """Whether A − N is positive definite, where N is A's part that rounding accounts for.

    It is if trace(N·A⁻¹) < 1, and that trace is at most trace(N·R)/(1 − ρ).
    """
    trace = Ratio(0)
    scales = rough.scales
    for i, shares in enumerate(rounding):
        for j, (entry, share) in enumerate(zip(rough.A[i], shares)):
            if entry and share:
                trace += Ratio(entry * rough.rows[i][j], 1 << (scales[i] + scales[j])) * share
    return trace / dependence.WHOLE < (1 << rough.bits) - (1 << (rough.bits - ENOUGH))


def _refined(rough: RoughInverse, b: Vector, multiple: Ratio, accuracy: int) -> list[Ratio]:
    """The x with (rough.A/multiple)·x = b."""
    right, below = over_one_denominator([multiple * entry for entry in b])
    divisor = common_divisor([right, [below]])
    return refine(rough, [entry // divisor for entry in right], below // divisor, accuracy)


def _lowest_terms(A: Matrix) -> tuple[IntegerMatrix, Ratio]:
    """cA and c, for the least c that makes A whole. So the same problem gives the same digits."""
    whole, multiple = integer_multiple(A)
    divisor = common_divisor(whole[:1])
    if divisor != 1:  # most often the first row settles it
        divisor = common_divisor([list(filter(None, row)) for row in whole]) or 1
    if divisor > 1:
        whole = [[entry // divisor for entry in row] for row in whole]
    return whole, Ratio(multiple, divisor)
