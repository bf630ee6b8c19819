"""A local model's rows, and the fit of `methods.locally_weighted` around any query."""

from ...exact import Ratio, Vector, over_one_denominator
from ...matrix.algebra import dot, transpose
from ...methods.irrational import leading_bits, sqrt
from ...methods.local_precision import Real
from ...methods.locally_weighted import kernel, squared_distances, weighted_fit
from ...runtime import TYPE_CHECKING, Floats, Integers
from ..accelerate.smoothing import quick_local_fits
from ..data.dataset import Dataset
from ..progress import show_progress
from ..sums.design import Design
from ..sums.problem import Problem
from ..sums.rows import copy_of

if TYPE_CHECKING:
    from ...fast.local_fits import LocalFits

FIRST_NEAREST = 8  # the rows that a very narrow kernel is first tried on


class Smoother:
    """Fits around each query, in the integers of the rows' design matrix.

    Distances are measured along the `axes`: the columns that vary, widest first. Their unit is
    `distance_unit`, a power of two near the widest one's deviation, so that they suit floats
    whatever the data's units. A `bandwidth` is in the data's units, and `k` is one in that unit.
    With `neighbours`, the bandwidth is widened at each query until so many rows are within it.
    """

    def __init__(self, problem: Problem, data: Dataset) -> None:
        sums = problem.sums
        self.problem = problem
        self.data = copy_of([data])
        self.design = Design(self.data)
        self.row_weights = self.design.weights or [1] * sums.count
        self.y_deviation = sqrt(sums.variance(-1)) or Ratio(1)

        variances = [sums.variance(j) / problem.squared_scale(j) for j in range(problem.size)]
        varying = [j for j in range(1, problem.size) if not problem.is_constant(j)]
        widest = max(varying or [0], key=lambda j: variances[j])
        self.axes = [widest] + [j for j in varying if j != widest]
        self.distance_unit = Ratio.power_of_two(variances[widest].exponent() // 2)
        scales = [sqrt(problem.squared_scale(j)) * self.distance_unit for j in self.axes]
        # A difference along an axis, times its factor, is a distance.
        self.axis_factors = [leading_bits(Ratio(1) / scale, 96) for scale in scales]

        self.accelerator: LocalFits | None = None
        local_fits = quick_local_fits(sums.count)
        if local_fits:
            self.accelerator = local_fits(
                self.design.columns,
                self.design.units,
                self.row_weights,
                problem.columns,
                self.axes,
                self.axis_factors,
                self.y_deviation,
            )

    def predictions(self, data: Dataset, bandwidth: Ratio, neighbours: int) -> Floats:
        centre = self._centre().rounded()
        return [
            value.rounded() if isinstance(value, Ratio) else centre + value
            for value in self._predict(data, bandwidth, neighbours)
        ]

    def precise_predictions(self, data: Dataset, bandwidth: Ratio, neighbours: int) -> list[Ratio]:
        """The predictions as Ratios, which keep the digits of a y that is far from zero."""
        centre = self._centre()
        return [
            leading_bits(value, 128) if isinstance(value, Ratio) else centre + value
            for value in self._predict(data, bandwidth, neighbours)
        ]

    def slopes(self, data: Dataset, bandwidth: Ratio, neighbours: int) -> dict[int, list[Ratio]]:
        """Each fitted column's slope at each query, in the data's units."""
        queries = Design(data)
        k = bandwidth / self.distance_unit
        units = self.design.units
        columns = self.problem.slope_columns()
        fits: list[list[Ratio]] = []
        for i, first in enumerate(_first_equals(queries)):
            if first < i:
                fits.append(fits[first])
            else:
                fits.append(self._slopes(self._query(queries, i), k, neighbours))
            show_progress("predicting", i + 1, len(data.rows))
        return {j: [w[i] * units[j] / units[-1] for w in fits] for i, j in enumerate(columns)}

    def left_out_error(self, row: int, k: float) -> float:
        """The other rows' prediction for this row, less its y, in deviations of y."""
        query = self._query(self.design, row)
        prediction = self._prediction(query, self._solve(query, Ratio.of(k), 0, row))
        y = Ratio(self.design.columns[-1][row], self.design.units[-1])
        return ((prediction - y) / self.y_deviation).rounded()

    def nearest_distance(self, row: int) -> float:
        """The distance from a row to the nearest one that differs from it."""
        if self.accelerator:
            return self.accelerator.nearest_distance(row)
        squares = self._squared_distances(self._query(self.design, row))
        return sqrt(min([square for square in squares if square])).rounded()

    def _centre(self) -> Ratio:
        return self.accelerator.y_centre if self.accelerator else Ratio(0)

    def _predict(self, data: Dataset, bandwidth: Ratio, neighbours: int) -> "list[Ratio | float]":
        """Each prediction as a Ratio, or as the accelerator's float: its offset from `_centre`."""
        queries = Design(data)
        k = bandwidth / self.distance_unit
        quick = None
        if self.accelerator:
            quick = self.accelerator.at(queries.columns, queries.units, k.rounded(), neighbours)
        values: list[Ratio | float] = []
        for i, first in enumerate(_first_equals(queries)):
            value = values[first] if first < i else None
            if value is None and quick:
                value = quick.offset(i)
            if value is None:
                query = self._query(queries, i)
                value = self._prediction(query, self._solve(query, k, neighbours, None))
            values.append(value)
            show_progress("predicting", i + 1, len(data.rows))
        return values

    def _slopes(self, query: list[Ratio], k: Ratio, neighbours: int) -> list[Ratio]:
        if self.accelerator:
            slopes = self.accelerator.slopes(query, k.rounded(), neighbours)
            if slopes is not None:
                return slopes
        w = self._solve(query, k, neighbours, None)
        return w[1:] if self.problem.intercept else w

    def _query(self, queries: Design, i: int) -> list[Ratio]:
        """Row i of another design matrix, in the units of this one's integers."""
        parts = zip(queries.columns, self.design.units, queries.units)
        return [Ratio(column[i] * own, unit).reduced() for column, own, unit in parts]

    def _prediction(self, query: list[Ratio], w: list[Ratio]) -> Ratio:
        return dot([query[j] for j in self.problem.columns], w) / self.design.units[-1]

    def _solve(
        self, query: list[Ratio], k: Ratio, neighbours: int, left_out: "int | None"
    ) -> list[Ratio]:
        """The coefficients around the query, from all the rows but the one that is left out."""
        accelerator = self.accelerator
        if accelerator:
            w = accelerator.coefficients(query, k.rounded(), neighbours, left_out)
            # Floats cannot weigh rows under a very narrow kernel, but they can find the nearest.
            count = max(FIRST_NEAREST, neighbours)
            has_all_rows = False
            while w is None and not has_all_rows:
                has_all_rows = count >= len(self.row_weights)
                rows = accelerator.nearest_rows(query, count, left_out)
                squares = self._squared_distances(query, rows)
                rate = _widened(k, squares, neighbours) ** -2 / 2
                logarithms = [-square * rate for square in squares]
                w = accelerator.coefficients_from_nearest(query, rows, logarithms, count)
                count = max(4 * count, len(rows) + 1)
            if w is not None:
                return w
        fitted = self.problem.columns
        rows = [i for i in range(len(self.row_weights)) if i != left_out]
        X = [[self.design.columns[j][i] for j in fitted] for i in rows]
        y = [self.design.columns[-1][i] for i in rows]
        squares = self._squared_distances(query, rows)
        # The kernel is given the data's own units, as it is by the reference.
        bandwidth = Real.of(_widened(k, squares, neighbours) * self.distance_unit)
        squared_unit = self.distance_unit**2
        weights = [kernel(Real.of(square * squared_unit), bandwidth) for square in squares]
        row_weights = [self.row_weights[i] for i in rows]
        return weighted_fit(X, y, weights, [query[j] for j in fitted], row_weights)

    def _squared_distances(self, query: Vector, rows: "Integers | None" = None) -> list[Ratio]:
        """To these rows, or to all."""
        columns = [self.design.columns[j] for j in self.axes]
        if rows is not None:
            columns = [[column[i] for i in rows] for column in columns]
        steps = [factor / self.design.units[j] for j, factor in zip(self.axes, self.axis_factors)]
        # Over one denominator, the coordinates are integers, which are quicker than Ratios.
        factors, below = over_one_denominator(steps)
        coordinates = [Ratio.of(query[j]) * factor for j, factor in zip(self.axes, factors)]
        point, unit = over_one_denominator(coordinates)
        X = transpose([[v * f * unit for v in column] for column, f in zip(columns, factors)])
        return [square / (below * unit) ** 2 for square in squared_distances(X, point)]


def _first_equals(queries: Design) -> Integers:
    """For each query, the first one that equals it. Equal queries need only one fit."""
    first: dict[tuple[int, ...], int] = {}
    features = queries.columns[: len(queries.data.schema.terms) + 1]
    return [first.setdefault(query, i) for i, query in enumerate(zip(*features))]


def _widened(k: Ratio, squares: list[Ratio], neighbours: int) -> Ratio:
    """k, or more if fewer than so many rows are within it."""
    if neighbours:
        squared_reach = sorted(squares)[:neighbours][-1]
        if squared_reach > k * k:
            return sqrt(squared_reach)
    return k
