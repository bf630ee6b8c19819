"""Linear algebra on lists of lists, without any rounding.

Each function turns its numbers into integers over a common denominator, and works on those:
`over_one_denominator` makes 1/2, 3/4 into [2, 3] and 4. A `Ratio` is an exact fraction, and
`sum(map(mul, a, b))` is Σ aᵢ·bᵢ. Arguments are trusted here. The file `checked` is for users: it
checks theirs, and rounds the results.

>>> tableau = [[2, 1, 3], [1, 3, 5]]
>>> gauss_jordan(tableau), tableau
(5, [[5, 0, 4], [0, 5, 7]])
"""

from ..errors import DataError, as_rows, singular
from ..exact import Matrix, Ratio, Vector, over_one_denominator, to_float
from ..runtime import INFINITY, TYPE_CHECKING, IntegerMatrix, mul

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    Entry = TypeVar("Entry")
    Observer = Callable[[int, int], object]


def transpose(A: "Sequence[Sequence[Entry]]") -> "list[list[Entry]]":
    """Aᵀ: row i, column j becomes row j, column i."""
    rows = as_rows(A, "A")
    return [[row[j] for row in rows] for j in range(len(rows[0]) if rows else 0)]


def diagonal(values: "Sequence[Entry]") -> "list[list[Entry | int]]":
    """These values on the diagonal, and zeros elsewhere."""
    A: list[list[Entry | int]] = [[0] * len(values) for _ in values]
    for i, value in enumerate(values):
        A[i][i] = value
    return A


def symmetric(triangle: "list[list[Entry]]") -> "list[list[Entry]]":
    """The full matrix that has this lower triangle: entry (i, j) above it is entry (j, i)."""
    return [row + [below[i] for below in triangle[i + 1 :]] for i, row in enumerate(triangle)]


def dot(a: Vector, b: Vector) -> Ratio:
    """Σ aᵢ·bᵢ."""
    a_integers, a_denominator = over_one_denominator(a)
    b_integers, b_denominator = over_one_denominator(b)
    return Ratio(sum(map(mul, a_integers, b_integers)), a_denominator * b_denominator)


def integer_product(A: IntegerMatrix, B: IntegerMatrix) -> IntegerMatrix:
    """AB: entry (i, j) is row i of A times column j of B."""
    columns = transpose(B)
    return [[sum(map(mul, row, column)) for column in columns] for row in A]


def exact_product(A: Matrix, B: Matrix) -> list[list[Ratio]]:
    """AB: entry (i, j) is the `dot` of row i of A and column j of B, each made integers once."""
    rows = map(over_one_denominator, A)
    columns = [over_one_denominator(column) for column in transpose(B)]
    return [
        [Ratio(sum(map(mul, a, b)), a_denominator * b_denominator) for b, b_denominator in columns]
        for a, a_denominator in rows
    ]


def exact_vector_product(A: Matrix, v: Vector) -> list[Ratio]:
    """Av: entry i is the `dot` of row i of A and v."""
    rows = map(over_one_denominator, A)
    b, b_denominator = over_one_denominator(v)
    return [Ratio(sum(map(mul, a, b)), a_denominator * b_denominator) for a, a_denominator in rows]


def cross_products(columns: Matrix, weights: "Vector | None" = None) -> list[list[Ratio]]:
    """AᵀWA for the A with these columns: entry (i, j) is Σ weight·(column i)·(column j).

    W has the weights on its diagonal, and no weights means W = I. The result is symmetric, so only
    its lower triangle is worked out.
    """
    converted = list(map(over_one_denominator, columns))
    w, w_denominator = over_one_denominator(weights or [])
    triangle = []
    for i, (a, a_denominator) in enumerate(converted):
        weighted = list(map(mul, w, a)) if w else a
        row = []
        for b, b_denominator in converted[: i + 1]:
            denominator = w_denominator * a_denominator * b_denominator
            row.append(Ratio(sum(map(mul, weighted, b)), denominator))
        triangle.append(row)
    return symmetric(triangle)


def gauss_jordan(
    tableau: IntegerMatrix, definite: bool = False, observe: "Observer | None" = None
) -> int:
    """Reduce the integer tableau [A | B] in place to ±det A·[I | A⁻¹B], and return det A.

    The classroom step divides the pivot row by its pivot, then subtracts a multiple of it from
    every other row. This step postpones the division (Bareiss, 1968):

        row ← (pivot·row − row[k]·pivot row) / previous pivot

    After each step, the tableau is the classroom's times the pivot just used. That pivot is the
    determinant of the rows and columns so far. Every other entry is a determinant of entries of
    [A | B] too, so it is an integer, and `//` leaves no remainder.

    With `definite`, A must be positive definite, as XᵀX of independent columns is: no rows are
    swapped, and a pivot of 0 or less is refused. `observe(k, i)` lets a caller show the working. It
    is called when pivot k is chosen (i = k), and after that pivot has changed each other row i.
    """
    for row in tableau:
        if set(map(type, row)) != {int}:  # `//` would silently round any other number down
            raise DataError("gauss_jordan takes ints. Use matrix.solve.")
    previous = 1
    sign = 1
    for k in range(len(tableau)):
        if not definite and not tableau[k][k]:
            # 0 cannot be a pivot, so swap in a lower row. A swap changes the determinant's sign.
            for i in range(k + 1, len(tableau)):
                if tableau[i][k]:
                    tableau[k], tableau[i] = tableau[i], tableau[k]
                    sign = -sign
                    break
        pivot_row = tableau[k]
        pivot = pivot_row[k]
        if pivot == 0 or (definite and pivot < 0):
            # Column k is made of those before it, and its entries so far say how:
            # previous·(column k) − Σ tableau[i][k]·(column i) = 0.
            combination = [-row[k] for row in tableau[:k]] + [previous]
            raise singular(combination)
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


def integer_multiple(A: Matrix) -> tuple[IntegerMatrix, int]:
    """cA and c, for a number c that makes every entry an integer."""
    width = len(A[0])
    entries, multiple = over_one_denominator([entry for row in A for entry in row])
    return [entries[i : i + width] for i in range(0, len(entries), width)], multiple


def rounded(value: Ratio) -> float:
    """The one rounding that ends each method: the float nearest to its exact result."""
    return nearest_float(value.numerator, value.denominator)


def nearest_float(numerator: int, denominator: int) -> float:
    """The float nearest to numerator/denominator. A result too large for a float is refused."""
    nearest = to_float(numerator, denominator)
    if abs(nearest) == INFINITY:
        raise DataError("the result is too large for a float. Rescale the numbers.")
    return nearest
