"""What the models of ridge and the lasso share: a penalty that is given, or one that is tuned."""

from ...errors import DataError, NotFittedError, positive, whole
from ...exact import Number, Ratio
from ...methods.cross_validation import check_fold_count, checked_penalties, is_fold_count
from ...runtime import TYPE_CHECKING, Floats
from ..data.chosen import chosen, scale_for
from ..data.dataset import Dataset
from ..data.read import read
from ..data.schema import Schema
from ..data.splits import plan_splits
from ..fits.penalised import PenalisedFit, Tuning, fit_penalised
from ..fits.tuning import tune
from ..sums.base import Sums
from ..sums.folds import SplitSums, split_sums
from ..sums.problem import Problem
from ..sums.rows import sums_of
from ..sums.stream import Stream
from .model import check_varies, solved
from .streaming import StreamingModel

if TYPE_CHECKING:
    from typing_extensions import Self

    from ..fits.paths import Path


class PenalisedModel(StreamingModel):
    """A model with a given penalty `alpha`."""

    fit_class: "type[PenalisedFit]"
    alpha: Number

    def solve(self, problem: Problem) -> PenalisedFit:
        return fit_penalised(self.fit_class, problem, self.alpha)

    def _check_settings(self) -> None:
        super()._check_settings()
        positive(self.alpha, "alpha", or_zero=True)

    def _scale(self) -> "str | None":
        return scale_for(self.alpha, self.scale)

    def _shown(self, name: str) -> object:
        return (self._scale() or self.scale) if name == "scale" else getattr(self, name)


def path_of(model: PenalisedModel, X: object, y: object, weights: object, alphas: object) -> "Path":
    """The path of the model's method, with its settings but for the penalty."""
    from ..fits.paths import fit_path

    problem = model.problem(sums_of(model.prepare(read(X, y, weights))))
    check_varies(problem)
    return fit_path(model.fit_class, problem, None if alphas is None else checked_penalties(alphas))


class TunedModel(StreamingModel):
    """A model that takes the penalty with the least mean test error, then refits on all rows."""

    parameters = ("alphas", "cv", "scale", "random_state", "fit_intercept", "degree")
    fit_class: "type[PenalisedFit]"
    is_tuned = True

    def __init__(
        self,
        alphas: object = None,
        cv: object = 10,
        scale: "str | None" = "std",
        random_state: int = 0,
        fit_intercept: bool = True,
        degree: object = 1,
    ) -> None:
        self.alphas = alphas
        self.cv = cv
        self.scale = scale
        self.random_state = random_state
        self.fit_intercept = fit_intercept
        self.degree = degree

    @property
    def alpha_(self) -> float:
        fit = self.fitted()
        return chosen(Ratio.of(fit.alpha).rounded(), fit.problem.scale)

    @property
    def alphas_(self) -> Floats:
        scale = self.fitted().problem.scale
        return [chosen(alpha, scale) for alpha in self._tuning().alphas]

    @property
    def cv_errors_(self) -> list[Floats]:
        """The mean squared test error: a row for each of `alphas_`, a column for each split."""
        errors = self._tuning().errors
        if errors is None:
            raise NotFittedError(
                "each split's errors were not saved, since they are those of single rows. "
                "Use mean_errors_, or pass folds=True to dumps."
            )
        return [list(row) for row in errors]

    @property
    def mean_errors_(self) -> Floats:
        return list(self._tuning().mean_errors)

    @property
    def notes_(self) -> list[str]:
        return list(self._tuning().notes)

    def fit_data(self, data: Dataset, in_fold: bool = False) -> "Self":
        if is_fold_count(self.cv):
            return super().fit_data(data, in_fold)
        data, splits = plan_splits(self.prepare(data), self.cv, self.random_state)
        sums = split_sums(data, splits)
        return self.restore(Stream(data.schema, {0: sums.total}), self._tune(sums, in_fold))

    def fit_sums(self, sums: Sums, in_fold: bool = False) -> "Self":
        raise DataError("one set of sums cannot be cross-validated. Use fit or partial_fit.")

    if TYPE_CHECKING:

        def fitted(self) -> PenalisedFit: ...

    def _tuning(self) -> Tuning:
        tuning = self.fitted().tuning
        assert tuning
        return tuning

    def _new_stream(self, schema: Schema) -> Stream:
        if not is_fold_count(self.cv):
            raise DataError("a stream needs cv to be a number of folds. Set one, or use fit.")
        folds = whole(self.cv, "cv", 2)
        return Stream(schema, {}, folds, whole(self.random_state, "random_state", 0))

    def _continued(self) -> Stream:
        stream = super()._continued()
        wanted = self._new_stream(stream.schema)
        if stream.folds == 1:
            raise DataError(
                "this model has no folds to add rows to. Fit it with cv as a number of folds, "
                "and if you save it, pass folds=True to dumps."
            )
        if wanted.folds != stream.folds or wanted.seed != stream.seed:
            raise DataError(
                "cv or random_state has changed since the earlier rows went to their folds. "
                "Set it back, or start again with fit."
            )
        return stream

    def _solve_stream(self, stream: Stream, in_fold: bool) -> PenalisedFit:
        tests = [stream.parts[fold] for fold in sorted(stream.parts)]
        return self._tune(SplitSums(stream.total(), tests), in_fold)

    def _tune(self, sums: SplitSums, in_fold: bool) -> PenalisedFit:
        def method(problem: Problem) -> PenalisedFit:
            if is_fold_count(self.cv):
                check_fold_count(len(sums.tests))
            grid = None if self.alphas is None else checked_penalties(self.alphas)
            return tune(self.fit_class, problem, sums, grid)

        return solved(method, self.problem(sums.total), in_fold)
