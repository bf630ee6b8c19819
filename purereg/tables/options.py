"""The options for a file: their types, their values, and their spelling in advice."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from ..errors import DataError, brief
from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from os import PathLike
    from typing import TypedDict, Union

    Path = Union[str, PathLike[str]]  # "-" is standard input
    Selector = Union[str, int]  # a column's name, or its position from 1
    Selectors = Union[Selector, Iterable[Selector], None]
    Listed = Union[str, float, Iterable[Union[str, float]], None]

    class FileOptions(TypedDict, total=False):
        """What every command takes. docs/files.md describes them."""

        encoding: str
        separator: str | None
        decimal: str | None
        header: bool | None
        skip: Listed
        exclude: Selectors
        missing: Listed
        date_format: str | list[str] | None
        exact: bool

    class TableOptions(FileOptions, total=False):
        categorical: Selectors
        formula: str | None


NONE = "none"  # in --missing or --skip: the numbers that look like codes or totals are data
MOST_SPANS = 20  # in advice to skip lines


def listed(option: Listed) -> list[str]:
    """The parts of an option that is one value, several values, or text with commas."""
    if option is None:
        return []
    if isinstance(option, str) or not isinstance(option, Iterable):
        option = str(option).split(",")
    parts = [str(part).strip() for part in option]
    return [part for part in parts if part]


def line_range(text: str) -> range:
    """The lines that "3", "3-5" or "3-" names, counted from 0."""
    first, dash, last = (part.strip() for part in text.partition("-"))
    if not last:
        last = str(sys.maxsize) if dash else first
    are_numbers = all(part.isdecimal() and len(part) < 20 for part in (first, last))
    if not (are_numbers and 1 <= int(first) <= int(last)):
        raise DataError(f"--skip has {brief(text)}. Give line numbers from 1, as in --skip 1,3-5")
    return range(int(first) - 1, int(last))


def advice(option: str, value: str) -> str:
    """An option as it must be typed in a shell."""
    from shlex import quote

    return option + ("=" if value.startswith("-") else " ") + quote(value)


def skip_advice(lines: Iterable[int]) -> str:
    """The option that passes over these lines, which come in order.

    >>> skip_advice([2, 4, 5, 6])
    '--skip 2,4-6'
    """
    spans: list[range] = []
    for line in lines:
        start = spans.pop().start if spans and spans[-1].stop == line else line
        spans.append(range(start, line + 1))
    if len(spans) > MOST_SPANS:
        return "--skip with the numbers of all such lines"
    texts = [f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
    return "--skip " + ",".join(texts)
