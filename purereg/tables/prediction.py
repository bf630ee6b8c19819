"""A file as rows for a fitted model: one for each row of data, even where it cannot be used."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import DataError, brief, listing
from ..formulas.expressions import columns_in, evaluate_or_none
from ..inputs.named import DAYS, SECONDS, without_unit
from ..runtime import Any
from . import survey
from .column import DATES, LEVELS, Column, numeric_level
from .sheet import Sheet, open_sheet
from .source import listed


class PredictionReader:
    """`header` and each row's cells are as in the file, without the excluded columns."""

    def __init__(
        self, sheet: Sheet, names: list[str], categories: dict[str, list[str]], weights: Any
    ) -> None:
        self._sheet = sheet
        self.notes = sheet.notes
        layout = sheet.layout
        sheet.keep_empty = True
        self._shown = [j for j in range(len(sheet.names)) if j not in sheet.excluded]
        self.header = [(layout if layout.has_header else sheet).names[j] for j in self._shown]
        self._weights = sheet.expression(weights, "the intervals' --weights") or 1
        role = "--weights" if isinstance(self._weights, str) else "--target"
        positions = sheet.find_all(columns_in(self._weights), role)
        self._weighing = [Column(sheet, j, role) for j in positions]
        free = [j for j in self._shown if sheet.names[j] != self._weights or self._weights in names]
        found = self._match(names, free)
        self.columns = {name: Column(sheet, j) for name, j in zip(names, found)}
        sheet.literal = {j for name, j in zip(names, found) if name in categories}
        for name, column in self.columns.items():
            if name in categories:
                column.kind = LEVELS
                column.levels = categories[name]
                column.missing = {""}
                column.by_value = all(level == numeric_level(level) for level in column.levels)
            elif name.endswith((DAYS, SECONDS)) and name != column.name:
                column.kind = DATES
                survey.find_date_format(column, name.endswith(SECONDS))
        used = [*self.columns.values(), *self._weighing]
        sheet.mark = sheet.mark or survey.find_mark(sheet, used)

    def _match(self, names: list[str], free: list[int]) -> list[int]:
        """Where the model's columns are, among the free ones."""
        sheet = self._sheet
        has_header = self._sheet.layout.has_header
        bare = list(map(without_unit, names))
        found = [sheet.named(n if n in sheet.names else short) for n, short in zip(names, bare)]
        if not (absent := [name for name, j in zip(bare, found) if j not in free]):
            return [j for j in found if j is not None]
        is_unnamed = not has_header or names == [f"x{j}" for j in range(len(names))]
        if is_unnamed and len(free) == len(names):
            sheet.note(f"The columns are taken in order, as: {listing(bare, 40)}.")
            return free
        remedy = f"Add it; the file has: {listing([sheet.names[j] for j in free], 40)}."
        if is_unnamed:
            remedy = f"Name the columns in a header, or give exactly these: {listing(bare, 40)}."
        raise DataError(f"the file has no column named {brief(absent[0])} for the model. {remedy}")

    def blocks(self) -> Iterator[list[tuple[tuple[str, ...], tuple[Any, ...] | None, Any]]]:
        """Each row's cells, features and weight.

        A missing cell or an unknown level makes the features None.
        """
        noted = set()
        for block in self._sheet.blocks():
            features: list[list[Any]] = []
            unusable: set[int] = set()
            for column in self.columns.values():
                values, has_gaps = column.read(block)
                unknown = set(values).difference(column.levels, [None]) if column.levels else set()
                if has_gaps or unknown:
                    unusable.update(i for i, v in enumerate(values) if v is None or v in unknown)
                if unknown and column not in noted:
                    noted.add(column)
                    self.notes.append(f"The model has no {brief(min(unknown))} in {column.name}.")
                features += column.features(values)
            rows = (None if i in unusable else row for i, row in enumerate(zip(*features)))
            cells = {column.name: column.read(block)[0] for column in self._weighing}
            weights = evaluate_or_none(self._weights, cells, len(block.lines))
            yield list(zip(zip(*(block.typed[j] for j in self._shown)), rows, weights))


@contextmanager
def open_for_prediction(
    source: Any, columns: list[str], categories: dict[str, list[str]], **options: Any
) -> Iterator[PredictionReader]:
    """Open a file for a `with` block, given a model's source columns and their levels.

    Beside the options for any file there are `weights`, a column, and `reading`, which is that of
    the model's own table. Missing-value codes add to its codes, and a date format replaces its.
    """
    weights = options.pop("weights", None)
    reading = options.pop("reading", {})
    options["missing"] = reading.get("missing", []) + listed(options.get("missing"))
    with open_sheet(source, **options) as sheet:
        sheet.exact = sheet.exact or reading.get("exact", False)
        sheet.date_formats = sheet.date_formats or reading.get("date_format", [])
        yield PredictionReader(sheet, columns, categories, weights)
