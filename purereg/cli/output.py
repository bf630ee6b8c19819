"""What the commands write: files that are never left half done, results, notes and progress."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from ..errors import DataError
from ..models.progress import listeners
from ..models.text import printable

MOST_BYTES = 1 << 30  # of a model or a report
CHUNK_BYTES = 1 << 20
# How each kind of file that purereg writes begins, and a text that it holds.
SIGNS = {
    "model": (b"{", b'"purereg"'),
    "report": (b"<!DOCTYPE html>", b"<h2>The working</h2>"),
    "residuals": (b"line,fitted,", b"residual,leverage,cooks_distance,studentised"),
}
ERASE_LINE = "\r\x1b[K"
QUIET_SECONDS = 0.5


def read_if_kind(path: str, kind: str) -> bytes | None:
    """The file's content if it is of this kind. Another file, which may be huge, is not read."""
    start, sign = SIGNS[kind]
    with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
        parts = [file.read(64)]
        while start in parts[0] and parts[-1] and len(parts) * CHUNK_BYTES < MOST_BYTES:
            parts.append(file.read(CHUNK_BYTES))
    content = b"".join(parts)
    return content if sign in content else None


def is_same_file(first: str | int, second: str | int) -> bool:
    """Whether two paths or descriptors lead to one regular file. The path - is standard input."""
    first = 0 if first == "-" else first
    both_files = os.path.isfile(first) and os.path.isfile(second)
    return both_files and os.path.samestat(os.stat(first), os.stat(second))


def stream_for(path: str) -> str | int | None:
    """What to append to, if the path is a device, a pipe, or where output is redirected."""
    for descriptor in (1, 2):
        if is_same_file(path, descriptor):
            return descriptor
    is_special = os.path.exists(path) and not os.path.isfile(path)
    return path if is_special or path.startswith(("/dev/fd/", "/proc/")) else None


def check_outputs(source: str, outputs: dict[str, str | None]) -> None:
    """Fail before the work is done. Only an empty file or one of the same kind is replaced."""
    targets = [os.path.realpath(path) for path in outputs.values() if path]
    for kind, path in outputs.items():
        if path is None:
            continue
        target = os.path.realpath(path)
        if is_same_file(source, path) or targets.count(target) > 1:
            raise DataError(f"{path} is named twice, so writing would lose data. Use another name.")
        is_folder = os.path.basename(path) in ("", ".", "..") or os.path.isdir(path)
        if path == "-" or is_folder or not os.path.isdir(os.path.dirname(target)):
            raise DataError(f"cannot write {path!r}. Name a file in a folder that exists.")
        with suppress(FileNotFoundError):
            os.stat(path)  # fails for a name that the system would refuse later
        if os.path.isfile(path) and not stream_for(path):
            if not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
                raise DataError(f"{path} is read-only. Make it writable, or use another name.")
            if os.path.getsize(path) and not read_if_kind(path, kind):
                raise DataError(f"{path} holds no purereg {kind}. Delete it, or use another name.")


def write_all(texts: dict[str, Iterable[str]]) -> None:
    """Write each text, which comes in pieces. No file changes until all are safely written."""
    import signal

    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    stops = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    drafts: dict[str, str] = {}
    try:
        for stop in stops:  # as an exception, it lets the drafts be removed
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
        for path in sorted(texts, key=lambda path: bool(stream_for(path))):  # streams last
            target = os.path.realpath(path)
            place = stream_for(path)
            if not place:
                name = f".purereg-{os.getpid()}-{len(drafts)}.tmp"
                drafts[target] = os.path.join(os.path.dirname(target), name)
            opened = os.dup(place) if isinstance(place, int) else place or drafts[target]
            with open(opened, "a" if place else "x", encoding="utf-8", newline="\n") as file:
                if not place and os.path.exists(target):
                    os.chmod(drafts[target], os.stat(target).st_mode)
                file.writelines(texts[path])
                file.flush()
                if not place:
                    os.fsync(file.fileno())
        for path, draft in drafts.items():
            os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            os.remove(draft)
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


def as_json(value: object) -> str:
    """JSON has no infinity, so an infinite statistic becomes null."""
    import json

    finite = json.loads(json.dumps(value), parse_constant=lambda _: None)
    return json.dumps(finite, indent=2, ensure_ascii=False) + "\n"


def note(*lines: str) -> None:
    for text in lines:
        start = ERASE_LINE if sys.stderr.isatty() else ""
        print(start + printable(text), file=sys.stderr)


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
        self.method = self.stage = ""
        if sys.stderr.isatty():
            listeners.append(self.show)

    def __exit__(self, *_: object) -> None:
        if self.show in listeners:
            listeners.remove(self.show)
            result("")

    def show(self, task: str, done: int, total: int) -> None:
        text = f"{task} {min(100 * done // max(total, 1), 100)}%"
        if task.startswith("comparing"):  # its steps report too, so keep it in view
            self.method = self.stage = f"{task} ({done + 1} of {total})"
            text = ""
        elif task == "cross-validating" and self.stage:
            self.stage = f"{self.method}: {done} of {total} splits done"
            text = ""
        if time.monotonic() >= self.next_time:
            self.next_time = time.monotonic() + 0.1
            line = ", ".join(filter(None, [self.stage, text]))
            print(ERASE_LINE + line, end="", file=sys.stderr, flush=True)
