"""Choosing a penalty by cross-validation, for ridge and the lasso alike."""

from ...exact import Ratio
from ...methods.cross_validation import best_penalty, plus_error
from ...methods.irrational import sqrt
from ...runtime import Floats, collect_garbage
from ..progress import show_progress
from ..sums.folds import SplitSums
from ..sums.problem import Problem
from .least_squares import unpenalised
from .penalised import PenalisedFit, Solver, Tuning, fit_penalised

MOST_PENALTIES = 300


class SplitErrors:
    """One penalty's error on each split so far, and their `total`."""

    def __init__(self) -> None:
        self.rounded: Floats = []
        self.total = Ratio(0)

    def add(self, error: Ratio) -> None:
        collect_garbage()
        self.rounded.append(error.rounded())
        self.total = plus_error(self.total, error)

    def mean(self) -> Ratio:
        return self.total / len(self.rounded)


def tune(
    kind: type[PenalisedFit], problem: Problem, splits: SplitSums, given: "list[Ratio] | None"
) -> PenalisedFit:
    """The fit to all the rows, at the penalty with the least mean test error.

    The penalties are those `given`, or else the method's default grid, continued as far as helps.
    """
    collect_garbage()
    solver = kind.solver(problem, True)
    if given:
        alphas = given
        errors, notes = _test(kind, problem, splits, alphas)
    else:
        grid = solver.grid()
        alphas = _continued(solver, sorted(grid)[::-1])
        errors, notes = _test(kind, problem, splits, alphas)
        while _is_still_falling(problem, alphas, errors):
            more = solver.below(alphas[-1], 16)
            alphas += more
            errors += _test(kind, problem, splits, more)[0]
        if grid[0] < grid[-1]:  # back to the method's own order
            alphas.reverse()
            errors.reverse()
    means = [row.mean() for row in errors]
    best = best_penalty(alphas, means)
    if given and len(alphas) > 1 and best:
        for edge, word in ((min(alphas), "smaller"), (max(alphas), "larger")):
            if edge == best:
                notes.append(f"The best penalty is at the edge of the grid. Try {word} ones.")
    collect_garbage()
    cv_rmse = sqrt(means[alphas.index(best)]).rounded()
    table = [row.rounded for row in errors]
    tuning = Tuning(_rounded(alphas), len(splits.tests), table, _rounded(means), cv_rmse, notes)
    return fit_penalised(kind, problem, best, solver, tuning)


def _test(
    kind: type[PenalisedFit], problem: Problem, splits: SplitSums, alphas: list[Ratio]
) -> tuple[list[SplitErrors], list[str]]:
    """Each penalty's test error on each split, and notes on the splits."""
    errors = [SplitErrors() for _ in alphas]
    notes = []
    is_wide = problem.size > 2 * problem.sums.count
    for number, (train, test) in enumerate(splits, 1):
        part = Problem(train, problem.intercept, problem.scale)
        for row, error in zip(errors, kind.solver(part, True).test_errors(alphas, test)):
            row.add(error)
        if len(part.columns) < len(problem.columns) and not is_wide:
            for name in sorted(set(part.left_out()) - set(problem.left_out())):
                notes.append(f"{name} is constant in split {number}, and gets 0 there.")
        show_progress("choosing the penalty", number, len(splits.tests))
    return errors, notes


def _continued(solver: Solver, grid: list[Ratio]) -> list[Ratio]:
    """A falling grid, continued until the penalty no longer holds the fit back.

    Nearly collinear columns, such as powers of a year, need far smaller penalties than others do.
    """
    problem = solver.problem
    sums = problem.sums
    if sums.count <= len(problem.columns):
        return grid  # least squares would only fit the noise
    least = sums.residual_squares(unpenalised(problem))
    enough = least * Ratio(1001, 1000) + sums.squares(-1, centred=True) / 10**12
    while enough and sums.residual_squares(solver.at(grid[-1])) > enough:
        if len(grid) >= MOST_PENALTIES:
            break
        grid += solver.below(grid[-1], 5)
    return grid


def _is_still_falling(problem: Problem, alphas: list[Ratio], errors: list[SplitErrors]) -> bool:
    """Whether the least penalty beats the next by 1%, with an error that is more than rounding."""
    lowest = errors[-1].mean()
    second = errors[-2].mean()
    is_real = lowest > problem.sums.variance(-1) / (1 << 100)
    return is_real and lowest < second * Ratio(99, 100) and len(alphas) < MOST_PENALTIES


def _rounded(values: list[Ratio]) -> Floats:
    collect_garbage()
    return [value.rounded() for value in values]
