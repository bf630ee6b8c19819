"""purereg show"""

from argparse import ArgumentParser, Namespace

from purereg.cli import arguments
from purereg.cli.files import load_model
from purereg.cli.terminal import result


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    arguments.add_level(parser)


def run(options: Namespace) -> None:
    result(f"{load_model(options.model).summary(options.level)}\n")
