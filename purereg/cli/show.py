"""purereg show"""

from argparse import ArgumentParser, Namespace

from . import arguments
from .output import result


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    arguments.add_level(parser)


def run(options: Namespace) -> None:
    result(f"{arguments.load_model(options.model).summary(options.level)}\n")
