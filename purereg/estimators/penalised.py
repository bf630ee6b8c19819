"""What ridge and the lasso share: a penalty, and a solver that serves any penalty."""

from ..errors import DataError, as_list, positive
from ..exact import Ratio
from ..inputs.data import read
from ..irrational import leading_bits
from ..memory import collect_garbage
from ..runtime import INFINITY, TYPE_CHECKING, Any
from ..sums.moments import Moments
from ..sums.problem import MANY, Problem, Solution, rss
from .base import LinearModel, with_slopes

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..inference.layout import Summary
    from .paths import Path


class Solver:
    """Solves one problem for any penalty. It will be asked for 1, or for `MANY`."""

    # A subclass supplies these.
    title: str
    spacing: Ratio  # between neighbours in the default grid
    grid: "Callable[..., list[Ratio]]"  # the default penalties, for this data's scale
    penalised: "Callable[..., list[Ratio]]"  # the coefficients for a penalty above 0
    quick_errors: "Callable[..., list[Ratio | None]]"  # an accelerator's test errors, if any

    def __init__(self, problem: Problem, solves: int) -> None:
        self.problem = problem
        self.solves = solves

    def at(self, alpha: Ratio) -> list[Ratio]:
        if alpha and self.problem.slope_columns():
            return self.penalised(alpha)
        return self.problem.least_squares()

    def test_errors(self, alphas: list[Ratio], test: Moments) -> list[Ratio]:
        """The mean squared error on the test rows, for each penalty."""
        errors = []
        for alpha, error in zip(alphas, self.quick_errors(alphas, test) or [None] * len(alphas)):
            if error is None:
                w = self.at(alpha) if alpha else unpenalised(self.problem)
                error = leading_bits(rss(w, test) / test.total_weight(), 100)  # to save memory
                collect_garbage()
            errors.append(error)
        return errors

    def path(self, alphas: list[Ratio]) -> "Path":
        from .paths import Path

        return Path(self.title, alphas, [Solution(self.problem, self.at(a)) for a in alphas])

    def below(self, alpha: Ratio, count: int) -> list[Ratio]:
        """The default grid's next penalties after `alpha`, going down."""
        alphas = [alpha]
        for _ in range(count):
            alphas.append(as_float_if_possible(alphas[-1] / self.spacing))
        return alphas[1:]


class PenalisedSolution(Solution):
    """The coefficients at one penalty."""

    alpha: Any


class PenalisedModel(LinearModel):
    """A model with a given penalty `alpha`."""

    result_class = PenalisedSolution
    solver: type[Solver]
    alpha: Any

    def _check_settings(self) -> None:
        super()._check_settings()
        positive(self.alpha, "alpha", or_zero=True)

    def _solve(self, problem: Problem) -> Solution:
        exact = self.solver(problem, 1).at(Ratio.of(self.alpha))
        solution = PenalisedSolution(problem, exact)
        solution.alpha = self.alpha
        return solution

    def _describe(self, summary: "Summary", level: float) -> None:
        super()._describe(summary, level)
        summary.add_setting("alpha", self._result.alpha, self._result.problem.scale)

    def _path(self, X: Any, y: Any, sample_weight: Any, alphas: Any) -> "Path":
        problem, _ = self._pose(self._coded(read(X, y, sample_weight)))
        solver = self.solver(with_slopes(problem), MANY)
        return solver.path(solver.grid() if alphas is None else given_grid(alphas))


def unpenalised(problem: Problem) -> list[Ratio]:
    """Least squares, with 0 for each column that the rows do not determine."""
    copy = Problem(problem.moments, problem.intercept, None)
    coefficients: list[Ratio] = copy.without_dependence(Problem.least_squares)
    return coefficients


def given_grid(alphas: Any) -> list[Ratio]:
    grid = [positive(a, "a value in alphas", or_zero=True) for a in as_list(alphas, "alphas")]
    if not grid:
        raise DataError("alphas is empty. Give at least one penalty, or None.")
    return grid


def as_float_if_possible(value: Ratio) -> Ratio:
    """So that passing a chosen setting back to a model gives the very same fit."""
    nearest = value.rounded()
    return Ratio.of(nearest) if 0 < nearest < INFINITY else leading_bits(value, 64)
