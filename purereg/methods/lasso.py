"""The lasso: the w that minimises ‖y − Xw‖²/(2n) + α·Σ|wⱼ|.

Write λ = nα, r = y − Xw for the residuals, and xⱼ for column j. As wⱼ rises, n times the objective
changes at the rate −xⱼᵀr + λ·sign(wⱼ). From wⱼ = 0, the penalty grows at the rate λ in either
direction. So no small change lowers the objective if and only if

    xⱼᵀr = λ·sign(wⱼ)  where wⱼ ≠ 0,        |xⱼᵀr| ≤ λ  where wⱼ = 0.

The objective is convex, so that is the optimum. Call the columns with wⱼ ≠ 0 active. Once the signs
are known, the first conditions are normal equations on the active columns alone:

    XᵀX·w = Xᵀy − λ·sign(w).

So all that is left to find is the signs, and `active_set` searches for them.

With a `scale`, column j has a size sⱼ, such as its standard deviation (see `scaling`). The penalty
is then α·Σ sⱼ|wⱼ|, so column j has a λ of its own: n·α·sⱼ. An intercept is not penalised, and
`centring` takes it out first.
"""

from ..errors import positive
from ..exact import Matrix, Number, Ratio, Vector
from ..runtime import Floats
from .active_set import ActiveSetMethod
from .centring import centred, intercept_for
from .design import Design
from .irrational import sqrt
from .least_squares import exact_least_squares, normal_equations


def lasso(
    X: object, y: object, alpha: object, fit_intercept: bool = False, scale: "str | None" = None
) -> Floats:
    """The floats nearest to the optimum, in the data's units. Any intercept is first.

    Among identical columns the earliest wins.

    >>> lasso([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1], alpha=1)
    [1.0, 0.0]
    """
    alpha = positive(alpha, "alpha", or_zero=True)
    design = Design(X, y, fit_intercept, scale)
    if alpha == 0:
        return design.coefficients(exact_least_squares(design))
    XtX, Xty = normal_equations(design.X, design.y)
    A, b = centred(XtX, Xty) if design.intercept else (XtX, Xty)  # for the slopes alone
    scales = [sqrt(square).reduced() for square in design.squared_scales]
    lambdas = lasso_lambdas(alpha, len(design.y), scales)
    w = solve_lasso(A, b, lambdas, start=[Ratio(0)] * len(b))
    if design.intercept:
        w = [intercept_for(w, XtX[0], Xty[0])] + w
    return design.coefficients(w)


def lasso_lambdas(alpha: Ratio, n: Number, scales: list[Ratio]) -> list[Ratio]:
    """λ = n·α·s for each column."""
    return [alpha * n * s for s in scales]


def solve_lasso(XtX: Matrix, Xty: Vector, lambdas: list[Ratio], start: list[Ratio]) -> list[Ratio]:
    """The w that meets the conditions above. Any start leads to it."""
    return ActiveSetMethod(XtX, Xty, lambdas).optimum(start)
