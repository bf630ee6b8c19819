"""purereg compare"""

from argparse import Namespace

from purereg.cli.files import as_json
from purereg.cli.options import degrees, whole_table
from purereg.cli.terminal import result
from purereg.models.compare import compare


def run(options: Namespace) -> None:
    table = whole_table(options)
    folds, degree = 10 if options.cv is None else options.cv, degrees(options.degree, table)
    comparison = compare(table.X, table.y, folds, table.weights, options.seed or 0, degree)
    data = {"methods": comparison.rows, "splits": comparison.splits, "notes": comparison.notes}
    result(as_json(data) if options.json else f"{comparison}\n")
