"""purereg show"""

from argparse import ArgumentParser, Namespace

from . import arguments, inputs
from .output import result


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    arguments.add_level(parser)


def run(options: Namespace) -> None:
    result(f"{inputs.load_model(options.model).summary(options.level)}\n")
