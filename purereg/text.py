"""Numbers, equations and tables as plain text, on any interpreter."""

from .runtime import Floats


def number(value: "float | None", digits: int = 6) -> str:
    """Significant digits, so that a small number never prints as 0."""
    return "undefined" if value is None else ("%." + str(digits) + "g") % (value + 0.0)


def printable(name: str) -> str:
    """A user's text without the control characters that would break a line or drive a terminal."""
    return "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in name)


def as_markup(text: str) -> str:
    """A user's text, safe inside SVG or HTML."""
    from html import escape

    return escape("".join(c if c.isprintable() else " " for c in text))


def preformatted(text: str) -> str:
    return "<pre>" + "\n".join(map(as_markup, text.split("\n"))) + "</pre>"


def equation(target: str, names: list[str], values: Floats, digits: int) -> str:
    """target = a + b * name …, over several lines if it is long. An empty name is the constant."""
    lines = [printable(target) + " ="]
    sign = ""
    for name, value in zip(names, values):
        if value:
            part = " " + ("- " if value < 0 and sign else "-" if value < 0 else sign)
            part += number(abs(value), digits) + (" * " + printable(name) if name else "")
            if len(lines[-1]) + len(part) > 96:
                lines.append("   ")
            lines[-1] += part
            sign = "+ "
    return "\n".join(lines) + ("" if sign else " 0")


def table(rows: list[list[str]], align: str = "") -> list[str]:
    """Lines of padded cells. `align` has l or r for each column; by default l, then r."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(len(row[j]) for row in rows) for j in range(len(rows[0]))]
    align = align or "l" + "r" * len(widths)
    return [
        "  ".join(
            cell + " " * (width - len(cell)) if side == "l" else " " * (width - len(cell)) + cell
            for cell, width, side in zip(row, widths, align)
        ).rstrip()
        for row in rows
    ]
