"""Data that comes as named columns: a data frame, a dict of columns or a list of dicts."""

from collections import OrderedDict

from ...errors import DataError, as_list, brief, listing
from ...exact import float_width
from ...runtime import FLOAT_BITS, MICROPYTHON, Any, Integers
from .coding import Cells, check_distinct, coded_rows
from .columns import CategoryColumn, Column, DateColumn, LeftOutColumn, NumberColumn
from .dataset import Dataset
from .guesses import doubtful_levels, is_unit
from .levels import (
    are_booleans,
    are_categories,
    category,
    in_known_spelling,
    level_of,
    still_left_out,
)
from .schema import Schema

AS_CATEGORIES = "If they are categories, use a categorical type, or C(…) in a formula."


class Series:
    """One column of a frame. Its floats have so many `bits`. Dates are numbers in a `unit`."""

    def __init__(
        self, name: str, values: list[Any], bits: int, unit: str, is_categorical: bool
    ) -> None:
        self.name = name
        self.values = values
        self.bits = bits
        self.unit = unit
        self.is_categorical = is_categorical
        self.is_text = is_categorical or isinstance(_first_present(values), str)

    def subset(self, positions: Integers) -> "Series":
        return Series(
            self.name,
            [self.values[i] for i in positions],
            self.bits,
            self.unit,
            self.is_categorical,
        )

    def texts(self) -> set[str]:
        return {level_of(value) for value in self.values if not is_missing(value)}

    def checked_levels(self, is_asked_for: bool = True) -> list[str]:
        """The levels of a text column. What a file would be refused for is refused here too."""
        levels = sorted(self.texts())
        if self.is_categorical:
            return levels
        numbers = [level for level in levels if is_numeral(level)]
        if len(numbers) == len(levels) > 0:
            raise DataError(
                f"column {self.name} holds numbers as text, such as {brief(levels[0])}. "
                f"Convert them with float(). {AS_CATEGORIES}"
            )
        doubt = doubtful_levels(levels, len(self.values), is_asked_for)
        if doubt:
            suspects, complaint = doubt
            raise DataError(
                f"column {self.name}: {brief(suspects[-1])} {complaint}. Correct it. "
                + AS_CATEGORIES
            )
        return levels

    def column(self) -> "Column | LeftOutColumn":
        """What the series holds. Names, and text that never varies, are of no use to a model."""
        if not self.is_text:
            return DateColumn(self.name, self.unit) if self.unit else NumberColumn(self.name)
        levels = self.checked_levels(is_asked_for=False)
        if are_categories(len(levels), len(self.values), self.is_categorical):
            return category(self.name, levels)
        return LeftOutColumn(self.name, set(levels), len(self.values))

    def cells_for(self, column: Column) -> Cells:
        """The values as that column's cells. They must be of the kind that it was made from."""
        if isinstance(column, CategoryColumn):
            gaps = [i for i, value in enumerate(self.values) if is_missing(value)]
            if gaps:
                raise DataError(
                    f"X has {brief(self.values[gaps[0]])} in row {gaps[0]}, column {self.name}, "
                    "which is no level. Drop or fill the rows with a missing value."
                )
            levels = [level_of(value) for value in self.values]
            if are_booleans(column.levels):
                levels = in_known_spelling(levels, column.levels)
            unknown = set(levels).difference(column.levels)
            if unknown:
                i = min([levels.index(level) for level in unknown])
                raise DataError(
                    f"X has {brief(self.values[i])} in row {i}, column {self.name}. "
                    f"Use a level that the model knows: {listing(column.levels)}."
                )
            return levels
        unit = column.unit if isinstance(column, DateColumn) else ""
        if unit != self.unit and not all(map(is_missing, self.values)):
            raise DataError(
                f"column {self.name} holds {_contents(self.unit, self.is_text)}, but the model was "
                f"fitted on {_contents(unit, False)}. Pass values of that kind."
            )
        return self.values


