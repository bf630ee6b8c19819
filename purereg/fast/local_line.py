"""Replaces a local fit with one feature by the textbook straight line, in floats.

With d = x − q, the prediction is the intercept of the weighted line through (d, y):

    (Σwd²·Σwy − Σwd·Σwdy) / (Σw·Σwd² − (Σwd)²).

Where many rows are within reach, a few from `local_blocks` stand in for them. Where rows are dense,
the sums come from a grid. A Gaussian is the convolution of two narrower ones,

    exp(−(x − q)²/2k²) = c·∫ exp(−(x − z)²/k²)·exp(−(z − q)²/k²) dz,

and a sum over nodes z that are k/3 apart gives that integral to 2·exp(−9π²/2) ≈ 1e-19 of itself
(Poisson's summation formula). So each node sums the rows near it, once, and a query sums about 40
nodes.

Each answer comes with a first-order bound on its error, by which `local_fits` accepts or declines.
"""

from math import exp, floor, pi, sqrt

from ..runtime import SMALL_HEAP, TYPE_CHECKING, Floats
from .kernel import EPSILON, MOST_DRIFT, UNDETERMINED, Estimate, Point, bisect

if TYPE_CHECKING:
    from .local_blocks import Blocks, Row

    Sums = tuple[float, float, float, float, float]  # Σw, Σwd, Σwd², Σwy and Σwdy

CUTOFF = 40.0  # rows lighter than e^-CUTOFF are skipped
REACH = sqrt(2 * CUTOFF)  # the distance at which they are, in bandwidths
NODES_PER_BANDWIDTH = 3
DENSE = 8  # with more rows than this to a bandwidth, the grid is the quicker
MANY_ROWS = 500  # with more than this within reach, blocks are the quicker
BLOCK_ROUNDINGS = 16  # allowed for the weights of stand-ins, which are sums that round only once


