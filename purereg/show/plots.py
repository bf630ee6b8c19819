"""Plots of models. Each returns SVG text that has `.save(path)` and displays in Jupyter."""

from __future__ import annotations

from math import isfinite, log, sqrt

from ..drawing.paths import coefficient_chart
from ..drawing.svg import WIDTH, Chart, Svg, picture
from ..errors import DataError, as_list, finite
from ..estimators.bandwidth import seeded_rows
from ..estimators.local import LocalRegression
from ..estimators.paths import Path
from ..estimators.stagewise import ForwardStagewise
from ..exact import Ratio
from ..inputs.data import Data, read
from ..runtime import Any, sub
from ..text import number

CURVE_POINTS = 240
MOST_PATH_POINTS = 400


def fit(model: Any, X: Any, y: Any) -> Svg:
    """The data and the fitted curve, for one feature. Least squares adds its confidence band."""
    data = _rows(model, X, y)
    chart, grid, queries = _scatter(model.title, data)
    chart.line(grid, model.predict(queries), "fitted")
    if hasattr(model, "confidence_interval") and model._influence().df:
        low, high = zip(*model.confidence_interval(queries))
        chart.band(grid, low, high, "95% confidence")
    return chart.svg()


def local(
    X: Any, y: Any, bandwidths: Any, scale: str | None = None, sample_weight: Any = None
) -> Svg:
    """The data and a local regression curve for each bandwidth, for one feature."""
    data = read(X, y, sample_weight)
    chart, grid, queries = _scatter("Local regression", data)
    for bandwidth in as_list(bandwidths, "bandwidths"):
        model = LocalRegression(bandwidth, scale=scale)
        model._finish(model._pose(data))
        chart.line(grid, model.predict(queries), f"k = {number(model.bandwidth_, 3)}")
    return chart.svg()


def path(source: Path | ForwardStagewise, chosen: float | None = None) -> Svg:
    """Scaled coefficients against a ridge or lasso path's log alpha, or a stagewise step."""
    if isinstance(source, Path):
        return source._drawn(chosen)
    if not isinstance(source, ForwardStagewise):
        raise DataError("path draws a ridge_path, a lasso_path or a ForwardStagewise. Pass one.")
    names = source._sums().term_names()[1:]
    scale = source._fitted().problem.scale
    points = source._path_points(source.n_steps_ // MOST_PATH_POINTS + 1)
    return coefficient_chart(source.title, names, scale, "step", points).svg()


def cv_error(model: Any) -> Svg:
    """The cross-validated error against the penalty or bandwidth that the model chose by it."""
    if hasattr(type(model), "alphas_"):
        name = "alpha"
        best = model.alpha_
        pairs = sorted(zip(model.alphas_, model.mean_errors_))
    elif isinstance(model, LocalRegression) and model.cv_errors_:
        name = "bandwidth"
        best = model.bandwidth_
        pairs = model.cv_errors_
    else:
        raise DataError("this model chose nothing by cross-validation. Use RidgeCV or LassoCV.")
    x = [log(setting) for setting, _ in pairs if setting]
    errors = [sqrt(error) for setting, error in pairs if setting]
    chart = Chart("Cross-validation error", f"natural log of {name}", "test RMSE", x, errors)
    chart.line(x, errors, "test error")
    if best:
        chart.mark(log(best), f"{name} = {number(best, 3)}")
    return chart.svg()


def residuals(model: Any, X: Any, y: Any) -> Svg:
    """Actual minus fitted, against fitted."""
    return prediction_charts(model, X, y)[1].svg()


def fitted_against_actual(model: Any, X: Any, y: Any) -> Svg:
    """A perfect model would put every point on the diagonal."""
    return prediction_charts(model, X, y)[0].svg()


def side_by_side(*charts: Svg) -> Svg:
    parts = [f'<g transform="translate({WIDTH * i})">{chart}</g>' for i, chart in enumerate(charts)]
    return picture(WIDTH * len(charts), "Plots side by side", parts)


def _rows(model: Any, X: Any, y: Any) -> Data:
    data = read(X, y, None, model._schema())
    if not data.rows:
        raise DataError("there is nothing to plot. Pass at least one row.")
    return data


def _floats(values: Any, name: str) -> list[float]:
    floats = [finite(value, name, f"row {i}").rounded() for i, value in enumerate(values)]
    if not all(map(isfinite, floats)):
        raise DataError(f"{name} is too large for a float, so it cannot be plotted. Rescale it.")
    return floats


def prediction_charts(model: Any, X: Any, y: Any) -> list[Chart]:
    """Fitted against actual, and the residuals. They share predictions, which can be slow."""
    data = _rows(model, X, y)
    remark = ""
    if isinstance(model, LocalRegression) and len(seeded_rows(len(data.rows))) < len(data.rows):
        data = data.take(seeded_rows(len(data.rows)))
        remark = f" ({len(data.rows)} seeded rows)"
    actual = _floats(data.y, "y")
    fitted = model._predict(data)
    target = data.schema.target
    errors = list(map(sub, actual, fitted))
    ends = [min(actual), max(actual)]
    title = "Fitted against actual" + remark
    name = f"fitted {target}"
    first = Chart(title, f"actual {target}", name, actual, fitted)
    first.line(ends, ends, None)
    second = Chart("Residuals" + remark, name, "actual − fitted", fitted, errors)
    second.line([min(fitted), max(fitted)], [0, 0], None)
    return [first, second]


def varying_features(data: Data) -> list[int]:
    return [j for j, column in enumerate(zip(*data.rows)) if any(v != column[0] for v in column)]


def _scatter(title: str, data: Data) -> tuple[Chart, list[float], list[list[Any]]]:
    """A chart of y against the one feature, and evenly spaced x values and rows to predict at."""
    varying = varying_features(data)
    if len(varying) != 1:
        raise DataError(
            f"this plot needs one feature that varies, and X has {len(varying)}. "
            "Use plots.fitted_against_actual or plots.residuals."
        )
    j = varying[0]
    first = list(data.rows[0])
    x = _floats([row[j] for row in data.rows], "X")
    chart = Chart(title, data.schema.names[j], data.schema.target, x, _floats(data.y, "y"))
    low = Ratio.of(min(x))
    span = Ratio.of(max(x)) - min(x)
    grid = [(low + span * i / CURVE_POINTS).rounded() for i in range(CURVE_POINTS + 1)]
    return chart, grid, [[*first[:j], value, *first[j + 1 :]] for value in grid]
