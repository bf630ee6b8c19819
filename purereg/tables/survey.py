"""What the columns hold. The first rows settle most of it; the file is scanned for the rest."""

from __future__ import annotations

from purereg.errors import DataError
from purereg.inputs import brief
from purereg.runtime import TYPE_CHECKING
from purereg.tables.cells import (
    MISSING_TEXT,
    OTHER_MARK,
    clean_numbers,
    is_date,
    is_missing,
    is_number,
    plain,
)
from purereg.tables.layout import UNITS

if TYPE_CHECKING:
    from collections.abc import Sequence

    from purereg.tables.sheet import Sheet

MAX_LEVELS = 500
NAMES_SHARE = 0.8  # text with more distinct cells than this is names, not categories
SAMPLE_CELLS = 100
# The last three complete the sentence "Column x is left out: it holds ...".
NUMBERS, LEVELS, DATES, NAMES, NOTHING = "numbers", "categories", "dates", "names", "no values"


class Column:
    def __init__(self, position: int, name: str) -> None:
        self.position = position
        self.name = name
        self.kind = NOTHING
        self.missing = MISSING_TEXT  # the cells that are not levels
        self.levels: list[str] = []
        self.lines: dict[str, int] = {}  # where each distinct text first stands
        self.count = 0  # of the cells that are not missing

    def tally(self, lines: Sequence[int], cells: Sequence[str]) -> None:
        stripped = list(map(str.strip, cells))
        distinct = set(stripped)
        if not distinct.issubset(self.lines):
            self.lines = dict(zip(reversed(stripped), reversed(lines))) | self.lines
        self.count += len(cells) - sum(map(stripped.count, distinct & self.missing))
        self.levels = sorted(self.lines.keys() - self.missing)


def is_quantity(cell: str) -> bool:
    """A number, perhaps with a unit, so that "12 kg" is refused and does not become a level."""
    text = cell.strip().lower()
    amount = text.rstrip("abcdefghijklmnopqrstuvwxyz°")
    return is_number(amount if text[len(amount) :] in UNITS else cell)


def kind_of(cells: Sequence[str]) -> str:
    """NUMBERS or DATES if at least half the first values are; else LEVELS, or NOTHING."""
    if clean_numbers(cells[:SAMPLE_CELLS], "."):
        return NUMBERS
    present = [cell for cell in cells[:SAMPLE_CELLS] if not is_missing(cell)]
    present = present or [cell for cell in cells if not is_missing(cell)][:SAMPLE_CELLS]
    for kind, test in (NUMBERS, is_quantity), (DATES, is_date):
        if present and 2 * sum(map(present.count, filter(test, set(present)))) >= len(present):
            return kind
    return LEVELS if present else NOTHING


def find_kinds(sheet: Sheet, columns: list[Column]) -> None:
    """Judge each column by the first block in which it has values."""
    for _, cells in sheet.blocks():
        for column in columns:
            column.kind = kind_of(cells[column.position])
        columns = [column for column in columns if column.kind == NOTHING]
        if not columns:
            return


def find_levels(sheet: Sheet, columns: list[Column], asked: set[int]) -> None:
    """Collect the levels of text columns, and tell names from categories."""
    unfinished = columns
    for lines, cells in sheet.blocks() if columns else ():
        for column in unfinished:
            column.tally(lines, cells[column.position])
        for column in unfinished:
            if len(column.levels) > MAX_LEVELS:
                _judge(sheet, column, column.position in asked)
        unfinished = [column for column in unfinished if column.kind == LEVELS]
        if not unfinished:
            break
    for column in unfinished:
        _judge(sheet, column, column.position in asked)


def _judge(sheet: Sheet, column: Column, asked: bool) -> None:
    levels, j = column.levels, column.position
    numbers = [] if j in sheet.literal else list(filter(is_number, levels))
    distinct = len(levels) > max(1, NAMES_SHARE * column.count)
    if distinct and not asked and 2 * len(numbers) < len(levels):
        column.kind = NAMES
    elif numbers:
        word = min((cell for cell in levels if not is_number(cell)), key=column.lines.__getitem__)
        raise sheet.error(
            column.lines[word],
            j,
            word,
            f"is not a number, but {brief(numbers[0])} on line {column.lines[numbers[0]]} is. "
            f"Correct it, or pass --categorical {column.name} if these are categories.",
        )
    elif len(levels) > MAX_LEVELS:
        raise DataError(
            f"column {column.name} has more than the limit of {MAX_LEVELS} different texts. "
            "Group them, or leave the column out with --features."
        )


def find_mark(sheet: Sheet, positions: list[int]) -> str:
    """The decimal mark, from the first block with numbers that only one mark can explain."""
    separator = sheet.layout.separator
    doubtful: dict[str, tuple[int, int, str]] = {}
    contested = False
    for lines, columns in sheet.blocks():
        texts = {j: "".join(columns[j]) for j in positions}
        if separator == "," and not doubtful and not any("," in text for text in texts.values()):
            return "."
        votes = {".": 0, ",": 0}
        # Outside semicolon files the point is the default, so only a comma can change the answer.
        points_matter = separator == ";" or set(doubtful) != {"."}
        for j in (j for j in positions if "," in texts[j] or (points_matter and "." in texts[j])):
            enough = sum(votes.values()) + 10
            for line, cell in zip(lines, columns[j]):
                point, comma = plain(cell, "."), plain(cell, ",")
                if point and comma and point != comma:
                    doubtful.setdefault("." if "." in cell else ",", (line, j, cell))
                elif point != comma:
                    votes["." if point else ","] += 1
                    if sum(votes.values()) == enough:
                        break
        mark = max(votes, key=votes.__getitem__)
        # One or two cells may be typos: too few to multiply the doubtful ones by a thousand.
        usual = separator == "," and mark == "."
        if votes[mark] > (2 if OTHER_MARK[mark] in doubtful and not usual else 0):
            return mark
        contested = contested or any(votes.values())
    remedy = "Pass --decimal . or --decimal , to say which mark is the decimal one."
    if contested or "," in doubtful or (doubtful and separator == ";"):
        place = doubtful.get(",") or doubtful["."]
        raise sheet.error(*place, f"may have decimals or thousands. {remedy}")
    if doubtful and separator != ",":
        line, _, cell = doubtful["."]
        sheet.note(
            f"The point in {brief(cell.strip())} on line {line} is read as a decimal mark. "
            "If it marks thousands, pass --decimal ,"
        )
    return "."
