"""A file as rows for a fitted model: one for each row of data, even where it cannot be used."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ..errors import DataError, brief, listing
from ..models.data.coding import TRUTH_VALUES, Cells, are_booleans, coded_rows, in_known_spelling
from ..models.data.columns import SECONDS, SPAN, CategoryColumn, Column, DateColumn
from ..models.data.schema import Reading
from ..models.formulas.expressions import Expression, columns_in, evaluate_or_none
from ..runtime import TYPE_CHECKING
from . import survey
from .body import Block, Body
from .fields import (
    CategoryField,
    DateField,
    NumberField,
    ValueField,
    are_plainly_spelled,
    numeric_level,
    with_gaps,
)
from .options import listed
from .sheet import ROW_LABELS, Sheet, open_sheet
from .suspects import ColumnTally, refuse_codes, refuse_negative

if TYPE_CHECKING:
    from typing import Optional

    from typing_extensions import Unpack

    from ..exact import Number, Vector
    from .body import Parsed
    from .fields import Field
    from .options import FileOptions, Path, Selector

    # Cells, features and weight. A missing cell or an unknown level makes the features None.
    NewRow = tuple[tuple[str, ...], Optional[Vector], Optional[Number]]


class PredictionReader:
    """`header` and each row's cells are as in the file, without the excluded columns."""

    def __init__(
        self,
        sheet: Sheet,
        columns: list[Column],
        weights: Selector | None,
        ranges: Mapping[str, Sequence[float]],
        others: Collection[str],
    ) -> None:
        self._sheet = sheet
        self._columns = columns
        self._ranges = ranges
        self.notes = sheet.notes
        self._shown = [j for j in range(len(sheet.names)) if j not in sheet.excluded]
        header = sheet.header.names if sheet.header.is_given else sheet.names
        self.header = [header[j] for j in self._shown]
        self._weights = 1 if weights is None else _weights_in(sheet, weights)
        weighing = sheet.find_all(columns_in(self._weights), "--weights")
        matches = list(zip(columns, self._match(others)))
        categorical = {j for column, j in matches if isinstance(column, CategoryColumn)}
        self._body = Body(sheet, categorical, for_prediction=True)
        fields = {j: self._text_field(column, j) for column, j in matches}
        numeric = [j for j, field in fields.items() if field is None]
        mark = survey.find_mark(self._body, numeric + weighing)
        self._fields = [fields[j] or NumberField(sheet, j, mark) for _, j in matches]
        self._weighing = [NumberField(sheet, j, mark) for j in weighing]

    def _text_field(self, column: Column, j: int) -> Field | None:
        """The field for levels, dates or booleans. Dates under a feature's name are numbers."""
        if isinstance(column, CategoryColumn):
            return CategoryField(column, j, _respelling(column.levels))
        name = self._sheet.names[j]
        if isinstance(column, DateColumn) and column.unit != SPAN and name not in column.features:
            pattern = survey.find_date_format(self._body, j, column.unit == SECONDS)
            return DateField(self._sheet, j, pattern)
        texts = survey.sample(self._body, j) or [""]
        are_truths = all(text.isalpha() and text.lower() in TRUTH_VALUES for text in texts)
        return BooleanField(self._sheet, j) if are_truths else None

    def _position(self, column: Column, known: set[str]) -> int | None:
        sheet = self._sheet
        if isinstance(column, DateColumn) and column.features[0] in sheet.positions:
            return sheet.positions[column.features[0]]
        return sheet.place_of(column.name, known)

    def _match(self, others: Collection[str]) -> list[int]:
        """Where the model's columns are. None is one that is there only for the weights."""
        sheet = self._sheet
        names = [column.name for column in self._columns]
        free = [j for j in self._shown if sheet.names[j] != self._weights or self._weights in names]
        known = {*names, *others}
        found = [self._position(column, known) for column in self._columns]
        found = list(map(_places_as_saved(sheet, names).get, names, found))
        absent = [name for name, j in zip(names, found) if j not in free]
        if not absent:
            return [j for j in found if j is not None]
        is_unnamed = not sheet.header.is_given or names == [f"x{j}" for j in range(len(names))]
        if is_unnamed and len(free) == len(names):
            sheet.note(f"The columns are taken in order, as: {listing(names, 40)}.")
            return free
        remedy = f"Add it; the file has: {listing([sheet.names[j] for j in self._shown], 40)}."
        if is_unnamed:
            remedy = f"Name the columns in a header, or give exactly these: {listing(names, 40)}."
        raise DataError(f"the file has no column named {brief(absent[0])} for the model. {remedy}")

    def blocks(self, has_answer: Callable[[float], bool] = bool) -> Iterator[list[NewRow]]:
        """A missing-value code is judged by the training range and the rows so far.

        One that has no answer anyway needs no refusal, since its row stays empty either way.
        """
        tallies = [
            ColumnTally(field, self._ranges.get(column.features[0], ()))
            for column, field in zip(self._columns, self._fields)
            if isinstance(field, NumberField)
        ]
        for block in self._body.blocks():
            for tally in tallies:
                tally.add(block)
            refuse_codes(self._sheet, tallies, has_answer)
            unusable = {i for field in self._fields for i in self._unusable(field, block)}
            values: list[Cells] = [field.read(block) for field in self._fields]
            features = coded_rows(self._columns, values, len(block.lines))
            rows = [None if i in unusable else row for i, row in enumerate(features)]
            cells = zip(*(block.verbatim[j] for j in self._shown))
            yield list(zip(cells, rows, self._row_weights(block)))

    def _unusable(self, field: Field, block: Block) -> list[int]:
        """The rows with a gap, or with a level that the model does not know."""
        if not isinstance(field, CategoryField):
            return field.gaps(block)
        known = set(field.column.levels)
        texts = field.texts(block)
        if set(texts) - known - field.missing:
            self._sheet.note(
                f"The model knows only {listing(field.column.levels)} in {field.name}."
            )
        return [i for i, text in enumerate(texts) if text not in known]

    def _row_weights(self, block: Block) -> list[Number | None]:
        columns = {}
        for field in self._weighing:
            gaps = set(field.gaps(block))
            values = enumerate(field.read(block))
            columns[field.name] = [None if i in gaps else value for i, value in values]
        weights = evaluate_or_none(self._weights, columns, len(block.lines))
        refuse_negative(self._weights, weights, block.lines)
        return weights


