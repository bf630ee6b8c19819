"""A fit's statistics, as data. Each is computed from the exact sums and rounded at the end."""

from ...errors import listing
from ...exact import Number, Ratio, Vector
from ...methods.irrational import sqrt
from ...methods.summary import r_squared
from ...runtime import FLOAT_BITS, Floats
from ..data.chosen import chosen
from ..fits.fit import Fit, LinearFit
from ..sums.base import Sums
from ..sums.metrics import correlation_with_target

FLOAT_DIGITS = FLOAT_BITS * 3 // 10 + 2


class Statistics:
    """The fields of a summary. Lists follow `names`, which start with any intercept.

    A statistic that is undefined, or not valid for the model, is None.
    """

    def __init__(self, fit: Fit) -> None:
        self.method = fit.title
        self.target = fit.schema.target
        self.rows = fit.sums.count
        self.has_intercept = fit.problem.intercept
        self.settings: dict[str, float | str | None] = {}
        self.notes = _notes_on_columns(fit)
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

    def as_dict(self) -> dict[str, object]:
        return dict(self.__dict__)

    def add_setting(self, name: str, value: Number, scale: "str | None") -> None:
        self.settings[name] = chosen(Ratio.of(value).rounded(), scale)
        self.settings["scale"] = scale

    def add_scores(self, rss: Ratio, sums: Sums, coefficients: Vector) -> None:
        """The coefficients turn the columns behind the sums into the fitted values."""
        total = sums.squares(-1, centred=True)
        self.rss = rss.rounded()
        self.rmse = sqrt(rss / sums.total_weight()).rounded()
        self.r_squared = r_squared(rss, total)
        self.correlation = correlation_with_target(coefficients, sums)

    def add_ranking(self, names: list[str], sizes: dict[int, float]) -> None:
        ranking = [(names[j], size) for j, size in sizes.items()]
        self.ranking = sorted(ranking, key=lambda pair: (-abs(pair[1]), pair[0]))

    def add_coefficients(self, fit: LinearFit, rss: Ratio) -> None:
        first = 0 if fit.problem.intercept else 1
        names = fit.schema.terms.names()
        self.names = names[first:]
        self.estimates = fit.rounded[first:]
        self.add_scores(rss, fit.sums, fit.exact)
        digits = _equation_digits(fit)
        self.equation_digits = min(digits, FLOAT_DIGITS)
        if digits > FLOAT_DIGITS + 2:
            self.notes.append(
                "The equation's terms cancel, so floats cannot evaluate it as printed. "
                "Use predict or export, which centre the features."
            )
        sizes = {j: standardised(fit.exact[j], fit.sums, j) for j in range(1, len(names))}
        self.add_ranking(names, sizes)


def standardised(slope: Ratio, sums: Sums, j: int) -> float:
    """The change in y for one standard deviation of column j, in standard deviations of y."""
    y_variance = sums.variance(-1)
    return (slope * sqrt(sums.variance(j) / y_variance)).rounded() if y_variance else 0.0


def _notes_on_columns(fit: Fit) -> list[str]:
    notes = []
    problem = fit.problem
    names = fit.schema.terms.names()
    left_out = sorted(set(range(1, problem.size)) - set(problem.columns))
    constant = [j for j in left_out if problem.intercept and problem.is_constant(j)]
    dependent = [j for j in left_out if j not in constant]
    for cause, columns in (
        ("Constant, exactly or to within the rounding of floats", constant),
        ("Not determined apart from earlier columns", dependent),
    ):
        if columns:
            notes.append(f"{cause}, so given 0: {listing([names[j] for j in columns])}.")
    if fit.sums.is_faded:
        notes.append("Earlier rows have faded, so there are no standard errors or tests.")
    texts = [column.name for column in fit.schema.left_out]
    if texts:
        notes.append(f"Left out, as names or as text that never varies: {listing(texts)}.")
    for column in sorted(fit.schema.categories(), key=lambda column: column.name):
        if column.indicators[0] not in names:
            notes.append(f"The reference level of {column.name} is {column.levels[0]}.")
    return notes


def _equation_digits(fit: LinearFit) -> int:
    """Enough that the printed equation, typed in elsewhere, gives the fit to about six digits."""
    largest = max([w * w * fit.sums.squares(j, False) for j, w in enumerate(fit.exact)])
    variation = fit.sums.squares(-1, centred=True)
    lost_bits = (largest / variation).exponent() // 2 if variation else 0
    return max(7 + lost_bits * 3 // 10, 8)
