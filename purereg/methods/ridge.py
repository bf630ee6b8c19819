"""Ridge regression: the w that minimises ‖y − Xw‖² + α·‖w‖².

The gradient of that sum is −2Xᵀ(y − Xw) + 2αw. Setting it to zero gives the normal equations with
α added to the diagonal:

    (XᵀX + αI)·w = Xᵀy.

For α > 0 there is one solution, even with more columns than rows. That is because no v ≠ 0 is sent
to zero: vᵀ(XᵀX + αI)v = ‖Xv‖² + α·‖v‖², which is positive.
"""

from ..errors import positive
from ..exact import Matrix, Ratio, Vector
from ..matrix.algebra import diagonal, exact_solution, exact_sum, rounded
from ..runtime import Floats
from .arguments import checked_data
from .least_squares import least_squares, normal_equations


def ridge(X: object, y: object, alpha: object) -> Floats:
    """The floats nearest to the exact solution.

    >>> ridge([[1], [2]], [3, 6], alpha=1)
    [2.5]
    """
    alpha = positive(alpha, "alpha", or_zero=True)
    if alpha == 0:
        return least_squares(X, y)
    X, y = checked_data(X, y)
    XtX, Xty = normal_equations(X, y)
    w = solve_ridge(XtX, Xty, [alpha] * len(Xty))
    return [rounded(value) for value in w]


def solve_ridge(XtX: Matrix, Xty: Vector, penalties: Vector) -> list[Ratio]:
    """Each column has an α of its own, so that an intercept can have none."""
    return exact_solution(exact_sum(XtX, diagonal(penalties)), Xty)
