"""Which statistics each kind of fit gets, and those that only least squares has."""

import math

from ...errors import listing
from ...exact import Ratio
from ...methods.distributions import check_level, f_tail, t_critical
from ...methods.irrational import LOG_PLACES, log, sqrt
from ...methods.summary import quotient, r_squared, standard_error, t_test
from ..fits.fit import Fit, LinearFit
from ..fits.least_squares import LeastSquaresFit
from .condition import condition_number
from .influence import Influence
from .printing import Summary as Summary
from .statistics import Statistics

NEAR_COPY = 1e4  # a variance inflation factor


def summarise(fit: Fit, level: float) -> Summary:
    """Only least squares has tests. Every other linear fit has its coefficients and settings."""
    confidence = check_level(level)
    summary = Summary(fit)
    if isinstance(fit, LeastSquaresFit) and not fit.sums.is_faded:  # faded rows have no count
        _describe_least_squares(summary, fit, confidence)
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
    for name in fit.parameters[:1]:
        summary.add_setting(name, getattr(fit, name), fit.problem.scale)
    for name in fit.parameters[1:]:
        summary.settings[name] = getattr(fit, name)
    tuning = getattr(fit, "tuning", None)
    if tuning:
        summary.settings["cv_rmse"] = tuning.cv_rmse
        origin = f"alpha was chosen on {tuning.splits} splits, by cross-validation."
        summary.notes = [origin] + tuning.notes + summary.notes


def _describe_least_squares(summary: Statistics, fit: LeastSquaresFit, level: float) -> None:
    influence = Influence(fit)
    problem = fit.problem
    rss = influence.rss
    df = influence.df
    slopes = len(problem.slope_columns())
    total = fit.sums.squares(-1, problem.intercept)
    summary.add_coefficients(fit, rss)
    _test_coefficients(summary, influence, level)
    _note_near_copies(summary, fit)
    summary.level = level
    summary.df_model = slopes
    summary.df_resid = df
    summary.ss_model = (total - rss).rounded()
    summary.r_squared_is_centred = problem.intercept
    summary.r_squared = r_squared(rss, total)
    summary.condition_number = condition_number(influence.leverage)
    variance = influence.variance
    if variance is None:
        summary.notes.append("No degree of freedom is left, so errors and tests are undefined.")
        return
    summary.residual_sd = sqrt(variance).rounded()
    if total:
        summary.adjusted_r_squared = (Ratio(1) - variance * (df + slopes) / total).rounded()
    f = quotient((total - rss) / slopes, variance) if slopes else None
    summary.f_statistic = f
    summary.f_p_value = None if f is None else f_tail(max(f, 0.0), slopes, df)
    if rss:  # −2·log likelihood of the normal model
        n = fit.sums.count
        log_weights = Ratio(fit.sums.tally.log_weights, 1 << LOG_PLACES).rounded()
        deviance = n * (math.log(2 * math.pi) + log(rss / n) + 1) - log_weights
        summary.aic = deviance + 2 * len(problem.columns)
        summary.bic = deviance + math.log(n) * len(problem.columns)


def _test_coefficients(summary: Statistics, influence: Influence, level: float) -> None:
    """A coefficient's variance is s²·(XᵀWX)⁻¹ⱼⱼ. Its error, test, interval and VIF follow."""
    fit = influence.fit
    problem = fit.problem
    size = len(summary.names)
    df = influence.df
    summary.stderr = [None] * size
    summary.t_values = [None] * size
    summary.p_values = [None] * size
    summary.conf_int = [None] * size
    summary.vif = [None] * size
    critical = t_critical(level, df) if df else 0.0
    for position, j in enumerate(problem.columns):
        at = j if problem.intercept else j - 1
        estimate = fit.exact[j]
        entry = influence.leverage.unit * influence.leverage.inverse[position][position]
        if j:
            summary.vif[at] = (entry * fit.sums.squares(j, problem.intercept)).rounded()
        if influence.variance is not None:
            stderr = standard_error(influence.variance, entry)
            half = stderr * critical
            summary.stderr[at] = stderr.rounded()
            summary.t_values[at], summary.p_values[at] = t_test(estimate, stderr, df)
            summary.conf_int[at] = (estimate - half).rounded(), (estimate + half).rounded()


def _note_near_copies(summary: Statistics, fit: LeastSquaresFit) -> None:
    """Powers and products are alike by nature, so only variables that stand alone are named."""
    terms = fit.schema.terms.products
    first = int(fit.problem.intercept)
    reused = {j for term in terms for j, power in term if power > 1 or len(term) > 1}
    alike = []
    for name, vif, term in zip(summary.names[first:], (summary.vif or [])[first:], terms):
        if vif and vif > NEAR_COPY and term[0][0] not in reused:
            alike.append(name)
    if len(alike) > 1:
        summary.notes.append(
            f"Nearly collinear, perhaps copies that were rounded: {listing(alike)}. "
            "Their separate coefficients mean little. Drop one, or use ridge regression."
        )
