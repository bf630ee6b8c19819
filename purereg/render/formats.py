"""A document written as plain text, Markdown, LaTeX or HTML. A user's text stays text in each."""

import re
from textwrap import fill
from typing import Any

from purereg.render.document import BAR, HEADING, Cells, Document
from purereg.text import as_markup, table

FRACTION, POWER = r"(\d+)/(\d+)", r"e\+?(-?\d+)"
MARKDOWN = {"<": "&lt;", ">": "&gt;", "&": "&amp;", **{c: "\\" + c for c in "\\`*_[]#|$~!"}}
# What pdflatex needs, with no package, for the symbols of an explanation and for its own marks.
SYMBOLS = r"ᵀ^T ⁻^- ¹^1 ²^2 ᵢ_i ⱼ_j −- λ\lambda ←\gets ↔\leftrightarrow ÷\div ·\cdot ×\times ±\pm"
SYMBOLS += r" ≤\le ‖\| √\surd …\cdots ⋮\vdots << >> ||"
LATEX = {symbol[0]: rf"\({symbol[1:]}\)" for symbol in SYMBOLS.split()}
LATEX |= {c: rf"\texttt{{\symbol{{{ord(c)}}}}}" for c in '\\^~"`'}
LATEX |= {c: "\\" + c for c in "{}$&#_%"}
LATEX |= {c: f"{{{c}}}" for c in "[*àáâãäåæçèéêëìíîïñòóôõöøùúûüßÄÅÉÖØÜ°µ"}  # [ or * would join a \\


class Explanation(str):
    """The working as a string. `text` and `markdown` hold those forms; Jupyter shows the second."""

    text: str
    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown


def explanation(page: Document, format: str) -> Explanation:
    result = Explanation(written(page, format))
    result.text, result.markdown = written(page, "text"), written(page, "markdown")
    return result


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
