"""Replaces the exact distances and weights of `methods.locally_weighted` by floats.

The rows are sorted along one axis, so that only those within the kernel's reach are looked at. It
declines where rounding a distance could move a weight by more than about 2⁻³⁵ of itself.
"""

import math
from math import exp, ldexp, log, sqrt

from ..exact import Ratio, ratio, to_float
from ..runtime import (
    DIVISION_ROUNDS_RIGHT,
    FLOAT_BITS,
    INFINITY,
    MAX_EXPONENT,
    TYPE_CHECKING,
    Floats,
    Integers,
)

if TYPE_CHECKING:
    Point = tuple[float, ...]
    Estimate = tuple[float, float]  # a value, and a bound on its error
else:
    Point = Estimate = object

HAS_FULL_MATH = hasattr(math, "dist")  # a board lacks that, `fsum` and `bisect`

if TYPE_CHECKING or HAS_FULL_MATH:
    from bisect import bisect as bisect
    from math import dist
else:

    def bisect(keys, key):
        low = 0
        high = len(keys)
        while low < high:
            middle = (low + high) // 2
            if key < keys[middle]:
                high = middle
            else:
                low = middle + 1
        return low

    def dist(point, other):
        return sqrt(sum([(a - b) * (a - b) for a, b in zip(point, other)]))


EPSILON = ldexp(1.0, 1 - FLOAT_BITS)
MOST_DRIFT = ldexp(EPSILON, FLOAT_BITS // 3)  # a weight must keep 2/3 of a float's bits
FARTHEST = 1e9  # the square of a distance, or of 1/bandwidth, must fit even a board's floats
WIDEST = ldexp(1.0, MAX_EXPONENT // 2 - 8)  # and so must the square of a bandwidth
UNDETERMINED = (0.0, INFINITY)  # the estimate of a fit that declines


class Kernel:
    """The rows' `points`, sorted by their first coordinates, the `keys`. A `rate` is 1/(2k²).

    Point i is row order[i]'s, and row i's is at positions[i].
    """

    def __init__(self, coordinates: list[Floats]) -> None:
        first = coordinates[0]
        if HAS_FULL_MATH:
            self.order = sorted(range(len(first)), key=first.__getitem__)
        else:  # a board's sort does not keep equal keys in order either
            self.order = sorted(range(len(first)), key=lambda i: (first[i], i))
        self.positions = [0] * len(first)
        for position, row in enumerate(self.order):
            self.positions[row] = position
        # Adding 0 makes new floats, which lie in memory in the order in which they will be read.
        # On many rows, that makes a pass over the points three times as quick.
        columns = [[column[i] + 0.0 for i in self.order] for column in coordinates]
        self.points: list[Point] = list(zip(*columns))
        self.keys = [point[0] for point in self.points]

    def weights(
        self, point: Point, rate: float, top: int, bits: int, left_out: "int | None"
    ) -> "tuple[int, Floats, float] | None":
        """A position, the weights from there on, and a bound on their relative error; or None.

        The largest is 2^top. The rows before and after these weigh less than 2^(top − bits).
        """
        size = max(map(abs, point))
        if not rate or size > FARTHEST or top >= MAX_EXPONENT - 1:
            return None
        at = bisect(self.keys, point[0])
        fall = bits * log(2) / rate  # the growth in d² that halves a weight so many times
        near = min(self.distances(point, at - 2, at + 2, left_out))  # the nearest is no farther
        reach = sqrt(near * near + fall) * 1.001 + 8 * EPSILON * size  # with room for rounding
        start = bisect(self.keys, point[0] - reach)
        stop = bisect(self.keys, point[0] + reach)
        distances = self.distances(point, start, stop, left_out)
        nearest = min(distances)
        reach = sqrt(nearest * nearest + fall)
        drift = EPSILON * (size + reach) * reach * rate  # what rounding the points does to rate·d²
        if drift >= MOST_DRIFT:
            return None
        peak = top * log(2) + rate * nearest * nearest
        return start, [exp(peak - rate * d * d) for d in distances], drift

    def rate(self, point: Point, k: float, neighbours: int = 0, gap: float = 0.0) -> float:
        """1/(2k²), or 0 if that does not suit floats.

        k is widened to reach so many rows: with a gap, as sparingly as a model's `Widening` says.
        """
        reach = self.reach(point, neighbours, k) if neighbours else k
        if gap and k < reach < INFINITY:
            nearest = self.reach(point, 1, 0.0)
            r = nearest / reach
            share = r and sqrt((1 - r * r) / (4 * log(32 / r)))
            reach = max(reach * share, min(reach, 2 * (nearest - gap)))
        k = max(k, reach)
        return 0.5 / (k * k) if 1 / FARTHEST < k < WIDEST else 0.0

    def nearest_rows(self, point: Point, count: int) -> Integers:
        """So many rows nearest to the point, and any more that rounding could hide among them."""
        size = sum(map(abs, point))
        if size > FARTHEST:
            return self.order
        rounding = 8 * EPSILON * size + 1 / FARTHEST**2  # a smaller distance's square may underflow
        radius = self.reach(point, count, 0.0) * 1.001 + rounding
        start = bisect(self.keys, point[0] - radius)
        stop = bisect(self.keys, point[0] + radius)
        distances = self.distances(point, start, stop)
        return [row for row, d in zip(self.order[start:stop], distances) if d <= radius]

    def distances(
        self, point: Point, start: int, stop: int, left_out: "int | None" = None
    ) -> Floats:
        """To the points from `start` up to `stop`. One that is left out is infinitely far."""
        start = max(start, 0)
        near = self.points[start:stop]
        distances = list(map(dist, [point] * len(near), near))
        if left_out is not None and start <= left_out < stop:
            distances[left_out - start] = INFINITY
        return distances

    def reach(self, point: Point, count: int, enough: float, skip_equal: bool = False) -> float:
        """The distance that reaches so many rows, or any up to `enough` that does."""
        keys = self.keys
        start = stop = bisect(keys, point[0])
        step = 4 * count
        nearest: Floats = []
        while start > 0 or stop < len(keys):
            distances = self.distances(point, start - step, start)
            distances += self.distances(point, stop, stop + step)
            if skip_equal:
                distances = list(filter(None, distances))
            if len(nearest) < count or min(distances, default=INFINITY) < nearest[-1]:
                nearest = sorted(nearest + distances)[:count]
            start = max(start - step, 0)
            stop += step
            step += step // 2
            # No later point is nearer than the next key on either side.
            before = point[0] - keys[start - 1] if start > 0 else INFINITY
            after = keys[stop] - point[0] if stop < len(keys) else INFINITY
            if nearest and nearest[-1] <= max(enough, min(before, after)):
                break
        return max(nearest, default=0.0)


def coordinates(column: Integers, unit: int, centre: Ratio, factor: Ratio) -> Floats:
    """(x − centre)·factor for each x = column[i]/unit, rounded only once."""
    scale = centre.denominator
    offset = centre.numerator * unit
    above, below = ratio((factor / (scale * unit)).reduced())
    tops = [(v * scale - offset) * above for v in column]
    # `/` is quicker than `to_float`, but it misrounds on MicroPython, and raises on overflow.
    if DIVISION_ROUNDS_RIGHT and max(map(abs, tops)) >> (MAX_EXPONENT - 1) < below:
        return [top / below for top in tops]
    return [to_float(top, below) for top in tops]
