"""`dumps` and `loads`: a model as versioned JSON. docs/format.md describes the format."""

import json

from ..errors import DataError, PureregError, brief
from ..runtime import Any
from ..storage import fits
from ..storage.encoding import as_text, checksum, read_value, write_value
from ..storage.fields import Record, damaged, items, record, require, text
from ..storage.schemas import read_schema, write_schema
from ..storage.sums import read_stream, write_rows, write_stream
from .least_squares import LinearRegression
from .model import Model
from .streaming import StreamingModel

VERSION = 3


def dumps(model: object) -> str:
    """The model as JSON text. A streaming model may be saved before it has enough rows."""
    name = type(model).__name__
    if not isinstance(model, Model) or type(model) is not _model_class(name):
        raise DataError(f"cannot save {brief(model)}. Pass one of purereg's own models.")
    saved: Record = {"format": "purereg", "version": VERSION, "model": name}
    saved["parameters"] = {key: _write_setting(value) for key, value in model.get_params().items()}
    saved["schema"] = write_schema(model.schema())
    try:
        saved["fit"] = fits.write_fit(model.fitted())
    except PureregError:
        saved["fit"] = None
    if isinstance(model, StreamingModel):
        saved["stream"] = write_stream(model.stream())
    else:
        from .local import LocalRegression

        assert isinstance(model, LocalRegression)
        saved["rows"] = write_rows(model.fitted().smoother.data)
    saved["checksum"] = checksum(saved)
    return as_text(saved)


def loads(text: "str | bytes") -> Any:
    """The model that `dumps` wrote. Nothing in the text is ever run."""
    try:
        saved = json.loads(text)
    except (ValueError, TypeError, RuntimeError):
        raise DataError(
            "this is not JSON, so it is no purereg model, or it is damaged or cut short. "
            "Use a file written by dumps or by `purereg fit --save`."
        ) from None
    if not isinstance(saved, dict) or saved.get("format") != "purereg":
        raise DataError(
            "this JSON is no purereg model. Write one with dumps or `purereg fit --save`."
        )
    version = saved.get("version")
    if type(version) is int and version > VERSION:
        raise DataError(
            f"this model has format version {version}, newer than {VERSION}. Upgrade purereg."
        )
    require(saved.pop("checksum", None) == checksum(saved), "its checksum does not match")
    if version in (1, 2):
        from ..storage.migration import migrated

        saved = migrated(saved)
    return _read_model(saved)


def _read_model(saved: Record) -> Model:
    kind = _model_class(text(saved["model"]))
    if kind is None:
        raise damaged("it names no model")
    model = kind()
    settings = record(saved["parameters"], " ".join(model.parameters))
    model.set_params(**{key: _read_setting(value) for key, value in settings.items()})
    schema = read_schema(saved["schema"])
    fit = saved["fit"]
    if not isinstance(model, StreamingModel):
        from .local import LocalRegression

        assert isinstance(model, LocalRegression)
        return model.restore(fits.read_local(fit, saved["rows"], schema))
    stream = read_stream(saved["stream"], schema)
    if fit is None:
        return model.restore(stream, None)
    if isinstance(model, LinearRegression):
        return model.restore(stream, fits.read_least_squares(fit, stream.total()))
    if hasattr(model, "kind"):
        return model.restore(stream, fits.read_penalised(fit, stream.total(), model.kind))
    return model.restore(stream, fits.read_stagewise(fit, stream.total()))


def _model_class(name: str) -> "type[Model] | None":
    """Only that model's module is loaded, since a board has no room for all."""
    if name == "LinearRegression":
        return LinearRegression
    if name in ("Ridge", "RidgeCV"):
        from .ridge import Ridge, RidgeCV

        return Ridge if name == "Ridge" else RidgeCV
    if name in ("Lasso", "LassoCV"):
        from .lasso import Lasso, LassoCV

        return Lasso if name == "Lasso" else LassoCV
    if name == "ForwardStagewise":
        from .stagewise import ForwardStagewise

        return ForwardStagewise
    if name == "LocalRegression":
        from .local import LocalRegression

        return LocalRegression
    return None


def _write_setting(value: Any) -> object:
    name = type(value).__name__
    if name in ("KFold", "ShuffleSplit") and hasattr(value, "test_sets"):
        arguments = [write_value(getattr(value, key)) for key in value.parameters]
        return {"splitter": name, "arguments": arguments}
    try:
        return write_value(value)
    except TypeError:  # another library's splitter, or a spent generator: only its name can be kept
        return name


def _read_setting(item: object) -> object:
    if isinstance(item, dict) and "splitter" in item:
        from .splitters import KFold, ShuffleSplit

        kind = KFold if item["splitter"] == "KFold" else ShuffleSplit
        return kind(*read_value(items(item["arguments"], 3)))
    return read_value(item)
