"""Cells as features. Files, frames and dicts all use this coding, to fit and to predict."""

from ...errors import DataError, listing
from ...exact import Matrix, Number, Vector
from ...runtime import TYPE_CHECKING
from .columns import CategoryColumn, Column

if TYPE_CHECKING:
    from collections.abc import Sequence

    # A category's cell is its level. A date's is its number, in the unit of its column.
    Cells = Sequence["Number | str"]
else:
    Cells = object


def coded(column: Column, cells: Cells) -> list[Vector]:
    """The column's features: its numbers, or an indicator for each level but the reference."""
    if not isinstance(column, CategoryColumn):
        return [cells]  # type: ignore[list-item]  # any text is refused when it is summed
    indicators: dict[object, list[int]] = {level: [0] * len(cells) for level in column.levels}
    for i, level in enumerate(cells):
        indicators[level][i] = 1
    return [indicators[level] for level in column.levels[1:]]


def coded_rows(columns: list[Column], cells: list[Cells], count: int) -> Matrix:
    """`count` rows of features, from each column's cells."""
    features = [each for column, own in zip(columns, cells) for each in coded(column, own)]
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
        if seen.intersection(names):
            shared = listing(sorted(seen.intersection(names)))
            raise DataError(
                f"a column has the name of another column's indicator, {shared}. Rename it."
            )
        seen.update(names)
