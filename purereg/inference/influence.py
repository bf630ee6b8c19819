"""What follows from (XᵀWX)⁻¹ for single rows: intervals, leverage and other diagnostics."""

import math

from ..accelerate.inverses import check_definite
from ..data.dataset import Dataset
from ..errors import DataError, SingularMatrixError
from ..exact import Number, Ratio, Vector, over_one_denominator
from ..fits.least_squares import LeastSquaresFit
from ..fits.leverage import Leverage
from ..irrational import leading_bits, sqrt
from ..matrix.algebra import diagonal
from ..runtime import Floats
from ..sums.design import Design
from .distributions import t_critical

NEGLIGIBLE = Ratio.power_of_two(-60)  # an accelerator's inverse is right to 64 bits
WORKING_BITS = 160  # of a row's diagnostics, which leaves 100 after the worst cancellation


class Influence:
    """`variance` is s² = RSS/(n − p), or None if no degree of freedom is left."""

    def __init__(self, fit: LeastSquaresFit) -> None:
        if fit.sums.guard_bits:
            raise DataError("after forget, rows have no count for this to use. Fit without forget.")
        self.fit = fit
        self.leverage = Leverage(fit.problem)
        self.df = fit.sums.count - len(fit.problem.columns)
        self.rss = least_rss(fit)
        self.variance = self.rss / self.df if self.df else None
        self.short_rss = leading_bits(self.rss, WORKING_BITS)

    def confidence_intervals(self, data: Dataset, level: object) -> list[tuple[float, float]]:
        """ŷ ± t·s·√(xᵀ(XᵀWX)⁻¹x)."""
        return self._intervals(data, level, self._unweighted_leverages(data))

    def prediction_intervals(self, data: Dataset, level: object) -> list[tuple[float, float]]:
        """The same with 1/w added under the root, for the new observation's own noise."""
        weights = self.weights(data.weights, len(data.rows))
        if not all(weights):
            raise DataError(
                "sample_weight has a 0, whose interval is endless. Use weights above 0."
            )
        leverages = self._unweighted_leverages(data)
        if data.weights is None:
            shares = [Ratio(h.numerator + h.denominator, h.denominator) for h in leverages]
        else:
            shares = [h + Ratio(1) / weight for h, weight in zip(leverages, weights)]
        return self._intervals(data, level, shares)

    def leverages(self, data: Dataset) -> Floats:
        weights = self.weights(data.weights, len(data.rows))
        self.fit.check_determined(data, data.weights)
        return [(h * w).rounded() for h, w in zip(self._unweighted_leverages(data), weights)]

    def diagnose(self, data: Dataset) -> "list[RowDiagnosis]":
        """For rows that the fit was made from."""
        weights = self.weights(data.weights, len(data.rows))
        numerators, denominator = over_one_denominator(self.fit.exact)
        fitted = []
        leverages = []
        for block in data.blocks():
            design = Design(block)
            below = denominator * design.unit
            fitted += [Ratio(value, below) for value in design.times(numerators)]
            leverages += self.leverage.of_design(design)
        return [
            RowDiagnosis(self, value, y, h * weight, weight)
            for value, y, h, weight in zip(fitted, data.y, leverages, weights)
        ]

    def covariance(self) -> "list[list[float | None]]":
        """s²·(XᵀWX)⁻¹, with None for a column that has no coefficient of its own."""
        problem = self.fit.problem
        unit = self.leverage.unit * self.known_variance()
        entries = {}
        for i, row in zip(problem.columns, self.leverage.inverse):
            for j, entry in zip(problem.columns, row):
                entries[i, j] = (unit * entry).rounded()
        shown = range(0 if problem.intercept else 1, problem.size)
        return [[entries.get((i, j)) for j in shown] for i in shown]

    def known_variance(self) -> Ratio:
        if self.variance is None:
            raise DataError("this needs more rows than coefficients. Add rows.")
        return self.variance

    def weights(self, given: "Vector | None", count: int) -> Vector:
        """The weights of so many rows. Only a fit without weights can take them to be 1."""
        if given is None and count and self.fit.sums.is_weighted():
            raise DataError("the model is weighted. Pass these rows' weights as sample_weight.")
        return given or [1] * count

    def _unweighted_leverages(self, data: Dataset) -> list[Ratio]:
        return [h for block in data.blocks() for h in self.leverage.of_design(Design(block))]

    def _intervals(
        self, data: Dataset, level: object, shares: list[Ratio]
    ) -> list[tuple[float, float]]:
        """ŷ ± t·s·√share, for each row."""
        scale = (sqrt(self.known_variance()) * t_critical(level, self.df)).rounded()
        intervals = []
        for value, share in zip(self.fit.predict(data), shares):
            half = scale * float_root(share)
            intervals.append((value - half, value + half))
        return intervals


class RowDiagnosis:
    """How one training row sits in the fit. What is undefined is None.

    With the residual r and the leverage h, the `standardised` residual is e = √w·r/(s·√(1 − h)),
    and Cook's distance is e²·h/(p·(1 − h)).
    """

    def __init__(
        self, influence: Influence, fitted: Ratio, y: Number, h: Ratio, weight: Number
    ) -> None:
        r = Ratio.of(y) - fitted
        rest = Ratio(h.denominator - h.numerator, h.denominator)
        self.fitted = fitted.rounded()
        self.residual = r.rounded()
        self.leverage = h.rounded()
        self.standardised: float | None = None
        self.cooks_distance: float | None = None
        self._df = influence.df
        self._share = Ratio(1)  # of the RSS that would go with this row: w·r²/(1 − h)
        self._sign = r.sign()
        if influence.variance and rest > NEGLIGIBLE:
            r = leading_bits(r, WORKING_BITS)
            self._share = r * r * weight / (leading_bits(rest, WORKING_BITS) * influence.short_rss)
            squared = self._share * influence.df
            self.standardised = self._sign * float_root(squared)
            unknowns = len(influence.fit.problem.columns)
            self.cooks_distance = squared.rounded() * self.leverage / (unknowns * rest.rounded())

    @property
    def studentised(self) -> "float | None":
        """The same as the standardised residual, but with s from the fit without this row."""
        remaining = Ratio(1) - self._share
        if self._df < 2 or remaining <= NEGLIGIBLE:
            return None
        return self._sign * float_root(self._share * (self._df - 1) / remaining)


def float_root(value: Ratio) -> float:
    """√value, even if the value itself is past the range of floats."""
    nearest = value.rounded()
    return math.sqrt(nearest) if 1e-30 < nearest < 1e30 else sqrt(value).rounded()


def least_rss(fit: LeastSquaresFit) -> Ratio:
    """The RSS of least squares. An accelerator leaves a trace of one where the exact one is 0."""
    sums = fit.sums
    total = sums.residual_squares(fit.exact)
    if not total or total >= sums.squares(-1, centred=False) / (1 << 140):
        return total
    if sums.count <= len(fit.problem.columns):
        return Ratio(0)
    table = sums.tabulated().table()
    columns = fit.problem.columns + [-1]
    with_y = [[table[i][j] for j in columns] for i in columns]
    try:
        check_definite(with_y, diagonal([0] * len(columns)), sums.count)
    except SingularMatrixError:  # y is a combination of the columns
        return Ratio(0)
    return total
