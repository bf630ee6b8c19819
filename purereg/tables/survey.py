"""What the columns hold. The first rows settle most of it; the file is scanned for the rest."""

from __future__ import annotations

from collections import Counter
from itertools import filterfalse, islice

from ..errors import DataError
from ..models.data.coding import MAX_LEVELS
from ..models.data.guesses import (
    FEW_LEVELS,
    OTHER_MARK,
    SAMPLE_CELLS,
    are_dates,
    are_names,
    are_numbers,
    doubtful_levels,
    is_compact_date,
    is_date,
    is_number,
    is_row_label,
    plain,
)
from . import date_formats
from .body import Block, Body
from .cells import clean_numbers, is_blank, is_missing
from .fields import CategoryField, remedies_for
from .options import advice

# Each completes the sentence "Column x holds ...".
NUMBERS = "numbers"
CATEGORIES = "categories"
DATES = "dates"
LABELS = "row labels"
NAMES = "names"
NOTHING = "no values"


def kind_of(body: Body, position: int, is_feature: bool) -> str:
    """NUMBERS or DATES if at least half of the different values are; else CATEGORIES, or NOTHING.

    Numbers such as 20240131 are dates only if all are, and only in a feature.
    """
    values = sample(body, position)
    patterns = body.sheet.date_formats
    if not values:
        return NOTHING
    are_dated = (is_compact_date(v) or date_formats.has_format(v, patterns) for v in values)
    if is_feature and all(are_dated):
        return DATES
    if clean_numbers(values, "."):
        return NUMBERS
    words = filterfalse(is_number, values)
    if patterns and any(date_formats.has_format(word, patterns) for word in words):
        return DATES
    if are_numbers(values):
        return NUMBERS
    return DATES if are_dates(values) else CATEGORIES


def sample(body: Body, position: int) -> list[str]:
    """The first different values, from the first block that has any."""
    for block in body.blocks():
        cells = block.cells[position]
        values = list(map(str.strip, dict.fromkeys(cells[:SAMPLE_CELLS])))
        may_turn_to_words = len(values) <= FEW_LEVELS and not "".join(cells).isdigit()
        if may_turn_to_words or not clean_numbers(values, "."):
            different = map(str.strip, dict.fromkeys(cells))
            values = list(islice(filterfalse(is_blank, different), SAMPLE_CELLS))
        if values:
            return values
    return []


def has_row_labels(body: Body, position: int) -> bool:
    cells = next(body.blocks()).cells[position][:SAMPLE_CELLS]
    return is_row_label(body.sheet.names[position], cells)


def are_seasons(body: Body, position: int) -> bool:
    """Whether the dates are rather seasons, as 2012-13 shows. If they may be either, it refuses."""
    values = sample(body, position)
    if body.sheet.date_formats or not all(map(date_formats.is_season, values)):
        return False
    if not all(map(is_date, values)):
        return True
    name = body.sheet.names[position]
    as_months = f"--date-format %Y{values[0][4]}%m"
    remedy = f"Pass {advice('--categorical', name)} for seasons, or {as_months} for months."
    raise DataError(f"column {name}: {values[0]} may be a season or a month. {remedy}")


def check_date_format(body: Body) -> None:
    """Refuse a --date-format that no cell has, since the dates would be read as something else."""
    patterns = body.sheet.date_formats
    cells = (cell for j in range(len(body.sheet.names)) for cell in sample(body, j))
    if patterns and not any(date_formats.has_format(cell, patterns) for cell in cells):
        raise DataError(
            f"--date-format {patterns[0]} fits no cell in the first rows. Correct it or drop it. "
            "%Y is a year of four digits, %y one of two, %m a month and %d a day."
        )


