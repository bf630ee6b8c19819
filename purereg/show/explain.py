"""A fit or a matrix worked through step by step."""

from contextlib import suppress

from .. import matrix
from ..data.dataset import Dataset
from ..data.read import read, read_features, read_vector
from ..data.splits import plan_splits
from ..errors import DataError, SingularMatrixError, as_rows, brief, check_entries, choice
from ..estimators.model import Model
from ..estimators.tuned import TunedModel
from ..estimators.validation import unfitted_copy
from ..exact import Matrix
from ..sums.rows import sums_of
from .document import MOST_COLUMNS, Document
from .formats import written
from .sections import eliminate
from .working import show_fold, work_refusal, work_through


class Explanation(str):
    """The working as a string. `text` and `markdown` hold those forms; Jupyter shows the second."""

    text: str
    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown


def explain(
    model: object,
    X: object,
    y: object = None,
    sample_weight: object = None,
    query: object = None,
    format: str = "text",
) -> Explanation:
    """How `model`'s method fits these rows. The model is not changed, and need not be fitted.

    `model` may also be `matrix.inverse`, `matrix.determinant` or `matrix.solve`, with X and y as
    its arguments. `query` is the row at which a local fit is shown; by default, the first.
    `format` is "text", "markdown" or "latex". Singular data is explained, not refused.
    """
    choice(format, "format", ("text", "markdown", "latex"))
    if isinstance(model, Model):
        document = _work_model(unfitted_copy(model), read(X, y, sample_weight), query)
    elif model is matrix.inverse or model is matrix.determinant or model is matrix.solve:
        document = _work_matrix(model, as_rows(X, "A"), y)
    else:
        raise DataError(f"model is {brief(model)}. Pass a model, or one of matrix's functions.")
    result = Explanation(written(document, format))
    result.text = written(document, "text")
    result.markdown = written(document, "markdown")
    return result


def _work_model(model: Model, data: Dataset, query: object) -> Document:
    data = model.prepare(data)
    try:
        fit = model.fit_data(data).fitted()
    except SingularMatrixError as error:
        return work_refusal(model.title, model.problem(sums_of(data)), data, error)
    asked = None if query is None else read_features([query], data.schema)
    document = work_through(fit, data, asked)
    if isinstance(model, TunedModel):
        with suppress(DataError):  # splits that came from a generator are gone
            show_fold(document, model.fitted(), *plan_splits(data, model.cv, model.random_state))
    return document


def _work_matrix(function: object, A: Matrix, b: object) -> Document:
    if len(A) > MOST_COLUMNS:
        raise DataError(f"A has {len(A)} rows. Pass at most {MOST_COLUMNS} to have it explained.")
    with suppress(SingularMatrixError):
        matrix.inverse(A, exact=True)  # for its checks of A
    parts = {"A": A, "I": matrix.identity(len(A))} if function is matrix.inverse else {"A": A}
    if function is matrix.solve:
        parts["b"] = matrix.transpose([read_vector(b, "b", len(A), "A")])
        check_entries(parts["b"], "b")
    document = Document([row for part in parts.values() for row in part])
    reduced = eliminate(document, parts, [f"column {j + 1}" for j in range(len(A))])
    if reduced and function is matrix.solve:
        document.matrix("The solution of Ax = b is the last column of the tableau:", reduced[1])
    return document
