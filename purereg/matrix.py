"""Linear algebra on lists of lists, exact on the numbers given and rounded once.

>>> A = [[2, 1], [1, 3]]
>>> determinant(A)
5
>>> inverse(A)
[[0.6, -0.2], [-0.2, 0.4]]
>>> solve(A, [3, 5])
[0.8, 1.4]

Entries may be ints, floats, Fractions or Decimals. Each function turns them into integers over a
common denominator, works on those, and divides last. Fractions (alone or with ints) give Fractions,
ints give ints where nothing is divided, and all else gives the floats nearest the exact answer.
With `exact=True` nothing is rounded: the results are ints or Ratios, ready for the next step.
"""

from .errors import (
    DataError,
    SingularMatrixError,
    as_list,
    as_rows,
    finite,
    is_sequence,
    singular,
    whole,
)
from .exact import NOT_A_NUMBER, Ratio, over_one_denominator
from .runtime import INFINITY, Any, IntegerMatrix, Matrix, Vector, mul


def transpose(A: Any) -> Matrix:
    """Aᵀ: row i, column j becomes row j, column i."""
    A = as_rows(A, "A")
    return [[row[j] for row in A] for j in range(len(A[0]) if A else 0)]


def diagonal(values: Vector) -> Matrix:
    """These values on the diagonal, and zeros elsewhere."""
    return [[0] * i + [value] + [0] * (len(values) - 1 - i) for i, value in enumerate(values)]


def identity(size: int) -> IntegerMatrix:
    return diagonal([1] * whole(size, "size", 1))


def add(A: Matrix, B: Matrix) -> Matrix:
    """A + B, exactly."""
    return [[Ratio.of(a) + b if b else a for a, b in zip(*rows)] for rows in zip(A, B)]


def dot(a: Any, b: Any) -> Ratio:
    """Σ aᵢ·bᵢ, exactly."""
    (a, a_denominator) = over_one_denominator(a)
    (b, b_denominator) = over_one_denominator(b)
    return Ratio(sum(map(mul, a, b)), a_denominator * b_denominator)


def multiply(A: Any, B: Any, exact: bool = False) -> Vector:
    """AB: entry (i, j) is row i of A times column j of B. B may be a vector."""
    A = _matrix(A, "A")
    B = as_list(B, "B")
    if B and not is_sequence(B[0]):
        return [row[0] for row in multiply(A, [[entry] for entry in B], exact)]
    if len(A[0]) != len(_matrix(B, "B")):
        raise DataError(f"A has {len(A[0])} columns, but B has {len(B)} rows. Make them equal.")
    columns = transpose(B)
    if _kinds(A + columns) == {int}:
        return [[sum(map(mul, row, column)) for column in columns] for row in A]
    divide = _division(A + B, exact)
    integers = list(_integer_rows(columns, "Bᵀ"))
    return [
        [divide(sum(map(mul, row, column)), below * under) for column, under in integers]
        for row, below in _integer_rows(A, "A")
    ]


def determinant(A: Any) -> Any:
    """det A. It is zero for a singular matrix, or if it is too small for a float."""
    A = _square(A)
    tableau = []
    denominator = 1
    for row, below in _integer_rows(A, "A"):
        tableau.append(row)
        denominator *= below
    try:
        numerator = gauss_jordan(tableau)
    except SingularMatrixError:
        numerator = 0
    return numerator if _kinds(A) == {int} else _division(A, False)(numerator, denominator)


def inverse(A: Any, exact: bool = False) -> Matrix:
    """A⁻¹, by reducing [A | I] to [I | A⁻¹]."""
    A = _square(A)
    return solve(A, identity(len(A)), exact)


def solve(A: Any, B: Any, exact: bool = False) -> Vector:
    """The X with AX = B, by reducing [A | B] to [I | X]. B may be a vector."""
    A = _square(A)
    B = as_list(B, "B")
    if len(A) != len(B):
        raise DataError(f"A has {len(A)} rows, but B has {len(B)}. Make them equal.")
    if not is_sequence(B[0]):
        return [row[0] for row in solve(A, [[entry] for entry in B], exact)]
    right, denominator = whole_multiple(_matrix(B, "B"), "B")
    # Multiplying both sides of an equation by its denominator changes nothing.
    tableau = [a + [below * v for v in b] for (a, below), b in zip(_integer_rows(A, "A"), right)]
    gauss_jordan(tableau)
    divide = _division(A + B, exact)
    below = tableau[0][0] * denominator
    return [[divide(entry, below) for entry in row[len(A) :]] for row in tableau]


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
    previous = 1
    sign = 1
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


def whole_multiple(A: Matrix, name: str = "A") -> tuple[IntegerMatrix, int]:
    """cA and c, for a number c that makes every entry whole."""
    width = len(A[0])
    try:
        entries, multiple = over_one_denominator([entry for row in A for entry in row])
    except NOT_A_NUMBER:
        check_entries(A, name)
        raise
    return [entries[i : i + width] for i in range(0, len(entries), width)], multiple


def rounded(value: Ratio) -> float:
    """The float nearest to an exact result."""
    nearest = value.rounded()
    if abs(nearest) == INFINITY:
        raise DataError("the result is too large for a float. Rescale the numbers.")
    return nearest


def check_entries(A: Matrix, name: str) -> None:
    for i, row in enumerate(A):
        for j, entry in enumerate(row):
            finite(entry, name, f"row {i}, column {j}")


def _integer_rows(A: Matrix, name: str) -> Any:
    """Each row in turn, as numerators over a denominator of its own."""
    try:
        for row in A:
            yield over_one_denominator(row)
    except NOT_A_NUMBER:
        check_entries(A, name)
        raise


def _matrix(A: Any, name: str) -> Matrix:
    rows = as_rows(A, name)
    if not (rows and len(rows[0])):
        raise DataError(f"{name} is empty. Pass at least one row and one column.")
    return rows


def _square(A: Any) -> Matrix:
    rows = _matrix(A, "A")
    if len(rows) != len(rows[0]):
        raise DataError(f"A has {len(rows)} rows and {len(rows[0])} columns. Pass a square matrix.")
    return rows


def _kinds(A: Matrix) -> set[type]:
    return {type(entry) for row in A for entry in row}


def _division(A: Matrix, exact: bool) -> Any:
    """The function of a numerator and a denominator that gives results of A's kind."""
    if exact:
        return Ratio
    kinds = list(_kinds(A) - {int, bool})
    if [kind.__name__ for kind in kinds] == ["Fraction"]:
        return kinds[0]
    return lambda numerator, denominator: rounded(Ratio(numerator, denominator))
