"""Which statistics each kind of fit gets."""

from ...methods.distributions import check_level
from ..fits.fit import Fit
from ..fits.least_squares import LeastSquaresFit
from ..fits.linear import LinearFit
from .least_squares import describe_least_squares
from .printing import Summary as Summary


def summarise(fit: Fit, level: float) -> Summary:
    """Only least squares has tests. Every other linear fit has its coefficients and settings."""
    confidence = check_level(level)
    summary = Summary(fit)
    if isinstance(fit, LeastSquaresFit) and not fit.sums.is_faded:  # faded rows have no count
        describe_least_squares(summary, fit, confidence)
    elif isinstance(fit, LinearFit):
        summary.add_coefficients(fit, fit.sums.residual_squares(fit.exact))
        _add_settings(summary, fit)
    else:
        from ..fits.local import LocalFit
        from .local_summary import describe_local

        assert isinstance(fit, LocalFit)
        describe_local(summary, fit)
    return summary


def _add_settings(summary: Summary, fit: LinearFit) -> None:
    settings = fit.settings()
    for name, value in settings[:1]:
        summary.add_setting(name, value, fit.problem.scale)
    summary.settings.update(settings[1:])  # type: ignore[arg-type]
    tuning = getattr(fit, "tuning", None)
    if tuning:
        summary.settings["cv_rmse"] = tuning.cv_rmse
        origin = f"alpha was chosen on {tuning.splits} splits, by cross-validation."
        summary.notes = [origin] + tuning.notes + summary.notes
