"""A file of format 1 or 2 as the JSON of format 3. Only such a file loads this module.

Nothing is checked here: the result is read as any other file is. Format 1 is format 2 without
`reading`, `formula` and `guard_bits`.
"""

from ...runtime import Any
from ..data.columns import DAYS, SECONDS, SPAN
from ..data.schema import MAX_DEGREE
from .fields import Record, read_floats, read_value, write_value

METHODS = {
    "LinearRegression": "least squares",
    "Ridge": "ridge",
    "RidgeCV": "ridge",
    "Lasso": "lasso",
    "LassoCV": "lasso",
    "ForwardStagewise": "stagewise",
    "LocalRegression": "local",
}
SCALED_AS_CHOSEN = ("Ridge", "Lasso", "LocalRegression")  # their scale of null is now "auto"


def migrated(old: Any) -> Record:
    try:
        is_local = old["model"] == "LocalRegression"
        return {
            "model": old["model"],
            "parameters": _parameters(old),
            "schema": _schema(old),
            "stream": None if is_local else _stream(old),
            "fit": None if old["fit"] is None else _fit(old),
        }
    except (AttributeError, LookupError, TypeError):
        raise ValueError("a field is missing, or is of the wrong kind") from None


def _parameters(old: Any) -> Record:
    parameters = dict(old["parameters"])
    if old["model"] in SCALED_AS_CHOSEN and parameters["scale"] is None:
        parameters["scale"] = "auto"
    return parameters


def _schema(old: Any) -> Record:
    saved = old["columns"]
    reading = saved.get("reading", {})
    columns = _columns(saved["names"], saved["categories"])
    formula = saved.get("formula")
    degree = old["sums"]["degree"]
    intercept = bool(old["parameters"]["fit_intercept"])
    omits_references = bool(saved["categories"]) and not intercept and not formula
    is_plain = formula == [saved["target"], _powers(saved, columns, degree), False]
    if is_plain and not intercept and "formula" not in reading:
        formula = None  # it was made up, to give the reference level a term
    if formula:
        degree = degree if isinstance(degree, list) and set(degree) == {1} else 1
        intercept = intercept or formula[2]
    return {
        "columns": columns,
        "named": saved["named"],
        "target": saved["target"],
        "formula": formula,
        "reading": {
            "missing": reading.get("missing", []),
            "date_formats": reading.get("date_format", []),
            "weights": reading.get("weights"),
            "formula": reading.get("formula"),
            "exact": reading.get("exact", False),
        },
        "left_out": reading.get("left_out", []),
        "degree": degree,
        "intercept": intercept,
        "omits_references": omits_references,
    }


def _columns(features: list[str], categories: dict[str, list[str]]) -> list[Record]:
    """Old files name only the features, such as "sex=M" and "day (days since 1970)"."""
    sources = {f"{name}={level}": name for name in categories for level in categories[name][1:]}
    columns: list[Record] = []
    taken = set(features) | set(categories)
    for feature in features:
        if feature not in sources:
            columns.append(_number_or_date(feature, taken))
        elif not columns or columns[-1]["name"] != sources[feature]:
            columns.append({"name": sources[feature], "levels": categories[sources[feature]]})
    return columns


def _number_or_date(feature: str, taken: set[str]) -> Record:
    for unit in (DAYS, SECONDS, SPAN):
        ending = f" ({unit})"
        name = feature[: -len(ending)]
        if feature.endswith(ending) and name not in taken:
            taken.add(name)
            return {"name": name, "unit": unit}
    return {"name": feature}


def _powers(saved: Any, columns: list[Record], degree: Any) -> list[object]:
    """The terms of the formula that the columns and their degrees amount to."""
    features = saved["names"]
    degrees = dict(zip(features, degree if isinstance(degree, list) else [degree] * len(features)))
    terms: list[object] = []
    for column in columns:
        name = f"{column['name']} ({column['unit']})" if "unit" in column else column["name"]
        terms.append([name])
        for power in range(2, min(degrees.get(name, 1), MAX_DEGREE) + 1):
            terms.append([["^", name, power]])
    return terms


def _stream(old: Any) -> Record:
    if "folds" not in old:
        return {"folds": 1, "seed": 0, "parts": [[0, _sums(old["sums"])]], "grace": 0}
    parts = [[fold, _sums(sums)] for fold, sums in old["folds"]]
    # Only the settings tell of the fold count and the seed, and they may have changed since.
    folds = max([2] + [fold + 1 for fold, _ in old["folds"]])
    cv = read_value(old["parameters"]["cv"])
    rows = sum([len(s["rows"]["X"]) if "rows" in s else s["count"] for _, s in old["folds"]])
    if rows == len(parts) and type(cv) is int:  # then some folds may have had no row yet
        folds = max(folds, cv)
    seed = read_value(old["parameters"]["random_state"])
    return {
        "folds": write_value(folds),
        "seed": write_value(seed) if type(seed) is int and seed >= 0 else 0,
        "parts": parts,
        "grace": 0,
    }


def _sums(old: Any) -> object:
    sums = {key: old[key] for key in old if key != "degree"}
    if "rows" not in old:
        sums["guard_bits"] = old.get("guard_bits", 0)
    return sums


def _fit(old: Any) -> Record:
    """The curves are dropped, since they follow from the sums and the coefficients."""
    saved = old["fit"]
    fit = {key: saved[key] for key in ("intercept", "scale", "terms")}
    fit["method"] = METHODS[old["model"]]
    fit["details"] = saved["details"] or None
    if fit["method"] == "local":
        fit["rows"] = old["sums"]["rows"]
    else:
        fit["numerators"] = saved["numerators"]
        fit["denominator"] = saved["denominator"]
    if fit["method"] in ("ridge", "lasso"):
        tuning = dict(saved["details"])
        alpha = tuning.pop("alpha")
        if tuning:
            tuning["splits"] = len(read_floats(tuning["errors"][0]))
            tuning["notes"] = saved["notes"]
        fit["details"] = {"alpha": alpha, "tuning": tuning or None}
    return fit
