"""purereg bundle"""

from argparse import ArgumentParser, Namespace

from .bundler import NAMES, bundle
from .output import result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="+", choices=NAMES, metavar="NAME", help="any of " + ", ".join(NAMES)
    )


def run(options: Namespace) -> None:
    result(bundle(options.names))
