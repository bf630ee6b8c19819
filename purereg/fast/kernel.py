"""Replaces the exact distances and weights of `methods.locally_weighted` by floats.

The rows are sorted along one axis, so that only those within the kernel's reach are looked at. It
declines where rounding a distance could move a weight by more than about 2⁻³⁶ of itself.
"""

from math import exp, floor, ldexp, log, sqrt

from purereg.exact import Ratio, to_float
from purereg.runtime import (
    FLOAT_BITS,
    INFINITY,
    MAX_EXPONENT,
    MICROPYTHON,
    TYPE_CHECKING,
    Any,
    Floats,
    Integers,
)

if TYPE_CHECKING or not MICROPYTHON:
    from bisect import bisect as bisect
    from math import dist
else:

    def bisect(keys, key):
        low, high = 0, len(keys)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if key < keys[middle] else (middle + 1, high)
        return low

    def dist(point, other):
        return sqrt(sum([(a - b) * (a - b) for a, b in zip(point, other)]))


LN_2 = log(2)
TRUSTED = ldexp(1.0, FLOAT_BITS // 3)  # sums of terms this large keep 2/3 of a float's bits


class Kernel:
    """The rows' `points`, sorted by their first coordinates, the `keys`. A `rate` is 1/(2k²)."""

    def __init__(self, points: list[Any]) -> None:
        self.points = points
        self.keys = [point[0] for point in points]

    def weights(self, point: Any, rate: float, bits: int, without: int) -> Any:
        """The first row that counts and the weights from there on, the largest 2^bits; or None."""
        size = max(map(abs, point))
        if size > 1e9 or bits > MAX_EXPONENT - 8:
            return None
        at, span = bisect(self.keys, point[0]), bits * LN_2 / rate
        nearest = min(self.squared_distances(point, max(at - 2, 0), at + 2, without))
        reach = sqrt(nearest + span) * 1.001 + ldexp(size, 4 - FLOAT_BITS)
        start, stop = bisect(self.keys, point[0] - reach), bisect(self.keys, point[0] + reach)
        squares = self.squared_distances(point, start, stop, without)
        nearest = min(squares)
        reach = sqrt(nearest + span)
        if (size + reach) * reach * rate >= TRUSTED:
            return None
        top = bits * LN_2 + rate * nearest
        return start, [floor(exp(top - rate * square)) for square in squares]

    def widened(self, point: Any, rate: float, neighbours: int) -> float:
        """The rate for a bandwidth that reaches so many rows; 0 if that does not suit floats."""
        if not neighbours:
            return rate
        at = bisect(self.keys, point[0])
        span = neighbours if len(point) == 1 else len(self.keys)
        square = sorted(self.squared_distances(point, max(at - span, 0), at + span, -1))[
            :neighbours
        ][-1]
        return rate if 2 * rate * square <= 1 else 0.5 / square * (square < 1e18)

    def squared_distances(self, point: Any, start: int, stop: int, without: int) -> Floats:
        near = self.points[start:stop]
        squares = [d * d for d in map(dist, [point] * len(near), near)]
        if start <= without < stop:
            squares[without - start] = INFINITY
        return squares


def as_floats(values: Integers, unit: int, centre: Ratio, stretch: Ratio) -> Floats:
    """(value/unit − centre)·stretch for each value, with the subtraction exact."""
    scale, offset = centre.denominator, centre.numerator * unit
    factor = stretch / (scale * unit)
    return [to_float((v * scale - offset) * factor.numerator, factor.denominator) for v in values]
