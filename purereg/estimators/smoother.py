"""A local model's rows, and the fit of `methods.locally_weighted` around any query."""

from purereg.accelerate import available
from purereg.exact import Ratio, over_one_denominator
from purereg.inputs.data import Data
from purereg.irrational import leading_bits, sqrt
from purereg.matrix import dot, transpose
from purereg.methods.locally_weighted import (
    gaussian_exponents,
    local_coefficients,
    squared_distances,
)
from purereg.progress import report
from purereg.runtime import Any, Integers, Vector
from purereg.sums.design import Design
from purereg.sums.problem import MANY, Problem
from purereg.sums.wide import joined

FEW_ROWS = 32  # the same on every interpreter, so that they take the same route


class Smoother:
    """Works in the integers of the design. A query is a row of the design, in those units.

    The `axes` are the columns that vary, widest first. Distances along them are measured in
    `spread`, a power of two near the widest one's deviation, so that they suit floats in any units.
    """

    def __init__(self, problem: Problem, data: Data) -> None:
        self.problem, moments = problem, problem.moments
        self.data = joined([data])
        self.design = design = Design(self.data, moments.terms)
        variances = [moments.variance(j) / problem.squared_scale(j) for j in range(problem.size)]
        varying = [j for j in range(1, problem.size) if not problem.is_constant(j)]
        widest = max(varying or [0], key=lambda j: variances[j])
        self.spread = Ratio.power_of_two(variances[widest].exponent() // 2)
        self.axes = [widest] + [j for j in varying if j != widest]
        self.stretches = [
            leading_bits(Ratio(1) / (sqrt(problem.squared_scale(j)) * self.spread), 96)
            for j in self.axes
        ]
        self.y_deviation = sqrt(moments.variance(-1)) or Ratio(1)
        self.solve = problem.solver(MANY)
        self.neighbours = 0  # the bandwidth is widened until this many rows are within it
        self.quick = None
        if moments.count > FEW_ROWS and available():
            from purereg.fast.local_fits import LocalFits

            axes = list(zip(self.axes, self.stretches))
            self.quick = LocalFits(
                design, problem.columns, axes, moments.mean(-1), self.y_deviation
            )

    def predictions(self, data: Data, bandwidth: Ratio, exact: bool = False) -> Vector:
        """Floats, or with `exact` Ratios, which keep the digits of a y far from zero."""
        offsets: Vector = [None] * len(data.rows)
        if self.quick and self.quick.line:
            queries = Design(data, self.problem.moments.terms)
            offsets = self.quick.on_line(queries, bandwidth / self.spread, self.neighbours)
            mean = Ratio.of(self.quick.line.mean) if exact else self.quick.line.mean
        values: Vector = [None if offset is None else mean + offset for offset in offsets]
        rest = [i for i, value in enumerate(values) if value is None]
        for i, (value, _) in zip(rest, self.fits(data.take(rest), bandwidth)):
            values[i] = leading_bits(value, 128) if exact else value.rounded()
        return values

    def fits(self, data: Data, bandwidth: Ratio) -> Any:
        """For each row: the prediction, and the coefficients of the fitted columns."""
        units, k, done = self.design.units, bandwidth / self.spread, 0
        for block in data.blocks():
            queries = Design(block, self.problem.moments.terms)
            points = self.quick.locate(queries) if self.quick else []
            for i, row in enumerate(zip(*queries.columns)):
                query = [Ratio(v * own, unit) for v, own, unit in zip(row, units, queries.units)]
                w = self.quick and self.quick.coefficients(query, points[i], k, self.neighbours)
                w = w or self._coefficients(query, k, -1)
                yield dot([query[j] for j in self.problem.columns], w) / units[-1], w
                done += 1
                report("predicting", done, len(data.rows))

    def left_out_miss(self, row: int, k: float) -> float:
        """How far the other rows' prediction is from this row's y, in deviations of y."""
        miss = self.quick.left_out_miss(row, k) if self.quick else None
        if miss is not None:
            return miss
        query = [column[row] for column in self.design.columns]
        w = self._coefficients(query, Ratio.of(k), row)
        exact = dot([query[j] for j in self.problem.columns], w) - query[-1]
        return (exact / self.design.units[-1] / self.y_deviation).rounded()

    def squared_gap(self, row: int) -> float:
        """The squared distance from a row to the nearest one that differs from it."""
        if self.quick:
            return self.quick.squared_gap(row)
        squares = self.squared_distances([column[row] for column in self.design.columns])
        return min([square for square in squares if square]).rounded()

    def squared_distances(self, query: Vector) -> list[Ratio]:
        columns, units = self.design.columns, self.design.units
        stretches = [stretch / units[j] for j, stretch in zip(self.axes, self.stretches)]
        factors, below = over_one_denominator(stretches)
        points = transpose([[v * f for v in columns[j]] for j, f in zip(self.axes, factors)])
        point = [query[j] * factor for j, factor in zip(self.axes, factors)]
        return [square / below**2 for square in squared_distances(points, point)]

    def exponents(self, squares: list[Ratio], k: Ratio) -> Integers:
        reach = sorted(squares)[: self.neighbours] if self.neighbours else [Ratio(0)]
        return gaussian_exponents(squares, sqrt(reach[-1]) if reach[-1] > k * k else k)

    def _coefficients(self, query: Vector, k: Ratio, without: int) -> list[Ratio]:
        design, columns = self.design, self.problem.columns
        X, y = transpose([design.columns[j] for j in columns]), design.columns[-1][:]
        weights, squares = design.weighted(design.columns[0])[:], self.squared_distances(query)
        if without >= 0:
            del X[without], y[without], weights[without], squares[without]
        exponents = self.exponents(squares, k)
        return local_coefficients(X, y, [query[j] for j in columns], exponents, weights, self.solve)
