"""Python's and NumPy's dates and times as exact numbers, to the microsecond."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta, timezone

from ...errors import DataError, listing
from ...exact import Ratio
from ...runtime import Any
from .columns import DAYS, SECONDS, SPAN
from .containers import is_missing

DAY = timedelta(days=1)
SECOND = timedelta(seconds=1)
TICK = timedelta.resolution
EPOCH = datetime(1970, 1, 1)
EPOCH_IN_UTC = EPOCH.replace(tzinfo=timezone.utc)


def as_numbers(values: list[object], name: str) -> tuple[list[object], str]:
    """A column of one kind of time as numbers, and their unit. A gap becomes None."""
    cells = [_built_in(value) for value in values]
    kinds = set(map(type, cells)) - {type(None)}
    for wanted, unit in ((date, DAYS), (time, SECONDS), (timedelta, SPAN)):
        if all(issubclass(kind, wanted) for kind in kinds):
            return [None if cell is None else as_number(cell) for cell in cells], unit
    names = sorted(kind.__name__ for kind in kinds)
    raise DataError(f"column {name} mixes {listing(names)}. Give it values of one kind.")


def as_number(moment: date | time | timedelta) -> float | Ratio:
    """Days since 1970 in UTC, seconds since midnight for a clock time, or a span's days."""
    if isinstance(moment, time):
        return _in_units(datetime.combine(EPOCH, moment, None) - EPOCH, SECOND)
    if isinstance(moment, timedelta):
        return _in_units(moment, DAY)
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return _in_units(moment - (EPOCH_IN_UTC if moment.tzinfo else EPOCH), DAY)


def _in_units(elapsed: timedelta, unit: timedelta) -> float | Ratio:
    """A float would round a time of day, and so would make equal steps unequal."""
    return Ratio(elapsed // TICK, unit // TICK) if elapsed % unit else elapsed / unit


def _built_in(value: Any) -> Any:
    """NumPy's finest units would come out as bare integers, so they go through microseconds."""
    kind = type(value).__name__
    if kind in ("datetime64", "timedelta64"):
        return value.astype(kind + "[us]").item()
    if kind == "Timestamp":
        return value.to_pydatetime(warn=False)
    return None if is_missing(value) else value
