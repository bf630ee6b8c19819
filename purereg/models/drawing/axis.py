"""An axis: where a value lies along it, and its ticks."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from math import ceil, floor, isfinite

MARGIN = Decimal("0.04")  # of the values' span, left free at each end
MOST_INTERVALS = 7


class Axis:
    """It shows the values between the pixels `start` and `end`.

    Each of the `ticks` is a pixel and its label. They are worked out in Decimals, so that the
    labels are exact at any magnitude.
    """

    def __init__(self, values: Sequence[float], start: int, end: int) -> None:
        finite = [value for value in values if isfinite(value)] or [0.0]
        self.low = min(finite)
        high = max(finite)
        if high == self.low:
            room = abs(high) / 2 or 1
            self.low = high - room
            high = high + room
        low = Decimal(self.low)
        self.span = Decimal(high) - low
        self.float_span = float(self.span)
        self.start = start
        self.end = end
        margin = float(MARGIN) * (end - start)
        self.first = start + margin
        self.length = end - start - 2 * margin
        step = _round_step(self.span)
        first = ceil((low - self.span * MARGIN) / step)
        last = floor((low + self.span * (1 + MARGIN)) / step)
        ticks = [i * step for i in range(first, last + 1)]
        # Labels that would differ only in their last digits are given from a common offset.
        long_labels = max(abs(low), abs(low + self.span)) > step * 10**5
        self.offset = ticks[0] if long_labels else Decimal(0)
        self.ticks = [(self.pixel(tick), _decimal_text(tick - self.offset, 8)) for tick in ticks]

    def pixel(self, value: float | Decimal) -> float:
        if isinstance(value, Decimal) or not isfinite(self.float_span):
            share = float((Decimal(value) - Decimal(self.low)) / self.span)
        else:
            share = (value - self.low) / self.float_span
        return self.first + share * self.length

    def offset_label(self) -> str:
        """What follows the axis's name, to say that its labels count from an offset."""
        if not self.offset:
            return ""
        sign = " − " if self.offset > 0 else " + "
        return sign + _decimal_text(abs(self.offset), 20)


def _round_step(span: Decimal) -> Decimal:
    """1, 2 or 5 times a power of ten."""
    power = Decimal(1).scaleb((span / 6).adjusted())
    steps = [power * multiple for multiple in (1, 2, 5, 10)]
    return next(step for step in steps if span / step <= MOST_INTERVALS)


def _decimal_text(value: Decimal, longest: int) -> str:
    value = value.normalize() + 0  # adding 0 turns −0 into 0
    text = f"{value:f}"
    if len(text) > longest:
        text = f"{value.normalize():e}"
    return text.replace("-", "−")
