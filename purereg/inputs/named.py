"""Text columns as 0/1 columns, and the names that both go by."""

from ..errors import DataError, brief, listing
from ..runtime import Any, Matrix, Vector

MAX_LEVELS = 500
FEW_LEVELS = 10
# These end the name of a feature that is made from dates, clock times or spans of time.
DAYS = " (days since 1970)"
SECONDS = " (seconds since midnight)"
SPAN = " (in days)"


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
    sources = [coded[name][0] if name in coded else name for name in names]
    return [source for i, source in enumerate(sources) if source not in sources[i - 1 : i]]


def without_unit(name: str) -> str:
    """The name of the column of dates that a feature comes from."""
    for unit in (DAYS, SECONDS, SPAN):
        name = name[: -len(unit)] if name.endswith(unit) else name
    return name


def checked_levels(levels: list[str], column: str) -> list[str]:
    if not 1 < len(levels) <= MAX_LEVELS:
        raise DataError(f"{column} has {len(levels)} levels. Give it from 2 to {MAX_LEVELS}.")
    return levels


def flags(cells: Vector, levels: list[str]) -> Matrix:
    """A column of 0 and 1 for each level but the reference."""
    return [[1 if cell == level else 0 for cell in cells] for level in levels[1:]]


def are_names(levels: int, cells: int) -> bool:
    """Whether so many different texts among so many cells name the rows, and are no categories."""
    return levels > max(1, (0.5 if levels > FEW_LEVELS else 0.8) * cells)


def level_of(cell: Any) -> str:
    """The cell as a file would spell it. Equal numbers are one level."""
    return str(int(cell)) if isinstance(cell, float) and not cell % 1 else str(cell).strip()


def by_value(levels: Any) -> list[str]:
    """The levels in R's order: numbers by their size, and other text by its spelling."""
    try:
        return sorted(levels, key=float)
    except ValueError:
        return sorted(levels)


def known_levels(cells: Vector, column: str, levels: list[str]) -> list[str]:
    texts = [level_of(cell) for cell in cells]
    known = set(levels)
    for i, text in enumerate(texts):
        if text not in known:
            raise DataError(
                f"X has {brief(cells[i])} in row {i}, column {column}. "
                f"Use a level that the model knows: {listing(levels)}."
            )
    return texts
