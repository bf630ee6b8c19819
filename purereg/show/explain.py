"""A fit or a matrix worked through step by step."""

from contextlib import suppress
from typing import Any

from .. import matrix
from ..errors import DataError, SingularMatrixError, as_rows, brief, choice, listing
from ..estimators.base import Model, sums_of
from ..estimators.folds import SplitSums, plan
from ..estimators.penalised import unpenalised
from ..estimators.validation import unfitted_copy
from ..exact import EXACT, Ratio
from ..inputs.data import Data, read, read_features, read_vector
from ..irrational import sqrt
from ..methods.local_precision import WEIGHT_BITS, count_halvings, whole_weights
from ..sums.centred import CentredSums
from ..sums.problem import Problem, rss
from ..text import number
from .document import MOST_COLUMNS, MOST_ROWS, Document, as_typed
from .formats import written
from .sections import EVERY_STEP, MOST_UNKNOWNS, Sections, eliminate, typed_data

MOST_TRIALS = 20  # stagewise steps shown in full; of a longer path, only the first three
MOST_TYPED_CELLS = 50_000  # past this, nobody checks the sums by hand, so floats stay floats


class Explanation(str):
    """The working as a string. `text` and `markdown` hold those forms; Jupyter shows the second."""

    text: str
    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown


def explain(
    model: Any,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    query: Any = None,
    format: str = "text",
) -> Explanation:
    """How `model`'s method fits these rows. The model is not changed, and need not be fitted.

    `model` may also be `matrix.inverse`, `matrix.determinant` or `matrix.solve`, with X and y as
    its arguments. `query` is the row at which a local fit is shown; by default, the first.
    `format` is "text", "markdown" or "latex". Singular data is explained, not refused.
    """
    choice(format, "format", ("text", "markdown", "latex"))
    if isinstance(model, Model):
        page = work_through(unfitted_copy(model), model._coded(read(X, y, sample_weight)), query)
    elif model is matrix.inverse or model is matrix.determinant or model is matrix.solve:
        page = _work_matrix(model, as_rows(X, "A"), y)
    else:
        raise DataError(f"model is {brief(model)}. Pass a model, or one of matrix's functions.")
    result = Explanation(written(page, format))
    result.text = written(page, "text")
    result.markdown = written(page, "markdown")
    return result


def work_through(model: Any, data: Data, query: Any = None) -> Document:
    """A model that is fitted must have been fitted to this very data. Any other is fitted now."""
    fit = model._result
    refusal = None
    posed, solve = (fit.problem, None) if fit else model._pose(data)
    try:
        fit = fit or model._finish((posed, solve))._result
    except SingularMatrixError as error:
        refusal = error
    size = len(posed.columns)
    alpha = getattr(fit, "alpha", 0)
    page = Document([*data.rows[:MOST_ROWS], data.y[:MOST_ROWS], data.weights or [], [alpha]])
    page.fractions = posed.moments.count <= MOST_ROWS and size <= EVERY_STEP
    if size <= MOST_UNKNOWNS and size * len(data.rows) <= MOST_TYPED_CELLS:
        data = typed_data(data)
        alpha = as_typed(alpha)
    problem = Problem(sums_of(data, posed.moments.degree), posed.intercept, posed.scale)
    # If only the intercept is left, all the columns are needed to show why.
    problem.columns = posed.columns if posed.columns != [0] else list(range(posed.size))
    show = Sections(page, problem, data.counted())
    page.heading(f"{model.title}: the data")
    show.rows()
    if refusal:
        if show.normal_equations(Ratio(0)):
            page.say("The determinant is not quite 0, but rounding the inputs could make it so.")
        page.say(f"purereg refuses this fit: {refusal}")
    elif hasattr(fit, "smoother"):
        _show_local(page, model, query)
    elif hasattr(fit, "moves"):
        _show_stagewise(show, fit)
    elif alpha and model.title == "Lasso":
        _show_lasso(show, model, Ratio.of(alpha))
    else:
        _show_linear(show, fit, Ratio.of(alpha))
    if hasattr(fit, "alphas"):
        with suppress(DataError):  # splits that came from a generator are gone
            _show_fold(page, model, data, Ratio.of(alpha))
    return page


def _work_matrix(function: Any, A: Any, b: Any) -> Document:
    if len(A) > MOST_COLUMNS:
        raise DataError(f"A has {len(A)} rows. Pass at most {MOST_COLUMNS} to have it explained.")
    with suppress(SingularMatrixError):
        matrix.inverse(A, exact=True)  # for its checks of A
    parts = {"A": A, "I": matrix.identity(len(A))} if function is matrix.inverse else {"A": A}
    if function is matrix.solve:
        parts["b"] = matrix.transpose([read_vector(b, "b", len(A), "A")])
        matrix.check_entries(parts["b"], "b")
    page = Document([row for part in parts.values() for row in part])
    reduced = eliminate(page, parts, [f"column {j + 1}" for j in range(len(A))])
    if reduced and function is matrix.solve:
        page.matrix("The solution of Ax = b is the last column of the tableau:", reduced[1])
    return page


