"""A summary laid out for reading. The text and HTML forms share these parts."""

from math import log

from ...runtime import FLOAT_BITS, INFINITY
from ..text import equation, number, printable, table
from .statistics import FLOAT_DIGITS, Statistics


class Summary(Statistics):
    """A model's statistics, which print as a table."""

    def __repr__(self) -> str:
        parts = [[heading(self)], [formula(self)], table(coefficients(self))]
        parts += [table(statistics(self), "ll"), [printable(note) for note in self.notes]]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _repr_html_(self) -> str:
        from ..drawing.markup import as_markup, html_table, preformatted  # boards have no HTML

        header, *rows = coefficients(self)
        figures = html_table([], statistics(self))
        parts = [
            preformatted(formula(self)),
            html_table(header, rows),
            f'<div class="statistics">{figures}</div>',
        ]
        return "\n".join(parts + [f"<p>{as_markup(note)}</p>" for note in self.notes])


def heading(summary: Statistics) -> str:
    return f"{summary.method} on {summary.rows} rows"


def formula(summary: Statistics) -> str:
    if not summary.names:
        return printable(summary.target) + " = a weighted least-squares fit around each query"
    names = [""] + summary.names[1:] if summary.has_intercept else summary.names
    return equation(summary.target, names, summary.estimates, summary.equation_digits)


def coefficients(summary: Statistics) -> list[list[str]]:
    """A header and a row for each term: tests for least squares, a ranking for other methods."""
    s = summary
    if s.stderr and s.t_values and s.p_values and s.conf_int and s.vif and s.level:
        percent = number(100 * s.level) + "%"
        rows = [["", "estimate", "std error", "t", "p", percent + " low", percent + " high", "VIF"]]
        for j, name in enumerate(s.names):
            low, high = s.conf_int[j] or (None, None)
            vif = "" if s.vif[j] is None else number(s.vif[j], 3)
            digits = max(_digits_between(low, high), 4)
            cells = [name, number(s.estimates[j], max(digits, 6)), number(s.stderr[j], 4)]
            cells += [number(s.t_values[j], 4), _probability(s.p_values[j])]
            rows.append(cells + [number(low, digits), number(high, digits), vif])
        return rows
    if not s.names:
        header = ["", "median size of the standardised local slope"]
        return [header] + [[name, number(value, 4)] for name, value in s.ranking]
    estimates = dict(zip(s.names, s.estimates))
    return [["", "estimate", "standardised"]] + [
        [name, number(estimates[name]), number(value, 4)] for name, value in s.ranking
    ]


def statistics(summary: Statistics) -> list[list[str]]:
    s = summary
    rows = [
        _setting(name, value, s.settings["scale"]) for name, value in sorted(s.settings.items())
    ]
    r_squared = "R-squared" if s.r_squared_is_centred else "R-squared (uncentred)"
    rows += [["RSS", number(s.rss)], [r_squared, _share(s.r_squared)]]
    rows.append(["correlation, fitted with actual", _share(s.correlation)])
    if s.df_resid is None:
        return rows + [["RMSE", number(s.rmse)]]
    test = f" on {s.df_model} and {s.df_resid} degrees of freedom, p {_probability(s.f_p_value)}"
    return rows + [
        ["adjusted " + r_squared, _share(s.adjusted_r_squared)],
        ["residual standard deviation", number(s.residual_sd)],
        ["F", number(s.f_statistic) + test],
        ["AIC, BIC", number(s.aic, 7) + ", " + number(s.bic, 7)],
        ["condition number", number(s.condition_number, 3)],
    ]


def _setting(name: str, value: "float | str | None", scale: object) -> list[str]:
    """In full, and as the option of that name takes it."""
    if name == "cv_rmse" and isinstance(value, float):
        return ["cross-validated RMSE", number(value)]
    unit = "sd" if name == "bandwidth" and scale == "std" else ""
    return [name, (repr(float(value)) if isinstance(value, float) else str(value)) + unit]


def _share(value: "float | None") -> str:
    """With enough digits to show how far it is from 1."""
    if value is None or not 0.9999 < value < 1:
        return number(value)
    return ("%." + str(_digits_between(1, value)) + "f") % value


def _digits_between(a: "float | None", b: "float | None") -> int:
    """The significant digits that show the difference of two numbers to two of its own."""
    if a is None or b is None or not 0 < abs(a - b) < abs(a) < INFINITY:
        return 0
    return min(2 + int(log(abs(a / (a - b))) / log(10)), FLOAT_DIGITS)


def _probability(p: "float | None") -> str:
    least = 1e-300 if FLOAT_BITS > 24 else 1e-37
    return "<" + number(least) if p is not None and p < least else number(p, 3)
