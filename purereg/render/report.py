"""One self-contained HTML page for a fit: equation, tables, plots and working."""

from __future__ import annotations

from math import isfinite
from typing import Any

from purereg.drawing.svg import Svg
from purereg.estimators.local import LocalRegression
from purereg.estimators.penalised import PenalisedModel
from purereg.estimators.stagewise import ForwardStagewise
from purereg.estimators.tuned import TunedModel
from purereg.exact import Ratio
from purereg.inference import layout
from purereg.inference.layout import Summary
from purereg.inputs.data import Data, read
from purereg.render import plots
from purereg.render.explain import work_through
from purereg.sums.problem import MANY
from purereg.text import as_markup, preformatted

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
{summary._repr_html_()}
<h2>Plots</h2>
{"".join(_plots(model, data))}
<h2>The working</h2>
{preformatted(working)}
</body>
</html>
"""


def _plots(model: Any, data: Data) -> list[Svg]:
    X, y, fit, charts = data.rows, data.y, model._fitted(), []
    if len(plots.varying_features(data)) == 1:
        charts.append(plots.fit(model, X, y))
    if isinstance(model, (PenalisedModel, TunedModel)):
        solver = model.solver(fit.problem, MANY)
        alphas = [
            Ratio.of(a) for a in getattr(model, "alphas_", ()) if isfinite(a)
        ] or solver.grid()
        charts.append(plots.path(solver.path(alphas), Ratio.of(fit.alpha).rounded()))
    if isinstance(model, ForwardStagewise):
        charts.append(plots.path(model))
    if isinstance(model, TunedModel) or (isinstance(model, LocalRegression) and model.cv_errors_):
        charts.append(plots.cv_error(model))
    return [*charts, plots.fitted_against_actual(model, X, y), plots.residuals(model, X, y)]
