"""Replaces the reference's local fits on many rows.

A prediction is first made in floats, by `local_line` or `local_sums`, and stands if its error bound
is below 1e-10 of both its size and y's deviation. If not, the sums over the near rows are taken
exactly, and the reference solves them and judges the error. The route depends only on the query and
the rows, so the answer does not depend on other queries.
"""

from purereg.errors import SingularMatrixError
from purereg.exact import Ratio, to_float
from purereg.fast.kernel import FARTHEST, UNDETERMINED, Kernel, coordinates, rate_of
from purereg.fast.local_line import Line
from purereg.fast.products import lower_products, symmetric
from purereg.fast.solving import solve
from purereg.matrix import dot
from purereg.methods.locally_weighted import WEIGHT_BITS, is_accurate, solve_local
from purereg.runtime import MAX_EXPONENT, MICROPYTHON, Any, Vector, mul

TOLERANCE, SEARCH_TOLERANCE = 1e-10, 1e-6
TINY = 2.0 ** -(MAX_EXPONENT // 2)


class LocalFits:
    """Serves a `Smoother`. In floats, a row is a point, and y counts in its own deviations.

    With an intercept, both are measured from their medians, which keeps the most digits.
    """

    def __init__(self, smoother: Any) -> None:
        self.smoother, design, problem = smoother, smoother.design, smoother.problem
        middle = [sorted(c)[len(c) // 2] * problem.intercept for c in design.columns]
        self.centres = list(map(Ratio, middle, design.units))
        self.axes = [(j, self.centres[j], s) for j, s in zip(smoother.axes, smoother.stretches)]
        self.kernel = kernel = Kernel(list(zip(*[coordinates(design, *a) for a in self.axes])))
        y = coordinates(design, -1, self.centres[-1], Ratio(1) / smoother.y_deviation)
        self.y, self.weights = [y[i] for i in kernel.order], design.weighted(design.columns[0])
        heaviest, self.floats = max(self.weights), None
        shares = [to_float(self.weights[i], heaviest) for i in kernel.order]
        # The points serve as the features too, so no other column may have a coefficient.
        if problem.slope_columns() != sorted(smoother.axes) or max(map(abs, y)) > FARTHEST:
            return
        if len(self.axes) == 1 and problem.intercept:
            self.floats = Line(kernel.keys, shares, self.y)
        elif not MICROPYTHON:
            from purereg.fast.local_sums import Plane

            self.floats = Plane(kernel, shares, self.y, problem.intercept)

    def predictions(self, queries: Any, k: Ratio, exact: bool) -> Any:
        """Each prediction, as a Ratio if `exact`; None for those that floats cannot vouch for."""
        centre, unit = self.centres[-1].rounded(), self.smoother.y_deviation.rounded()
        given = rate_of(k.rounded()) if self.floats and TINY < unit < 1 / TINY else 0.0
        for point in zip(*[coordinates(queries, *axis) for axis in self.axes]):
            rate = self.kernel.widened(point, given, self.smoother.neighbours)
            offset, error = self.floats.fit(point, rate, -1, None) if rate else UNDETERMINED
            value = (self.centres[-1] if exact else centre) + offset * unit
            yield (
                value if error * unit < TOLERANCE * min(abs(centre + offset * unit), unit) else None
            )

    def left_out_miss(self, row: int, k: float, memo: Any) -> "float | None":
        i, rate = self.kernel.positions[row], rate_of(k) if self.floats else 0.0
        value, error = (
            self.floats.fit(self.kernel.points[i], rate, i, memo) if rate else UNDETERMINED
        )
        return value - self.y[i] if error < SEARCH_TOLERANCE else None

    def coefficients(self, query: Vector, k: Ratio, without: int) -> Any:
        """w from exact sums, or None if the kernel declines or the bits run out."""
        kernel, design, problem = self.kernel, self.smoother.design, self.smoother.problem
        point = [((query[j] / design.units[j] - c) * s).rounded() for j, c, s in self.axes]
        rate = kernel.widened(point, rate_of(k.rounded()), self.smoother.neighbours)
        row, spread = (
            [query[j] for j in problem.columns],
            max(design.columns[-1]) - min(design.columns[-1]),
        )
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
            v = list(map(mul, problem.placed(w) + [Ratio(-1)], design.units))
            rss = problem.moments.sum_of_squares(v) * design.weight_unit
            if is_accurate(dot(row, w), leverage * rss, Ratio(spread)):
                return w
        return None
