"""The splits that a `cv` setting stands for, and the sums of each split's rows."""

from ..errors import DataError, whole
from ..exact import Ratio
from ..inputs.data import Data
from ..methods.cross_validation import checked_splits
from ..runtime import TYPE_CHECKING, Any, Integers
from ..sums.moments import Moments
from .base import sums_of
from .splits import deal, the_rest

if TYPE_CHECKING:
    from collections.abc import Iterator

    Split = tuple["Integers | None", Integers]  # training rows (None: all the others), test rows
else:
    Split = object


class SplitSums:
    """The sums of each split's test rows, and the `total` of all rows.

    Iterating gives each split's training and test sums. A split that trains on all the other rows
    has None in `trains`, and its sums are a subtraction.
    """

    def __init__(self, tests: list[Moments], total: Any = None, trains: Any = None) -> None:
        self.tests = tests
        self.trains = trains or [None] * len(tests)
        self.total: Moments = total or sum(tests[1:], tests[0])

    @staticmethod
    def of(data: Data, splits: list[Split], degree: Any) -> "SplitSums":
        tests = [sums_of(data.take(test), degree) for _, test in splits]
        trains = [train and sums_of(data.take(train), degree) for train, _ in splits]
        tested = [i for _, test in splits for i in test]
        each_once = len(tested) == len(data.rows) == len(set(tested))  # then none is summed twice
        return SplitSums(tests, None if each_once else sums_of(data, degree), trains)

    def __iter__(self) -> "Iterator[tuple[Moments, Moments]]":
        for train, test in zip(self.trains, self.tests):
            yield train or self.total - test, test


def plan(data: Data, cv: Any, random_state: Any) -> tuple[Data, list[Split]]:
    """The splits that `cv` stands for, and the data that their positions refer to."""
    if is_fold_count(cv):
        data = data.counted()
        folds = deal(len(data.rows), whole(cv, "cv", 2), whole(random_state, "random_state", 0))
        check_fold_count(len(folds))
        return data, [(None, folds[number]) for number in sorted(folds)]
    count = len(data.rows)
    if hasattr(cv, "test_sets"):
        splits: list[Split] = [(None, test) for test in cv.test_sets(count)]
    else:
        pairs = cv.split(data.rows, data.y) if hasattr(cv, "split") else cv
        splits = [
            (None if len(train + test) == count == len(set(train + test)) else train, test)
            for train, test in checked_splits(pairs, count, "cv")
        ]
    for train, test in splits if data.weights else ():
        for rows in (train or the_rest(test, count), test):
            if not any(data.weights[i] for i in rows):
                raise DataError("a split of cv has only rows of weight 0. Use a fold count.")
    return data, splits


def is_fold_count(cv: Any) -> bool:
    return isinstance(cv, (str, float, int, bool)) or cv is None or getattr(cv, "shape", 1) == ()


def check_fold_count(folds: int) -> None:
    if folds < 2:
        raise DataError("too few rows to cross-validate. Give at least 2 of positive weight.")


def mean(values: list[Ratio]) -> Ratio:
    """The mean of non-negative values, cut 96 bits below the greatest so that the sum is short."""
    places = 96 - max(values).exponent()
    return Ratio.power_of_two(-places) * sum([v.floor(places) for v in values]) / len(values)
