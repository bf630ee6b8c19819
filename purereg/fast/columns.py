"""Replaces `exact.over_one_denominator` for a long column of floats.

The power of two that makes the smallest float whole makes all of them whole. Multiplying by a power
of two is exact, so built-ins can convert the column in one sweep without changing any value.
"""

from math import floor, frexp, ldexp

from ..exact import EXACT
from ..runtime import FLOAT_BITS, MAX_EXPONENT, Any, Integers, mul


def scaled_together(numbers: Any, width: int) -> "tuple[Integers, int, int, int, int] | None":
    """The numerators, their denominator, the least and greatest of them, and the precision."""
    kinds = set(map(type, numbers))
    # Floats shorter than 24 bits carry bits that are not theirs.
    if not kinds <= {float, int} or FLOAT_BITS < 24:
        return None
    low = min(numbers)
    high = max(numbers)
    if float not in kinds:
        return list(numbers), 1, low, high, EXACT
    largest = max(-low, high)
    if largest < 1 << width:
        if not (numbers[0] % 1 or numbers[-1] % 1 or low % 1 or high % 1):
            values = list(map(floor, numbers))
            if values == list(numbers):
                return values, 1, floor(low), floor(high), EXACT
    elif len(kinds) > 1:
        return None  # a large int would be rounded on its way through a float
    smallest = low if low > 0 else min(filter(None, map(abs, numbers)))
    places = max(FLOAT_BITS - frexp(smallest)[1], 0)
    if places + max(frexp(largest)[1], 1) > MAX_EXPONENT:
        return None
    scale = ldexp(1.0, places)
    values = list(map(floor, map(mul, numbers, [scale] * len(numbers))))
    return values, 1 << places, floor(low * scale), floor(high * scale), width
