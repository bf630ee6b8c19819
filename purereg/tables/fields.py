"""A field reads one column of a file, a block at a time: as numbers, dates or levels.

`column` says what a model makes of it. `read` gives a cell for each row, and `gaps` the rows where
that cell only holds a place.
"""

from __future__ import annotations

from collections.abc import Collection

from ..errors import DataError, brief
from ..models.data.coding import level_of
from ..models.data.columns import DAYS, SECONDS, CategoryColumn, DateColumn, NumberColumn
from ..runtime import TYPE_CHECKING
from . import date_formats
from .body import Block
from .cells import MISSING_TEXT, OTHER_MARK, clean_numbers, is_missing, number, plain, stuck_text
from .options import advice, skip_advice
from .sheet import Sheet

if TYPE_CHECKING:
    from typing import Union

    from .cells import Value

    Field = Union["NumberField", "DateField", "CategoryField"]

MOST_CODES = 5  # in advice to name them in --missing
LONGEST_CODE = 20


class NumberField:
    """`mark` is the decimal mark. With `may_be_levels`, a refusal offers --categorical."""

    def __init__(self, sheet: Sheet, position: int, mark: str, may_be_levels: bool = False) -> None:
        self.position = position
        self.name = sheet.names[position]
        self.column = NumberColumn(self.name)
        self._sheet = sheet
        self._mark = mark
        self._may_be_levels = may_be_levels
        numeric_codes = [code for code in sheet.missing if clean_numbers([code], ".")]
        self._codes = {number(code, ".", sheet.exact) for code in numeric_codes}

    def read(self, block: Block) -> list[Value]:
        return self._values_and_gaps(block)[0]

    def gaps(self, block: Block) -> list[int]:
        return self._values_and_gaps(block)[1]

    def _values_and_gaps(self, block: Block) -> tuple[list[Value], list[int]]:
        if self not in block.cache:
            cells = block.cells[self.position]
            values = None if self._sheet.exact else clean_numbers(cells, self._mark)
            if values and (not self._codes or self._codes.isdisjoint(values)):
                block.cache[self] = (values, [])
            else:
                found = [None if value in self._codes else value for value in self._parse(block)]
                block.cache[self] = _with_gaps(found)
        return block.cache[self]

    def _parse(self, block: Block) -> list[Value | None]:
        cells = block.cells[self.position]
        exact = self._sheet.exact
        present = [cell for cell in cells if cell not in MISSING_TEXT]
        clean = None if exact else clean_numbers(present, self._mark)
        if clean is not None:
            values = iter(clean)
            return [None if cell in MISSING_TEXT else next(values) for cell in cells]
        found = []
        problems = {}
        for cell in cells:
            try:
                found.append(number(cell, self._mark, exact))
            except ValueError as problem:
                problems[cell] = str(problem)
        if problems:
            raise self._refusal(block, problems)
        return found

    def _refusal(self, block: Block, problems: dict[str, str]) -> DataError:
        """An error about the first faulty cell, with the remedies that mend all of the block's."""
        cells = block.cells[self.position]
        faults = {line: cell for line, cell in zip(block.lines, cells) if cell in problems}
        cell = faults[min(faults)]
        problem = problems[cell]
        remedies = remedies_for(faults, self.name if self._may_be_levels else None)
        other = OTHER_MARK[self._mark]
        if plain(cell, other) and not plain(cell, self._mark):
            problem = f"has {brief(other)}, but the decimal mark is {brief(self._mark)}"
            remedies = remedies[:1]
            if all(plain(each, other) or is_missing(each) for each in cells):
                remedies.append(f"--decimal {other} if that is the file's decimal mark")
        elif stuck_text(cell):
            problem = f"is not a number: it has {brief(stuck_text(cell))} stuck to it"
        complaint = f"{problem}. Correct it, or pass {', or '.join(remedies)}."
        return self._sheet.error(min(faults), self.position, cell, complaint)


class DateField:
    """`pattern` is that of `strptime`."""

    def __init__(self, sheet: Sheet, position: int, pattern: str) -> None:
        self.position = position
        self.name = sheet.names[position]
        self.pattern = pattern
        self.column = DateColumn(self.name, SECONDS if date_formats.is_clock(pattern) else DAYS)
        self._sheet = sheet

    def read(self, block: Block) -> list[Value]:
        if self not in block.cache:
            rows = zip(block.lines, block.cells[self.position])
            block.cache[self] = _with_gaps([self._value(line, cell) for line, cell in rows])
        return block.cache[self][0]

    def gaps(self, block: Block) -> list[int]:
        self.read(block)
        return block.cache[self][1]

    def _value(self, line: int, cell: str) -> Value | None:
        if is_missing(cell):
            return None
        try:
            return date_formats.value(cell, self.pattern)
        except ValueError:
            raise self._sheet.error(line, self.position, cell, date_formats.UNKNOWN_FORM) from None


class CategoryField:
    """`missing` are the texts that are no levels. With `by_value`, 1.0 and 1 are one level."""

    def __init__(
        self, name: str, position: int, levels: list[str], missing: Collection[str], by_value: bool
    ) -> None:
        self.name = name
        self.position = position
        self.levels = levels
        self.missing = frozenset(missing)
        self.by_value = by_value
        self.column = CategoryColumn(name, levels)

    def with_levels(self, levels: list[str]) -> CategoryField:
        return CategoryField(self.name, self.position, levels, self.missing, self.by_value)

    def read(self, block: Block) -> list[str]:
        """Each row's level. The reference holds the place of any other text."""
        texts = self.texts(block)
        known = set(self.levels)
        if known.issuperset(texts):
            return texts
        return [text if text in known else self.levels[0] for text in texts]

    def texts(self, block: Block) -> list[str]:
        texts = block.texts(self.position)
        if not self.by_value:
            return texts
        levels = {text: numeric_level(text) for text in set(texts)}
        return [levels[text] for text in texts]

    def gaps(self, block: Block) -> list[int]:
        texts = block.texts(self.position)
        if self.missing.isdisjoint(texts):
            return []
        return [i for i, text in enumerate(texts) if text in self.missing]


def _with_gaps(found: list[Value | None]) -> tuple[list[Value], list[int]]:
    values = [0.0 if value is None else value for value in found]
    return values, [i for i, value in enumerate(found) if value is None]


def remedies_for(faults: dict[int, str], feature: str | None) -> list[str]:
    """The options that get past these cells, which are by line. `feature` names their column."""
    remedies = [f"{skip_advice(faults)} to leave such rows out"]
    codes = list(dict.fromkeys(cell.strip() for cell in faults.values()))
    if len(codes) <= MOST_CODES and all("," not in c and len(c) < LONGEST_CODE for c in codes):
        remedies.append(advice("--missing", ",".join(codes)) + " if that stands for no value")
    if feature is not None:
        remedies.append(advice("--categorical", feature) + " if these are categories")
    return remedies


def numeric_level(text: str) -> str:
    numbers = clean_numbers([text], ".")
    return level_of(numbers[0]) if numbers else text
