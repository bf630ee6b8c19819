"""Python's and NumPy's dates and times as numbers, in the units that files are read in."""

from datetime import date, datetime, time, timedelta, timezone
from operator import truediv

from ..runtime import Any, Vector
from .named import DAYS, SECONDS, SPAN


def as_numbers(values: Vector) -> tuple[Vector, str]:
    """The values, and the words that name their unit. Other values than dates stay as they are."""
    cells = [_built_in(value) for value in values]
    for kind, unit in ((date, DAYS), (time, SECONDS), (timedelta, SPAN)):
        if any(isinstance(cell, kind) for cell in cells):
            return [
                truediv(*since_origin(cell)) if isinstance(cell, kind) else cell for cell in cells
            ], unit
    return values, ""


def since_origin(moment: Any) -> tuple[timedelta, timedelta]:
    """The time since 1970 in UTC, or for a clock time since midnight, and the unit for it."""
    if isinstance(moment, time):
        return datetime.combine(date.min, moment, None) - datetime.min, timedelta(seconds=1)
    if isinstance(moment, date):
        moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
        moment -= datetime(1970, 1, 1, tzinfo=moment.tzinfo and timezone.utc)
    return moment, timedelta(days=1)


def _built_in(value: Any) -> Any:
    """NumPy's finest units would come out as bare integers, so they go through microseconds."""
    kind = type(value).__name__
    if kind in ("datetime64", "timedelta64"):
        return value.astype(kind + "[us]").item()
    return None if kind == "NaTType" else value.to_pydatetime() if kind == "Timestamp" else value
