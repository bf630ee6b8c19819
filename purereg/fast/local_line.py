"""Replaces a local fit with one feature by the textbook straight line, in floats.

With d = x − q, the prediction is the intercept of the weighted line through (d, y):

    (Σwd²·Σwy − Σwd·Σwdy) / (Σw·Σwd² − (Σwd)²).

Each answer comes with a first-order bound on its error. Where that is not small, it declines.
"""

from math import exp, ldexp, sqrt

from purereg.exact import Ratio, to_float
from purereg.fast.kernel import as_floats, bisect
from purereg.runtime import FLOAT_BITS, INFINITY, Floats, Integers

CUTOFF = 33.0  # rows lighter than e^-CUTOFF are skipped
LIGHTEST = exp(-CUTOFF)
EPSILON = ldexp(1.0, 1 - FLOAT_BITS)
TOLERANCE = 1e-10


class Line:
    """Holds y about its mean, in a `unit` that makes every |y| at most 1."""

    def __init__(
        self,
        keys: Floats,
        y: Integers,
        below: int,
        weights: Integers,
        mean: Ratio,
        deviation: Ratio,
    ) -> None:
        unit = Ratio.power_of_two(Ratio(max(y) - min(y), below).exponent() + 1)
        self.mean, self.unit = mean.rounded(), unit.rounded()
        self.deviation = (deviation / unit).rounded()
        self.keys = keys
        self.rows: list[tuple[float, float, float]] = []
        # A y that floats can barely resolve gets no rows here, and so no answers.
        if ldexp(abs(self.mean), 8 - FLOAT_BITS) < self.unit < INFINITY and self.unit / 2**60:
            heaviest = max(weights)
            shares = [1.0 if w == heaviest else to_float(w, heaviest) for w in weights]
            offsets = as_floats(y, below, Ratio.of(self.mean), Ratio(1) / unit)
            self.rows = list(zip(keys, offsets, shares))

    def predict(self, q: float, rate: float) -> "float | None":
        offset = self.offset(q, rate, -1, TOLERANCE)
        return None if offset is None else offset * self.unit

    def offset(self, q: float, rate: float, without: int, tolerance: float) -> "float | None":
        """The prediction less the mean, in `unit`; None unless it is within the tolerance."""
        reach, gamma = sqrt(CUTOFF / rate), -rate
        start, stop = bisect(self.keys, q - reach), bisect(self.keys, q + reach)
        rows = self.rows[start:stop]
        if rows and without >= 0:
            del rows[without - start]
        s0 = s1 = s2 = t0 = t1 = 0.0
        for x, y, weight in rows:
            d = x - q
            w = weight * exp(gamma * d * d)
            wd = w * d
            s0 += w
            s1 += wd
            s2 += wd * d
            t0 += w * y
            t1 += wd * y
        determinant = s0 * s2 - s1 * s1
        if determinant <= 1e-4 * s0 * s2 or s2 < 1e4 * len(self.rows) * LIGHTEST * reach * reach:
            return None
        intercept, slope = (s2 * t0 - s1 * t1) / determinant, (s0 * t1 - s1 * t0) / determinant
        # Row i pulls on the prediction with wᵢ·rᵢ·(s2 − s1·dᵢ)/determinant. Bound that for the
        # skipped rows, and for the relative rounding `noise` of the sums, weights and distances.
        width, level = sqrt(s2 / s0), 2 + abs(intercept)
        skipped = len(self.rows) * LIGHTEST * (s2 + abs(s1) * reach) * (level + abs(slope) * reach)
        noise = EPSILON * (len(rows) + (abs(q) + reach) * (1 / width - gamma * width))
        error = (skipped + 2 * noise * s0 * s2 * (level + abs(slope) * width)) / determinant
        size = min(abs(self.mean / self.unit + intercept), self.deviation)
        return intercept if error <= tolerance * size else None
