"""What follows from (XᵀWX)⁻¹ for single rows: intervals, leverage and other diagnostics."""

import math

from ...errors import DataError, SingularMatrixError
from ...exact import Number, Ratio, Vector
from ...matrix.algebra import diagonal
from ...methods.distributions import t_critical
from ...methods.irrational import leading_bits, sqrt
from ...methods.summary import residual_variance
from ...runtime import Floats
from ..accelerate import solve_normal_equations
from ..data.dataset import Dataset
from ..fits.least_squares import LeastSquaresFit
from ..fits.leverage import Leverage
from ..sums.design import Design

NEGLIGIBLE = 2.0**-60  # an accelerator's inverse is right to 64 bits
DELICATE = 2.0**-20  # so a difference as small as this has only 44
WORKING_BITS = 160  # of a row's diagnostics, which leaves 100 after the worst cancellation
# Products of a few numbers between these two stay within the range of a board's floats.
SMALL = 1e-15
LARGE = 1e15


class Influence:
    """`variance` is s², or None if no degree of freedom is left.

    `deviation` is s as a float.
    """

    def __init__(self, fit: LeastSquaresFit) -> None:
        self.df = residual_df(fit)
        self.fit = fit
        self.leverage = Leverage(fit.problem)
        self.unknowns = len(fit.problem.columns)
        self.rss = least_rss(fit)
        self.variance = residual_variance(self.rss, self.df) if self.df else None
        self.deviation = float_root(self.variance or Ratio(0))
        self.short_rss = leading_bits(self.rss, WORKING_BITS)

    def confidence_intervals(self, data: Dataset, level: float) -> list[tuple[float, float]]:
        """ŷ ± t·s·√(xᵀ(XᵀWX)⁻¹x)."""
        return self._intervals(data, level, self._unweighted_leverages(data))

    def prediction_intervals(self, data: Dataset, level: float) -> list[tuple[float, float]]:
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
        rows = zip(data.y, weights, *self.leverage.with_residuals(self.fit.exact, data))
        diagnoses = [RowDiagnosis(self, y, weight, r, h) for y, weight, r, h in rows]
        for i, diagnosis in enumerate(diagnoses):
            if diagnosis.is_delicate():
                diagnoses[i] = self._refined(data.between(i, i + 1), weights[i])
        return diagnoses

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

    def squared_margin(self, level: float) -> Ratio:
        """(t·s)². With weights, it may lie past the range of floats where no interval does."""
        variance = self.known_variance()
        t = t_critical(level, self.df)
        return leading_bits(variance * t * t, 64)

    def weights(self, given: "Vector | None", count: int) -> Vector:
        """The weights of so many rows. Only a fit without weights can take them to be 1."""
        if given is None and count and self.fit.sums.is_weighted():
            raise DataError("the model is weighted. Pass these rows' weights as sample_weight.")
        return given or [1] * count

    def _refined(self, row: Dataset, weight: Number) -> "RowDiagnosis":
        design = Design(row)
        x = [Ratio(design.columns[j][0], design.units[j]) for j in self.leverage.columns]
        h, fitted = self.leverage.refined(x)
        return RowDiagnosis(self, row.y[0], weight, -fitted + row.y[0], h * weight)

    def _unweighted_leverages(self, data: Dataset) -> list[Ratio]:
        return [h for block in data.blocks() for h in self.leverage.of_design(Design(block))]

    def _intervals(
        self, data: Dataset, level: float, shares: list[Ratio]
    ) -> list[tuple[float, float]]:
        """ŷ ± t·s·√share, for each row."""
        squared_margin = self.squared_margin(level)
        intervals = []
        for value, share in zip(self.fit.predict(data), shares):
            half = float_root(squared_margin * share)
            intervals.append((value - half, value + half))
        return intervals


class RowDiagnosis:
    """How one training row sits in the fit. What is undefined is None.

    With the residual r and the leverage h, the `standardised` residual is e = √w·r/(s·√(1 − h)),
    and Cook's distance is e²·h/(p·(1 − h)). Floats do the products, which lose no digits. A
    difference that would cancel is taken exactly.
    """

    def __init__(self, influence: Influence, y: Number, weight: Number, r: Ratio, h: Ratio) -> None:
        self._influence = influence
        self._y = y
        self._weight = weight
        self._r = r
        self._h = h
        self.residual = r.rounded()
        self.leverage = leverage = h.rounded()
        self.standardised: float | None = None
        self.cooks_distance: float | None = None
        self._rest = rest = 1 - leverage if leverage < 0.5 else (Ratio(1) - h).rounded()
        if influence.variance and rest > NEGLIGIBLE:
            self.standardised = e = self._in_deviations() / math.sqrt(rest)
            self.cooks_distance = e * e * leverage / (influence.unknowns * rest)

    def is_delicate(self) -> bool:
        """Whether 1 − h, or the RSS that is left without this row, cancels many bits."""
        e = self.standardised
        if e is None:
            return False
        remaining = 1 - e * e / self._influence.df if self._influence.df > 1 else 1
        return self._rest * remaining < DELICATE

    @property
    def fitted(self) -> float:
        return (Ratio.of(self._y) - self._r).rounded()

    @property
    def studentised(self) -> "float | None":
        """The same as the standardised residual, but with s from the fit without this row."""
        e = self.standardised
        df = self._influence.df
        if e is None or df < 2:
            return None
        remaining = 1 - e * e / df  # the share of the RSS that is left without this row
        if remaining < 0.5:
            remaining = (Ratio(1) - self._share_of_rss() / (Ratio(1) - self._h)).rounded()
        return e * math.sqrt((df - 1) / (df * remaining)) if remaining > NEGLIGIBLE else None

    def _in_deviations(self) -> float:
        """√w·r/s."""
        s = self._influence.deviation
        if SMALL < s < LARGE:
            if self._weight == 1:
                return self.residual / s
            weight = Ratio.of(self._weight).rounded()
            if SMALL < weight < LARGE:
                return self.residual / s * math.sqrt(weight)
        return self._r.sign() * float_root(self._share_of_rss() * self._influence.df)

    def _share_of_rss(self) -> Ratio:
        """w·r²/RSS."""
        r = leading_bits(self._r, WORKING_BITS)
        return r * r * self._weight / self._influence.short_rss


def float_root(value: Ratio) -> float:
    """√value, even if the value itself is past the range of floats."""
    nearest = value.rounded()
    return math.sqrt(nearest) if 1e-30 < nearest < 1e30 else sqrt(value).rounded()


def residual_df(fit: LeastSquaresFit) -> int:
    """n − p, the degrees of freedom that every test and interval rests on."""
    if fit.sums.is_faded:
        raise DataError("after forget, rows have no count for this to use. Fit without forget.")
    return fit.sums.count - len(fit.problem.columns)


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
    zeros = [0] * len(columns)
    try:
        solve_normal_equations(with_y, zeros, diagonal(zeros), sums.count)
    except SingularMatrixError:  # y is a combination of the columns
        return Ratio(0)
    return total
