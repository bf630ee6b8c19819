"""The charts of a fit, which `plots` and the report share."""

from __future__ import annotations

from collections.abc import Iterable
from math import isfinite, log, sqrt
from operator import add
from statistics import NormalDist

from ..errors import DataError, finite
from ..exact import Ratio, Vector
from ..models.data.dataset import Dataset
from ..models.drawing.svg import Chart, Svg, coefficient_chart
from ..models.fits.bandwidth import MOST_QUERIES, seeded_rows
from ..models.fits.fit import Fit
from ..models.fits.least_squares import LeastSquaresFit
from ..models.fits.local import LocalFit
from ..models.fits.penalised import PenalisedFit
from ..models.fits.stagewise import StagewiseFit, net_steps
from ..models.inference.influence import Influence, RowDiagnosis
from ..models.text import number

CURVE_POINTS = 240
MOST_PATH_POINTS = 400


def curve(fit: Fit, data: Dataset) -> Svg:
    chart, grid, queries = _scatter(fit.title, data)
    chart.line(grid, fit.predict(queries), "fitted")
    if isinstance(fit, LeastSquaresFit) and fit.sums.count > len(fit.problem.columns):
        low, high = zip(*Influence(fit).confidence_intervals(queries, 0.95))
        chart.band(grid, low, high, "95% confidence")
    return chart.svg()


def local_curves(fits: Iterable[LocalFit], data: Dataset) -> Svg:
    chart, grid, queries = _scatter(LocalFit.title, data)
    for fit in fits:
        chart.line(grid, fit.predict(queries), f"k = {number(fit.bandwidth.rounded(), 3)}")
    return chart.svg()


def stagewise_path(fit: StagewiseFit) -> Svg:
    names = fit.schema.terms.names()[1:]
    stride = fit.steps // MOST_PATH_POINTS + 1
    points = []
    counts = [0] * fit.problem.size
    for start in range(0, fit.steps + stride, stride):
        points.append((min(start, fit.steps), [n * fit.step for n in counts[1:]]))
        counts = list(map(add, counts, net_steps(fit.moves[start : start + stride], len(counts))))
    return coefficient_chart(fit.title, names, fit.problem.scale, "step", points).svg()


def tried_settings(fit: Fit) -> list[tuple[float, float]]:
    """Each penalty or bandwidth that the fit chose among, with its mean squared test error."""
    if isinstance(fit, PenalisedFit) and fit.tuning:
        return sorted(zip(fit.tuning.alphas, fit.tuning.mean_errors))
    return fit.errors if isinstance(fit, LocalFit) else []


def tuning_errors(fit: Fit) -> Svg:
    pairs = tried_settings(fit)
    if not pairs:
        raise DataError("this model chose nothing by cross-validation. Use RidgeCV or LassoCV.")
    name = fit.parameters[0]
    chosen = getattr(fit, name)
    best = Ratio.of(chosen).rounded()
    x = [log(setting) for setting, _ in pairs if setting]
    errors = [sqrt(error) for setting, error in pairs if setting]
    chart = Chart("Cross-validation error", f"natural log of {name}", "test RMSE", x, errors)
    chart.line(x, errors, "test error")
    if best:
        chart.mark(log(best), f"{name} = {number(best, 3)}")
    return chart.svg()


def prediction_charts(fit: Fit, data: Dataset) -> list[Chart]:
    """Fitted against actual, and the residuals. They share predictions, which can be slow."""
    remark = ""
    if isinstance(fit, LocalFit) and len(data.rows) > MOST_QUERIES:
        data = data.take(seeded_rows(len(data.rows)))
        remark = f" ({len(data.rows)} seeded rows)"
    actual = _floats(data.y, "y")
    fitted = fit.predict(data)
    target = data.schema.target
    errors = [y - value for y, value in zip(actual, fitted)]
    ends = [min(actual), max(actual)]
    name = f"fitted {target}"
    first = Chart("Fitted against actual" + remark, f"actual {target}", name, actual, fitted)
    first.grey_line(ends, ends)
    second = Chart("Residuals" + remark, name, "actual − fitted", fitted, errors)
    second.grey_line([min(fitted), max(fitted)], [0, 0])
    return [first, second]


def diagnostic_charts(rows: list[RowDiagnosis]) -> list[Svg]:
    """Both show the standardised residuals √w·r/(s·√(1 − h)), as R's plots do."""
    residuals = [row.standardised or 0.0 for row in rows]
    name = "standardised residual"
    quantiles = [NormalDist().inv_cdf((i + 0.5) / len(rows)) for i in range(len(rows))]
    ends = [quantiles[0], quantiles[-1]]
    normal = Chart("Normal quantile plot", "normal quantile", name, quantiles, sorted(residuals))
    normal.grey_line(ends, ends)
    leverages = [row.leverage for row in rows]
    leverage = Chart("Residuals against leverage", "leverage", name, leverages, residuals)
    leverage.grey_line([0, max(leverages)], [0, 0])
    return [normal.svg(), leverage.svg()]


def varying_features(data: Dataset) -> list[int]:
    return [j for j, column in enumerate(zip(*data.rows)) if any(v != column[0] for v in column)]


def _floats(values: Vector, name: str) -> list[float]:
    floats = []
    for i, value in enumerate(values):
        if type(value) is float and isfinite(value):
            floats.append(value)
        else:
            floats.append(finite(value, name, f"row {i}").rounded())
    if not all(map(isfinite, floats)):
        raise DataError(f"{name} is too large for a float, so it cannot be plotted. Rescale it.")
    return floats


def _scatter(title: str, data: Dataset) -> tuple[Chart, list[float], Dataset]:
    """A chart of y against the one feature, and evenly spaced x values and rows to predict at."""
    varying = varying_features(data)
    if len(varying) != 1:
        raise DataError(
            f"this plot needs one feature that varies, and X has {len(varying)}. "
            "Use plots.fitted_against_actual or plots.residuals."
        )
    j = varying[0]
    schema = data.schema
    x = _floats([row[j] for row in data.rows], "X")
    chart = Chart(title, schema.features[j], schema.target, x, _floats(data.y, "y"))
    low = Ratio.of(min(x))
    span = Ratio.of(max(x)) - min(x)
    grid = [(low + span * i / CURVE_POINTS).rounded() for i in range(CURVE_POINTS + 1)]
    first = data.rows[0]
    rows = [[*first[:j], value, *first[j + 1 :]] for value in grid]
    return chart, grid, Dataset(schema, rows, data.bits)
