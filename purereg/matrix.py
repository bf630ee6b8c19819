"""Linear algebra on lists of lists, exact on the numbers given and rounded once.

>>> A = [[2, 1], [1, 3]]
>>> determinant(A)
5
>>> inverse(A)
[[0.6, -0.2], [-0.2, 0.4]]
>>> solve(A, [3, 5])
[0.8, 1.4]

Entries may be ints, floats, Fractions or Decimals. Fractions (alone or with ints) give Fractions,
ints give ints where nothing is divided, and all else gives the floats nearest the exact answer.
"""

from purereg.errors import DataError, SingularMatrixError, singular
from purereg.exact import over_one_denominator, ratio, to_float
from purereg.inputs import as_list, check_number, is_sequence, row_length
from purereg.runtime import INFINITY, Any, IntegerMatrix, Integers, mul
from purereg.settings import whole


def transpose(A: Any) -> list[list[Any]]:
    """Aᵀ: row i, column j becomes row j, column i."""
    rows = as_list(A, "A")
    return [[row[j] for row in rows] for j in range(row_length(rows, "A"))]


def identity(size: int) -> IntegerMatrix:
    """Ones on the diagonal, zeros elsewhere."""
    positions = range(whole(size, "size", 1))
    return [[int(i == j) for j in positions] for i in positions]


def dot(a: Any, b: Any) -> int:
    """Σ aᵢ·bᵢ, for integers."""
    total: int = sum(map(mul, a, b))
    return total


def quadratic_form(A: IntegerMatrix, v: Integers) -> int:
    """vᵀAv, for integers."""
    return dot(v, [dot(row, v) for row in A])


def multiply(A: Any, B: Any) -> list[Any]:
    """AB: entry (i, j) is row i of A times column j of B. B may be a vector."""
    A, (B, is_vector) = _checked(A, "A"), _columns_or_vector(B)
    if len(A[0]) != len(B):
        raise DataError(f"A has {len(A[0])} columns, but B has {len(B)} rows. Make them equal.")
    divide = _divider(A + B, keep_ints=True)
    columns = [_integers(column) for column in transpose(B)]
    product = [
        [divide(dot(row, column), row_unit * column_unit) for column, column_unit in columns]
        for row, row_unit in map(_integers, A)
    ]
    return [row[0] for row in product] if is_vector else product


def determinant(A: Any) -> Any:
    """det A. It is zero for a singular matrix, or if it is too small for a float."""
    A = _square(A)
    tableau, unit = [], 1
    for row, row_unit in map(_integers, A):
        tableau.append(row)
        unit *= row_unit
    try:
        value = gauss_jordan(tableau)
    except SingularMatrixError:
        value = 0
    return _divider(A, keep_ints=True)(value, unit)


def inverse(A: Any) -> list[list[Any]]:
    """A⁻¹, by reducing [A | I] to [I | A⁻¹]."""
    A = _square(A)
    return solve(A, identity(len(A)))


def solve(A: Any, B: Any) -> list[Any]:
    """The X with AX = B, by reducing [A | B] to [I | X]. B may be a vector."""
    A, (B, is_vector) = _square(A), _columns_or_vector(B)
    if len(A) != len(B):
        raise DataError(f"A has {len(A)} rows, but B has {len(B)}. Make them equal.")
    tableau = [_integers(a + b)[0] for a, b in zip(A, B)]  # scaling an equation changes nothing
    gauss_jordan(tableau)
    divide = _divider(A + B, keep_ints=False)
    X = [[divide(entry, row[i]) for entry in row[len(A) :]] for i, row in enumerate(tableau)]
    return [row[0] for row in X] if is_vector else X


def gauss_jordan(tableau: IntegerMatrix, definite: bool = False, observe: Any = None) -> int:
    """Reduce the integer tableau [A | B] in place to ±det A·[I | A⁻¹B], and return det A.

    The classroom step divides the pivot row by its pivot, then subtracts a multiple of it from
    every other row. This step postpones the division (Bareiss, 1968):

        row ← (pivot·row − row[k]·pivot row) / previous pivot

    Every entry is then a determinant of entries of [A | B], so `//` leaves no remainder, and pivot
    k is the determinant of the first k + 1 rows and columns. With `definite`, each of those must
    be positive, as they are for XᵀX of independent columns. `observe(k, i)` is called when pivot k
    is chosen (i = k) and after it has changed each other row i.
    """
    previous, sign = 1, 1
    for k in range(len(tableau)):
        if not definite and not tableau[k][k]:
            for i in range(k + 1, len(tableau)):
                if tableau[i][k]:
                    tableau[k], tableau[i], sign = tableau[i], tableau[k], -sign
                    break
        pivot_row = tableau[k]
        pivot = pivot_row[k]
        if pivot == 0 or (definite and pivot < 0):
            raise singular([-row[k] for row in tableau[:k]] + [previous])
        if observe:
            observe(k, k)
        for i, row in enumerate(tableau):
            if i != k:
                factor = row[k]
                tableau[i] = [(pivot * a - factor * b) // previous for a, b in zip(row, pivot_row)]
                if observe:
                    observe(k, i)
        previous = pivot
    return sign * previous


def _integers(numbers: list[Any]) -> tuple[Integers, int]:
    return over_one_denominator([ratio(number) for number in numbers])


def _checked(A: Any, name: str) -> list[list[Any]]:
    rows = as_list(A, name)
    if not row_length(rows, name):
        raise DataError(f"{name} is empty. Pass at least one row.")
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            check_number(entry, name, i, str(j))
    return [list(row) for row in rows]


def _square(A: Any) -> list[list[Any]]:
    rows = _checked(A, "A")
    if len(rows) != len(rows[0]):
        raise DataError(f"A has {len(rows)} rows and {len(rows[0])} columns. Pass a square matrix.")
    return rows


def _columns_or_vector(B: Any) -> tuple[list[list[Any]], bool]:
    rows = as_list(B, "B")
    is_vector = bool(rows) and not is_sequence(rows[0])
    return _checked([[entry] for entry in rows] if is_vector else rows, "B"), is_vector


def _divider(rows: list[list[Any]], keep_ints: bool) -> Any:
    """The division that gives results of the same kind as these entries."""
    kinds = {type(entry) for row in rows for entry in row} - {int, bool}
    if not kinds and keep_ints:
        return lambda numerator, _: numerator
    if [kind.__name__ for kind in kinds] == ["Fraction"]:
        return kinds.pop()
    return _nearest_float


def _nearest_float(numerator: int, denominator: int) -> float:
    value = to_float(numerator if denominator > 0 else -numerator, abs(denominator))
    if abs(value) == INFINITY:
        raise DataError("the result is too large for a float. Rescale, or pass Fractions.")
    return value
