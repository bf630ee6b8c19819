"""The splits into training and test rows that a `cv` setting stands for."""

from ...errors import DataError, whole
from ...methods.cross_validation import checked_splits
from ...runtime import Any, Integers
from .dataset import Dataset
from .shuffling import assign_folds


class Split:
    """The positions of the `test` rows, and of the `train` rows unless they are all the others."""

    def __init__(self, test: Integers, train: "Integers | None" = None) -> None:
        self.test = test
        self.train = train

    def training_rows(self, count: int) -> Integers:
        if self.train:
            return self.train
        tested = set(self.test)
        return [i for i in range(count) if i not in tested]


def plan_splits(data: Dataset, cv: Any, random_state: object) -> tuple[Dataset, list[Split]]:
    """The data that the splits' positions refer to, and the splits."""
    if is_fold_count(cv):
        data = data.without_weightless()
        seed = whole(random_state, "random_state", 0)
        folds = assign_folds(len(data.rows), whole(cv, "cv", 2), seed)
        check_fold_count(len(folds))
        return data, [Split(folds[number]) for number in sorted(folds)]
    count = len(data.rows)
    if hasattr(cv, "test_sets"):
        splits = [Split(test) for test in cv.test_sets(count)]
    else:
        splits = []
        pairs = cv.split(data.rows, data.y) if hasattr(cv, "split") else cv
        for train, test in checked_splits(pairs, count, "cv"):
            is_the_rest = len(train + test) == count == len(set(train + test))
            splits.append(Split(test, None if is_the_rest else train))
    if data.weights:
        for split in splits:
            for rows in (split.training_rows(count), split.test):
                if not any(data.weights[i] for i in rows):
                    raise DataError("a split of cv has only rows of weight 0. Use a fold count.")
    return data, splits


def is_fold_count(cv: object) -> bool:
    """Whether `cv` is meant as a number, and not as a splitter or a list of splits."""
    return isinstance(cv, (str, float, int, bool)) or cv is None or getattr(cv, "shape", 1) == ()


def check_fold_count(folds: int) -> None:
    if folds < 2:
        raise DataError("too few rows to cross-validate. Give at least 2 of positive weight.")
