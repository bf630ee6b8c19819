"""Plain text, for a terminal."""

from textwrap import fill

from ...models.text import LINE_WIDTH, table
from ..document import Grid, Tableau
from .base import Format

INDENT = "    "


class PlainText(Format):
    def heading(self, text: str) -> str:
        return text + "\n" + "-" * len(text)

    def paragraph(self, text: str) -> str:
        return fill(text, LINE_WIDTH)

    def grid(self, grid: Grid) -> str:
        return "\n".join(INDENT + line for line in table([grid.header, *grid.rows]))

    def tableau(self, tableau: Tableau) -> str:
        lines = [f"{INDENT}[ {line} ]" for line in aligned_rows(tableau)]
        return "\n".join([self.paragraph(tableau.caption), *lines])


def aligned_rows(tableau: Tableau) -> list[str]:
    lines = [""] * len(tableau.rows)
    for j, column in enumerate(zip(*tableau.rows)):
        width = max(map(len, column))
        gap = " | " if j in tableau.bars else "  "
        for i, cell in enumerate(column):
            if j:
                lines[i] += gap
            lines[i] += cell.rjust(width)
    return lines
