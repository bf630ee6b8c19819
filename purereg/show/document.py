"""A worked calculation as a list of blocks, and its writing as text, Markdown, LaTeX or HTML.

A user's text stays text in each format.
"""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from textwrap import fill

from ..exact import Ratio, ratio
from ..runtime import Any, Matrix
from ..text import as_markup, printable, table

HEADING, PARAGRAPH, TABLE, MATRIX = range(4)
BAR = "|"
MORE_COLUMNS = "…"
MORE_ROWS = "⋮"  # the cells of a matrix that are not numbers
MOST_ROWS = 12
MOST_COLUMNS = 10
MOST_TABLE_ROWS = 24
LONGEST_DECIMAL = 15  # digits, which is all that a float can have been typed with
LONGEST_FRACTION = 21  # characters; past that, six digits say more. Among decimals, half of it

FRACTION = r"(\d+)/(\d+)"
POWER = r"e\+?(-?\d+)"
MARKDOWN = {"<": "&lt;", ">": "&gt;", "&": "&amp;", **{c: "\\" + c for c in "\\`*_[]#|$~!"}}
# What pdflatex needs, with no package, for the symbols of an explanation and for its own marks.
SYMBOLS = r"ᵀ^T ⁻^- ¹^1 ²^2 ᵢ_i ⱼ_j −- λ\lambda ←\gets ↔\leftrightarrow ÷\div ·\cdot ×\times ±\pm"
SYMBOLS += r" ≤\le ‖\| √\surd …\cdots ⋮\vdots << >> ||"
LATEX = {symbol[0]: rf"\({symbol[1:]}\)" for symbol in SYMBOLS.split()}
LATEX |= {c: rf"\texttt{{\symbol{{{ord(c)}}}}}" for c in '\\^~"`'}
LATEX |= {c: "\\" + c for c in "{}$&#_%"}
LATEX |= {c: f"{{{c}}}" for c in "[*àáâãäåæçèéêëìíîïñòóôõöøùúûüßÄÅÉÖØÜ°µ"}  # [ or * would join a \\

Cells = list[list[str]]


