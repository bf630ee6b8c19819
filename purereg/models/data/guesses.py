"""What a column's name and text suggest that it holds. Files and frames follow these same rules.

A guess may leave out a column that nobody asked for, or refuse. It never changes what was named.
"""

import re

from ...runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

MISSING_TEXT = {"", "?", ".", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
MARKS = "*?.:-–—"  # by themselves, they stand for no number
NO_VALUE = r"#.*[!?]$|\\N$|NaT$|na$|[Nn]\.[Aa]\.?$"  # as #REF! does, these may stand for a gap
OTHER_MARK = {".": ",", ",": "."}
SPELLINGS = dict(zip("−－．０\xa0\u202f\u2009'’", "--.0     "))
CURRENCIES = set(
    "$ € £ ¥ ₹ ₩ ₽ ₺ ₪ ₦ ₱ ฿ R$ US$ A$ C$ Rs Rs. Rp RM kr kr. zł Kč Ft "  # noqa: SIM905
    "USD EUR GBP JPY CNY INR CHF CAD AUD".split()
)
UNITS = set("% mm cm m km in ft mg g kg lb ml l ms s min h v mv ma hz pa kpa k °c °f".split())  # noqa: SIM905
FEW_LEVELS = 10
SAMPLE_CELLS = 100  # so many of a column's first cells show what it holds
# Programs give these names to their row labels. People give the others to counts of the rows.
LABEL_NAMES = {"", "unnamed: 0", "rownames", "row.names", "row_names"}
COUNTER = r"(#|row.*|unnamed.*|level_0|index|idx|obs|record|serial|(.*[ ._])?n[or])\.?$"
# What a logger prints before a number: "T=", "t ->", "Temp:", or the time and a space.
LABEL = r"([^<>].*(->|→)|.*[^<> ] ?=|.*[^0-9]:) *$|[^a-zA-Z]*:[^a-zA-Z]* $"
LONGEST_LABEL = 60  # longer text is prose, on which patterns are slow
ZONED = r".*\d [+-]\d\d(\d\d)?$"  # in 10:01:02 +0100, the number is no reading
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
    return text in MISSING_TEXT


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
    if cell.lstrip("-").replace(".", "", 1).isdigit():  # the usual case, quickly
        return True
    if cell[:1].isalpha():  # even Infinity, which is a name more often than a number
        return False
    for symbol in "€£¥":  # a board's `strip` would cut these into bytes
        cell = cell.replace(symbol, "$")
    cell = cell.replace("\xa0", " ").strip("$%() ").rstrip("-")
    return not cell.endswith(",") and bool(plain(cell, ".") or plain(cell, ","))


def is_unit(word: str, number: str) -> bool:
    """Whether the word after a number makes it a measurement, as in 5 kg or 20.1C, but not 4wd."""
    is_known = word.lower() in UNITS or word in CURRENCIES or word.startswith("±")
    return is_known or "." in number or "," in number


def number_and_word(cell: str) -> tuple[str, str]:
    """The number that starts the cell and the text after it, or two empty texts.

    >>> number_and_word("-1.5e-3 m2"), number_and_word("15.03.2024")
    (('-1.5e-3', 'm2'), ('', ''))
    """
    text = cell.strip().replace("−", "-")
    number = text[: len(text) - len(text.lstrip("0123456789.,+-eE"))].rstrip("eE")
    word = text[len(number) :].strip()
    is_word = word[:1].isalpha() or word[:1] in ("%", "°", "±") or word in CURRENCIES
    return (number, word) if is_word and number[-1:].isdigit() and is_number(number) else ("", "")


def stuck_text(cell: str) -> str:
    """The unit, currency or label that keeps a cell from being a number, if it has one.

    Levels such as "Market 1", "4wd" and ">50K" have none.

    >>> list(map(stuck_text, ["20.1C", "5 kg", "Rs5", "T=20", "10:01:02 -> 101", "Market 1"]))
    ['C', 'kg', 'Rs', 'T=', '10:01:02 ->', '']
    """
    text = cell.strip().replace("−", "-")
    if text[:1].isalpha() and not text[-1].isdigit():  # the usual case, quickly
        return ""
    number, word = number_and_word(text)
    if word:
        return word if is_unit(word, number) else ""
    before = text.rstrip("0123456789.,").rstrip("+-")
    label = before.strip()
    if len(label) > LONGEST_LABEL or not is_number(text[len(before) :]):
        return ""
    is_label = label in CURRENCIES or (re.match(LABEL, before) and not re.match(ZONED, text))
    return label if is_label else ""


def are_numbers(texts: "Collection[str]") -> bool:
    """Whether at least half of these different texts are meant as numbers.

    Any word is a unit if it follows three different numbers, unless they are 4th, 5th and 6th.
    """
    if 2 * sum(bool(is_number(text) or stuck_text(text)) for text in texts) >= len(texts):
        return bool(texts)
    word, *others = {number_and_word(text)[1] for text in texts}
    return len(texts) > 2 and not (others or are_dates(texts)) and word not in ("", "th")


def is_date(cell: str) -> bool:
    """Whether the cell is meant as a date or a time, in any common form."""
    text = cell.strip().lower()
    month = re.match(MONTH, text)
    if month:
        return bool(re.match(AFTER_MONTH, month.group(3)))
    return any(re.match(pattern, text) for pattern in DATE_PATTERNS)


def are_dates(texts: "Collection[str]") -> bool:
    """Whether at least half of these different texts are meant as dates or times."""
    return 2 * sum(map(is_date, texts)) >= len(texts) > 0


def is_compact_date(text: str) -> bool:
    """Whether it is a date such as 20240131, which could pass for a number."""
    return bool(re.match(COMPACT_DATE, text))


def are_names(levels: int, cells: int) -> bool:
    """Whether so many different texts among so many cells name the rows, and are no categories.

    Pairs are categories, and stay so until most of them have lost a row.
    """
    return levels > max(1, (2 / 3 if levels > FEW_LEVELS else 0.8) * cells)


def is_row_label(name: str, first_cells: "Iterable[str]") -> bool:
    """Whether the column numbers the rows, judged by its name and its first cells.

    An id is no quantity however often it repeats. "No" and "index" have other meanings too, so
    under such names the cells must count up by one, though a few rows may be gone.
    """
    lower = name.lower()
    is_id = re.match(r"(.*[ ._-])?id$", lower) or re.match(r".*[a-z]I[dD]$", name)
    if lower in LABEL_NAMES or not (is_id or re.match(COUNTER, lower)):
        return lower in LABEL_NAMES
    cells = list(first_cells)
    whole = [int(cell.split(".")[0]) for cell in cells if re.match(r" *\d+(\.0+)? *$", cell)]
    steps = [after - before for before, after in zip(whole, whole[1:])]
    is_counting = 4 * steps.count(1) > 3 * len(steps) and min(steps) > 0
    present = [cell for cell in cells if not is_gap(cell.strip())]
    return 2 * len(whole) > len(present) > 1 and (bool(is_id) or is_counting)


def doubtful_levels(
    levels: list[str], cells: int, is_asked_for: bool
) -> "tuple[list[str], str] | None":
    """The levels that look like mistakes, and a complaint that suits any of them.

    Of two spellings, the later in `levels` is blamed. Names may be anything, since they are left
    out, unless the user asked for the column.
    """
    if are_numbers(levels):
        words = [level for level in levels if not is_number(level)]
        return words, "is not a number, but the column seems to hold numbers"
    if are_names(len(levels), cells) and not is_asked_for:
        return None
    marks = [level for level in levels if set(level) <= set(MARKS) or re.match(NO_VALUE, level)]
    if marks and any(level.lower() != level.upper() for level in levels):
        return marks, "may be a level, or stand for no value"
    spellings: dict[str, str] = {}
    twins = [level for level in levels if spellings.setdefault(_plainest(level), level) != level]
    complaint = "differs from another level only in case, spacing or a final point"
    return (twins, complaint) if twins else None


def _plainest(level: str) -> str:
    """Without what people vary as they type. East Asian keyboards have a wide copy of ASCII."""
    narrow = [chr(ord(c) - 0xFEE0) if 0xFF01 <= ord(c) <= 0xFF5E else c for c in level]
    return "".join("".join(narrow).upper().lower().split()).rstrip(".")
