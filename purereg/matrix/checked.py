"""Linear algebra on lists of lists, exact on the numbers given and rounded once.

>>> A = [[2, 1], [1, 3]]
>>> determinant(A)
5
>>> inverse(A)
[[0.6, -0.2], [-0.2, 0.4]]
>>> solve(A, [3, 5])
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
from ..exact import EXACT, SLACK_BITS, Matrix, Number, Ratio, float_width, precision_of
from ..runtime import MICROPYTHON, Any, IntegerMatrix, gcd
from .algebra import (
    diagonal,
    dot,
    exact_inverse,
    exact_product,
    integer_product,
    rounded,
    solutions_and_determinant,
    transpose as transpose,
)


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
    kinds = _kinds(square)
    inverted = exact_inverse(square)
    bits = _float_bits(A, square)
    if not exact and bits != EXACT:
        _check_beyond_rounding(square, inverted, bits)
    return [[_result(entry, kinds, exact) for entry in row] for row in inverted]


def solve(A: object, B: object, exact: bool = False) -> list[Any]:
    """The X with AX = B, by reducing [A | B] to [I | X]. B may be a vector."""
    B = as_list(B, "B")
    if B and not is_sequence(B[0]):
        return [row[0] for row in solve(A, [[entry] for entry in B], exact)]
    left = _checked_square(A)
    if len(left) != len(B):
        raise DataError(f"A has {len(left)} rows, but B has {len(B)}. Make them equal.")
    right = _checked_matrix(B, "B")
    kinds = _kinds(left + right)
    solutions, value = solutions_and_determinant(left, right)
    bits = _float_bits(A, left)
    if not exact and bits != EXACT and _may_be_rounding(value, left, bits):
        _check_beyond_rounding(left, exact_inverse(left), bits)
    return [[_result(entry, kinds, exact) for entry in row] for row in solutions]


def exact_determinant(A: Matrix) -> Ratio:
    try:
        return solutions_and_determinant(A, [[0]] * len(A))[1]
    except SingularMatrixError:
        return Ratio(0)


def _check_beyond_rounding(A: Matrix, inverted: list[list[Ratio]], bits: int) -> None:
    """Refuse a matrix that only the rounding of its floats keeps from being singular.

    Moving aᵢⱼ by a share ε of itself moves det A by the share ε·aᵢⱼ·(A⁻¹)ⱼᵢ. If these can add up to
    1, then det A may as well be 0.
    """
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
    squared_bound = Ratio(len(A) ** 2)
    for row in A:
        squared_bound *= dot(row, row)
    return (value * (1 << (bits - SLACK_BITS))) ** 2 <= squared_bound


def _float_bits(A: object, rows: Matrix) -> int:
    """The bits of A's narrowest floats, or EXACT if none was rounded."""
    width = float_width(A)
    return min([precision_of(row, min(width, float_width(row))) for row in rows])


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
