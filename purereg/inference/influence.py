"""What follows from (XᵀWX)⁻¹ for single rows: intervals, leverage and other diagnostics."""

from ..algebra import diagonal, exact_inverse, whole_multiple
from ..errors import DataError, SingularMatrixError
from ..exact import Ratio, over_one_denominator
from ..inputs.data import Data, read, read_features, read_weights
from ..irrational import leading_bits, sqrt
from ..runtime import Any, Floats, Vector, mul
from ..sums.design import Design
from ..sums.problem import Solution, rss
from .distributions import t_critical

NEGLIGIBLE = Ratio.power_of_two(-60)  # an accelerator's inverse is right to 64 bits
WORKING_BITS = 160  # of a row's diagnostics, which leaves 100 after the worst cancellation


class Influence:
    """(XᵀWX)⁻¹ is `inverse` times `unit`.

    `variance` is s² = RSS/(n − p), or None if no degree of freedom is left.
    """

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.problem = solution.problem
        moments = self.problem.moments
        if moments.guard_bits:
            raise DataError("after forget, rows have no count for this to use. Fit without forget.")
        self.XtX = self.problem.normal_equations()[0]
        if self.problem.accelerates(2):
            from ..fast.solving import inverse

            self.inverse, factor = inverse(self.XtX)
        else:
            self.inverse, multiple = whole_multiple(exact_inverse(self.XtX))
            factor = Ratio(1, multiple)
        self.unit = factor * moments.denominator
        self.df = moments.count - len(self.problem.columns)
        self.rss = least_rss(solution)
        self.short_rss = leading_bits(self.rss, WORKING_BITS)
        self.variance = self.rss / self.df if self.df else None

    def confidence_intervals(self, X: Any, level: Any) -> list[tuple[float, float]]:
        """ŷ ± t·s·√(xᵀ(XᵀWX)⁻¹x)."""
        return self._intervals(self.rows(read_features(X, self.problem.moments.schema)), level)

    def prediction_intervals(self, X: Any, level: Any, weights: Any) -> list[tuple[float, float]]:
        """The same with 1/w added under the root, for the new observation's own noise."""
        data = read_features(X, self.problem.moments.schema)
        weights = self.weights(weights, len(data.rows))
        if not all(weights):
            raise DataError(
                "sample_weight has a 0, whose interval is endless. Use weights above 0."
            )
        rows = [(value, h + Ratio(1) / w) for (value, h), w in zip(self.rows(data), weights)]
        return self._intervals(rows, level)

    def leverage(self, X: Any, weights: Any) -> Floats:
        data = read_features(X, self.problem.moments.schema)
        weights = self.weights(weights, len(data.rows))
        return [(h * w).rounded() for (_, h), w in zip(self.rows(data), weights)]

    def diagnose(self, X: Any, y: Any, weights: Any) -> "list[RowDiagnosis]":
        data = read(X, y, None, self.problem.moments.schema)
        weights = self.weights(weights, len(data.rows))
        return [
            RowDiagnosis(self, value, Ratio.of(target) - value, h * weight, weight)
            for (value, h), weight, target in zip(self.rows(data), weights, data.y)
        ]

    def covariance(self) -> "list[list[float | None]]":
        """s²·(XᵀWX)⁻¹, with None for a column that has no coefficient of its own."""
        unit = self.unit * self.known_variance()
        at = self.problem.columns
        entries = {(i, j): v for i, row in zip(at, self.inverse) for j, v in zip(at, row)}
        shown = range(not self.problem.intercept, self.problem.size)
        return [
            [(unit * entries[i, j]).rounded() if (i, j) in entries else None for j in shown]
            for i in shown
        ]

    def known_variance(self) -> Ratio:
        if self.variance is None:
            raise DataError("this needs more rows than coefficients. Add rows.")
        return self.variance

    def weights(self, given: Any, count: int) -> Vector:
        if given is None and count and self.problem.moments.is_weighted():
            raise DataError("the model is weighted. Pass these rows' weights as sample_weight.")
        return read_weights(given, count) or [1] * count

    def rows(self, data: Data) -> list[tuple[Ratio, Ratio]]:
        """For each row x: the prediction, and xᵀ(XᵀWX)⁻¹x, which is its leverage at weight 1."""
        columns = self.problem.columns
        results = []
        numerators, denominator = over_one_denominator(self.solution.exact)
        for block in data.blocks():
            design = Design(block, self.problem.moments.terms)
            factors = [design.factors[j] for j in columns]
            inverse = [
                [entry * factor * own for entry, factor in zip(row, factors)]
                for row, own in zip(self.inverse, factors)
            ]
            below = denominator * design.unit
            unit = self.unit / design.unit**2
            for value, x in zip(
                design.times(numerators), zip(*[design.columns[j] for j in columns])
            ):
                form = sum(map(mul, x, [sum(map(mul, row, x)) for row in inverse]))
                results.append((Ratio(value, below), unit * form))
        return results

    def _intervals(self, rows: list[tuple[Ratio, Ratio]], level: Any) -> list[tuple[float, float]]:
        variance = self.known_variance()
        t = t_critical(level, self.df)
        intervals = []
        for value, share in rows:
            half = sqrt(variance * share) * t
            intervals.append(((value - half).rounded(), (value + half).rounded()))
        return intervals


class RowDiagnosis:
    """How one training row sits in the fit. What is undefined is None.

    Cook's distance is w·r²·h/(p·s²·(1 − h)²). The studentised residual is √w·r/(s′·√(1 − h)), where
    s′ comes from the fit without this row, whose RSS is smaller by w·r²/(1 − h).
    """

    def __init__(self, fit: Influence, value: Ratio, r: Ratio, h: Ratio, weight: Any) -> None:
        self.fitted = value.rounded()
        self.residual = r.rounded()
        self.leverage = h.rounded()
        r, h, rest = (leading_bits(each, WORKING_BITS) for each in (r, h, Ratio(1) - h))
        self.cooks_distance: float | None = None
        self.studentised: float | None = None
        if fit.variance and rest > NEGLIGIBLE:
            share = leading_bits(
                r * r * weight / (rest * fit.short_rss), WORKING_BITS
            )  # of the RSS
            self.cooks_distance = (share * h * fit.df / (rest * len(fit.XtX))).rounded()
            if fit.df > 1 and Ratio(1) - share > NEGLIGIBLE:
                square = share * (fit.df - 1) / (Ratio(1) - share)
                self.studentised = sqrt(square).rounded() * r.sign()


def least_rss(solution: Solution) -> Ratio:
    """The RSS of least squares. An accelerator leaves a trace of one where the exact one is 0."""
    problem = solution.problem
    moments = solution.problem.moments
    total = rss(solution.exact, moments)
    if total and total < moments.squares(-1, centred=False) / (1 << 140):
        sums = moments.table()
        columns = problem.columns + [-1]
        try:
            if moments.count > len(problem.columns):
                A = [[sums[i][j] for j in columns] for i in columns]
                problem.check_determinant(A, diagonal([0] * len(A)))
                return total
        except SingularMatrixError:  # y is a combination of the columns
            pass
        return Ratio(0)
    return total
