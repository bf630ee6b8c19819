"""What one cell says: a number, a date, or nothing. A ValueError holds what is wrong with it."""

from __future__ import annotations

from itertools import compress, repeat
from math import hypot, isfinite
from operator import not_

from purereg.runtime import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Sequence

MISSING_TEXT = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
MISSING_NUMBER = {cell.lower() for cell in MISSING_TEXT} | {"none", "-nan", "?", ".", "-", "–", "—"}
EXACT_INTEGERS = 2.0**53  # floats hold every integer below this
DAYS = " (days since 1970)"  # ends the name of a feature made from dates
OTHER_MARK = {".": ",", ",": "."}
SPELLINGS = str.maketrans("−－．０\xa0\u202f\u2009'’", "--.0     ")
DATE = (
    r"(?i)\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d{4}-\d\d-\d\dT|\d{4}[-/](0\d|1[012])$|\d\d?:[0-5]\d\b"
    r"|(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(r?uary|ch|il|e|y|ust|t|t?ember|ober)?[-., ]+\d\d?\d?\d?\b"
)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING_NUMBER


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
    cell = cell.strip("$€£¥%() \xa0").rstrip("-")
    return not cell.endswith(",") and bool(plain(cell, ".") or plain(cell, ","))


def is_date(cell: str) -> bool:
    if not any(map(str.isdigit, cell)):
        return False
    import re

    return bool(re.match(DATE, cell.strip()))


def number(cell: str, mark: str, exact: bool = False) -> Any:
    """A float, an int that no float can hold, or if `exact` a Fraction. None if it is missing."""
    text = plain(cell, mark)
    if text is None:
        if is_missing(cell):
            return None
        if plain(cell, OTHER_MARK[mark]):
            raise ValueError(
                f"is not a number with the decimal mark '{mark}'. "
                f"Correct it, or pass --decimal {OTHER_MARK[mark]}"
            )
        raise ValueError(
            "is not a number. Correct or empty the cell, start the line with # to leave it out, "
            "or name the column in --categorical."
        )
    value = float(text)
    if not isfinite(value) or (not value and text.lower().partition("e")[0].strip("+-0.")):
        raise ValueError("is outside the range of floats. Rescale the column, or empty the cell.")
    if exact:
        from decimal import Decimal
        from fractions import Fraction

        return Fraction(Decimal(text) if value else 0)
    if abs(value) >= EXACT_INTEGERS:
        whole, _, fraction = text.lstrip("+-0").partition(".")
        if whole.isdigit() and not fraction.strip("0"):
            return int(whole) if value > 0 else -int(whole)
    return value


def clean_numbers(cells: Sequence[str], mark: str) -> list[float] | None:
    """What `number` gives for each cell, at the speed of `float`. None if any cell needs care."""
    text = "".join(cells)
    if "_" in text or OTHER_MARK[mark] in text:
        return None
    try:
        pointed = cells if mark == "." else map(str.replace, cells, repeat(","), repeat("."))
        values = list(map(float, pointed))
        if not all(values):
            for zero in set(compress(cells, map(not_, values))):
                number(zero, mark)  # raises if it is zero only by underflow
    except ValueError:
        return None
    length = hypot(*values)  # the quickest way to notice NaN, infinity or a huge value
    if length < EXACT_INTEGERS or (isfinite(length) and max(map(abs, values)) < EXACT_INTEGERS):
        return values
    return None


def days(cell: str, exact: bool = False) -> Any:
    """An ISO date or time as days since 1970-01-01, in UTC unless it names a zone."""
    from datetime import datetime, timedelta, timezone
    from fractions import Fraction

    if is_missing(cell):
        return None
    try:
        # Newer Pythons would also take 20240131, which is as likely to be a number.
        moment = datetime.fromisoformat(cell.strip().replace("Z", "+00:00") * ("-" in cell))
    except ValueError:
        raise ValueError(
            "is not an ISO date. Write it like 2024-01-31, or use --categorical."
        ) from None
    since = moment - datetime(1970, 1, 1, tzinfo=timezone.utc if moment.tzinfo else None)
    ticks, day = since // timedelta.resolution, timedelta(days=1) // timedelta.resolution
    return Fraction(ticks, day) if exact else ticks / day
