"""`KFold` and `ShuffleSplit`: seeded splits of the rows, the same on every interpreter."""

from ...errors import DataError, choice, positive, whole
from ...methods.cross_validation import fold_tests, other_rows, random_tests
from ...runtime import TYPE_CHECKING, Integers
from . import Picklable

if TYPE_CHECKING:
    from collections.abc import Iterator, Sized


class Splitter(Picklable):
    """Follows scikit-learn's splitter interface. A subclass says which rows each split tests."""

    parameters: tuple[str, ...] = ()
    n_splits: int

    def test_sets(self, count: int) -> list[Integers]:
        raise NotImplementedError

    def split(
        self, X: "Sized", y: object = None, groups: object = None
    ) -> "Iterator[tuple[Integers, Integers]]":
        """(train, test) row positions for each split."""
        for test in self.test_sets(len(X)):
            yield other_rows(test, len(X)), test

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        return self.n_splits

    def __repr__(self) -> str:
        settings = ", ".join(name + "=" + repr(getattr(self, name)) for name in self.parameters)
        return f"{type(self).__name__}({settings})"


class KFold(Splitter):
    """Each row is tested once, in one of `n_splits` folds of nearly equal size."""

    parameters = ("n_splits", "shuffle", "random_state")

    def __init__(self, n_splits: int = 10, shuffle: bool = True, random_state: int = 0) -> None:
        self.n_splits = whole(n_splits, "n_splits", 2)
        self.shuffle = choice(shuffle, "shuffle", (True, False))
        self.random_state = whole(random_state, "random_state", 0)

    def test_sets(self, count: int) -> list[Integers]:
        if count < self.n_splits:
            raise DataError(
                f"n_splits is {self.n_splits}, but X has {count} rows. Use fewer folds."
            )
        if self.shuffle:
            return fold_tests(count, self.n_splits, self.random_state)
        size, extra = divmod(count, self.n_splits)
        starts = [fold * size + min(fold, extra) for fold in range(self.n_splits + 1)]
        return [list(range(start, end)) for start, end in zip(starts, starts[1:])]


class ShuffleSplit(Splitter):
    """Independent random test sets. `test_size` is a share of the rows, or a number of rows."""

    parameters = ("n_splits", "test_size", "random_state")

    def __init__(self, n_splits: int = 10, test_size: float = 0.1, random_state: int = 0) -> None:
        self.n_splits = whole(n_splits, "n_splits", 1)
        is_share = positive(test_size, "test_size") < 1
        self.test_size = test_size if is_share else whole(test_size, "test_size", 1)
        self.random_state = whole(random_state, "random_state", 0)

    def test_sets(self, count: int) -> list[Integers]:
        return random_tests(count, self.n_splits, self.test_size, self.random_state)
