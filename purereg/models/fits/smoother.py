"""A local model's rows, and the fit of `methods.locally_weighted` around any query."""

from math import log

from ...errors import PureregError
from ...exact import Ratio, Vector, over_one_denominator
from ...matrix.algebra import dot, transpose
from ...methods import locally_weighted as method
from ...methods.irrational import leading_bits, sqrt
from ...methods.local_precision import Real
from ...methods.locally_weighted import squared_distances, weighted_fit
from ...runtime import INFINITY, TYPE_CHECKING, Floats, Integers
from ..accelerate.smoothing import quick_local_fits
from ..data.dataset import Dataset
from ..progress import one_by_one
from ..sums.design import Design
from ..sums.problem import Problem
from ..sums.rows import copy_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from ...fast.local_fits import LocalFits
    from ...fast.local_plane import Rings
    from ..progress import Result, Runner

SPARE_ROWS = 5  # a very narrow kernel is first tried on so many more rows than there are columns


class Widening:
    """At each query, k grows until so many `neighbours` lie within it.

    With a `gap` it grows sparingly, and otherwise to twice what the nearest row lies beyond that.
    Two close rows would carry the slope of their noise a long way. So the last neighbour keeps the
    weight (r/32)², beside the nearest one's 1, where r is the nearest one's share of its distance.
    Then the slope magnifies the noise about 8 times at most, and at a row itself nothing changes.
    """

    def __init__(self, neighbours: int = 0, gap: float = 0.0) -> None:
        self.neighbours = neighbours
        self.gap = gap

    def widened(self, k: Ratio, squares: list[Ratio]) -> Ratio:
        reach = _reach(squares, self.neighbours) if self.neighbours else k
        if self.gap and reach > k:
            nearest = _reach(squares, 1)
            r = (nearest / reach).rounded()
            share = r and ((1 - r * r) / (4 * log(32 / r))) ** 0.5
            reach = max(reach * share, min(reach, (nearest - self.gap) * 2))
        return max(k, reach)

    def in_floats(self, k: Ratio) -> tuple[float, int, float]:
        return k.rounded(), self.neighbours, self.gap


class Smoother:
    """Fits around each query, in the integers of the rows' design matrix.

    Distances are measured along the `axes`: the columns that vary, widest first. Their unit is
    `distance_unit`, a power of two near the widest one's deviation, so that they suit floats
    whatever the data's units. A `bandwidth` is in the data's units, and `k` is one in that unit.
    The queries are independent, so the command line may `run` them on several cores.
    """

    def __init__(self, problem: Problem, data: Dataset) -> None:
        sums = problem.sums
        self.problem = problem
        self.run: Runner = one_by_one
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

    def left_out_error(self, row: int, k: float, rings: "Rings | None" = None) -> float:
        """How far the other rows miss this one, in deviations of y; infinite if they cannot say."""
        error = self.accelerator.left_out_error(row, k, rings) if self.accelerator else None
        if error is not None:
            return error
        query = self.query(self.design, row)
        try:
            prediction = self.prediction(query, self.solve(query, Ratio.of(k), Widening(), row))
        except PureregError:
            return INFINITY
        y = Ratio(self.design.columns[-1][row], self.design.units[-1])
        return ((prediction - y) / self.y_deviation).rounded()

    def reach(self, row: int, count: int, enough: float = 0.0, skip_equal: bool = False) -> float:
        """The distance from a row that reaches so many others, or any up to `enough` that does."""
        count += not skip_equal  # the row itself is the nearest
        if self.accelerator:
            return self.accelerator.reach(row, count, enough, skip_equal)
        squares = self._squared_distances(self.query(self.design, row))
        return _reach([square for square in squares if square or not skip_equal], count).rounded()

    def query(self, queries: Design, i: int) -> list[Ratio]:
        """Row i of another design matrix, in the units of this one's integers."""
        parts = zip(queries.columns, self.design.units, queries.units)
        return [Ratio(column[i] * own, unit).reduced() for column, own, unit in parts]

    def prediction(self, query: list[Ratio], w: list[Ratio]) -> Ratio:
        return dot([query[j] for j in self.problem.columns], w) / self.design.units[-1]

    def solve(
        self, query: list[Ratio], k: Ratio, widening: Widening, left_out: "int | None" = None
    ) -> list[Ratio]:
        """The coefficients around the query, from all the rows but the one that is left out."""
        accelerator = self.accelerator
        if accelerator:
            w = accelerator.coefficients(query, widening.in_floats(k), left_out)
            # Floats cannot weigh rows under a very narrow kernel, but they can find the nearest.
            count = len(query) + SPARE_ROWS
            has_all_rows = False
            while w is None and not has_all_rows:
                has_all_rows = count >= len(self.row_weights)
                rows = accelerator.nearest_rows(query, count, left_out)
                squares = self._squared_distances(query, rows)
                rate = widening.widened(k, squares) ** -2 / 2
                logarithms = [-square * rate for square in squares]
                w = accelerator.coefficients_from_nearest(query, rows, logarithms, count)
                count = max(4 * count, len(rows) + 1)
            if w is not None:
                return w
        fitted = self.problem.columns
        rows = [i for i in range(len(self.row_weights)) if i != left_out]
        X = [[self.design.columns[j][i] for j in fitted] for i in rows]
        y = [self.design.columns[-1][i] for i in rows]
        # The kernel is given the data's own units, as it is by the reference.
        squares = self._squared_distances(query, rows)
        bandwidth = Real.of(widening.widened(k, squares) * self.distance_unit)
        squared_unit = self.distance_unit**2
        weights = [method.kernel(Real.of(square * squared_unit), bandwidth) for square in squares]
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
        scale = Ratio(1, (below * unit) ** 2)
        return [square * scale for square in squared_distances(X, point)]


