"""Square roots and logarithms of exact numbers, which may lie past the range of floats."""

import math

from ..exact import Number, Ratio
from ..runtime import bit_length

LOG_PLACES = 60


def leading_bits(value: Ratio, bits: int) -> Ratio:
    """The value cut to so many bits, over a power of two."""
    places = bits - value.exponent()
    return Ratio.power_of_two(-places) * value.floor(places)


def sqrt(value: Ratio) -> Ratio:
    """The square root to 128 bits, far past what any float can show."""
    places = 128 - value.exponent() // 2
    return Ratio.power_of_two(-places) * _integer_root(value.floor(2 * places))


def log(value: Ratio) -> float:
    exponent = value.exponent()
    return math.log((value / Ratio.power_of_two(exponent)).rounded()) + exponent * math.log(2)


def fixed_log(number: Number) -> int:
    """2^LOG_PLACES·ln(number). In fixed point, logarithms add up to the same in any order."""
    value = math.log(number) if type(number) is float else log(Ratio.of(number))
    return math.floor(math.ldexp(value, LOG_PLACES))


def _integer_root(number: int) -> int:
    if hasattr(math, "isqrt"):
        return math.isqrt(number)
    root = 1 << (bit_length(number) + 1) // 2
    while root * root > number:  # Newton's method, from above
        root = (root + number // root) // 2
    return root
