"""Cross-validation: fit on some rows, and measure the error on rows that the fit has not seen.

Usually the rows are divided into a few groups, called folds. Each fold in turn is the test, and the
other rows are for training. One such turn is a split: a pair (train, test) of lists of row
positions. With w fitted to the training rows,

    the split's error is the mean of (yᵢ − xᵢ·w)² over the test rows.

The mean of the splits' errors estimates the error on new rows. To choose a setting, such as ridge's
α, take the one for which that mean is least.
"""

from ..errors import DataError, as_list, brief, whole
from ..exact import Number
from ..matrix.algebra import rounded
from ..runtime import TYPE_CHECKING, Floats, Integers
from .arguments import checked_data, checked_vector
from .least_squares import residual_sum_of_squares

if TYPE_CHECKING:
    from collections.abc import Callable

    Method = Callable[[list[list[Number]], list[Number]], object]


def cross_validation(method: "Method", X: object, y: object, splits: object) -> Floats:
    """Each split's mean squared test error, where `method(X, y)` returns coefficients.

    >>> def through_last_row(X, y):
    ...     return [y[-1] / X[-1][0]]
    >>> splits = [([0, 1], [2]), ([2], [0, 1])]
    >>> cross_validation(through_last_row, [[1], [2], [3]], [2, 4, 9], splits)
    [9.0, 2.5]
    """
    if not callable(method):
        raise DataError(f"method is {brief(method)}. Pass a function, such as least_squares.")
    X, y = checked_data(X, y)
    errors = []
    for train, test in checked_splits(splits, len(X), "splits"):
        w = method([X[i] for i in train], [y[i] for i in train])
        w = checked_vector(w, "the method's result", len(X[0]), "column")
        rss = residual_sum_of_squares([X[i] for i in test], [y[i] for i in test], w)
        errors.append(rounded(rss / len(test)))
    return errors


def checked_splits(splits: object, count: int, name: str) -> list[list[Integers]]:
    """[train, test] for each split, as positions among `count` rows."""
    checked = [_checked_split(pair, count, name) for pair in as_list(splits, name)]
    if not checked:
        raise DataError(f"{name} gives no split. Pass at least one (train, test) pair.")
    return checked


def _checked_split(pair: object, count: int, name: str) -> list[Integers]:
    label = "a split of " + name
    sides = [as_list(side, label) for side in as_list(pair, label)]
    if len(sides) != 2 or not all(sides):
        raise DataError(f"{name} has the split {brief(pair)}. Give (train, test), neither empty.")
    for side in sides:
        are_ints = set(map(type, side)) == {int}  # then only the two ends can be wrong
        for i in (min(side), max(side)) if are_ints else side:
            whole(i, "a row position in " + name, 0, count - 1)
    return sides
