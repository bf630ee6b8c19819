"""The checks that every method makes on its arguments."""

from ..errors import DataError, as_list, as_rows, check_entries, not_finite, positive
from ..exact import Matrix, Number, float_width, is_finite, precision_of
from ..runtime import Integers


def checked_data(X: object, y: object) -> tuple[list[list[Number]], list[Number]]:
    """X as a list of rows of finite numbers, and y as one finite number for each row."""
    X = as_rows(X, "X")
    if not (X and len(X[0])):
        raise DataError("X is empty. Pass at least one row and one column.")
    check_entries(X, "X")
    return X, checked_vector(y, "y", len(X), "row")


def precisions_of(rows: Matrix, X: object) -> Integers:
    """The bits that each column was rounded to. `X` is as it was given: perhaps a float32 array."""
    width = min(float_width(X), float_width(rows[0]))
    return [precision_of([row[j] for row in rows], width) for j in range(len(rows[0]))]


def checked_vector(values: object, name: str, length: int, part: str) -> list[Number]:
    """One finite number for each row or column of X."""
    vector = as_list(values, name)
    if len(vector) != length:
        raise DataError(
            f"{name} has {len(vector)} values. Give {length}: one for each {part} of X."
        )
    for i, value in enumerate(vector):
        if not is_finite(value):
            raise not_finite(value, name, f"{part} {i}")
    return vector


def rows_of_positive_weight(
    X: list[list[Number]], y: list[Number], weights: object
) -> tuple[list[list[Number]], list[Number], list[Number]]:
    """X, y and the weights, without the rows whose weight is 0."""
    weights = checked_vector(weights, "weights", len(X), "row")
    rows = []
    for i, value in enumerate(weights):
        weight = positive(value, "a weight", or_zero=True)  # refuses a negative one
        if weight:
            rows.append(i)
    if not rows:
        raise DataError("the weights are all zero. Give some rows a weight above 0.")
    return [X[i] for i in rows], [y[i] for i in rows], [weights[i] for i in rows]
