"""Runs a command, and turns whatever stops it into a message and an exit code."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys

from .. import __version__
from ..errors import PureregError
from ..runtime import TYPE_CHECKING
from .output import Progress, note

if TYPE_CHECKING:
    from typing import Protocol

    # These imports never run. They show type checkers and PyInstaller what `load_command` loads.
    from . import bundle, check, compare, explain, export, fit, predict, show

    class Command(Protocol):
        def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...
        def run(self, options: argparse.Namespace) -> None: ...

    MODULES: list[Command] = [bundle, check, compare, explain, export, fit, predict, show]

COMMANDS = {
    "fit": "fit a model to a table and print it",
    "predict": "apply a saved model to a table",
    "explain": "show a fit step by step",
    "check": "judge another tool's coefficients or a saved model by the exact fit",
    "show": "print a saved model's summary",
    "compare": "cross-validate every method on the same folds",
    "export": "write a saved model as one function",
    "bundle": "print methods of the reference as one module that needs nothing else",
}


class FixedWidth(argparse.HelpFormatter):
    """Asking the terminal for its width would take longer than a small fit."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=88)


class Colourless(FixedWidth):
    """Serves while options are added. Python 3.14 would load its colours just to check them."""

    def _set_color(self, *arguments: object, **keywords: object) -> None:
        pass


def load_command(name: str) -> Command:
    command: Command = __import__(name, globals(), None, ["run"], 1)
    return command


def parse(arguments: list[str]) -> argparse.Namespace:
    """Only the chosen command is loaded, to keep a small fit quick."""
    version = f"purereg {__version__}"
    if arguments == ["--version"]:  # argparse would load its whole formatter to print this
        print(version)
        raise SystemExit(0)
    about = "Exact regression in pure Python."
    style = Colourless if sys.version_info[:2] == (3, 14) else FixedWidth
    parser = argparse.ArgumentParser("purereg", description=about, formatter_class=style)
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(dest="command", required=True, prog="purereg")
    chosen = [name for name in arguments[:1] if name in COMMANDS]
    for name in chosen or COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name], formatter_class=style)
        if chosen:
            load_command(name).add_arguments(command)
        command.formatter_class = FixedWidth
    parser.formatter_class = FixedWidth
    return parser.parse_args(arguments, argparse.Namespace(typed=["purereg", *arguments]))


def main(arguments: list[str] | None = None) -> int:
    # If the process is ours, spare it some searches for garbage. PyPy has no such controls.
    if arguments is None and hasattr(gc, "freeze"):
        gc.freeze()  # what is loaded so far lasts until the end
        gc.set_threshold(100_000)  # rows hold no cycles
        atexit.register(gc.freeze)  # and so does all that is left when the command is done
    sys.stderr = sys.stderr or io.StringIO()  # it is None if it is closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        if sys.stdout is None:
            raise PureregError(f"standard output is closed. Redirect it to {os.devnull} instead.")
        with Progress():
            load_command(options.command).run(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except PureregError as error:
        note(f"purereg: {error}")
    except OSError as error:
        note(f"purereg: {error.filename or 'input or output'}: {error.strerror or error}")
    except MemoryError:
        note("purereg: out of memory. Use fewer rows or columns.")
    else:
        return 0
    return 1
