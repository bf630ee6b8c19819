"""The key for a fit of any class, and for a fit that was refused."""

from __future__ import annotations

from ...errors import SingularMatrixError
from ...exact import Ratio
from ...models.data.dataset import Dataset
from ...models.data.splits import Split
from ...models.estimators.model import Model
from ...models.estimators.ridge_models import Ridge
from ...models.fits.fit import Fit, LinearFit
from ...models.fits.lasso import LassoFit
from ...models.fits.local import LocalFit
from ...models.fits.penalised import PenalisedFit
from ...models.fits.stagewise import StagewiseFit
from ...models.sums.problem import Problem
from ...models.sums.rows import sums_of
from ...models.text import number
from ..document import Document, as_typed
from .folds import check_has_key, penalty_of, show_penalties, show_split
from .lasso import show_lasso
from .linear import show_linear, solve_equations
from .local import show_local
from .stagewise import show_stagewise
from .worksheet import start_key


def fit_key(
    fit: Fit,
    data: Dataset,
    brief: bool = False,
    query: Dataset | None = None,
    splits: list[Split] | None = None,
) -> Document:
    """`data` has the fit's rows. A local fit is shown at the `query`. `splits` tuned a penalty."""
    check_has_key(fit)
    if isinstance(fit, LocalFit):
        data = data.without_weightless()
    alpha = penalty_of(fit)
    setting = as_typed(fit.step) if isinstance(fit, StagewiseFit) else alpha
    tuning = fit.tuning if isinstance(fit, PenalisedFit) else None
    title = f"{fit.title}, with α chosen by cross-validation" if tuning else fit.title
    sheet = start_key(title, fit.problem, data, setting, brief)
    if isinstance(fit, PenalisedFit) and tuning:
        show_penalties(sheet.document, tuning, alpha, splits or [])
        if splits and not brief:
            _show_first_split(sheet.document, fit, data, splits[0])
    if isinstance(fit, LocalFit):
        show_local(sheet, fit, query or data.between(0, 1))
    elif isinstance(fit, StagewiseFit):
        show_stagewise(sheet, fit)
    elif isinstance(fit, LassoFit) and alpha:
        show_lasso(sheet, fit, alpha)
    elif isinstance(fit, LinearFit):
        show_linear(sheet, fit, alpha)
    return sheet.document


def refusal_key(model: Model, data: Dataset, refusal: SingularMatrixError, brief: bool) -> Document:
    problem = model.problem(sums_of(data))
    if problem.columns == [0]:  # all the columns are needed to show why none is left
        problem = Problem(problem.sums, True, problem.scale, list(range(problem.size)))
    alpha = Ratio(0)
    if isinstance(model, Ridge) and not problem.scale:  # a constant column has no scale
        alpha = Ratio.of(as_typed(model.alpha))
    sheet = start_key(model.fit_class.title, problem, data, alpha, brief)
    document = sheet.document
    if not alpha:
        document.say("The normal equations of least squares show what the data leaves open.")
    elimination = solve_equations(sheet, alpha)
    if elimination and alpha:
        w = document.vector(elimination.solution())
        document.say(f"So w = {w}, but it is the penalty that decides the slopes, not the data.")
    elif elimination:
        document.say("The determinant is not quite 0, but rounding the inputs could make it so.")
    document.say(f"purereg refuses this fit: {refusal}")
    return document


def _show_first_split(document: Document, fit: PenalisedFit, data: Dataset, split: Split) -> None:
    """How one entry of the table of penalties comes about."""
    train = sums_of(data.take(split.training_rows(len(data.rows))))
    problem = Problem(train, fit.problem.intercept, fit.problem.scale)
    alpha = penalty_of(fit)
    w = fit.solver(problem, False).at(alpha)
    document.heading("One fold of cross-validation")
    error = show_split(document, type(fit)(problem, w, alpha), data, split, "Split 1")
    document.say(f"That is split 1's entry in the table, {number(error.rounded())}.")
