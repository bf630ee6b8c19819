"""One self-contained HTML page for a fit: equation, tables, plots and working."""

from __future__ import annotations

from math import isfinite
from typing import Any

from purereg.exact import Ratio
from purereg.inference import layout
from purereg.inference.summary import Summary
from purereg.inputs import Data, read
from purereg.models.fit import Fit
from purereg.models.local import LocalRegression
from purereg.models.penalised import Path, PenalisedModel
from purereg.models.stagewise import ForwardStagewise
from purereg.models.tuned import TunedModel
from purereg.render import plots
from purereg.render.explain import work_through
from purereg.render.svg import Svg, as_markup

STYLE = """
body { font: 16px/1.45 sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, .statistics td { text-align: left }
pre { background: #f6f6f6; padding: .8rem; overflow-x: auto; font-size: 13px }
svg { max-width: 100%; height: auto; display: block; margin: 1rem 0 }
div { overflow-x: auto }
"""


def report(model: Any, X: Any, y: Any, sample_weight: Any = None) -> str:
    """The page for a model and the rows that it was fitted to."""
    return page(model, model.summary(), read(X, y, sample_weight, model._schema()).counted())


def page(model: Any, summary: Summary, data: Data) -> str:
    title = as_markup(f"{summary.target}: {layout.heading(summary)}")
    working = work_through(model, data, is_fitted=True).finished(False)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
<h1>{title}</h1>
{summary_html(summary)}
<h2>Plots</h2>
{"".join(_plots(model, data))}
<h2>The working</h2>
{_preformatted(working)}
</body>
</html>
"""


def summary_html(summary: Summary) -> str:
    header, *rows = layout.coefficients(summary)
    head = "".join(f"<th>{as_markup(cell)}</th>" for cell in header)
    return "\n".join(
        [
            _preformatted(layout.formula(summary)),
            f"<div><table><tr>{head}</tr>{_rows(rows)}</table></div>",
            f'<table class="statistics">{_rows(layout.statistics(summary))}</table>',
            *(f"<p>{as_markup(note)}</p>" for note in summary.notes),
        ]
    )


def _rows(rows: list[list[str]]) -> str:
    return "\n".join(
        f"<tr><th>{as_markup(name)}</th>{''.join(f'<td>{as_markup(c)}</td>' for c in cells)}</tr>"
        for name, *cells in rows
    )


def _preformatted(text: str) -> str:
    return "<pre>" + "\n".join(map(as_markup, text.split("\n"))) + "</pre>"


def _plots(model: Any, data: Data) -> list[Svg]:
    X, y, fit, charts = data.rows, data.y, model._fitted(), []
    if len(plots.varying_features(data)) == 1:
        charts.append(plots.fit(model, X, y))
    if isinstance(model, (PenalisedModel, TunedModel)):
        solver = model.solver(Fit(fit.moments, fit.intercept, fit.scale))
        alphas = [
            Ratio.of(a) for a in getattr(model, "alphas_", ()) if isfinite(a)
        ] or solver.grid()
        charts.append(plots.path(Path(solver, alphas), Ratio.of(fit.details["alpha"]).rounded()))
    if isinstance(model, ForwardStagewise):
        charts.append(plots.path(model))
    if isinstance(model, TunedModel) or (isinstance(model, LocalRegression) and model.cv_errors_):
        charts.append(plots.cv_error(model))
    return [*charts, plots.fitted_against_actual(model, X, y), plots.residuals(model, X, y)]
