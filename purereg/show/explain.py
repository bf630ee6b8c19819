"""`explain`: a fit, a cross-validation or a matrix, worked through step by step.

A function of the reference is worked as the model that has the same settings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from inspect import signature
from types import FunctionType

from ..errors import DataError, SingularMatrixError, choice
from ..methods.cross_validation import cross_validation, is_fold_count
from ..methods.lasso import lasso
from ..methods.least_squares import least_squares
from ..methods.locally_weighted import locally_weighted
from ..methods.ridge import book_penalties, ridge
from ..methods.ridge_cv import ridge_cv
from ..methods.stagewise import stagewise
from ..models.data.dataset import Dataset
from ..models.data.read import read, read_features
from ..models.data.splits import Split, plan_splits
from ..models.estimators.lasso_models import Lasso
from ..models.estimators.linear_regression import LinearRegression
from ..models.estimators.local_regression import LocalRegression
from ..models.estimators.model import Model
from ..models.estimators.penalised import TunedModel
from ..models.estimators.ridge_models import Ridge, RidgeCV
from ..models.estimators.validation import cross_validate, trials, unfitted_copy
from . import checked_model
from .document import Document
from .formats import FORMATS
from .keys.any_fit import fit_key, refusal_key
from .keys.elimination import MATRIX_TITLES, matrix_key
from .keys.folds import MethodFit, validation_key
from .keys.stagewise import WholeWalk

MOST_SPLITS = 20
MODELS: dict[object, type[Model]] = {
    least_squares: LinearRegression,
    ridge: Ridge,
    lasso: Lasso,
    stagewise: WholeWalk,
    locally_weighted: LocalRegression,
    ridge_cv: RidgeCV,
}


class Explanation(str):
    """The working as a string. `text` and `markdown` hold those forms; Jupyter shows the second."""

    text: str
    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown


def explain(
    model: object, *arguments: object, brief: bool = False, **options: object
) -> Explanation:
    """The working, as it would be done on paper. With `brief`, only as much as an answer key has.

        explain(least_squares, X, y), and so for ridge, lasso, stagewise, locally_weighted,
            cross_validation and ridge_cv, each with its own arguments
        explain(matrix.solve, A, b), explain(matrix.inverse, A), explain(matrix.determinant, A)
        explain(model, X, y, sample_weight=None, query=None)
        explain(cross_validate, model, X, y, cv=10, sample_weight=None, random_state=0)

    Each also takes `format`, which is "text", "markdown" or "latex". A model is not changed, and
    need not be fitted. `query` is the row at which it shows a local fit; by default, the first.
    Singular data is explained, not refused.
    """
    is_brief = choice(brief, "brief", (False, True))
    if model is cross_validate:
        return explain_validation(is_brief, *arguments, **options)
    if isinstance(model, (FunctionType, partial)):
        return explain_function(is_brief, model, *arguments, **options)
    return explain_fit(is_brief, model, *arguments, **options)


def explain_function(
    brief: bool,
    function: Callable[..., object],
    *arguments: object,
    format: object = "text",
    **options: object,
) -> Explanation:
    """The function runs first, so that what it refuses is refused in its own words."""
    if function not in (*MODELS, *MATRIX_TITLES, cross_validation):
        raise DataError(
            "that function has no working. Pass one of these, followed by its arguments: "
            "least_squares (which shows standard errors), ridge, lasso, stagewise, "
            "locally_weighted, cross_validation, ridge_cv, or matrix.solve, inverse or determinant."
        )
    given = signature(function).bind(*arguments, **options).arguments
    for name, value in given.items():
        if isinstance(value, Iterator):  # it is to be read twice
            given[name] = list(value)
    try:
        function(**given)
    except SingularMatrixError:
        if function in (cross_validation, ridge_cv):  # a model would go on without the column
            raise
    if function in MATRIX_TITLES:
        return _explanation(matrix_key(function, given["A"], given.get("B"), brief), format)
    X = given["X"]
    y = given["y"]
    if function is cross_validation:
        return explain_method(brief, given["method"], X, y, given["splits"], format)
    model = _as_model(function, given)
    return explain_fit(brief, model, X, y, given.get("weights"), given.get("query"), format)


def explain_method(
    brief: bool, method: Callable[..., object], X: object, y: object, cv: object, format: object
) -> Explanation:
    """The cross-validation of a method. One that is not the reference's shows only its results."""
    call = partial(method)
    if call.func in MODELS and "weights" not in call.keywords:
        return explain_validation(
            brief, _as_model(call.func, call.keywords), X, y, cv, format=format
        )
    data, splits = _few_splits(read(X, y, None), cv, 0)
    fits = [MethodFit(method, data.take(split.training_rows(len(data.rows)))) for split in splits]
    return _explanation(validation_key(fits, data, splits, brief), format)


def explain_fit(
    brief: bool,
    model: object,
    X: object,
    y: object = None,
    sample_weight: object = None,
    query: object = None,
    format: object = "text",
) -> Explanation:
    copy = unfitted_copy(checked_model(model))
    data = copy.prepare(read(X, y, sample_weight))
    splits: list[Split] = []
    if isinstance(copy, TunedModel):
        data, splits = plan_splits(data, copy.cv, copy.random_state)
        if not is_fold_count(copy.cv):  # asked again, it might give other splits or none
            copy.cv = [(split.training_rows(len(data.rows)), split.test) for split in splits]
    try:
        fit = copy.fit_data(data).fitted()
    except SingularMatrixError as refusal:
        return _explanation(refusal_key(copy, data, refusal, brief), format)
    asked = None
    if query is not None:
        asked = read_features([query], data.schema)
        asked.check()
    return _explanation(fit_key(fit, data, brief, asked, splits), format)


def explain_validation(
    brief: bool,
    model: object,
    X: object,
    y: object = None,
    cv: object = 10,
    sample_weight: object = None,
    random_state: object = 0,
    format: object = "text",
) -> Explanation:
    tested = checked_model(model)
    data, splits = _few_splits(tested.prepare(read(X, y, sample_weight)), cv, random_state)
    fits = [copy.fitted() for copy, _ in trials(tested, data, splits)]
    if any(fit.problem.left_out() for fit in fits):
        unfitted_copy(tested).fit_data(data)  # a fault of all the rows is refused
    return _explanation(validation_key(fits, data, splits, brief), format)


def _as_model(function: object, given: dict[str, object]) -> Model:
    """A function's defaults are not a model's: no intercept, no scale, and the book's penalties."""
    settings = {"fit_intercept": False, "scale": None, "cv": given.get("splits", 10), **given}
    if given.get("alphas") is None:
        settings["alphas"] = [alpha.rounded() for alpha in book_penalties()]
    kind = MODELS[function]
    return kind(**{name: settings[name] for name in kind.parameters if name in settings})


def _few_splits(data: Dataset, cv: object, seed: object) -> tuple[Dataset, list[Split]]:
    data, splits = plan_splits(data, cv, seed)
    if len(splits) > MOST_SPLITS:
        raise DataError(f"there are {len(splits)} splits. Use at most {MOST_SPLITS} to see each.")
    return data, splits


def _explanation(document: Document, format: object) -> Explanation:
    result = Explanation(FORMATS[choice(format, "format", tuple(FORMATS))].document(document))
    result.text = FORMATS["text"].document(document)
    result.markdown = FORMATS["markdown"].document(document)
    return result
