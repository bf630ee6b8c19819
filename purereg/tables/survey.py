"""What the columns hold. The first rows settle most of it; the file is scanned for the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice

from ..errors import DataError, brief
from ..models.data.coding import MAX_LEVELS
from ..models.data.guesses import are_names, doubtful_levels
from . import date_formats
from .body import Block, Body
from .cells import (
    OTHER_MARK,
    clean_numbers,
    has_digit,
    is_missing,
    is_number,
    number_and_unit,
    plain,
    stuck_text,
)
from .fields import CategoryField, remedies_for
from .options import advice

# Each completes the sentence "Column x holds ...".
NUMBERS = "numbers"
CATEGORIES = "categories"
DATES = "dates"
NOTHING = "no values"

SAMPLE_CELLS = 100
MOST_FAULTS = 5000  # that one refusal gathers
LABEL_NAMES = {"index", "idx", "obs", "record", "serial", "level_0", "#", "row"}
ROW_SUFFIXES = {"name", "names", "id", "num", "number", "index"}


def is_row_label(name: str, cells: Sequence[str]) -> bool:
    """Whether the column is named as a label is, and holds whole numbers.

    An id is no quantity however often it repeats. "No" and "index" have other meanings too, so
    under such names most of the numbers must differ.
    """
    lower = name.lower()
    is_of_rows = lower.startswith("row") and not ROW_SUFFIXES.isdisjoint([lower[3:], lower[4:]])
    is_counter = is_of_rows or lower in LABEL_NAMES or lower.startswith("unnamed: ")
    last_word = _last_word(name)
    if not (is_counter or last_word in ("id", "no", "nr")):
        return False
    present = [cell.strip().removesuffix(".0") for cell in cells if not is_missing(cell)]
    are_whole = len(present) > 1 and all(map(str.isdecimal, present))
    return are_whole and (last_word == "id" or are_names(len(set(present)), len(present)))


def _last_word(name: str) -> str:
    """It is "id" for each of PassengerId, user_id and "Case ID 2"."""
    word = ""
    for letter in reversed(name):
        if word and (not letter.isalpha() or (word[0].isupper() and letter.islower())):
            break
        if letter.isalpha():
            word = letter + word
    return word.lower()


def kind_of(body: Body, position: int, is_feature: bool) -> str:
    """NUMBERS or DATES if at least half the first values are; else CATEGORIES, or NOTHING.

    Numbers such as 20240131 are dates only if all are, and only in a feature.
    """
    sample = _sample(body, position)
    if not sample:
        return NOTHING
    patterns = body.sheet.date_formats
    if is_feature and all(date_formats.is_spelled(cell, patterns) for cell in sample):
        return DATES
    if clean_numbers(sample, "."):
        return NUMBERS
    words = [cell for cell in set(sample) if not is_number(cell)]
    if any(date_formats.has_format(cell, pattern) for pattern in patterns for cell in words):
        return DATES
    if not has_digit("".join(sample)):
        return CATEGORIES
    if position not in body.categorical:
        _refuse_stuck_text(body, position, sample, is_feature)
    if 2 * sum(bool(is_number(cell) or stuck_text(cell)) for cell in sample) >= len(sample):
        return NUMBERS
    return DATES if 2 * sum(map(date_formats.is_date, sample)) >= len(sample) else CATEGORIES


def _sample(body: Body, position: int) -> list[str]:
    """The first values, from the first block that has any."""
    for block in body.blocks():
        cells = block.cells[position]
        if clean_numbers(cells[:SAMPLE_CELLS], "."):
            return list(cells[:SAMPLE_CELLS])
        sample = list(islice(filterfalse(is_missing, cells), SAMPLE_CELLS))
        if sample:
            return sample
    return []


def _refuse_stuck_text(body: Body, position: int, sample: list[str], is_feature: bool) -> None:
    """Refuse a column of numbers with units or labels, which would pass for text or for dates."""
    cells = list(dict.fromkeys(filter(has_digit, sample)))
    stuck = {cell: stuck_text(cell) for cell in cells if stuck_text(cell)}
    # Any word is a unit if it follows three different numbers, unless they are 4th, 5th and 6th.
    units = {number_and_unit(cell)[1] for cell in cells}
    unit = units.pop() if len(units) == 1 else ""
    if len(cells) > 2 and unit.isalpha() and unit != "th":
        stuck = dict.fromkeys(cells, unit)
    if 2 * sum(cell in stuck for cell in sample) <= len(sample):
        return
    cell, text = next(iter(stuck.items()))
    name = body.sheet.names[position]
    remedy = "Remove such text from the column"
    if is_feature:
        remedy += f", or pass {advice('--exclude', name)} to leave it out"
        remedy += f", or {advice('--categorical', name)} if these are categories"
    line = next(line for line, each in _cells(body, position) if each == cell)
    complaint = f"is not a number: it has {brief(text)} stuck to it. {remedy}."
    raise body.sheet.error(line, position, cell, complaint)


def _cells(body: Body, position: int) -> Iterator[tuple[int, str]]:
    """Each cell of a column, after its line."""
    for block in body.blocks():
        yield from zip(block.lines, block.cells[position])


def check_date_format(body: Body) -> None:
    """Refuse a --date-format that no cell has, since the dates would be read as something else."""
    patterns = body.sheet.date_formats
    samples = (_sample(body, j) for j in range(len(body.sheet.names)))
    cells = (cell for sample in samples for cell in sample)
    if patterns and not any(date_formats.has_format(c, p) for c in cells for p in patterns):
        raise DataError(
            f"--date-format {patterns[0]} fits no cell in the first rows. Correct it or drop it. "
            "%Y is a year of four digits, %y one of two, %m a month and %d a day."
        )


def find_date_format(body: Body, position: int, clock: bool | None = None) -> str:
    """The pattern that fits the column's dates. Later rows may show if the day is first.

    `clock` says whether they must be clock times or must be dates.
    """
    sheet = body.sheet
    present = ((line, cell) for line, cell in _cells(body, position) if not is_missing(cell))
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


class Texts:
    """A column's different texts, and how often each was `seen`."""

    def __init__(self, field: CategoryField) -> None:
        self.field = field
        self.seen: Counter[str] = Counter()

    def add(self, block: Block) -> None:
        self.seen.update(self.field.texts(block))

    def levels(self) -> list[str]:
        """The commonest first."""
        texts = [text for text in self.seen if text not in self.field.missing]
        return sorted(texts, key=self.seen.__getitem__, reverse=True)


