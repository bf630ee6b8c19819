"""Coefficients drawn against a penalty or a step."""

from __future__ import annotations

from collections.abc import Sequence
from math import log

from ..text import number
from .svg import Chart, Numbers, Svg

MOST_LINES = 60
MOST_NAMED = 12

Rows = Sequence[Numbers]
Points = Sequence[tuple[float, Numbers]]


def coefficient_chart(
    title: str, names: list[str], scale: str | None, x_name: str, points: Points
) -> Chart:
    """A line for each of the largest coefficients. Each point pairs an x with all of them."""
    y_name = f"coefficient (columns scaled by {scale})" if scale else "coefficient"
    chart = Chart(f"{title} path", x_name, y_name)
    x = [x for x, _ in points]
    curves = list(zip(*[row for _, row in points]))
    largest = sorted(range(len(curves)), key=lambda j: -max(map(abs, curves[j])))
    for j in sorted(largest[:MOST_LINES]):
        name = names[j] if j in largest[:MOST_NAMED] else None
        chart.line(x, curves[j], name, number=j)  # so a column looks the same in every plot
    return chart


def penalty_path(
    title: str, names: list[str], scale: str | None, alphas: Numbers, rows: Rows, best: float | None
) -> Svg:
    points = [(log(alpha), row) for alpha, row in sorted(zip(alphas, rows)) if alpha]
    chart = coefficient_chart(title, names, scale, "natural log of alpha", points)
    if best:
        chart.mark(log(best), f"alpha = {number(best, 3)}")
    return chart.svg()
