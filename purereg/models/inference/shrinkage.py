"""The statistics of ridge, the lasso and stagewise. None of them has standard errors."""

from ..fits.linear import LinearFit
from ..fits.penalised import PenalisedFit
from ..fits.stagewise import StagewiseFit
from .statistics import Statistics


def describe_shrunk(summary: Statistics, fit: LinearFit) -> None:
    summary.add_coefficients(fit, fit.sums.residual_squares(fit.exact))
    if isinstance(fit, StagewiseFit):
        summary.add_setting("step", fit.step, fit.problem.scale)
        summary.settings["steps"] = len(fit.moves)
    if isinstance(fit, PenalisedFit):
        summary.add_setting("alpha", fit.alpha, fit.problem.scale)
        if fit.tuning:
            summary.settings["cv_rmse"] = fit.tuning.cv_rmse
            origin = f"alpha was chosen on {fit.tuning.splits} splits, by cross-validation."
            summary.notes = [origin] + fit.tuning.notes + summary.notes
