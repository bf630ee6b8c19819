"""Python's and NumPy's dates and times as numbers, in the units that files are read in."""

from datetime import date, datetime, time, timedelta, timezone
from operator import truediv

from ...runtime import Any
from .columns import DAYS, SECONDS, SPAN


def as_numbers(values: list[object]) -> tuple[list[object], str]:
    """The values, and their unit. Other values than dates stay as they are."""
    cells = [_built_in(value) for value in values]
    for kind, unit in ((date, DAYS), (time, SECONDS), (timedelta, SPAN)):
        if any(isinstance(cell, kind) for cell in cells):
            return [_number(cell) if isinstance(cell, kind) else cell for cell in cells], unit
    return values, ""


def since_origin(moment: "date | time | timedelta") -> tuple[timedelta, timedelta]:
    """The time since 1970 in UTC, or for a clock time since midnight, and the unit for it."""
    if isinstance(moment, time):
        return datetime.combine(date.min, moment, None) - datetime.min, timedelta(seconds=1)
    if isinstance(moment, timedelta):
        return moment, timedelta(days=1)
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    zone = timezone.utc if moment.tzinfo else None
    return moment - datetime(1970, 1, 1, tzinfo=zone), timedelta(days=1)


def _number(moment: Any) -> float:
    number: float = truediv(*since_origin(moment))
    return number


def _built_in(value: Any) -> object:
    """NumPy's finest units would come out as bare integers, so they go through microseconds."""
    kind = type(value).__name__
    if kind in ("datetime64", "timedelta64"):
        return value.astype(kind + "[us]").item()
    if kind == "Timestamp":
        return value.to_pydatetime(warn=False)
    return None if kind == "NaTType" else value
