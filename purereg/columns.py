"""One column of numbers as integers over a common unit."""

from math import floor, frexp, ldexp

from purereg.exact import over_one_denominator, ratio
from purereg.runtime import (
    FLOAT_BITS,
    MAX_EXPONENT,
    Any,
    Integers,
    bit_length,
    is_whole,
    mul,
    repeat,
)

EXACT = 1 << 20  # the precision, in bits, of numbers that were never rounded
PLAIN = {float, int, bool}


class Column:
    """Number i is values[i]/unit. `precision` is the bits that the numbers were rounded to."""

    def __init__(self, values: Integers, unit: int, low: int, high: int, precision: int) -> None:
        self.values = values
        self.unit = unit
        self.low = low
        self.high = high
        self.precision = precision


def to_column(numbers: Any, precision: int = FLOAT_BITS) -> Column:
    """The exact values of any numbers; `precision` is the width of the floats among them."""
    kinds = set(map(type, numbers))
    column = _scale_together(numbers, kinds, precision) if kinds <= PLAIN else None
    return column or _convert_each(numbers, precision)


def float_width(holder: Any) -> int:
    """The mantissa bits of the floats in an array, a series or a scalar."""
    kind = str(getattr(holder, "dtype", getattr(holder, "typecode", ""))).lower()
    return 24 if kind in ("float32", "f") else 11 if kind == "float16" else FLOAT_BITS


def _convert_each(numbers: Any, precision: int) -> Column:
    ratios = [ratio(number) for number in numbers]
    least = EXACT
    for number, (numerator, denominator) in zip(numbers, ratios):
        if isinstance(number, float) or type(number).__name__.startswith(("float", "longd")):
            width = min(precision, float_width(number))
            # A whole number that a float holds with room to spare is taken as meant.
            if numerator % denominator or abs(numerator) >= denominator << width:
                least = min(least, width)
    values, unit = over_one_denominator(ratios)
    return Column(values, unit, min(values), max(values), least)


# The speed path for floats. The power of two that makes the smallest one whole makes all of them
# whole, and multiplying by it is exact, so built-ins can convert the column in one sweep.
def _scale_together(numbers: Any, kinds: set[type], precision: int) -> "Column | None":
    low, high = min(numbers), max(numbers)
    if float not in kinds:
        return Column(list(map(int, numbers)), 1, int(low), int(high), EXACT)
    largest = max(-low, high)
    if largest < 1 << precision:
        if not (numbers[0] % 1 or numbers[-1] % 1 or low % 1 or high % 1):
            values = list(map(floor, numbers))
            if values == list(numbers):
                return Column(values, 1, floor(low), floor(high), EXACT)
    elif len(kinds) > 1:
        return None  # a large int would be rounded on its way through a float
    smallest = low if low > 0 else min(filter(None, map(abs, numbers)))
    places = max(FLOAT_BITS - frexp(smallest)[1], 0)
    if places + max(frexp(largest)[1], 1) > MAX_EXPONENT:
        return None
    places = _fewer_places(numbers, smallest, places)
    scale = ldexp(1.0, places)
    values = list(map(floor, map(mul, numbers, repeat(scale))))
    return Column(values, 1 << places, floor(low * scale), floor(high * scale), precision)


def _fewer_places(numbers: Any, smallest: float, places: int) -> int:
    """Quantised readings and float32 values end in zero bits. Shorter integers sum faster."""
    guess = bit_length(ratio(smallest)[1]) + 1
    if guess + 3 < places and len(numbers) >= 64:
        guess = max([guess] + [bit_length(ratio(number)[1]) + 1 for number in numbers[:3]])
        if guess < places and all(map(is_whole, map(mul, numbers, repeat(ldexp(1.0, guess))))):
            return guess
    return places
