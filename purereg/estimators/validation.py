"""`cross_validate`: the test error of any model, on any splits."""

from ..errors import DataError, brief, listing
from ..exact import Ratio, over_one_denominator
from ..inputs.data import FEW_ROWS, Data, read
from ..irrational import sqrt
from ..progress import report
from ..runtime import TYPE_CHECKING, Any
from ..sums.design import Design
from ..sums.metrics import RESIDUAL, paired
from ..sums.moments import Moments
from ..sums.problem import MANY, rss
from ..sums.wide import joined
from .base import LinearModel, Model
from .folds import Split, SplitSums, mean, plan
from .least_squares import LinearRegression
from .splits import the_rest

if TYPE_CHECKING:
    from collections.abc import Iterator


class CrossValidation:
    """`errors` holds each split's mean squared test error; `mean_error` is their mean.

    `rmse` is the root of that mean, and `spread` the standard deviation of the splits' own RMSEs.
    """

    def __init__(self, errors: list[Ratio], notes: list[str], models: Any) -> None:
        self.errors = [error.rounded() for error in errors]
        mean_error = mean(errors)
        count = len(errors)
        self.mean_error = mean_error.rounded()
        self.rmse = sqrt(mean_error).rounded()
        roots, unit = over_one_denominator([sqrt(error) for error in errors])
        squares = count * sum([root * root for root in roots]) - sum(roots) ** 2
        self.spread = sqrt(Ratio(squares, count * max(count - 1, 1) * unit * unit)).rounded()
        self.notes = notes
        self._models = models  # or the model, data and splits that will give them

    @property
    def models(self) -> list[Any]:
        """The fitted copy for each split."""
        if isinstance(self._models, tuple):
            self._models = [copy for copy, _, _ in _trials(*self._models)]
        return list(self._models)

    def __repr__(self) -> str:
        return f"<RMSE {self.rmse:.6g} ± {self.spread:.2g} over {len(self.errors)} splits>"


def cross_validate(
    model: Any, X: Any, y: Any, cv: Any = 10, sample_weight: Any = None, random_state: int = 0
) -> CrossValidation:
    """The test error of fresh copies of `model`, which may be any object with fit and predict.

    `cv` is a number of shuffled folds, a splitter, or (train, test) pairs of row positions.
    """
    data, splits = plan(read(X, y, sample_weight), cv, random_state)
    return validate(model, data, splits)


def validate(model: Any, data: Data, splits: list[Split], keep: Any = None) -> CrossValidation:
    """With `keep`, the result holds keep(copy) for each fitted copy, which can then be freed."""
    data = model._coded(data) if isinstance(model, Model) else data
    errors = _without_refitting(model, data, splits)
    waiting = [i for i, error in enumerate(errors) if error is None]
    models = []
    notes = []
    always_out = None
    trials = _trials(model, data, [splits[i] for i in waiting])
    for i, (copy, residual_squares, tested) in zip(waiting, trials):
        errors[i] = residual_squares / tested.total_weight()
        models.append(keep(copy) if keep else copy)
        report("cross-validating", i + 1, len(splits))
        left_out = copy._result.problem.left_out() if isinstance(copy, Model) else []
        if left_out and always_out is None:  # a fault of the whole data is raised, not noted
            whole_fit = unfitted_copy(model)
            always_out = whole_fit._finish(whole_fit._pose(data))._result.problem.left_out()
        if names := listing([name for name in left_out if name not in (always_out or ())]):
            notes.append(f"Split {i + 1} does not determine {names}, which gets 0 there.")
    if len(waiting) < len(splits):
        return CrossValidation(errors, notes, (unfitted_copy(model), joined([data]), splits))
    return CrossValidation(errors, notes, models)


def _without_refitting(model: Any, data: Data, splits: list[Split]) -> list[Any]:
    """An accelerator's error for each split, or None. It knows leave-one-out least squares."""
    is_leave_one_out = all(not train and len(test) == 1 for train, test in splits)
    if type(model) is LinearRegression and is_leave_one_out and len(splits) > FEW_ROWS:
        problem = model._pose(data)[0]
        has_all = len(data.rows) == problem.moments.count and not problem.left_out()
        if has_all and problem.accelerates(MANY):
            from ..fast.leave_one_out import squared_errors

            errors = squared_errors(problem, Design(data, problem.moments.terms))
            return [errors[test[0]] for _, test in splits]
    return [None] * len(splits)


def unfitted_copy(model: Any) -> Any:
    if not (hasattr(model, "fit") and hasattr(model, "predict")) or isinstance(model, type):
        raise DataError(f"model is {brief(model)}. Pass a model, such as LinearRegression().")
    if isinstance(model, Model):
        return type(model)(**model.get_params())
    from copy import deepcopy

    return deepcopy(model)


def _trials(model: Any, data: Data, splits: list[Split]) -> "Iterator[tuple[Any, Ratio, Moments]]":
    """For each split: the fitted copy, its test RSS, and the sums of the test rows.

    A column that the split's rows do not determine gets 0 there, instead of an error.
    """
    if isinstance(model, LinearModel) and "cv" not in model.parameters:  # it needs only the sums
        for train_sums, test_sums in SplitSums.of(data, splits, model.degree):
            copy = unfitted_copy(model)
            copy._adopt(copy._problem(train_sums).without_dependence(copy._solve))
            yield copy, rss(copy._result.exact, test_sums), test_sums
        return
    for positions, test_positions in splits:
        train = data.take(positions or the_rest(test_positions, len(data.rows)))
        test = data.take(test_positions)
        copy = unfitted_copy(model)
        if isinstance(copy, Model):
            problem, solve = copy._pose(train)
            copy._adopt(problem.without_dependence(solve))
            residual_squares, tested = copy._measure(test.counted())
        else:
            weights = {"sample_weight": train.weights} if train.weights else {}
            copy.fit(train.rows, train.y, **weights)
            tested = paired(test.y, copy.predict(test.rows), test.weights)
            residual_squares = tested.sum_of_squares(RESIDUAL)
        yield copy, residual_squares, tested
