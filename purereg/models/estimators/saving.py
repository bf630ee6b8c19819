"""`dumps` and `loads`: a model as versioned JSON. docs/format.md describes the format."""

from ...errors import DataError, PureregError, brief, choice
from ...exact import NOT_A_NUMBER
from ...runtime import Any
from ..data.dataset import Dataset
from ..fits.fit import LinearFit
from ..storage.document import read_document, write_document
from ..storage.fields import (
    Record,
    has,
    items,
    read_value,
    record,
    require,
    unexpected,
    write_value,
)
from ..storage.fits import read_linear_fit, write_linear_fit
from ..storage.schemas import read_schema, write_schema
from ..storage.sums import check_real, read_stream, write_stream
from ..sums.stream import Stream
from .catalogue import model_named
from .model import Model
from .streaming import StreamingModel

SPLITTERS = ("KFold", "ShuffleSplit")


def dumps(model: object, folds: bool = False) -> str:
    """The model as JSON text. A streaming model may be saved before it has enough rows.

    With `folds`, a tuned model can go on tuning once it is loaded. Folds can give rows away.
    """
    name = type(model).__name__
    if not isinstance(model, Model) or type(model) is not model_named(name):
        raise DataError(f"cannot save {brief(model)}. Pass one of purereg's own models.")
    _check_settings(model)
    if isinstance(model, StreamingModel):
        saved = _write_streaming(model, choice(folds, "folds", (True, False)))
    else:
        saved = _write_local(model)
    saved["model"] = name
    saved["parameters"] = {key: _write_setting(value) for key, value in model.get_params().items()}
    saved["schema"] = write_schema(model.schema())
    return write_document(saved)


def loads(text: "str | bytes") -> Model:
    """The model that `dumps` wrote. Every field is checked, and nothing in the text is ever run."""
    return read_document(text, _read_model)


def _write_local(model: Model) -> Record:
    from ..storage.local_fit import write_local_fit
    from .local_regression import LocalRegression

    assert isinstance(model, LocalRegression)
    return {"stream": None, "fit": write_local_fit(model.fitted())}


def _restore(model: Model, saved: Record) -> None:
    """Give the model the saved schema, stream and fit."""
    schema = read_schema(saved["schema"])
    if isinstance(model, StreamingModel):
        stream = read_stream(saved["stream"], schema)
        check_real(stream)
        fit = None
        if saved["fit"] is not None:
            fit = read_linear_fit(saved["fit"], stream.total(), model.fit_class)
        model.restore(stream, fit)
    else:
        from ..storage.local_fit import read_local_fit
        from .local_regression import LocalRegression

        assert isinstance(model, LocalRegression)
        require(saved["stream"] is None, "a local model has no stream")
        model.restore(read_local_fit(saved["fit"], schema))


def _write_setting(value: Any) -> object:
    name = type(value).__name__
    if name in SPLITTERS and hasattr(value, "test_sets"):
        arguments = [write_value(getattr(value, key)) for key in value.parameters]
        return {"splitter": name, "arguments": arguments}
    try:
        return write_value(value)
    except NOT_A_NUMBER:  # another library's splitter, or a generator: only its name can be kept
        return name


def _read_setting(item: object) -> Any:
    if not has(item, "splitter"):
        return read_value(item)
    from .splitters import KFold, ShuffleSplit

    saved = record(item, "splitter arguments")
    require(saved["splitter"] in SPLITTERS, "its splitter is unknown")
    kind = KFold if saved["splitter"] == "KFold" else ShuffleSplit
    return kind(*map(_read_setting, items(saved["arguments"], 3)))


def _write_streaming(model: StreamingModel, folds: bool) -> Record:
    stream = model.stream()
    # The exact solution of faded sums is longer than they are, and is out of date at the next row.
    has_faded = any(part.is_faded for part in stream.parts.values())
    fit: LinearFit | None = None
    try:
        if model.is_tuned or not has_faded:
            fit = model.fitted()
    except PureregError as error:
        if model.is_tuned and (stream.folds == 1 or not folds):
            raise DataError(
                f"this model cannot be tuned yet, and without its folds it never could be: {error} "
                "To save it as it is, pass folds=True."
            ) from None
    if fit and stream.folds > 1 and not folds:
        stream = Stream(stream.schema, {0: fit.sums})
    # Rows are private, so they are written only where a table of sums would be far longer.
    is_very_wide = len(stream.schema.terms) > 2 * stream.count()
    return {
        "fit": fit and write_linear_fit(fit, is_private=not folds),
        "stream": write_stream(stream, with_rows=is_very_wide),
    }


def _read_model(item: Record) -> Model:
    saved = record(item, "model parameters schema stream fit")
    kind = model_named(saved["model"])
    if kind is None:
        raise unexpected(saved["model"], "a model's name")
    model = kind()
    settings = record(saved["parameters"], " ".join(model.parameters))
    model.set_params(**{key: _read_setting(value) for key, value in settings.items()})
    _restore(model, saved)
    _check_settings(model)
    has_folds = isinstance(model, StreamingModel) and model.stream().folds > 1
    require(model.is_tuned or not has_folds, "it has folds, but is not tuned")
    if saved["fit"] is None:
        require(has_folds or not model.is_tuned, "it has neither a fit nor folds")
    else:
        has_tuning = getattr(model.fitted(), "tuning", None) is not None
        require(has_tuning == model.is_tuned, "its fit is another model's")
    return model


def _check_settings(model: Model) -> None:
    """As a fit to the same columns would."""
    model.prepare(Dataset(model.schema(), [], []))
