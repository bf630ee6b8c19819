"""purereg compare"""

from argparse import ArgumentParser, Namespace

from purereg.cli import arguments
from purereg.cli.files import as_json
from purereg.cli.options import degrees, whole_table
from purereg.cli.terminal import result
from purereg.estimators.compare import compare


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_table(parser)
    arguments.add_folds(parser)
    parser.add_argument("--json", action="store_true", help="print the result as data")


def run(options: Namespace) -> None:
    table = whole_table(options)
    folds, degree = 10 if options.cv is None else options.cv, degrees(options.degree, table)
    comparison = compare(table.X, table.y, folds, table.weights, options.seed or 0, degree)
    data = {"methods": comparison.rows, "splits": comparison.splits, "notes": comparison.notes}
    result(as_json(data) if options.json else f"{comparison}\n")
