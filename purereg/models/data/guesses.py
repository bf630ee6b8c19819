"""What a column's name and text suggest that it holds. Files and frames follow these same rules.

A guess may leave out a column that nobody asked for, or refuse. It never changes what was named.
"""

import re

from ...runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

MISSING_TEXT = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
OTHER_MARK = {".": ",", ",": "."}
CURRENCIES = "$€£¥"
SPELLINGS = dict(zip("−－．０\xa0\u202f\u2009'’", "--.0     "))
UNITS = set("% mm cm m km in ft mg g kg lb ml l ms s min h v mv ma hz pa kpa k °c °f".split())  # noqa: SIM905
FEW_LEVELS = 10
LABEL_NAMES = {"index", "idx", "obs", "record", "serial", "level_0", "#", "row"}
ROW_SUFFIXES = {"name", "names", "id", "num", "number", "index"}
# How dates and times start. A board's `re` takes only short patterns, without {n} or \b.
AFTER_MONTH = r"(r?uary|ch|il|e|y|ust|t|t?ember|ober)?[-.,/ ]+\d\d?\d?\d?(\W|$)"
DATE_PATTERNS = (
    r"\d\d?\d?\d?(-\d\d?-|/\d\d?/|\.\d\d?\.)\d\d?\d?\d?(\W|t|$)",
    r"\d\d\d\d([-/](0?[1-9]|1[012])|[- ]?q[1-4])$",
    r"\d\d?[-/](19|20)\d\d$",
    r"\d\d?:[0-5]\d",
    r"\d\d\d\d\d\d\d\dt\d",
)
MONTH = r"(\d\d?[-./ ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(.*)"
COMPACT_DATE = r"(19|20)\d\d(0[1-9]|1[012])(0[1-9]|[12]\d|3[01])(T\d|$)"


def is_gap(text: str) -> bool:
    """Whether the text stands for no value, even among words."""
    return text in MISSING_TEXT or text in ("?", ".")


def plain(cell: str, mark: str) -> "str | None":
    """The number as Python spells it, if the cell is one under this decimal mark.

    >>> plain("1.234,5", ","), plain("1.234,5", "."), plain("12,34", ".")
    ('1234.5', None, None)
    """
    text = cell.strip()
    if len(text.encode()) > len(text) or "'" in text:
        text = "".join([SPELLINGS.get(letter, letter) for letter in text])
    whole, point, fraction = text.partition(mark)
    gap = " " if " " in whole else OTHER_MARK[mark]
    if gap in whole:
        first, *middle, last = whole.lstrip("+-").split(gap)
        # Groups of two in the middle are the Indian style: 12,34,567.
        regular = len(last) == 3 and set(map(len, middle)) in (set(), {3}, {2})
        if not (regular and 0 < len(first) <= 3 and first[0] != "0" and last.isdigit()):
            return None
        whole = whole.replace(gap, "")
    if OTHER_MARK[mark] in whole or "_" in text:
        return None
    text = f"{whole}.{fraction}" if point else whole
    try:
        float(text)
    except ValueError:
        return None
    return None if "nan" in text.lower() else text


def is_number(cell: str) -> bool:
    """Whether the cell is meant as a number, under either mark and with or without a symbol."""
    if cell.replace(".", "", 1).isdigit():  # the usual case, quickly
        return True
    for symbol in "€£¥":  # a board's `strip` would cut these into bytes
        cell = cell.replace(symbol, "$")
    cell = cell.replace("\xa0", " ").strip("$%() ").rstrip("-")
    return not cell.endswith(",") and bool(plain(cell, ".") or plain(cell, ","))


def is_unit(word: str, number: str) -> bool:
    """Whether the word after a number makes it a measurement, as in 5 kg or 20.1C, but not 4wd."""
    return word.lower() in UNITS or not number.lstrip("+-−").isdigit()


def is_date(cell: str) -> bool:
    """Whether the cell is meant as a date or a time, in any common form."""
    text = cell.strip().lower()
    month = re.match(MONTH, text)
    if month:
        return bool(re.match(AFTER_MONTH, month.group(3)))
    return text[:1].isdigit() and any(re.match(pattern, text) for pattern in DATE_PATTERNS)


def is_compact_date(text: str) -> bool:
    """Whether it is a date such as 20240131, which could pass for a number."""
    return len(text) >= 8 and text[:8].isdigit() and bool(re.match(COMPACT_DATE, text))


def are_names(levels: int, cells: int) -> bool:
    """Whether so many different texts among so many cells name the rows, and are no categories."""
    return levels > max(1, (0.5 if levels > FEW_LEVELS else 0.8) * cells)


def is_row_label(name: str, cells: "Sequence[str]") -> bool:
    """Whether the column is named as a label is, and its first cells are whole numbers.

    An id is no quantity however often it repeats. "No" and "index" have other meanings too, so
    under such names most of the numbers must differ. The cells include no gaps.
    """
    lower = name.lower()
    if lower in ("", "unnamed: 0"):  # as pandas and R write their row labels
        return True
    is_of_rows = lower.startswith("row") and not ROW_SUFFIXES.isdisjoint([lower[3:], lower[4:]])
    is_counter = is_of_rows or lower in LABEL_NAMES or lower.startswith("unnamed: ")
    last_word = _last_word(name)
    if not (is_counter or last_word in ("id", "no", "nr")):
        return False
    are_whole = len(cells) > 1 and all(re.match(r" *\d+(\.0)? *$", cell) for cell in cells)
    return are_whole and (last_word == "id" or are_names(len(set(cells)), len(cells)))


def _last_word(name: str) -> str:
    """It is "id" for each of PassengerId, user_id and "Case ID 2"."""
    word = ""
    for letter in reversed(name):
        if word and (not letter.isalpha() or (word[0].isupper() and letter.islower())):
            break
        if letter.isalpha():
            word = letter + word
    return word.lower()


def doubtful_levels(
    levels: list[str], cells: int, is_asked_for: bool
) -> "tuple[list[str], str] | None":
    """The levels that look like mistakes, and a complaint that suits any of them.

    Of two spellings, the later in `levels` is blamed. Names may be anything, since they are left
    out, unless the user asked for the column.
    """
    numbers = [level for level in levels if is_number(level)]
    if are_names(len(levels), cells) and not is_asked_for and 2 * len(numbers) < len(levels):
        return None
    words = [level for level in levels if not is_number(level)]
    if numbers and words:
        return words, f"is not a number, but {numbers[0]} is"
    spellings: dict[str, str] = {}
    twins = []
    for word in words:
        if spellings.setdefault(_plainest(word), word) != word:
            twins.append(word)
    complaint = "differs from another level only in case, spacing or a final point"
    return (twins, complaint) if twins else None


def _plainest(level: str) -> str:
    """Without what people vary as they type. East Asian keyboards have a wide copy of ASCII."""
    narrow = [chr(ord(c) - 0xFEE0) if 0xFF01 <= ord(c) <= 0xFF5E else c for c in level]
    return "".join("".join(narrow).upper().lower().split()).rstrip(".")
