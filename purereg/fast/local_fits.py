"""Replaces the reference's local fits on many rows, with `local_line` or `local_sums`.

Predictions are right to 1e-10, or are declined. A long bandwidth search only has to rank its
candidates, so it runs on a copy of the rows cut to 20 bits.
"""

from purereg.exact import Ratio
from purereg.fast.kernel import Kernel, as_floats
from purereg.fast.local_line import Line
from purereg.fast.local_sums import LocalSums
from purereg.irrational import sqrt
from purereg.matrix import dot
from purereg.methods.locally_weighted import ACCURACY_BITS, WEIGHT_BITS
from purereg.runtime import Any, Integers, Vector

COARSE_FROM = 10000  # rows times products per row; below that, the search is quick anyway
COARSE_BITS, COARSE_WEIGHT_BITS, COARSE_ACCURACY_BITS = 20, 29, 6


class LocalFits:
    """`axes` pairs each column of the design that distances use with its stretch."""

    def __init__(
        self,
        design: Any,
        fitted: Integers,
        axes: list[tuple[int, Ratio]],
        mean: Ratio,
        deviation: Ratio,
    ) -> None:
        columns = design.columns
        self.fitted, self.deviation = fitted, deviation * design.units[-1]
        self.axes = [
            (j, Ratio(min(columns[j]) + max(columns[j]), 2 * design.units[j]), stretch)
            for j, stretch in axes
        ]
        keys = columns[axes[0][0]]
        order = [i for _, i in sorted(zip(keys, range(len(keys))))]
        self.positions = dict(zip(order, range(len(order))))
        points, weights = self.locate(design), design.weighted(columns[0])
        self.kernel = Kernel([points[i] for i in order])
        self.columns = [[columns[j][i] for i in order] for j in fitted + [-1]]
        self.weights = [weights[i] for i in order]
        self.line = None
        if len(axes) == 1 and fitted == [0, axes[0][0]]:
            y, unit = self.columns[-1], design.units[-1]
            self.line = Line(self.kernel.keys, y, unit, self.weights, mean, deviation)
        self.sums: LocalSums | None = None
        self.search_sums: tuple[LocalSums, Ratio] | None = None

    def locate(self, design: Any) -> list[Any]:
        """Each row's point."""
        coordinates = [
            as_floats(design.columns[j], design.units[j], middle, stretch)
            for j, middle, stretch in self.axes
        ]
        return list(zip(*coordinates))

    def on_line(self, queries: Any, k: Ratio, neighbours: int) -> Vector:
        """The predictions less the line's mean; None for those that it cannot vouch for."""
        assert self.line
        rate, points = _rate(k.rounded()), self.locate(queries)
        rates = [self.kernel.widened(point, rate, neighbours) for point in points]
        return [self.line.predict(q, own) if own else None for (q,), own in zip(points, rates)]

    def coefficients(self, query: Vector, point: Any, k: Ratio, neighbours: int) -> Any:
        rate = self.kernel.widened(point, _rate(k.rounded()), neighbours)
        row = [query[j] for j in self.fitted]
        return self._exact_sums().coefficients(row, point, rate, -1) if rate else None

    def left_out_miss(self, row: int, k: float) -> "float | None":
        """How far the other rows' prediction is from this row's y, in deviations of y."""
        i, rate, line = self.positions[row], _rate(k), self.line
        if not rate:
            return None
        offset = line.offset(self.kernel.keys[i], rate, i, 1e-6) if line else None
        if line and offset is not None:
            return (offset - line.rows[i][1]) / line.deviation
        self.search_sums = self.search_sums or self._coarse_sums()
        sums, unit = self.search_sums
        *query, y = [column[i] for column in sums.columns]
        w = sums.coefficients(query, self.kernel.points[i], rate, i)
        return ((dot(query, w) - y) * unit / self.deviation).rounded() if w else None

    def squared_gap(self, row: int) -> float:
        point = self.kernel.points[self.positions[row]]
        squares = self.kernel.squared_distances(point, 0, len(self.weights), -1)
        return min(list(filter(None, squares)) or [0.0])

    def _exact_sums(self) -> LocalSums:
        if not self.sums:
            self.sums = LocalSums(
                self.kernel, self.columns, self.weights, WEIGHT_BITS, ACCURACY_BITS
            )
        return self.sums

    def _coarse_sums(self) -> tuple[LocalSums, Ratio]:
        """Sums of short integers, and the size of one step of their y."""
        count = len(self.weights)
        if self.line or self.fitted[0] or count * len(self.fitted) ** 2 < COARSE_FROM:
            return self._exact_sums(), Ratio(1)
        columns = self.columns[:1]
        for column in self.columns[1:]:
            mean = sum(column) // count
            deviation = sqrt(Ratio(sum([(v - mean) ** 2 for v in column]), count))
            unit = (deviation or Ratio(1)) / (1 << COARSE_BITS)
            columns.append([(v - mean) * unit.denominator // unit.numerator for v in column])
            if 10 * len(set(columns[-1])) < 9 * len(set(column)):  # an outlier crowds the rest
                return self._exact_sums(), Ratio(1)
        bits = (COARSE_WEIGHT_BITS,) + WEIGHT_BITS
        return LocalSums(self.kernel, columns, self.weights, bits, COARSE_ACCURACY_BITS), unit


def _rate(k: float) -> float:
    """1/(2k²), or 0 if that does not suit floats."""
    return 0.5 / (k * k) if 1e-9 < k < 1e9 else 0.0
