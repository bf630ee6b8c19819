"""Plots of models. Each returns SVG text that has `.save(path)` and displays in Jupyter."""

from __future__ import annotations

from math import isfinite, log, sqrt
from typing import Any

from purereg.drawing.paths import coefficient_chart
from purereg.drawing.svg import WIDTH, Chart, Svg, picture
from purereg.errors import DataError, as_list
from purereg.estimators.bandwidth import seeded_rows
from purereg.estimators.least_squares import LinearRegression
from purereg.estimators.local import LocalRegression
from purereg.estimators.paths import Path
from purereg.estimators.stagewise import ForwardStagewise
from purereg.estimators.tuned import TunedModel
from purereg.exact import Ratio
from purereg.inputs.data import Data, read
from purereg.text import number

CURVE_POINTS = 240
MOST_PATH_POINTS = 400


def fit(model: Any, X: Any, y: Any) -> Svg:
    """The data and the fitted curve, for one feature. Least squares adds its confidence band."""
    data = _rows(model, X, y)
    chart, grid, queries = _scatter(model.title, data)
    if isinstance(model, LinearRegression) and model._influence().df:
        low, high = zip(*model.confidence_interval(queries))
        chart.band(grid, low, high, "95% confidence")
    chart.line(grid, model.predict(queries), "fitted")
    return chart.svg()


def local(
    X: Any, y: Any, bandwidths: Any, scale: str | None = None, sample_weight: Any = None
) -> Svg:
    """The data and a local regression curve for each bandwidth, for one feature."""
    data = read(X, y, sample_weight)
    data.check()
    chart, grid, queries = _scatter("Local regression", data)
    for bandwidth in as_list(bandwidths, "bandwidths"):
        model = LocalRegression(bandwidth, scale=scale)
        model._finish(model._pose(data))
        chart.line(grid, model.predict(queries), f"k = {number(model.bandwidth_, 3)}")
    return chart.svg()


def path(source: Path | ForwardStagewise, chosen: float | None = None) -> Svg:
    """Scaled coefficients against log λ for a ridge or lasso path, or against a stagewise step."""
    if isinstance(source, Path):
        return source._drawn(chosen)
    if not isinstance(source, ForwardStagewise):
        raise DataError("path draws a ridge_path, a lasso_path or a ForwardStagewise. Pass one.")
    names, scale = source._sums().term_names()[1:], source._fitted().problem.scale
    points = source._path_points(source.n_steps_ // MOST_PATH_POINTS + 1)
    return coefficient_chart(source.title, names, scale, "step", points).svg()


def cv_error(model: Any) -> Svg:
    """The cross-validated error against the penalty or bandwidth that the model chose by it."""
    if isinstance(model, TunedModel):
        name, best, pairs = "alpha", model.alpha_, sorted(zip(model.alphas_, model.mean_errors_))
    elif isinstance(model, LocalRegression) and model.cv_errors_:
        name, best, pairs = "bandwidth", model.bandwidth_, model.cv_errors_
    else:
        raise DataError("this model chose nothing by cross-validation. Use RidgeCV or LassoCV.")
    x = [log(setting) for setting, _ in pairs if setting]
    errors = [sqrt(error) for setting, error in pairs if setting]
    chart = Chart(
        "Cross-validation error", f"natural log of {name}", "root mean squared test error"
    )
    chart.points(x, errors)
    chart.line(x, errors, "test error")
    if best:
        chart.mark(log(best), f"{name} = {number(best, 3)}")
    return chart.svg()


def residuals(model: Any, X: Any, y: Any) -> Svg:
    """Actual minus fitted, against fitted."""
    target, actual, fitted, remark = _predicted(model, X, y)
    chart = Chart("Residuals" + remark, f"fitted {target}", "actual − fitted")
    chart.points(fitted, [a - f for a, f in zip(actual, fitted)])
    chart.line([min(fitted), max(fitted)], [0, 0], None)
    return chart.svg()


def fitted_against_actual(model: Any, X: Any, y: Any) -> Svg:
    """A perfect model would put every point on the diagonal."""
    target, actual, fitted, remark = _predicted(model, X, y)
    chart = Chart("Fitted against actual" + remark, f"actual {target}", f"fitted {target}")
    chart.points(actual, fitted)
    ends = [min(actual), max(actual)]
    chart.line(ends, ends, None)
    return chart.svg()


def side_by_side(*charts: Svg) -> Svg:
    parts = [f'<g transform="translate({WIDTH * i})">{chart}</g>' for i, chart in enumerate(charts)]
    return picture(WIDTH * len(charts), "Plots side by side", parts)


def _rows(model: Any, X: Any, y: Any) -> Data:
    data = read(X, y, None, model._schema())
    if not data.rows:
        raise DataError("there is nothing to plot. Pass at least one row.")
    if not all(map(isfinite, _plain(data.y, data))):
        data.check()
        raise DataError("y is too large for a float, so it cannot be plotted. Rescale it.")
    return data


def _plain(values: Any, data: Data) -> list[float]:
    try:
        return [
            v if type(v) in (float, int) and abs(v) < 1e308 else Ratio.of(v).rounded()
            for v in values
        ]
    except (TypeError, ValueError, OverflowError):
        data.check()
        raise


def _predicted(model: Any, X: Any, y: Any) -> tuple[str, list[float], list[float], str]:
    data, remark = _rows(model, X, y), ""
    if isinstance(model, LocalRegression) and len(seeded_rows(len(data.rows))) < len(data.rows):
        data = data.take(seeded_rows(len(data.rows)))
        remark = f" ({len(data.rows)} seeded rows)"
    return data.schema.target, _plain(data.y, data), model._predict(data), remark


def varying_features(data: Data) -> list[int]:
    first = data.rows[0]
    return [j for j, value in enumerate(first) if any(row[j] != value for row in data.rows)]


def _scatter(title: str, data: Data) -> tuple[Chart, list[float], list[list[Any]]]:
    """A chart of y against the one feature, and evenly spaced x values and rows to predict at."""
    varying = varying_features(data) if data.rows else []
    if len(varying) != 1:
        raise DataError(
            f"this plot needs one feature that varies, and X has {len(varying)}. "
            "Use plots.fitted_against_actual or plots.residuals."
        )
    j, first = varying[0], list(data.rows[0])
    x = _plain([row[j] for row in data.rows], data)
    chart = Chart(title, data.schema.names[j], data.schema.target)
    chart.points(x, _plain(data.y, data))
    low, span = Ratio.of(min(x)), Ratio.of(max(x)) - min(x)
    grid = [(low + span * i / CURVE_POINTS).rounded() for i in range(CURVE_POINTS + 1)]
    return chart, grid, [[*first[:j], value, *first[j + 1 :]] for value in grid]
