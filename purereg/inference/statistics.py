"""A model's statistics, as data. Each is computed from the exact sums and rounded at the end."""

from math import log, pi

from .. import irrational
from ..errors import listing
from ..exact import Ratio
from ..inputs.chosen import chosen
from ..irrational import LOG_PLACES, sqrt
from ..runtime import FLOAT_BITS, INFINITY, Any, Floats, Vector
from ..sums.metrics import RESIDUAL, correlation_with_target
from ..sums.moments import Moments
from ..sums.problem import Problem, Solution
from .condition import condition_number
from .distributions import f_tail, t_critical, t_tail
from .influence import Influence

FLOAT_DIGITS = FLOAT_BITS * 3 // 10 + 2


class Statistics:
    """The fields of a summary. Lists follow `names`, which start with any intercept.

    A statistic that is undefined, or not valid for the model, is None.
    """

    def __init__(self, title: str, problem: Problem) -> None:
        schema = problem.moments.schema
        self.method = title
        self.target = schema.target
        self.rows = problem.moments.count
        self.has_intercept = problem.intercept
        self.settings: dict[str, Any] = {}
        self.notes: list[str] = []
        self.names: list[str] = []
        self.estimates: Floats = []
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
        if left_out := listing(problem.left_out()):
            self.notes.append(f"Constant beside the intercept, so given 0: {left_out}.")
        if problem.moments.guard_bits:
            self.notes.append("Earlier rows have faded, so there are no standard errors or tests.")
        if texts := listing(schema.reading.get("left_out", [])):
            self.notes.append(f"Left out, as names or as text that never varies: {texts}.")
        for column, levels in sorted(schema.categories.items()):
            if f"{column}={levels[0]}" not in problem.moments.term_names():
                self.notes.append(f"The reference level of {column} is {levels[0]}.")

    def as_dict(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def add_setting(self, name: str, value: Any, scale: "str | None") -> None:
        self.settings[name] = chosen(Ratio.of(value).rounded(), scale)
        self.settings["scale"] = scale


def describe_coefficients(summary: Statistics, solution: Solution, rss: Ratio) -> None:
    moments = solution.problem.moments
    first = 0 if solution.problem.intercept else 1
    names = moments.term_names()
    summary.names = names[first:]
    summary.estimates = solution.rounded[first:]
    _describe_fit(summary, rss, moments, solution.exact)
    digits = _equation_digits(solution)
    summary.equation_digits = min(digits, FLOAT_DIGITS)
    if digits > FLOAT_DIGITS + 2:
        summary.notes.append(
            "The equation's terms cancel, so floats cannot evaluate it as printed. "
            "Use predict or export, which centre the features."
        )
    sizes = {j: _standardised(solution.exact[j], moments, j) for j in range(1, len(names))}
    _rank(summary, names, sizes)


def describe_local(
    summary: Statistics, problem: Problem, compared: Moments, slopes: dict[int, list[Ratio]]
) -> None:
    """`compared` sums (1, predicted, actual), and `slopes` has each column's at some rows."""
    _describe_fit(summary, compared.sum_of_squares(RESIDUAL), compared, [0, 1])
    if compared.count < summary.rows:
        summary.rss *= (problem.moments.total_weight() / compared.total_weight()).rounded()
        summary.notes.append(f"The scores are estimates, from {compared.count} seeded rows.")
    medians = {}
    for j, values in slopes.items():
        sizes = sorted(abs(_standardised(slope, problem.moments, j)) for slope in values)
        medians[j] = sizes[len(sizes) // 2]
    _rank(summary, problem.moments.term_names(), medians)


def describe_least_squares(summary: Statistics, influence: Influence, level: float) -> None:
    problem = influence.problem
    rss = influence.rss
    variance = influence.variance
    df = influence.df
    moments = problem.moments
    n = problem.moments.count
    slopes = len(problem.slope_columns())
    describe_coefficients(summary, influence.solution, rss)
    _test_coefficients(summary, influence, level)
    _note_near_copies(summary, problem)
    total = moments.squares(-1, problem.intercept)
    summary.level = level
    summary.df_model = slopes
    summary.df_resid = df
    summary.ss_model = (total - rss).rounded()
    summary.r_squared_is_centred = problem.intercept
    summary.r_squared = (Ratio(1) - rss / total).rounded() if total else None
    unit = influence.unit / moments.denominator
    summary.condition_number = condition_number(influence.XtX, influence.inverse, unit)
    if variance is None:
        summary.notes.append("No degree of freedom is left, so errors and tests are undefined.")
        return
    summary.residual_sd = sqrt(variance).rounded()
    if total:
        summary.adjusted_r_squared = (Ratio(1) - variance * (df + slopes) / total).rounded()
    summary.f_statistic = f = quotient((total - rss) / slopes, variance) if slopes else None
    summary.f_p_value = None if f is None else f_tail(max(f, 0.0), slopes, df)
    if rss:  # −2·log likelihood of the normal model
        log_weights = Ratio(moments.log_weights, 1 << LOG_PLACES).rounded()
        deviance = n * (log(2 * pi) + irrational.log(rss / n) + 1) - log_weights
        summary.aic = deviance + 2 * len(problem.columns)
        summary.bic = deviance + log(n) * len(problem.columns)


def quotient(top: Ratio, bottom: Ratio) -> "float | None":
    """A perfect fit divides by 0: its statistics are infinite, or undefined for 0/0."""
    if bottom:
        return (top / bottom).rounded()
    return top.sign() * INFINITY if top else None


def _test_coefficients(summary: Statistics, influence: Influence, level: float) -> None:
    """A coefficient's variance is s²·(XᵀWX)⁻¹ⱼⱼ. Its error, test, interval and VIF follow."""
    problem = influence.problem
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
        estimate = influence.solution.exact[j]
        entry = influence.unit * influence.inverse[position][position]
        if j:
            summary.vif[at] = (entry * problem.moments.squares(j, problem.intercept)).rounded()
        if influence.variance is not None:
            stderr = sqrt(influence.variance * entry)
            summary.stderr[at] = stderr.rounded()
            summary.t_values[at] = t = quotient(estimate, stderr)
            summary.p_values[at] = None if t is None else t_tail(t, df)
            half = stderr * critical
            summary.conf_int[at] = (estimate - half).rounded(), (estimate + half).rounded()


def _note_near_copies(summary: Statistics, problem: Problem) -> None:
    """Powers and products are alike by nature, so only variables that stand alone are named."""
    terms = problem.moments.terms
    first = int(problem.intercept)
    reused = {j for term in terms for j, power in term if power > 1 or len(term) > 1}
    slopes = zip(summary.names[first:], (summary.vif or [])[first:], terms)
    alike = [name for name, vif, term in slopes if (vif or 0) > 1e4 and term[0][0] not in reused]
    if len(alike) > 1:
        summary.notes.append(
            f"Nearly collinear, perhaps copies that were rounded: {listing(alike)}. "
            "Their separate coefficients mean little. Drop one, or use ridge regression."
        )


def _describe_fit(summary: Statistics, rss: Ratio, moments: Moments, fitted: Vector) -> None:
    total = moments.squares(-1, centred=True)
    summary.rss = rss.rounded()
    summary.rmse = sqrt(rss / moments.total_weight()).rounded()
    summary.r_squared = (Ratio(1) - rss / total).rounded() if total else None
    summary.correlation = correlation_with_target(fitted, moments)


def _standardised(slope: Ratio, moments: Moments, j: int) -> float:
    """The change in y for one standard deviation of column j, in standard deviations of y."""
    y_variance = moments.variance(-1)
    return (slope * sqrt(moments.variance(j) / y_variance)).rounded() if y_variance else 0.0


def _rank(summary: Statistics, names: list[str], sizes: dict[int, float]) -> None:
    ranking = [(names[j], size) for j, size in sizes.items()]
    summary.ranking = sorted(ranking, key=lambda pair: (-abs(pair[1]), pair[0]))


def _equation_digits(solution: Solution) -> int:
    """Enough that the printed equation, typed in elsewhere, gives the fit to about six digits."""
    moments = solution.problem.moments
    largest = max([w * w * moments.squares(j, False) for j, w in enumerate(solution.exact)])
    spread = moments.squares(-1, centred=True)
    lost_bits = (largest / spread).exponent() // 2 if spread else 0
    return max(7 + lost_bits * 3 // 10, 8)
