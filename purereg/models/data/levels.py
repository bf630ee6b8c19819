"""The levels of a text column, and whether they are categories at all. Files follow this too."""

from ...errors import DataError
from ...runtime import TYPE_CHECKING
from .columns import CategoryColumn, LeftOutColumn
from .guesses import are_names

if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_LEVELS = 500


def level_of(cell: object) -> str:
    """The cell as a file would spell it. Equal numbers are one level."""
    if isinstance(cell, float) and not cell % 1:
        return str(int(cell))
    return str(cell).strip()


def are_booleans(levels: list[str]) -> bool:
    return [level.lower() for level in levels] == ["false", "true"]


def in_known_spelling(texts: list[str], booleans: list[str]) -> list[str]:
    """R writes TRUE, Python True and JSON true. Each becomes the one that is among `booleans`."""
    spellings = {level.lower(): level for level in booleans}
    return [spellings.get(text.lower(), text) for text in texts]


def by_value(levels: "Iterable[str]") -> list[str]:
    """The levels in R's order: numbers by their size, and other text by its spelling."""
    try:
        return sorted(levels, key=float)
    except ValueError:
        return sorted(levels)


def category(name: str, levels: list[str]) -> CategoryColumn:
    if not 1 < len(levels) <= MAX_LEVELS:
        raise DataError(f"{name} has {len(levels)} levels. Give it from 2 to {MAX_LEVELS}.")
    return CategoryColumn(name, levels)


def are_categories(levels: int, cells: int, is_declared: bool = False) -> bool:
    if is_declared and levels <= MAX_LEVELS:
        return levels > 1
    return levels > 1 and not are_names(levels, cells)


def still_left_out(
    earlier: LeftOutColumn, texts: set[str], count: int, is_declared: bool = False
) -> LeftOutColumn:
    """The column after `count` more cells. One fit to all the rows must leave it out as well."""
    if len(earlier.texts) > MAX_LEVELS:
        return earlier
    column = LeftOutColumn(earlier.name, earlier.texts | texts, earlier.count + count)
    if are_categories(len(column.texts), column.count, is_declared):
        raise DataError(
            f"column {column.name} was left out of the first rows, but now proves to hold "
            "categories. Start again, and declare the levels: give two rows of each in the first "
            "batch, with a weight of 0 if they are made up."
        )
    return column


def left_out_of_both(
    first: list[LeftOutColumn], second: list[LeftOutColumn]
) -> list[LeftOutColumn]:
    """The columns that two sets of rows left out, as one pass over both would have seen them."""
    columns = {column.name: column for column in first}
    for column in second:
        earlier = columns.get(column.name)
        columns[column.name] = (
            still_left_out(earlier, column.texts, column.count) if earlier else column
        )
    return list(columns.values())
