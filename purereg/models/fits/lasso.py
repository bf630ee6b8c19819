"""The lasso on a problem, by `methods.lasso`."""

from ...exact import Ratio
from ...methods.lasso import lasso_lambdas, solve_lasso
from ...runtime import FLOAT_BITS
from ..accelerate.penalties import quick_lasso
from ..sums.base import Sums
from ..sums.centred import CentredSums
from ..sums.problem import Problem
from .penalised import PenalisedFit, Solver, as_float_if_possible


class LassoSolver(Solver):
    """Each solve starts from the last one's coefficients."""

    spacing = Ratio(5, 4)

    def __init__(self, problem: Problem, many: bool) -> None:
        super().__init__(problem, many)
        centred = CentredSums(problem)
        self.centred = centred
        self.ZtZ, self.Zty = centred.normal_equations()
        self.n = centred.total**2  # in the units of the centred sums
        self.limits = lasso_lambdas(Ratio(1), self.n, centred.scales)  # λⱼ/α
        # From this penalty up, every coefficient is 0.
        entering = [Ratio(abs(c)) / limit for c, limit in zip(self.Zty, self.limits)]
        self.alpha_max = max(entering or [Ratio(0)])
        self.slopes = [Ratio(0)] * len(self.Zty)
        self._quick = None
        squares = [centred.entry(j, j) for j in centred.columns]
        accelerator = quick_lasso(squares, problem.sums.count, many)
        if accelerator:
            yty = centred.entry(-1, -1)
            rank = problem.sums.count - problem.intercept
            self._quick = accelerator(self.ZtZ, self.Zty, squares, yty, self.limits, rank)

    def penalised(self, alpha: Ratio) -> list[Ratio]:
        if self._quick:
            self.slopes = self._quick.solve(alpha)
        elif self.slopes:
            lambdas = lasso_lambdas(alpha, self.n, self.centred.scales)
            self.slopes = solve_lasso(self.ZtZ, self.Zty, lambdas, self.slopes)
        return self.centred.with_intercept(self.slopes)

    def quick_errors(self, alphas: list[Ratio], test: Sums) -> "list[Ratio | None]":
        if not self._quick:
            return super().quick_errors(alphas, test)
        train = self.problem.sums
        if self.problem.size <= 2 * train.count:  # most columns may enter, so a table repays
            test = test.tabulated()
        columns = self.centred.columns
        return self._quick.test_errors(
            alphas, train.entry, test.entry, columns, self.problem.intercept
        )

    def grid(self) -> list[Ratio]:
        """From the least penalty that keeps every coefficient 0, down to a thousandth of it."""
        top = (self.alpha_max or Ratio(1)) * (Ratio.power_of_two(2 - FLOAT_BITS) + 1)
        return [as_float_if_possible(top * Ratio(4**k, 5**k)) for k in range(32)]


class LassoFit(PenalisedFit):
    name = "lasso"
    title = "Lasso"
    solver = LassoSolver
