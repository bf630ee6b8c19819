"""Plots of models. Each returns SVG text that has `.save(path)` and displays in Jupyter."""

from __future__ import annotations

from ..errors import DataError, as_list
from ..models.data.dataset import Dataset
from ..models.data.read import read
from ..models.drawing.svg import WIDTH, Svg, picture
from ..models.estimators.forward_stagewise import ForwardStagewise
from ..models.estimators.local_regression import LocalRegression
from ..models.estimators.model import Model
from ..models.fits.fit import Fit
from ..models.fits.paths import Path
from . import charts, checked_model


def fit(model: Model, X: object, y: object) -> Svg:
    """The data and the fitted curve, for one feature. Least squares adds its confidence band."""
    return charts.curve(*_fit_and_rows(model, X, y))


def local(
    X: object, y: object, bandwidths: object, scale: str | None = None, sample_weight: object = None
) -> Svg:
    """The data and a local regression curve for each bandwidth, for one feature."""
    data = read(X, y, sample_weight)
    models = [LocalRegression(k, scale=scale) for k in as_list(bandwidths, "bandwidths")]
    return charts.local_curves((model.fit_data(data).fitted() for model in models), data)


def path(source: Path | ForwardStagewise, chosen: float | None = None) -> Svg:
    """Scaled coefficients against a ridge or lasso path's log alpha, or a stagewise step."""
    if isinstance(source, Path):
        return source.drawing(chosen)
    if not isinstance(source, ForwardStagewise):
        raise DataError("path draws a ridge_path, a lasso_path or a ForwardStagewise. Pass one.")
    return charts.stagewise_path(source.fitted())


def cv_error(model: Model) -> Svg:
    """The cross-validated error against the penalty or bandwidth that the model chose by it."""
    return charts.tuning_errors(checked_model(model).fitted())


def residuals(model: Model, X: object, y: object) -> Svg:
    """Actual minus fitted, against fitted."""
    return charts.prediction_charts(*_fit_and_rows(model, X, y))[1].svg()


def fitted_against_actual(model: Model, X: object, y: object) -> Svg:
    """A perfect model would put every point on the diagonal."""
    return charts.prediction_charts(*_fit_and_rows(model, X, y))[0].svg()


def side_by_side(*plots: Svg) -> Svg:
    parts = [f'<g transform="translate({WIDTH * i})">{plot}</g>' for i, plot in enumerate(plots)]
    return picture(WIDTH * len(plots), "Plots side by side", parts)


def _fit_and_rows(model: Model, X: object, y: object) -> tuple[Fit, Dataset]:
    fitted = checked_model(model).fitted()
    data = read(X, y, None, fitted.schema)
    if not data.rows:
        raise DataError("there is nothing to plot. Pass at least one row.")
    return fitted, data
