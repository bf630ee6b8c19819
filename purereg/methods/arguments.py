"""The checks that every method makes on its data."""

from ..errors import DataError, as_list, as_rows, finite
from ..matrix import check_entries
from ..runtime import Any, Matrix, Vector


def checked_data(X: Any, y: Any) -> tuple[Matrix, Vector]:
    """X as a list of rows of finite numbers, and y as one finite number for each row."""
    X = as_rows(X, "X")
    if not (X and len(X[0])):
        raise DataError("X is empty. Pass at least one row and one column.")
    check_entries(X, "X")
    return X, checked_vector(y, "y", len(X), "row")


def checked_vector(values: Any, name: str, length: int, part: str) -> Vector:
    """One finite number for each row or column of X."""
    vector = as_list(values, name)
    if len(vector) != length:
        raise DataError(
            f"{name} has {len(vector)} values. Give {length}: one for each {part} of X."
        )
    for i, value in enumerate(vector):
        finite(value, name, f"{part} {i}")
    return vector
