"""One column of a caller's data, from any library: its values, and what a model makes of them.

Text is never parsed. What a file would read as a number, a date or a gap is refused, so that a
frame and its file cannot give different models.
"""

from ...errors import DataError, as_list, brief, listing
from ...exact import float_width
from ...runtime import Any
from .coding import (
    MAX_LEVELS,
    TRUTH_VALUES,
    Cells,
    are_booleans,
    category,
    in_known_spelling,
    level_of,
)
from .columns import CategoryColumn, Column, DateColumn, LeftOutColumn, NumberColumn
from .containers import as_array, is_missing, is_time
from .guesses import (
    are_dates,
    are_names,
    doubtful_levels,
    is_compact_date,
    is_gap,
    is_number,
    is_row_label,
)

SAMPLE_CELLS = 100


class Series:
    """Its floats have so many `bits`. Dates are numbers in a `unit`."""

    def __init__(self, name: str, column: object) -> None:
        self.name = name
        self.values = as_list(as_array(column), "column " + name)
        self.bits = float_width(column)
        kind = str(getattr(column, "dtype", getattr(column, "type", ""))).lower()
        self.is_categorical = kind.startswith(("categor", "enum", "dictionary"))
        self._first = _first_present(self.values)
        self.is_text = self.is_categorical or isinstance(self._first, str)
        self.is_boolean = type(self._first).__name__ in ("bool", "bool_")
        self.unit = ""
        if is_time(self._first) and not self.is_categorical:
            from .dates import as_numbers

            self.values, self.unit = as_numbers(self.values, name)

    def texts(self) -> list[str]:
        return [text for text in self._spelled() if text]

    def holds_row_labels(self) -> bool:
        sample = list(map(str, self.values[:SAMPLE_CELLS]))
        return not self.is_categorical and is_row_label(self.name, sample)

    def column(self, is_asked_for: bool = False) -> "Column | LeftOutColumn":
        """What the series holds. Names, and text that never varies, are of no use to a model."""
        if self.unit:
            return DateColumn(self.name, self.unit)
        if not self.is_text:
            if self._spells_dates():
                raise DataError(
                    f"column {self.name} may hold dates, such as {self._first}. Convert them to "
                    "dates or, if they are numbers, to floats without gaps."
                )
            return NumberColumn(self.name)
        texts = self.texts()
        levels = sorted(set(texts))
        if not self.is_categorical:
            self._check_text(levels, len(texts), is_asked_for)
        if is_asked_for or are_categories(len(levels), len(texts), self.is_categorical):
            return category(self.name, levels)
        return LeftOutColumn(self.name, set(levels), len(texts))

    def factor_levels(self) -> set[str]:
        """The levels of values that a formula calls categories, whatever they look like."""
        levels = set(self.texts())
        if not self.is_categorical:
            self._refuse_gaps(sorted(levels))
        return levels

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

    def _spells_dates(self) -> bool:
        """As 20240131 does. Floats are numbers, unless a gap is why pandas made them floats."""
        if not is_compact_date(level_of(self._first)):
            return False
        texts = self.texts()
        are_whole = not isinstance(self._first, float) or len(texts) < len(self.values)
        return are_whole and all(map(is_compact_date, texts))

    def _check_text(self, levels: list[str], count: int, is_asked_for: bool) -> None:
        words = [level for level in levels if not is_gap(level)]
        if is_asked_for or not are_names(len(words), count):
            self._refuse_gaps(levels)
            if len(levels) > 1 and are_dates(levels):
                raise self._refusal(f"it holds dates as text, such as {brief(levels[0])}")
        if words and all(map(is_number, words)):
            raise self._refusal(f"it holds numbers as text, such as {brief(words[0])}")
        doubt = doubtful_levels(words, count, is_asked_for)
        if doubt:
            suspects, complaint = doubt
            raise self._refusal(f"{brief(suspects[-1])} {complaint}")

    def _refuse_gaps(self, levels: list[str]) -> None:
        for level in filter(is_gap, levels):
            raise DataError(
                f"column {self.name} holds {brief(level)}, which may be a gap or a level. For a "
                "gap, write None. For a level, rename it or use a categorical type."
            )

    def _refusal(self, complaint: str) -> DataError:
        return DataError(
            f"column {self.name}: {complaint}. Convert or correct it. If these are categories, "
            "use a categorical type, or C(…) in a formula."
        )


def are_categories(levels: int, cells: int, is_declared: bool) -> bool:
    return levels > 1 and ((is_declared and levels <= MAX_LEVELS) or not are_names(levels, cells))


def _first_present(values: list[Any]) -> object:
    for value in values:
        if not is_missing(value):
            return value
    return None


def _contents(unit: str) -> str:
    return f"dates or times ({unit})" if unit else "numbers or text"
