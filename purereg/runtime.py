"""All that differs between interpreters, so that no other module has to ask."""

import gc
import math
import sys

TYPE_CHECKING = False
MICROPYTHON = sys.implementation.name in ("micropython", "circuitpython")
SMALL_HEAP = MICROPYTHON
DICTS_KEEP_ORDER = not MICROPYTHON
DIVISION_ROUNDS_RIGHT = not MICROPYTHON  # that of one long int by another
FLOATS_CAN_BE_SUBCLASSED = not MICROPYTHON  # there such a float cannot be formatted

# MicroPython has no typing module, and on CPython importing it takes longer than a small fit.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any as Any

    Floats = list[float]
    Integers = list[int]
    IntegerMatrix = list[list[int]]
else:
    Any = Floats = Integers = IntegerMatrix = object

# Floats have 53 bits on a computer, and 24 or 22 on most boards, so the width is measured.
FLOAT_BITS = 1
while 1.0 + math.ldexp(1.0, -FLOAT_BITS) > 1.0:
    FLOAT_BITS += 1
MAX_EXPONENT = 1024 if FLOAT_BITS > 24 else 128
INFINITY = float("inf")

if TYPE_CHECKING or not MICROPYTHON:
    from operator import add as add, sub as sub
else:
    add = lambda a, b: a + b  # noqa: E731
    sub = lambda a, b: a - b  # noqa: E731

if TYPE_CHECKING or not MICROPYTHON:
    from math import gcd as gcd
    from operator import mul as mul

    bit_length = int.bit_length
    float_ratio = float.as_integer_ratio
else:
    mul = lambda a, b: a * b  # noqa: E731

    def gcd(a, b):
        while b:
            a, b = b, a % b
        return abs(a)

    def bit_length(number):
        number = abs(number)
        length = 1 if number else 0
        for places in (1024, 128, 16, 4, 1):
            while number >> places:
                number >>= places
                length += places
        return length

    def float_ratio(number):
        fraction, exponent = math.frexp(number)
        mantissa = int(math.ldexp(fraction, FLOAT_BITS))
        shift = FLOAT_BITS - exponent
        while shift > 0 and not mantissa & 1:
            mantissa = mantissa >> 1
            shift = shift - 1
        return (mantissa, 1 << shift) if shift > 0 else (mantissa << -shift, 1)


def collect_garbage() -> None:
    """MicroPython never moves an object, so one made amid garbage splits the free memory."""
    if MICROPYTHON:
        gc.collect()


def packed(parts: int, function: "Callable[..., Any]", *arguments: object) -> Any:
    """Call a function whose result lasts, so that it leaves the free memory in one piece.

    MicroPython collects each time one of so many parts of that memory is used, and not only when
    all of it is. So what lasts stays in the first parts.
    """
    if not hasattr(gc, "threshold"):
        return function(*arguments)
    before = gc.threshold()
    gc.threshold(max(2048, gc.mem_free() // parts))  # type: ignore[attr-defined]
    try:
        return function(*arguments)
    finally:
        gc.threshold(before)
