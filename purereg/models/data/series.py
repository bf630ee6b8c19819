"""One column of a caller's data, from any library, and its values as a model's cells."""

from ...errors import DataError, as_list, brief, listing
from ...exact import float_width
from ...runtime import Any
from .coding import (
    TRUTH_VALUES,
    Cells,
    are_booleans,
    in_known_spelling,
    level_of,
)
from .columns import CategoryColumn, Column, DateColumn
from .containers import as_array, is_missing, is_time


class Series:
    """Its floats have so many `bits`. Dates are numbers in a `unit`. `first` is no gap."""

    def __init__(self, name: str, column: object) -> None:
        self.name = name
        self.values = as_list(as_array(column), "column " + name)
        self.bits = float_width(column)
        kind = str(getattr(column, "dtype", getattr(column, "type", ""))).lower()
        self.is_categorical = kind.startswith(("categor", "enum", "dictionary"))
        self.first = _first_present(self.values)
        self.is_text = self.is_categorical or isinstance(self.first, str)
        self.is_boolean = type(self.first).__name__ in ("bool", "bool_")
        self.unit = ""
        if is_time(self.first) and not self.is_categorical:
            from .dates import as_numbers

            self.values, self.unit = as_numbers(self.values, name)

    def texts(self) -> list[str]:
        return [text for text in self._spelled() if text]

    def cells_for(self, column: Column) -> Cells:
        """The values as that column's cells. They must be of the kind that it was made from."""
        if isinstance(column, CategoryColumn):
            return self._as_levels(column.levels)
        unit = column.unit if isinstance(column, DateColumn) else ""
        if unit != self.unit and not all(map(is_missing, self.values)):
            raise DataError(
                f"column {self.name} holds {_contents(self.unit)}, but the model was fitted on "
                f"{_contents(unit)}. Pass values of that kind."
            )
        if self.is_text:  # a file's TRUE, for a model that was fitted on Python's True
            return [TRUTH_VALUES.get(str(value).lower(), value) for value in self.values]
        return self.values

    def _as_levels(self, known: list[str]) -> list[str]:
        levels = self._spelled()
        if are_booleans(known):
            levels = in_known_spelling(levels, known)
        unknown = set(levels).difference(known)
        if unknown:
            i = min([levels.index(level) for level in unknown])
            remedy = f"Use a level that the model knows: {listing(known)}."
            raise DataError(
                f"X has {brief(self.values[i])} in row {i}, column {self.name}. "
                + (remedy if levels[i] else "Drop or fill the rows with a missing value.")
            )
        return levels

    def _spelled(self) -> list[str]:
        """Each cell as a level, or empty for a gap. A time's level is its nearest float."""
        cells = [value and float(value) for value in self.values] if self.unit else self.values
        return ["" if is_missing(cell) else level_of(cell) for cell in cells]


def _first_present(values: list[Any]) -> object:
    for value in values:
        if not is_missing(value):
            return value
    return None


def _contents(unit: str) -> str:
    return f"dates or times ({unit})" if unit else "numbers or text"
