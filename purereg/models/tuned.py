"""Choosing a penalty by cross-validation, for ridge and the lasso alike."""

from purereg.errors import DataError
from purereg.exact import Ratio
from purereg.inputs import Data
from purereg.models.fit import Fit
from purereg.models.linear import LinearModel
from purereg.models.penalised import Solver, as_float_if_possible, given_grid
from purereg.moments import Moments, summarise, total_of
from purereg.normal import least_squares
from purereg.progress import report
from purereg.runtime import TYPE_CHECKING, Any, Vector
from purereg.settings import whole
from purereg.splits import deal
from purereg.validation import check_fold_count, fold_sums, is_fold_count, mean, plan, split_sums

if TYPE_CHECKING:
    from typing_extensions import Self

MOST_PENALTIES = 300


class TunedModel(LinearModel):
    """A model that takes the penalty with the least mean test error, then refits on all rows."""

    parameters = ("alphas", "cv", "scale", "random_state", "fit_intercept", "degree")
    needs_only_sums = False
    solver: type[Solver]
    _folds: "dict[int, Moments] | None" = None  # kept when `cv` is a count, for `partial_fit`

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
        return Ratio.of(self._fitted().details["alpha"]).rounded()

    @property
    def alphas_(self) -> Vector:
        return list(self._fitted().details["alphas"])

    @property
    def cv_errors_(self) -> list[Vector]:
        """The mean squared test error: a row for each of `alphas_`, a column for each split."""
        return [list(row) for row in self._fitted().details["errors"]]

    @property
    def mean_errors_(self) -> Vector:
        return list(self._fitted().details["mean_errors"])

    def fit_moments(self, moments: Moments) -> "Self":
        raise DataError("one set of sums cannot be cross-validated. Use fit or partial_fit.")

    def _fit(self, data: Data, in_fold: bool = False) -> "Self":
        if is_fold_count(self.cv):
            folds = self._dealt(data, {})
            self._tune_on_folds(folds, in_fold)
        else:
            data, splits = plan(data, self.cv, self.random_state)
            self._tune(split_sums(data, splits, self.degree), len(splits), in_fold)
            self._folds = None
        return self

    def _absorb(self, data: Data) -> None:
        if not is_fold_count(self.cv) or (self._folds is None and self._moments is not None):
            raise DataError("partial_fit needs cv to be a number of folds. Set one, or use fit.")
        self._folds = self._dealt(data, self._folds or {})
        if self._folds:  # any fold can say what the columns are, until the folds are added up
            self._moments = self._folds[min(self._folds)]

    def _dealt(self, data: Data, folds: dict[int, Moments]) -> dict[int, Moments]:
        """The folds, with these rows added."""
        data, folds = data.counted(), dict(folds)
        count, seed = whole(self.cv, "cv", 2), whole(self.random_state, "random_state", 0)
        dealt = sum(fold.count for fold in folds.values())
        for number, positions in deal(len(data.rows), count, seed, dealt).items():
            part = summarise(data.take(positions), self.degree)
            folds[number] = total_of([folds[number], part]) if number in folds else part
        return folds

    @property
    def moments_(self) -> Moments:
        parts = list(self._folds.values()) if self._folds else [self._sums()]
        return total_of(parts).summed().reduced()

    def _catch_up(self) -> None:
        self._sums()
        self._tune_on_folds(self._folds or {}, False)

    def _tune_on_folds(self, folds: dict[int, Moments], in_fold: bool) -> None:
        parts = [folds[number] for number in sorted(folds)]
        if len(parts) < 2:
            self._pose(parts[0] if parts else Moments(), in_fold)  # has the better message
        check_fold_count(len(parts))
        self._tune(fold_sums(parts), len(parts), in_fold)
        self._folds = folds

    def _tune(self, sums: Any, count: int, in_fold: bool) -> None:
        fit = self._pose(sums[0], in_fold)
        solver = self.solver(fit)
        alphas = default_grid(solver) if self.alphas is None else given_grid(self.alphas)
        errors: list[list[Ratio]] = [[] for _ in alphas]
        for number, (train, test) in enumerate(sums[1], 1):
            trainee = self.solver(Fit(train, fit.intercept, fit.scale, in_fold=True))
            for row, error in zip(errors, trainee.test_errors(alphas, test)):
                row.append(error)
            for name in trainee.fit.dropped():
                if name not in fit.dropped() and not fit.moments.kept:
                    fit.notes.append(f"{name} is constant in split {number}, and gets 0 there.")
            report("choosing the penalty", number, count)
        means = [mean(row) for row in errors]
        best = alphas[means.index(min(means))]
        if self.alphas is not None and len(alphas) > 1 and best:
            for edge, word in ((min(alphas), "smaller"), (max(alphas), "larger")):
                if not edge - best:
                    fit.notes.append(
                        f"The best penalty is at the edge of the grid. Try {word} ones."
                    )
        fit.details = {
            "alpha": best,
            "cv_rmse": min(means).sqrt().rounded(),
            "alphas": [alpha.rounded() for alpha in alphas],
            "errors": [[error.rounded() for error in row] for row in errors],
            "mean_errors": [error.rounded() for error in means],
        }
        self._keep(fit, solver.at(best))

    @property
    def notes_(self) -> list[str]:
        return list(self._fitted().notes)


def default_grid(solver: Solver) -> list[Ratio]:
    """The method's grid, continued downwards until the penalty no longer holds the fit back.

    Nearly collinear columns, such as powers of a year, need far smaller penalties than others do.
    """
    fit, grid = solver.fit, solver.grid()
    moments, rising = fit.moments, grid[0] < grid[-1]
    if moments.count <= len(fit.terms):
        return grid  # least squares would only fit the noise
    floor = least_squares(moments, list(fit.terms), drop=True).rss(moments)
    enough = floor * Ratio(1001, 1000) + moments.squares(-1, centred=True) / 10**12
    lowest = min(grid)
    while enough and solver.at(lowest).rss(moments) > enough and len(grid) < MOST_PENALTIES:
        for _ in range(5):
            lowest = as_float_if_possible(lowest / solver.spacing)
            grid.insert(0 if rising else len(grid), lowest)
    return grid
