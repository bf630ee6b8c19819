"""A model's statistics, as data. Each is computed from the exact sums and rounded at the end."""

from math import log, pi

from purereg.exact import Ratio
from purereg.inference.condition import condition_number
from purereg.inference.distributions import check_level, f_tail, t_critical, t_tail
from purereg.inference.influence import Influence
from purereg.inference.layout import as_text
from purereg.inputs import listing
from purereg.metrics import RESIDUAL, correlation_with_target
from purereg.models.fit import Fit
from purereg.moments import LOG_PLACES, Moments
from purereg.runtime import FLOAT_BITS, INFINITY, Any, Vector

FLOAT_DIGITS = FLOAT_BITS * 3 // 10 + 2


class Summary:
    """Lists follow `names`, which start with the intercept if there is one.

    A statistic that is undefined, or not valid for the model, is None.
    """

    def __init__(self, title: str, fit: Fit) -> None:
        self.method = title
        self.target = fit.moments.schema.target
        self.rows = fit.moments.count
        self.has_intercept = fit.intercept
        self.settings: dict[str, Any] = {}
        self.notes = list(fit.notes)
        self.names: list[str] = []
        self.estimates: Vector = []
        self.equation_digits = 8
        self.ranking: list[tuple[str, float]] = []
        self.rss = self.rmse = 0.0
        self.r_squared: float | None = None
        self.r_squared_is_centred = True
        self.correlation: float | None = None
        self.level: float | None = None
        self.stderr: list[float | None] | None = None
        self.t_values: list[float | None] | None = None
        self.p_values: list[float | None] | None = None
        self.conf_int: list[tuple[float, float] | None] | None = None
        self.vif: list[float | None] | None = None
        self.df_model: int | None = None
        self.df_resid: int | None = None
        self.ss_model: float | None = None
        self.residual_sd: float | None = None
        self.adjusted_r_squared: float | None = None
        self.f_statistic: float | None = None
        self.f_p_value: float | None = None
        self.aic: float | None = None
        self.bic: float | None = None
        self.condition_number: float | None = None

    def as_dict(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        from purereg.render.report import summary_html

        return summary_html(self)


def summarise_model(model: Any, level: Any) -> Summary:
    fit: Fit = model._fitted()
    summary, confidence = Summary(model.title, fit), check_level(level)
    _describe_settings(summary, fit)
    if "bandwidth" in fit.details:
        _describe_local(summary, model)
    else:
        _describe_linear(summary, fit)
        if not fit.details:
            _add_inference(summary, fit, confidence)
    summary.ranking.sort(key=lambda pair: (-abs(pair[1]), pair[0]))
    return summary


def _describe_settings(summary: Summary, fit: Fit) -> None:
    details, settings = fit.details, summary.settings
    for name in ("alpha", "step", "bandwidth"):
        if name in details:
            settings[name] = Ratio.of(details[name]).rounded()
            settings["scale"] = fit.scale
    if "moves" in details:
        settings["steps"] = len(details["moves"])
    if "alphas" in details:
        settings["cv_rmse"] = details["cv_rmse"]
        summary.notes.insert(
            0, f"alpha was chosen on {len(details['errors'][0])} splits, by cross-validation."
        )
    if details.get("searched"):
        summary.notes.insert(0, "The bandwidth was chosen by leave-one-out cross-validation.")
    if fit.dropped():
        summary.notes.append(
            f"Constant beside the intercept, so given 0: {listing(fit.dropped())}."
        )
    for column in sorted(fit.moments.schema.categories):
        reference = fit.moments.schema.categories[column][0]
        summary.notes.append(f"The reference level of {column} is {reference}.")


def _describe_fit(summary: Summary, rss: Ratio, moments: Moments, fitted: list[int]) -> None:
    total = moments.squares(-1, centred=True)
    summary.rss = rss.rounded()
    summary.rmse = (rss / moments.total_weight()).sqrt().rounded()
    summary.r_squared = (Ratio(1) - rss / total).rounded() if total else None
    summary.correlation = correlation_with_target(fitted, moments)


def _standardised(slope: Ratio, moments: Moments, j: int) -> float:
    """The change in y for one standard deviation of column j, in standard deviations of y."""
    y_variance = moments.variance(-1)
    return (slope * (moments.variance(j) / y_variance).sqrt()).rounded() if y_variance else 0.0


def _describe_linear(summary: Summary, fit: Fit) -> None:
    moments, names, first = fit.moments, fit.moments.term_names(), 0 if fit.intercept else 1
    summary.names, summary.estimates = names[first:], fit.coefficients[first:]
    _describe_fit(summary, fit.rss(), moments, fit.solution.numerators)
    digits = _equation_digits(fit)
    summary.equation_digits = min(digits, FLOAT_DIGITS)
    if digits > FLOAT_DIGITS + 2:
        summary.notes.append(
            "The equation's terms cancel, so floats cannot evaluate it as printed. "
            "Use predict or export, which centre the features."
        )
    summary.ranking = [
        (names[j], _standardised(fit.solution.ratio(j), moments, j)) for j in range(1, len(names))
    ]


def _equation_digits(fit: Fit) -> int:
    """Enough that the printed equation, typed in elsewhere, gives the fit to about six digits."""
    moments = fit.moments
    largest = max(w * w * moments.entry(j, j) for j, w in enumerate(fit.solution.numerators))
    spread = Ratio(moments.spread(-1) * fit.solution.denominator**2, moments.entry(0, 0))
    lost_bits = (Ratio(largest) / spread).exponent() // 2 if spread else 0
    return max(7 + lost_bits * 3 // 10, 8)


def _describe_local(summary: Summary, model: Any) -> None:
    from purereg.models.bandwidth import seeded_rows
    from purereg.models.local import compared

    smoother, fit = model._smoother, model._fitted()
    data = smoother.data.take(seeded_rows(summary.rows))
    fits = model._local_fits(data)
    sums = compared(fits, data)
    _describe_fit(summary, sums.sum_of_squares(RESIDUAL), sums, [0, 1])
    if len(fits) < summary.rows:
        summary.notes.append(f"Scores use {len(fits)} seeded rows of the {summary.rows}.")
    units = smoother.design.units
    for position, j in enumerate(fit.terms):
        if j:
            slopes = [each.solution.ratio(position) * units[j] / units[-1] for each in fits]
            sizes = sorted(abs(_standardised(slope, fit.moments, j)) for slope in slopes)
            summary.ranking.append((fit.moments.schema.names[j - 1], sizes[len(sizes) // 2]))


def _add_inference(summary: Summary, fit: Fit, level: float) -> None:
    moments, influence = fit.moments, Influence(fit)
    rss, variance, df, n = influence.rss, influence.variance, influence.df, moments.count

    total, slopes = moments.squares(-1, fit.intercept), len(fit.slope_terms())
    summary.level, summary.df_model, summary.df_resid = level, slopes, df
    summary.ss_model = (total - rss).rounded()
    summary.r_squared_is_centred = fit.intercept
    summary.r_squared = (Ratio(1) - rss / total).rounded() if total else None
    unit = influence.unit / moments.denominator
    summary.condition_number = condition_number(influence.xtx, influence.inverse, unit)

    size = len(summary.names)
    summary.stderr, summary.t_values, summary.p_values = [None] * size, [None] * size, [None] * size
    summary.conf_int, summary.vif = [None] * size, [None] * size
    critical = t_critical(level, df) if df else 0.0
    for position, j in enumerate(fit.terms):
        at, estimate = j if fit.intercept else j - 1, fit.solution.ratio(j)
        reach = influence.unit * influence.inverse[position][position]  # (XᵀWX)⁻¹ⱼⱼ
        summary.vif[at] = (reach * moments.squares(j, fit.intercept)).rounded() if j else None
        if variance is not None:
            stderr = (variance * reach).sqrt()
            summary.stderr[at] = stderr.rounded()
            summary.t_values[at] = t = _quotient(estimate, stderr)
            summary.p_values[at] = None if t is None else t_tail(t, df)
            half = stderr * critical
            summary.conf_int[at] = (estimate - half).rounded(), (estimate + half).rounded()

    if variance is None:
        summary.notes.append("No degree of freedom is left, so errors and tests are undefined.")
        return
    summary.residual_sd = variance.sqrt().rounded()
    if total:
        summary.adjusted_r_squared = (Ratio(1) - variance * (df + slopes) / total).rounded()
    summary.f_statistic = f = _quotient((total - rss) / slopes, variance)
    summary.f_p_value = None if f is None else f_tail(max(f, 0.0), slopes, df)
    if rss:  # −2·log likelihood of the normal model
        log_weights = Ratio(moments.log_weights, 1 << LOG_PLACES).rounded()
        deviance = n * (log(2 * pi) + (rss / n).log() + 1) - log_weights
        summary.aic = deviance + 2 * len(fit.terms)
        summary.bic = deviance + log(n) * len(fit.terms)


def _quotient(top: Ratio, bottom: Ratio) -> "float | None":
    """A perfect fit divides by 0: its statistics are infinite, or undefined for 0/0."""
    if bottom:
        return (top / bottom).rounded()
    return (INFINITY if top > 0 else -INFINITY) if top else None