class Line:
    """A row is (x, w, w·y). The `keys` are the sorted x, and no weight w is above 1."""

    def __init__(self, keys: Floats, weights: Floats, y: Floats) -> None:
        self.keys = keys
        self.largest_y = max(map(abs, y))
        self.rows = [(x, w, w * value) for x, w, value in zip(keys, weights, y)]
        self.running_weight = _running_totals(weights)
        self.running_size = _running_totals([abs(row[2]) for row in self.rows])  # of w·|y|
        self.nodes: dict[float, dict[int, Row]] = {}  # by bandwidth, and by place on the grid
        self.blocks: Blocks | None = None
        if len(keys) > MANY_ROWS and not SMALL_HEAP:
            from . import local_blocks

            self.blocks = local_blocks.Blocks(keys, self.rows)

    def fit(self, point: Point, rate: float, left_out: "int | None") -> Estimate:
        """The prediction at the point. A row that is left out lies there."""
        return self._line(point[0], rate, left_out)[0]

    def slopes(self, point: Point, rate: float) -> list[Estimate]:
        return [self._line(point[0], rate, None)[1]]

    def _line(self, q: float, rate: float, left_out: "int | None") -> tuple[Estimate, Estimate]:
        """The intercept and the slope."""
        k = sqrt(0.5 / rate)
        start, stop = self._within(q, REACH * k)
        # A search asks about so few rows that they share no nodes, unless the kernel is wide.
        shares_nodes = left_out is None or 8 * (stop - start) > len(self.keys)
        sums = self._grid_sums(q, k) if shares_nodes and self._suits_grid(q, k) else None
        if sums:
            terms = min(stop - start, MANY_ROWS) if self.blocks else stop - start
            farthest = REACH * k
            grid_width = k
        else:
            rows = self._rows(start, stop, k)
            sums = _sums(rows, q, rate)
            terms = len(rows)
            farthest = min(REACH * k, max(q - self.keys[0], self.keys[-1] - q))
            grid_width = 0.0
        s0, s1, s2, t0, t1 = sums
        total = s0  # rounding is relative to this, even once a row is taken out
        if left_out is not None:
            s0 -= self.rows[left_out][1]
            t0 -= self.rows[left_out][2]

        # Past twice the reach, all the rows together weigh less than one does at the reach.
        low, high = self._within(q, 2 * REACH * k)
        skipped = (high - low + 1) * exp(-CUTOFF)
        determinant = s0 * s2 - s1 * s1
        # A first-order bound holds only if the sums are well clear of determining no line.
        if determinant <= 1e-4 * abs(total * s2) or s2 <= 1e4 * skipped * farthest * farthest:
            return UNDETERMINED, UNDETERMINED
        intercept = (s2 * t0 - s1 * t1) / determinant
        slope = (s0 * t1 - s1 * t0) / determinant

        # Each source of error acts as a stray row would: it has a w, a w·|y| and a distance. They
        # are the skipped rows, the rounding of the sums and distances, and that of the stand-ins.
        strays = [(skipped, skipped * self.largest_y, farthest)]
        width = sqrt(s2 / s0) + grid_width
        extent = abs(q) + farthest  # rounding moves a distance by ε times this
        distance = min(k, farthest)  # the kernel times d is never more
        size = _between(self.running_size, low, high)
        share = EPSILON * (terms + extent * (1 / width + rate * width))
        if size < total * self.largest_y:  # the largest y is far away, or there are few like it
            strays.append((share * total, share * size, max(width, distance)))
        else:
            strays.append((share * total, share * total * self.largest_y, width))
        if self.blocks and high - low > MANY_ROWS:
            share = EPSILON * (BLOCK_ROUNDINGS + extent / distance)
            weight = _between(self.running_weight, low, high)
            strays.append((share * weight, share * size, distance))

        # A weight w at the distance d pulls on the intercept with w·residual·(s2 − s1·d), and on
        # the slope with w·residual·(s0·d − s1), both over the determinant.
        intercept_error = 0.0
        slope_error = 0.0
        for weight, size, distance in strays:
            pull = (size + weight * (abs(intercept) + abs(slope) * distance)) / determinant
            intercept_error += pull * (s2 + abs(s1) * distance)
            slope_error += pull * (s0 * distance + abs(s1))
        return (intercept, intercept_error), (slope, slope_error)

    def _within(self, q: float, distance: float) -> tuple[int, int]:
        """Where the rows within this distance of q start and stop."""
        return bisect(self.keys, q - distance), bisect(self.keys, q + distance)

    def _rows(self, start: int, stop: int, k: float) -> "list[Row]":
        if self.blocks and stop - start > MANY_ROWS:
            return self.blocks.covering(start, stop, k)
        return self.rows[start:stop]

    def _suits_grid(self, q: float, k: float) -> bool:
        """Whether rows are dense here, floats resolve the grid, and the rows are wider than k."""
        start, stop = self._within(q, k / 2)
        is_resolved = abs(q) * EPSILON < k * MOST_DRIFT
        return stop - start > DENSE and is_resolved and k < self.keys[-1] - self.keys[0]

    def _grid_sums(self, q: float, k: float) -> "Sums | None":
        """The sums from the nodes within reach, or None if the rows are too narrow for them."""
        nodes = self.nodes.setdefault(k, {})
        step = k / NODES_PER_BANDWIDTH
        narrower = k / sqrt(2)
        reach = REACH * narrower
        rate = 1 / (k * k)
        share = sqrt(2 / pi) / NODES_PER_BANDWIDTH  # the share is c·dz
        places = range(floor((q - reach) / step) + 1, floor((q + reach) / step) + 1)
        for i in places:
            if i not in nodes:
                z = i * step
                start, stop = self._within(z, reach)
                weight, _, _, weighted_y, _ = _sums(self._rows(start, stop, narrower), z, rate)
                nodes[i] = (z, share * weight, share * weighted_y)
        s0, s1, s2, t0, t1 = _sums([nodes[i] for i in places], q, rate)
        # Given x and q, z − q has the mean d/2 and the variance k²/4.
        s2 = 4 * s2 - k * k * s0
        if 16 * s2 < k * k * s0:  # then the subtraction has lost digits
            return None
        return s0, 2 * s1, s2, t0, 2 * t1


def _sums(rows: "list[Row]", q: float, rate: float) -> "Sums":
    """The sums, where each row's weight is multiplied by the kernel's."""
    s0 = s1 = s2 = t0 = t1 = 0.0
    minus_rate = -rate
    for x, weight, weighted_y in rows:
        d = x - q
        kernel = exp(minus_rate * d * d)
        w = kernel * weight
        wd = w * d
        wy = kernel * weighted_y
        s0 += w
        s1 += wd
        s2 += wd * d
        t0 += wy
        t1 += wy * d
    return s0, s1, s2, t0, t1


def _running_totals(values: Floats) -> Floats:
    totals = [0.0]
    for value in values:
        totals.append(totals[-1] + value)
    return totals


def _between(totals: Floats, start: int, stop: int) -> float:
    """At least the sum of the values from `start` up to `stop`, however their totals rounded."""
    return totals[stop] - totals[start] + (stop - start) * EPSILON * totals[stop]
