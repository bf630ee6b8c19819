"""Cross-validation: fit on some rows, and measure the error on rows that the fit has not seen.

Usually the rows are divided into a few groups, called folds. Each fold in turn is the test, and the
other rows are for training. One such turn is a split: a pair (train, test) of lists of row
positions. With w fitted to the training rows,

    the split's error is the mean of (yᵢ − xᵢ·w)² over the test rows.

The mean of the splits' errors estimates the error on new rows. To choose a setting, such as ridge's
α, take the one for which that mean is least.
"""

from ..errors import DataError, as_list, brief, positive, whole
from ..exact import Number, Ratio
from ..matrix.algebra import rounded
from ..runtime import TYPE_CHECKING, Floats, IntegerMatrix, Integers
from .arguments import checked_data, checked_vector
from .irrational import leading_bits
from .least_squares import residual_sum_of_squares
from .shuffling import assign_folds, sample

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    Method = Callable[[list[list[Number]], list[Number]], object]


def cross_validation(method: "Method", X: object, y: object, splits: object) -> Floats:
    """Each split's mean squared test error. `splits` is a number of folds, or (train, test) pairs.

    `method(X, y)` returns a coefficient for each column, and may put an intercept before them.
    For `stagewise`, pass a function that returns its last step. With fewer rows than folds, each
    row is a fold.

    >>> def mean_slope(X, y):
    ...     return [sum(y) / sum(row[0] for row in X)]
    >>> cross_validation(mean_slope, [[1], [2], [3]], [2, 4, 9], [([0, 1], [2]), ([2], [0, 1])])
    [9.0, 2.5]
    """
    if not callable(method):
        raise DataError(f"method is {brief(method)}. Pass a function, such as least_squares.")
    X, y = checked_data(X, y)
    errors = []
    for train, test in splits_of(splits, len(X)):
        w = as_list(method([X[i] for i in train], [y[i] for i in train]), "the method's result")
        ones: list[Number] = [1] if len(w) == len(X[0]) + 1 else []
        rows = [ones + list(X[i]) for i in test]
        w = checked_vector(w, "the method's result", len(rows[0]), "column")
        rss = residual_sum_of_squares(rows, [y[i] for i in test], w)
        errors.append(rounded(rss / len(test)))
    return errors


def plus_error(total: Ratio, error: Ratio) -> Ratio:
    """The total of the splits' errors, with one more.

    It is cut to 100 bits, to save time and memory. So totals that agree to some 29 digits may count
    as equal, or in the wrong order.
    """
    return leading_bits(total + leading_bits(error, 100), 100)


def best_penalty(alphas: list[Ratio], errors: list[Ratio]) -> Ratio:
    """The rule that picks α: the least error over the splits, and of equal ones the first."""
    return alphas[errors.index(min(errors))]


def k_folds(count: int, n_splits: int = 10, seed: int = 0) -> list[tuple[Integers, Integers]]:
    """Splits of `count` rows that test each row once, in shuffled folds of nearly equal size.

    >>> k_folds(4, 2)
    [([0, 3], [1, 2]), ([1, 2], [0, 3])]
    """
    tests = fold_tests(count, n_splits, seed)
    if len(tests) < n_splits:
        raise DataError(f"n_splits is {n_splits}, but there are {count} rows. Use fewer folds.")
    return [(other_rows(test, count), test) for test in tests]


def random_splits(
    count: int, n_splits: int = 10, test_size: float = 0.1, seed: int = 0
) -> list[tuple[Integers, Integers]]:
    """Splits with independent random tests. `test_size` is a share of the rows, or a number."""
    tests = random_tests(count, n_splits, test_size, seed)
    return [(other_rows(test, count), test) for test in tests]


def fold_tests(count: int, n_splits: int, seed: int) -> IntegerMatrix:
    """The rows of each fold. With fewer rows than folds, each row is a fold."""
    count = whole(count, "count", 0)
    folds = assign_folds(count, whole(n_splits, "n_splits", 2), whole(seed, "seed", 0))
    check_fold_count(len(folds))
    return [folds[number] for number in sorted(folds)]


def check_fold_count(folds: int) -> None:
    if folds < 2:
        raise DataError("too few rows to cross-validate. Give at least 2 of positive weight.")


def random_tests(count: int, n_splits: int, test_size: float, seed: int) -> IntegerMatrix:
    count = whole(count, "count", 0)
    seed = whole(seed, "seed", 0)
    if positive(test_size, "test_size") < 1:
        millionths = round(test_size * 1000000)  # so 0.1 of 30 rows is 3, whatever a float's width
        size = max((millionths * count + 999999) // 1000000, 1)
    else:
        size = whole(test_size, "test_size", 1)
    if size >= count:
        raise DataError(f"test_size takes {size} of {count} rows. Leave some to train on.")
    return [sorted(sample(count, size, seed, i)) for i in range(whole(n_splits, "n_splits", 1))]


def other_rows(test: Integers, count: int) -> Integers:
    tested = set(test)
    return [i for i in range(count) if i not in tested]


def splits_of(splits: object, count: int) -> "Iterable[IntegerMatrix]":
    """[train, test] for each of a number of folds, or for each of a caller's pairs."""
    if is_fold_count(splits):
        tests = fold_tests(count, whole(splits, "splits", 2), seed=0)
        return ([other_rows(test, count), test] for test in tests)
    return checked_splits(splits, count, "splits")


def is_fold_count(splits: object) -> bool:
    """Whether this is meant as a number, and not as splits or something that makes them."""
    is_scalar = getattr(splits, "shape", None) == ()  # as NumPy's are
    return is_scalar or splits is None or isinstance(splits, (str, float, int, bool))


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


def checked_penalties(alphas: object) -> list[Ratio]:
    grid = [positive(a, "a value in alphas", or_zero=True) for a in as_list(alphas, "alphas")]
    if not grid:
        raise DataError("alphas is empty. Give at least one penalty, or None.")
    return grid
