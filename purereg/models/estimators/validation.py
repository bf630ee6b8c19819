"""`cross_validate`: the test error of any model, on any splits."""

from ...errors import DataError, brief, listing
from ...exact import Ratio, over_one_denominator
from ...methods.irrational import leading_bits, sqrt
from ...runtime import TYPE_CHECKING, Any
from ..data.dataset import Dataset
from ..data.read import read
from ..data.splits import Split, plan_splits
from ..fits.leverage import left_out_errors
from ..progress import one_by_one, show_progress
from ..sums.design import term_rows
from ..sums.folds import split_sums
from ..sums.metrics import PREDICTED, paired
from ..sums.rows import copy_of, sums_of
from .linear_regression import LinearRegression
from .model import Model
from .streaming import StreamingModel

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    from ..progress import Runner

    SomeModel = TypeVar("SomeModel", bound=Model)


class CrossValidation:
    """`errors` holds each split's mean squared test error; `mean_error` is their mean.

    `rmse` is the root of that mean, and `spread` the standard deviation of the splits' own RMSEs.
    `models` are given, or else are those that `refit` makes when they are first asked for.
    """

    def __init__(
        self,
        errors: list[Ratio],
        notes: list[str],
        models: list[object],
        refit: "tuple[Model, Dataset, list[Split]] | None" = None,
    ) -> None:
        count = len(errors)
        mean = sum([leading_bits(error, 100) for error in errors], Ratio(0)) / count
        roots, unit = over_one_denominator([sqrt(error) for error in errors])
        squares = count * sum([root * root for root in roots]) - sum(roots) ** 2
        self.errors = [error.rounded() for error in errors]
        self.mean_error = mean.rounded()
        self.rmse = sqrt(mean).rounded()
        self.spread = sqrt(Ratio(squares, count * max(count - 1, 1) * unit * unit)).rounded()
        self.notes = notes
        self._models = models
        self._refit = refit

    @property
    def models(self) -> list[Any]:
        """The fitted copy for each split."""
        if self._refit:
            self._models = [copy for copy, _ in trials(*self._refit)]
            self._refit = None
        return list(self._models)

    def __repr__(self) -> str:
        return f"<RMSE {self.rmse:.6g} ± {self.spread:.2g} over {len(self.errors)} splits>"


def cross_validate(
    model: object,
    X: object,
    y: object,
    cv: object = 10,
    sample_weight: object = None,
    random_state: int = 0,
) -> CrossValidation:
    """The test error of fresh copies of `model`, which may be any object with fit and predict.

    `cv` is a number of shuffled folds, a splitter, or (train, test) pairs of row positions.
    """
    data, splits = plan_splits(read(X, y, sample_weight), cv, random_state)
    if isinstance(model, Model):
        return validate(model, data, splits)
    return _validate_other_library(model, data, splits)


def validate(
    model: "SomeModel",
    data: Dataset,
    splits: list[Split],
    keep: "Callable[[SomeModel], object] | None" = None,
    run: "Runner" = one_by_one,
) -> CrossValidation:
    """With `keep`, the result holds keep(copy) for each fitted copy, which can then be freed."""
    data = model.prepare(data)
    known = _without_refitting(model, data, splits)
    waiting = [i for i in range(len(splits)) if i not in known]
    tested = [splits[i] for i in waiting]
    trial = Trial(model, data, keep)
    if isinstance(model, StreamingModel) and not model.is_tuned:  # its splits share their sums
        fits = trials(model, data, tested)
        outcomes = one_by_one("cross-validating", lambda _: trial.outcome(*next(fits)), tested)
    else:
        outcomes = run("cross-validating", trial.on_split, tested)
    models = []
    notes = []
    always_out = None
    for i, (kept, error, left_out) in zip(waiting, outcomes):
        known[i] = error
        models.append(kept)
        if left_out:
            if always_out is None:  # a fault of the whole data is raised, not noted
                always_out = unfitted_copy(model).fit_data(data).fitted().problem.left_out()
            names = listing([name for name in left_out if name not in always_out])
            if names:
                notes.append(f"Split {i + 1} does not determine {names}, which gets 0 there.")
    errors = [known[i] for i in range(len(splits))]
    if len(waiting) < len(splits):
        return CrossValidation(errors, notes, [], (unfitted_copy(model), copy_of([data]), splits))
    return CrossValidation(errors, notes, models)


class Trial:
    """All that testing a model on a split takes, so that another process can be given it."""

    def __init__(self, model: Model, data: Dataset, keep: "Callable[[Any], object] | None") -> None:
        self.model = model
        self.data = data
        self.keep = keep

    def on_split(self, split: Split) -> tuple[object, Ratio, list[str]]:
        return self.outcome(*next(trials(self.model, self.data, [split])))

    def outcome(self, copy: Model, error: Ratio) -> tuple[object, Ratio, list[str]]:
        """What is kept of the fitted copy, its error, and the terms that it left out."""
        return self.keep(copy) if self.keep else copy, error, copy.fitted().problem.left_out()


def trials(
    model: "SomeModel", data: Dataset, splits: list[Split]
) -> "Iterator[tuple[SomeModel, Ratio]]":
    """For each split: the fitted copy, and its mean squared test error.

    A column that the split's rows do not determine gets 0 there, instead of an error.
    """
    if splits and isinstance(model, StreamingModel) and not model.is_tuned:
        for train_sums, test_sums in split_sums(data, splits):
            copy = unfitted_copy(model).fit_sums(train_sums, in_fold=True)
            yield copy, test_sums.mean_squared_error(copy.fitted().exact)
        return
    for split in splits:
        train = data.take(split.training_rows(len(data.rows)))
        refitted = unfitted_copy(model).fit_data(train, in_fold=True)
        rss, tested = refitted.fitted().measure(data.take(split.test).without_weightless())
        yield refitted, rss / tested.total_weight()


def unfitted_copy(model: "SomeModel") -> "SomeModel":
    return type(model)(**model.get_params())


def _without_refitting(model: Model, data: Dataset, splits: list[Split]) -> dict[int, Ratio]:
    """The errors that an accelerator knows, by split. It knows leave-one-out least squares."""
    is_leave_one_out = all(not split.train and len(split.test) == 1 for split in splits)
    has_every_row = not data.weights or all(data.weights)
    if not (type(model) is LinearRegression and is_leave_one_out and has_every_row):
        return {}
    by_row = left_out_errors(model.problem(sums_of(data)), data)
    by_split = [by_row[split.test[0]] for split in splits]
    return {i: error for i, error in enumerate(by_split) if error is not None}


def _validate_other_library(model: Any, data: Dataset, splits: list[Split]) -> CrossValidation:
    """Its model knows no formula, so it is given the terms."""
    from copy import deepcopy

    if not (hasattr(model, "fit") and hasattr(model, "predict")) or isinstance(model, type):
        raise DataError(f"model is {brief(model)}. Pass a model, such as LinearRegression().")
    rows = term_rows(data) if data.schema.formula else data.rows
    errors = []
    models = []
    for split in splits:
        positions = split.training_rows(len(rows))
        train = data.take(positions)
        test = data.take(split.test)
        copy = deepcopy(model)
        weights = {"sample_weight": train.weights} if train.weights else {}
        copy.fit([rows[i] for i in positions], train.y, **weights)
        tested = paired(test.y, copy.predict([rows[i] for i in split.test]), test.weights)
        errors.append(tested.mean_squared_error(PREDICTED))
        models.append(copy)
        show_progress("cross-validating", len(models), len(splits))
    return CrossValidation(errors, [], models)