def find_date_format(body: Body, position: int, clock: bool | None = None) -> str:
    """The pattern that fits the column's dates. Later rows may show if the day is first.

    `clock` says whether they must be clock times or must be dates.
    """
    sheet = body.sheet
    cells = (pair for block in body.blocks() for pair in zip(block.lines, block.cells[position]))
    present = ((line, cell) for line, cell in cells if not is_missing(cell))
    line, first = next(present, (0, ""))
    if not line:
        return date_formats.CLOCK if clock else date_formats.ISO
    patterns = date_formats.patterns_for(first, sheet.date_formats)
    patterns = [each for each in patterns if clock in (None, date_formats.is_clock(each))]
    if not patterns:
        raise sheet.error(line, position, first, date_formats.UNKNOWN_FORM)
    for _, cell in present:
        if len(patterns) == 1:
            break
        patterns = [each for each in patterns if date_formats.fits(cell, each)] or patterns
    if len(date_formats.SWAPPABLE.intersection(patterns)) > 1:
        remedy = " or ".join(advice("--date-format", pattern) for pattern in patterns)
        complaint = f"may have the day or the month first. Pass {remedy}"
        raise sheet.error(line, position, first, complaint)
    return patterns[0]


def count_texts(body: Body, fields: list[CategoryField]) -> dict[CategoryField, Counter[str]]:
    """The texts of all these columns, in one pass. None is followed far past the limit."""
    counts: dict[CategoryField, Counter[str]] = {field: Counter() for field in fields}
    for block in body.blocks():
        for field in fields:
            counts[field].update(field.texts(block))
        fields = [field for field in fields if len(counts[field]) <= 2 * MAX_LEVELS]
        if not fields:
            break
    return counts


def has_categories(body: Body, field: CategoryField, count: int, is_asked_for: bool) -> bool:
    """False if its `count` cells are names. A column whose levels cannot be used is refused."""
    levels = field.column.levels
    if field.position not in body.categorical:
        doubt = doubtful_levels(levels, count, is_asked_for)
        if doubt:
            raise _level_refusal(body, field, set(doubt[0]), doubt[1])
        if are_names(len(levels), count) and not is_asked_for:
            return False
    if len(levels) > MAX_LEVELS:
        remedy = f"Pass {advice('--exclude', field.name)}, or group them."
        raise DataError(f"column {field.name} is over the limit of {MAX_LEVELS} levels. {remedy}")
    return True


def _level_refusal(body: Body, field: CategoryField, suspects: set[str], problem: str) -> DataError:
    """It is about the first block with a suspect, in which `count_texts` found one."""
    block = next(block for block in body.blocks() if suspects.intersection(field.texts(block)))
    texts = field.texts(block)
    faults = {line: text for line, text in zip(block.lines, texts) if text in suspects}
    complaint = f"{problem}. {remedies_for(faults, texts, field.name)}"
    return body.sheet.error(min(faults), field.position, faults[min(faults)], complaint)


def find_mark(body: Body, positions: list[int]) -> str:
    """The decimal mark that these columns need. It takes three numbers to make 1,234 thousands."""
    sheet = body.sheet
    if sheet.decimal:
        return sheet.decimal
    # Programs that separate by commas or spaces write 1.234 for a decimal. Spreadsheets may not.
    point_is_usual = sheet.shape.separator in ", " or len(sheet.names) == 1
    votes = {".": 0, ",": 0}
    doubts: dict[str, tuple[int, int, str]] = {}  # for each mark, where it may be thousands
    for block in body.blocks():
        text = "".join("".join(block.cells[j]) for j in positions)
        if sheet.shape.separator == "," and "," not in text and not doubts:
            return "."
        if "," in text or ("." in text and not (point_is_usual and set(doubts) == {"."})):
            _count_marks(block, sorted(positions), votes, doubts)
        mark = max(votes, key=votes.__getitem__)
        is_contested = OTHER_MARK[mark] in doubts and sheet.shape.separator + mark != ",."
        if votes[mark] > (2 if is_contested else 0):
            return mark
    if doubts and (any(votes.values()) or "," in doubts or not point_is_usual):
        remedy = "Pass --decimal . or --decimal , to say which mark is the decimal one."
        raise sheet.error(*min(doubts.values()), f"may have decimals or thousands. {remedy}")
    return "."


def _count_marks(
    block: Block,
    positions: list[int],
    votes: dict[str, int],
    doubts: dict[str, tuple[int, int, str]],
) -> None:
    """Add a vote for each number that only one mark can read, until there are enough."""
    for j in positions:
        for line, cell in zip(block.lines, block.cells[j]):
            point = plain(cell, ".")
            comma = plain(cell, ",")
            if point and comma and point != comma:
                doubts.setdefault("." if "." in cell else ",", (line, j, cell))
            elif point != comma:
                votes["." if point else ","] += 1
                if max(votes.values()) > 10:
                    return
