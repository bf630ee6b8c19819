"""A whole file: its one spelling as JSON, its checksum and its version."""

import json

from ...errors import DataError
from ...runtime import TYPE_CHECKING, collect_garbage
from .fields import Record, integer, require

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Content = TypeVar("Content")

VERSION = 3
PRIME = (1 << 64) - 59
PIECE_LENGTH = 200  # a board's heap has few long gaps, so text is handled in short pieces


def write_document(content: Record) -> str:
    """The content as a file. The content is used up, to make room on a board for the text."""
    pieces: list[str] = []
    collect_garbage()
    content.update(format="purereg", version=VERSION)
    _spell(content, pieces.append)
    content.clear()
    total = 0
    for piece in pieces:
        total = _with_piece(total, piece)
    pieces[0] = '{\n "checksum":"' + hex(total) + '",' + pieces[0][1:]  # its key sorts first
    pieces.append("\n")
    collect_garbage()
    return "".join(pieces)


def read_document(source: "str | bytes", read: "Callable[[Record], Content]") -> "Content":
    """What `read` makes of the file's content, once that is in the current version."""
    try:
        saved = json.loads(source)
    except (ValueError, TypeError, RuntimeError):
        raise DataError(
            "this is not JSON, so it is no purereg model, or it is damaged or cut short. "
            "Use a file written by dumps or by `purereg fit --save`."
        ) from None
    if not isinstance(saved, dict) or saved.get("format") != "purereg":
        raise DataError(
            "this JSON is no purereg model. Write one with dumps or `purereg fit --save`."
        )
    version = saved.get("version")
    if type(version) is int and version > VERSION:
        raise DataError(
            f"this model has format version {version}, newer than {VERSION}. Upgrade purereg."
        )
    try:
        require(saved.pop("checksum", None) == checksum(saved), "its checksum does not match")
        del saved["format"]
        if integer(saved.pop("version", None), 1, VERSION) < VERSION:
            from .migration import migrated

            saved = migrated(saved)
        collect_garbage()
        return read(saved)
    except (ValueError, RuntimeError) as error:  # the second is from lists nested too deeply
        cause = str(error).split(". ")[0]
    raise DataError(
        f"this model file is damaged or was edited: {cause}. Save it again, or restore a copy."
    )


def checksum(item: Record) -> str:
    """The UTF-8 of its spelling, read as a big-endian integer, modulo the prime 2⁶⁴ − 59."""
    total = 0

    def add(piece: str) -> None:
        nonlocal total
        total = _with_piece(total, piece)

    _spell(item, add)
    return hex(total)


def _with_piece(total: int, piece: str) -> int:
    encoded = piece.encode()
    return ((total << 8 * len(encoded)) + int.from_bytes(encoded, "big")) % PRIME


def _spell(item: Record, take: "Callable[[str], None]") -> None:
    """Hand over the item's JSON, a piece at a time."""
    words: list[str] = []
    length = 0

    def write(word: str) -> None:
        nonlocal length
        if length > PIECE_LENGTH:
            take("".join(words))
            words.clear()
            length = 0
        words.append(word)
        length += len(word)

    _write_json(item, write, 0)
    take("".join(words))


def _write_json(item: object, write: "Callable[[str], None]", depth: int) -> None:
    """JSON with sorted keys, a line for each key of the outer objects, and no optional spaces."""
    if isinstance(item, str):
        write(_quoted(item))
    elif isinstance(item, list):
        mark = "["
        for each in item:
            write(mark)
            _write_json(each, write, 2)
            mark = ","
        write("]" if item else "[]")
    elif isinstance(item, dict):
        indent = "\n" + " " * (depth + 1) if depth < 2 else ""
        mark = "{"
        for key in sorted(item):
            write(mark + indent + _quoted(key) + ":")
            _write_json(item[key], write, depth + 1)
            mark = ","
        write(indent[:-1] + "}" if item else "{}")
    else:
        write(json.dumps(item))


def _quoted(string: str) -> str:
    quoted = json.dumps(string)
    if len(quoted) == len(string) + 2:
        return quoted
    for mark in '\\"':  # the interpreters' own escapes differ
        string = string.replace(mark, f"\\u{ord(mark):04x}")
    for mark in set(string):
        if mark < " " or 0xD800 <= ord(mark) < 0xE000:  # UTF-8 cannot hold the second kind
            string = string.replace(mark, f"\\u{ord(mark):04x}")
    return '"' + string + '"'
