"""purereg export"""

from argparse import ArgumentParser, Namespace

from ..show.code import LANGUAGES, PRECISIONS, export
from . import arguments, inputs
from .output import result


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    add = parser.add_argument
    add("--to", choices=LANGUAGES, default="python")
    add("--precision", choices=PRECISIONS, default="double", help="of the C's arithmetic")
    add("--name", default="predict", help="of the function (default: predict)")


def run(options: Namespace) -> None:
    result(export(inputs.load_model(options.model), options.to, options.precision, options.name))
