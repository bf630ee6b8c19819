"""A fit, worked through from its rows."""

from __future__ import annotations

from ..data.dataset import Dataset
from ..data.splits import Split
from ..errors import SingularMatrixError, listing
from ..exact import EXACT, Number, Ratio
from ..fits.fit import Fit
from ..fits.lasso import LassoFit
from ..fits.least_squares import unpenalised
from ..fits.linear import LinearFit
from ..fits.local import LocalFit
from ..fits.penalised import PenalisedFit
from ..fits.stagewise import StagewiseFit
from ..irrational import sqrt
from ..methods.local_precision import WEIGHT_BITS, count_halvings, whole_weights
from ..sums.centred import CentredSums
from ..sums.folds import split_sums
from ..sums.problem import Problem
from ..sums.rows import sums_of
from ..text import number
from .document import MOST_ROWS, Document, as_typed
from .sections import EVERY_STEP, MOST_UNKNOWNS, Sections, typed_data

MOST_TRIALS = 20  # stagewise steps shown in full; of a longer path, only the first three
MOST_TYPED_CELLS = 50_000  # past this, nobody checks the sums by hand, so floats stay floats


def work_through(fit: Fit, data: Dataset, query: Dataset | None = None) -> Document:
    """`data` has the rows that were fitted. A local fit is shown around the `query`."""
    alpha = as_typed(fit.alpha) if isinstance(fit, PenalisedFit) else 0
    show = _begin(fit.title, fit.problem, data, alpha)
    if isinstance(fit, LocalFit):
        _show_local(show.document, fit, query)
    elif isinstance(fit, StagewiseFit):
        _show_stagewise(show, fit)
    elif isinstance(fit, LassoFit) and alpha:
        _show_lasso(show, fit, Ratio.of(alpha))
    elif isinstance(fit, LinearFit):
        _show_linear(show, fit, Ratio.of(alpha))
    return show.document


def work_refusal(
    title: str, problem: Problem, data: Dataset, refusal: SingularMatrixError
) -> Document:
    show = _begin(title, problem, data, 0)
    if show.normal_equations(Ratio(0)):
        show.document.say(
            "The determinant is not quite 0, but rounding the inputs could make it so."
        )
    show.document.say(f"purereg refuses this fit: {refusal}")
    return show.document


def _begin(title: str, fitted: Problem, data: Dataset, alpha: Number) -> Sections:
    size = len(fitted.columns)
    document = Document([*data.rows[:MOST_ROWS], data.y[:MOST_ROWS], data.weights or [], [alpha]])
    document.fractions = fitted.sums.count <= MOST_ROWS and size <= EVERY_STEP
    if size <= MOST_UNKNOWNS and size * len(data.rows) <= MOST_TYPED_CELLS:
        data = typed_data(data)
    # If only the intercept is left, all the columns are needed to show why.
    columns = fitted.columns if fitted.columns != [0] else list(range(fitted.size))
    problem = Problem(sums_of(data), fitted.intercept, fitted.scale, columns)
    show = Sections(document, problem, data.without_weightless())
    document.heading(f"{title}: the data")
    show.rows()
    return show


def _show_linear(show: Sections, fit: LinearFit, alpha: Ratio) -> None:
    """Least squares, or ridge."""
    reduced = show.normal_equations(alpha)
    w = (
        show.problem.with_zeros([Ratio.of(value) for (value,) in reduced[2]])
        if reduced
        else fit.exact
    )
    show.coefficients(w, fit.rounded)
    if reduced and alpha:
        balance = [alpha * square * w[j] for square, j in zip(show.penalty_factors, show.names)]
        show.check(w, "At ridge's optimum, the penalty balances the residuals.", "λDw", balance)
    elif reduced:
        show.check(w, "At the optimum, r is at right angles to each column.", "ideal", [0] * len(w))
        if show.count > len(show.names):
            show.standard_errors(reduced[1], w)


def _show_lasso(show: Sections, fit: LassoFit, alpha: Ratio) -> None:
    problem = show.problem
    w = fit.solver(problem, False).at(alpha)
    show.coefficients(w, fit.rounded)
    if len(show.names) <= MOST_UNKNOWNS:
        limit = alpha * problem.sums.total_weight()
        rule = (
            f"With alpha = {show.document.number(alpha)}, a column has the "
            f"limit λ = n·alpha·scale. At "
            "the optimum, Xᵀr is ±λ with the sign of w, or is within the limit where w is 0."
        )
        show.check(w, rule, "λ", [limit * sqrt(square) for square in show.penalty_factors])


