"""Dates as days since 1970, and clock times as seconds since midnight.

A pattern is that of `strptime`. One without a time of day also reads a date that has one.
"""

from __future__ import annotations

import re

from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from datetime import datetime

    from .cells import Value

ISO = "%Y-%m-%d"
MONTH = "%Y-%m"
CLOCK = ""
QUARTER = r"(\d{4})[- ]?Q([1-4])"
SWAPPABLE = {form.replace("-", gap) for form in ("%d-%m-%Y", "%m-%d-%Y") for gap in "-/."}
FORMS = (ISO, MONTH, "%m-%Y", "%d-%b-%Y", "%b-%d-%Y", "%b-%d,-%Y", "%b-%Y")
COMPACT_FORMS = ("%Y%m%d", "%Y%m%dT%H%M%S", "%Y%m%dT%H%M%S%z")
TIME = r"(?i)(^|T|,? )\d\d?:\d\d(:\d\d)?(\.\d+)?( ?[ap]m)?( ?(?:Z|[+-][\d:]+))?( UTC)?$"
TIME_PARTS = (":%S", ".%f", "%p", "%z", "UTC")  # for the groups of TIME that may be absent
UNKNOWN_FORM = "is not a date of the form expected. Correct it, or give its form in --date-format."


def is_season(cell: str) -> bool:
    """Whether it may span two years, as 2008-09 does."""
    years = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", cell)
    return years is not None and (int(years[2]) - int(years[1])) % 100 == 1


def has_format(cell: str, patterns: list[str]) -> bool:
    """Whether one `fits`. Bare digits need their full length: strptime takes 1211 for %y%m%d."""
    is_bare = cell.replace(".", "").isdigit()
    fitting = (pattern for pattern in patterns if fits(cell, pattern))
    return any(not is_bare or parse(cell, each).strftime(each) == cell for each in fitting)


def patterns_for(cell: str, given: list[str]) -> list[str]:
    """The given patterns that fit the cell, or else the usual ones that do."""
    forms = [*FORMS, *(form.replace("%b", "%B") for form in FORMS if "%b" in form)]
    usual = [form.replace("-", gap) for gap in "-/. " if gap in cell + "-" for form in forms]
    usual += [CLOCK, *COMPACT_FORMS]
    if not given:
        usual += sorted(SWAPPABLE)
    return [p for p in given if fits(cell, p)] or [p for p in usual if fits(cell, p)]


def fits(cell: str, pattern: str) -> bool:
    try:
        return bool(parse(cell.strip(), pattern))
    except (ValueError, re.error):
        return False


def is_clock(pattern: str) -> bool:
    return not re.search("%[YyGmbBdjcx]", pattern)


def parse(text: str, pattern: str) -> datetime:
    """The datetime that the text spells, or a ValueError."""
    from datetime import datetime

    quarter = re.fullmatch(QUARTER, text) if pattern == MONTH else None
    if quarter:
        return datetime(int(quarter[1]), 3 * int(quarter[2]) - 2, 1)
    if pattern == ISO and text[4:5] == "-" and text[5:6] != "W":
        try:
            return datetime.fromisoformat(text.replace("Z", "+00:00"))  # many times quicker
        except ValueError:
            pass
    time = None if re.search("%[HIMSXc]", pattern) else re.search(TIME, text)
    if time:
        pattern += time[1] + ("%I:%M" if time[4] else "%H:%M")
        for found, part in zip(time.groups()[1:], TIME_PARTS):
            if found:
                pattern += " " + part if found.startswith(" ") else part
    return datetime.strptime(text, pattern)


def value(cell: str, pattern: str) -> Value:
    """Seconds for a clock time, and days for a date, which is in UTC unless it names a zone."""
    from ..models.data.dates import as_number

    moment = parse(cell.strip(), pattern)
    return as_number(moment.time() if is_clock(pattern) else moment)
