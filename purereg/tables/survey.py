"""What the columns hold. The first rows settle most of it; the file is scanned for the rest."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse, islice

from ..errors import DataError
from ..inputs.named import MAX_LEVELS, are_names
from . import dates
from .cells import OTHER_MARK, clean_numbers, is_missing, is_number, plain
from .column import DATES, LEVELS, NAMES, NOTHING, NUMBERS, Column
from .layout import UNITS
from .sheet import Sheet, advice

SAMPLE_CELLS = 100
LABELS = r"row.?(names?|id|num|number|index)?|index|idx|obs|record|serial|unnamed: .*|level_0|#"


def is_row_label(name: str, cells: Sequence[str]) -> bool:
    """Whether the column is named as a label is, and holds distinct whole numbers."""
    last_word = "".join(re.findall("[A-Z]?[a-z]+|[A-Z]+", name)[-1:]).lower()
    if not (last_word in ("id", "no", "nr") or re.fullmatch(LABELS, name.lower())):
        return False
    present = [cell.strip().removesuffix(".0") for cell in cells if not is_missing(cell)]
    return all(map(str.isdecimal, present)) and len(set(present)) == len(present) > 1


def is_quantity(cell: str) -> bool:
    """A number, perhaps with a unit, so that "12 kg" is refused and does not become a level."""
    text = cell.strip().lower()
    amount = text.rstrip("abcdefghijklmnopqrstuvwxyz°")
    return is_number(amount if text[len(amount) :] in UNITS else cell)


def kind_of(cells: Sequence[str], column: Column) -> str:
    """NUMBERS or DATES if at least half the first values are; else LEVELS, or NOTHING.

    Numbers such as 20240131 are dates only if all are, and only in a feature.
    """
    is_clean = clean_numbers(cells[:SAMPLE_CELLS], ".")
    sample = list(islice(cells if is_clean else filterfalse(is_missing, cells), SAMPLE_CELLS))
    if not sample:
        return NOTHING
    spelled = (dates.is_spelled(cell, column.sheet.date_formats) for cell in sample)
    if column.option == "--features" and all(spelled):
        return DATES
    for kind, test in (NUMBERS, is_quantity), (DATES, dates.is_date):
        if is_clean or 2 * sum(map(sample.count, filter(test, set(sample)))) >= len(sample):
            return kind
    return LEVELS


def find_kinds(sheet: Sheet, columns: list[Column]) -> None:
    """Judge each column by the first block in which it has values."""
    for block in sheet.blocks():
        for column in columns:
            column.kind = kind_of(block.cells[column.position], column)
        columns = [column for column in columns if column.kind == NOTHING]
        if not columns:
            return


def find_date_format(column: Column, clock: bool | None = None) -> None:
    """Set the pattern that fits the column's dates. Later rows may show if the day is first.

    `clock` says whether they must be clock times or must be dates.
    """
    sheet = column.sheet
    j = column.position
    rows = (row for block in sheet.blocks() for row in zip(block.lines, block.cells[j]))
    present = ((line, cell) for line, cell in rows if not is_missing(cell))
    line, first = next(present, (0, ""))
    patterns = dates.patterns_for(first, sheet.date_formats)
    patterns = [pattern for pattern in patterns if clock in (None, dates.is_clock(pattern))]
    while len(patterns) > 1 and (row := next(present, None)):
        patterns = [pattern for pattern in patterns if dates.fits(row[1], pattern)] or patterns
    if line and not patterns:
        raise sheet.error(line, j, first, dates.UNKNOWN_FORM)
    if len(dates.SWAPPABLE.intersection(patterns)) > 1:
        remedy = " or ".join(advice("--date-format", pattern) for pattern in patterns)
        raise sheet.error(line, j, first, f"may have the day or the month first. Pass {remedy}")
    column.date_format = patterns[0] if patterns else ""


def find_levels(sheet: Sheet, columns: list[Column], asked: set[int]) -> None:
    """Collect the levels of text columns, and tell names from categories."""
    for block in sheet.blocks() if columns else ():
        for column in columns:
            column.tally(block)
            if len(column.levels) > MAX_LEVELS:
                _judge(column, asked)
        columns = [column for column in columns if column.kind == LEVELS]
        if not columns:
            break
    for column in columns:
        _judge(column, asked)


def _judge(column: Column, asked: set[int]) -> None:
    levels = column.levels
    j = column.position
    suspect = [] if j in column.sheet.literal else levels
    numbers = list(filter(is_number, suspect))
    spellings = Counter(map(str.casefold, suspect))
    if are_names(len(levels), column.count) and j not in asked and 2 * len(numbers) < len(levels):
        column.kind = NAMES
    elif len(levels) > MAX_LEVELS:
        remedy = f"Group them, or pass {advice('--exclude', column.name)}"
        raise DataError(f"column {column.name} is over the limit of {MAX_LEVELS} levels. {remedy}")
    elif numbers:
        word = min(filterfalse(is_number, levels), key=column.lines.__getitem__)
        raise column.refusal(column.lines[word], word, f"is not a number, but {numbers[0]} is")
    elif twins := [word for word in suspect if spellings[word.casefold()] > 1]:
        word = max(twins, key=column.lines.__getitem__)
        raise column.refusal(column.lines[word], word, "differs from another level only in case")


def find_mark(sheet: Sheet, columns: list[Column]) -> str:
    """The decimal mark that the numbers need. It takes three of them to make 1,234 thousands."""
    separator = sheet.layout.separator
    positions = sorted(column.position for column in columns if column.kind == NUMBERS)
    votes = {".": 0, ",": 0}
    doubts: dict[str, tuple[int, int, str]] = {}  # for each mark, where it may be thousands
    for block in sheet.blocks():
        text = "".join("".join(block.cells[j]) for j in positions)
        if separator == "," and "," not in text and not doubts:
            return "."
        # Outside semicolon files the point is the default, so one doubtful point is enough to see.
        can_tell = "," in text or ("." in text and (separator == ";" or set(doubts) != {"."}))
        cells = ((row[0], j, row[1]) for j in positions for row in zip(block.lines, block.cells[j]))
        for place in cells if can_tell else ():
            point = plain(place[2], ".")
            comma = plain(place[2], ",")
            if point and comma and point != comma:
                doubts.setdefault("." if "." in place[2] else ",", place)
            elif point != comma:
                votes["." if point else ","] += 1
                if max(votes.values()) > 10:
                    break
        mark = max(votes, key=votes.__getitem__)
        if votes[mark] > (2 if OTHER_MARK[mark] in doubts and separator + mark != ",." else 0):
            return mark
    if doubts and (any(votes.values()) or "," in doubts or separator == ";"):
        remedy = "Pass --decimal . or --decimal , to say which mark is the decimal one."
        raise sheet.error(*min(doubts.values()), f"may have decimals or thousands. {remedy}")
    if doubts and separator != ",":
        sheet.note(f"{doubts['.'][2]} is read as a decimal. If it is thousands, pass --decimal ,")
    return "."
