"""X in any container but a plain list of lists: arrays, generators, frames and dicts."""

from purereg.errors import DataError, as_list, as_rows
from purereg.exact import float_width
from purereg.runtime import Any, Integers, Matrix


def read_container(X: Any, schema: Any, like: Any) -> tuple[Matrix, Integers]:
    """The rows, and the bits of each column's floats. Any names are written to `schema`."""
    if hasattr(X, "toarray"):
        raise DataError("X is sparse, which is not supported. Pass X.toarray().")
    if hasattr(X, "collect"):
        raise DataError("X is a query that has not been run. Pass X.collect().")
    width = float_width(X)
    if not (isinstance(X, dict) or hasattr(X, "columns")):
        X = as_list(as_array(X), "X")
    if not isinstance(X, list) or hasattr(X, "columns") or (X and _is_named_row(X[0])):
        from purereg.inputs.named import read_named

        return read_named(X, schema, like)
    rows = as_rows(X, "X")
    if rows and not len(rows[0]):
        raise DataError(
            f"X has 0 feature(s) (shape=({len(rows)}, 0)) while a minimum of 1 is required. "
            "Add a column."
        )
    return rows, [min(width, float_width(rows[0]))] * len(rows[0]) if rows else []


def as_array(values: Any) -> Any:
    """A frame, or another library's array, as an array that has `tolist`."""
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        return values.__array__()
    return values


def _is_named_row(row: Any) -> bool:
    """Whether it is a dict, or a series or other mapping with names for keys."""
    if isinstance(row, dict):
        return True
    return hasattr(row, "keys") and all(isinstance(key, str) for key in row.keys())  # noqa: SIM118
