"""Redraws the manual's plots. Run it from the project's root: python -m docs.draw"""

from fractions import Fraction
from functools import partial
from math import exp, log10

from purereg import ForwardStagewise, lasso_path, plots, read_table
from purereg.methods.cross_validation import cross_validation
from purereg.methods.lasso import lasso
from purereg.methods.least_squares import least_squares
from purereg.methods.locally_weighted import locally_weighted
from purereg.methods.ridge import ridge
from purereg.methods.stagewise import stagewise
from purereg.models.drawing.svg import Chart, Svg

THREE_POINTS = ([1, 2, 3], [2, 3, 5])
FOUR_POINTS = ([1, 2, 3, 4], [2, 3, 5, 4])
CENTRED_ROWS = ([[1, 0], [0, 1], [-1, -1]], [3, 1, -4])
FLOAT_DIGITS = 16


def evenly(start, end, intervals):
    return [start + (end - start) * i / intervals for i in range(intervals + 1)]


def as_column(x):
    return [[value] for value in x]


def with_ones(x):
    return [[1, value] for value in x]


def add_line(chart, w, ends, name):
    chart.line(ends, [w[0] + w[1] * x for x in ends], name)


def residuals_chart():
    x, y = THREE_POINTS
    w = least_squares(with_ones(x), y)
    chart = Chart("The line with the least sum of squared residuals", "x", "y", x, y)
    # One stroke goes out to each point and back. The fitted line covers the rest of it.
    stroke = []
    for value, actual in zip(x, y):
        on_line = (value, w[0] + w[1] * value)
        stroke += [on_line, (value, actual), on_line]
    chart.line(*zip(*stroke), "residuals")
    add_line(chart, w, [0.75, 3.25], "y = 1/3 + 3x/2")
    return chart


def singular_chart():
    chart = Chart("Three lines with the same RSS", "x", "y", [2, 2, 2], [1, 2, 6])
    add_line(chart, [3, 0], [0, 4], "y = 3")
    add_line(chart, [1, 1], [0, 4], "y = 1 + x")
    add_line(chart, [5, -1], [0, 4], "y = 5 − x")
    return chart


def textbook_slope(x, y):
    """Written out, since `sum` rounds floats differently from one Python to the next."""
    sum_x = x[0] + x[1] + x[2]
    sum_y = y[0] + y[1] + y[2]
    sum_xx = x[0] * x[0] + x[1] * x[1] + x[2] * x[2]
    sum_xy = x[0] * y[0] + x[1] * y[1] + x[2] * y[2]
    determinant = 3 * sum_xx - sum_x * sum_x
    return (3 * sum_xy - sum_x * sum_y) / determinant if determinant else 0


def exactly_summed_slope(x, y):
    return least_squares(with_ones(x), y)[1]


def correct_digits(slope, shift):
    """The worst of nine shifts that are tenths apart, since one can be right by luck."""
    x, y = THREE_POINTS
    errors = [Fraction(1, 10**FLOAT_DIGITS)]
    for tenths in range(1, 10):
        moved = [value + shift + tenths / 10 for value in x]
        truth = textbook_slope([Fraction(value) for value in moved], y)
        errors.append(abs(Fraction(slope(moved, y)) / truth - 1))
    return max(-log10(max(errors)), 0)


def floats_chart():
    powers = range(11)
    chart = Chart(
        "The three points, moved about 10ᵐ to the right", "m", "correct digits of the slope"
    )
    for slope, name in [(textbook_slope, "floats"), (exactly_summed_slope, "exact sums")]:
        chart.line(powers, [correct_digits(slope, 10**power) for power in powers], name)
    return chart


def local_chart():
    x, y = FOUR_POINTS
    X = with_ones(x)
    chart = Chart("Each query has a line of its own", "x", "y", x, y)
    queries = evenly(1, 4, 36)
    for k in (1, 0.4):
        curve = [locally_weighted(X, y, [1, query], k) for query in queries]
        chart.line(queries, curve, f"curve for k = {k}")
    weights = [exp(-((value - 2.5) ** 2) / 2) for value in x]
    add_line(chart, least_squares(X, y, weights), [1, 4], "line at 2.5, k = 1")
    chart.mark(2.5, "the query")
    return chart


