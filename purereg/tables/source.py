"""A file or a pipe as lines and records that can be read more than once, in bounded memory."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ..errors import DataError
from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import IO

    from .options import Path

Records = tuple[Sequence[int], list[list[str]]]  # line numbers, and the cells that start there

MAX_LINE = 1_000_000  # characters
CHUNK = 1 << 16
SKIPPED_LINE = "# \n"  # as a comment, it keeps the later lines' numbers
# A line such as "#1001,2,3" may be a row, and one that starts with #N/A or #REF! is.
COMMENT = r"\s*(```|#[ #]|#(?!N/A|DIV/0|[A-Z]+[!?]|.*[{separator}][ \"+.−-]*\d))"


def open_bytes(path: Path) -> IO[bytes]:
    """The file, or a copy of it if it is a pipe."""
    if path == "-":
        if sys.stdin is None:
            raise DataError("standard input is closed. Name a file, or pipe one in.")
        return _copy_of(sys.stdin.buffer)
    if os.path.isfile(path):
        return open(path, "rb")
    with open(path, "rb") as pipe:
        return _copy_of(pipe)


def _copy_of(pipe: IO[bytes]) -> IO[bytes]:
    """A copy on disk, which can be read more than once."""
    from shutil import copyfileobj
    from tempfile import TemporaryFile

    copy = TemporaryFile()  # noqa: SIM115
    copyfileobj(pipe, copy)
    return copy


class Source:
    """The text of an open file. `position` is how many of its `size` bytes a pass has read."""

    def __init__(self, file: IO[bytes], name: str, encoding: str, skipped: list[range]) -> None:
        try:
            self._is_utf8 = "é".encode(encoding, "replace") == "é".encode()
        except (LookupError, ValueError):
            raise DataError(f"--encoding {encoding} is no file encoding. Try cp1252.") from None
        self._name = name
        self._encoding = encoding
        self._skipped = skipped
        self._descriptor = file.fileno()
        self.size = file.seek(0, os.SEEK_END)
        self.position = 0

    def lines(self) -> Iterator[str]:
        """All the lines from the start. One pass runs at a time."""
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[list[str]]:
        count = 0
        for chunk in self._chunks():
            lines = io.StringIO(chunk).readlines()
            for skipped in self._skipped:
                span = slice(max(skipped.start - count, 0), max(skipped.stop - count, 0))
                lines[span] = [SKIPPED_LINE] * len(lines[span])
            count += len(lines)
            if len(lines[-1].rstrip("\n")) > MAX_LINE:
                raise DataError(f"line {count} is longer than {MAX_LINE:,} characters.")
            yield lines

    def _chunks(self) -> Iterator[str]:
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        encoding = "utf-8-sig" if self._is_utf8 else self._encoding
        try:
            with open(self._descriptor, encoding=encoding, closefd=False) as text:
                for chunk in iter(lambda: text.read(CHUNK) + text.readline(MAX_LINE + 1), ""):
                    if b"\0" in chunk.encode():  # which also refuses a lone surrogate
                        raise UnicodeError
                    self.position = os.lseek(self._descriptor, 0, os.SEEK_CUR)
                    yield chunk
        except UnicodeError:
            remedy = "For a workbook, save it as CSV. For text, try --encoding cp1252 or utf-16."
            problem = f"{self._name} is not {self._encoding.upper()} text"
            raise DataError(f"{problem}. {remedy}") from None


def split(
    text: Iterable[str], separator: str, size: int, start: int = 1, strict: bool = True
) -> Iterator[Records]:
    """The records from line `start` on, about `size` lines at a time."""
    comment = re.compile(COMMENT.format(separator=separator))
    lines: Iterator[str] = islice(text, start - 1, None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    for batch in iter(lambda: list(islice(lines, size)), []):
        # A quoted cell may run on past the end of the batch.
        runs_on = chain(batch, lines)
        reader = csv.reader(runs_on, delimiter=separator, skipinitialspace=True, strict=strict)
        whole = "".join(batch)
        line = 0
        records: dict[int, list[str]] = {}
        try:
            if not any(mark in whole for mark in '"#`'):
                yield range(start, start + len(batch)), list(islice(reader, len(batch)))
            while reader.line_num < len(batch):
                i = reader.line_num  # the reader has yet to take batch[i]
                line = start + i
                if comment.match(batch[i]):
                    batch[i] = "\n"  # so that a stray quote in it opens no cell
                    next(reader)
                    continue
                if '" ' in batch[i]:
                    batch[i] = _without_spaces_after_quotes(batch[i], separator)
                records[line] = next(reader)
        except csv.Error as error:
            line = line or start + reader.line_num - 1
            problem = f"has a misplaced or unclosed quote, or too long a cell ({error})"
            raise DataError(f"line {line} {problem}. Correct it, or pass --skip {line}") from None
        if records:
            yield list(records), list(records.values())
        start += reader.line_num


def _without_spaces_after_quotes(line: str, separator: str) -> str:
    """`csv` would take them for text."""
    return re.sub(rf'("[^"]*")( +(?=[{separator}\n]))?', r"\1", line)
