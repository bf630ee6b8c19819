"""Numbers, equations and tables as plain text, on any interpreter."""

LINE_WIDTH = 96


def number(value: "float | None", digits: int = 6) -> str:
    """Significant digits, so that a small number never prints as 0."""
    if value is None:
        return "undefined"
    return ("%." + str(digits) + "g") % (value + 0.0)  # adding 0.0 turns −0.0 into 0.0


def printable(name: str) -> str:
    """A user's text without the control characters that would break a line or drive a terminal."""
    return "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in name)


def equation(target: str, names: list[str], values: list[float], digits: int) -> str:
    """target = a + b * name …, over several lines if it is long. An empty name is the constant."""
    terms: list[str] = []
    for name, value in zip(names, values):
        if not value:
            continue
        term = number(abs(value), digits)
        if name:
            term += " * " + printable(name)
        if terms:
            term = ("- " if value < 0 else "+ ") + term
        elif value < 0:
            term = "-" + term
        terms.append(term)
    lines = [printable(target) + " ="]
    for term in terms or ["0"]:
        if len(lines[-1]) + 1 + len(term) > LINE_WIDTH:
            lines.append("   ")
        lines[-1] += " " + term
    return "\n".join(lines)


def table(rows: list[list[str]], align: str = "") -> list[str]:
    """Lines of padded cells. `align` has l or r for each column; by default l, then r."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(len(row[j]) for row in rows) for j in range(len(rows[0]))]
    align = align or "l" + "r" * len(widths)
    lines = []
    for row in rows:
        cells = []
        for cell, width, side in zip(row, widths, align):
            padding = " " * (width - len(cell))  # boards have no ljust or rjust
            cells.append(cell + padding if side == "l" else padding + cell)
        lines.append("  ".join(cells).rstrip())
    return lines
