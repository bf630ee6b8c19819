"""A worked calculation, built up as a list of blocks. `formats` writes it out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Union

from ..errors import listing
from ..exact import Matrix, Number, Ratio, Vector, ratio
from ..models.text import printable

MORE_COLUMNS = "…"
MORE_ROWS = "⋮"
MOST_ROWS = 12
MOST_COLUMNS = 10
MOST_TABLE_ROWS = 24
LONGEST_DECIMAL = 15  # digits, which is all that a float can have been typed with
LONGEST_FRACTION = 21  # characters; past that, six digits say more. Among decimals, half of it


Cells = list[list[str]]


@dataclass
class Heading:
    text: str


@dataclass
class Grid:
    """A table."""

    header: list[str]
    rows: Cells


@dataclass
class Tableau:
    """One matrix, or several side by side, under a caption.

    A cell is a number such as -3, 1/3, 0.25 or 1.5e-30, or else MORE_COLUMNS or MORE_ROWS.
    """

    caption: str
    rows: Cells
    bars: list[int]  # the columns that have a bar on their left


# A str is a paragraph. Tableaux that follow one another are one block, and may share a line.
Block = Union[Heading, str, Grid, list[Tableau]]


class Document:
    """In its `blocks`, numbers are already text, and nothing is yet escaped.

    `fractions` allows 1/3 in place of 0.333333.

    If the rows of numbers that were `given` have decimals, then 0.5 is preferred to 1/2.
    A `brief` document is an answer key: it has one heading, and only the main steps.
    """

    def __init__(self, given: Matrix, brief: bool = False) -> None:
        self.brief = brief
        self.fractions = True
        self.decimals = any(top % bottom for row in given for top, bottom in map(ratio, row))
        self.blocks: list[Block] = []

    def number(self, value: Number) -> str:
        """The exact value if that is short enough to check by hand, and otherwise six digits."""
        exact = Ratio.of(as_typed(value)).reduced()
        top, bottom = ratio(exact)
        if self.decimals or not self.fractions:
            decimal = to_decimal(exact, LONGEST_DECIMAL)
            if decimal.as_integer_ratio() == (top, bottom):
                return f"{decimal:g}"
        # The size is checked first, since Python refuses to print a huge integer.
        if self.fractions and max(abs(top), bottom) < 10**LONGEST_FRACTION:
            fraction = f"{top}/{bottom}".removesuffix("/1")
            longest = LONGEST_FRACTION // 2 if self.decimals else LONGEST_FRACTION
            if len(fraction) <= longest:
                return fraction
        return f"{to_decimal(exact, 6):g}"

    def vector(self, values: Vector) -> str:
        return f"({listing(list(map(self.number, values)), MOST_TABLE_ROWS)})"

    def section(self, text: str) -> None:
        """A heading that a brief document does without."""
        if not self.brief:
            self.heading(text)

    def heading(self, text: str) -> None:
        self.blocks.append(Heading(printable(text)))

    def say(self, text: str) -> None:
        """In a brief document, sentences that follow one another share a paragraph."""
        if self.brief and self.blocks and isinstance(self.blocks[-1], str):
            self.blocks[-1] += " " + printable(text)
        else:
            self.paragraph(text)

    def paragraph(self, text: str) -> None:
        self.blocks.append(printable(text))

    def table(self, header: Sequence[str], rows: Sequence[Iterable[str | Number]]) -> None:
        cells = [list(map(self._cell, row)) for row in rows[:MOST_TABLE_ROWS]]
        if len(rows) > MOST_TABLE_ROWS:
            cells.append([MORE_ROWS] * len(header))
        self.blocks.append(Grid(list(map(printable, header)), cells))

    def matrix(self, caption: str, *parts: Matrix | Vector, height: int = 0) -> None:
        """Matrices or vectors side by side. They may be the first rows of `height`."""
        height = height or len(parts[0])
        shown_rows = height if height <= MOST_ROWS else MOST_ROWS // 2
        shown_columns = MOST_COLUMNS if len(parts) == 1 else MOST_COLUMNS // 2
        rows: Cells = [[] for _ in range(shown_rows)]
        bars = []
        for part in parts:
            if rows[0]:
                bars.append(len(rows[0]))
            for row, entry in zip(rows, part):
                values = entry if isinstance(entry, Sequence) else [entry]
                row.extend(map(self.number, values[:shown_columns]))
                if len(values) > shown_columns:
                    row.append(MORE_COLUMNS)
        if shown_rows < height:
            rows.append([MORE_ROWS] * len(rows[0]))
        tableau = Tableau(printable(caption), rows, bars)
        if self.blocks and isinstance(self.blocks[-1], list):
            self.blocks[-1].append(tableau)
        else:
            self.blocks.append([tableau])

    def _cell(self, value: str | Number) -> str:
        return printable(value) if isinstance(value, str) else self.number(value)


def to_decimal(value: Ratio, digits: int) -> Decimal:
    """So many significant digits, even past a float's range, as determinants often are."""
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(*ratio(value))


def as_typed(value: Number) -> Number:
    """0.1 as one tenth, not as the float nearest to it."""
    return Decimal(repr(float(value))) if isinstance(value, float) else value
