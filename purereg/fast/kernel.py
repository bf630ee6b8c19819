"""Replaces the exact distances and weights of `methods.locally_weighted` by floats.

The rows are sorted along one axis, so that only those within the kernel's reach are looked at. It
declines where rounding a distance could move a weight by more than about 2⁻³⁵ of itself.
"""

from math import exp, ldexp, log, sqrt

from ..exact import Ratio, ratio, to_float
from ..runtime import (
    FLOAT_BITS,
    INFINITY,
    MAX_EXPONENT,
    MICROPYTHON,
    TYPE_CHECKING,
    Floats,
    Integers,
)

if TYPE_CHECKING:
    Point = tuple[float, ...]
else:
    Point = object

if TYPE_CHECKING or not MICROPYTHON:
    from bisect import bisect as bisect
    from math import dist
else:

    def bisect(keys, key):
        low = 0
        high = len(keys)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if key < keys[middle] else (middle + 1, high)
        return low

    def dist(point, other):
        return sqrt(sum([(a - b) * (a - b) for a, b in zip(point, other)]))


EPSILON = ldexp(1.0, 1 - FLOAT_BITS)
MOST_DRIFT = ldexp(EPSILON, FLOAT_BITS // 3)  # a weight must keep 2/3 of a float's bits
FARTHEST = 1e9  # the square of a distance, or of 1/bandwidth, must fit even a board's floats
UNDETERMINED = (0.0, INFINITY)  # a prediction and its error, from a fit that declines


class Kernel:
    """The rows' `points`, sorted by their first coordinates, the `keys`. A `rate` is 1/(2k²).

    Point i is row order[i]'s, and row i's is at positions[i].
    """

    def __init__(self, points: list[Point]) -> None:
        self.order = sorted(range(len(points)), key=lambda i: (points[i][0], i))
        self.positions = dict(zip(self.order, range(len(points))))
        self.points = [points[i] for i in self.order]
        self.keys = [point[0] for point in self.points]

    def weights(
        self, point: Point, rate: float, top: int, bits: int, without: "int | None"
    ) -> "tuple[int, Floats, float] | None":
        """A position, the weights from there on, and a bound on their relative error; or None.

        The largest is 2^top. The rows before and after these weigh less than 2^(top − bits).
        """
        size = max(map(abs, point))
        if not rate or size > FARTHEST or top >= MAX_EXPONENT - 1:
            return None
        at = bisect(self.keys, point[0])
        fall = bits * log(2) / rate
        near = min(self.distances(point, at - 2, at + 2, without))  # the nearest is no farther
        reach = sqrt(near * near + fall) * 1.001 + 8 * EPSILON * size  # with room for rounding
        start = bisect(self.keys, point[0] - reach)
        stop = bisect(self.keys, point[0] + reach)
        distances = self.distances(point, start, stop, without)
        nearest = min(distances)
        reach = sqrt(nearest * nearest + fall)
        peak = top * log(2) + rate * nearest * nearest
        drift = EPSILON * (size + reach) * reach * rate  # what rounding the points does to rate·d²
        if not drift < MOST_DRIFT:
            return None
        return start, [exp(peak - rate * d * d) for d in distances], drift

    def rate(self, point: Point, k: float, neighbours: int) -> float:
        """1/(2k²), with k widened to reach so many rows; 0 if that does not suit floats."""
        at = bisect(self.keys, point[0])
        reach = INFINITY if neighbours else k
        # The rows beside it in the order often show that k is wide enough, without all the others.
        for span in (4 * neighbours, 32 * neighbours, len(self.keys)):
            if reach > k:
                reach = sorted(self.distances(point, at - span, at + span))[:neighbours][-1]
        k = max(k, reach)
        return 0.5 / (k * k) if 1 / FARTHEST < k < FARTHEST else 0.0

    def nearest_distance(self, row: int) -> float:
        """The distance from a row to the nearest one that differs from it."""
        distances = self.distances(self.points[self.positions[row]], 0, len(self.keys))
        return min(filter(None, distances), default=0.0)

    def distances(
        self, point: Point, start: int, stop: int, without: "int | None" = None
    ) -> list[float]:
        start = max(start, 0)
        near = self.points[start:stop]
        distances = list(map(dist, [point] * len(near), near))
        if without is not None and start <= without < stop:
            distances[without - start] = INFINITY
        return distances


def coordinates(column: Integers, unit: int, centre: Ratio, factor: Ratio) -> list[float]:
    """(x − centre)·factor for each x = column[i]/unit, rounded only once."""
    scale = centre.denominator
    offset = centre.numerator * unit
    above, below = ratio((factor / (scale * unit)).reduced())
    tops = [(v * scale - offset) * above for v in column]
    # `/` is quicker than `to_float`, but it misrounds on MicroPython, and raises on overflow.
    is_safe = not MICROPYTHON and max(map(abs, tops)) >> MAX_EXPONENT - 1 < below
    return [top / below if is_safe else to_float(top, below) for top in tops]
