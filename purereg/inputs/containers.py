"""X in any container but a plain list of lists: arrays, generators, frames, dicts and tables."""

from ..errors import DataError, as_list, as_rows
from ..exact import float_width
from ..runtime import FLOAT_BITS, Any, Integers, Matrix
from .columns import Columns, as_array, is_named_row, is_time
from .named import indicator_name


def read_container(X: Any, schema: Any, like: Any) -> tuple[Matrix, Integers]:
    """The rows, and the bits of each column's floats. Any names are written to `schema`."""
    if hasattr(X, "toarray") or hasattr(type(X), "collect"):
        call = "toarray" if hasattr(X, "toarray") else "collect"
        raise DataError(f"X is sparse or lazy, which is not supported. Pass X.{call}().")
    if isinstance(X, dict) or (hasattr(X, "columns") and not isinstance(X, list)):
        return Columns(X).rows(schema, like)
    width = float_width(X)
    X = as_list(as_array(X), "X")
    table = getattr(X[0], "table", X) if X and isinstance(X[0], tuple) else X
    if hasattr(table, "columns"):  # rows from read_table
        schema.names = table.columns
        schema.named = True
        schema.categories = table.categories
        schema.reading = table.reading
        schema.formula = table.formula
        if like and like.conflicts_with(schema):
            return Columns(_decoded(X, schema)).rows(schema, like)
        return as_rows(X, "X"), [FLOAT_BITS] * len(schema.names)
    if X and is_named_row(X[0]):
        return Columns(X).rows(schema, like)
    if not as_rows(X, "X"):
        return X, []
    if not len(X[0]):
        raise DataError(
            f"X has 0 feature(s) (shape=({len(X)}, 0)) while a minimum of 1 is required. "
            "Add a column."
        )
    if any(map(is_time, X[0])):
        return Columns(dict(enumerate(zip(*X)))).rows(schema, like)
    return X, [min(width, float_width(X[0]))] * len(X[0])


def _decoded(rows: Matrix, schema: Any) -> dict[str, Any]:
    """A table's columns, with each category as text again. Another file may have other levels."""
    columns = {name: [row[j] for row in rows] for j, name in enumerate(schema.names)}
    for name, levels in schema.categories.items():
        parts = zip(*[columns.pop(indicator_name(name, level)) for level in levels[1:]])
        columns[name] = [levels[row.index(1) + 1 if 1 in row else 0] for row in parts]
    return columns
