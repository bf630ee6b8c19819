"""A worked calculation as a list of blocks, which `formats` writes out."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from purereg.exact import Ratio, ratio
from purereg.runtime import Any, Matrix
from purereg.text import printable

HEADING, PARAGRAPH, TABLE, MATRIX = range(4)
BAR, MORE_COLUMNS, MORE_ROWS = "|", "…", "⋮"  # the cells of a matrix that are not numbers
MOST_ROWS, MOST_COLUMNS, MOST_TABLE_ROWS = 12, 10, 24
LONGEST_DECIMAL = 15  # digits, which is all that a float can have been typed with
LONGEST_FRACTION = 21  # characters; past that, six digits say more. Among decimals, half of it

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
        (top, bottom), decimal = ratio(value), to_decimal(value, LONGEST_DECIMAL)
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
