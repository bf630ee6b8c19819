"""The options that several commands share, and the table and the model that they describe."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

import purereg

from ..errors import DataError, whole
from ..inputs.chosen import chosen
from ..inputs.data import MAX_DEGREE
from ..inputs.named import indicators
from ..runtime import Any
from .output import note, read_if_kind

# The options that set a model's parameter. It has the same name, unless it is listed below.
SETTINGS = ("degree", "scale", "alpha", "alphas", "cv", "seed", "bandwidth", "step", "steps")
PARAMETERS = {"seed": "random_state", "steps": "n_steps"}
LIMITS = {"degree": (1, MAX_DEGREE), "cv": (2, None), "seed": (0, None), "steps": (1, None)}
CLASSES = {
    "ols": "LinearRegression",
    "ridge": "Ridge",
    "local": "LocalRegression",
    "stagewise": "ForwardStagewise",
    "lasso": "Lasso",
}


def numbers(text: str) -> list[float]:
    return [float(part) for part in text.split(",")]


def bandwidth(text: str) -> float:
    """A number in the data's units, or with `sd` after it, in standard deviations."""
    return chosen(float(text.removesuffix("sd")), "std" if text.endswith("sd") else None)


def add_file(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV or other delimited file; - for standard input")
    add("--encoding", default="utf-8", help="of the file (default: utf-8)")
    add("--separator", metavar="MARK", help="',', ';', '|', tab or space (default: detected)")
    add("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',' (default: detected)")
    add("--header", choices=("yes", "no"), help="whether the file has one (default: detected)")
    add("--exclude", action="append", metavar="A,B", help="columns to leave out")
    add("--missing", action="append", metavar="CODES", help="as in --missing=-999,n.d. or none")
    add("--skip", action="append", metavar="LINES", help="lines to pass over, as in 1,3-5")
    add("--date-format", metavar="PATTERN", help="of dates, as in %%d/%%m/%%Y (default: detected)")
    add("--exact", action="store_true", help="read decimals as typed, not as the nearest floats")
    add(
        "--weights",
        metavar="COLUMN",
        help="each row's weight: a column, or arithmetic such as 1/x^2",
    )


def add_table(parser: ArgumentParser) -> None:
    add_file(parser)
    add = parser.add_argument
    add("--target", metavar="COLUMN", help="a name, or a position from 1 (default: the last)")
    add("--formula", action="append", metavar="TEXT", help="the model, as in 'y ~ a * log(b)'")
    add("--features", action="append", metavar="A,B", help="columns (default: all the others)")
    add("--categorical", action="append", metavar="A,B", help="columns to treat as categories")
    add("--degree", type=int, metavar="N", help="add each numeric feature's powers up to N")


def add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", choices=CLASSES, default="ols", help="the method (default: ols)")
    add("--no-intercept", action="store_true", help="fit through the origin")
    add("--scale", choices=("std", "variance", "none"), help="what columns are divided by")
    add("--alpha", type=float, help="ridge, lasso: the penalty (default: cross-validated)")
    add("--alphas", type=numbers, metavar="A,B", help="ridge, lasso: penalties to choose from")
    add_folds(parser)
    add(
        "--bandwidth",
        type=bandwidth,
        metavar="K",
        help="local: the width (default: cross-validated)",
    )
    add("--step", type=float, help="stagewise: the size of a move")
    add("--steps", "--n-steps", type=int, metavar="N", help="stagewise: the number of moves")


def add_folds(parser: ArgumentParser) -> None:
    parser.add_argument("--cv", type=int, metavar="FOLDS", help="how many folds (default: 10)")
    parser.add_argument("--seed", type=int, metavar="N", help="for the folds (default: 0)")


def add_level(parser: ArgumentParser) -> None:
    parser.add_argument("--level", type=float, default=0.95, help="of intervals (default: 0.95)")


def add_saved_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file written by fit --save")


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """These options as keywords. The values of a repeated option add up."""
    values = {name: getattr(options, name) for name in names}
    return {name: ",".join(v) if isinstance(v, list) else v for name, v in values.items()}


def file_options(options: Namespace) -> dict[str, Any]:
    notation = given(options, "encoding", "separator", "decimal", "date_format", "exact")
    left_out = given(options, "exclude", "missing", "skip")
    return notation | left_out | {"header": options.header and options.header == "yes"}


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
    from ..tables import read_table

    table = read_table(options.file, **table_options(options))
    note(*table.notes)
    return table


def load_model(path: str) -> Any:
    from ..storage.models import loads

    if path == "-" and sys.stdin is None:
        raise DataError("standard input is closed. Name a file, or pipe one in.")
    content = read_if_kind(path, "model")
    if content is None:
        raise DataError(f"{path} is no purereg model, or is cut short. Make one with fit --save.")
    try:
        return loads(content)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def build_model(options: Namespace) -> Any:
    is_penalised = options.model in ("ridge", "lasso")
    name = CLASSES[options.model] + "CV" * (is_penalised and options.alpha is None)
    model = getattr(purereg, name)(fit_intercept=not options.no_intercept)
    if is_penalised:
        model.scale = "std"  # files mix units
    for option in SETTINGS:
        parameter = PARAMETERS.get(option, option)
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
