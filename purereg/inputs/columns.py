"""Data that comes as named columns, whose text and dates are read as a file's are."""

from ..errors import DataError, as_list, brief, listing
from ..exact import float_width
from ..runtime import FLOAT_BITS, Any, Integers, Matrix
from . import named


class Series:
    """One column's `values`, with dates as numbers in a `unit`. Its floats have `width` bits."""

    def __init__(self, column: Any, name: str) -> None:
        kind = str(getattr(column, "dtype", getattr(column, "type", ""))).lower()
        self.values = as_list(as_array(column), "column " + name)
        self.unit = ""
        self.width = 24 if kind == "float" else float_width(column)  # so pyarrow names float32
        first = next((value for value in self.values if not is_missing(value)), None)
        self.is_text = isinstance(first, str) or kind.startswith(("categor", "enum", "dictionary"))
        if is_time(first):
            from .dates import as_numbers

            self.values, self.unit = as_numbers(self.values)


class Columns:
    """A frame, a dict of columns or a list of dicts. Each column is read when it is first used."""

    def __init__(self, X: Any) -> None:
        if isinstance(X, list):
            X = [dict(row) if is_named_row(row) else {} for row in X] or [{}]
            for i, row in enumerate(X):
                if set(row) != set(X[0]):
                    raise DataError(f"row {i} of X has other keys than row 0. Give all the same.")
            X = {label: [row[label] for row in X] for label in X[0]}
        labels = list(X if isinstance(X, dict) else getattr(X, "column_names", None) or X.columns)
        if not labels or len(set(labels)) < len(labels):
            raise DataError(f"X has the columns {brief(labels)}. Give each a name of its own.")
        self.named = all(isinstance(label, str) for label in labels)
        self.names = labels if self.named else [f"x{j}" for j in range(len(labels))]
        self.unread = {name: X[label] for name, label in zip(self.names, labels)}
        self.read: dict[str, Series] = {}

    def __getitem__(self, name: str) -> Series:
        if name not in self.unread:
            raise DataError(f"X has no column named {name!r}. Add it; X has {listing(self.names)}.")
        if name not in self.read:
            self.read[name] = series = Series(self.unread[name], name)
            count = len(series.values)
            wanted = max(len(s.values) for s in self.read.values())
            if any(len(other.values) != count for other in self.read.values()):
                raise DataError(f"column {name} has {count} values. Give every column {wanted}.")
        return self.read[name]

    def describe(self, schema: Any, names: list[str]) -> None:
        """Give the schema these columns. A column of names, or of one level, is left out."""
        schema.names = []
        schema.named = self.named
        for name in names:
            series = self[name]
            levels = schema.categories.get(name)
            if series.is_text and not levels:
                levels = sorted({named.level_of(v) for v in series.values if not is_missing(v)})
                if len(levels) < 2 or named.are_names(len(levels), len(series.values)):
                    schema.reading["left_out"] = schema.reading.get("left_out", []) + [name]
                    continue
            if levels:
                schema.categories[name] = named.checked_levels(levels, name)
                schema.names += [named.indicator_name(name, level) for level in levels[1:]]
            else:
                schema.names.append(name + series.unit)
        if not schema.names:
            raise DataError("X has only names, or text that never varies. Add a column.")

    def rows(self, schema: Any, like: Any) -> tuple[Matrix, Integers]:
        """Rows with the columns of `like` if both have names, or else with these columns."""
        if not (like and like.named and self.named):
            self.describe(schema, self.names)
            like = schema
        features: list[tuple[Any, int]] = []
        for name in named.source_columns(like.names, like.categories):
            levels = like.categories.get(name)
            if not levels:
                series = self[name if name in self.unread else named.without_unit(name)]
                features.append((series.values, series.width))
            elif name in self.unread or named.indicator_name(name, levels[1]) not in self.unread:
                cells = named.known_levels(self[name].values, name, levels)
                features += [(flags, FLOAT_BITS) for flags in named.flags(cells, levels)]
            else:  # its 0/1 columns will do
                flags = [self[named.indicator_name(name, level)] for level in levels[1:]]
                features += [(series.values, FLOAT_BITS) for series in flags]
        rows: Any = list(zip(*[values for values, _ in features]))
        return rows, [width for _, width in features]


def as_array(values: Any) -> Any:
    """Another library's column or array as something that `as_list` keeps whole."""
    if hasattr(values, "to_pylist") or hasattr(type(values), "to_list"):
        return values.to_pylist() if hasattr(values, "to_pylist") else values.to_list()
    if hasattr(values, "__array__") and not hasattr(values, "tolist"):
        values = values.__array__()
    return list(values) if is_time(values) else values


def is_missing(cell: Any) -> bool:
    kind = type(cell).__name__
    if isinstance(cell, str):
        return not cell.strip()
    return cell is None or kind in ("NAType", "NaTType") or (kind[:5] == "float" and cell != cell)


def is_time(value: Any) -> bool:
    """Whether it is a date, a time or a span of time, or NumPy's array of them."""
    is_numpy = getattr(getattr(value, "dtype", None), "kind", "") in ("M", "m")
    return is_numpy or hasattr(value, "isoformat") or hasattr(value, "total_seconds")


def is_named_row(row: Any) -> bool:
    """Whether it is a dict, or a series or other mapping with names for keys."""
    return hasattr(row, "keys") and (type(row) is dict or set(map(type, row.keys())) == {str})
