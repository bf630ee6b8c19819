"""A field reads one column of a file, a block at a time: as numbers, dates or levels.

`column` says what a model makes of it. `read` gives a cell for each row, and `gaps` the rows where
that cell only holds a place.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from ..errors import DataError, brief
from ..models.data.coding import level_of
from ..models.data.columns import DAYS, SECONDS, CategoryColumn, Column, DateColumn, NumberColumn
from ..models.data.guesses import (
    FEW_LEVELS,
    MISSING_TEXT,
    OTHER_MARK,
    are_names,
    is_number,
    number_and_word,
    plain,
    stuck_text,
)
from ..runtime import TYPE_CHECKING
from . import date_formats
from .body import Block
from .cells import clean_numbers, is_missing, number
from .options import advice, skip_advice
from .sheet import Sheet

if TYPE_CHECKING:
    from typing import Union

    from .body import Parsed
    from .cells import Value

    Field = Union["ValueField", "CategoryField"]

MOST_CODES = 5  # in advice to name them in --missing
LONGEST_CODE = 20


class ValueField:
    """A field of numbers, or of what becomes numbers."""

    def __init__(self, sheet: Sheet, position: int) -> None:
        self.position = position
        self.name = sheet.names[position]
        self.column: Column = NumberColumn(self.name)
        self._sheet = sheet

    def read(self, block: Block) -> list[Value]:
        return self._parsed(block)[0]

    def gaps(self, block: Block) -> list[int]:
        return self._parsed(block)[1]

    def _parsed(self, block: Block) -> Parsed:
        if self not in block.cache:
            block.cache[self] = self._parse(block)
        return block.cache[self]

    def _parse(self, block: Block) -> Parsed:
        raise NotImplementedError


class NumberField(ValueField):
    """`mark` is the decimal mark."""

    def __init__(self, sheet: Sheet, position: int, mark: str, is_feature: bool = False) -> None:
        super().__init__(sheet, position)
        self._mark = mark
        self._is_feature = is_feature
        self._codes = set()
        for code in sheet.missing:
            with suppress(ValueError):  # a word, which the block has emptied already
                self._codes.add(number(code, ".", sheet.exact))

    def _parse(self, block: Block) -> Parsed:
        cells = block.cells[self.position]
        values = self._clean(cells)
        if values and (not self._codes or self._codes.isdisjoint(values)):
            return values, []
        return with_gaps([None if value in self._codes else value for value in self._each(block)])

    def _clean(self, cells: Sequence[str]) -> list[Value] | None:
        return None if self._sheet.exact else clean_numbers(cells, self._mark)

    def _each(self, block: Block) -> list[Value | None]:
        cells = block.cells[self.position]
        clean = self._clean([cell for cell in cells if cell not in MISSING_TEXT])
        if clean:
            values = iter(clean)
            return [None if cell in MISSING_TEXT else next(values) for cell in cells]
        found = []
        problems = {}
        for cell in cells:
            try:
                found.append(number(cell, self._mark, self._sheet.exact))
            except ValueError as problem:
                problems[cell] = str(problem)
        if problems:
            raise self._refusal(block, problems)
        return found

    def _refusal(self, block: Block, problems: dict[str, str]) -> DataError:
        """An error about the first faulty cell, with the remedies that mend all of the block's."""
        cells = block.cells[self.position]
        faults = {line: cell for line, cell in zip(block.lines, cells) if cell in problems}
        cell, problem = next(iter(problems.items()))
        remedies = remedies_for(faults, cells, self.name if self._is_feature else None)
        stuck = stuck_text(cell) or (2 * len(faults) > len(cells) and number_and_word(cell)[1])
        other = OTHER_MARK[self._mark]
        if stuck:
            problem = f"is not a number: it has {brief(stuck)} stuck to it"
        elif plain(cell, other) and not plain(cell, self._mark):
            problem = f"would need the decimal mark of --decimal {other}"
        return self._sheet.error(min(faults), self.position, cell, f"{problem}. {remedies}")