class Document:
    """Each block is a kind and its content: text, or rows of cells.

    `fractions` allows 1/3 in place of 0.333333. If the rows of numbers that were `given` have
    decimals, then 0.5 is preferred to 1/2.
    """

    def __init__(self, given: Matrix) -> None:
        self.fractions = True
        self.decimals = any(top % bottom for row in given for top, bottom in map(ratio, row))
        self.blocks: list[tuple[int, Any]] = []

    def number(self, value: Any) -> str:
        """The exact value if that is short enough to check by hand, and otherwise six digits."""
        value = Ratio.of(as_typed(value)).reduced()
        (top, bottom) = ratio(value)
        decimal = to_decimal(value, LONGEST_DECIMAL)
        if (self.decimals or not self.fractions) and decimal.as_integer_ratio() == (top, bottom):
            return f"{decimal:g}"
        if self.fractions and max(abs(top), bottom) < 10**LONGEST_FRACTION:
            fraction = f"{top}/{bottom}".removesuffix("/1")
            if len(fraction) <= LONGEST_FRACTION // (2 if self.decimals else 1):
                return fraction
        return f"{to_decimal(value, 6):g}"

    def heading(self, text: str) -> None:
        self.blocks.append((HEADING, text))

    def say(self, text: str) -> None:
        self.blocks.append((PARAGRAPH, printable(text)))

    def table(self, header: list[str], rows: list[Any]) -> None:
        """Cells are text or exact numbers."""
        if len(rows) > MOST_TABLE_ROWS:
            rows = [*rows[:MOST_TABLE_ROWS], [MORE_ROWS] * len(header)]
        cells = [[c if isinstance(c, str) else self.number(c) for c in row] for row in rows]
        self.blocks.append((TABLE, [list(map(printable, row)) for row in [header, *cells]]))

    def matrix(self, label: str, *parts: Any, height: int = 0) -> None:
        """Matrices or vectors side by side. They may be the first rows of `height`."""
        height = height or len(parts[0])
        widest = MOST_COLUMNS if len(parts) == 1 else MOST_COLUMNS // 2
        cells: Cells = [[] for _ in range(height if height <= MOST_ROWS else MOST_ROWS // 2)]
        for part in parts:
            for line, entry in zip(cells, part):
                row = entry if isinstance(entry, list) else [entry]
                line += [BAR] * bool(line) + [self.number(value) for value in row[:widest]]
                line += [MORE_COLUMNS] * (len(row) > widest)
        if len(cells) < height:
            cells.append([BAR if cell == BAR else MORE_ROWS for cell in cells[0]])
        self.say(label)
        self.blocks.append((MATRIX, cells))


def to_decimal(value: Ratio, digits: int) -> Decimal:
    """So many significant digits, even past a float's range, as determinants often are."""
    return Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(*ratio(value))


def as_typed(value: Any) -> Any:
    """0.1 as one tenth, not as the float nearest to it."""
    return Decimal(repr(float(value))) if isinstance(value, float) else value


def written(page: Document, format: str) -> str:
    writers = FORMATS[format]
    text = "\n\n".join(
        writers[kind].format(block, "-" * len(block)) if kind == HEADING else writers[kind](block)
        for kind, block in page.blocks
    )
    return text.replace("\n\n    [ ", "\n    [ ")  # in plain text, a matrix sits under its label


def _text_table(cells: Cells) -> str:
    return "\n".join("    " + line for line in table(cells))


def _text_matrix(cells: Cells) -> str:
    lines = table(cells, "r" * len(cells[0]))
    return "\n".join(f"    [ {line.replace(f' {BAR} ', BAR)} ]" for line in lines)


def _markdown_text(text: str) -> str:
    return "".join(MARKDOWN.get(c, c) for c in text)


def _markdown_table(cells: Cells) -> str:
    header, *rows = [list(map(_markdown_text, row)) for row in cells]
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def _latex_text(text: str) -> str:
    """A letter that LaTeX's standard fonts may lack is given by its number."""
    return "".join(LATEX.get(c, c if c.isascii() else f"(U+{ord(c):04X})") for c in text)


def _latex_table(cells: Cells) -> str:
    header, *rows = [" & ".join(map(_latex_text, row)) + r" \\" for row in cells]
    begin = rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}"
    return "\n".join([begin, header, r"\hline", *rows, r"\end{tabular}"])


def _array(cells: Cells) -> str:
    layout = "".join(BAR if cell == BAR else "r" for cell in cells[0])
    body = r" \\ ".join(" & ".join(cell for cell in row if cell != BAR) for row in cells)
    body = re.sub(POWER, r" \\cdot 10^{\1}", re.sub(FRACTION, r"\\frac{\1}{\2}", body))
    body = body.replace("…", r"\cdots").replace("⋮", r"\vdots")
    return rf"\left[\begin{{array}}{{{layout}}} {body} \end{{array}}\right]"


def _html_table(cells: Cells) -> str:
    header, *rows = ["<tr><td>" + "<td>".join(map(as_markup, row)) for row in cells]
    return f"<div><table>{header.replace('<td>', '<th>')}{''.join(rows)}</table></div>"


def _mathml_cell(cell: str) -> str:
    cell = re.sub(FRACTION, r"</mn><mfrac><mn>\1</mn><mn>\2</mn></mfrac><mn>", cell)
    cell = re.sub(POWER, r"×</mn><msup><mn>10</mn><mn>\1</mn></msup><mn>", cell)
    cell = f"<mtd><mn>{cell.replace('-', '−')}</mn></mtd>".replace("<mn></mn>", "")
    return '<mtd class="bar"></mtd>' if BAR in cell else cell


def _mathml(cells: Cells) -> str:
    """The style draws the brackets, since stretching them takes a font that a reader may lack."""
    rows = "".join(f"<mtr>{''.join(map(_mathml_cell, row))}</mtr>" for row in cells)
    width = len(table(cells)[0])  # in characters, so that print can shrink it to fit
    return f'<div><math style="--width: {width}"><mtable>{rows}</mtable></math></div>'


# For each format: a heading's template, then the writers of a paragraph, a table and a matrix.
FORMATS: dict[str, tuple[Any, ...]] = {
    "text": ("{}\n{}", lambda text: fill(text, 96), _text_table, _text_matrix),
    "markdown": ("### {}", _markdown_text, _markdown_table, lambda c: f"$$\n{_array(c)}\n$$"),
    "latex": (r"\subsection*{{{}}}", _latex_text, _latex_table, lambda c: rf"\[ {_array(c)} \]"),
    "html": ("<h3>{}</h3>", lambda text: f"<p>{as_markup(text)}</p>", _html_table, _mathml),
}