class BooleanField(ValueField):
    """A frame's booleans are fitted as 0 and 1, and a file has them as words."""

    def _parse(self, block: Block) -> Parsed:
        return with_gaps([TRUTH_VALUES.get(text.lower()) for text in block.texts(self.position)])


def _places_as_saved(sheet: Sheet, names: list[str]) -> dict[str, int]:
    """An older model may call the row labels x1, and so the header's own x1, say, x1.2."""
    j = sheet.positions.get("x1", 0)
    renamed = f"x1.{j + 1}"
    is_older = sheet.names[0] == ROW_LABELS and renamed in names and renamed not in sheet.names
    return {"x1": 0, renamed: j} if j and is_older else {}


def _respelling(levels: list[str]) -> Callable[[str], str] | None:
    """What reads R's TRUE for a model that knows Python's True, or 1.0 for one that knows 1."""
    if are_booleans(levels):
        return lambda text: in_known_spelling([text], levels)[0]
    return numeric_level if are_plainly_spelled(levels) else None


def _weights_in(sheet: Sheet, weights: Selector) -> Expression:
    """They may be the model's own, which the user did not type, so the message names them."""
    try:
        return sheet.expression(weights, "--weights")
    except DataError:
        raise DataError(
            f"the intervals need each row's weight, but --weights {brief(weights)} cannot be had "
            f"from the file's columns: {listing(sheet.names, 40)}. Add what it needs, or pass "
            "other --weights, such as 'I(0.5)' for that weight in every row."
        ) from None


@contextmanager
def open_for_prediction(
    source: Path,
    columns: list[Column],
    weights: Selector | None = None,
    reading: Reading | None = None,
    ranges: Mapping[str, Sequence[float]] | None = None,
    others: Collection[str] = (),
    **options: Unpack[FileOptions],
) -> Iterator[PredictionReader]:
    """Open a file for a `with` block, given a model's columns.

    `reading` is that of the model's own table. Missing-value codes add to its codes, and a date
    format replaces its. `ranges` has each feature's training range, within which 99 is no code.
    `others` are the names of the model's other columns, such as its target.
    """
    reading = reading or Reading()
    options["missing"] = reading.missing + listed(options.get("missing"))
    options["exact"] = options.get("exact") or reading.exact
    options["date_format"] = options.get("date_format") or reading.date_formats
    if reading.weights:  # a column's name, or arithmetic on some
        others = [*others, reading.weights, *re.findall(r"\w+", reading.weights)]
    with open_sheet(source, **options) as sheet:
        yield PredictionReader(sheet, columns, weights, ranges or {}, others)
