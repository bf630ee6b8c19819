"""Runs a command, and turns whatever stops it into a message and an exit code."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module

from purereg.cli.arguments import build_parser
from purereg.cli.terminal import Progress, note
from purereg.errors import PureregError


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    try:
        with Progress():
            import_module("purereg.cli." + options.command).run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # nothing more to flush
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
