"""purereg explain"""

from argparse import Namespace

from purereg.cli.options import build_model, whole_table, with_degrees
from purereg.cli.terminal import result
from purereg.errors import DataError
from purereg.inputs import listing
from purereg.render.explain import explain


def run(options: Namespace) -> None:
    model = build_model(options)
    if options.query and options.model != "local":
        raise DataError("--query is for local fits. Add --model local, or drop it.")
    table = whole_table(options)
    if options.query and len(options.query) != len(table.names):
        raise DataError(f"--query needs one value for each of: {listing(table.names)}.")
    with_degrees(model, options, table)
    result(explain(model, table.X, table.y, table.weights, options.query, options.format) + "\n")
