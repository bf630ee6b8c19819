"""The table and the model that a command's options describe."""

from __future__ import annotations

import sys
from argparse import Namespace

from ..errors import DataError, whole
from ..models.data.columns import CategoryColumn
from ..models.data.schema import MAX_DEGREE, Schema
from ..models.estimators.catalogue import model_for
from ..models.estimators.model import Model
from ..runtime import TYPE_CHECKING
from .arguments import PARAMETERS, SETTINGS
from .output import note, read_if_kind

if TYPE_CHECKING:
    from ..tables.options import FileOptions, TableOptions
    from ..tables.table import Table

    class Options(TableOptions, total=False):
        target: str | None
        features: str | None
        weights: str | None


LIMITS = {"degree": (1, MAX_DEGREE), "cv": (2, None), "seed": (0, None), "steps": (1, None)}


def file_options(options: Namespace) -> FileOptions:
    return {
        "encoding": options.encoding,
        "separator": options.separator,
        "decimal": options.decimal,
        "header": None if options.header is None else options.header == "yes",
        "skip": joined(options.skip),
        "exclude": joined(options.exclude),
        "missing": joined(options.missing),
        "date_format": options.date_format,
        "exact": options.exact,
    }


def table_options(options: Namespace) -> Options:
    """The keywords of `open_table`."""
    for option, limits in LIMITS.items():  # before any reading, and under the option's own name
        if getattr(options, option, None) is not None:
            whole(getattr(options, option), "--" + option, *limits)
    formula, *more = options.formula or [None]
    if more and options.command != "compare":
        raise DataError("only compare takes --formula several times. Give it once.")
    return {
        **file_options(options),
        "target": options.target,
        "features": joined(options.features),
        "weights": options.weights,
        "categorical": joined(options.categorical),
        "formula": formula,
    }


def joined(values: list[str] | None) -> str | None:
    """The values of a repeated option add up."""
    return None if values is None else ",".join(values)


def whole_table(options: Namespace) -> Table:
    from ..tables import read_table

    table = read_table(options.file, **table_options(options))
    note(*table.notes)
    return table


def load_model(path: str) -> Model:
    from ..models.estimators.saving import loads

    if path == "-" and sys.stdin is None:
        raise DataError("standard input is closed. Name a file, or pipe one in.")
    content = read_if_kind(path, "model")
    if content is None:
        raise DataError(f"{path} is no purereg model, or is cut short. Make one with fit --save.")
    try:
        return loads(content)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def build_model(options: Namespace) -> Model:
    model = model_for(options.model, is_tuned=options.alpha is None)
    model.set_params(fit_intercept=not options.no_intercept)
    if "alpha" in model.parameters:  # files mix units, so penalties are scaled
        model.set_params(scale="std")
    for option in SETTINGS:
        parameter = PARAMETERS.get(option, option)
        value = getattr(options, option)
        if value is None:
            continue
        if parameter not in model.parameters:
            is_search = parameter in model_for(options.model, is_tuned=True).parameters
            other = "--alpha" if is_search else f"--model {options.model}"
            raise DataError(f"--{option} does not go with {other}. Drop one of them.")
        model.set_params(**{parameter: None if value == "none" else value})
    return model


def degrees(degree: int | None, schema: Schema) -> int | list[int]:
    """An indicator is its own square, so only numeric features get powers."""
    if degree is None:
        return 1
    if schema.formula or not schema.categories():
        return degree
    each = []
    for column in schema.columns:
        each += [1 if isinstance(column, CategoryColumn) else degree] * len(column.features)
    return each


def with_degrees(model: Model, options: Namespace, schema: Schema) -> None:
    if options.degree is not None:
        model.set_params(degree=degrees(options.degree, schema))
