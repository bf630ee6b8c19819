"""A file or a pipe as lines and records that can be read more than once, in bounded memory."""

from __future__ import annotations

import csv
import io
import os
import sys
from itertools import accumulate, chain, islice

from purereg.errors import DataError
from purereg.runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Generator, Iterable, Iterator, Sequence
    from typing import IO, Union

    Path = Union[str, os.PathLike[str]]
    Records = tuple[Sequence[int], list[list[str]]]  # line numbers, and the cells that start there

MAX_LINE = 1_000_000  # characters
CHUNK = 1 << 16
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Source:
    def __init__(self, path: Path, encoding: str) -> None:
        try:
            is_utf8 = "é".encode(encoding, "replace") == "é".encode()
        except LookupError:
            raise DataError(f"--encoding {encoding} is unknown. Try cp1252 or utf-16.") from None
        self.encoding = "utf-8-sig" if is_utf8 else encoding
        self.name = "standard input" if path == "-" else os.fspath(path)
        self.file: IO[bytes] = sys.stdin.buffer if path == "-" else open(path, "rb")  # noqa: SIM115
        if path == "-":
            self.file = _spool(self.file)
        elif not os.path.isfile(path):
            with self.file as pipe:
                self.file = _spool(pipe)
        self.size = self.file.seek(0, os.SEEK_END)
        self.position = 0

    def chunks(self) -> Generator[list[str], None, None]:
        """All the lines from the start, some at a time. One pass runs at a time."""
        descriptor, count = self.file.fileno(), 0
        os.lseek(descriptor, 0, os.SEEK_SET)
        with open(descriptor, encoding=self.encoding, closefd=False) as text:
            if text.buffer.peek(4).startswith(WORKBOOK_MAGIC):  # type: ignore[attr-defined]
                raise DataError(f"{self.name} is a workbook or an archive. Please save it as CSV.")
            try:
                while chunk := text.read(CHUNK) + text.readline(MAX_LINE + 1):
                    if "\0" in chunk:
                        raise UnicodeError
                    if not chunk.isascii():  # so that é is one level however it was typed
                        from unicodedata import normalize

                        chunk = normalize("NFC", chunk)
                    lines = io.StringIO(chunk).readlines()
                    count += len(lines)
                    if len(lines[-1].rstrip("\n")) > MAX_LINE:
                        raise DataError(
                            f"line {count} is longer than the limit of {MAX_LINE:,} characters. "
                            "Give a text table with one row on each line."
                        )
                    self.position = os.lseek(descriptor, 0, os.SEEK_CUR)
                    yield lines
            except UnicodeError:
                raise DataError(
                    f"{self.name} is not {self.encoding.replace('-sig', '').upper()} text. Text is "
                    "read as UTF-8 unless --encoding says otherwise: try --encoding cp1252 or "
                    "--encoding utf-16, or save it as CSV in UTF-8."
                ) from None


def _spool(pipe: IO[bytes]) -> IO[bytes]:
    """A copy of the pipe on disk. It ends early at a line that is sure to be refused."""
    from tempfile import TemporaryFile

    copy = TemporaryFile()  # noqa: SIM115
    unbroken = 0
    while unbroken <= 5 * MAX_LINE and (chunk := pipe.read(CHUNK)):
        copy.write(chunk)
        unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
    return copy


def split(lines: Iterable[str], separator: str, size: int, skip: int = 0) -> Iterator[Records]:
    """The records after the first `skip` lines, `size` at a time. The last one of all is empty."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    # The added blank line shows an unclosed quote, which would swallow it.
    lines = chain(islice(lines, skip, None), ["\n"])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = skip + 1
    try:
        while rows := list(islice(reader, size)):
            end = skip + reader.line_num + 1
            numbers: Sequence[int] = range(start, end)
            if len(numbers) != len(rows):
                heights = (1 + "".join(row).count("\n") for row in rows[:-1])
                numbers = list(accumulate(heights, initial=start))
            start, last_line, last_row = end, numbers[-1], rows[-1]
            yield numbers, rows
    except csv.Error:
        raise DataError(
            f"the cell that reaches line {skip + reader.line_num} is longer than the limit of "
            f"{csv.field_size_limit():,} characters. Look for a quote that is never closed."
        ) from None
    if last_row:
        raise DataError(f"line {last_line} opens a quote that is never closed. Close or remove it.")
