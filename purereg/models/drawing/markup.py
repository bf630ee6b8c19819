"""Text and tables as HTML. A user's text stays text."""

from collections.abc import Sequence
from html import escape


def as_markup(text: str) -> str:
    """A user's text, safe inside SVG or HTML."""
    return escape("".join(c if c.isprintable() else " " for c in text))


def paragraphs(texts: Sequence[str]) -> str:
    return "".join(f"<p>{as_markup(text)}</p>" for text in texts)


def preformatted(text: str) -> str:
    return "<pre>" + "\n".join(map(as_markup, text.split("\n"))) + "</pre>"


def html_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """`header` may be empty. Each row's first cell names it."""
    lines = [_row(header, "<th>")] if header else []
    lines += [_row(row, "<td>") for row in rows]
    # On a narrow screen, a page can let the div scroll.
    return "<div><table>" + "\n".join(lines) + "</table></div>"


def _row(cells: Sequence[str], later_tag: str) -> str:
    """HTML closes cells and rows by itself."""
    return "<tr><th>" + later_tag.join(map(as_markup, cells))
