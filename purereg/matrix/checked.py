"""The six functions for users: exact on the numbers given, and rounded once.

>>> solve([[2, 1], [1, 3]], [3, 5])
[0.8, 1.4]

Entries may be ints, floats, Fractions or Decimals. Each function checks them, has `algebra` work
out the exact answer, and rounds last. Fractions (alone or with ints) give Fractions, ints give ints
where nothing is divided, and all else gives the floats nearest the exact answer. With `exact=True`
nothing is rounded: the results are ints or Ratios in lowest terms, ready for the next step.
"""

from ..errors import (
    DataError,
    SingularMatrixError,
    as_list,
    as_rows,
    check_entries,
    is_sequence,
    whole,
)
from ..exact import (
    EXACT,
    SLACK_BITS,
    Matrix,
    Number,
    Ratio,
    float_width,
    over_one_denominator,
    precision_of,
)
from ..runtime import MICROPYTHON, Any, IntegerMatrix, gcd, mul
from .algebra import diagonal, dot, exact_product, integer_product, rounded, transpose as transpose
from .inversion import exact_inverse, solutions_and_determinant


class ReducedRatio(Ratio):
    """A Ratio that is always in lowest terms, as `Fraction` assumes of any rational number."""

    def __init__(self, numerator: int, denominator: int = 1) -> None:
        divisor = gcd(numerator, denominator)
        super().__init__(numerator // divisor, denominator // divisor)


if not MICROPYTHON:
    from numbers import Rational

    Rational.register(ReducedRatio)


def identity(size: int) -> IntegerMatrix:
    return diagonal([1] * whole(size, "size", 1))


# These results hold Any, because their shape and kind of number follow the arguments'.
def multiply(A: object, B: object, exact: bool = False) -> list[Any]:
    """AB: entry (i, j) is row i of A times column j of B. B may be a vector."""
    B = as_list(B, "B")
    if B and not is_sequence(B[0]):
        return [row[0] for row in multiply(A, [[entry] for entry in B], exact)]
    left = _checked_matrix(A, "A")
    right = _checked_matrix(B, "B")
    if len(left[0]) != len(right):
        raise DataError(
            f"A has {len(left[0])} columns, but B has {len(right)} rows. Make them equal."
        )
    kinds = _kinds(left + right)
    if kinds == {int}:
        return integer_product(left, right)
    product = exact_product(left, right)
    return [[_result(entry, kinds, exact) for entry in row] for row in product]


def determinant(A: object, exact: bool = False) -> Any:
    """det A. It is zero for a singular matrix, or if it is too small for a float."""
    square = _checked_square(A)
    kinds = _kinds(square)
    value = exact_determinant(square)
    return value.numerator if kinds == {int} else _result(value, kinds, exact)


def inverse(A: object, exact: bool = False) -> list[list[Any]]:
    """A⁻¹, by reducing [A | I] to [I | A⁻¹]."""
    square = _checked_square(A)
    return _solved(square, diagonal([1] * len(square)), float_width(A), exact)


def solve(A: object, B: object, exact: bool = False) -> list[Any]:
    """The X with AX = B, by reducing [A | B] to [I | X]. B may be a vector."""
    B = as_list(B, "B")
    if B and not is_sequence(B[0]):
        return [row[0] for row in solve(A, [[entry] for entry in B], exact)]
    left = _checked_square(A)
    if len(left) != len(B):
        raise DataError(f"A has {len(left)} rows, but B has {len(B)}. Make them equal.")
    right = _checked_matrix(B, "B")
    return _solved(left, right, float_width(A), exact)


def _solved(A: list[Any], B: list[Any], width: int, exact: bool) -> list[list[Any]]:
    """A⁻¹B, where A's floats have `width` bits at most."""
    solutions, value = solutions_and_determinant(A, B)
    entries = [entry for row in A for entry in row]
    bits = precision_of(entries, min(width, float_width(A[0])))
    if not exact and bits != EXACT and _may_be_rounding(value, A, bits):
        _check_beyond_rounding(A, bits)
    kinds = _kinds(A + B)
    return [[_result(entry, kinds, exact) for entry in row] for row in solutions]


def exact_determinant(A: Matrix) -> Ratio:
    try:
        return solutions_and_determinant(A, [[0]] * len(A))[1]
    except SingularMatrixError:
        return Ratio(0)


def _check_beyond_rounding(A: Matrix, bits: int) -> None:
    """Refuse a matrix that only the rounding of its floats keeps from being singular.

    Moving aᵢⱼ by a share ε of itself moves det A by the share ε·aᵢⱼ·(A⁻¹)ⱼᵢ. If these can add up to
    1, then det A may as well be 0.
    """
    inverted = exact_inverse(A)
    entries = []
    partners = []
    for i, row in enumerate(A):
        for j, entry in enumerate(row):
            if precision_of([entry], bits) != EXACT:
                entries.append(abs(Ratio.of(entry)))
                partners.append(abs(inverted[j][i]))
    if dot(entries, partners) >= 1 << (bits - SLACK_BITS):
        raise SingularMatrixError(
            "the matrix is singular to within the rounding of its floats. Change a column, or "
            "pass exact=True to take the floats at their word."
        )


def _may_be_rounding(value: Ratio, A: Matrix, bits: int) -> bool:
    """Whether a determinant is small enough to need that check, which costs an inverse.

    By Hadamard's inequality, the check's sum is at most size·Π‖row‖/|det A|.
    """
    top = len(A) * value.denominator
    bottom = value.numerator << (bits - SLACK_BITS)
    squares = 1
    for row, denominator in map(over_one_denominator, A):
        squares *= sum(map(mul, row, row))
        bottom *= denominator
    return top * top * squares >= bottom * bottom


def _checked_matrix(A: object, name: str) -> list[Any]:
    rows = as_rows(A, name)
    if not (rows and len(rows[0])):
        raise DataError(f"{name} is empty. Pass at least one row and one column.")
    check_entries(rows, name)
    return rows


def _checked_square(A: object) -> list[Any]:
    rows = _checked_matrix(A, "A")
    if len(rows) != len(rows[0]):
        raise DataError(f"A has {len(rows)} rows and {len(rows[0])} columns. Pass a square matrix.")
    return rows


def _kinds(A: Matrix) -> set[type]:
    return {type(entry) for row in A for entry in row}


def _result(value: Ratio, kinds: set[type], exact: bool) -> Number:
    """The value as the kind of number that arguments of these kinds give."""
    if exact:
        return ReducedRatio(value.numerator, value.denominator)
    others = list(kinds - {int, bool})
    if len(others) == 1 and others[0].__name__ == "Fraction":
        fraction: Number = others[0](value.numerator, value.denominator)
        return fraction
    return rounded(value)
