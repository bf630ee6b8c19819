"""Cross-validation worked out: each split's fit and test error, and a table of penalties."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...errors import DataError, as_list, listing
from ...exact import Number, Ratio
from ...methods.irrational import sqrt
from ...models.data.dataset import Dataset
from ...models.data.splits import Split
from ...models.fits.fit import Fit, LinearFit
from ...models.fits.least_squares import unpenalised
from ...models.fits.local import LocalFit
from ...models.fits.penalised import PenalisedFit, Tuning
from ...models.fits.stagewise import StagewiseFit
from ...models.sums.problem import Problem
from ...models.sums.rows import sums_of
from ...models.text import number
from ..document import MORE_COLUMNS, MOST_COLUMNS, MOST_ROWS, MOST_TABLE_ROWS, Document, as_typed
from .elimination import EVERY_STEP
from .linear import left_side, meaning_of_d
from .stagewise import Walk
from .worksheet import Worksheet, show_residuals, start_key, typed_data


class MethodFit(LinearFit):
    """What a caller's method returns for these rows, which may begin with an intercept."""

    name = "method"
    title = "The method"

    def __init__(self, method: Callable[..., object], train: Dataset) -> None:
        w = [Ratio.of(as_typed(value)) for value in as_list(method(train.rows, train.y), "w")]
        size = len(train.rows[0]) + 1
        problem = Problem(sums_of(train), len(w) == size, None, list(range(size - len(w), size)))
        super().__init__(problem, problem.with_zeros(w))


def check_has_key(fit: Fit) -> None:
    """Another method must not be shown with the working of one of these."""
    if fit.name not in ("ols", "ridge", "lasso", "stagewise", "local", "method"):
        raise DataError(f"{fit.title} has no worked explanation. Print its summary instead.")


def penalty_of(fit: Fit) -> Ratio:
    """As it was typed. It is 0 for a method that has none."""
    if not isinstance(fit, PenalisedFit):
        return Ratio(0)
    alpha = Ratio.of(as_typed(fit.alpha))
    if fit.tuning and alpha == alpha.rounded():  # a search holds a float's exact value
        return Ratio.of(as_typed(alpha.rounded()))
    return alpha


def validation_key(
    fits: Sequence[Fit], data: Dataset, splits: list[Split], brief: bool
) -> Document:
    """Each of the `fits` is to one split's training rows."""
    first = fits[0]
    check_has_key(first)
    whole = Problem(sums_of(data), first.problem.intercept, first.problem.scale)
    title = f"{first.title}, cross-validated"
    document = start_key(title, whole, data, penalty_of(first), brief).document
    document.say(
        "Each split fits its training rows, and is tested on the rows that it holds out. "
        "Its error is the mean of their r², where r is y less the prediction."
    )
    errors = []
    for n, (fit, split) in enumerate(zip(fits, splits), 1):
        document.section(f"Split {n}")
        errors.append(show_split(document, fit, data, split, f"Split {n}"))
    mean = sum(errors, Ratio(0)) / len(errors)
    document.section("The test error")
    document.paragraph(
        f"The splits' errors are {document.vector(errors)}. Their mean is "
        f"{document.number(mean)}, and its root is the RMSE, {document.number(sqrt(mean))}."
    )
    return document


def show_split(document: Document, fit: Fit, data: Dataset, split: Split, name: str) -> Ratio:
    """Returns the mean squared test error of this fit to the split's training rows."""
    test = data.take(split.test)
    document.paragraph(f"{name} holds out {_rows_in_words(split.test)}.")
    if split.train:
        document.say(f"It trains on {_rows_in_words(split.train)}.")
    if isinstance(fit, LocalFit):
        document.say(f"A local fit is made at each, with k = {number(fit.bandwidth.rounded())}.")
        fitted = list(map(Ratio.of, fit.predict(test.between(0, MOST_ROWS))))
        rss, tested = fit.measure(test.without_weightless())
    else:
        sheet = Worksheet(document, fit.problem, data.take(split.training_rows(len(data.rows))))
        w = _coefficients(sheet, fit)
        _show_outcome(sheet, fit, w)
        fitted = sheet.predictions(w, test)
        tested = sums_of(typed_data(test))
        rss = tested.residual_squares(w)
    error = rss / tested.total_weight()
    show_residuals(document, "ŷ", test, fitted)
    mean = "weighted mean" if data.weights else "mean"
    document.say(f"On these held-out rows, the {mean} of r² is {document.number(error)}.")
    return error


