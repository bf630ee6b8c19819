"""Saving and loading models as versioned JSON. docs/format.md describes the format."""

import json

import purereg

from ..errors import DataError, PureregError, brief
from ..estimators.base import sums_of
from ..estimators.prediction import Curve, Predictor
from ..exact import Ratio, common_divisor, over_one_denominator
from ..inputs.data import Data, Schema, terms_of
from ..memory import collect_garbage
from ..runtime import Any
from ..sums.moments import Moments
from ..sums.problem import Problem
from .encoding import (
    as_text,
    bounded,
    checksum,
    nonzero,
    read_float,
    read_ratio,
    read_value,
    write_float,
    write_ratio,
    write_value,
)

VERSION = 2
TUNING = "alpha alphas errors mean_errors cv_rmse"
# For each model, the attributes of its result that are saved beside the coefficients.
DETAILS = {
    "LinearRegression": "",
    "Ridge": "alpha",
    "RidgeCV": TUNING,
    "Lasso": "alpha",
    "LassoCV": TUNING,
    "ForwardStagewise": "step moves best",
    "LocalRegression": "bandwidth errors searched",
}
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
    if name not in DETAILS or type(model) is not getattr(purereg, name):
        raise DataError(f"cannot save {brief(model)}. Pass one of purereg's own models.")
    schema = model._schema()
    saved: dict[str, Any] = {"format": "purereg", "version": VERSION, "model": name}
    saved["parameters"] = {key: _write_setting(value) for key, value in model.get_params().items()}
    formula = None
    if schema.formula:
        from .expressions import write_formula

        formula = write_formula(schema.formula.formula)
    saved["columns"] = dict(schema.__dict__, formula=formula)
    try:
        saved["fit"] = _write_fit(model)
    except PureregError:
        saved["fit"] = None
    folds = getattr(model, "_folds", None) or {}
    count = sum([fold.count for fold in folds.values()]) or model._sums().count
    if name == "LocalRegression":
        saved["sums"] = {"rows": _write_rows(model._result.smoother.data), "degree": 1}
    else:
        saved["sums"] = _write_sums(model._sums(), count)
    if folds:
        saved["folds"] = [[key, _write_sums(folds[key], count)] for key in sorted(folds)]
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
    try:
        if version in (1, VERSION) and saved.pop("checksum") == checksum(saved):
            return _read_model(saved)
    except DAMAGE + (RuntimeError,):
        pass
    raise DataError("this model file is damaged or was edited. Save it again, or restore a copy.")


def _read_model(saved: dict[str, Any]) -> Any:
    assert saved["model"] in DETAILS
    model = getattr(purereg, saved["model"])()
    columns = saved["columns"]
    sums = saved["sums"]
    model.set_params(**{key: _read_setting(value) for key, value in saved["parameters"].items()})
    schema = Schema(columns["names"], columns["named"])
    schema.target = columns["target"]
    schema.categories = columns["categories"]
    schema.reading = columns.get("reading", {})
    if columns.get("formula"):
        from ..inputs.coded import CodedFormula
        from .expressions import read_formula

        schema.formula = CodedFormula(read_formula(columns["formula"]), schema.categories)
    model._moments = _read_sums(sums, schema)
    if "folds" in saved:
        model._folds = {key: _read_sums(fold, schema) for key, fold in saved["folds"]}
    if saved["fit"]:
        _read_fit(saved["fit"], model, _read_rows(sums["rows"], schema) if "rows" in sums else None)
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


def _write_sums(moments: Moments, count: int) -> dict[str, Any]:
    """Rows are private, so they are written only if the whole model has few: `count` of them."""
    collect_garbage()
    if hasattr(moments, "kept") and len(moments.terms) > 2 * count:
        return {"rows": _write_rows(moments.kept), "degree": write_value(moments.degree)}
    moments = moments.reduced()
    return {
        "degree": write_value(moments.degree),
        "count": moments.count,
        "triangle": [[hex(entry) for entry in row] for row in moments.triangle],
        "denominator": hex(moments.denominator),
        "log_weights": hex(moments.log_weights),
        "guard_bits": moments.guard_bits,
        "precisions": moments.precisions,
        "ranges": moments.ranges
        and [[write_ratio(end) for end in ends] for ends in moments.ranges],
    }


def _read_sums(item: dict[str, Any], schema: Schema) -> Moments:
    if "rows" in item:
        return sums_of(_read_rows(item["rows"], schema), item["degree"])
    moments = Moments(item["degree"])
    moments.schema = schema
    moments.terms = terms_of(schema, moments.degree)
    moments.count = item["count"]
    moments.triangle = [[int(entry, 16) for entry in row] for row in item["triangle"]]
    moments.denominator = nonzero(int(item["denominator"], 16))
    moments.log_weights = int(item["log_weights"], 16)
    moments.guard_bits = bounded(item.get("guard_bits", 0), 1 << 10)
    moments.precisions = [bounded(bits, 1 << 20) for bits in item["precisions"]]
    moments.ranges = item["ranges"] and [
        (read_ratio(low), read_ratio(high)) for low, high in item["ranges"]
    ]
    return moments


def _write_fit(model: Any) -> dict[str, Any]:
    result = model._fitted()
    name = type(model).__name__
    problem = result.problem
    collect_garbage()
    item = {"intercept": problem.intercept, "scale": problem.scale, "terms": problem.columns}
    item["notes"] = getattr(result, "notes", [])
    item["details"] = {key: write_value(getattr(result, key)) for key in DETAILS[name].split()}
    if name != "LocalRegression":
        predictor = model._predicting_form()
        numerators, denominator = over_one_denominator(result.exact)
        divisor = common_divisor([numerators, [denominator]])
        item["numerators"] = [hex(numerator // divisor) for numerator in numerators]
        item["denominator"] = hex(denominator // divisor)
        item["constant"] = write_float(predictor.constant)
        item["products"] = [[term, write_float(b)] for term, b in predictor.products]
        item["curves"] = [
            {
                "centre": write_ratio(curve.centre),
                "exponent": curve.exponent,
                "coefficients": [write_float(b) for b in curve.coefficients],
            }
            for curve in predictor.curves
        ]
    return item


def _read_fit(item: dict[str, Any], model: Any, rows: "Data | None") -> None:
    name = type(model).__name__
    problem = Problem(model._moments, item["intercept"], item["scale"])
    problem.columns = item["terms"]
    details = {key: read_value(item["details"][key]) for key in DETAILS[name].split()}
    if name == "LocalRegression":
        from ..estimators.local import LocalFit
        from ..estimators.smoother import Smoother

        assert rows
        model._result = LocalFit(Smoother(problem, rows), **details)
        return
    denominator = nonzero(int(item["denominator"], 16))
    exact = [Ratio(int(numerator, 16), denominator) for numerator in item["numerators"]]
    model._result = solution = model.result_class(problem, exact)
    for key, value in list(details.items()) + [("notes", item["notes"])]:
        setattr(solution, key, value)
    curves = [
        Curve(
            read_ratio(curve["centre"]),
            bounded(curve["exponent"], 1 << 16),
            [read_float(b) for b in curve["coefficients"]],
        )
        for curve in item["curves"]
    ]
    if (len(curves), len(exact)) != (len(problem.moments.precisions), problem.size):
        raise ValueError("the fit does not match the columns")
    products = [(tuple(map(tuple, term)), read_float(b)) for term, b in item.get("products", [])]
    solution.predictor = Predictor(solution, read_float(item["constant"]), curves, products)
