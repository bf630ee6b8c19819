"""purereg export"""

from argparse import Namespace

from purereg.cli.files import load_model
from purereg.cli.terminal import result
from purereg.render.code import export


def run(options: Namespace) -> None:
    result(export(load_model(options.model), options.to, options.precision))
