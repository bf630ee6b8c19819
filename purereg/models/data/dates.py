"""Python's and NumPy's dates and times as exact numbers, to the microsecond."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta, timezone
from fractions import Fraction

from ...errors import DataError, listing
from ...runtime import Any
from .columns import DAYS, SECONDS, SPAN

DAY = timedelta(days=1)
SECOND = timedelta(seconds=1)
TICK = timedelta.resolution
EPOCH = datetime(1970, 1, 1)
EPOCH_IN_UTC = EPOCH.replace(tzinfo=timezone.utc)


def as_numbers(values: list[object], name: str) -> tuple[list[object], str]:
    """A column of one kind of time as numbers, and their unit. None stands for a gap."""
    cells = [_built_in(value) for value in values]
    for kind, unit in ((date, DAYS), (time, SECONDS), (timedelta, SPAN)):
        if all(cell is None or isinstance(cell, kind) for cell in cells):
            return [None if cell is None else as_number(cell) for cell in cells], unit
    kinds = sorted({type(cell).__name__ for cell in cells if cell is not None})
    raise DataError(f"column {name} mixes {listing(kinds)}. Give it values of one kind.")


def as_number(moment: date | time | timedelta) -> float | Fraction:
    """Days since 1970 in UTC, seconds since midnight for a clock time, or a span's days."""
    if isinstance(moment, time):
        return _in_units(datetime.combine(EPOCH, moment, None) - EPOCH, SECOND)
    if isinstance(moment, timedelta):
        return _in_units(moment, DAY)
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return _in_units(moment - (EPOCH_IN_UTC if moment.tzinfo else EPOCH), DAY)


def _in_units(elapsed: timedelta, unit: timedelta) -> float | Fraction:
    """A float would round a time of day, and so would make equal steps unequal."""
    return Fraction(elapsed // TICK, unit // TICK) if elapsed % unit else elapsed / unit


def _built_in(value: Any) -> Any:
    """NumPy's finest units would come out as bare integers, so they go through microseconds."""
    kind = type(value).__name__
    if kind in ("datetime64", "timedelta64"):
        return value.astype(kind + "[us]").item()
    return value.to_pydatetime(warn=False) if kind == "Timestamp" else value
