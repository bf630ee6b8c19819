"""The key for a local fit: the weights around one query, and the weighted least squares."""

from __future__ import annotations

from decimal import Context, Decimal
from math import isclose

from ...exact import Ratio, over_one_denominator
from ...models.data.dataset import Dataset
from ...models.fits.local import LocalFit
from ...models.sums.design import Design
from ...models.sums.problem import Problem
from ..document import MOST_ROWS, as_typed, to_decimal
from .linear import solve_equations
from .worksheet import Worksheet, typed_data

WEIGHT_DIGITS = 20
LEAST_EXPONENT = -227  # e⁻²²⁷ is about 1e-99, the least that a calculator shows


def show_local(sheet: Worksheet, fit: LocalFit, query: Dataset) -> None:
    """No row of the worksheet has weight 0."""
    document = sheet.document
    data = sheet.data
    document.section("The weights")
    document.fractions = False  # the weights are irrational
    kernel = _show_weights(sheet, fit, query)
    own = data.weights or [1] * len(kernel)
    weights = [Ratio.of(value) * weight for value, weight in zip(kernel, own)]
    weighted = Dataset(data.schema, data.rows, data.bits, data.y, weights)
    problem = sheet.problem
    local = Worksheet(
        document, Problem(problem.sums, problem.intercept, None, problem.columns), weighted
    )
    elimination = solve_equations(local, Ratio(0))
    prediction = fit.predict(query)[0]
    if elimination:
        w = problem.with_zeros(elimination.solution())
        local.show_coefficients(w, [value.rounded() for value in w])
        [by_hand] = local.predictions(w, query)
        shown = document.number(by_hand) if document.brief else repr(by_hand.rounded())
        document.say(f"The prediction is q·w = {shown}.")
        if all(kernel) or isclose(by_hand.rounded(), prediction, rel_tol=1e-7):
            return
    reason = "" if all(kernel) else ", which keeps even the weights that count as 0 here,"
    document.say(f"The model{reason} predicts {prediction!r}.")


def _show_weights(sheet: Worksheet, fit: LocalFit, query: Dataset) -> list[Decimal]:
    document = sheet.document
    squares = _squared_distances(sheet, fit, query)
    nearest = sorted(range(len(squares)), key=squares.__getitem__)
    k = Ratio.of(as_typed(fit.bandwidth.rounded())) or fit.bandwidth
    scaling = ""
    if sheet.problem.scale:
        scaling = f", once each column is divided by its {sheet.scale_name()},"
    text = (
        f"A row at the distance d from the query {document.vector(query.rows[0])}{scaling} gets "
        f"the weight exp(−d²/(2k²)), with k = {document.number(k)}."
    )
    squared_k = k * k
    if fit.widening.neighbours:
        unit = fit.smoother.distance_unit
        widened = fit.widening.widened(k / unit, [square / unit**2 for square in squares]) * unit
        if widened > k:
            squared_k = widened * widened
            text += f" The model chose that k, and here widens it to {document.number(widened)}"
            aim = "towards" if fit.widening.gap else "to reach"
            text += f" {aim} the nearest {min(fit.widening.neighbours, len(squares))} rows."
    exponents = [-square / (squared_k * 2) for square in squares]
    greatest = exponents[nearest[0]]
    shift = Ratio(0)
    if greatest < LEAST_EXPONENT:
        shift = greatest
        text += " They are too small to print. Only their ratios matter, so the greatest is made 1."
    kernel = []
    for exponent in exponents:
        is_negligible = exponent - greatest < LEAST_EXPONENT
        kernel.append(Decimal(0) if is_negligible else _exp(exponent - shift))
    if not all(kernel):
        text += " One that is under 1e-99 of the greatest counts as 0."
    if sheet.data.weights:
        text += " W's diagonal is now these weights times the rows' own."
    else:
        text += " W has the weights on its diagonal."
    if sheet.problem.intercept:
        text += " q is the query, with a 1 in front."
    else:
        text += " q is the query."
    shown = list(range(len(squares)))
    if len(shown) > MOST_ROWS:
        shown = nearest[:MOST_ROWS]
        text += " These rows are the nearest."
    if document.brief and len(squares) <= MOST_ROWS:
        document.matrix("[d² | weight]", squares, kernel)
        document.say(text)
    else:
        document.say(text)
        document.table(["row", "d²", "weight"], [[i + 1, squares[i], kernel[i]] for i in shown])
    return kernel


def _squared_distances(sheet: Worksheet, fit: LocalFit, query: Dataset) -> list[Ratio]:
    """From the typed numbers, so that rows which are equally far on paper are so here."""
    data = sheet.data
    design = Design(Dataset(data.schema, [*data.rows, typed_data(query).rows[0]], data.bits))
    axes = fit.smoother.axes
    squared_units = [sheet.problem.squared_scale(j) * design.units[j] ** 2 for j in axes]
    factors, denominator = over_one_denominator([(1 / unit).reduced() for unit in squared_units])
    *rows, point = zip(*[design.columns[j] for j in axes])
    totals = [sum(f * (x - q) ** 2 for f, x, q in zip(factors, row, point)) for row in rows]
    return [Ratio(total, denominator) for total in totals]


def _exp(x: Ratio) -> Decimal:
    return Context(WEIGHT_DIGITS).exp(to_decimal(x, WEIGHT_DIGITS + 3))
