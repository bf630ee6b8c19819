"""`explain`: a fit, a cross-validation or a matrix, worked through step by step."""

from __future__ import annotations

from contextlib import suppress

from .. import matrix
from ..errors import DataError, SingularMatrixError, as_rows, check_entries, choice
from ..exact import Ratio
from ..methods.cross_validation import is_fold_count
from ..models.data.read import read, read_features, read_vector
from ..models.data.splits import Split, plan_splits
from ..models.estimators.penalised import TunedModel
from ..models.estimators.ridge_models import Ridge
from ..models.estimators.validation import cross_validate, trials, unfitted_copy
from ..models.sums.rows import sums_of
from .arguments import checked_model
from .document import MOST_COLUMNS, Document, as_typed
from .formats import FORMATS, written
from .keys.any_fit import fit_key, refusal_key
from .keys.bare_matrix import determinant_key, inverse_key, solution_key
from .keys.folds import validation_key

FORMAT_NAMES = tuple(name for name in FORMATS if name != "html")  # that is for `report`
MOST_SPLITS = 20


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

        explain(model, X, y, sample_weight=None, query=None)
        explain(cross_validate, model, X, y, cv=10, sample_weight=None, random_state=0)
        explain(matrix.solve, A, b), explain(matrix.inverse, A), explain(matrix.determinant, A)

    Each also takes `format`, which is "text", "markdown" or "latex". The model is not changed, and
    need not be fitted. `query` is the row at which a local fit is shown; by default, the first.
    Singular data is explained, not refused.
    """
    is_brief = choice(brief, "brief", (False, True))
    if model is cross_validate:
        return explain_validation(is_brief, *arguments, **options)
    if model is matrix.inverse or model is matrix.determinant or model is matrix.solve:
        return explain_matrix(is_brief, model, *arguments, **options)
    return explain_fit(is_brief, model, *arguments, **options)


def explain_fit(
    brief: bool,
    model: object,
    X: object,
    y: object = None,
    sample_weight: object = None,
    query: object = None,
    format: object = "text",
) -> Explanation:
    format = choice(format, "format", FORMAT_NAMES)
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
        problem = copy.problem(sums_of(data))
        alpha = Ratio(0)
        if isinstance(copy, Ridge) and not problem.scale:  # a constant column has no scale
            alpha = Ratio.of(as_typed(copy.alpha))
        return _explanation(
            refusal_key(copy.fit_class.title, problem, data, refusal, brief, alpha), format
        )
    asked = None if query is None else read_features([query], data.schema)
    if asked:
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
    format = choice(format, "format", FORMAT_NAMES)
    tested = checked_model(model)
    data, splits = plan_splits(tested.prepare(read(X, y, sample_weight)), cv, random_state)
    if len(splits) > MOST_SPLITS:
        raise DataError(f"cv has {len(splits)} splits. Use at most {MOST_SPLITS} to see each one.")
    fits = [copy.fitted() for copy, _ in trials(tested, data, splits)]
    if any(fit.problem.left_out() for fit in fits):
        unfitted_copy(tested).fit_data(data)  # a fault of all the rows is refused
    return _explanation(validation_key(fits, data, splits, brief), format)


def explain_matrix(
    brief: bool, function: object, X: object, y: object = None, format: object = "text"
) -> Explanation:
    """X and y are the function's arguments, A and b."""
    format = choice(format, "format", FORMAT_NAMES)
    A = as_rows(X, "A")
    if len(A) > MOST_COLUMNS:
        raise DataError(f"A has {len(A)} rows. Pass at most {MOST_COLUMNS} to have it explained.")
    with suppress(SingularMatrixError):
        matrix.inverse(A, exact=True)  # for its checks of A
    if function is matrix.determinant:
        return _explanation(determinant_key(A, brief), format)
    if function is matrix.inverse:
        return _explanation(inverse_key(A, brief), format)
    b = read_vector(y, "b", len(A), "A")
    check_entries([[entry] for entry in b], "b")
    return _explanation(solution_key(A, b, brief), format)


def _explanation(document: Document, format: str) -> Explanation:
    result = Explanation(written(document, format))
    result.text = written(document, "text")
    result.markdown = written(document, "markdown")
    return result
