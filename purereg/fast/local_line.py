"""Replaces a local fit with one feature by the textbook straight line, in floats.

With d = x − q, the prediction is the intercept of the weighted line through (d, y):

    (Σwd²·Σwy − Σwd·Σwdy) / (Σw·Σwd² − (Σwd)²).

Where rows are dense, the sums come from a grid. A Gaussian is the convolution of two narrower ones,

    exp(−(x − q)²/2k²) = c·∫ exp(−(x − z)²/k²)·exp(−(z − q)²/k²) dz,

and a sum over nodes z that are k/3 apart gives that integral to 2·exp(−9π²/2) ≈ 1e-19 of itself
(Poisson's summation formula). So each node sums the rows near it, once, and a query sums about 40
nodes, however many rows there are.

Each answer comes with a first-order bound on its error, by which `local_fits` accepts or declines.
"""

from math import exp, floor, pi, sqrt

from ..runtime import Floats
from .kernel import EPSILON, MOST_DRIFT, UNDETERMINED, Point, bisect

CUTOFF = 40.0  # rows lighter than e^-CUTOFF are skipped
NODES_PER_BANDWIDTH = 3
DENSE = 8  # with more rows than this to a bandwidth, the grid is the quicker


class Line:
    """A row is (x, w, w·y). The `keys` are the sorted x, and no weight w is above 1."""

    def __init__(self, keys: Floats, weights: Floats, y: Floats) -> None:
        self.keys = keys
        self.largest_y = max(map(abs, y))
        self.rows = [(x, w, w * value) for x, w, value in zip(keys, weights, y)]
        self.nodes: dict[float, dict[int, tuple[float, float, float]]] = {}  # by rate and place

    def fit(self, point: Point, rate: float, without: "int | None") -> tuple[float, float]:
        """The prediction at the point, and a bound on its error. A row left out lies there."""
        keys = self.keys
        q = point[0]
        k = sqrt(0.5 / rate)
        rows = self._near(q, rate)
        reach = sqrt(CUTOFF / rate)
        blur = 0.0
        is_dense = len(rows) > DENSE and bisect(keys, q + k / 2) - bisect(keys, q - k / 2) > DENSE
        # Floats must resolve the grid, and a kernel wider than the rows would make Σwd² cancel.
        if is_dense and abs(q) * EPSILON / MOST_DRIFT < k < rows[-1][0] - rows[0][0]:
            # Given x and q, z − q has the mean d/2 and the variance k²/4.
            s0, s1, s2, t0, t1 = _sums(self._grid(q, rate, k), q, 2 * rate)
            s1 = 2 * s1
            s2 = 4 * s2 - k * k * s0
            t1 = 2 * t1
            blur = k
        else:
            s0, s1, s2, t0, t1 = _sums(rows, q, rate)
        total = s0  # rounding is relative to this, even once a row is taken out
        if without is not None:
            s0 = s0 - self.rows[without][1]
            t0 = t0 - self.rows[without][2]
        determinant = s0 * s2 - s1 * s1
        skipped = len(keys) * exp(-CUTOFF)
        # A first-order bound holds only if the sums are well clear of determining no line.
        if determinant <= 1e-4 * total * abs(s2) or s2 < 1e4 * skipped * reach * reach:
            return UNDETERMINED
        intercept = (s2 * t0 - s1 * t1) / determinant
        slope = (s0 * t1 - s1 * t0) / determinant
        # A weight w at distance d pulls on the prediction with w·residual·(s2 − s1·d)/determinant.
        # Bound that for the skipped rows, and for the rounding of the sums and of the distances.
        width = sqrt(s2 / s0) + blur
        level = self.largest_y + abs(intercept)
        rounded = total * EPSILON * (len(rows) + (abs(q) + reach) * (1 / width + rate * width))
        error = skipped * (s2 + abs(s1) * reach) * (level + abs(slope) * reach)
        error += rounded * (s2 + abs(s1) * width) * (level + abs(slope) * width)
        return intercept, error / determinant

    def _near(self, q: float, rate: float) -> list[tuple[float, float, float]]:
        reach = sqrt(CUTOFF / rate)
        return self.rows[bisect(self.keys, q - reach) : bisect(self.keys, q + reach)]

    def _grid(self, q: float, rate: float, k: float) -> list[tuple[float, float, float]]:
        """The nodes within reach of q, in the form of rows."""
        nodes = self.nodes.setdefault(rate, {})
        step = k / NODES_PER_BANDWIDTH
        reach = k * sqrt(CUTOFF)
        share = sqrt(2 / pi) / NODES_PER_BANDWIDTH  # the share is c·dz
        places = range(floor((q - reach) / step) + 1, floor((q + reach) / step) + 1)
        for i in places:
            if i not in nodes:
                z = i * step
                weight, _, _, weighted_y, _ = _sums(self._near(z, 2 * rate), z, 2 * rate)
                nodes[i] = (z, share * weight, share * weighted_y)
        return [nodes[i] for i in places]


def _sums(
    rows: list[tuple[float, float, float]], q: float, rate: float
) -> tuple[float, float, float, float, float]:
    """Σw, Σwd, Σwd², Σwy and Σwdy, where each row's weight is multiplied by the kernel's."""
    s0 = s1 = s2 = t0 = t1 = 0.0
    for x, weight, weighted_y in rows:
        d = x - q
        kernel = exp(-rate * d * d)
        w = kernel * weight
        wy = kernel * weighted_y
        s0 += w
        s1 += w * d
        s2 += w * d * d
        t0 += wy
        t1 += wy * d
    return s0, s1, s2, t0, t1
