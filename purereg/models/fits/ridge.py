"""Ridge regression on a problem, by `methods.ridge`."""

from ...exact import Ratio
from ...methods.ridge import E, book_penalties, ridge_penalties
from ...runtime import TYPE_CHECKING
from ..accelerate.penalties import quick_ridge_errors, quick_wide_ridge, solve_penalised
from ..sums.base import Sums
from ..sums.problem import Problem
from ..sums.rows import KeptRows
from .penalised import PenalisedFit, Solver, as_float_if_possible

if TYPE_CHECKING:
    from ...fast.wide_ridge import WideRidge


class RidgeSolver(Solver):
    spacing = E

    def __init__(self, problem: Problem, many: bool) -> None:
        super().__init__(problem, many)
        self.squared_scales = [problem.squared_scale(j) for j in problem.slope_columns()]
        self._wide = self._wide_solver() if self.squared_scales else None

    def penalised(self, alpha: Ratio) -> list[Ratio]:
        problem = self.problem
        w = self._wide.solve(alpha) if self._wide else None
        if w is None:
            multiple = problem.sums.tabulated().denominator()  # the equations are times this
            penalties = ridge_penalties(alpha, self.squared_scales, problem.intercept)
            penalties = [(Ratio.of(penalty) * multiple).reduced() for penalty in penalties]
            XtX, Xty = problem.normal_equations()
            w = solve_penalised(XtX, Xty, penalties, problem.sums.count, self.many)
        elif not problem.intercept:
            w = w[1:]
        return problem.with_zeros(w)

    def quick_errors(self, alphas: list[Ratio], test: Sums) -> "list[Ratio | None]":
        problem = self.problem
        slopes = problem.slope_columns()
        if self._wide and isinstance(test, KeptRows):
            design = test.design()
            columns = [[v * design.factors[j] for v in design.columns[j]] for j in slopes + [-1]]
            weights = design.weighted(design.columns[0])
            return self._wide.test_errors(alphas, columns, design.unit, weights)
        errors_of = quick_ridge_errors(len(slopes), problem.sums.count)
        if errors_of is None:
            return super().quick_errors(alphas, test)
        return errors_of(
            alphas,
            problem.sums.tabulated().entry,
            test.tabulated().entry,
            slopes,
            problem.intercept,
            self.squared_scales,
            problem.sums.total_weight(),
        )

    def grid(self) -> list[Ratio]:
        """e⁻¹⁰ … e¹⁹ for standardised rows of weight 1, and in proportion for others."""
        problem = self.problem
        sums = problem.sums
        size = max([sums.variance(j) / problem.squared_scale(j) for j in problem.columns])
        size = (size or Ratio(1)) * sums.total_weight() / sums.count
        return [as_float_if_possible(alpha * size) for alpha in book_penalties()]

    def _wide_solver(self) -> "WideRidge | None":
        """With more columns than rows, an accelerator solves for one unknown a row."""
        problem = self.problem
        if isinstance(problem.sums, KeptRows):
            wide_ridge = quick_wide_ridge()
            if wide_ridge:
                design = problem.sums.design()
                columns = problem.slope_columns() + [-1]
                return wide_ridge(
                    [design.columns[j] for j in columns],
                    [design.units[j] for j in columns],
                    design.weighted(design.columns[0]),
                    design.weight_unit,
                    problem.intercept,
                    self.squared_scales,
                )
        return None


class RidgeFit(PenalisedFit):
    name = "ridge"
    title = "Ridge"
    solver = RidgeSolver
