"""What reading a file gives: lists of rows and targets that carry their names."""

from ..runtime import Any


class Named(list[Any]):
    """A list whose attributes pass to its slices and copies, and to a sum of like lists."""

    def _like(self, items: list[Any]) -> Any:
        named = type(self)(items)
        vars(named).update(vars(self))
        return named

    def __getitem__(self, index: Any) -> Any:
        found = list.__getitem__(self, index)
        return self._like(found) if isinstance(index, slice) else found

    def __add__(self, other: Any) -> Any:
        is_alike = getattr(other, "__dict__", vars(self)) == vars(self)
        return self._like([*self, *other]) if is_alike else [*self, *other]

    def copy(self) -> Any:
        return self._like(self)


class Rows(Named):
    """Rows of features.

    `categories` maps each text column to its levels, the reference first. `reading` holds what
    `purereg predict` needs to read another file in the same way.
    """

    columns: list[str]
    categories: dict[str, list[str]]
    reading: dict[str, Any]
    formula: Any


class Row(tuple[Any, ...]):
    """A row that knows its `table`, so that a list of some rows does not lose their formula."""

    table: Rows


class Targets(Named):
    name: str


class Table:
    """`lines` are the rows' line numbers. `skipped` counts those left out, and `notes` say why."""

    def __init__(self, reader: Any, rows: Any, y: list[Any], weights: Any, lines: Any) -> None:
        self.X = Rows(rows)
        self.y = Targets(y)
        self.weights = weights
        self.lines: list[int] = list(lines)
        self.names = self.X.columns = reader.names
        self.target = self.y.name = reader.target
        self.categories = self.X.categories = reader.categories
        self.X.reading = reader.reading
        self.X.formula = reader.formula
        self.notes = getattr(reader, "notes", [])
        self.skipped = getattr(reader, "skipped", 0)
        if reader.formula:
            self.X[:], empty = map(Row, self.X), self.X[:0]
            for row in self.X:
                row.table = empty