class Queries:
    """A smoother's fits around some rows, all with one bandwidth. Equal rows share a fit."""

    def __init__(
        self, smoother: Smoother, data: Dataset, bandwidth: Ratio, widening: Widening
    ) -> None:
        self.smoother = smoother
        self.design = Design(data)
        self.k = bandwidth / smoother.distance_unit
        self.widening = widening
        self.width = widening.in_floats(self.k)
        self.centre = Ratio(0)
        if smoother.accelerator:
            self.centre = smoother.accelerator.y_centre
            self.points = smoother.accelerator.points(self.design.columns, self.design.units)

    def predictions(self) -> Floats:
        centre = self.centre.rounded()
        return [
            value.rounded() if isinstance(value, Ratio) else centre + value
            for value in self._at_each(self._prediction)
        ]

    def precise_predictions(self) -> list[Ratio]:
        """The predictions as Ratios, which keep the digits of a y that is far from zero."""
        return [
            leading_bits(value, 128) if isinstance(value, Ratio) else self.centre + value
            for value in self._at_each(self._prediction)
        ]

    def slopes(self) -> dict[int, list[Ratio]]:
        """Each fitted column's slope at each query, in the data's units."""
        units = self.smoother.design.units
        columns = self.smoother.problem.slope_columns()
        fits = self._at_each(self._slopes)
        return {j: [w[i] * units[j] / units[-1] for w in fits] for i, j in enumerate(columns)}

    def _at_each(self, fit: "Callable[[int], Result]") -> "list[Result]":
        first: dict[tuple[int, ...], int] = {}
        features = self.design.columns[: len(self.design.data.schema.terms) + 1]
        firsts = [first.setdefault(query, i) for i, query in enumerate(zip(*features))]
        distinct = sorted(first.values())
        results = dict(zip(distinct, self.smoother.run("predicting", fit, distinct)))
        return [results[i] for i in firsts]

    def _prediction(self, i: int) -> "Ratio | float":
        """A Ratio, or the accelerator's float: the prediction less the `centre`."""
        smoother = self.smoother
        if smoother.accelerator:
            offset = smoother.accelerator.offset(self.points[i], self.width)
            if offset is not None:
                return offset
        query = smoother.query(self.design, i)
        return smoother.prediction(query, smoother.solve(query, self.k, self.widening))

    def _slopes(self, i: int) -> list[Ratio]:
        smoother = self.smoother
        if smoother.accelerator:
            slopes = smoother.accelerator.slopes(self.points[i], self.width)
            if slopes is not None:
                return slopes
        w = smoother.solve(smoother.query(self.design, i), self.k, self.widening)
        return w[1:] if smoother.problem.intercept else w


def _reach(squares: list[Ratio], count: int) -> Ratio:
    """The distance that reaches so many rows, or all of them."""
    return sqrt(sorted(squares)[:count][-1])
