"""What a document is made of. Numbers are already text here, and nothing is yet escaped."""

from dataclasses import dataclass
from typing import Union

Cells = list[list[str]]

MORE_COLUMNS = "…"
MORE_ROWS = "⋮"


@dataclass
class Heading:
    text: str


@dataclass
class Paragraph:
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


@dataclass
class Steps:
    """Small tableaux that flow side by side and wrap, in the formats that allow it."""

    tableaux: list[Tableau]


Block = Union[Heading, Paragraph, Grid, Tableau, Steps]
