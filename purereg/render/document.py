"""A worked calculation, written once and read as text or as Markdown with LaTeX."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from purereg.exact import Ratio, ratio
from purereg.text import number, printable, table

MOST_ROWS, MOST_COLUMNS = 12, 11
LONGEST_FRACTION = 21  # characters; past that, six digits say more


class Explanation(str):
    """The working as a string. `text` and `markdown` hold both forms; Jupyter shows the second."""

    text: str
    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown


class Document:
    def __init__(self, fractions: bool) -> None:
        self.fractions = fractions
        self.text: list[str] = []
        self.markdown: list[str] = []

    def finished(self, as_markdown: bool) -> Explanation:
        text, markdown = "\n\n".join(self.text), "\n\n".join(self.markdown)
        result = Explanation(markdown if as_markdown else text)
        result.text, result.markdown = text, markdown
        return result

    def number(self, value: Any) -> str:
        """An exact fraction where the problem is small and the fraction is short."""
        numerator, denominator = ratio(Ratio.of(value).reduced())
        if max(abs(numerator), denominator) < 10**LONGEST_FRACTION:
            text = str(numerator) if denominator == 1 else f"{numerator}/{denominator}"
            if len(text) <= (LONGEST_FRACTION if self.fractions else 6 * (denominator == 1)):
                return text
        return approximate(Ratio(numerator, denominator))

    def heading(self, text: str) -> None:
        self.text.append(f"{text}\n{'-' * len(text)}")
        self.markdown.append(f"### {text}")

    def say(self, text: str) -> None:
        from textwrap import fill

        self.text.append(fill(printable(text), 96))
        self.markdown.append(_escaped(text))

    def table(self, header: list[str], rows: list[list[str]]) -> None:
        if len(rows) > 2 * MOST_ROWS:
            rows = rows[: 2 * MOST_ROWS] + [
                [f"… {len(rows) - 2 * MOST_ROWS} more"] + [""] * (len(header) - 1)
            ]
        self.text.append("\n".join("    " + line for line in table([header, *rows])))
        lines = [[_escaped(cell) for cell in row] for row in [header, *rows]]
        lines.insert(1, ["---"] + ["--:"] * (len(header) - 1))
        self.markdown.append("\n".join("| " + " | ".join(row) + " |" for row in lines))

    def matrix(self, label: str, *blocks: Sequence[Sequence[Any]], height: int = 0) -> None:
        """Blocks side by side, with bars between. They may be the first of `height` rows."""
        height = height or len(blocks[0])
        shown = height if height <= MOST_ROWS else MOST_ROWS // 2
        most = MOST_COLUMNS if len(blocks) == 1 else MOST_COLUMNS // 2
        parts = [
            [
                [self.number(v) for v in row[:most]] + ["…"] * (len(row) > most)
                for row in block[:shown]
            ]
            for block in blocks
        ]
        if shown < height:
            parts = [[*part, ["⋮"] * len(part[0])] for part in parts]
        columns = [table(part, "r" * len(part[0])) for part in parts]
        lines = ["    [ " + " | ".join(cells) + " ]" for cells in zip(*columns)]
        self.text.append("\n".join([printable(label), *lines]))
        layout = "|".join("r" * len(part[0]) for part in parts)
        body = r" \\ ".join(
            " & ".join(_latex(c) for part in row for c in part) for row in zip(*parts)
        )
        array = rf"\left[\begin{{array}}{{{layout}}} {body} \end{{array}}\right]"
        self.markdown.append(f"{_escaped(label)}\n\n$$\n{array}\n$$")


def approximate(value: Ratio) -> str:
    """Six digits, even past a float's range, as determinants often are."""
    if abs(value.exponent()) < 1000:
        return number(value.rounded())
    power = value.exponent() * 30103 // 100000
    mantissa = (value / 10**power if power > 0 else value * 10**-power).rounded()
    digits, extra = f"{mantissa:.5e}".split("e")
    return f"{digits}e{power + int(extra):+d}"


def _latex(cell: str) -> str:
    if "/" in cell:
        numerator, denominator = cell.lstrip("-").split("/")
        return "-" * cell.startswith("-") + rf"\frac{{{numerator}}}{{{denominator}}}"
    if "e" in cell:
        digits, power = cell.split("e")
        return rf"{digits} \cdot 10^{{{int(power)}}}"
    return {"…": r"\cdots", "⋮": r"\vdots"}.get(cell, cell)


def _escaped(text: str) -> str:
    """Column names must not become links, markup or mathematics."""
    special = {"<": "&lt;", ">": "&gt;", "&": "&amp;", **{c: "\\" + c for c in "\\`*_[]#|$~!"}}
    return "".join(special.get(c, c) for c in printable(text))
