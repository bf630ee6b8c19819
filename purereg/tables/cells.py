"""What one cell says: a number, or nothing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, repeat
from math import hypot, isfinite
from operator import not_

from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction
    from typing import Union

    Value = Union[float, Fraction]  # a number as read

MISSING_TEXT = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
MISSING_NUMBER = {cell.lower() for cell in MISSING_TEXT} | {"none", "n.a"}
EXACT_INTEGERS = 2.0**53  # floats hold every integer below this
OTHER_MARK = {".": ",", ",": "."}
CURRENCIES = "$€£¥"
UNITS = set("% mm cm m km in ft mg g kg lb ml l ms s min h v mv ma hz pa kpa k °c °f".split())  # noqa: SIM905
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


def around_number(cell: str) -> tuple[str, str, str] | None:
    """The text before the cell's last number, that number, and the one word after it.

    >>> around_number("T = -20.1 C"), around_number("5 Main Street")
    (('T = ', '-20.1', 'C'), None)
    """
    end = len(cell)
    while end and not cell[end - 1].isdecimal():
        end -= 1
    before = cell[:end].rstrip("0123456789.,").rstrip("+-−")
    digits = cell[len(before) : end]
    after = cell[end:].strip()
    is_word = " " not in after and (after[:1].isalpha() or after[:1] in CURRENCIES + "%°")
    if not (is_word and is_number(digits)):
        return None
    return before.lstrip(), digits, after


def stuck_text(cell: str) -> str:
    """The unit or the label that keeps a cell from being a number, if it has one.

    Levels such as "Market 1", "4wd" and ">50K" have none.

    >>> list(map(stuck_text, ["20.1C", "5 kg", "$5", "T=20", "10:01:02 -> 101", "Market 1"]))
    ['C', 'kg', '$', 'T=', '10:01:02 ->', '']
    """
    parts = around_number(cell)
    if parts is None:
        return ""
    before, digits, after = parts
    label = before.strip()
    if not label:
        has_fraction = not digits.lstrip("+-−").isdecimal()
        return after if has_fraction or after.lower() in UNITS or after in CURRENCIES else ""
    is_named = label.endswith(":") and label[-2:-1].isalpha()
    is_pointed_at = label.endswith(("=", ">")) and not label.startswith(("<", ">"))
    is_zone = digits.startswith(("+", "-")) and len(digits) == 5
    follows_time = label[-3:].startswith((":", ".")) or label[-4:].startswith(".")
    is_stamped = ":" in label and follows_time and label != before and not is_zone
    is_stamped = is_stamped and not label[0].isalpha()  # Fri Mar 15 10:00:00 2024 is a date
    return label if label in CURRENCIES or is_named or is_pointed_at or is_stamped else ""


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
