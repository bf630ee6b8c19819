"""One self-contained HTML page for a fit: equation, tables, plots, influential rows and working."""

from itertools import compress, count
from math import inf, isfinite, sqrt
from statistics import NormalDist
from typing import Any

from .. import __version__, irrational
from ..drawing.markup import as_markup
from ..drawing.svg import Chart
from ..errors import DataError
from ..exact import Ratio
from ..inference import layout
from ..inference.influence import Influence
from ..inputs.data import Data, read
from ..sums.problem import MANY
from ..text import number
from . import plots
from .document import Document
from .explain import work_through
from .formats import html, written

MOST_LISTED = 10  # of the influential rows
STYLE = """
body { font: 16px/1.45 sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h1, p { overflow-wrap: anywhere }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .2rem min(.7rem, 1.5vw); border-bottom: 1px solid #ddd; text-align: right }
tr > :first-child, .statistics td { text-align: left }
pre { background: #f6f6f6; padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere }
svg { width: 100%; height: auto; display: block; margin: 1rem 0 }
div { overflow-x: auto; break-inside: avoid }
h2, h3, p:has(+ div) { break-after: avoid }
@media (max-width: 30rem) { body { font-size: 14px } svg text:not(.key) { font-size: 16px } }
@media print { body { font-size: 12px } }
"""


def report(model: Any, X: Any, y: Any, sample_weight: Any = None) -> str:
    """The page for a model and the rows that it was fitted to."""
    summary = model.summary()
    data = read(X, y, sample_weight, model._schema())
    if sample_weight is None and model._sums().is_weighted():
        raise DataError("the model is weighted. Pass these rows' weights as sample_weight.")
    return page(model, summary, data, {})


def page(model: Any, summary: Any, data: Data, origin: dict[str, str], lines: Any = None) -> str:
    """`origin` says where the data came from, and `lines` are its rows' places in that file."""
    title = as_markup(f"{summary.target}: {layout.heading(summary)}")
    origin = {**origin, "Made by": f"purereg {__version__}"}
    facts = "<br>".join(f"<b>{name}:</b> {as_markup(text)}" for name, text in origin.items())
    counted = data.counted()
    charts = _plots(model, counted)
    if summary.residual_sd:  # least squares, with some scatter to judge the rows by
        numbers = list(compress(lines or count(1), data.weights or [1] * len(data.rows)))
        place = "line" if lines else "row"
        charts.append(_diagnostics(model._influence(), counted, place, numbers))
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}{html.STYLE}</style>
<h1>{title}</h1>
<p>{facts}</p>
{summary._repr_html_()}
<h2>Plots</h2>
{"".join(charts)}
<h2>The working</h2>
{written(work_through(model, data), "html")}
"""


def _plots(model: Any, data: Data) -> list[str]:
    X = data.rows
    y = data.y
    fit = model._fitted()
    charts: list[str] = [plots.fit(model, X, y)] if len(plots.varying_features(data)) == 1 else []
    if hasattr(fit, "alpha"):
        solver = model.solver(fit.problem, MANY)
        tried = [Ratio.of(alpha) for alpha in getattr(fit, "alphas", ()) if isfinite(alpha)]
        path = solver.path(tried or solver.grid())
        charts.append(plots.path(path, Ratio.of(fit.alpha).rounded()))
    if hasattr(fit, "moves"):
        charts.append(plots.path(model))
    if getattr(model, "cv_errors_", None):
        charts.append(plots.cv_error(model))
    return charts + [chart.svg() for chart in plots.prediction_charts(model, X, y)]


def _diagnostics(fit: Influence, data: Data, place: str, numbers: list[int]) -> str:
    """Two plots and the most influential rows, which `numbers` identify under the heading `place`.

    Both plots show the standardised residual e = √w·r/(s·√(1 − h)), as R's do. Cook's distance
    grows with e²·h/(1 − h). Floats rank the rows by that, and only the few that are listed get the
    exact diagnosis, which is slow.
    """
    s = irrational.sqrt(fit.known_variance())
    weights = data.weights or [1] * len(data.rows)
    leverages = []
    residuals = []
    pulls = []
    for (fitted, form), y, w in zip(fit.rows(data), data.y, weights):
        h = (form * w).rounded()
        r = -((fitted - y) / s).rounded()
        leverages.append(h)
        residuals.append(r * sqrt(float(w) / (1 - h)) if h < 1 else 0.0)
        pulls.append(residuals[-1] * residuals[-1] * h / (1 - h) if h < 1 else inf)
    quantiles = [NormalDist().inv_cdf((i + 0.5) / len(pulls)) for i in range(len(pulls))]
    name = "standardised residual"
    ends = [quantiles[0], quantiles[-1]]
    normal = Chart("Normal quantile plot", "normal quantile", name, quantiles, sorted(residuals))
    normal.line(ends, ends, None)
    leverage = Chart("Residuals against leverage", "leverage", name, leverages, residuals)
    leverage.line([0, max(leverages)], [0, 0], None)
    listed = sorted(range(len(pulls)), key=lambda i: -pulls[i])[:MOST_LISTED]
    worst = data.take(listed)
    rows: list[list[str]] = []
    page = Document([])
    for i, row in zip(listed, fit.diagnose(worst.rows, worst.y, worst.weights)):
        values = (row.cooks_distance, row.leverage, row.residual, row.studentised)
        rows.append([str(numbers[i]), *(number(value, 4) for value in values)])
    page.heading("The most influential rows")
    page.table([place, "Cook's distance", "leverage", "residual", "studentised"], rows)
    return normal.svg() + leverage.svg() + written(page, "html")
