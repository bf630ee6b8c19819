"""One self-contained HTML page for a fit: equation, tables, plots, influential rows and working."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from math import inf

from .. import __version__
from ..errors import DataError
from ..exact import Ratio
from ..models.data.dataset import Dataset
from ..models.data.read import read
from ..models.drawing.markup import as_markup, html_table
from ..models.estimators.model import Model
from ..models.fits.fit import Fit
from ..models.fits.least_squares import LeastSquaresFit
from ..models.fits.paths import fit_path
from ..models.fits.penalised import PenalisedFit
from ..models.fits.stagewise import StagewiseFit
from ..models.inference.influence import Influence, RowDiagnosis
from ..models.inference.printing import Summary, heading
from ..models.inference.summary import summarise
from ..models.text import number
from . import charts, checked_model
from .formats import html
from .keys.any_fit import fit_key

MOST_LISTED = 10  # of the influential rows
FRAME = "width: 100%; height: 40rem; border: 0; background: white; resize: vertical"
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


class Report(str):
    """An HTML page, which Jupyter shows in a frame so that its style stays out of the notebook."""

    def _repr_html_(self) -> str:
        return f'<iframe sandbox title="Report" style="{FRAME}" srcdoc="{escape(self)}"></iframe>'


def report(model: Model, X: object, y: object, sample_weight: object = None) -> Report:
    """The page for a model and the rows that it was fitted to."""
    fit = checked_model(model).fitted()
    data = read(X, y, sample_weight, fit.schema)
    if sample_weight is None and fit.sums.is_weighted():
        raise DataError("the model is weighted. Pass these rows' weights as sample_weight.")
    return Report(report_page(fit, summarise(fit, 0.95), data, {}, None))


def report_page(
    fit: Fit, summary: Summary, data: Dataset, origin: dict[str, str], lines: Sequence[int] | None
) -> str:
    """`origin` says where the data came from, and `lines` are its rows' places in that file."""
    title = as_markup(f"{summary.target}: {heading(summary)}")
    origin = {**origin, "Made by": f"purereg {__version__}"}
    facts = "<br>".join(f"<b>{name}:</b> {as_markup(text)}" for name, text in origin.items())
    numbers = list(lines or range(1, len(data.rows) + 1))
    if data.weights:
        numbers = [n for n, weight in zip(numbers, data.weights) if weight]
    data = data.with_schema(fit.schema).without_weightless()
    working = fit_key(fit, data)  # first, since it refuses a method that it does not know
    figures = _plots(fit, data)
    if isinstance(fit, LeastSquaresFit) and summary.residual_sd:  # some scatter to judge rows by
        rows = Influence(fit).diagnose(data)
        figures += charts.diagnostic_charts(rows)
        figures.append(_most_influential(rows, "line" if lines else "row", numbers))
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
{"".join(figures)}
<h2>The working</h2>
{html.Html().document(working)}
"""


def _plots(fit: Fit, data: Dataset) -> list[str]:
    figures: list[str] = []
    if len(charts.varying_features(data)) == 1:
        figures.append(charts.curve(fit, data))
    if isinstance(fit, PenalisedFit):
        alphas = fit.tuning.alphas if fit.tuning else []
        path = fit_path(type(fit), fit.problem, [Ratio.of(a) for a in alphas if 0 < a < inf])
        figures.append(path.drawing(Ratio.of(fit.alpha).rounded()))
    if isinstance(fit, StagewiseFit):
        figures.append(charts.stagewise_path(fit))
    if charts.tried_settings(fit):
        figures.append(charts.tuning_errors(fit))
    return figures + [chart.svg() for chart in charts.prediction_charts(fit, data)]


def _most_influential(rows: list[RowDiagnosis], place: str, numbers: list[int]) -> str:
    """A table of the rows, which `numbers` identify under the heading `place`."""

    def influence(i: int) -> float:
        distance = rows[i].cooks_distance
        return inf if distance is None else distance  # such a row decides a coefficient alone

    cells = []
    for i in sorted(range(len(rows)), key=influence, reverse=True)[:MOST_LISTED]:
        row = rows[i]
        values = (row.cooks_distance, row.leverage, row.residual, row.studentised)
        cells.append([str(numbers[i]), *(number(value, 4) for value in values)])
    header = [place, "Cook's distance", "leverage", "residual", "studentised"]
    return "<h3>The most influential rows</h3>" + html_table(header, cells)