def show_fold(document: Document, fit: PenalisedFit, data: Dataset, splits: list[Split]) -> None:
    """The first split of cross-validation, at the penalty that was chosen."""
    assert fit.tuning
    alpha = Ratio.of(as_typed(fit.alpha))
    [(train, test)] = split_sums(typed_data(data), splits[:1])
    rows = splits[0].test
    problem = Problem(train, fit.problem.intercept, fit.problem.scale)
    w = fit.solver(problem, False).in_fold(alpha)
    document.heading("One fold of cross-validation")
    document.say(
        f"Split 1 of {len(splits)} holds out these rows: {listing([str(i + 1) for i in rows])}. "
        f"With alpha = {document.number(alpha)}, the {train.count} training rows give w = "
        f"({listing([document.number(w[j]) for j in problem.columns])}). On the held-out rows:"
    )
    Sections(document, problem, data.take(rows)).residuals(w)
    document.say(
        f"The mean of r² is "
        f"{document.number(test.residual_squares(w) / test.total_weight())}. Over all splits "
        f"it averages {number(min(fit.tuning.mean_errors))}, the least for the "
        f"{len(fit.tuning.alphas)} "
        "penalties that were tried. That is why this penalty was chosen."
    )


def _show_local(document: Document, fit: LocalFit, query: Dataset | None) -> None:
    smoother = fit.smoother
    data = fit.smoother.data
    asked = query or Dataset(data.schema, data.rows[:1], data.bits)
    halvings = count_halvings(smoother.kernel(asked, fit.bandwidth, fit.neighbours))
    kernel = [Ratio(w, 1 << WEIGHT_BITS[0]) for w in whole_weights(halvings, WEIGHT_BITS[0])]
    near = sorted((i for i, w in enumerate(kernel) if w), key=halvings.__getitem__)
    document.fractions = False  # the weights are irrational
    document.heading("The weights")
    document.say(
        f"The query is q = ({', '.join(map(document.number, asked.rows[0]))}). "
        f"Row i gets the weight "
        f"exp(−‖xᵢ − q‖²/(2k²)), with k = "
        f"{number(fit.bandwidth.rounded())}{_scaling(fit.problem)}. "
        "Only ratios matter, so the nearest row's counts as 1. These rows weigh most."
    )
    document.table(
        ["row", "y", "weight"], [[i + 1, data.y[i], kernel[i]] for i in near[:MOST_ROWS]]
    )
    kept = data.take(near)
    kept.weights = [kernel[i] * (data.weights[i] if data.weights else 1) for i in near]
    local = Problem(sums_of(kept), fit.problem.intercept, None)
    local.sums.tally.precisions = [EXACT] * len(local.sums.tally.precisions)  # judged already
    w = unpenalised(local)
    show = Sections(document, local, kept)
    show.normal_equations(Ratio(0))
    show.coefficients(w, [value.rounded() for value in w])
    document.say(f"The prediction is q·w = {fit.predict(asked)[0]!r}.")


def _show_stagewise(show: Sections, walk: StagewiseFit) -> None:
    document = show.document
    sums = CentredSums(show.problem)
    moves = walk.moves

    def rss_after(taken: list[int]) -> str:
        counts = [taken.count(j) - taken.count(-j) for j in sums.columns]
        slopes = [(Ratio(n) * walk.step / s).reduced() for n, s in zip(counts, sums.scales)]
        return number(show.problem.sums.residual_squares(sums.with_intercept(slopes)).rounded(), 9)

    document.heading("The moves")
    document.say(
        f"From w = 0, with RSS {rss_after([])}, each step tries ±{number(walk.step)} on every "
        f"coefficient{_scaling(show.problem)}. It takes the first move with the least RSS."
    )
    for done, move in enumerate(moves if len(moves) <= MOST_TRIALS else moves[:3]):
        document.say(
            f"Step {done + 1} moves {show.names[abs(move)]} {'up' if move > 0 else 'down'}."
        )
        tried = sorted({*sums.columns[:MOST_ROWS], abs(move)})
        rows = [[show.names[j], *(rss_after([*moves[:done], m]) for m in (-j, j))] for j in tried]
        document.table(["", "RSS after a step down", "RSS after a step up"], rows)
    document.say(f"There are {len(moves)} steps in all. The RSS is least after step {walk.best}.")
    show.coefficients(walk.exact, walk.rounded)


def _scaling(problem: Problem) -> str:
    return f", for columns scaled by {problem.scale}" if problem.scale else ""