def find_texts(body: Body, fields: list[CategoryField]) -> list[Texts]:
    """The texts of all these columns, in one pass. Each is followed only as far as the limit."""
    found = [Texts(field) for field in fields]
    unfinished = found
    blocks = body.blocks()
    while unfinished:
        block = next(blocks, None)
        if block is None:
            break
        for texts in unfinished:
            texts.add(block)
        unfinished = [texts for texts in unfinished if len(texts.levels()) <= MAX_LEVELS]
    return found


def has_categories(body: Body, texts: Texts, is_asked_for: bool) -> bool:
    """False for a column of names. One whose levels cannot be used is refused."""
    field = texts.field
    levels = texts.levels()
    count = sum(texts.seen[level] for level in levels)
    if field.position not in body.categorical:
        doubt = doubtful_levels(levels, count, is_asked_for)
        if doubt:
            raise _level_refusal(body, field, *doubt)
        if are_names(len(levels), count) and not is_asked_for:
            return False
    if len(levels) > MAX_LEVELS:
        remedy = f"Group them, or pass {advice('--exclude', field.name)}"
        raise DataError(f"column {field.name} is over the limit of {MAX_LEVELS} levels. {remedy}")
    return True


def _level_refusal(
    body: Body, field: CategoryField, suspects: list[str], problem: str
) -> DataError:
    rows = (row for block in body.blocks() for row in zip(block.lines, field.texts(block)))
    texts = set(suspects)
    faults = dict(islice((row for row in rows if row[1] in texts), MOST_FAULTS))
    line = min(faults)
    remedies = ", or ".join(remedies_for(faults, field.name))
    complaint = f"{problem}. Correct it, or pass {remedies}."
    return body.sheet.error(line, field.position, faults[line], complaint)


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
