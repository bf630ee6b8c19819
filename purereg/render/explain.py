"""A fit worked through step by step, from the rows to the coefficients."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from purereg.columns import EXACT
from purereg.errors import DataError, SingularMatrixError
from purereg.exact import Ratio
from purereg.inputs import Data, brief, read, read_features
from purereg.models.base import Model
from purereg.models.fit import Fit
from purereg.models.kernel import Query
from purereg.models.lasso import LassoSolver
from purereg.models.local import LocalRegression
from purereg.models.scatter import Scatter
from purereg.models.stagewise import ForwardStagewise, Walk
from purereg.moments import summarise
from purereg.normal import least_squares
from purereg.render.document import MOST_ROWS, Document, Explanation
from purereg.render.elimination import EVERY_STEP
from purereg.render.sections import (
    names_of,
    residual_products,
    show_check,
    show_coefficients,
    show_normal_equations,
    show_rows,
)
from purereg.settings import choice
from purereg.text import number
from purereg.validation import unfitted_copy

MOST_TRIALS = 20  # stagewise steps shown in full; of a longer path, the first and last few


def explain(
    model: Any, X: Any, y: Any, sample_weight: Any = None, query: Any = None, format: str = "text"
) -> Explanation:
    """How `model`'s method fits these rows. The model is not changed, and need not be fitted.

    `query` is the row at which a local fit is shown; by default, the first. `format` is "text"
    or "markdown". Singular data is explained, not refused.
    """
    choice(format, "format", ("text", "markdown"))
    if not isinstance(model, Model):
        raise DataError(f"model is {brief(model)}. Pass a model, such as LinearRegression().")
    return work_through(model, read(X, y, sample_weight).counted(), query).finished(
        format == "markdown"
    )


def work_through(model: Any, data: Data, query: Any = None, is_fitted: bool = False) -> Document:
    """With `is_fitted`, the model has been fitted to this very data."""
    fitted, refusal = model, None
    try:
        if not is_fitted:
            fitted = unfitted_copy(model)._fit(data)
    except SingularMatrixError as error:
        refusal = error
    degree = getattr(model, "degree", 1)
    posed = (
        Fit(summarise(data, degree), model.fit_intercept, None, True)
        if refusal
        else fitted._fitted()
    )
    is_small = len(data.rows) <= MOST_ROWS and len(posed.terms) <= EVERY_STEP
    page = Document(is_small and (bool(refusal) or not isinstance(model, LocalRegression)))
    if is_small or (refusal and len(data.rows) * len(posed.terms) < 50000):
        data = _as_typed(data)
    fit = Fit(summarise(data, degree), posed.intercept, posed.scale, True)
    if refusal and fit.terms == [0]:
        fit.terms = list(range(fit.size))  # to show why a constant cannot serve
    show_rows(page, model.title, fit, data)
    alpha = posed.details.get("alpha")
    if refusal:
        if show_normal_equations(page, fit, Ratio(0)):
            page.say("The determinant is not quite 0, but rounding the inputs could make it so.")
        page.say(f"purereg refuses this fit: {refusal}")
    elif isinstance(fitted, LocalRegression):
        _show_local(page, fitted, data, query)
    elif isinstance(fitted, ForwardStagewise):
        _show_stagewise(page, fit, posed)
    elif alpha and fitted.solver is LassoSolver:
        _show_lasso(page, fit, data, _typed(alpha), posed)
    else:
        penalty = _typed(alpha or 0) if is_small else Ratio.of(alpha or 0)
        solution = show_normal_equations(page, fit, penalty) or posed.solution
        show_coefficients(page, fit, solution, posed)
        show_check(page, fit, data, solution, penalty)
    return page


def _typed(value: Any) -> Ratio:
    """0.1 as one tenth, not as the float nearest to it."""
    return Ratio.of(Fraction(repr(float(value))) if isinstance(value, float) else value)


def _as_typed(data: Data) -> Data:
    rows = [[_typed(value) for value in row] for row in data.rows]
    weights = data.weights and [_typed(weight) for weight in data.weights]
    return Data(rows, [_typed(value) for value in data.y], weights, data.schema, data.widths)


def _show_local(page: Document, model: LocalRegression, data: Data, query: Any) -> None:
    smoother, fit = model._smoother, model._fitted()
    asked = read_features([smoother.data.rows[0] if query is None else query], fit.moments.schema)
    result, row = model._local_fits(asked)[0], asked.rows[0]
    located = Query(row, smoother.points(asked)[0])
    start, weights = smoother.kernel.weigh(located, model._rate(), result.bits)
    top = max(weights)
    near = sorted((-w, smoother.order[i]) for i, w in enumerate(weights, start) if w)
    page.heading("The weights")
    page.say(
        f"The query is q = ({', '.join(page.number(value) for value in row)}). Row i gets the "
        f"weight exp(−‖xᵢ − q‖²/(2k²)), with k = {number(model.bandwidth_)}"
        f"{f' on features scaled by {fit.scale}' if fit.scale else ''}. Only ratios matter, so "
        f"weights are given against the nearest row's. {len(near)} rows weigh enough to count, "
        "and these weigh most."
    )
    page.table(
        ["row", "y", "weight"],
        [
            [str(i + 1), page.number(data.y[i]), page.number(Ratio(-w, top))]
            for w, i in near[:MOST_ROWS]
        ],
    )
    kept = data.take([i for _, i in near])
    kept.weights = [
        Ratio(-w, top) * own for (w, _), own in zip(near, kept.weights or [1] * len(near))
    ]
    local = Fit(summarise(kept, 1), fit.intercept, None, True)
    local.moments.precisions = [EXACT] * len(row)  # the columns were judged before weighting
    least_squares(local.moments, local.terms, drop=True)
    solution = show_normal_equations(page, local, Ratio(0))
    if solution:
        show_coefficients(page, local, solution, None)
    page.say(f"The prediction is q·w = {result.value.rounded()!r}.")


def _show_stagewise(page: Document, fit: Fit, actual: Fit) -> None:
    scatter, moves, names = Scatter(fit), actual.details["moves"], fit.moments.term_names()
    walk = Walk(scatter, _typed(actual.details["step"]))
    below = scatter.total * fit.moments.denominator * walk.unit**2
    rss = scatter.entry(-1, -1) * walk.unit**2
    page.fractions = False
    page.heading("The moves")
    page.say(
        f"All coefficients start at 0, with RSS {page.number(Ratio(rss, below))}. Each step tries "
        f"±{number(actual.details['step'])} on every coefficient"
        f"{f' of the columns scaled by {fit.scale}' if fit.scale else ''}, and takes the first "
        f"move with the least RSS. There are {len(moves)} steps."
    )
    for count, move in enumerate(moves, 1):
        j, direction = scatter.terms.index(abs(move)), 1 if move > 0 else -1
        if len(moves) <= MOST_TRIALS or count <= 3 or count > len(moves) - 2:
            page.say(f"Step {count} moves {names[abs(move)]} {'up' if move > 0 else 'down'}.")
            trials = [
                [names[term]]
                + [number(Ratio(rss + cost - sign * pull, below).rounded(), 9) for sign in (-1, 1)]
                for term, cost, pull in zip(scatter.terms, walk.costs, walk.pulls)
            ]
            page.table(["", "RSS after a step down", "RSS after a step up"], trials)
        elif count == 4:
            page.say(f"Steps 4 to {len(moves) - 2} go the same way.")
        rss += walk.costs[j] - direction * walk.pulls[j]
        walk.move(j, direction)
    page.say(f"The RSS is least after step {actual.details['best']}.")
    show_coefficients(page, actual, actual.solution, None)


def _show_lasso(page: Document, fit: Fit, data: Data, alpha: Ratio, actual: Fit) -> None:
    solution = LassoSolver(fit).at(alpha)
    show_coefficients(page, fit, solution, actual)
    page.heading("The check")
    page.say(
        f"With alpha = {page.number(alpha)}, column j has the limit λⱼ = n·alpha·scaleⱼ. These "
        "coefficients are the optimum because xⱼᵀr = ±λⱼ, with the coefficient's sign, wherever it "
        "is not 0, and |xⱼᵀr| ≤ λⱼ wherever it is."
    )
    limit = alpha * fit.moments.total_weight()
    rows, pulls = [], residual_products(fit, data, solution)[1]
    for j, name, pull in zip(fit.terms, names_of(fit), pulls):
        if j:
            values = (solution.ratio(j), pull, limit * fit.squared_scale(j).sqrt())
            rows.append([name, *map(page.number, values)])
    page.table(["", "w", "xⱼᵀr", "λⱼ"], rows)
