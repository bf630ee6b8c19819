"""Cells as levels and features. Files, frames and dicts share this, to fit and to predict."""

from ...errors import DataError, listing
from ...exact import Matrix, Number
from ...runtime import TYPE_CHECKING
from .columns import CategoryColumn, Column

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    # A category's cell is its level. A date's is its number, in the unit of its column.
    Cells = Sequence["Number | str"]
else:
    Cells = object

MAX_LEVELS = 500
TRUTH_VALUES = {"false": 0, "true": 1, "0": 0, "1": 1}


def level_of(cell: object) -> str:
    """The cell as a file would spell it. Equal numbers are one level."""
    if isinstance(cell, float) and not cell % 1:
        return str(int(cell))
    return str(cell).strip()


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


def are_booleans(levels: list[str]) -> bool:
    return [level.lower() for level in levels] == ["false", "true"]


def in_known_spelling(texts: list[str], booleans: list[str]) -> list[str]:
    """R writes TRUE, Python True, and a database 1. Each becomes the one among `booleans`."""
    spellings = {text: booleans[value] for text, value in TRUTH_VALUES.items()}
    return [spellings.get(text.lower(), text) for text in texts]


def coded_rows(columns: list[Column], cells: list[Cells], count: int) -> Matrix:
    """`count` rows of features. A category has an indicator for each level but its reference."""
    features: list[Cells] = []
    for column, own in zip(columns, cells):
        if isinstance(column, CategoryColumn):
            indicators: dict[object, list[int]] = {level: [0] * count for level in column.levels}
            for i, level in enumerate(own):
                indicators[level][i] = 1
            features += [indicators[level] for level in column.levels[1:]]
        else:
            features.append(own)  # any text is refused when it is summed
    return list(zip(*features)) if features else [()] * count


def decoded(columns: list[Column], rows: Matrix) -> dict[str, Cells]:
    """The cells behind these rows. A date stays a number, under its feature's name."""
    cells: dict[str, Cells] = {}
    start = 0
    for column in columns:
        stop = start + len(column.features)
        if isinstance(column, CategoryColumn):
            flags = [[0] + list(row[start:stop]) for row in rows]
            cells[column.name] = [column.levels[own.index(1) if 1 in own else 0] for own in flags]
        else:
            cells[column.features[0]] = [row[start] for row in rows]
        start = stop
    return cells


def check_distinct(columns: list[Column]) -> None:
    """Expressions find a feature by its name, so no two may share one."""
    seen: set[str] = set()
    for column in columns:
        names = column.indicators if isinstance(column, CategoryColumn) else column.features
        shared = listing(sorted(seen.intersection(names)))
        if shared:
            raise DataError(
                f"a column has the name of another column's indicator, {shared}. Rename it."
            )
        seen.update(names)
