"""X in any container but a plain list of lists: arrays, generators, frames, dicts and tables."""

from ...errors import DataError, as_list, as_rows
from ...exact import float_width
from ...runtime import Any
from .coding import decoded
from .dataset import Dataset
from .frames import Frame, as_array, is_named_row, is_time, refuse_lazy
from .schema import Schema, unnamed_schema


def read_container(X: Any, like: "Schema | None", for_stream: bool) -> Dataset:
    refuse_lazy(X, "X")
    if isinstance(X, dict) or (hasattr(X, "columns") and not isinstance(X, list)):
        return Frame(X).dataset(like, for_stream)
    bits = float_width(X)
    rows = as_list(as_array(X), "X")
    # A table's list of rows knows where it came from, and so does each row of a formula's table.
    origin = getattr(rows[0] if rows and isinstance(rows[0], dict) else rows, "origin", None)
    if isinstance(origin, Dataset):
        return _table_rows(rows, origin, like, for_stream)
    if rows and is_named_row(rows[0]):
        return Frame(rows).dataset(like, for_stream)
    if not as_rows(rows, "X"):
        return Dataset(like or unnamed_schema(0), [], [])
    width = len(rows[0])
    if not width:
        raise DataError(
            f"X has 0 feature(s) (shape=({len(rows)}, 0)) while a minimum of 1 is required. "
            "Add a column."
        )
    if any(map(is_time, rows[0])):
        return Frame(dict(enumerate(zip(*rows)))).dataset(like, for_stream)
    return Dataset(like or unnamed_schema(width), rows, [min(bits, float_width(rows[0]))] * width)


def _table_rows(
    rows: list[Any], origin: Dataset, like: "Schema | None", for_stream: bool
) -> Dataset:
    """Rows from `read_table` or `from_formula`. The `origin` is their table, without any rows."""
    schema = origin.schema
    if not rows or not schema.columns:
        return Dataset(like or schema, [()] * len(rows), origin.bits)
    if isinstance(rows[0], dict):
        frame = Frame(rows)
    elif like and like.conflicts_with(schema):  # as when another file has other levels
        frame = Frame(decoded(schema.columns, as_rows(rows, "X")))
    else:
        return Dataset(like or schema, as_rows(rows, "X"), origin.bits)
    data = frame.dataset(like if like and like.named else schema, for_stream)
    bits_of = dict(zip(schema.features, origin.bits))  # a float32 is a plain float by now
    bits = [min(own, bits_of.get(name, own)) for name, own in zip(data.schema.features, data.bits)]
    return Dataset(like if like and not like.named else data.schema, data.rows, bits)
