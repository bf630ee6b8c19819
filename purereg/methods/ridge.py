"""Ridge regression: the w that minimises ‖y − Xw‖² + α·‖w‖².

The gradient of that sum is −2Xᵀ(y − Xw) + 2αw. Setting it to zero gives the normal equations with
α added to the diagonal:

    (XᵀX + αI)·w = Xᵀy.

For α > 0 no pivot can vanish, so there is one solution even with more columns than rows.
"""

from ..errors import positive
from ..exact import Ratio
from ..matrix import add, diagonal, rounded, solve
from ..runtime import Any, Floats, Matrix, Vector
from .arguments import checked_data
from .least_squares import least_squares, normal_equations


def ridge(X: Any, y: Any, alpha: Any) -> Floats:
    """The floats nearest to the exact solution.

    >>> ridge([[1], [2]], [3, 6], alpha=1)
    [2.5]
    """
    if not positive(alpha, "alpha", or_zero=True):
        return least_squares(X, y)
    XtX, Xty = normal_equations(*checked_data(X, y))
    return [rounded(w) for w in solve_ridge(XtX, Xty, [alpha] * len(XtX))]


def solve_ridge(XtX: Matrix, Xty: Vector, penalties: Vector, solve: Any = solve) -> list[Ratio]:
    """Each column has a penalty of its own, so that an intercept can have none."""
    w: list[Ratio] = solve(add(XtX, diagonal(penalties)), Xty, exact=True)
    return w
