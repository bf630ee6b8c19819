"""Solutions, the inverse and the determinant, exactly, from one Gauss-Jordan elimination.

Row operations change no solution. So reducing [A | B] to [I | X] gives the X with AX = B, and with
I for B that is A⁻¹.

>>> exact_solution([[2, 1], [1, 3]], [3, 5])
[Ratio(4, 5), Ratio(7, 5)]
"""

from ..exact import Matrix, Ratio, Vector, over_one_denominator
from .algebra import diagonal, gauss_jordan, integer_multiple, transpose


def exact_solution(A: Matrix, b: Vector) -> list[Ratio]:
    """The x with Ax = b."""
    return [row[0] for row in exact_solutions(A, transpose([b]))]


def exact_inverse(A: Matrix) -> list[list[Ratio]]:
    """A⁻¹, by reducing [A | I] to [I | A⁻¹]."""
    return exact_solutions(A, diagonal([1] * len(A)))


def exact_solutions(A: Matrix, B: Matrix) -> list[list[Ratio]]:
    """The X with AX = B."""
    return solutions_and_determinant(A, B)[0]


def solutions_and_determinant(A: Matrix, B: Matrix) -> tuple[list[list[Ratio]], Ratio]:
    """The X with AX = B, and det A, by reducing [A | B] to a multiple of [I | X]."""
    right_sides, c = integer_multiple(B)  # so the equations are A·(cX) = cB
    tableau = []
    growth = 1  # multiplying a row by a number multiplies the determinant by as much
    for (left, a_denominator), right in zip(map(over_one_denominator, A), right_sides):
        # `left` is a row of A times its denominator, so multiply the right side by as much.
        tableau.append(left + [a_denominator * entry for entry in right])
        growth *= a_denominator
    determinant = Ratio(gauss_jordan(tableau), growth)
    # The tableau is now d·[I | cX], with the same d all down the diagonal.
    denominator = c * tableau[0][0]
    X = [[Ratio(entry, denominator) for entry in row[len(A) :]] for row in tableau]
    return X, determinant
