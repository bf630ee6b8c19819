"""X in any container but a plain list of lists: arrays, generators, frames, dicts and tables."""

from collections import OrderedDict

from ...errors import DataError, as_list, as_rows, brief, listing
from ...exact import float_width
from ...runtime import DICTS_KEEP_ORDER, FLOAT_BITS, Any, Integers
from .coding import coded_rows, decoded
from .columns import CategoryColumn, Column, LeftOutColumn, NumberColumn
from .containers import as_array, is_time, labels_of
from .dataset import Dataset
from .schema import Schema, unnamed_schema
from .series import Series

NO_NAMES = (
    "the model was fitted on columns without names, and a dict's order says nothing. Pass each "
    "row as a list, or fit on named columns."
)


def read_container(X: Any, like: "Schema | None", for_stream: bool) -> Dataset:
    if labels_of(X, "X") is not None:
        return Frame(X).dataset(like, for_stream)
    array = as_array(X)
    rows = as_list(array, "X")
    # A table's list of rows knows where it came from, and so does each row of a formula's table.
    origin = getattr(rows[0] if rows and isinstance(rows[0], dict) else rows, "origin", None)
    if isinstance(origin, Dataset):
        return _table_rows(rows, origin, like, for_stream)
    if rows and _is_named_row(rows[0]):
        return Frame(rows).dataset(like, for_stream)
    if not as_rows(rows, "X"):
        return Dataset(like or unnamed_schema(0), [], [])
    width = len(rows[0])
    if not width:
        raise DataError(
            f"X has 0 feature(s) (shape=({len(rows)}, 0)) while a minimum of 1 is required. "
            "Add a column."
        )
    # A named tuple, or a row of a structured array, has both an order and names.
    fields = getattr(rows[0], "_fields", getattr(getattr(X, "dtype", None), "names", None)) or ()
    has_names = like and all(column.name in fields for column in like.columns)
    if has_names or any(map(is_time, rows[0])):
        labels = fields if has_names else range(width)
        return Frame(OrderedDict(zip(labels, zip(*rows)))).dataset(like, for_stream)
    bits = min(map(float_width, (X, array, rows[0])))
    return Dataset(like or unnamed_schema(width), rows, [bits] * width)


def _table_rows(
    rows: list[Any], origin: Dataset, like: "Schema | None", for_stream: bool
) -> Dataset:
    """Rows from `read_table` or `from_formula`. The `origin` is their table, without any rows."""
    schema = like or origin.schema
    if not rows or not origin.schema.columns:
        return Dataset(schema, [()] * len(rows), origin.bits)
    if isinstance(rows[0], dict):
        if not schema.named:
            raise DataError(NO_NAMES)
        frame = Frame(rows)
    elif schema.conflicts_with(origin.schema):  # as when another file has other levels
        frame = Frame(decoded(origin.schema.columns, as_rows(rows, "X")))
    else:
        return Dataset(schema, as_rows(rows, "X"), origin.bits)
    data = frame.dataset(schema, for_stream)
    bits_of = dict(zip(origin.schema.features, origin.bits))  # a float32 is a plain float by now
    bits = [min(own, bits_of.get(name, own)) for name, own in zip(schema.features, data.bits)]
    return Dataset(data.schema, data.rows, bits)


class Frame:
    """Each column is read when it is first used. Unless `named`, the `names` were made up."""

    def __init__(self, X: Any) -> None:
        first = X[0] if isinstance(X, list) and X else X
        if isinstance(X, list):
            X = _as_columns(X)
        labels = labels_of(X, "X")
        if not labels or len(set(labels)) < len(labels):
            raise DataError(f"X has the columns {brief(labels)}. Give each a name of its own.")
        self.named = all(isinstance(label, str) for label in labels)
        self.names: list[str] = labels if self.named else [f"x{j}" for j in range(len(labels))]
        self._is_keyed = isinstance(X, dict) and len(labels) > 1
        self._has_lost_order = self._is_keyed and type(first) is dict and not DICTS_KEEP_ORDER
        self._unread: dict[str, object] = {name: X[key] for name, key in zip(self.names, labels)}
        self._series: dict[str, Series] = {}
        self._length = 0

    def __getitem__(self, name: str) -> Series:
        if name not in self._unread:
            raise DataError(f"X has no column named {name!r}. Add it; X has {listing(self.names)}.")
        if name not in self._series:
            series = Series(name, self._unread[name])
            count = len(series.values)
            if self._series and count != self._length:
                raise DataError(
                    f"column {name} has {count} values. Give every column {self._length}."
                )
            self._series[name] = series
            self._length = count
        return self._series[name]

    def dataset(self, like: "Schema | None", for_stream: bool) -> Dataset:
        """The rows. They are matched to the columns of `like` by name, or else taken in order."""
        if like and self.named and (like.named or self._is_keyed):
            if not (like.named or like.columns[0].name in self._unread):
                raise DataError(NO_NAMES)
            if for_stream and like.left_out:
                like = like.replace(left_out=[self._watched(column) for column in like.left_out])
            return self._by_name(like)
        if self._has_lost_order:
            raise DataError("on a board, a dict loses the columns' order. Pass an OrderedDict.")
        if like:
            return self._in_order(like)
        from .kinds import schema_of

        return self._by_name(schema_of([self[name] for name in self.names], self.named))

    def _by_name(self, schema: Schema) -> Dataset:
        """The rows, with each of the schema's columns found by its name, or by its features'."""
        columns: list[Column] = []
        for column in schema.columns:
            if column.name not in self._unread and column.features[0] in self._unread:
                columns += [NumberColumn(name) for name in column.features]
            else:
                columns.append(column)
        series = [self[column.name] for column in columns] or [self[self.names[0]]]
        return coded_series(schema, columns, series)

    def _in_order(self, like: Schema) -> Dataset:
        """The frame has a column for each of the model's, or else for each of its features."""
        columns = like.columns
        if len(columns) != len(self.names):
            columns = [NumberColumn(name) for name in self.names]
        return coded_series(like, columns, [self[name] for name in self.names])

    def _watched(self, column: LeftOutColumn) -> LeftOutColumn:
        if column.name not in self._unread:
            return column
        from .kinds import still_left_out

        series = self[column.name]
        texts = series.texts()
        return still_left_out(column, set(texts), len(texts), series.is_categorical)


def coded_series(schema: Schema, columns: list[Column], series: list[Series]) -> Dataset:
    """The rows of these series, each read as its column. A spare series only counts the rows."""
    cells = [own.cells_for(column) for column, own in zip(columns, series)]
    bits: Integers = []
    for column, own in zip(columns, series):
        is_category = isinstance(column, CategoryColumn)
        bits += [FLOAT_BITS if is_category else own.bits] * len(column.features)
    return Dataset(schema, coded_rows(columns, cells, len(series[0].values)), bits)


def _is_named_row(row: Any) -> bool:
    """Whether it is a dict, or a series or other mapping with names for keys."""
    return isinstance(row, dict) or (hasattr(row, "keys") and set(map(type, row.keys())) == {str})


def _as_columns(rows: list[Any]) -> dict[object, list[object]]:
    for i, row in enumerate(rows):
        if not _is_named_row(row) or set(row.keys()) != set(rows[0].keys()):
            raise DataError(f"row {i} of X has other keys than row 0. Give all the same names.")
    labels = rows[0].keys() if rows else ()
    return OrderedDict([(label, [row[label] for row in rows]) for label in labels])
