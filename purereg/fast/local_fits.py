"""Replaces the reference's local fits on many rows.

A prediction is first made in floats, by `local_line` or `local_sums`, and stands if its error bound
is below 1e-10 of both its size and y's deviation. If not, the sums over the near rows are taken
exactly, and the reference judges the error. The route depends only on the query and the rows, so
the answer does not depend on other queries.
"""

from ..algebra import dot
from ..errors import SingularMatrixError
from ..exact import Ratio, over_one_denominator, to_float
from ..methods.local_precision import WEIGHT_BITS, is_accurate, without_free_columns
from ..runtime import INFINITY, MICROPYTHON, TYPE_CHECKING, IntegerMatrix, Integers, mul
from .kernel import FARTHEST, Kernel, Point, coordinates
from .local_line import Line
from .local_solving import solve_with_leverage
from .products import lower_products, symmetric

if TYPE_CHECKING:
    from .local_sums import Plane, Rings

TOLERANCE = 1e-10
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
        self.y_range = Ratio(max(columns[-1]) - min(columns[-1]))
        self.products: IntegerMatrix = []  # without the kernel; made when first needed

        # The book's column of ones is an intercept by another name.
        self.constants = [j for j in fitted if j and j not in axes]
        is_constant = [len(set(columns[j])) == 1 for j in self.constants]
        intercept = 0 in fitted or is_constant == [True]
        medians = [sorted(column)[len(column) // 2] if intercept else 0 for column in columns]
        self.centres = list(map(Ratio, medians, units))
        self.y_centre = self.centres[-1]

        points = self.points(columns, units)
        self.kernel = Kernel(points)
        y = coordinates(columns[-1], units[-1], self.y_centre, Ratio(1) / y_deviation)
        self.y = [y[i] for i in self.kernel.order]
        self.floats: Line | Plane | None = None
        # The points serve as the features too, so no other column may have a coefficient.
        served = axes + self.constants if intercept else axes
        largest = max([max(map(abs, column)) for column in list(zip(*points)) + [tuple(y)]])
        if sorted(served) == [j for j in fitted if j] and largest <= FARTHEST:
            self.floats = self._float_fits(intercept)

    def at(self, columns: IntegerMatrix, units: Integers, k: float, neighbours: int) -> "Queries":
        """Float fits at the rows of another matrix, which is laid out as this one is."""
        return Queries(self, columns, units, k, neighbours)

    def slopes(self, query: list[Ratio], k: float, neighbours: int) -> "list[Ratio] | None":
        """As `coefficients`, without the intercept."""
        w = self.coefficients(query, k, neighbours, None)
        return w[1:] if w and 0 in self.fitted else w

    def leave_one_out(self) -> "LeaveOneOut":
        return LeaveOneOut(self)

    def nearest_distance(self, row: int) -> float:
        return self.kernel.nearest_distance(row)

    def coefficients(
        self, query: list[Ratio], k: float, neighbours: int, left_out: "int | None"
    ) -> "list[Ratio] | None":
        """w from exact sums, or None if the kernel declines or the bits run out.

        The query and w are in the units of the columns' integers. The steps are those of
        `with_enough_bits`.
        """
        kernel = self.kernel
        point = tuple(
            ((query[j] / self.units[j] - self.centres[j]) * factor).rounded()
            for j, factor in zip(self.axes, self.factors)
        )
        rate = kernel.rate(point, k, neighbours)
        row = [query[j] for j in self.fitted]
        without = None if left_out is None else kernel.positions[left_out]
        for bits in WEIGHT_BITS:
            near = kernel.weights(point, rate, bits, bits, without)
            if near is None:
                break
            start, weights, _ = near
            rows = [(i, int(w)) for i, w in zip(kernel.order[start:], weights) if w >= 1]
            columns = [[self.columns[j][i] for i, _ in rows] for j in self.fitted + [-1]]
            products = lower_products(columns, [w * self.weights[i] for i, w in rows])
            try:
                w, leverage = _solve(symmetric(products), row)
            except SingularMatrixError:
                continue
            if is_accurate(dot(row, w), leverage * self._rss(w), self.y_range):
                return w
        return None

    def points(self, columns: IntegerMatrix, units: Integers) -> list[Point]:
        axes = zip(self.axes, self.factors)
        return list(zip(*[coordinates(columns[j], units[j], self.centres[j], f) for j, f in axes]))

    def _float_fits(self, intercept: bool) -> "Line | Plane | None":
        heaviest = max(self.weights)
        shares = [to_float(self.weights[i], heaviest) for i in self.kernel.order]
        if len(self.axes) == 1 and intercept:
            return Line(self.kernel.keys, shares, self.y)
        if MICROPYTHON:
            return None
        from . import local_sums

        return local_sums.Plane(self.kernel, shares, self.y, intercept)

    def _rss(self, w: list[Ratio]) -> Ratio:
        """The RSS of all the rows without the kernel: vᵀ(ZᵀWZ)v, for Z = [X | y], v = (w, −1)."""
        if not self.products:
            columns = [self.columns[j] for j in self.fitted + [-1]]
            self.products = symmetric(lower_products(columns, self.weights))
        v, below = over_one_denominator(w + [Ratio(-1)])
        return dot(v, [sum(map(mul, row, v)) for row in self.products]) / (below * below)


class Queries:
    """The float fits at some queries, all with one bandwidth."""

    def __init__(
        self, fits: LocalFits, columns: IntegerMatrix, units: Integers, k: float, neighbours: int
    ) -> None:
        self.fits = fits
        self.k = k
        self.neighbours = neighbours
        self.points = fits.points(columns, units)
        self.centre = fits.y_centre.rounded()
        self.deviation = fits.y_deviation.rounded()
        # A constant column is an intercept only for a query that has the same constant.
        self.declined: set[int] = set()
        for j in fits.constants:
            constant = fits.centres[j] * units[j]
            self.declined.update([i for i, value in enumerate(columns[j]) if constant != value])

    def offset(self, i: int) -> "float | None":
        """Query i's prediction less `y_centre`, or None if floats cannot vouch for it."""
        floats = self.fits.floats
        point = self.points[i]
        rate = self.fits.kernel.rate(point, self.k, self.neighbours)
        if not floats or not rate or i in self.declined:
            return None
        value, error = floats.fit(point, rate, None)
        offset = value * self.deviation
        size = abs(self.centre + offset)
        is_close = error < TOLERANCE and error * self.deviation < TOLERANCE * size < INFINITY
        return offset if is_close else None


class LeaveOneOut:
    """The float fits of one bandwidth search, and the work that its candidates share."""

    def __init__(self, fits: LocalFits) -> None:
        self.kernel = fits.kernel
        self.y = fits.y
        self.floats: Line | Plane | Rings | None = fits.floats
        if fits.floats and not isinstance(fits.floats, Line) and fits.floats.repays_rings():
            from . import local_sums

            self.floats = local_sums.Rings(fits.floats)

    def error(self, row: int, k: float) -> "float | None":
        """The other rows' prediction less this row's y, in deviations of y; or None to decline."""
        i = self.kernel.positions[row]
        point = self.kernel.points[i]
        rate = self.kernel.rate(point, k, 0)
        if not self.floats or not rate:
            return None
        value, bound = self.floats.fit(point, rate, i)
        return value - self.y[i] if bound < SEARCH_TOLERANCE else None


def _solve(products: IntegerMatrix, query: list[Ratio]) -> tuple[list[Ratio], Ratio]:
    """w and the query's leverage, from ZᵀWZ for Z = [X | y]."""

    def fit_columns(columns: Integers) -> tuple[list[Ratio], Ratio]:
        XtWX = [[products[i][j] for j in columns] for i in columns]
        XtWy = [products[i][-1] for i in columns]
        return solve_with_leverage(XtWX, XtWy, [query[j] for j in columns])

    return without_free_columns(fit_columns, query)
