"""A fit worked through step by step, from the rows to the coefficients."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from purereg.errors import DataError, SingularMatrixError, brief, choice
from purereg.estimators.base import Model, sums_of
from purereg.estimators.lasso import LassoSolver
from purereg.estimators.local import LocalRegression
from purereg.estimators.penalised import PenalisedSolution
from purereg.estimators.stagewise import ForwardStagewise, StagewiseSolution, Steps
from purereg.estimators.validation import unfitted_copy
from purereg.exact import EXACT, Ratio
from purereg.inputs.data import Data, read, read_features
from purereg.irrational import sqrt
from purereg.methods.locally_weighted import WEIGHT_BITS, gaussian_weights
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
from purereg.sums.centred import CentredSums
from purereg.sums.design import Design
from purereg.sums.problem import Problem
from purereg.text import number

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
    fitted, refusal = model if is_fitted else unfitted_copy(model), None
    try:
        result = fitted._fitted() if is_fitted else fitted._finish(fitted._pose(data))._result
        posed = result.problem
    except SingularMatrixError as error:
        refusal, posed = error, fitted._pose(data)[0]
    is_small = len(data.rows) <= MOST_ROWS and len(posed.columns) <= EVERY_STEP
    page = Document(is_small and (bool(refusal) or not isinstance(model, LocalRegression)))
    if is_small or (refusal and len(data.rows) * len(posed.columns) < 50000):
        data = _as_typed(data)
    problem = Problem(sums_of(data, posed.moments.degree), posed.intercept, posed.scale)
    if refusal and problem.columns == [0]:
        problem.columns = list(range(problem.size))  # to show why a constant cannot serve
    show_rows(page, model.title, problem, data)
    if refusal:
        if show_normal_equations(page, problem, Ratio(0)):
            page.say("The determinant is not quite 0, but rounding the inputs could make it so.")
        page.say(f"purereg refuses this fit: {refusal}")
    elif isinstance(fitted, LocalRegression):
        _show_local(page, fitted, data, query)
    elif isinstance(fitted, ForwardStagewise):
        _show_stagewise(page, problem, result)
    elif getattr(result, "alpha", 0) and fitted.solver is LassoSolver:
        _show_lasso(page, problem, data, result)
    else:
        alpha = getattr(result, "alpha", 0)
        penalty = _typed(alpha) if is_small else Ratio.of(alpha)
        solution = show_normal_equations(page, problem, penalty) or result.exact
        show_coefficients(page, problem, solution, result)
        show_check(page, problem, data, solution, penalty)
    return page


def _typed(value: Any) -> Ratio:
    """0.1 as one tenth, not as the float nearest to it."""
    return Ratio.of(Fraction(repr(float(value))) if isinstance(value, float) else value)


def _as_typed(data: Data) -> Data:
    rows = [[_typed(value) for value in row] for row in data.rows]
    weights = data.weights and [_typed(weight) for weight in data.weights]
    return Data(rows, [_typed(value) for value in data.y], weights, data.schema, data.widths)


def _show_local(page: Document, model: LocalRegression, data: Data, query: Any) -> None:
    fit = model._fitted()
    smoother, problem = fit.smoother, fit.problem
    asked = read_features([data.rows[0] if query is None else query], data.schema)
    row, design = asked.rows[0], Design(asked, problem.moments.terms)
    parts = zip(design.columns, smoother.design.units, design.units)
    squares = smoother.squared_distances([Ratio(v * own, unit) for (v,), own, unit in parts])
    exponents = smoother.exponents(squares, fit.bandwidth / smoother.spread)
    weights = gaussian_weights(exponents, WEIGHT_BITS[0])
    top, near = max(weights), sorted((-w, i) for i, w in enumerate(weights) if w)
    page.heading("The weights")
    page.say(
        f"The query is q = ({', '.join(page.number(value) for value in row)}). Row i gets the "
        f"weight exp(−‖xᵢ − q‖²/(2k²)), with k = {number(model.bandwidth_)}"
        f"{f' on features scaled by {problem.scale}' if problem.scale else ''}. "
        "Only ratios matter, so "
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
    local = Problem(sums_of(kept, 1), problem.intercept, None)
    local.moments.precisions = [EXACT] * len(row)  # the columns were judged before weighting
    local.without_dependence(Problem.least_squares)
    solution = show_normal_equations(page, local, Ratio(0))
    if solution:
        show_coefficients(page, local, solution, None)
    page.say(f"The prediction is q·w = {model._predict(asked)[0]!r}.")


def _show_stagewise(page: Document, problem: Problem, walk: StagewiseSolution) -> None:
    sums, moves, names = CentredSums(problem), walk.moves, problem.moments.term_names()
    steps = Steps(sums, _typed(walk.step))
    ZtZ, Ztr = steps.ZtZ, steps.Zty
    below = steps.rss_unit
    rss = sums.entry(-1, -1) * steps.unit**2
    page.fractions = False
    page.heading("The moves")
    page.say(
        f"All coefficients start at 0, with RSS {page.number(Ratio(rss, below))}. Each step tries "
        f"±{number(walk.step)} on every coefficient"
        f"{f' of the columns scaled by {problem.scale}' if problem.scale else ''}, "
        f"and takes the first move with the least RSS. There are {len(moves)} steps."
    )
    for count, move in enumerate(moves, 1):
        j, direction = sums.columns.index(abs(move)), 1 if move > 0 else -1
        if len(moves) <= MOST_TRIALS or count <= 3 or count > len(moves) - 2:
            page.say(f"Step {count} moves {names[abs(move)]} {'up' if move > 0 else 'down'}.")
            trials = [
                [names[term]]
                + [number(Ratio(rss + ZtZ[i][i] + d * Ztr[i], below).rounded(), 9) for d in (2, -2)]
                for i, term in enumerate(sums.columns)
            ]
            page.table(["", "RSS after a step down", "RSS after a step up"], trials)
        elif count == 4:
            page.say(f"Steps 4 to {len(moves) - 2} go the same way.")
        rss += ZtZ[j][j] - 2 * direction * Ztr[j]
        Ztr = [product - direction * change for product, change in zip(Ztr, ZtZ[j])]
    page.say(f"The RSS is least after step {walk.best}.")
    show_coefficients(page, walk.problem, walk.exact, None)


def _show_lasso(page: Document, problem: Problem, data: Data, actual: PenalisedSolution) -> None:
    alpha = _typed(actual.alpha)
    solution = LassoSolver(problem, 1).at(alpha)
    show_coefficients(page, problem, solution, actual)
    page.heading("The check")
    page.say(
        f"With alpha = {page.number(alpha)}, column j has the limit λⱼ = n·alpha·scaleⱼ. These "
        "coefficients are the optimum because xⱼᵀr = ±λⱼ, with the coefficient's sign, wherever it "
        "is not 0, and |xⱼᵀr| ≤ λⱼ wherever it is."
    )
    limit = alpha * problem.moments.total_weight()
    rows, pulls = [], residual_products(problem, data, solution)[1]
    for j, name, pull in zip(problem.columns, names_of(problem), pulls):
        if j:
            values = (solution[j], pull, limit * sqrt(problem.squared_scale(j)))
            rows.append([name, *map(page.number, values)])
    page.table(["", "w", "xⱼᵀr", "λⱼ"], rows)
