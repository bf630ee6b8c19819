"""purereg explain"""

from argparse import ArgumentParser, Namespace

from ..errors import DataError, listing
from ..show.explain import explain
from ..show.formats import FORMATS
from . import arguments, inputs
from .output import result


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_table(parser)
    arguments.add_model(parser)
    add = parser.add_argument
    add("--query", type=arguments.numbers, metavar="A,B", help="a local fit's row, as --query=-1,2")
    add("--format", choices=FORMATS, default="text")
    add("--brief", action="store_true", help="only the equations, the steps and the answer")


def run(options: Namespace) -> None:
    model = inputs.build_model(options)
    if options.query and options.model != "local":
        raise DataError("--query is for local fits. Add --model local, or drop it.")
    table = inputs.whole_table(options)
    if options.query and len(options.query) != len(table.names):
        raise DataError(f"--query needs one value for each of: {listing(table.names)}.")
    inputs.with_degrees(model, options, table.data.schema)
    rows = (table.X, table.y, table.weights)
    working = explain(model, *rows, query=options.query, format=options.format, brief=options.brief)
    result(working + "\n")
