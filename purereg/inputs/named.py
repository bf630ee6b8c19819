"""Tables whose columns have names: data frames, dicts of columns, and lists of dicts."""

from purereg.errors import DataError, as_list, as_rows, brief, listing
from purereg.exact import float_width
from purereg.runtime import FLOAT_BITS, Any, Integers, Matrix, Vector


def indicator_name(column: str, level: str) -> str:
    return f"{column}={level}"


def indicators(categories: dict[str, list[str]]) -> dict[str, tuple[str, str]]:
    """For the name of each 0/1 column: the text column and the level that it stands for."""
    return {
        indicator_name(column, level): (column, level)
        for column, levels in categories.items()
        for level in levels[1:]
    }


def source_columns(names: list[str], categories: dict[str, list[str]]) -> list[str]:
    """The columns that a user supplies: each text column once, in place of its indicators."""
    coded = indicators(categories)
    sources: list[str] = []
    for name in names:
        source = coded[name][0] if name in coded else name
        if source not in sources[-1:]:
            sources.append(source)
    return sources


def read_named(X: Any, schema: Any, like: Any) -> tuple[Matrix, Integers]:
    """The rows, with the columns of the schema `like` if it has names, and the floats' widths."""
    is_table = isinstance(X, list) and hasattr(X, "columns")  # from read_table
    if isinstance(X, list) and not is_table:
        X = [dict(row) if hasattr(row, "keys") else row for row in X]
    labels = list(X.columns if hasattr(X, "columns") else X if isinstance(X, dict) else X[0])
    if not labels or len(set(labels)) < len(labels):
        raise DataError(f"X has the columns {brief(labels)}. Give each column a name of its own.")
    schema.named = all(isinstance(label, str) for label in labels)
    schema.names = [str(label) if schema.named else f"x{j}" for j, label in enumerate(labels)]
    if is_table:
        schema.categories, schema.reading = X.categories, getattr(X, "reading", {})
        if not (like and like.conflicts_with(schema)):
            return as_rows(X, "X"), [FLOAT_BITS] * len(labels)
    if like and like.named and schema.named:
        names, columns = like.names, [_feature(X, n, labels, like, schema) for n in like.names]
    else:
        names, columns = schema.names, [_column(X, label, labels) for label in labels]
    lists = [_values(column, name) for column, name in zip(columns, names)]
    for values, name in zip(lists, names):
        if len(values) != len(lists[0]):
            raise DataError(
                f"X has {len(lists[0])} rows, but column {name} has {len(values)} values. "
                "Give one value for each row."
            )
    return list(zip(*lists)), [float_width(column) for column in columns]  # type: ignore[arg-type]


def _values(column: Any, name: str) -> Vector:
    return as_list(column, "column " + name)


def _feature(X: Any, name: str, labels: list[Any], like: Any, own: Any) -> Any:
    """The column of this name, or the indicator of this name made from its text column."""
    source, level = indicators(like.categories).get(name, (name, ""))
    if source in own.categories and source != name:  # another file may have had other levels
        levels = own.categories[source]
        flags = [_column(X, indicator_name(source, each), labels) for each in levels[1:]]
        cells = [levels[row.index(1) + 1 if 1 in row else 0] for row in zip(*flags)]
    elif name in labels:
        return _column(X, name, labels)
    elif source in labels:
        cells = _values(_column(X, source, labels), source)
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