def show_penalties(document: Document, tuning: Tuning, alpha: Number, splits: list[Split]) -> None:
    """The table of test errors that chose alpha. The `splits` are empty if they are not known."""
    best = tuning.mean_errors.index(min(tuning.mean_errors))
    count = len(tuning.alphas)
    start = max(min(best - MOST_TABLE_ROWS // 2, count - MOST_TABLE_ROWS), 0)
    document.section("Choosing the penalty")
    text = "Each split tests a fit to its training rows, by the mean of r² on the held-out ones."
    if splits and sum(len(split.test) for split in splits) <= MOST_ROWS:
        held_out = [f"({_row_numbers(split.test)})" for split in splits]
        text += f" In turn, they hold out the rows {', '.join(held_out)}."
    if count > MOST_TABLE_ROWS:
        text += f" Of {count} penalties, these are the nearest to the best."
    document.say(text)
    by_split = tuning.errors or [[] for _ in tuning.alphas]  # a saved file may have only the means
    rows = []
    for i in range(start, min(start + MOST_TABLE_ROWS, count)):
        errors = _first_columns(list(map(number, by_split[i])))
        rows.append([number(tuning.alphas[i]), *errors, number(tuning.mean_errors[i])])
    names = [f"split {n + 1}" for n in range(len(by_split[0]))]
    document.table(["α", *_first_columns(names), "mean"], rows)
    document.say(f"The mean is least for α = {document.number(alpha)}, so all the rows get that.")


def _coefficients(sheet: Worksheet, fit: Fit) -> list[Ratio]:
    if isinstance(fit, StagewiseFit):
        return Walk(sheet.problem, fit.step).coefficients(fit.moves[: fit.best])
    if isinstance(fit, PenalisedFit):
        return fit.solver(sheet.problem, False).at(penalty_of(fit))
    return fit.exact if isinstance(fit, MethodFit) else unpenalised(sheet.problem)


def _show_outcome(sheet: Worksheet, fit: Fit, w: list[Ratio]) -> None:
    """A split's coefficients, after its normal equations if it has them and they are few."""
    document = sheet.document
    alpha = penalty_of(fit)
    if fit.name in ("ols", "ridge") and 0 < len(sheet.columns) <= EVERY_STEP and not document.brief:
        label, A = left_side(sheet, alpha)
        if alpha:
            document.say(meaning_of_d(sheet))
        document.matrix(
            f"The training rows' [{label} | {sheet.Xt}y]", A, sheet.normal_equations()[1]
        )
    setting = ""
    if isinstance(fit, PenalisedFit):
        setting = f" at α = {document.number(alpha)}"
        if fit.tuning:
            setting += ", which the training rows chose by their own cross-validation,"
    document.say(f"The fit{setting} has w = {sheet.vector(w)}.")
    left_out = listing(fit.problem.left_out())
    if left_out:
        document.say(f"It leaves out {left_out}, which the training rows do not determine.")


def _rows_in_words(positions: list[int]) -> str:
    return ("row " if len(positions) == 1 else "rows ") + _row_numbers(positions)


def _row_numbers(positions: list[int]) -> str:
    return listing([str(i + 1) for i in positions])


def _first_columns(cells: list[str]) -> list[str]:
    return cells if len(cells) <= MOST_COLUMNS else [*cells[:MOST_COLUMNS], MORE_COLUMNS]
