"""Exact numbers in JSON, written the same on every interpreter.

Decimal text does not survive MicroPython's float parser, and CPython limits the length of decimal
integers. So numbers are written in hexadecimal.
"""

import json

from ..data.chosen import chosen
from ..errors import is_sequence
from ..exact import Ratio, ratio
from ..memory import collect_garbage
from ..runtime import INFINITY, Any, bit_length

MOST_EXPONENT = 1100  # past any float's


def write_float(value: float) -> str:
    """mantissa·2^exponent as C writes it: 0.375 is "0x3p-3"."""
    if abs(value) == INFINITY:
        return "inf" if value > 0 else "-inf"
    numerator, denominator = ratio(value)
    zeros = max(bit_length(numerator & -numerator) - 1, 0)
    exponent = zeros + 1 - bit_length(denominator) if numerator else 0
    return hex(numerator >> zeros) + "p" + str(exponent)


def read_float(text: str) -> float:
    if text in ("inf", "-inf"):
        return float(text)
    mantissa, exponent = text.split("p")
    return (Ratio.power_of_two(bounded(int(exponent), MOST_EXPONENT)) * int(mantissa, 16)).rounded()


def write_ratio(value: Any) -> str:
    return "/".join(map(hex, ratio(Ratio.of(value).reduced())))


def read_ratio(text: str) -> Ratio:
    numerator, denominator = [int(part, 16) for part in text.split("/")]
    return Ratio(numerator, nonzero(denominator))


def write_value(value: Any) -> Any:
    """A setting or a datum of any numeric type, or nested lists or dicts of them."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, float):
        scale = getattr(value, "scale", None)
        return (
            {"float": write_float(value), "scale": scale}
            if scale
            else {"float": write_float(value)}
        )
    if isinstance(value, int):
        return value if abs(value) < 1 << 30 else {"int": hex(value)}
    if hasattr(value, "tolist") and type(value.tolist()) is not type(value):  # not a long double
        return write_value(value.tolist())
    if is_sequence(value):
        if len(value) > 2 and set(map(type, value)) == {float}:  # far smaller on a board
            collect_garbage()
            return {"floats": " ".join(map(write_float, value))}
        return [write_value(item) for item in value]
    return {"ratio": write_ratio(value)}


def read_value(item: Any) -> Any:
    if isinstance(item, list):
        return [read_value(each) for each in item]
    if not isinstance(item, dict):
        return item
    if "floats" in item:
        return [read_float(text) for text in item["floats"].split()]
    if "float" in item:
        value = read_float(item["float"])
        return chosen(value, item["scale"]) if "scale" in item else value
    return int(item["int"], 16) if "int" in item else read_ratio(item["ratio"])


def write_json(item: Any, write: Any, depth: int = 0) -> None:
    """JSON with sorted keys, a line for each key of the outer objects, and no optional spaces.

    It goes to `write` in small pieces, since a board has no room for a copy at each level.
    """
    if isinstance(item, dict):
        start = "\n" + " " * (depth + 1) if depth < 2 else ""
        for i, key in enumerate(sorted(item)):
            write(("," if i else "{") + start)
            write_json(key, write)
            write(":")
            write_json(item[key], write, depth + 1)
        write(start[:-1] + "}" if item else "{}")
    elif isinstance(item, (list, tuple)):
        for i, each in enumerate(item):
            write("," if i else "[")
            write_json(each, write, 2)
        write("]" if item else "[]")
    elif isinstance(item, str):  # the interpreters' own escapes differ
        for mark in '\\"' + "".join([c for c in set(item) if c < " "]):
            item = item.replace(mark, f"\\u{ord(mark):04x}")
        write('"' + item + '"')
    else:
        write(json.dumps(item))


def as_text(item: Any) -> str:
    """Gathered in short lengths, so that a board needs only one long block of memory."""
    lengths = [""]

    def add(text: str) -> None:
        if len(lengths[-1]) > 200:
            collect_garbage()
            lengths.append("")
        lengths[-1] += text

    write_json(item, add)
    return "".join(lengths + ["\n"])


def checksum(item: Any) -> str:
    """The UTF-8 of `write_json`, read as a big-endian integer, modulo the prime 2⁶⁴ − 59."""
    total = 0

    def add(text: str) -> None:
        nonlocal total
        piece = text.encode()
        total = ((total << 8 * len(piece)) + int.from_bytes(piece, "big")) % ((1 << 64) - 59)

    write_json(item, add)
    return hex(total)


def bounded(value: int, most: int) -> int:
    if type(value) is not int or abs(value) > most:
        raise ValueError("a number is out of range")
    return value


def nonzero(denominator: int) -> int:
    if denominator <= 0:
        raise ValueError("a denominator is not positive")
    return denominator
