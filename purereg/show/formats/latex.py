"""A LaTeX fragment that needs no package.

Without a package nothing can be scaled to fit. So widths are estimated here, in ems. What is too
wide for a line is set in small type, and what is still too wide is continued on the next line.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..document import MORE_COLUMNS, MORE_ROWS, Document, Grid, Heading, Tableau
from .base import Format, filled
from .latex_text import LONGEST_WORD, ems, escaped

# The narrowest line of the article class at 10, 11 or 12 points, in ordinary and in small type.
LINE = 32.5
SMALL_LINE = 38.5

# What OPENING puts between columns, 6 and 10 points, in ems of the smallest type.
MATRIX_GAP = 0.75
TABLE_GAP = 1.25
STEP_GAP = 1.5
BRACKETS = 1.8
DIGIT = 0.5
SMALL_DIGIT = 0.44  # in a fraction or a power
OTHER_WIDTHS = {".": 0.28, "-": 0.78, MORE_COLUMNS: 1.2}

# Ragged lines never overflow for want of a place to hyphenate. The group keeps it all local.
OPENING = r"""\par\begingroup\raggedright
\setlength{\parskip}{\medskipamount}\setlength{\lineskip}{4pt}
\setlength{\arraycolsep}{3pt}\setlength{\tabcolsep}{5pt}"""
CLOSING = r"\par\endgroup"
TALL_ROWS = r"\renewcommand{\arraystretch}{1.5}"  # or fractions would touch
KEEP_WITH_NEXT = r"\par\nopagebreak"
CONTINUED = r"\emph{continued:}"


class Latex(Format):
    def document(self, document: Document) -> str:
        """A brief one is all in small type, and its text is set beside tableaux that are narrow."""
        if not document.brief:
            return "\n\n".join([OPENING, super().document(document), CLOSING])
        parts: list[str] = []
        narrow = None
        for block in document.blocks:
            if isinstance(block, Heading):
                parts.append(rf"\medskip\textbf{{{escaped(block.text)}}}{KEEP_WITH_NEXT}")
            elif isinstance(block, str) and narrow:
                parts[-1] = _beside(narrow, block)
            else:
                parts.append(self.block(block))
            narrow = block if isinstance(block, list) and _leaves_room_for_text(block) else None
        return "\n\n".join([OPENING, r"\footnotesize", *parts, CLOSING])

    def heading(self, text: str) -> str:
        return rf"\subsection*{{{escaped(text)}}}"

    def paragraph(self, text: str) -> str:
        return escaped(text)

    def grid(self, grid: Grid) -> str:
        """Each piece of a table that is cut repeats the first column, which names the rows."""
        columns = zip(grid.header, *grid.rows)
        widths = [max(map(_cell_width, column)) + TABLE_GAP for column in columns]
        layout = ["l"] + ["r"] * (len(widths) - 1)
        for j, width in enumerate(widths):
            if width > LONGEST_WORD + TABLE_GAP and sum(widths) > SMALL_LINE:
                widths[j] = LONGEST_WORD + TABLE_GAP
                layout[j] = f"p{{{LONGEST_WORD}em}}"
        room = SMALL_LINE - widths[0]
        pieces = _cut(range(1, len(widths)), widths, room)
        tables = "\n\n".join(_tabular(grid, layout, [0, *piece]) for piece in pieces)
        return _small(tables) if sum(widths) > LINE else tables

    def tableau(self, tableau: Tableau) -> str:
        pieces = [_matrix(tableau, columns) for columns in _pieces(tableau)]
        matrix = f"\n\n{CONTINUED}{KEEP_WITH_NEXT}\n".join(pieces)
        return f"{escaped(tableau.caption)}{KEEP_WITH_NEXT}\n{matrix}"

    def tableaux(self, tableaux: list[Tableau]) -> str:
        """If they fit, each is a box, which LaTeX sets as it would a word in a paragraph."""
        if max(map(_box_width, tableaux)) > SMALL_LINE:
            return _small(super().tableaux(tableaux))
        return _small(_boxes(tableaux))


def array(tableau: Tableau, columns: Sequence[int] = ()) -> str:
    """These columns, or all of them. A side where the tableau goes on has no bracket."""
    count = len(tableau.rows[0])
    columns = columns or range(count)
    layout = "".join("|r" if j in tableau.bars else "r" for j in columns)
    body = r" \\ ".join(" & ".join(_math(row[j]) for j in columns) for row in tableau.rows)
    left = "[" if 0 in columns else "."
    right = "]" if count - 1 in columns else "."
    return rf"\left{left}\begin{{array}}{{{layout}}} {body} \end{{array}}\right{right}"


def _math(cell: str) -> str:
    latex = filled(cell, plain="%s", fraction=r"%s\frac{%s}{%s}", power=r"%s \cdot 10^{%s}")
    return latex.replace(MORE_COLUMNS, r"\cdots").replace(MORE_ROWS, r"\vdots")


def _math_width(cell: str) -> float:
    if "/" in cell:
        sign = OTHER_WIDTHS["-"] if cell.startswith("-") else 0
        longest = max(map(len, cell.removeprefix("-").split("/")))
        return sign + SMALL_DIGIT * longest + 0.3  # the bar has a little space at each end
    if "e" in cell:
        digits, power = cell.split("e")
        return _math_width(digits) + 2.1 + SMALL_DIGIT * len(power)  # 2.1 is for "· 10"
    return sum(OTHER_WIDTHS.get(character, DIGIT) for character in cell)


def _column_widths(tableau: Tableau) -> list[float]:
    return [max(map(_math_width, column)) + MATRIX_GAP for column in zip(*tableau.rows)]


def _box_width(tableau: Tableau) -> float:
    return max(sum(_column_widths(tableau)) + BRACKETS, ems(tableau.caption))


def _leaves_room_for_text(tableaux: list[Tableau]) -> bool:
    width = sum(_box_width(tableau) + STEP_GAP for tableau in tableaux)
    return width + LONGEST_WORD <= SMALL_LINE


def _cell_width(cell: str) -> float:
    """A number's width is known, which keeps a table of numbers from being cut too soon."""
    if set(cell) <= set("0123456789-./"):
        return _math_width(cell.replace("/", "0"))
    return ems(cell)


