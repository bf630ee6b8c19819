"""Speeds a bandwidth search on many rows of several features.

A search asks about the same rows under many kernels. Rows at nearly the same distance get nearly
the same weight from each kernel, so each such ring of rows is added up once, and a kernel then
weighs some 200 rings instead of all the rows. That moves a candidate's mean squared error by about
1e-3 of itself, which is enough to rank it. No prediction uses rings.
"""

from bisect import bisect, bisect_left
from math import exp, floor, fsum, sqrt

from ..runtime import FLOAT_BITS, Floats, bit_length, mul
from .kernel import EPSILON, Estimate, Point
from .local_sums import Plane, WeightedSums
from .products import Pack

FEWEST_ROWS = 500  # fewer do not repay rings
MOST_PAIRS = 200  # of columns; their rings fit 130 MB
RING_WIDTH = 1.06
RING_SHARE = 32  # the two limits on a ring; see `ring_radii`


def repays_rings(plane: Plane) -> bool:
    return plane.count > FEWEST_ROWS and len(plane.pairs) < MOST_PAIRS


class Rings:
    """A plane's rows, added up in rings around each row that one search leaves out.

    A row's products are packed into one integer, so that one addition serves them all.
    """

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        self.pack = Pack()
        for a, b in plane.pairs:
            column = [floor(product / EPSILON) for product in map(mul, a, b)]
            self.pack.append(column, bit_length(sum(map(abs, column))) + FLOAT_BITS)
        self.rings: dict[int, list[tuple[float, int]]] = {}

    def fit(self, point: Point, rate: float, left_out: int) -> Estimate:
        """As `Plane.fit`, with one weight for each ring."""
        if left_out not in self.rings:
            self.rings[left_out] = self._around(point, left_out)
        rings = self.rings[left_out]
        total = sum([floor(exp(-rate * square) / EPSILON) * packed for square, packed in rings])
        sums = [value * EPSILON * EPSILON for value in self.pack.unpack(total)]
        # The products and the weights are cut to multiples of ε. Either cut moves a sum by nε.
        noise = 2 * self.plane.count * EPSILON
        return self.plane.prediction(point, WeightedSums(sums, noise, 0.0), True)

    def _around(self, point: Point, left_out: int) -> list[tuple[float, int]]:
        """Each ring's squared distance, less the nearest row's, and the sum of its packed rows."""
        distances = self.plane.kernel.distances(point, 0, self.plane.count, left_out)
        ranked = sorted(distances)[:-1]
        outer_radii, mean_radii = ring_radii(ranked)
        # The rows are read in the order in which they lie in memory, which is twice as quick as
        # ring by ring. The row that is left out falls beyond the last ring.
        totals = [0] * (len(outer_radii) + 1)
        rings = map(bisect_left, [outer_radii] * len(distances), distances)
        for ring, packed in zip(rings, self.pack.rows):
            totals[ring] += packed
        return [(radius**2 - ranked[0] ** 2, total) for radius, total in zip(mean_radii, totals)]


def ring_radii(distances: Floats) -> tuple[Floats, Floats]:
    """Each ring's greatest and mean distance, given the rows' distances in order.

    The excess of d² over the nearest row's grows by at most RING_WIDTH within a ring. The nearest
    rows matter most, so a ring also holds no more than one row for every RING_SHARE that are inside
    it, unless their distances are equal.
    """
    outer_radii = []
    mean_radii = []
    nearest = distances[0] ** 2
    start = 0
    while start < len(distances):
        widest = sqrt(nearest + (distances[start] ** 2 - nearest) * RING_WIDTH)
        last = min(bisect(distances, widest, start + 1) - 1, start + start // RING_SHARE)
        stop = bisect(distances, distances[last], last)
        outer_radii.append(distances[last])
        mean_radii.append(max(fsum(distances[start:stop]) / (stop - start), distances[start]))
        start = stop
    return outer_radii, mean_radii
