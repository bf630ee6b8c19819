"""Choosing a penalty by cross-validation, for ridge and the lasso alike."""

from ..errors import DataError, whole
from ..exact import Ratio
from ..inputs.chosen import chosen
from ..inputs.data import Data
from ..irrational import sqrt
from ..memory import collect_garbage
from ..progress import report
from ..runtime import TYPE_CHECKING, Any, Floats, Integers
from ..sums.moments import Moments
from ..sums.problem import MANY, Problem, rss
from .base import LinearModel, Posed, sums_of
from .folds import SplitSums, check_fold_count, is_fold_count, mean, plan
from .penalised import PenalisedSolution, Solver, given_grid, unpenalised
from .splits import deal

if TYPE_CHECKING:
    from collections.abc import Callable

    from typing_extensions import Self

    from ..inference.layout import Summary

MOST_PENALTIES = 300


class TunedSolution(PenalisedSolution):
    """The fit at the best penalty, and the test errors that chose it."""

    alphas: Floats
    errors: list[Floats]
    mean_errors: Floats
    cv_rmse: float
    notes: list[str]
    folds: "dict[int, Moments] | None" = None  # each fold's sums, if `cv` is a count


class TunedModel(LinearModel):
    """A model that takes the penalty with the least mean test error, then refits on all rows."""

    parameters = ("alphas", "cv", "scale", "random_state", "fit_intercept", "degree")
    result_class = TunedSolution
    solver: type[Solver]
    _fitted: "Callable[..., TunedSolution]"
    _folds: "dict[int, Moments] | None" = None  # where `partial_fit` adds its rows

    def __init__(
        self,
        alphas: Any = None,
        cv: Any = 10,
        scale: "str | None" = "std",
        random_state: int = 0,
        fit_intercept: bool = True,
        degree: Any = 1,
    ) -> None:
        self.alphas = alphas
        self.cv = cv
        self.scale = scale
        self.random_state = random_state
        self.fit_intercept = fit_intercept
        self.degree = degree

    @property
    def alpha_(self) -> float:
        return chosen(Ratio.of(self._fitted().alpha).rounded(), self._fitted().problem.scale)

    @property
    def alphas_(self) -> Floats:
        return [chosen(alpha, self._fitted().problem.scale) for alpha in self._fitted().alphas]

    @property
    def cv_errors_(self) -> list[Floats]:
        """The mean squared test error: a row for each of `alphas_`, a column for each split."""
        return [list(row) for row in self._fitted().errors]

    @property
    def mean_errors_(self) -> Floats:
        return list(self._fitted().mean_errors)

    @property
    def notes_(self) -> list[str]:
        return list(self._fitted().notes)

    @property
    def moments_(self) -> Moments:
        folds = list((self._folds or {}).values())
        return (SplitSums(folds).total if folds else self._sums()).reduced()

    def fit_moments(self, moments: Moments) -> "Self":
        raise DataError("one set of sums cannot be cross-validated. Use fit or partial_fit.")

    def _pose(self, data: Data) -> Posed:
        if is_fold_count(self.cv):
            return self._pose_folds(self._dealt(data, {}))
        data, splits = plan(data, self.cv, self.random_state)
        sums = SplitSums.of(data, splits, self.degree)
        return self._problem(sums.total), lambda problem: self._tune(problem, sums, None)

    def _pose_stream(self) -> Posed:
        self._sums()
        return self._pose_folds(self._folds or {})

    def _pose_folds(self, folds: dict[int, Moments]) -> Posed:
        sums = SplitSums([folds[number] for number in sorted(folds)] or [Moments()])
        return self._problem(sums.total), lambda problem: self._tune(problem, sums, folds)

    def _stream_folds(self) -> dict[int, Moments]:
        if not is_fold_count(self.cv) or (self._folds is None and self._moments is not None):
            raise DataError("a stream needs cv to be a number of folds. Set one, or use fit.")
        return self._folds or {}

    def _add_rows(self, data: Data) -> None:
        self._folds = self._dealt(data, self._stream_folds())
        if self._folds:  # any fold can say what the columns are, until the folds are added up
            self._moments = self._folds[min(self._folds)]

    def _add_row(self, row: Any, y: Any, weight: Any, sums: "Moments | None") -> bool:
        (number,) = self._hands(1, folds := self._stream_folds())
        return number in folds and super()._add_row(row, y, weight, folds[number])

    def _fade(self, factor: Ratio) -> None:
        from ..sums.arithmetic import faded

        self._folds = {key: faded(fold, factor) for key, fold in self._stream_folds().items()}

    def _hands(self, rows: int, folds: dict[int, Moments]) -> dict[int, Integers]:
        count = whole(self.cv, "cv", 2)
        seed = whole(self.random_state, "random_state", 0)
        return deal(rows, count, seed, sum([fold.count for fold in folds.values()]))

    def _dealt(self, data: Data, folds: dict[int, Moments]) -> dict[int, Moments]:
        """The folds, with these rows added."""
        data = data.counted()
        folds = dict(folds)
        for number, positions in self._hands(len(data.rows), folds).items():
            collect_garbage()
            part = sums_of(data.take(positions), self.degree)
            folds[number] = folds[number] + part if number in folds else part
        return folds

    def _adopt(self, result: Any) -> "Self":
        self._folds = result.folds
        return super()._adopt(result)

    def _tune(self, problem: Problem, sums: SplitSums, folds: Any) -> TunedSolution:
        if folds:
            check_fold_count(len(folds))
        collect_garbage()
        solver = self.solver(problem, MANY)
        grid = solver.grid() if self.alphas is None else given_grid(self.alphas)
        alphas = _continued(solver, sorted(grid)[::-1]) if self.alphas is None else grid
        errors, notes = self._test(problem, sums, alphas)
        while self.alphas is None and _is_still_falling(problem, alphas, errors):
            more = solver.below(alphas[-1], 16)
            alphas = alphas + more
            errors = errors + self._test(problem, sums, more)[0]
        if self.alphas is None and grid[0] < grid[-1]:  # back to the method's own order
            alphas = alphas[::-1]
            errors = errors[::-1]
        means = [mean(row) for row in errors]
        best = alphas[means.index(min(means))]
        if self.alphas is not None and len(alphas) > 1 and best:
            for edge, word in ((min(alphas), "smaller"), (max(alphas), "larger")):
                if not edge - best:
                    notes.append(f"The best penalty is at the edge of the grid. Try {word} ones.")
        collect_garbage()
        solution = TunedSolution(problem, solver.at(best))
        solution.alpha = best
        solution.alphas = _rounded(alphas)
        solution.errors = list(map(_rounded, errors))
        solution.mean_errors = _rounded(means)
        solution.cv_rmse = sqrt(min(means)).rounded()
        solution.notes = notes
        solution.folds = folds
        return solution

    def _test(
        self, problem: Problem, sums: SplitSums, alphas: list[Ratio]
    ) -> tuple[list[list[Ratio]], list[str]]:
        """Each penalty's test error on each split, and notes on the splits."""
        errors: list[list[Ratio]] = [[] for _ in alphas]
        notes = []
        is_wide = problem.size > 2 * problem.moments.count
        for number, (train, test) in enumerate(sums, 1):
            part = Problem(train, problem.intercept, problem.scale)
            for row, error in zip(errors, self.solver(part, MANY).test_errors(alphas, test)):
                row.append(error)
            if len(part.columns) < len(problem.columns) and not is_wide:
                for name in sorted(set(part.left_out()) - set(problem.left_out())):
                    notes.append(f"{name} is constant in split {number}, and gets 0 there.")
            report("choosing the penalty", number, len(sums.tests))
        return errors, notes

    def _describe(self, summary: "Summary", level: float) -> None:
        super()._describe(summary, level)
        tuning = self._fitted()
        summary.add_setting("alpha", tuning.alpha, tuning.problem.scale)
        summary.settings["cv_rmse"] = tuning.cv_rmse
        origin = f"alpha was chosen on {len(tuning.errors[0])} splits, by cross-validation."
        summary.notes = [origin] + tuning.notes + summary.notes


def _rounded(values: list[Ratio]) -> Floats:
    collect_garbage()
    return [value.rounded() for value in values]


def _continued(solver: Solver, grid: list[Ratio]) -> list[Ratio]:
    """A falling grid, continued until the penalty no longer holds the fit back.

    Nearly collinear columns, such as powers of a year, need far smaller penalties than others do.
    """
    problem = solver.problem
    moments = solver.problem.moments
    if moments.count <= len(problem.columns):
        return grid  # least squares would only fit the noise
    floor = rss(unpenalised(problem), moments)
    enough = floor * Ratio(1001, 1000) + moments.squares(-1, centred=True) / 10**12
    while enough and rss(solver.at(grid[-1]), moments) > enough and len(grid) < MOST_PENALTIES:
        grid += solver.below(grid[-1], 5)
    return grid


def _is_still_falling(problem: Problem, alphas: list[Ratio], errors: list[list[Ratio]]) -> bool:
    """Whether the least penalty beats the next by 1%, with an error that is more than rounding."""
    lowest = mean(errors[-1])
    second = mean(errors[-2])
    is_real = lowest > problem.moments.variance(-1) / (1 << 100)
    return is_real and lowest < second * Ratio(99, 100) and len(alphas) < MOST_PENALTIES