class Frame:
    """Each column is read when it is first used. Unless `named`, the `names` were made up."""

    def __init__(self, X: Any) -> None:
        first = X[0] if isinstance(X, list) and X else X
        self._is_unordered = MICROPYTHON and type(first) is dict and len(first) > 1
        if isinstance(X, list):
            X = _as_columns(X)
        labels = list(X if isinstance(X, dict) else getattr(X, "column_names", None) or X.columns)
        if not labels or len(set(labels)) < len(labels):
            raise DataError(f"X has the columns {brief(labels)}. Give each a name of its own.")
        self.named = all(isinstance(label, str) for label in labels)
        self.names: list[str] = labels if self.named else [f"x{j}" for j in range(len(labels))]
        self._unread: dict[str, object] = {name: X[key] for name, key in zip(self.names, labels)}
        self._series: dict[str, Series] = {}
        self._length = 0

    def __getitem__(self, name: str) -> Series:
        if name not in self._unread:
            raise DataError(f"X has no column named {name!r}. Add it; X has {listing(self.names)}.")
        if name not in self._series:
            series = _read_series(self._unread[name], name)
            count = len(series.values)
            if self._series and count != self._length:
                raise DataError(
                    f"column {name} has {count} values. Give every column {self._length}."
                )
            self._series[name] = series
            self._length = count
        return self._series[name]

    def subset(self, names: list[str], positions: Integers) -> "Frame":
        return Frame({name: self[name].subset(positions) for name in names})

    def dataset(self, like: "Schema | None", for_stream: bool) -> Dataset:
        """The rows. They are matched to the columns of `like` by name, or else taken in order."""
        if like and like.named and self.named:
            if for_stream and like.left_out:
                like = like.replace(left_out=[self._watched(column) for column in like.left_out])
            return self.coded_as(like)
        if self._is_unordered:
            raise DataError("on a board, a dict loses the columns' order. Pass an OrderedDict.")
        return self._in_order(like) if like else self.coded_as(self._schema())

    def coded_as(self, schema: Schema) -> Dataset:
        """The rows, with each of the schema's columns found by its name, or by its features'."""
        columns: list[Column] = []
        for column in schema.columns:
            if column.name not in self._unread and column.features[0] in self._unread:
                columns += [NumberColumn(name) for name in column.features]
            else:
                columns.append(column)
        return self._coded(schema, columns, [self[column.name] for column in columns])

    def _coded(self, schema: Schema, columns: list[Column], series: list[Series]) -> Dataset:
        cells = [own.cells_for(column) for column, own in zip(columns, series)]
        bits: Integers = []
        for column, own in zip(columns, series):
            is_category = isinstance(column, CategoryColumn)
            bits += [FLOAT_BITS if is_category else own.bits] * len(column.features)
        count = len((series[0] if series else self[self.names[0]]).values)
        return Dataset(schema, coded_rows(columns, cells, count), bits)

    def _in_order(self, like: Schema) -> Dataset:
        if len(self.names) == len(like.columns):
            return self._coded(like, like.columns, [self[name] for name in self.names])
        return self.coded_as(self._schema()).with_schema(like)

    def _schema(self) -> Schema:
        found = [self[name].column() for name in self.names]
        columns = [column for column in found if isinstance(column, Column)]
        if not columns:
            raise DataError("X has only names, or text that never varies. Add a column.")
        check_distinct(columns)
        left_out = [column for column in found if isinstance(column, LeftOutColumn)]
        return Schema(columns, self.named, left_out=left_out)

    def _watched(self, column: LeftOutColumn) -> LeftOutColumn:
        if column.name not in self._unread:
            return column
        series = self[column.name]
        return still_left_out(column, series.texts(), len(series.values), series.is_categorical)


def refuse_lazy(values: object, name: str) -> None:
    for call in ("toarray", "collect"):
        if hasattr(type(values), call):
            raise DataError(
                f"{name} is sparse or lazy, which is not supported. Pass {name}.{call}()."
            )


def as_array(values: Any) -> object:
    """Another library's column or array as something that `as_list` keeps whole."""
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


def is_numeral(text: str) -> bool:
    """Whether the text is meant as a number, with any marks in it, a symbol or a unit."""
    word = text.lstrip("0123456789.,+-")
    number = text[: len(text) - len(word)]
    if number and word.lstrip(" °").isalpha() and is_unit(word.strip(), number):
        text = number
    digits = "".join([mark for mark in text.strip("$€£¥%() ") if mark not in ".,' "])
    try:
        float(digits)
    except ValueError:
        return False
    return any(mark.isdigit() for mark in digits) and "_" not in digits


def is_time(value: object) -> bool:
    """Whether it is a date, a time or a span of time, or NumPy's array of them."""
    is_numpy = getattr(getattr(value, "dtype", None), "kind", "") in ("M", "m")
    return is_numpy or hasattr(value, "isoformat") or hasattr(value, "total_seconds")


def is_named_row(row: Any) -> bool:
    """Whether it is a dict, or a series or other mapping with names for keys."""
    return isinstance(row, dict) or (hasattr(row, "keys") and set(map(type, row.keys())) == {str})


def _read_series(column: object, name: str) -> Series:
    if isinstance(column, Series):
        return column
    kind = str(getattr(column, "dtype", getattr(column, "type", ""))).lower()
    values = as_list(as_array(column), "column " + name)
    bits = 24 if kind == "float" else float_width(column)  # so pyarrow names float32
    is_categorical = kind.startswith(("categor", "enum", "dictionary"))
    unit = ""
    if is_time(_first_present(values)) and not is_categorical:
        from .dates import as_numbers

        present = [value for value in values if not is_missing(value)]
        others = [value for value in present if not is_time(value)]
        if others:
            raise DataError(f"column {name} has {brief(others[0])} among dates. Correct it.")
        values, unit = as_numbers(values)
    return Series(name, values, bits, unit, is_categorical)


def _first_present(values: list[object]) -> object:
    for value in values:
        if not is_missing(value):
            return value
    return None


def _as_columns(rows: list[Any]) -> dict[object, list[object]]:
    records = [dict(row) if is_named_row(row) else {} for row in rows] or [{}]
    labels = set(records[0])
    for i, record in enumerate(records):
        if set(record) != labels:
            raise DataError(f"row {i} of X has other keys than row 0. Give all the same.")
    in_order = list(rows[0].keys()) if labels else []
    return OrderedDict([(label, [record[label] for record in records]) for label in in_order])


def _contents(unit: str, is_text: bool) -> str:
    if unit:
        return f"dates or times ({unit})"
    return "text" if is_text else "numbers"
