"""Forward stagewise regression: from w = 0, keep taking the small step that lowers the RSS most.

Let cⱼ count the steps on coefficient j, up less down, so that w = step·c. With Z = step·X, the
residuals are r = y − Xw = y − Zc. A move adds ±1 to one cⱼ, and leaves the residuals r ∓ zⱼ, where
zⱼ is column j of Z. Expanding ‖r ∓ zⱼ‖² shows that

    the RSS falls by  ±2·zⱼᵀr − zⱼᵀzⱼ,        and Zᵀr changes by  ∓Zᵀzⱼ.

The better direction is the sign of zⱼᵀr. Every move is judged from ZᵀZ and Zᵀy, without the rows.

With a `scale`, column j has a size sⱼ, such as its standard deviation (see `scaling`). A step on it
is then a stride of step/sⱼ in the data's units. An intercept takes no steps: `centring` takes it
out, and it follows the slopes.
"""

from ..errors import positive, whole
from ..exact import Ratio
from ..matrix.algebra import integer_multiple, nearest_float, rounded
from ..runtime import TYPE_CHECKING, Floats, IntegerMatrix, Integers, add, mul, sub
from .centring import centred, intercept_for
from .design import Design
from .irrational import leading_bits, sqrt
from .least_squares import normal_equations

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

MOST_STEPS = 1_000_000
TIE_BITS = 40  # see `tie_margin`


def stagewise(
    X: object,
    y: object,
    step: object,
    n_steps: int,
    fit_intercept: bool = False,
    scale: "str | None" = None,
) -> list[Floats]:
    """The coefficients after each step, in the data's units. Any intercept is first.

    Every step moves, even where none helps. A column of zeros can change nothing, so it is never
    moved. If all are zeros, no step is taken.

    >>> stagewise([[1], [2]], [1, 2], step=0.5, n_steps=4)
    [[0.5], [1.0], [0.5], [1.0]]
    """
    step = positive(step, "step")
    n_steps = whole(n_steps, "n_steps", 1, MOST_STEPS)
    design = Design(X, y, fit_intercept, scale)
    XtX, Xty = normal_equations(design.X, design.y)
    A, b = centred(XtX, Xty) if design.intercept else (XtX, Xty)  # for the slopes alone
    strides = strides_of(step, [sqrt(square) for square in design.squared_scales])
    movable = [j for j, row in enumerate(A) if row[j]]
    if not movable:
        return []
    walk = moves(*in_strides(A, b, strides, movable))

    counts = [0] * len(strides)
    point = [0.0] * design.size
    path = [point] * n_steps  # at its full length, since a board may find no room for it to grow
    for i, (position, sign, _) in zip(range(n_steps), walk):
        j = movable[position]
        counts[j] += sign
        slope = nearest_float(counts[j] * strides[j].numerator, strides[j].denominator)
        point[design.columns[design.intercept + j]] = slope
        if design.intercept:
            slopes = list(map(mul, strides, counts))
            point[0] = rounded(intercept_for(slopes, XtX[0], Xty[0]))
        path[i] = point[:]
    return path


def strides_of(step: Ratio, scales: list[Ratio]) -> list[Ratio]:
    """step/s for each column, cut short. The step is taken as the float nearest to it."""
    return [leading_bits(Ratio.of(rounded(step)) / s, 96).reduced() for s in scales]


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


def in_strides(
    XtX: list[list[Ratio]], Xty: list[Ratio], strides: list[Ratio], columns: Integers
) -> tuple[IntegerMatrix, Integers]:
    """ZᵀZ and Zᵀy, where Z has these columns of X, each times its stride.

    Both are times one number that makes them integers. That multiplies every fall alike, so the
    same moves win.
    """
    ZtZ = [[XtX[i][j] * strides[i] * strides[j] for j in columns] for i in columns]
    Zty = [Xty[j] * strides[j] for j in columns]
    rows, _ = integer_multiple(ZtZ + [Zty])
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
