"""Notes and progress, which go to standard error."""

from __future__ import annotations

import os
import sys
import time

from purereg import progress
from purereg.text import printable

ERASE_LINE = "\r\x1b[K"
QUIET_SECONDS = 0.5


def note(*lines: str) -> None:
    for text in lines:
        print(ERASE_LINE * sys.stderr.isatty() + printable(text), file=sys.stderr)


def result(text: str) -> None:
    """Print to standard output, clear of any progress line."""
    if sys.stderr.isatty():
        print(ERASE_LINE, end="", file=sys.stderr, flush=True)
    try:
        print(text, end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
        raise


class Progress:
    """Shows one self-erasing line on a terminal, once the work has taken a while."""

    def __enter__(self) -> None:
        self.next_time = time.monotonic() + QUIET_SECONDS
        self.stage = self.split = ""
        if sys.stderr.isatty():
            progress.listeners.append(self.show)

    def __exit__(self, *_: object) -> None:
        if self.show in progress.listeners:
            progress.listeners.remove(self.show)
            result("")

    def show(self, task: str, done: int, total: int) -> None:
        text = f"{task} {min(100 * done // max(total, 1), 100)}%"
        if task.startswith("comparing"):  # its steps report too, so keep it in view
            self.stage, self.split, text = f"{task} ({done + 1} of {total}): ", "", ""
        elif task == "cross-validating" and self.stage:
            self.split, text = f"{done} of {total} splits done, ", ""
        if time.monotonic() >= self.next_time:
            self.next_time = time.monotonic() + 0.1
            print(ERASE_LINE + self.stage + self.split + text, end="", file=sys.stderr, flush=True)