def _show_linear(show: Sections, fit: Any, alpha: Ratio) -> None:
    """Least squares, or ridge."""
    reduced = show.normal_equations(alpha)
    w = show.problem.placed([value for (value,) in reduced[2]]) if reduced else fit.exact
    show.coefficients(w, fit.rounded)
    if reduced and alpha:
        balance = [alpha * square * w[j] for square, j in zip(show.penalty_factors, show.names)]
        show.check(w, "At ridge's optimum, the penalty balances the residuals.", "λDw", balance)
    elif reduced:
        show.check(w, "At the optimum, r is at right angles to each column.", "ideal", [0] * len(w))
        if show.count > len(show.names):
            show.standard_errors(reduced[1], w)


def _show_lasso(show: Sections, model: Any, alpha: Ratio) -> None:
    problem = show.problem
    w = model.solver(show.problem, 1).at(alpha)
    show.coefficients(w, model._result.rounded)
    if len(show.names) <= MOST_UNKNOWNS:
        limit = alpha * problem.moments.total_weight()
        rule = (
            f"With alpha = {show.page.number(alpha)}, a column has the limit λ = n·alpha·scale. At "
            "the optimum, Xᵀr is ±λ with the sign of w, or is within the limit where w is 0."
        )
        show.check(w, rule, "λ", [limit * sqrt(square) for square in show.penalty_factors])


def _show_fold(page: Document, model: Any, data: Data, alpha: Ratio) -> None:
    """The first split of cross-validation, at the penalty that was chosen."""
    fit = model._result
    (data, splits) = plan(data, model.cv, model.random_state)
    [(train, test)] = SplitSums.of(data, splits[:1], model.degree)
    rows = splits[0][1]
    problem = Problem(train, fit.problem.intercept, fit.problem.scale)
    w = model.solver(problem, 1).at(alpha) if alpha else unpenalised(problem)
    page.heading("One fold of cross-validation")
    page.say(
        f"Split 1 of {len(splits)} holds out these rows: {listing([str(i + 1) for i in rows])}. "
        f"With alpha = {page.number(alpha)}, the {train.count} training rows give w = "
        f"({listing([page.number(w[j]) for j in problem.columns])}). On the held-out rows:"
    )
    Sections(page, problem, data.take(rows)).residuals(w)
    page.say(
        f"The mean of r² is {page.number(rss(w, test) / test.total_weight())}. Over all splits "
        f"it averages {number(min(fit.mean_errors))}, the least for the {len(fit.alphas)} "
        "penalties that were tried. That is why this penalty was chosen."
    )


def _show_local(page: Document, model: Any, query: Any) -> None:
    fit = model._result
    smoother = model._result.smoother
    data = model._result.smoother.data
    asked = read_features([data.rows[0] if query is None else query], data.schema)
    halvings = count_halvings(smoother.kernel(asked, fit.bandwidth, fit.neighbours))
    kernel = [Ratio(w, 1 << WEIGHT_BITS[0]) for w in whole_weights(halvings, WEIGHT_BITS[0])]
    near = sorted((i for i, w in enumerate(kernel) if w), key=halvings.__getitem__)
    page.fractions = False  # the weights are irrational
    page.heading("The weights")
    page.say(
        f"The query is q = ({', '.join(map(page.number, asked.rows[0]))}). Row i gets the weight "
        f"exp(−‖xᵢ − q‖²/(2k²)), with k = {number(model.bandwidth_)}{_scaling(fit.problem)}. "
        "Only ratios matter, so the nearest row's counts as 1. These rows weigh most."
    )
    page.table(["row", "y", "weight"], [[i + 1, data.y[i], kernel[i]] for i in near[:MOST_ROWS]])
    kept = data.take(near)
    kept.weights = [kernel[i] * (data.weights[i] if data.weights else 1) for i in near]
    local = Problem(sums_of(kept, 1), fit.problem.intercept, None)
    local.moments.precisions = [EXACT] * len(local.moments.precisions)  # judged already
    w = local.without_dependence(Problem.least_squares)
    show = Sections(page, local, kept)
    show.normal_equations(Ratio(0))
    show.coefficients(w, [value.rounded() for value in w])
    page.say(f"The prediction is q·w = {model._predict(asked)[0]!r}.")


def _show_stagewise(show: Sections, walk: Any) -> None:
    page = show.page
    sums = CentredSums(show.problem)
    moves = walk.moves

    def rss_after(taken: list[int]) -> str:
        counts = [taken.count(j) - taken.count(-j) for j in sums.columns]
        slopes = [(Ratio(n) * walk.step / s).reduced() for n, s in zip(counts, sums.scales)]
        return number(rss(sums.with_intercept(slopes), show.problem.moments).rounded(), 9)

    page.heading("The moves")
    page.say(
        f"From w = 0, with RSS {rss_after([])}, each step tries ±{number(walk.step)} on every "
        f"coefficient{_scaling(show.problem)}. It takes the first move with the least RSS."
    )
    for done, move in enumerate(moves if len(moves) <= MOST_TRIALS else moves[:3]):
        page.say(f"Step {done + 1} moves {show.names[abs(move)]} {'up' if move > 0 else 'down'}.")
        tried = sorted({*sums.columns[:MOST_ROWS], abs(move)})
        rows = [[show.names[j], *(rss_after([*moves[:done], m]) for m in (-j, j))] for j in tried]
        page.table(["", "RSS after a step down", "RSS after a step up"], rows)
    page.say(f"There are {len(moves)} steps in all. The RSS is least after step {walk.best}.")
    show.coefficients(walk.exact, walk.rounded)


def _scaling(problem: Problem) -> str:
    return f", for columns scaled by {problem.scale}" if problem.scale else ""
