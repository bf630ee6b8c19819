"""`Lasso`, `LassoCV` and `lasso_path`, the estimators for `methods.lasso`.

They minimise RSS/(2n) + α·Σ sⱼ|wⱼ|, where sⱼ is column j's scale. So column j has λⱼ = n·α·sⱼ.
"""

from ..exact import Ratio
from ..methods.lasso import solve_lasso
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Any
from ..sums.centred import CentredSums
from ..sums.moments import Moments
from ..sums.problem import Problem
from .penalised import PenalisedModel, Solver, as_float_if_possible
from .tuned import TunedModel

if TYPE_CHECKING:
    from ..fast.lasso import QuickLasso
    from .paths import Path


class LassoSolver(Solver):
    """Each solve starts from the last one's coefficients."""

    title = "Lasso"
    spacing = Ratio(5, 4)

    def __init__(self, problem: Problem, solves: int) -> None:
        super().__init__(problem, solves)
        self.sums = sums = CentredSums(problem)
        self.ZtZ, self.Zty = sums.normal_equations()
        self.limits = [scale * sums.total**2 for scale in sums.scales]  # λⱼ/α, in the sums' units
        # From this penalty up, every coefficient is 0.
        entering = [Ratio(abs(c)) / limit for c, limit in zip(self.Zty, self.limits)]
        self.alpha_max = max(entering or [Ratio(0)])
        self.slopes = [Ratio(0)] * len(self.Zty)
        self.quick: QuickLasso | None = None
        if self.Zty and problem.accelerates(max(solves, 2)):  # even one lasso takes several rounds
            from ..fast import lasso

            squares = [sums.entry(j, j) for j in sums.columns]
            yty = sums.entry(-1, -1)
            rank = problem.moments.count - problem.intercept
            self.quick = lasso.QuickLasso(self.ZtZ, self.Zty, squares, yty, self.limits, rank)

    def penalised(self, alpha: Ratio) -> list[Ratio]:
        if self.quick:
            self.slopes = self.quick.solve(alpha)
        elif self.slopes:
            lambdas = [alpha * limit for limit in self.limits]
            self.slopes = solve_lasso(self.ZtZ, self.Zty, lambdas, self.slopes)
        return self.sums.with_intercept(self.slopes)

    def quick_errors(self, alphas: list[Ratio], test: Moments) -> "list[Ratio | None]":
        if not self.quick:
            return []
        train = self.problem.moments
        if self.problem.size <= 2 * train.count:  # most columns may enter, so a table repays
            test = test.summed()
        intercept = self.problem.intercept
        return self.quick.test_errors(alphas, train.entry, test.entry, self.sums.columns, intercept)

    def grid(self) -> list[Ratio]:
        """From the least penalty that keeps every coefficient 0, down to a thousandth of it."""
        top = (self.alpha_max or Ratio(1)) * (Ratio.power_of_two(2 - FLOAT_BITS) + 1)
        return [as_float_if_possible(top * Ratio(4**k, 5**k)) for k in range(32)]


class Lasso(PenalisedModel):
    """The true optimum, with exact zeros. Among identical columns the earliest wins.

    >>> Lasso(alpha=1).fit([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1]).coef_
    [1.0, 0.0]
    """

    parameters = ("alpha", "scale", "fit_intercept", "degree")
    title = "Lasso"
    solver = LassoSolver

    def __init__(
        self,
        alpha: Any = 1.0,
        scale: "str | None" = None,
        fit_intercept: bool = True,
        degree: Any = 1,
    ) -> None:
        self.alpha = alpha
        self.scale = scale
        self.fit_intercept = fit_intercept
        self.degree = degree


class LassoCV(TunedModel):
    """The lasso with the penalty chosen by cross-validation."""

    title = "Lasso"
    solver = LassoSolver


def lasso_path(
    X: Any,
    y: Any,
    alphas: Any = None,
    scale: "str | None" = "std",
    sample_weight: Any = None,
    fit_intercept: bool = True,
    degree: Any = 1,
) -> "Path":
    """The lasso's coefficients for each penalty; by default, from where the first one enters."""
    return Lasso(1, scale, fit_intercept, degree)._path(X, y, sample_weight, alphas)
