"""A local model's rows, and the fit of `methods.locally_weighted` around any query."""

from ..accelerate import available
from ..algebra import dot
from ..exact import Ratio, over_one_denominator
from ..inputs.data import Data
from ..irrational import leading_bits, sqrt
from ..matrix import transpose
from ..methods import locally_weighted as reference
from ..progress import report
from ..runtime import Any, Integers, Vector
from ..sums.design import Design
from ..sums.problem import MANY, Problem
from ..sums.wide import joined

FEW_ROWS = 32  # the same on every interpreter, so that they take the same route


class Smoother:
    """Works in the integers of the design. A query is a row of the design, in those units.

    The `axes` are the columns that vary, widest first. Distances along them are measured in
    `spread`, a power of two near the widest one's deviation, so that they suit floats in any units.
    """

    def __init__(self, problem: Problem, data: Data) -> None:
        self.problem = problem
        moments = problem.moments
        self.data = joined([data])
        self.design = Design(self.data, moments.terms)
        variances = [moments.variance(j) / problem.squared_scale(j) for j in range(problem.size)]
        varying = [j for j in range(1, problem.size) if not problem.is_constant(j)]
        widest = max(varying or [0], key=lambda j: variances[j])
        self.spread = Ratio.power_of_two(variances[widest].exponent() // 2)
        self.axes = [widest] + [j for j in varying if j != widest]
        scales = [sqrt(problem.squared_scale(j)) * self.spread for j in self.axes]
        self.stretches = [leading_bits(Ratio(1) / scale, 96) for scale in scales]
        self.y_deviation = sqrt(moments.variance(-1)) or Ratio(1)
        self.neighbours = 0  # the bandwidth is widened until this many rows are within it
        self.quick = None
        if moments.count > FEW_ROWS and available():
            from ..fast.local_fits import LocalFits

            self.quick = LocalFits(self)

    def predictions(self, data: Data, bandwidth: Ratio, exact: bool = False) -> Vector:
        """Floats, or with `exact` Ratios, which keep the digits of a y far from zero."""
        queries = Design(data, self.design.terms)
        k = bandwidth / self.spread
        quick = self.quick and self.quick.predictions(queries, k.rounded(), self.neighbours, exact)
        values = []
        for i, value in enumerate(quick or [None] * len(data.rows)):
            if value is None:
                value = self._fit(queries, i, k, -1)[0]
                value = leading_bits(value, 128) if exact else value.rounded()
            values.append(value)
            report("predicting", i + 1, len(data.rows))
        return values

    def fits(self, data: Data, bandwidth: Ratio) -> Any:
        """For each row: the prediction, and the coefficients of the fitted columns."""
        queries = Design(data, self.design.terms)
        for i in range(len(data.rows)):
            yield self._fit(queries, i, bandwidth / self.spread, -1)
            report("predicting", i + 1, len(data.rows))

    def left_out_miss(self, row: int, k: float, memo: Any) -> float:
        """How far the other rows' prediction is from this row's y, in deviations of y.

        `memo` is a dict that lasts for one search, in which the accelerator keeps shared work.
        """
        miss = self.quick.left_out_miss(row, k, memo) if self.quick else None
        if miss is not None:
            return miss
        exact: Ratio = self._fit(self.design, row, Ratio.of(k), row)[0] - self.data.y[row]
        return (exact / self.y_deviation).rounded()

    def gap(self, row: int) -> float:
        """The distance from a row to the nearest one that differs from it."""
        if self.quick:
            return self.quick.kernel.gap(row)
        squares = self.squared_distances([column[row] for column in self.design.columns])
        return sqrt(min([square for square in squares if square])).rounded()

    def squared_distances(self, query: Vector) -> list[Ratio]:
        columns = self.design.columns
        units = self.design.units
        stretches = [stretch / units[j] for j, stretch in zip(self.axes, self.stretches)]
        factors, below = over_one_denominator(stretches)
        point, unit = over_one_denominator([query[j] * f for j, f in zip(self.axes, factors)])
        X = transpose([[v * f * unit for v in columns[j]] for j, f in zip(self.axes, factors)])
        return [square / (below * unit) ** 2 for square in reference.squared_distances(X, point)]

    def exponents(self, squares: list[Ratio], k: Ratio) -> Integers:
        reach = sorted(squares)[: self.neighbours] if self.neighbours else [Ratio(0)]
        return reference.gaussian_exponents(squares, sqrt(reach[-1]) if reach[-1] > k * k else k)

    def _fit(self, queries: Design, i: int, k: Ratio, without: int) -> tuple[Ratio, Vector]:
        """The prediction for query i, and its coefficients. `without` is a row to omit, or −1."""
        design = self.design
        fitted = self.problem.columns
        quick = self.quick
        parts = zip(queries.columns, design.units, queries.units)
        query = [Ratio(column[i] * own, unit).reduced() for column, own, unit in parts]
        row = [query[j] for j in fitted]
        w = quick and quick.coefficients(query, row, k.rounded(), self.neighbours, without)
        if not w:
            X = transpose([design.columns[j] for j in fitted])
            y = design.columns[-1][:]
            weights = design.weighted(design.columns[0])[:]
            squares = self.squared_distances(query)
            if without >= 0:
                del X[without], y[without], weights[without], squares[without]
            exponents = self.exponents(squares, k)
            solve = self.problem.solver(MANY)
            w = reference.local_coefficients(X, y, row, exponents, weights, solve)
        return dot(row, w) / design.units[-1], w
