"""Replaces the first of the two eliminations in `methods.least_squares.solve_least_squares`.

The check for dependent columns is the slower of the two, since its integers are longer. But solving
gives the determinant too, and that mostly shows that the check would pass.
"""

from ..errors import SingularMatrixError
from ..exact import EXACT, Matrix, Ratio
from ..matrix.algebra import gauss_jordan
from ..methods.dependence import is_far_from_dependent
from ..runtime import IntegerMatrix, Integers, bit_length


def solve_if_independent(
    XtX: IntegerMatrix, Xty: Integers, rounding: Matrix
) -> "list[Ratio] | None":
    """The exact solution, or None if the determinant is too small to stand for the check."""
    tableau = [row + [right] for row, right in zip(XtX, Xty)]
    try:
        determinant = gauss_jordan(tableau, definite=True)
    except SingularMatrixError:
        return None
    diagonal_product = 1
    for j, row in enumerate(XtX):
        diagonal_product *= row[j]
    bits = _bits_below_one(rounding)
    if bits > 0 and is_far_from_dependent(determinant, diagonal_product, bits):
        return [Ratio(row[-1], determinant) for row in tableau]
    return None


def _bits_below_one(rounding: Matrix) -> int:
    """A number of bits such that no row's shares add up to more than 2^−bits."""
    shares = [Ratio.of(share) for row in rounding for share in row if share]
    lengths = [bit_length(share.denominator) - bit_length(share.numerator) for share in shares]
    return min(lengths or [EXACT]) - 1 - bit_length(len(rounding))