def _packed(groups: list[list[int]], widths: list[float], room: float) -> list[list[int]]:
    """The groups of columns in order, with as many in each piece as there is room for."""
    pieces: list[list[int]] = []
    for group in groups:
        if pieces and sum(widths[j] for j in pieces[-1] + group) <= room:
            pieces[-1] += group
        else:
            pieces.append(group)
    return pieces


def _cut(columns: range, widths: list[float], room: float) -> list[list[int]]:
    return _packed([[j] for j in columns], widths, room)


def _pieces(tableau: Tableau) -> list[list[int]]:
    """The columns for each line. A matrix is cut only if a line of its own is too short."""
    widths = _column_widths(tableau)
    room = SMALL_LINE - BRACKETS
    edges = [0, *tableau.bars, len(widths)]
    groups = []
    for start, end in zip(edges, edges[1:]):
        groups += _cut(range(start, end), widths, room)
    return _packed(groups, widths, room)


def _matrix(tableau: Tableau, columns: Sequence[int] = ()) -> str:
    has_fractions = any("/" in cell for row in tableau.rows for cell in row)
    spacing = TALL_ROWS if has_fractions else ""
    return rf"\({spacing}{array(tableau, columns)}\)"


def _small(latex: str) -> str:
    return f"{{\\footnotesize\n{latex}\\par}}"


def _box(tableau: Tableau) -> str:
    lines = rf"{escaped(tableau.caption)} \\[2pt] {_matrix(tableau)}"
    return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}} {lines} \end{{tabular}}"


def _boxes(tableaux: list[Tableau]) -> str:
    return f"\\hspace{{{STEP_GAP}em}}%\n".join(map(_box, tableaux))


def _beside(tableaux: list[Tableau], text: str) -> str:
    """The tableaux are measured in box 0, and the text gets the rest of the line."""
    boxes = rf"\sbox0{{{_boxes(tableaux)}\hspace{{{STEP_GAP}em}}}}"
    paragraph = rf"\parbox[t]{{\dimexpr\linewidth-\wd0\relax}}{{\raggedright {escaped(text)}}}"
    return rf"\leavevmode{boxes}\usebox0{paragraph}"


def _tabular(grid: Grid, layout: list[str], columns: list[int]) -> str:
    header, *rows = [
        " & ".join(escaped(row[j]) for j in columns) + r" \\" for row in [grid.header, *grid.rows]
    ]
    opening = rf"\begin{{tabular}}{{{''.join(layout[j] for j in columns)}}}"
    return "\n".join([opening, header, r"\hline", *rows, r"\end{tabular}"])
