"""Seeded ways to split rows into training and test sets, the same on every interpreter."""

from ..errors import DataError, choice, positive, whole
from ..runtime import TYPE_CHECKING, Any, Integers

if TYPE_CHECKING:
    from collections.abc import Iterator

MASK = (1 << 64) - 1


def sample(size: int, count: int, seed: int, stream: int = 0) -> Integers:
    """The first `count` of range(size) after a Fisher-Yates shuffle.

    The `random` module differs between interpreters, so the draws are SplitMix64's
    (Steele, Lea and Flood, 2014). Each `stream` is an independent shuffle for the same seed.
    """
    state = _mix(_mix(seed & MASK) + stream & MASK)
    moved: dict[int, int] = {}
    chosen = []
    for i in range(min(count, size)):
        state = state + 0x9E3779B97F4A7C15 & MASK
        j = i + _mix(state) % (size - i)
        chosen.append(moved.get(j, j))
        moved[j] = moved.get(i, i)
    return chosen


def _mix(state: int) -> int:
    state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & MASK
    state = (state ^ state >> 27) * 0x94D049BB133111EB & MASK
    return state ^ state >> 31


def deal(count: int, folds: int, seed: int, dealt: int = 0) -> dict[int, Integers]:
    """The positions, among the next `count` rows, that fall to each fold.

    Each run of `folds` rows goes to the folds in a shuffled order. That needs no row count, so
    a stream that has already `dealt` some rows gets the same folds as a list.
    """
    hands: dict[int, Integers] = {}
    for start in range(-(dealt % folds), count, folds):
        order = sample(folds, count - start, seed, (dealt + start) // folds)
        for position, fold in enumerate(order, start):
            if position >= 0:
                hands.setdefault(fold, []).append(position)
    return hands


class Splitter:
    """Follows scikit-learn's splitter interface. A subclass says which rows each split tests."""

    parameters: tuple[str, ...] = ()
    n_splits: int

    def test_sets(self, count: int) -> list[Integers]:
        raise NotImplementedError

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> "Iterator[tuple[Integers, Integers]]":
        """(train, test) row positions for each split."""
        for test in self.test_sets(len(X)):
            yield the_rest(test, len(X)), test

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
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
            hands = deal(count, self.n_splits, self.random_state)
            return [hands[fold] for fold in range(self.n_splits)]
        size, extra = divmod(count, self.n_splits)
        starts = [fold * size + min(fold, extra) for fold in range(self.n_splits + 1)]
        return [list(range(start, end)) for start, end in zip(starts, starts[1:])]


class ShuffleSplit(Splitter):
    """Independent random test sets. `test_size` is a share of the rows, or a number of rows."""

    parameters = ("n_splits", "test_size", "random_state")

    def __init__(self, n_splits: int = 10, test_size: float = 0.1, random_state: int = 0) -> None:
        self.n_splits = whole(n_splits, "n_splits", 1)
        self.test_size = (
            test_size if positive(test_size, "test_size") < 1 else whole(test_size, "test_size", 1)
        )
        self.random_state = whole(random_state, "random_state", 0)

    def test_sets(self, count: int) -> list[Integers]:
        size = int(self.test_size)
        if not size:  # in millionths, so that 0.1 of 30 rows is 3 whatever the float's width
            size = max(-(-round(self.test_size * 1000000) * count // 1000000), 1)
        if size >= count:
            raise DataError(f"test_size takes {size} of {count} rows. Leave some to train on.")
        return [sorted(sample(count, size, self.random_state, i)) for i in range(self.n_splits)]


def the_rest(positions: Integers, count: int) -> Integers:
    taken = set(positions)
    return [i for i in range(count) if i not in taken]
