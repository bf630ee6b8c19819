"""The sums of each split's training and test rows."""

from ...runtime import TYPE_CHECKING
from ..data.dataset import Dataset
from ..data.splits import Split
from .base import Sums
from .rows import add_sums, subtract_sums, sums_of

if TYPE_CHECKING:
    from collections.abc import Iterator


class SplitSums:
    """The sums of each split's test rows, and the `total` of all rows.

    Iterating gives each split's training and test sums. A split that trains on all the other rows
    has None in `trains`, and its sums are a subtraction.
    """

    def __init__(
        self, total: Sums, tests: list[Sums], trains: "list[Sums | None] | None" = None
    ) -> None:
        self.total = total
        self.tests = tests
        self.trains = trains or [None] * len(tests)

    def __iter__(self) -> "Iterator[tuple[Sums, Sums]]":
        for train, test in zip(self.trains, self.tests):
            yield train or subtract_sums(self.total, test), test


def split_sums(data: Dataset, splits: list[Split]) -> SplitSums:
    tests = [sums_of(data.take(split.test)) for split in splits]
    trains = [sums_of(data.take(split.train)) if split.train else None for split in splits]
    tested = [i for split in splits for i in split.test]
    if len(tested) == len(data.rows) == len(set(tested)):  # then no row need be summed twice
        total = tests[0]
        for test in tests[1:]:
            total = add_sums(total, test)
    else:
        total = sums_of(data)
    return SplitSums(total, tests, trains)
