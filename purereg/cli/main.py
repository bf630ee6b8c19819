"""Runs a command, and turns whatever stops it into a message and an exit code."""

from __future__ import annotations

import gc
import io
import os
import sys
from importlib import import_module

from purereg.cli.arguments import build_parser
from purereg.cli.terminal import Progress, note
from purereg.errors import PureregError


def main(arguments: list[str] | None = None) -> int:
    if arguments is None:  # the process is ours, so spare it some searches for garbage
        gc.freeze()  # what is loaded so far lasts until the end
        gc.set_threshold(20_000)  # rows hold no cycles
    sys.stderr = sys.stderr or io.StringIO()  # it is None if it is closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    try:
        if sys.stdout is None:
            raise PureregError(f"standard output is closed. Redirect it to {os.devnull} instead.")
        with Progress():
            import_module("purereg.cli." + options.command).run(options)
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
