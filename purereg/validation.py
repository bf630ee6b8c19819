"""Cross-validation: fit on some rows, and measure the error on the others."""

from purereg.errors import DataError
from purereg.exact import Ratio
from purereg.inputs import Data, as_list, brief, listing, read
from purereg.metrics import RESIDUAL, paired
from purereg.moments import Moments, summarise, total_of
from purereg.progress import report
from purereg.runtime import TYPE_CHECKING, Any, Integers
from purereg.settings import whole
from purereg.splits import deal, the_rest

if TYPE_CHECKING:
    from collections.abc import Iterator

    Split = tuple["Integers | None", Integers]  # training rows (None: all the others), test rows
else:
    Split = None


class CrossValidation:
    """`errors` holds each split's mean squared test error; `mean_error` is their mean.

    `rmse` is the root of that mean, and `spread` the standard deviation of the splits' own RMSEs.
    """

    def __init__(self, errors: list[Ratio], notes: list[str], models: list[Any]) -> None:
        self.errors = [error.rounded() for error in errors]
        self.mean_error = mean(errors).rounded()
        self.rmse = mean(errors).sqrt().rounded()
        roots = [error.sqrt() for error in errors]
        centre = mean(roots)
        squares = mean([(root - centre) * (root - centre) for root in roots])
        self.spread = (squares * len(roots) / max(len(roots) - 1, 1)).sqrt().rounded()
        self.notes = notes
        self.models = models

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
    errors, models, dropped = [], [], []
    for copy, rss, tested in _trials(model, data, splits):
        errors.append(rss / tested.total_weight())
        models.append(keep(copy) if keep else copy)
        dropped.append(copy._dropped() if hasattr(copy, "_dropped") else [])
        report("cross-validating", len(errors), len(splits))
    notes = []
    if any(dropped):  # a fault of the whole data is not the fold's, so it still raises
        everywhere = unfitted_copy(model)._fit(data)._dropped()
        for number, names in enumerate(dropped, 1):
            here = listing([name for name in names if name not in everywhere])
            if here:
                notes.append(f"Split {number} does not determine {here}, which gets 0 there.")
    return CrossValidation(errors, notes, models)


def _trials(model: Any, data: Data, splits: list[Split]) -> "Iterator[tuple[Any, Ratio, Moments]]":
    """For each split: the fitted copy, its test RSS, and the sums of the test rows."""
    if getattr(model, "needs_only_sums", False):
        for train_sums, test_sums in split_sums(data, splits, model.degree)[1]:
            copy = unfitted_copy(model)._fit_sums(train_sums, in_fold=True)
            yield copy, copy._fitted().solution.rss(test_sums), test_sums
        return
    for positions, test_positions in splits:
        train = data.take(positions or the_rest(test_positions, len(data.rows)))
        test, copy = data.take(test_positions), unfitted_copy(model)
        if hasattr(copy, "_measure"):
            rss, tested = copy._fit(train, in_fold=True)._measure(test)
        else:
            weights = {"sample_weight": train.weights} if train.weights else {}
            copy.fit(train.rows, train.y, **weights)
            tested = paired(test.y, copy.predict(test.rows), test.weights)
            rss = tested.sum_of_squares(RESIDUAL)
        yield copy, rss, tested


def unfitted_copy(model: Any) -> Any:
    if not (hasattr(model, "fit") and hasattr(model, "predict")) or isinstance(model, type):
        raise DataError(f"model is {brief(model)}. Pass a model, such as LinearRegression().")
    if hasattr(model, "_measure"):
        return type(model)(**model.get_params())
    from copy import deepcopy

    return deepcopy(model)


def plan(data: Data, cv: Any, random_state: Any) -> tuple[Data, list[Split]]:
    """The splits that `cv` stands for, and the data that their positions refer to."""
    if is_fold_count(cv):
        data = data.counted()
        hands = deal(len(data.rows), whole(cv, "cv", 2), whole(random_state, "random_state", 0))
        check_fold_count(len(hands))
        return data, [(None, hands[fold]) for fold in sorted(hands)]
    count = len(data.rows)
    if hasattr(cv, "test_sets"):
        splits: list[Split] = [(None, test) for test in cv.test_sets(count)]
    else:
        pairs = as_list(cv.split(data.rows, data.y) if hasattr(cv, "split") else cv, "cv")
        splits = [_checked(pair, count) for pair in pairs]
    if not splits:
        raise DataError("cv gives no split. Pass a fold count, a splitter or a list of pairs.")
    if data.weights:
        for train, test in splits:
            for rows in (train or the_rest(test, count), test):
                if not any(data.weights[i] for i in rows):
                    raise DataError("a split of cv has only rows of weight 0. Use a fold count.")
    return data, splits


def is_fold_count(cv: Any) -> bool:
    return isinstance(cv, (str, float, int, bool)) or cv is None or getattr(cv, "shape", 1) == ()


def check_fold_count(folds: int) -> None:
    if folds < 2:
        raise DataError("too few rows to cross-validate. Give at least 2 of positive weight.")


def _checked(pair: Any, count: int) -> Split:
    sides = [as_list(side, "a split of cv") for side in as_list(pair, "a split of cv")]
    if len(sides) != 2 or not all(sides):
        raise DataError(f"cv has the split {brief(pair)}. Give (train, test), neither one empty.")
    used = sides[0] + sides[1]
    if set(map(type, used)) != {int} or min(used) < 0 or max(used) >= count:
        sides = [[whole(i, "a row position in cv", 0, count - 1) for i in side] for side in sides]
    train, test = sides
    is_partition = len(used) == count == len(set(used))
    return None if is_partition else train, test


def split_sums(
    data: Data, splits: list[Split], degree: Any
) -> "tuple[Moments, Iterator[tuple[Moments, Moments]]]":
    """The sums of all rows, and each split's training and test sums.

    Where a split trains on all the other rows, its training sums are a subtraction.
    """
    tested = [i for _, test in splits for i in test]
    if len(tested) == len(data.rows) == len(set(tested)) and not any(train for train, _ in splits):
        return fold_sums([summarise(data.take(test), degree) for _, test in splits])
    total = summarise(data, degree)

    def pairs() -> "Iterator[tuple[Moments, Moments]]":
        for train, test in splits:
            test_sums = summarise(data.take(test), degree)
            if train or total.kept:
                train = train or the_rest(test, len(data.rows))
                yield summarise(data.take(train), degree), test_sums
            else:
                yield total - test_sums, test_sums

    return total, pairs()


def fold_sums(folds: list[Moments]) -> "tuple[Moments, Iterator[tuple[Moments, Moments]]]":
    """`split_sums` for folds that hold each row once, so that no row is summed twice."""
    total = total_of(folds)
    return total, (
        (total_of(folds[:i] + folds[i + 1 :]) if total.kept else total - fold, fold)
        for i, fold in enumerate(folds)
    )


def mean(values: list[Ratio]) -> Ratio:
    """The mean of non-negative values, each cut to 96 bits so that the sum stays short."""
    return sum([value.truncated(96) for value in values], Ratio(0)) / len(values)