class DateField(ValueField):
    """`pattern` is that of `strptime`."""

    def __init__(self, sheet: Sheet, position: int, pattern: str) -> None:
        super().__init__(sheet, position)
        self.pattern = pattern
        self.column = DateColumn(self.name, SECONDS if date_formats.is_clock(pattern) else DAYS)

    def _parse(self, block: Block) -> Parsed:
        return with_gaps(list(map(self._value, block.lines, block.cells[self.position])))

    def _value(self, line: int, cell: str) -> Value | None:
        if is_missing(cell):
            return None
        try:
            return date_formats.value(cell, self.pattern)
        except ValueError:
            raise self._sheet.error(line, self.position, cell, date_formats.UNKNOWN_FORM) from None


class CategoryField:
    """`missing` are the texts that are no levels. `respell` makes one level of several texts."""

    def __init__(
        self, column: CategoryColumn, position: int, respell: Callable[[str], str] | None
    ) -> None:
        self.column = column
        self.name = column.name
        self.position = position
        self.missing = {""}
        self._respell = respell

    def read(self, block: Block) -> list[str]:
        """Each row's level. The reference holds the place of any other text."""
        known = set(self.column.levels)
        return [text if text in known else self.column.levels[0] for text in self.texts(block)]

    def texts(self, block: Block) -> list[str]:
        texts = block.texts(self.position)
        if self._respell is None:
            return texts
        levels = {text: self._respell(text) for text in set(texts)}
        return [levels[text] for text in texts]

    def gaps(self, block: Block) -> list[int]:
        return [i for i, text in enumerate(block.texts(self.position)) if text in self.missing]


def with_gaps(found: list[Value | None]) -> Parsed:
    values = [0.0 if value is None else value for value in found]
    return values, [i for i, value in enumerate(found) if value is None]


def remedies_for(faults: dict[int, str], cells: Sequence[str], feature: str | None) -> str:
    """How to get past the `faults` among a column's `cells`, with the likeliest remedy first.

    The faults are by line. `feature` names the column, if it can be categories or be left out.
    """
    codes = list(dict.fromkeys(map(str.strip, faults.values())))
    options = []
    if len(codes) <= MOST_CODES and all(map(_may_be_code, codes)):
        options.append(f"{advice('--missing', ','.join(codes))} if that means no value")
    if 2 * len(faults) <= len(cells):
        options.append(f"{skip_advice(faults)} to leave such rows out")
    fix = "Remove such text" if all(map(stuck_text, codes)) else "Correct it"
    if feature is None:
        return ", or pass ".join([fix, *options]) + "."
    levels = len(set(cells))
    as_levels = f"{advice('--categorical', feature)} if these are categories"
    left_out = f"{advice('--exclude', feature)} to leave the column out"
    # Levels are few, or are like 3+ and 136A. Many different faults are no typos either.
    is_coded = codes[0][0].isdigit() or (levels <= FEW_LEVELS and len(faults) > 1)
    if is_coded and not are_names(levels, len(cells)):
        return f"Pass {', or '.join([as_levels, *options, left_out])}. Otherwise, {fix.lower()}."
    options.insert(0 if len(codes) > 2 else len(options), left_out)
    return f"{fix}, or pass {', or '.join([*options, as_levels])}."


def _may_be_code(text: str) -> bool:
    can_be_typed = text.isprintable() and "," not in text and len(text) < LONGEST_CODE
    return can_be_typed and not (is_number(text) or stuck_text(text))


def numeric_level(text: str) -> str:
    """With it, 1.0 and 1 are one level."""
    numbers = clean_numbers([text], ".")
    return level_of(numbers[0]) if numbers else text


def are_plainly_spelled(levels: list[str]) -> bool:
    """Whether a model with these levels cannot have told 1.0 from 1."""
    return levels == list(map(numeric_level, levels))
