"""All that differs between interpreters, so that no other module has to ask."""

import math
import sys

TYPE_CHECKING = False
MICROPYTHON = sys.implementation.name == "micropython"

# MicroPython has no typing module, and on CPython importing it takes longer than a small fit.
if TYPE_CHECKING:
    from typing import Any as Any

    Vector = list[float]
    Integers = list[int]
    IntegerMatrix = list[list[int]]
else:
    Any = Vector = Integers = IntegerMatrix = object

# Most boards have 24-bit floats, so the width is measured.
FLOAT_BITS = 1
while 1.0 + math.ldexp(1.0, -FLOAT_BITS) > 1.0:
    FLOAT_BITS += 1
MAX_EXPONENT = 1024 if FLOAT_BITS > 24 else 128
INFINITY = float("inf")

# Rows summed at a time: enough to spread the overhead, few enough for the cache or a board's heap.
BLOCK_ROWS = 16 if MICROPYTHON else 512
# Past this many columns, a longer packed integer costs more than starting another.
COLUMNS_PER_PACK = 4 if MICROPYTHON else 20

if TYPE_CHECKING or not MICROPYTHON:
    from bisect import bisect as bisect
    from itertools import repeat as repeat
    from math import dist as dist, gcd as gcd, isqrt as isqrt
    from operator import add as add, lshift as lshift, mul as mul, sub as sub

    bit_length = int.bit_length
    float_ratio = float.as_integer_ratio
    is_whole = float.is_integer
else:
    add = lambda a, b: a + b  # noqa: E731
    mul = lambda a, b: a * b  # noqa: E731
    sub = lambda a, b: a - b  # noqa: E731
    is_whole = lambda value: not value % 1  # noqa: E731
    lshift = lambda a, b: a << b  # noqa: E731

    def repeat(value):
        while True:
            yield value

    def bisect(keys, key):
        low, high = 0, len(keys)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if key < keys[middle] else (middle + 1, high)
        return low

    def dist(point, other):
        return math.sqrt(sum((a - b) * (a - b) for a, b in zip(point, other)))

    def gcd(a, b):
        while b:
            a, b = b, a % b
        return abs(a)

    def isqrt(number):
        root = 1 << (bit_length(number) + 1) // 2
        while root * root > number:
            root = (root + number // root) // 2
        return root

    def bit_length(number):
        digits = hex(abs(number))
        return 4 * (len(digits) - 3) + int("0122333344444444"[int(digits[2], 16)])

    def float_ratio(number):
        fraction, exponent = math.frexp(number)
        mantissa, shift = int(math.ldexp(fraction, FLOAT_BITS)), FLOAT_BITS - exponent
        zeros = min(bit_length(mantissa & -mantissa) - 1, shift) if mantissa else shift
        return (mantissa >> zeros, 1 << shift - zeros) if shift > 0 else (mantissa << -shift, 1)
