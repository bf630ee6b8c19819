"""purereg explain"""

from argparse import ArgumentParser, Namespace

from ..errors import DataError, listing
from ..show.explain import explain
from . import arguments
from .output import result


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_table(parser)
    arguments.add_model(parser)
    add = parser.add_argument
    add("--query", type=arguments.numbers, metavar="A,B", help="a local fit's row, as --query=-1,2")
    add("--format", choices=("text", "markdown", "latex"), default="text")


def run(options: Namespace) -> None:
    model = arguments.build_model(options)
    if options.query and options.model != "local":
        raise DataError("--query is for local fits. Add --model local, or drop it.")
    table = arguments.whole_table(options)
    if options.query and len(options.query) != len(table.names):
        raise DataError(f"--query needs one value for each of: {listing(table.names)}.")
    arguments.with_degrees(model, options, table)
    result(explain(model, table.X, table.y, table.weights, options.query, options.format) + "\n")
