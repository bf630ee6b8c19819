"""Saving and loading models as versioned JSON. docs/format.md describes the format."""

import json

import purereg
from purereg.centred import CentredForm, Curve
from purereg.encoding import (
    bounded,
    checksum,
    nonzero,
    read_float,
    read_ratio,
    read_value,
    write_float,
    write_json,
    write_ratio,
    write_value,
)
from purereg.errors import DataError, PureregError
from purereg.inputs import Data, Schema, brief
from purereg.models.fit import Fit
from purereg.moments import Moments, summarise
from purereg.normal import Solution
from purereg.runtime import Any

VERSION = 1
MODELS = (
    "LinearRegression",
    "Ridge",
    "RidgeCV",
    "Lasso",
    "LassoCV",
    "ForwardStagewise",
    "LocalRegression",
)
SPLITTERS = ("KFold", "ShuffleSplit")
DAMAGE = (
    AssertionError,
    AttributeError,
    IndexError,
    KeyError,
    TypeError,
    ValueError,
    ArithmeticError,
)


def dumps(model: Any) -> str:
    """The model as JSON text. A streaming model may be saved before it has enough rows."""
    name = type(model).__name__
    if name not in MODELS or type(model) is not getattr(purereg, name):
        raise DataError(f"cannot save {brief(model)}. Pass one of purereg's own models.")
    schema = model._schema()
    saved: dict[str, Any] = {"format": "purereg", "version": VERSION, "model": name}
    saved["parameters"] = {key: _write_setting(value) for key, value in model.get_params().items()}
    saved["columns"] = dict(schema.__dict__)
    try:
        saved["fit"] = _write_fit(model._fitted())
    except PureregError:
        saved["fit"] = None
    if name == "LocalRegression":
        saved["sums"] = {"rows": _write_rows(model._smoother.data), "degree": 1}
    else:
        saved["sums"] = _write_sums(model._sums())
    if getattr(model, "_folds", None):
        saved["folds"] = [[key, _write_sums(model._folds[key])] for key in sorted(model._folds)]
    saved["checksum"] = checksum(saved)
    return write_json(saved) + "\n"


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
    try:
        if version == VERSION and saved.pop("checksum") == checksum(saved):
            return _read_model(saved)
    except DAMAGE + (RuntimeError,):
        pass
    raise DataError("this model file is damaged or was edited. Save it again, or restore a copy.")


def _read_model(saved: dict[str, Any]) -> Any:
    name, columns = MODELS[MODELS.index(saved["model"])], saved["columns"]
    model = getattr(purereg, name)()
    model.set_params(**{key: _read_setting(value) for key, value in saved["parameters"].items()})
    schema = Schema(columns["names"], columns["named"], columns["target"], columns["categories"])
    schema.reading = columns.get("reading", {})
    model._moments = moments = _read_sums(saved["sums"], schema)
    if "folds" in saved:
        model._folds = {key: _read_sums(sums, schema) for key, sums in saved["folds"]}
    if name == "LocalRegression":
        from purereg.models.smoother import Smoother

        fit = _read_fit(saved["fit"], moments.reduced())
        model._smoother = Smoother(fit, _read_rows(saved["sums"]["rows"], schema))
    elif saved["fit"]:
        model._result = _read_fit(saved["fit"], moments)
    return model


def _write_setting(value: Any) -> Any:
    name = type(value).__name__
    if name in SPLITTERS and hasattr(value, "test_sets"):
        return {
            "splitter": name,
            "arguments": [write_value(getattr(value, key)) for key in value.parameters],
        }
    try:
        return write_value(value)
    except TypeError:  # another library's splitter, or a spent generator: only its name can be kept
        return name


def _read_setting(item: Any) -> Any:
    if isinstance(item, dict) and item.get("splitter") in SPLITTERS:
        return getattr(purereg, item["splitter"])(*read_value(item["arguments"]))
    return read_value(item)


def _write_rows(data: Data) -> dict[str, Any]:
    return {
        "X": write_value(data.rows),
        "y": write_value(data.y),
        "weights": write_value(data.weights),
        "widths": data.widths,
    }


def _read_rows(item: dict[str, Any], schema: Schema) -> Data:
    X, y, weights = [read_value(item[key]) for key in ("X", "y", "weights")]
    return Data(X, y, weights, schema, [bounded(width, 128) for width in item["widths"]])


def _write_sums(moments: Moments) -> dict[str, Any]:
    if moments.kept:
        return {"rows": _write_rows(moments.kept), "degree": write_value(moments.degree)}
    moments = moments.reduced()
    return {
        "degree": write_value(moments.degree),
        "count": moments.count,
        "triangle": [[hex(entry) for entry in row] for row in moments.triangle],
        "denominator": hex(moments.denominator),
        "log_weights": hex(moments.log_weights),
        "precisions": moments.precisions,
        "ranges": moments.ranges
        and [[write_ratio(end) for end in ends] for ends in moments.ranges],
    }


def _read_sums(item: dict[str, Any], schema: Schema) -> Moments:
    if "rows" in item:
        return summarise(_read_rows(item["rows"], schema), item["degree"])
    moments = Moments(item["degree"])
    moments.describe_columns(schema)
    moments.count = item["count"]
    moments.triangle = [[int(entry, 16) for entry in row] for row in item["triangle"]]
    moments.denominator = nonzero(int(item["denominator"], 16))
    moments.log_weights = int(item["log_weights"], 16)
    moments.precisions = [bounded(bits, 1 << 20) for bits in item["precisions"]]
    moments.ranges = item["ranges"] and [
        (read_ratio(low), read_ratio(high)) for low, high in item["ranges"]
    ]
    return moments


def _write_fit(fit: Fit) -> dict[str, Any]:
    item: dict[str, Any] = {
        "intercept": fit.intercept,
        "scale": fit.scale,
        "terms": fit.terms,
        "notes": fit.notes,
    }
    item["details"] = {key: write_value(value) for key, value in fit.details.items()}
    if fit.coefficients:
        form = fit.centred()
        item["numerators"] = [hex(numerator) for numerator in fit.solution.numerators]
        item["denominator"] = hex(fit.solution.denominator)
        item["constant"] = write_float(form.constant)
        item["curves"] = [
            {
                "centre": write_ratio(curve.centre),
                "exponent": curve.exponent,
                "coefficients": [write_float(b) for b in curve.coefficients],
            }
            for curve in form.curves
        ]
    return item


def _read_fit(item: dict[str, Any], moments: Moments) -> Fit:
    fit = Fit(moments, item["intercept"], item["scale"], in_fold=True)
    fit.terms, fit.notes = item["terms"], item["notes"]
    fit.details = {key: read_value(value) for key, value in item["details"].items()}
    if "curves" in item:
        numerators = [int(numerator, 16) for numerator in item["numerators"]]
        fit.finish(Solution(numerators, nonzero(int(item["denominator"], 16))))
        curves = [
            Curve(
                read_ratio(c["centre"]),
                bounded(c["exponent"], 1 << 16),
                [read_float(b) for b in c["coefficients"]],
            )
            for c in item["curves"]
        ]
        if [len(curve.coefficients) for curve in curves] != moments.degrees:
            raise ValueError("the curves do not match the columns")
        fit.form = CentredForm(read_float(item["constant"]), curves)
    return fit
