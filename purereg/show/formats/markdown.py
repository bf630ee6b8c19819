"""Markdown, with matrices in the LaTeX that Jupyter and GitHub draw."""

from ..document import Grid, Tableau
from .base import Format
from .latex import array

ESCAPES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
ESCAPES |= {mark: "\\" + mark for mark in "\\`*_[]#|$~!"}


class Markdown(Format):
    def heading(self, text: str) -> str:
        return "### " + _escaped(text)

    def paragraph(self, text: str) -> str:
        return _escaped(text)

    def grid(self, grid: Grid) -> str:
        header = list(map(_escaped, grid.header))
        alignment = ["---"] + ["--:"] * (len(header) - 1)
        rows = [list(map(_escaped, row)) for row in grid.rows]
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, alignment, *rows])

    def tableau(self, tableau: Tableau) -> str:
        return f"{_escaped(tableau.caption)}\n\n$$\n{array(tableau)}\n$$"


def _escaped(text: str) -> str:
    return "".join(ESCAPES.get(character, character) for character in text)
