"""What follows from (XᵀWX)⁻¹ for single rows: intervals, leverage and Cook's distance."""

from purereg.design import Design
from purereg.errors import DataError
from purereg.exact import Ratio
from purereg.inference.distributions import t_critical
from purereg.inputs import Data, read, read_features, read_weights
from purereg.matrix import quadratic_form
from purereg.models.fit import Fit
from purereg.normal import invert
from purereg.runtime import Any, Vector

NEGLIGIBLE = Ratio.power_of_two(-60)  # the inverse of a large matrix is right to about 64 bits


class Influence:
    """`variance` is s² = RSS/(n − p), or None if no degree of freedom is left."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        sums = fit.moments.table()
        self.xtx = [[sums[i][j] for j in fit.terms] for i in fit.terms]
        self.inverse, denominator = invert(self.xtx)
        self.unit = Ratio(fit.moments.denominator, denominator)  # of the inverse's entries
        self.rss = fit.rss()
        self.df = fit.moments.count - len(fit.terms)
        self.variance = self.rss / self.df if self.df else None

    def intervals(self, X: Any, level: Any, new: bool, weights: Any) -> list[tuple[float, float]]:
        """ŷ ± t·s·√(xᵀ(XᵀWX)⁻¹x), with 1/w added under the root for a new observation."""
        if self.variance is None:
            raise DataError("intervals need more rows than coefficients. Add rows.")
        t, data = t_critical(level, self.df), self._read(X, weights)
        if not all(data.weights or ()):
            raise DataError(
                "sample_weight has a 0, whose interval is endless. Use weights above 0."
            )
        intervals = []
        for (value, reach), weight in zip(self._rows(data), _weights(data)):
            half = (self.variance * (reach + Ratio(1) / weight if new else reach)).sqrt() * t
            intervals.append(((value - half).rounded(), (value + half).rounded()))
        return intervals

    def leverage(self, X: Any, weights: Any) -> Vector:
        data = self._read(X, weights)
        return [(reach * w).rounded() for (_, reach), w in zip(self._rows(data), _weights(data))]

    def cooks_distance(self, X: Any, y: Any, weights: Any) -> "list[float | None]":
        """D = w·r²·h/(p·s²·(1 − h)²)."""
        data = read(X, y, weights, self.fit.moments.schema)
        distances: list[float | None] = []
        for (value, reach), weight, target in zip(self._rows(data), _weights(data), data.y):
            h, r = reach * weight, value - target
            rest = Ratio(1) - h
            if self.variance and rest > NEGLIGIBLE:
                scale = self.variance * len(self.xtx) * rest * rest
                distances.append((r * r * weight * h / scale).rounded())
            else:
                distances.append(None)
        return distances

    def _read(self, X: Any, weights: Any) -> Data:
        data = read_features(X, self.fit.moments.schema)
        data.weights = read_weights(weights, len(data.rows))
        return data

    def _rows(self, data: Data) -> list[tuple[Ratio, Ratio]]:
        """For each row x: the prediction, and xᵀ(XᵀWX)⁻¹x."""
        solution, results = self.fit.solution, []
        for block in data.blocks():
            design = Design(block, self.fit.moments.degrees)
            factors = [design.factors[j] for j in self.fit.terms]
            inverse = [
                [entry * factor * own for entry, factor in zip(row, factors)]
                for row, own in zip(self.inverse, factors)
            ]
            below, unit = solution.denominator * design.unit, self.unit / design.unit**2
            rows = zip(*[design.columns[j] for j in self.fit.terms])
            for value, row in zip(design.times(solution.numerators), rows):
                results.append((Ratio(value, below), unit * quadratic_form(inverse, list(row))))
        return results


def _weights(data: Data) -> Any:
    return data.weights or [1] * len(data.rows)
