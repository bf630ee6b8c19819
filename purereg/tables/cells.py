"""What one cell says: a number, or nothing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, repeat
from math import hypot, isfinite
from operator import not_

from ..models.data.guesses import is_unit
from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction
    from typing import Union

    Value = Union[float, Fraction]  # a number as read

MISSING_TEXT = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
MISSING_NUMBER = {cell.lower() for cell in MISSING_TEXT} | {"none", "n.a"}
EXACT_INTEGERS = 2.0**53  # floats hold every integer below this
OTHER_MARK = {".": ",", ",": "."}
DIGITS_AND_MARKS = "0123456789.,+-−"
CURRENCIES = "$€£¥"
SPELLINGS = str.maketrans("−－．０\xa0\u202f\u2009'’", "--.0     ")


def is_missing(cell: str) -> bool:
    """Whether the cell stands for no number: a word such as NA, or only marks such as ***."""
    return cell.strip().strip("*?.:-–—").lower() in MISSING_NUMBER


def plain(cell: str, mark: str) -> str | None:
    """The number as Python spells it, if the cell is one under this decimal mark.

    >>> plain("1.234,5", ","), plain("1.234,5", "."), plain("12,34", ".")
    ('1234.5', None, None)
    """
    text = cell.strip()
    if not text.isascii() or "'" in text:
        text = text.translate(SPELLINGS)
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
    if cell.replace(".", "", 1).isdecimal():  # the usual case, quickly
        return True
    cell = cell.strip(CURRENCIES + "%() \xa0").rstrip("-")
    return not cell.endswith(",") and bool(plain(cell, ".") or plain(cell, ","))


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def number_and_unit(cell: str) -> tuple[str, str]:
    """The number that starts the cell and the words after it, or two empty texts.

    >>> number_and_unit("-1.5e-3 m2"), number_and_unit("15.03.2024")
    (('-1.5e-3', 'm2'), ('', ''))
    """
    text = cell.strip()
    digits = text[: len(text) - len(text.lstrip(DIGITS_AND_MARKS + "eE"))].rstrip("eE")
    unit = text[len(digits) :].strip()
    is_word = bool(unit) and (unit[0].isalpha() or unit[0] in CURRENCIES + "%°")
    starts_with_number = digits[-1:].isdecimal() and is_number(digits)
    return (digits, unit) if is_word and starts_with_number else ("", "")


def stuck_text(cell: str) -> str:
    """The unit or the label that keeps a cell from being a number, if it has one.

    Levels such as "Market 1", "4wd" and ">50K" have none.

    >>> list(map(stuck_text, ["20.1C", "5 kg", "$5", "T=20", "10:01:02 -> 101", "Market 1"]))
    ['C', 'kg', '$', 'T=', '10:01:02 ->', '']
    """
    value, sign, uncertainty = cell.partition("±")
    if sign and is_number(value):
        return sign + uncertainty.rstrip()
    digits, unit = number_and_unit(cell)
    if unit:
        return unit if is_unit(unit, digits) or unit in CURRENCIES else ""
    text = cell.strip()
    before = text.rstrip("0123456789.,").rstrip("+-−")
    digits = text[len(before) :]
    label = before.strip()
    if not (label and is_number(digits)):
        return ""
    is_name = label.endswith(":") and label[-2:-1].isalpha()
    is_arrow = label.endswith(("=", ">", "→")) and label[0] not in "<>"
    is_stamp = before.endswith(" ") and _is_time_stamp(label, digits)
    return label if label in CURRENCIES or is_name or is_arrow or is_stamp else ""


def _is_time_stamp(label: str, digits: str) -> bool:
    """Whether a logger put the time before the number, which is then no year and no time zone."""
    is_zone = digits[0] in "+-" and digits[1:].isdecimal() and len(digits) in (3, 5)
    return ":" in label and not (label[0].isalpha() or label[-1].isalpha() or is_zone)


def number(cell: str, mark: str, exact: bool = False) -> Value | None:
    """A float, an int that no float can hold, or if `exact` a Fraction. None if it is missing.

    A ValueError says what is wrong with the cell.
    """
    text = plain(cell, mark)
    if text is None:
        if is_missing(cell):
            return None
        raise ValueError("is not a number")
    value = float(text)
    if not isfinite(value) or (not value and text.lower().partition("e")[0].strip("+-0.")):
        raise ValueError("is outside the range of floats")
    if exact:
        from decimal import Decimal
        from fractions import Fraction

        return Fraction(Decimal(text) if value else 0)
    if abs(value) >= EXACT_INTEGERS:
        whole, _, fraction = text.lstrip("+-0").partition(".")
        if whole.isdigit() and not fraction.strip("0"):
            return int(whole) if value > 0 else -int(whole)
    return value


def clean_numbers(cells: Sequence[str], mark: str) -> list[Value] | None:
    """What `number` gives for each cell, at the speed of `float`. None if any cell needs care."""
    text = "".join(cells)
    if "_" in text or OTHER_MARK[mark] in text:
        return None
    try:
        pointed = cells if mark == "." else map(str.replace, cells, repeat(","), repeat("."))
        values: list[Value] = list(map(float, pointed))
        if not all(values):
            for zero in set(compress(cells, map(not_, values))):
                number(zero, mark)  # raises if it is zero only by underflow
    except ValueError:
        return None
    length = hypot(*values)  # the quickest way to notice NaN, infinity or a huge value
    if length < EXACT_INTEGERS:
        return values
    is_small = max(max(values), -min(values)) < EXACT_INTEGERS
    return values if isfinite(length) and is_small else None


def loose(name: str) -> str:
    """A name without what people vary when they type it."""
    if not name.isascii():
        from unicodedata import normalize

        name = normalize("NFKC", name)
    return "".join(name.casefold().replace("_", " ").split())
