"""Tables whose columns have names: data frames, dicts of columns, and lists of dicts."""

from purereg.columns import float_width
from purereg.errors import DataError
from purereg.inputs import Data, Schema, as_list, brief, listing, read_vector, row_length
from purereg.runtime import FLOAT_BITS, Any


def indicator_name(column: str, level: str) -> str:
    return f"{column}={level}"


def source_columns(schema: Schema) -> list[str]:
    """The columns that a user supplies: each text column once, in place of its indicators."""
    coded = indicators(schema)
    sources: list[str] = []
    for name in schema.names:
        source = coded[name][0] if name in coded else name
        if source not in sources[-1:]:
            sources.append(source)
    return sources


def read_named(X: Any, like: "Schema | None") -> Data:
    if isinstance(X, list) and not hasattr(X, "columns"):
        X = [dict(row) if hasattr(row, "keys") else row for row in X]
    labels = list(X.columns if hasattr(X, "columns") else X if isinstance(X, dict) else X[0])
    if not labels or len(set(labels)) < len(labels):
        raise DataError(f"X has the columns {brief(labels)}. Give each column a name of its own.")
    named = all(isinstance(label, str) for label in labels)
    names = [str(label) if named else f"x{j}" for j, label in enumerate(labels)]
    schema = Schema(names, named, "y", getattr(X, "categories", {}) if isinstance(X, list) else {})
    schema.reading = getattr(X, "reading", {}) if isinstance(X, list) else {}
    if not (like and like.named and named):
        like = None
    if isinstance(X, list) and hasattr(X, "columns") and not (like and like.conflicts_with(schema)):
        row_length(X, "X")
        return Data(X, None, None, schema, [FLOAT_BITS] * len(names))
    if like is None:
        columns = [_column(X, label, labels) for label in labels]
    else:
        columns = [_feature(X, name, labels, like, schema) for name in like.names]
    widths = [float_width(column) for column in columns]
    length = len(as_list(columns[0], names[0]))
    lists = [
        read_vector(column, f"column {name}", length)
        for column, name in zip(columns, (like or schema).names)
    ]
    return Data(list(zip(*lists)), None, None, schema, widths)


def indicators(schema: Schema) -> dict[str, tuple[str, str]]:
    return {
        indicator_name(column, level): (column, level)
        for column, levels in schema.categories.items()
        for level in levels[1:]
    }


def _feature(X: Any, name: str, labels: list[Any], like: Schema, own: Schema) -> Any:
    """The column of this name, or the indicator of this name made from its text column."""
    source, level = indicators(like).get(name, (name, ""))
    if source in own.categories and source != name:  # another file may have had other levels
        levels = own.categories[source]
        flags = [_column(X, indicator_name(source, each), labels) for each in levels[1:]]
        cells = [levels[row.index(1) + 1 if 1 in row else 0] for row in zip(*flags)]
    elif name in labels:
        return _column(X, name, labels)
    elif source in labels:
        cells = as_list(_column(X, source, labels), source)
    else:
        raise DataError(f"X has no column named {source!r}. Add it; X has {listing(labels)}.")
    for i, cell in enumerate(cells):
        if cell not in like.categories[source]:
            raise DataError(
                f"X has {brief(cell)} in row {i}, column {source}. "
                f"Use a level that the model knows: {listing(like.categories[source])}."
            )
    return [int(cell == level) for cell in cells]


def _column(X: Any, label: Any, labels: list[Any]) -> Any:
    if not isinstance(X, list):
        return X[label]
    if hasattr(X, "columns"):
        position = labels.index(label)
        return [row[position] for row in X]
    for i, row in enumerate(X):
        if not isinstance(row, dict) or label not in row or len(row) != len(labels):
            raise DataError(
                f"row {i} of X has other keys than row 0. Give every row the same keys."
            )
    return [row[label] for row in X]