def ridge_chart():
    x, y = THREE_POINTS
    chart = Chart("A larger penalty gives a flatter line", "x", "y", x, y)
    for alpha in (0, 1, 4):
        w = ridge(as_column(x), y, alpha, fit_intercept=True)
        add_line(chart, w, [0.75, 3.25], f"α = {alpha}")
    return chart


def cross_validation_chart():
    x, y = FOUR_POINTS
    splits = [([1, 3], [0, 2]), ([0, 2], [1, 3])]
    tested_on_training_rows = [(train, train) for train, _ in splits]
    alphas = evenly(0, 4, 16) + list(range(5, 19))

    def mean_errors(pairs):
        methods = [partial(ridge, alpha=alpha, fit_intercept=True) for alpha in alphas]
        return [sum(cross_validation(method, as_column(x), y, pairs)) / 2 for method in methods]

    chart = Chart("Only the held-out rows show that a penalty helps", "α", "mean of r²")
    chart.line(alphas, mean_errors(splits), "held-out rows")
    chart.line(alphas, mean_errors(tested_on_training_rows), "training rows")
    chart.mark(6, "α = 6")
    return chart


def stagewise_chart():
    path = [[0, 0], *stagewise(*CENTRED_ROWS, step=1, n_steps=4)]
    chart = Chart("Each step moves one coefficient", "steps taken", "coefficient")
    for name, values in zip(["w₁", "w₂"], zip(*path)):
        chart.line(range(len(path)), values, name)
    return chart


def stagewise_and_lasso_chart():
    X, y = CENTRED_ROWS
    chart = Chart("Two ways from w = (0, 0) to the least-squares fit, (3, 1)", "w₁", "w₂")
    stairs = [[0, 0], *stagewise(X, y, step=0.125, n_steps=32)]
    chart.line(*zip(*stairs), "stagewise, step 1/8")
    path = [lasso(X, y, Fraction(limit, len(X))) for limit in range(7, -1, -1)]
    chart.line(*zip(*path), "lasso, as α falls")
    return chart


def goodness_chart():
    x, y = THREE_POINTS
    chart = Chart("R² compares the line with the mean", "x", "y", x, y)
    add_line(chart, least_squares(with_ones(x), y), [0.75, 3.25], "line: RSS = 1/6")
    add_line(chart, [sum(y) / len(y), 0], [0.75, 3.25], "mean: TSS = 14/3")
    return chart


def with_large_points(chart):
    """A chart's points are sized for thousands of rows, and these have three or four."""
    return Svg(chart.svg().replace('stroke-width="5"', 'stroke-width="10"'))


def course_drawings():
    charts = {
        "normal-equations": residuals_chart(),
        "singular": singular_chart(),
        "floats": floats_chart(),
        "local-line": local_chart(),
        "ridge": ridge_chart(),
        "cross-validation": cross_validation_chart(),
        "stagewise": stagewise_chart(),
        "stagewise-and-lasso": stagewise_and_lasso_chart(),
        "goodness-of-fit": goodness_chart(),
    }
    return {f"docs/images/{name}.svg": with_large_points(chart) for name, chart in charts.items()}


def drawings():
    wave = read_table("data/synthetic_wave.csv")
    abalone = read_table("data/abalone.csv")
    stagewise_plot = plots.path(ForwardStagewise().fit(abalone.X, abalone.y))
    lasso_plot = plots.path(lasso_path(abalone.X, abalone.y))
    return {
        "docs/images/local.svg": plots.local(wave.X, wave.y, [1, 0.015]),
        "docs/images/paths.svg": plots.side_by_side(stagewise_plot, lasso_plot),
        **course_drawings(),
    }


if __name__ == "__main__":
    for path, svg in drawings().items():
        svg.save(path)
