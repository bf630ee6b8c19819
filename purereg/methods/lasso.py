"""The lasso: the w that minimises ‖y − Xw‖²/(2n) + α·Σ|wⱼ|.

Write λ = nα, and r = y − Xw for the residuals. No small change of wⱼ lowers the objective just when

    xⱼᵀr = λ·sign(wⱼ)  where wⱼ ≠ 0,        |xⱼᵀr| ≤ λ  where wⱼ = 0.

Once the signs are known, the first conditions are normal equations on the nonzero coefficients:

    XᵀX·w = Xᵀy − λ·sign(w).

So the search is for the signs (Osborne, Presnell and Turlach, 2000): solve for the present ones,
then admit the column that breaks the second condition most. The objective falls in each round, so
no choice of signs comes twice, and the search ends.
"""

from ..errors import SingularMatrixError, positive
from ..exact import Ratio
from ..matrix import dot, multiply, rounded, solve, transpose
from ..runtime import Any, Floats, Integers, Vector
from .arguments import checked_data
from .least_squares import least_squares, normal_equations

ZERO = Ratio(0)
SLACK = Ratio(1) + Ratio(1, 1 << 80)  # a λ scaled by a square root is not exact, so this is a tie


def lasso(X: Any, y: Any, alpha: Any) -> Floats:
    """The floats nearest to the exact optimum. Among identical columns the earliest wins.

    >>> lasso([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1], alpha=1)
    [1.0, 0.0]
    """
    alpha = positive(alpha, "alpha", or_zero=True)
    if not alpha:
        return least_squares(X, y)
    X, y = checked_data(X, y)
    XtX, Xty = normal_equations(X, y)
    lambdas = [alpha * len(X)] * len(Xty)
    start = [ZERO] * len(Xty)
    return [rounded(w) for w in solve_lasso(XtX, Xty, lambdas, start)]


def solve_lasso(
    XtX: Any, Xty: Vector, lambdas: list[Ratio], w: list[Ratio], solve: Any = solve
) -> list[Ratio]:
    """The optimum, from any start w. Each column has a λ of its own."""
    signs = [value.sign() for value in w]
    while True:
        w = _best_with_signs(XtX, Xty, lambdas, w, signs, solve)
        signs = [value.sign() for value in w]
        Xtr = residual_products(XtX, Xty, w)
        excess = [ZERO if s else c * c.sign() / limit for s, c, limit in zip(signs, Xtr, lambdas)]
        if not max(excess) > SLACK:
            return w
        ranks = [value.floor(40) if value > SLACK else 0 for value in excess]  # near ties are ties
        worst = ranks.index(max(ranks))
        signs[worst] = Xtr[worst].sign()


def residual_products(XtX: Any, Xty: Vector, w: list[Ratio]) -> list[Ratio]:
    """Xᵀr = Xᵀy − XᵀX·w. Only the columns with a nonzero coefficient take part."""
    active = [j for j, value in enumerate(w) if value]
    columns = transpose([Xty] + [XtX[j] for j in active])
    return multiply(columns, [Ratio(1)] + [w[j] * -1 for j in active], exact=True)


def _best_with_signs(
    XtX: Any, Xty: Vector, lambdas: list[Ratio], w: list[Ratio], signs: Integers, solve: Any
) -> list[Ratio]:
    """Walk from w towards the solution for these signs. A coefficient that meets 0 stays 0."""
    w = w[:]
    active = [j for j, sign in enumerate(signs) if sign]
    while active:
        penalties = [lambdas[j] * signs[j] for j in active]
        right = [Ratio.of(Xty[j]) - penalty for j, penalty in zip(active, penalties)]
        try:
            goal = solve([[XtX[i][j] for j in active] for i in active], right, exact=True)
        except SingularMatrixError as error:
            # These columns cancel, so a walk along them keeps the fit. Go where the penalty falls.
            downhill = -1 if dot(error.combination, penalties) > 0 else 1
            heading = [Ratio(weight * downhill) for weight in error.combination]
        else:
            if all(value.sign() == signs[j] for j, value in zip(active, goal)):
                for j, value in zip(active, goal):
                    w[j] = value
                break
            heading = [value - w[j] for j, value in zip(active, goal)]
        distance = min(w[j] / d * -1 for j, d in zip(active, heading) if d.sign() == -signs[j])
        for j, d in zip(active, heading):
            w[j] = (w[j] + d * distance).reduced()
        active = [j for j in active if w[j]]
    return w
