"""From command-line options to a table and a model."""

from __future__ import annotations

from argparse import Namespace

import purereg
from purereg.cli.terminal import note
from purereg.errors import DataError, whole
from purereg.inputs.data import MAX_DEGREE
from purereg.inputs.named import indicators
from purereg.runtime import Any
from purereg.tables import read_table

# For each option, the model's parameter.
PARAMETERS = {
    "degree": "degree",
    "scale": "scale",
    "alpha": "alpha",
    "alphas": "alphas",
    "cv": "cv",
    "seed": "random_state",
    "bandwidth": "bandwidth",
    "step": "step",
    "steps": "n_steps",
}
FILE_OPTIONS = (
    "encoding",
    "separator",
    "decimal",
    "exclude",
    "missing",
    "skip",
    "date_format",
    "exact",
)
LIMITS = {"degree": (1, MAX_DEGREE), "cv": (2, None), "seed": (0, None), "steps": (1, None)}
CLASSES = {
    "ols": "LinearRegression",
    "ridge": "Ridge",
    "lasso": "Lasso",
    "local": "LocalRegression",
    "stagewise": "ForwardStagewise",
}


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """These options as keywords. The values of a repeated option add up."""
    values = {name: getattr(options, name) for name in names}
    return {name: ",".join(v) if isinstance(v, list) else v for name, v in values.items()}


def file_options(options: Namespace) -> dict[str, Any]:
    return {**given(options, *FILE_OPTIONS), "header": options.header and options.header == "yes"}


def table_options(options: Namespace) -> dict[str, Any]:
    for option, limits in LIMITS.items():  # before any reading, and under the option's own name
        if getattr(options, option, None) is not None:
            whole(getattr(options, option), "--" + option, *limits)
    formula, *more = options.formula or [None]
    if more and options.command != "compare":
        raise DataError("only compare takes --formula several times. Give it once.")
    columns = given(options, "target", "features", "weights", "categorical")
    return file_options(options) | columns | {"formula": formula}


def whole_table(options: Namespace) -> Any:
    table = read_table(options.file, **table_options(options))
    note(*table.notes)
    return table


def build_model(options: Namespace) -> Any:
    is_penalised = options.model in ("ridge", "lasso")
    name = CLASSES[options.model] + "CV" * (is_penalised and options.alpha is None)
    model = getattr(purereg, name)(fit_intercept=not options.no_intercept)
    if is_penalised:
        model.scale = "std"  # files mix units
    for option, parameter in PARAMETERS.items():
        value = getattr(options, option)
        if value is not None:
            if parameter not in model.parameters:
                is_search = is_penalised and option in ("alphas", "cv", "seed")
                other = "--alpha" if is_search else f"--model {options.model}"
                raise DataError(f"--{option} does not go with {other}. Drop one of them.")
            setattr(model, parameter, None if value == "none" else value)
    return model


def degrees(degree: int | None, table: Any) -> int | list[int]:
    """An indicator is its own square, so only numeric features get powers."""
    if degree is None or not table.categories:
        return 1 if degree is None else degree
    coded = indicators(table.categories)
    return [1 if name in coded else degree for name in table.names]


def with_degrees(model: Any, options: Namespace, table: Any) -> None:
    if options.degree is not None:
        model.degree = degrees(options.degree, table)
