"""How single rows sit in a least-squares fit: two plots, and the rows that matter most."""

from math import inf, sqrt
from statistics import NormalDist

from purereg import irrational
from purereg.drawing.svg import Chart
from purereg.inference.influence import Influence
from purereg.inputs.data import Data
from purereg.render.document import Document
from purereg.render.formats import written
from purereg.text import number

MOST_LISTED = 10


def diagnostics(fit: Influence, data: Data, place: str, numbers: list[int]) -> str:
    """A part of the report. `numbers` identify the rows, under the heading `place`.

    Both plots show the standardised residual e = √w·r/(s·√(1 − h)), as R's do. Cook's distance
    grows with e²·h/(1 − h). Floats rank the rows by that, and only the few that are listed get the
    exact diagnosis, which is slow.
    """
    s, weights = irrational.sqrt(fit.known_variance()), data.weights or [1] * len(data.rows)
    leverages, residuals, pulls = [], [], []
    for (fitted, form), y, w in zip(fit.rows(data), data.y, weights):
        h, r = (form * w).rounded(), -((fitted - y) / s).rounded()
        leverages.append(h)
        residuals.append(r * sqrt(float(w) / (1 - h)) if h < 1 else 0.0)
        pulls.append(residuals[-1] * residuals[-1] * h / (1 - h) if h < 1 else inf)
    quantiles = [NormalDist().inv_cdf((i + 0.5) / len(pulls)) for i in range(len(pulls))]
    name, ends = "standardised residual", [quantiles[0], quantiles[-1]]
    normal = Chart("Normal quantile plot", "normal quantile", name, quantiles, sorted(residuals))
    normal.line(ends, ends, None)
    leverage = Chart("Residuals against leverage", "leverage", name, leverages, residuals)
    leverage.line([0, max(leverages)], [0, 0], None)
    listed = sorted(range(len(pulls)), key=lambda i: -pulls[i])[:MOST_LISTED]
    worst, rows, page = data.take(listed), [], Document([])
    for i, row in zip(listed, fit.diagnose(worst.rows, worst.y, worst.weights)):
        values = (row.cooks_distance, row.leverage, row.residual, row.studentised)
        rows.append([numbers[i], *(number(value, 4) for value in values)])
    page.heading("The most influential rows")
    page.table([place, "Cook's distance", "leverage", "residual", "studentised"], rows)
    return normal.svg() + leverage.svg() + written(page, "html")
