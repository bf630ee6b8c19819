"""Other libraries' arrays, series and frames, which are recognised by what they can do.

Methods are looked for on a value's type, since pandas shows each column as an attribute.
"""

from ...errors import DataError, listing
from ...runtime import Any
from .dataset import Dataset
from .schema import Schema


def labels_of(X: Any, name: str) -> "list[Any] | None":
    """The labels of the columns of a frame or a dict. None for anything else."""
    for call in ("toarray", "collect"):
        if hasattr(type(X), call):
            raise DataError(
                f"{name} is sparse or lazy, which is not supported. Pass {name}.{call}()."
            )
    if isinstance(X, dict):
        return list(X)
    if isinstance(X, list) or not hasattr(X, "columns"):
        return None
    return list(X.column_names if hasattr(type(X), "column_names") else X.columns)


def as_array(values: Any) -> object:
    """A column or an array as something that `as_list` keeps whole."""
    if hasattr(type(values), "to_pylist"):
        return values.to_pylist()
    if hasattr(type(values), "to_list"):
        return values.to_list()
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = values.__array__()
    return list(values) if is_time(values) else values


def is_missing(cell: object) -> bool:
    if type(cell) is float:
        return cell != cell
    if isinstance(cell, str):
        return not cell.strip()
    kind = type(cell).__name__
    return cell is None or kind in ("NAType", "NaTType") or (kind[:5] == "float" and cell != cell)


def is_time(value: object) -> bool:
    """Whether it is a date, a time or a span of time, or NumPy's array of them."""
    is_numpy = getattr(getattr(value, "dtype", None), "kind", "") in ("M", "m")
    return is_numpy or hasattr(value, "isoformat") or hasattr(value, "total_seconds")


def only_column(values: Any, name: str) -> tuple[object, object]:
    """The label and the values of a series, or of a frame of one column."""
    labels = labels_of(values, name)
    if labels is None or isinstance(values, dict):
        return getattr(values, "name", None), values
    if len(labels) != 1:
        raise DataError(f"{name} has the columns {listing(list(map(str, labels)))}. Pass one.")
    return labels[0], values[labels[0]]


def named_as_target(y: object, schema: Schema, is_new: bool) -> Schema:
    """A new model's target takes the name of y. No model takes a column for its own logarithm."""
    name = only_column(y, "y")[0]
    if not isinstance(name, str) or name == schema.target:
        return schema
    origin = getattr(y, "origin", None)
    is_computed = not isinstance(schema.response, str)
    if isinstance(origin, Dataset):
        is_other = is_computed or (origin.schema.response != name and not is_new)
    elif is_computed:
        from ..formulas.expressions import columns_in

        is_other = name in columns_in(schema.response)
    else:
        is_other = False
    if is_other:
        raise DataError(
            f"y holds {name}, but the model has {schema.target}. Use one target: pass the "
            f"table's y, or a plain list of {schema.target}."
        )
    return schema.replace(target=name) if is_new and not is_computed else schema
