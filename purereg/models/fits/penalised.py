"""What ridge and the lasso share: a penalty, and a solver that serves any penalty."""

from ...exact import Number, Ratio
from ...methods.irrational import leading_bits
from ...runtime import INFINITY, Floats, collect_garbage
from ..sums.base import Sums
from ..sums.problem import Problem
from .fit import LinearFit
from .least_squares import solve_determined, unpenalised


class Solver:
    """Solves one problem for any penalty. It is told whether it will be asked for `many`."""

    spacing = Ratio(1)  # between neighbours in the default grid

    def __init__(self, problem: Problem, many: bool) -> None:
        self.problem = problem
        self.many = many

    def grid(self) -> list[Ratio]:
        """The default penalties, for this data's scale."""
        raise NotImplementedError

    def penalised(self, alpha: Ratio) -> list[Ratio]:
        """The coefficients for a penalty above 0."""
        raise NotImplementedError

    def quick_errors(self, alphas: list[Ratio], test: Sums) -> "list[Ratio | None]":
        """An accelerator's test error for each penalty, or None where it has none."""
        return [None] * len(alphas)

    def at(self, alpha: Ratio) -> list[Ratio]:
        """The coefficients. Without a penalty, a column that the rows do not determine gets 0."""
        if alpha and self.problem.slope_columns():
            return self.penalised(alpha)
        return unpenalised(self.problem)

    def test_errors(self, alphas: list[Ratio], test: Sums) -> list[Ratio]:
        """The mean squared error on the test rows, for each penalty."""
        errors = []
        for alpha, error in zip(alphas, self.quick_errors(alphas, test)):
            if error is None:
                error = leading_bits(test.mean_squared_error(self.at(alpha)), 100)  # to save memory
                collect_garbage()
            errors.append(error)
        return errors

    def below(self, alpha: Ratio, count: int) -> list[Ratio]:
        """The default grid's next penalties after `alpha`, going down."""
        alphas = [alpha]
        for _ in range(count):
            alphas.append(as_float_if_possible(alphas[-1] / self.spacing))
        return alphas[1:]


class Tuning:
    """The test errors that chose a penalty: errors[i][k] is that of alphas[i] on split k.

    A saved model leaves `errors` out if they are those of single rows.
    """

    def __init__(
        self,
        alphas: Floats,
        splits: int,
        errors: "list[Floats] | None",
        mean_errors: Floats,
        cv_rmse: float,
        notes: list[str],
    ) -> None:
        self.alphas = alphas
        self.splits = splits
        self.errors = errors
        self.mean_errors = mean_errors
        self.cv_rmse = cv_rmse
        self.notes = notes


class PenalisedFit(LinearFit):
    """The coefficients at the penalty `alpha`. It has a `tuning` if cross-validation chose that."""

    parameters: tuple[str, ...] = ("alpha",)
    solver = Solver

    def __init__(
        self,
        problem: Problem,
        exact: list[Ratio],
        alpha: Number,
        tuning: "Tuning | None" = None,
        aliases: "list[dict[int, Ratio]] | None" = None,
    ) -> None:
        super().__init__(problem, exact, aliases)
        self.shrinks = bool(alpha)
        self.alpha = alpha
        self.tuning = tuning


def fit_penalised(
    kind: type[PenalisedFit],
    problem: Problem,
    alpha: Number,
    solver: "Solver | None" = None,
    tuning: "Tuning | None" = None,
) -> PenalisedFit:
    """A penalty of 0 is least squares. A path or a search passes the `solver` that it has."""
    if not alpha:
        solved, exact, aliases = solve_determined(problem)
        return kind(solved, exact, alpha, tuning, aliases)
    solver = solver or kind.solver(problem, False)
    return kind(problem, solver.at(Ratio.of(alpha)), alpha, tuning)


def as_float_if_possible(value: Ratio) -> Ratio:
    """So that passing a chosen setting back to a model gives the very same fit."""
    nearest = value.rounded()
    return Ratio.of(nearest) if 0 < nearest < INFINITY else leading_bits(value, 64)
