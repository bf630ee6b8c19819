"""The options that several commands share."""

from __future__ import annotations

from argparse import ArgumentParser

from ..models.data.chosen import chosen
from ..models.estimators.catalogue import METHOD_NAMES

# The options that set a model's parameter. It has the same name, unless it is listed below.
SETTINGS = ("degree", "scale", "alpha", "alphas", "cv", "seed", "bandwidth", "step", "steps")
PARAMETERS = {"seed": "random_state", "steps": "n_steps"}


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
    add("--model", choices=METHOD_NAMES, default="ols", help="the method (default: ols)")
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
