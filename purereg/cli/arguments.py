"""The commands and their options."""

from __future__ import annotations

import argparse
from functools import partial

from purereg import __version__
from purereg.runtime import Any

MODELS = ("ols", "ridge", "local", "stagewise", "lasso")


class Parser(argparse.ArgumentParser):
    """Help has a fixed width: measuring the terminal costs a tenth of a small fit's whole run."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=partial(argparse.HelpFormatter, width=88), **settings)


def numbers(text: str) -> list[float]:
    return [float(part) for part in text.split(",")]


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(prog="purereg", description="Exact regression in pure Python.")
    parser.add_argument("--version", action="version", version=f"purereg {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, prog="purereg")

    fit = commands.add_parser("fit", help="fit a model to a table and print it")
    _add_table(fit)
    _add_model(fit)
    _add_level(fit)
    fit.add_argument("--save", metavar="MODEL", help="write the model as JSON")
    fit.add_argument("--report", metavar="HTML", help="write a page with plots and the working")
    fit.add_argument("--json", action="store_true", help="print the result as data")

    predict = commands.add_parser("predict", help="apply a saved model to a table")
    predict.add_argument("model", metavar="MODEL", help="a file written by fit --save")
    _add_file(predict)
    predict.add_argument("--interval", choices=("confidence", "prediction"), help="add its bounds")
    _add_level(predict)

    explain = commands.add_parser("explain", help="show a fit step by step")
    _add_table(explain)
    _add_model(explain)
    explain.add_argument(
        "--query", type=numbers, metavar="A,B", help="a local fit's row, as --query=-1,2"
    )
    explain.add_argument("--format", choices=("text", "markdown"), default="text")

    compare = commands.add_parser("compare", help="cross-validate every method on the same folds")
    _add_table(compare)
    _add_folds(compare)
    compare.add_argument("--json", action="store_true", help="print the result as data")

    export = commands.add_parser("export", help="write a saved model as one function")
    export.add_argument("model", metavar="MODEL", help="a file written by fit --save")
    export.add_argument("--to", choices=("python", "c"), default="python")
    export.add_argument(
        "--precision", choices=("double", "single"), default="double", help="of the C's arithmetic"
    )
    return parser


def _add_file(parser: argparse.ArgumentParser) -> None:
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
    add("--weights", metavar="COLUMN", help="each row's weight")


def _add_table(parser: argparse.ArgumentParser) -> None:
    _add_file(parser)
    add = parser.add_argument
    add("--target", metavar="COLUMN", help="a name, or a position from 1 (default: the last)")
    add("--features", action="append", metavar="A,B", help="columns (default: all the others)")
    add("--categorical", action="append", metavar="A,B", help="columns to treat as categories")
    add("--degree", type=int, metavar="N", help="add each numeric feature's powers up to N")


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", choices=MODELS, default="ols", help="the method (default: ols)")
    add("--no-intercept", action="store_true", help="fit through the origin")
    add("--scale", choices=("std", "variance", "none"), help="what columns are divided by")
    add("--alpha", type=float, help="ridge, lasso: the penalty (default: cross-validated)")
    add("--alphas", type=numbers, metavar="A,B", help="ridge, lasso: penalties to choose from")
    _add_folds(parser)
    add("--bandwidth", type=float, metavar="K", help="local: the width (default: cross-validated)")
    add("--step", type=float, help="stagewise: the size of a move")
    add("--steps", "--n-steps", type=int, metavar="N", help="stagewise: the number of moves")


def _add_folds(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cv", type=int, metavar="FOLDS", help="how many folds (default: 10)")
    parser.add_argument("--seed", type=int, metavar="N", help="for the folds (default: 0)")


def _add_level(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--level", type=float, default=0.95, help="of intervals (default: 0.95)")
