"""Centring: taking the intercept out of a problem, for the lasso and stagewise.

The intercept is not penalised. So whatever the slopes are, its best value makes the residuals add
up to 0:

    intercept = ȳ − Σ wⱼ·x̄ⱼ.

Put that into the residuals, and they become (y − ȳ) − Σ wⱼ·(xⱼ − x̄ⱼ): a problem with no intercept,
on columns that have had their means subtracted. Its normal equations need no second pass over the
rows, since for any two columns

    Σ (a − ā)(b − b̄) = (n·Σab − Σa·Σb)/n.
"""

from ..exact import Number, Ratio, Vector
from ..matrix.algebra import dot
from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import TypeVar

    Sum = TypeVar("Sum", int, Ratio)


def centred(XtX: list[list[Ratio]], Xty: list[Ratio]) -> tuple[list[list[Ratio]], list[Ratio]]:
    """The slopes' normal equations, from those of an X whose column 0 is the ones."""
    n = XtX[0][0]
    sums = XtX[0]
    slopes = range(1, len(Xty))
    A = [[scatter_of(n, sums[i], sums[j], XtX[i][j]) / n for j in slopes] for i in slopes]
    b = [scatter_of(n, sums[j], Xty[0], Xty[j]) / n for j in slopes]
    return A, b


def scatter_of(n: "Sum", sum_a: "Sum", sum_b: "Sum", sum_ab: "Sum") -> "Sum":
    """n·Σ (a − ā)(b − b̄)."""
    return n * sum_ab - sum_a * sum_b


def intercept_for(slopes: Vector, column_sums: Vector, y_sum: Number) -> Ratio:
    """ȳ − Σ wⱼ·x̄ⱼ. The sums begin with that of the ones, which is n."""
    return (Ratio.of(y_sum) - dot(slopes, column_sums[1:])) / column_sums[0]
