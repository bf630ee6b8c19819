"""Replaces the reference's local fits on many rows.

A prediction is first made in floats, by `local_line` or `local_plane`, and stands if its error
bound is below 1e-10 of both its size and y's deviation. If not, `local_exact` sums the near rows
exactly, with weights from float distances or, failing that, from exact ones. The route depends only
on the query and the rows, so the answer does not depend on other queries.
"""

from ..exact import Ratio, to_float
from ..methods.local_precision import WEIGHT_BITS
from ..runtime import INFINITY, TYPE_CHECKING, Floats, IntegerMatrix, Integers
from .kernel import EPSILON, FARTHEST, HAS_FULL_MATH, UNDETERMINED, Kernel, Point, coordinates
from .local_exact import ExactFits
from .local_line import Line

if TYPE_CHECKING:
    from .local_plane import Groups, Plane, Rings

    Width = tuple[float, int, float]  # k and its widening, as `Kernel.rate` takes them

TOLERANCE = 1e-10
SLOPE_TOLERANCE = 5e-10  # a summary has the ratio of two, and promises 1e-9
SEARCH_TOLERANCE = 1e-3  # a search only has to rank its candidates


class LocalFits:
    """Local fits on the matrix [1 | features | y], whose entry (i, j) is columns[j][i]/units[j].

    The `fitted` columns get coefficients. A difference along one of the `axes`, times its factor,
    is a distance. In floats, a row is a point, and y is counted in its deviations. With an
    intercept, all are measured from their medians, the `centres`, to keep the most digits.
    """

    def __init__(
        self,
        columns: IntegerMatrix,
        units: Integers,
        weights: Integers,
        fitted: Integers,
        axes: Integers,
        factors: list[Ratio],
        y_deviation: Ratio,
    ) -> None:
        self.columns = columns
        self.units = units
        self.weights = weights
        self.fitted = fitted
        self.axes = axes
        self.factors = factors
        self.y_deviation = y_deviation
        self._exact_fits: ExactFits | None = None

        # The book's column of ones is an intercept by another name.
        self.constants = [j for j in fitted if j and j not in axes]
        is_constant = [len(set(columns[j])) == 1 for j in self.constants]
        intercept = 0 in fitted or is_constant == [True]
        medians = [sorted(column)[len(column) // 2] if intercept else 0 for column in columns]
        self.centres = list(map(Ratio, medians, units))
        self.y_centre = self.centres[-1]
        self.y_in_floats = (self.y_centre.rounded(), y_deviation.rounded())

        X = self._coordinates(columns, units)
        self.kernel = Kernel(X)
        y = coordinates(columns[-1], units[-1], self.y_centre, Ratio(1) / y_deviation)
        self.y = [y[i] for i in self.kernel.order]
        self.plane: Plane | None = None
        self.floats: Line | Plane | Groups | None = None
        # The points serve as the features too, so no other column may have a coefficient.
        served = axes + self.constants if intercept else axes
        largest = max([max(map(abs, column)) for column in X + [y]])
        if sorted(served) == [j for j in fitted if j] and largest <= FARTHEST:
            self.floats = self._float_fits(intercept)

    def points(self, columns: IntegerMatrix, units: Integers) -> "list[Point | None]":
        """The rows of another matrix, which is laid out as this one is; None if floats decline."""
        points: list[Point | None] = list(zip(*self._coordinates(columns, units)))
        # A constant column is an intercept only for a query that has the same constant.
        for j in self.constants:
            constant = self.centres[j] * units[j]
            points = [point if constant == v else None for point, v in zip(points, columns[j])]
        return points

    def offset(self, point: "Point | None", width: "Width") -> "float | None":
        """The prediction less `y_centre`, or None if floats cannot vouch for it."""
        if not self.floats or not point:
            return None
        rate = self.kernel.rate(point, *width)
        value, error = self.floats.fit(point, rate, None) if rate else UNDETERMINED
        centre, deviation = self.y_in_floats
        offset = value * deviation
        size = abs(centre + offset)
        is_close = error < TOLERANCE and error * deviation <= TOLERANCE * size < INFINITY
        return offset if is_close else None

    def slopes(self, point: "Point | None", width: "Width") -> "list[Ratio] | None":
        """The fitted columns' slopes in the units of their integers, or None to decline."""
        if not self.floats or not point or self.constants:
            return None
        rate = self.kernel.rate(point, *width)
        if not rate or not (0 in self.fitted or any(point)):  # the reference's are 0 at the origin
            return None
        slopes = {}
        estimates = self.floats.slopes(point, rate)
        for j, factor, (slope, error) in zip(self.axes, self.factors, estimates):
            if not error <= SLOPE_TOLERANCE * abs(slope):
                return None
            slopes[j] = self.y_deviation * slope * factor * self.units[-1] / self.units[j]
        return [slopes[j] for j in sorted(slopes)]

    def rings(self) -> "Rings | None":
        """The work that the candidates of one bandwidth search share, if there is enough."""
        return self.plane.rings() if self.plane else None

    def left_out_error(self, row: int, k: float, rings: "Rings | None") -> "float | None":
        """The other rows' prediction less this row's y, in deviations of y; or None to decline."""
        i = self.kernel.positions[row]
        point = self.kernel.points[i]
        rate = self.kernel.rate(point, k)
        floats = rings or self.floats
        value, bound = floats.fit(point, rate, i) if floats and rate else UNDETERMINED
        return value - self.y[i] if bound < SEARCH_TOLERANCE else None

    def reach(self, row: int, count: int, enough: float, skip_equal: bool) -> float:
        kernel = self.kernel
        return kernel.reach(kernel.points[kernel.positions[row]], count, enough, skip_equal)

    def coefficients(
        self, query: list[Ratio], width: "Width", left_out: "int | None"
    ) -> "list[Ratio] | None":
        """w from exact sums, or None if the kernel declines or the bits run out.

        The query and w are in the units of the columns' integers. The steps are the reference's.
        """
        kernel = self.kernel
        point = self._point(query)
        rate = kernel.rate(point, *width)
        row = [query[j] for j in self.fitted]
        position = None if left_out is None else kernel.positions[left_out]
        for bits in WEIGHT_BITS:
            near = kernel.weights(point, rate, bits, bits, position)
            if near is None:
                break
            start, weights, drift = near
            rows = [i for i, weight in zip(kernel.order[start:], weights) if weight >= 1]
            integers = [int(weight) for weight in weights if weight >= 1]
            # The test of accuracy has a margin, and 1e-9 is all that is promised. So a share of the
            # drift may be overlooked, which spares most predictions that nearly cancel.
            w = self._exact().fit(row, rows, integers, Ratio.of(drift + bits * EPSILON) / 16)
            if w is not None:
                return w
            if left_out is not None and bits == WEIGHT_BITS[0]:  # it may be alone in its category
                self._exact().check_without(left_out, row)
        return None

    def nearest_rows(self, query: list[Ratio], count: int, left_out: "int | None") -> Integers:
        """The rows that may, given the rounding of floats, be among so many nearest."""
        rows = self.kernel.nearest_rows(self._point(query), count + 1)
        return [row for row in rows if row != left_out]

    def coefficients_from_nearest(
        self, query: list[Ratio], rows: Integers, logarithms: list[Ratio], count: int
    ) -> "list[Ratio] | None":
        """As `coefficients`, from the exact logarithms of the weights at those `nearest_rows`."""
        return self._exact().fit_nearest([query[j] for j in self.fitted], rows, logarithms, count)

    def _coordinates(self, columns: IntegerMatrix, units: Integers) -> list[Floats]:
        """The coordinates of a matrix's rows, along each axis in turn."""
        axes = zip(self.axes, self.factors)
        return [coordinates(columns[j], units[j], self.centres[j], factor) for j, factor in axes]

    def _point(self, query: list[Ratio]) -> Point:
        return tuple(
            ((query[j] / self.units[j] - self.centres[j]) * factor).rounded()
            for j, factor in zip(self.axes, self.factors)
        )

    def _float_fits(self, intercept: bool) -> "Line | Plane | Groups | None":
        heaviest = max(self.weights)
        share_of = {weight: to_float(weight, heaviest) for weight in set(self.weights)}
        shares = [share_of[self.weights[i]] for i in self.kernel.order]
        if len(self.axes) == 1 and intercept:
            return Line(self.kernel.keys, shares, self.y)
        if not HAS_FULL_MATH:
            return None
        from . import local_plane

        self.plane = local_plane.Plane(self.kernel, shares, self.y, intercept)
        in_order = sorted(self.axes)
        category = local_plane.largest_category([self.columns[j] for j in in_order])
        if not intercept or not category:
            return self.plane
        indicators = [self.axes.index(in_order[i]) for i in category]
        return local_plane.Groups(self.plane, indicators, shares, self.y)

    def _exact(self) -> ExactFits:
        if self._exact_fits is None:
            columns = [self.columns[j] for j in self.fitted + [-1]]
            self._exact_fits = ExactFits(columns, self.weights)
        return self._exact_fits
