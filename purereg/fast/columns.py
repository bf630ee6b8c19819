"""Replaces `exact.over_one_denominator` for a long column of floats.

The power of two that makes the smallest float whole makes all of them whole. Multiplying by a power
of two is exact, so built-ins can convert the column in one sweep without changing any value.
"""

from math import floor, frexp, ldexp

from ..exact import EXACT
from ..runtime import FLOAT_BITS, MAX_EXPONENT, TYPE_CHECKING, Integers, mul

if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import TypeGuard


def scaled_together(
    numbers: "Sequence[object]", width: int
) -> "tuple[Integers, int, int, int, int] | None":
    """The numerators, their denominator, the least and greatest of them, and the precision.

    `width` is the bits of the floats among the numbers. Only floats and ints are taken.
    """
    kinds = set(map(type, numbers))
    # Floats shorter than 24 bits carry bits that are not theirs.
    if not _are_floats_or_ints(numbers, kinds) or FLOAT_BITS < 24:
        return None
    low = min(numbers)
    high = max(numbers)
    if _are_ints(numbers, kinds):
        return list(numbers), 1, int(low), int(high), EXACT
    largest = max(-low, high)
    if largest >= 1 << width and int in kinds:
        return None  # a large int would be rounded on its way through a float
    # Four values are enough to show that most columns are not whole.
    if largest < 1 << width and not (numbers[0] % 1 or numbers[-1] % 1 or low % 1 or high % 1):
        values = list(map(floor, numbers))
        if values == list(numbers):
            return values, 1, floor(low), floor(high), EXACT
    smallest = low if low > 0 else min(filter(None, map(abs, numbers)))
    places = max(FLOAT_BITS - frexp(smallest)[1], 0)
    if places + max(frexp(largest)[1], 1) > MAX_EXPONENT:
        return None
    scale = ldexp(1.0, places)
    values = list(map(floor, map(mul, numbers, [scale] * len(numbers))))
    return values, 1 << places, floor(low * scale), floor(high * scale), width


def _are_floats_or_ints(
    numbers: "Sequence[object]", kinds: set[type]
) -> "TypeGuard[Sequence[float]]":
    return kinds <= {float, int}


def _are_ints(numbers: "Sequence[float]", kinds: set[type]) -> "TypeGuard[Sequence[int]]":
    return float not in kinds
