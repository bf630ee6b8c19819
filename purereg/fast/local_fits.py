"""Replaces the reference's local fits on many rows.

A prediction is first made in floats, by `local_line` or `local_sums`, and stands if its error bound
is below 1e-10 of both its size and y's deviation. If not, the sums over the near rows are taken
exactly, and the reference solves them and judges the error. The route depends only on the query and
the rows, so the answer does not depend on other queries.
"""

from ..algebra import dot
from ..errors import SingularMatrixError
from ..exact import Ratio, to_float
from ..methods.locally_weighted import WEIGHT_BITS, is_accurate, solve_local
from ..runtime import INFINITY, MICROPYTHON, Any, mul
from .kernel import FARTHEST, UNDETERMINED, Kernel, coordinates
from .local_line import Line
from .products import lower_products, symmetric
from .solving import solve

TOLERANCE = 1e-10
SEARCH_TOLERANCE = 1e-3  # a search only has to rank its candidates


class LocalFits:
    """Serves a `Smoother`. In floats, a row is a point, and the `unit` of y is its deviation.

    With an intercept, all are measured from their medians, the `centres`, to keep the most digits.
    """

    def __init__(self, smoother: Any) -> None:
        self.problem, self.design = problem, design = smoother.problem, smoother.design
        # The book's column of ones is an intercept by another name.
        self.others = [j for j in problem.slope_columns() if j not in smoother.axes]
        is_constant = [len(set(design.columns[j])) == 1 for j in self.others]
        intercept = problem.intercept or is_constant == [True]
        middle = [sorted(c)[len(c) // 2] * intercept for c in design.columns]
        self.centres = list(map(Ratio, middle, design.units))
        self.unit = smoother.y_deviation
        self.axes = [(j, self.centres[j], s) for j, s in zip(smoother.axes, smoother.stretches)]
        X = [coordinates(design, *axis) for axis in self.axes]
        y = coordinates(design, -1, self.centres[-1], Ratio(1) / smoother.y_deviation)
        self.kernel = kernel = Kernel(list(zip(*X)))
        self.y = [y[i] for i in kernel.order]
        self.weights = design.weighted(design.columns[0])
        heaviest = max(self.weights)
        largest = max([max(map(abs, c)) for c in X + [y]])
        shares = [to_float(self.weights[i], heaviest) for i in kernel.order]
        self.floats: Any = None
        # The points serve as the features too, so no other column may have a coefficient.
        served = sorted(smoother.axes + (self.others if intercept else []))
        if problem.slope_columns() != served or largest > FARTHEST:
            return
        if len(self.axes) == 1 and intercept:
            self.floats = Line(kernel.keys, shares, self.y)
        elif not MICROPYTHON:
            from .local_sums import Plane

            self.floats = Plane(kernel, shares, self.y, intercept)

    def predictions(self, queries: Any, k: float, neighbours: int, exact: bool) -> Any:
        """Each prediction, as a Ratio if `exact`; None for those that floats cannot vouch for."""
        centre = self.centres[-1].rounded()
        unit = self.unit.rounded()
        for i, point in enumerate(zip(*[coordinates(queries, *axis) for axis in self.axes])):
            offset, error = self._in_floats(point, k, neighbours, -1, None)
            value = centre + offset * unit
            is_close = error < TOLERANCE and error * unit < TOLERANCE * abs(value) < INFINITY
            for j in self.others:  # the query must have the same constant as the rows
                is_close &= not self.centres[j] * queries.units[j] - queries.columns[j][i]
            yield (self.centres[-1] + offset * unit if exact else value) if is_close else None

    def left_out_miss(self, row: int, k: float, memo: Any) -> "float | None":
        """As the smoother's, or None if floats cannot vouch for it."""
        i = self.kernel.positions[row]
        offset, error = self._in_floats(self.kernel.points[i], k, 0, i, memo)
        return offset - self.y[i] if error < SEARCH_TOLERANCE else None

    def coefficients(self, query: Any, row: Any, k: float, neighbours: int, without: int) -> Any:
        """w from exact sums, or None if the kernel declines or the bits run out.

        `row` is the query's fitted columns. The steps are those of `local_coefficients`.
        """
        kernel = self.kernel
        design = self.design
        problem = self.problem
        point = [((query[j] / design.units[j] - c) * s).rounded() for j, c, s in self.axes]
        rate = kernel.rate(point, k, neighbours)
        y = design.columns[-1]
        for bits in WEIGHT_BITS:
            near = kernel.weights(point, rate, bits, bits, kernel.positions.get(without, -1))
            if not near:
                break
            kept = [(i, int(w)) for i, w in zip(kernel.order[near[0] :], near[1]) if w >= 1]
            columns = [[design.columns[j][i] for i, _ in kept] for j in problem.columns + [-1]]
            *XtWX, XtWy = lower_products(columns, [w * self.weights[i] for i, w in kept])
            try:
                w, leverage = solve_local(symmetric(XtWX), XtWy[:-1], row, solve)
            except SingularMatrixError:
                continue
            # The problem's sums give the RSS without the kernel, once w is in the data's units.
            v = list(map(mul, problem.placed(w) + [Ratio(-1)], design.units))
            rss = problem.moments.sum_of_squares(v) * design.weight_unit
            if is_accurate(dot(row, w), leverage * rss, Ratio(max(y) - min(y))):
                return w
        return None

    def _in_floats(self, point: Any, k: float, neighbours: int, without: int, memo: Any) -> Any:
        """The prediction and a bound on its error, both in deviations of y."""
        rate = self.kernel.rate(point, k, neighbours)
        return self.floats.fit(point, rate, without, memo) if self.floats and rate else UNDETERMINED
