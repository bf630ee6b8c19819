"""Forward stagewise regression: from w = 0, keep taking the small step that lowers the RSS most.

Measure the coefficients in steps, so that Z = step·X and a move adds ±1 to one of them. With the
residuals r = y − Zw, moving coefficient j by ±1 leaves the residuals r ∓ zⱼ. So

    the RSS falls by  ±2·zⱼᵀr − zⱼᵀzⱼ,        and Zᵀr changes by  ∓Zᵀzⱼ.

The better direction is the sign of zⱼᵀr. Every move is judged from ZᵀZ and Zᵀy, without the rows.
"""

from ..errors import positive, whole
from ..exact import times
from ..matrix import rounded, whole_multiple
from ..runtime import TYPE_CHECKING, Any, Floats, Integers, add, sub
from .arguments import checked_data
from .least_squares import normal_equations

if TYPE_CHECKING:
    from collections.abc import Iterator

MOST_STEPS = 1_000_000
TIE_BITS = 40  # moves this close are tied, so that rounding in the data does not pick between them


def stagewise(X: Any, y: Any, step: Any, n_steps: int) -> list[Floats]:
    """The coefficients after each step. Every step moves, even where none helps.

    >>> stagewise([[1], [2]], [1, 2], step=0.5, n_steps=4)
    [[0.5], [1.0], [0.5], [1.0]]
    """
    step = positive(step, "step")
    n_steps = whole(n_steps, "n_steps", 1, MOST_STEPS)
    X, y = checked_data(X, y)
    columns = [j for j in range(len(X[0])) if any(row[j] for row in X)]  # zeros cannot move a fit
    if not columns:
        return []
    ZtZ, Zty = normal_equations([[times(step, row[j]) for j in columns] for row in X], y)
    sums = whole_multiple(ZtZ + [Zty])[0]  # a multiple of the RSS has the same best moves
    taken = zip(range(n_steps), moves(sums[:-1], sums[-1]))
    return path([(columns[j], sign) for _, (j, sign, _) in taken], rounded(step), len(X[0]))


def moves(ZtZ: Any, Zty: Integers) -> "Iterator[tuple[int, int, int]]":
    """Without end: the column to move, its direction, and how much the RSS falls.

    Of tied moves the first column's is taken, and minus before plus.
    """
    squares = [ZtZ[j][j] for j in range(len(Zty))]
    tie = min(squares) >> TIE_BITS
    Ztr = Zty
    while True:
        falls = [2 * abs(product) - square for product, square in zip(Ztr, squares)]
        good_enough = max(falls) - tie
        j = 0
        while falls[j] < good_enough:
            j += 1
        sign = 1 if 2 * Ztr[j] > tie else -1
        yield j, sign, falls[j]
        Ztr = list(map(sub if sign > 0 else add, Ztr, ZtZ[j]))


def path(taken: Any, step: float, size: int) -> list[Floats]:
    """The coefficients after each (column, direction) that was taken."""
    counts = [0] * size
    w = [0.0] * size
    points = []
    for j, sign in taken:
        counts[j] += sign
        w[j] = counts[j] * step
        points.append(w[:])
    return points
