"""Forward stagewise regression: from w = 0, keep taking the small step that lowers the RSS most.

Let cⱼ count the steps on coefficient j, up less down, so that w = step·c. With Z = step·X, the
residuals are r = y − Xw = y − Zc. A move adds ±1 to one cⱼ, and leaves the residuals r ∓ zⱼ, where
zⱼ is column j of Z. Expanding ‖r ∓ zⱼ‖² shows that

    the RSS falls by  ±2·zⱼᵀr − zⱼᵀzⱼ,        and Zᵀr changes by  ∓Zᵀzⱼ.

The better direction is the sign of zⱼᵀr. Every move is judged from ZᵀZ and Zᵀy, without the rows.
"""

from ..errors import positive, whole
from ..exact import Matrix, Vector, times
from ..matrix.algebra import integer_multiple, rounded
from ..runtime import TYPE_CHECKING, Floats, IntegerMatrix, Integers, add, sub
from .arguments import checked_data
from .least_squares import normal_equations

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

MOST_STEPS = 1_000_000
TIE_BITS = 40  # see `tie_margin`


def stagewise(X: object, y: object, step: object, n_steps: int) -> list[Floats]:
    """The coefficients after each step. Every step moves, even where none helps.

    A column of zeros can change nothing, so it is never moved. If all are zeros, no step is taken.

    >>> stagewise([[1], [2]], [1, 2], step=0.5, n_steps=4)
    [[0.5], [1.0], [0.5], [1.0]]
    """
    step = positive(step, "step")
    n_steps = whole(n_steps, "n_steps", 1, MOST_STEPS)
    X, y = checked_data(X, y)
    size = len(X[0])
    columns = [j for j in range(size) if any(row[j] for row in X)]
    if not columns:
        return []

    Z = [[times(step, row[j]) for j in columns] for row in X]
    ZtZ, Zty = normal_equations(Z, y)
    taken = []
    for j, sign, _ in moves(*as_integers(ZtZ, Zty)):
        taken.append((columns[j], sign))
        if len(taken) == n_steps:
            break
    return path(taken, rounded(step), size)


def moves(ZtZ: "Sequence[Sequence[int]]", Zty: Integers) -> "Iterator[tuple[int, int, int]]":
    """Without end: the column to move, its direction, and how much the RSS falls."""
    squares = [ZtZ[j][j] for j in range(len(Zty))]
    margin = tie_margin(squares)
    Ztr = Zty  # at w = 0, the residuals are y
    while True:
        falls = [2 * abs(product) - square for product, square in zip(Ztr, squares)]
        j = first_of_the_best(falls, margin)
        # Up has +2·zⱼᵀr in its fall, and down −2·zⱼᵀr. Within the margin of 0, down is the rule.
        if 2 * Ztr[j] > margin:
            yield j, +1, falls[j]
            Ztr = list(map(sub, Ztr, ZtZ[j]))  # Zᵀr − Zᵀzⱼ
        else:
            yield j, -1, falls[j]
            Ztr = list(map(add, Ztr, ZtZ[j]))  # Zᵀr + Zᵀzⱼ


def as_integers(ZtZ: Matrix, Zty: Vector) -> tuple[IntegerMatrix, Integers]:
    """Both times one positive number. That multiplies every fall alike, so the same moves win."""
    rows, _ = integer_multiple(list(ZtZ) + [Zty])
    return rows[:-1], rows[-1]


def tie_margin(squares: Integers) -> int:
    """Falls this close are tied, so that rounding in the data does not pick between them."""
    return min(squares) >> TIE_BITS


def first_of_the_best(falls: Integers, margin: int) -> int:
    """The rule for ties: take the first column whose fall is tied with the greatest."""
    good_enough = max(falls) - margin
    j = 0
    while falls[j] < good_enough:
        j += 1
    return j


def path(taken: "Iterable[tuple[int, int]]", step: float, size: int) -> list[Floats]:
    """The coefficients after each (column, direction) that was taken."""
    counts = [0] * size
    w = [0.0] * size
    points = []
    for j, sign in taken:
        counts[j] += sign
        w[j] = counts[j] * step
        points.append(w[:])
    return points
