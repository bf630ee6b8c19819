"""The splits into training and test rows that a `cv` setting stands for."""

from ...errors import DataError, whole
from ...methods.cross_validation import checked_splits, fold_tests, is_fold_count, other_rows
from ...runtime import Any, Integers
from .dataset import Dataset


class Split:
    """The positions of the `test` rows, and of the `train` rows unless they are all the others."""

    def __init__(self, test: Integers, train: "Integers | None" = None) -> None:
        self.test = test
        self.train = train

    def training_rows(self, count: int) -> Integers:
        return self.train or other_rows(self.test, count)


def plan_splits(data: Dataset, cv: Any, random_state: object) -> tuple[Dataset, list[Split]]:
    """The data that the splits' positions refer to, and the splits."""
    if is_fold_count(cv):
        data = data.without_weightless()
        seed = whole(random_state, "random_state", 0)
        return data, list(map(Split, fold_tests(len(data.rows), whole(cv, "cv", 2), seed)))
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
