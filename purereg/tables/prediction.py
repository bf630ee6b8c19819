"""A file as rows for a fitted model: one for each row of data, even where it cannot be used."""

from __future__ import annotations

from purereg.errors import DataError
from purereg.inputs import brief, listing
from purereg.runtime import TYPE_CHECKING, Any
from purereg.tables import cells
from purereg.tables.reader import indicators
from purereg.tables.sheet import Sheet, SheetReader
from purereg.tables.survey import NUMBERS, Column, find_kinds, find_mark

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from purereg.tables.source import Path


class PredictionReader(SheetReader):
    def __init__(self, sheet: Sheet, columns: list[str], categories: dict[str, list[str]]) -> None:
        super().__init__(sheet)
        self._categories = categories
        positions = self._match([name.removesuffix(cells.DAYS) for name in columns])
        self._columns = [Column(j, name) for j, name in zip(positions, columns)]
        sheet.literal = {c.position for c in self._columns if c.name in categories}
        numeric = [column for column in self._columns if column.name not in categories]
        find_kinds(sheet, numeric)
        positions = [column.position for column in numeric if column.kind == NUMBERS]
        self.mark = sheet.mark = sheet.mark or find_mark(sheet, positions)

    def __enter__(self) -> PredictionReader:
        return self

    def _match(self, columns: list[str]) -> list[int]:
        found = [self._sheet.named(name) for name in columns]
        if None not in found:
            return [j for j in found if j is not None]
        fitted_on_lists = columns == [f"x{j}" for j in range(len(columns))]
        if (fitted_on_lists or not self.has_header) and len(self.header) == len(columns):
            self._sheet.note(f"The columns are taken in order, as: {listing(columns, 40)}.")
            return list(range(len(columns)))
        if not self.has_header:
            raise DataError(
                f"the file has {len(self.header)} columns and no header, and the model needs "
                f"{len(columns)}. Add a header, or give exactly these: {listing(columns, 40)}."
            )
        raise DataError(
            f"the file has no column named {brief(columns[found.index(None)])}, which the model "
            f"needs. Add it; the file has: {listing(self.header, 40)}."
        )

    def blocks(self) -> Iterator[list[tuple[tuple[str, ...], tuple[Any, ...] | None]]]:
        """Each row's cells and features. A missing cell or an unknown level makes those None."""
        for block in self._sheet.blocks():
            features: list[list[Any]] = []
            unusable: set[int] = set()
            for column in self._columns:
                if levels := self._categories.get(column.name):
                    texts, known = list(map(str.strip, block[1][column.position])), set(levels)
                    unusable.update(i for i, text in enumerate(texts) if text not in known)
                    features += indicators(texts, levels)
                    self._note_unknown(column.name, block[0], texts)
                else:
                    dates = column.name.endswith(cells.DAYS)
                    values, has_gaps = self._sheet.values(block, column.position, dates, False)
                    if has_gaps:
                        unusable.update(i for i, value in enumerate(values) if value is None)
                    features.append(values)
            rows = (None if i in unusable else row for i, row in enumerate(zip(*features)))
            yield list(zip(zip(*block[1]), rows))

    def _note_unknown(self, name: str, lines: Sequence[int], texts: list[str]) -> None:
        levels = self._categories[name]
        unknown = set(texts) - set(levels) - cells.MISSING_TEXT
        if unknown:
            i = min(map(texts.index, unknown))
            sentence = f"Line {lines[i]}, column {name}: {brief(texts[i])} is not one of the"
            self._sheet.note(f"{sentence} model's levels, {listing(levels)}.", "level " + name)

    def number(self, cell: str) -> float | None:
        """The cell's value, if it is a finite number as this file writes them."""
        try:
            value = cells.number(cell, self._sheet.mark)
        except ValueError:
            return None
        return None if value is None else float(value)


def open_for_prediction(
    source: Path,
    columns: list[str],
    categories: dict[str, list[str]],
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
) -> PredictionReader:
    """Open a file for a `with` block, given a model's source columns and their levels."""
    sheet = Sheet(source, encoding, separator, decimal, header, keep_empty=True)
    try:
        return PredictionReader(sheet, columns, categories)
    except BaseException:
        sheet.close()
        raise
