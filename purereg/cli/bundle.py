"""purereg bundle"""

from argparse import ArgumentParser, Namespace

from .bundler import CONTENTS, bundle
from .output import result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="+", choices=CONTENTS, metavar="NAME", help="any of " + ", ".join(CONTENTS)
    )


def run(options: Namespace) -> None:
    result(bundle(options.names))
