"""A file or a pipe as lines and records that can be read more than once, in bounded memory."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, islice

from ..errors import DataError, brief
from ..runtime import Any

Records = tuple[Sequence[int], list[list[str]]]  # line numbers, and the cells that start there

MAX_LINE = 1_000_000  # characters
CHUNK = 1 << 16
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")


class Comment(list[str]):
    """The cells of a line that starts with #, or of a code fence. It may yet prove to be a row."""

    def is_spaced(self) -> bool:
        """Whether it starts as "# a remark" does, and "#1001" does not."""
        return (self[0] + " ").startswith(("# ", "```"))


class Source:
    def __init__(self, path: str | os.PathLike[str], encoding: str, skip: Any) -> None:
        self.skipped = [line_range(part) for part in listed(skip)]
        try:
            is_utf8 = "é".encode(encoding, "replace") == "é".encode()
        except (LookupError, ValueError):
            raise DataError(f"--encoding {encoding} is no file encoding. Try cp1252.") from None
        if path == "-" and sys.stdin is None:
            raise DataError("standard input is closed. Name a file, or pipe one in.")
        self.encoding = "utf-8-sig" if is_utf8 else encoding
        self.name = "standard input" if path == "-" else os.fspath(path)
        if path != "-" and os.path.isfile(path):
            self.file = open(path, "rb")  # noqa: SIM115
        else:
            with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as pipe:
                self.file = _spool(pipe)
        self.size = self.file.seek(0, os.SEEK_END)
        self.position = 0

    def chunks(self) -> Iterator[list[str]]:
        """All the lines from the start, some at a time. One pass runs at a time."""
        descriptor = self.file.fileno()
        count = 0
        os.lseek(descriptor, 0, os.SEEK_SET)
        with open(descriptor, encoding=self.encoding, closefd=False) as text:
            if text.buffer.peek(4).startswith(WORKBOOK_MAGIC):  # type: ignore[attr-defined]
                raise DataError(f"{self.name} is a workbook or an archive. Please save it as CSV.")
            try:
                while chunk := text.read(CHUNK) + text.readline(MAX_LINE + 1):
                    if b"\0" in chunk.encode():  # which also refuses a lone surrogate
                        raise UnicodeError
                    lines = io.StringIO(chunk).readlines()
                    for skipped in self.skipped:  # as comments, they keep their line numbers
                        span = slice(max(skipped.start - count, 0), max(skipped.stop - count, 0))
                        lines[span] = ["# \n"] * len(lines[span])
                    count += len(lines)
                    if len(lines[-1].rstrip("\n")) > MAX_LINE:
                        raise DataError(f"line {count} is longer than {MAX_LINE:,} characters.")
                    self.position = os.lseek(descriptor, 0, os.SEEK_CUR)
                    yield lines
            except UnicodeError:
                encoding = self.encoding.removesuffix("-sig").upper()
                remedy = "Try --encoding cp1252 or --encoding utf-16, or save it as CSV in UTF-8."
                raise DataError(f"{self.name} is not {encoding} text. {remedy}") from None


def listed(option: Any) -> list[str]:
    """The parts of an option that is one value, several values, or text with commas."""
    if isinstance(option, str) or not hasattr(option, "__iter__"):
        option = [] if option is None else str(option).split(",")
    return [text for part in option if (text := str(part).strip())]


def line_range(text: str) -> range:
    """The lines that "3", "3-5" or "3-" names, counted from 0."""
    if match := re.fullmatch(r"(\d{1,15}) *(-?) *(\d{0,15})", text):
        first, dash, last = match.groups()
        lines = range(int(first) - 1, int(last or sys.maxsize) if dash else int(first))
        if lines and lines.start >= 0 and (dash or not last):
            return lines
    raise DataError(f"--skip has {brief(text)}. Give line numbers from 1, as in --skip 1,3-5")


def _spool(pipe: Any) -> Any:
    """A copy of the pipe on disk. It ends early at a line that is sure to be refused."""
    from tempfile import TemporaryFile

    copy = TemporaryFile()  # noqa: SIM115
    unbroken = 0
    while unbroken <= 5 * MAX_LINE and (chunk := pipe.read(CHUNK)):
        copy.write(chunk)
        unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
    return copy


def split(
    text: Iterable[str], separator: str, size: int, start: int = 1, strict: bool = True
) -> Iterator[Records]:
    """The records from line `start` on, about `size` lines at a time."""
    lines: Iterator[str] = islice(text, start - 1, None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    while batch := list(islice(lines, size)):
        # A quoted cell may run on past the end of the batch.
        reader = csv.reader(chain(batch, lines), strict=strict, **dialect)
        whole = "".join(batch)
        line = 0
        records: dict[int, list[str]] = {}
        try:
            if not any(mark in whole for mark in '"#`'):
                yield range(start, start + len(batch)), list(islice(reader, len(batch)))
            while reader.line_num < len(batch):  # the reader has yet to take batch[i]
                i = reader.line_num
                line = start + i
                first = batch[i].lstrip()
                if first.startswith(("#", "```")) and not first.startswith(SPREADSHEET_ERRORS):
                    records[line] = Comment(next(csv.reader([first.rstrip("\n")], **dialect)))
                    batch[i] = "\n"  # so that a stray quote in it opens no cell
                elif '" ' in first:  # `csv` takes spaces after a closing quote for text
                    batch[i] = re.sub(rf'("[^"]*")( +(?=[{separator}\n]))?', r"\1", batch[i])
                records.setdefault(line, next(reader))
        except csv.Error as error:
            line = line or start + reader.line_num - 1
            problem = f"has a misplaced or unclosed quote, or too long a cell ({error})"
            raise DataError(f"line {line} {problem}. Correct it, or pass --skip {line}") from None
        if records:
            yield list(records), list(records.values())
        start += reader.line_num
