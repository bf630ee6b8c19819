"""Numbers to integers without loss, and back to floats with one rounding.

Every float is an integer times a power of two, so arithmetic on floats can be done exactly in
Python's integers. `to_float` is the only place where a result is rounded.
"""

import math

from purereg.runtime import (
    FLOAT_BITS,
    INFINITY,
    MAX_EXPONENT,
    Any,
    Integers,
    bit_length,
    float_ratio,
    gcd,
    isqrt,
)

NOT_A_NUMBER = (TypeError, ValueError, OverflowError)  # what `ratio` raises
MAX_DECIMAL_EXPONENT = 5000  # Decimal("1e999999999") is short to type and endless to expand


def ratio(number: Any) -> tuple[int, int]:
    """The exact numerator and denominator of a finite int, float, Fraction or Decimal.

    >>> ratio(0.375)
    (3, 8)
    """
    if isinstance(number, float):
        return float_ratio(number)
    if isinstance(number, (int, bool)):
        return int(number), 1
    if hasattr(number, "adjusted") and abs(number.adjusted()) > MAX_DECIMAL_EXPONENT:
        raise OverflowError
    if hasattr(number, "as_integer_ratio"):
        numerator, denominator = number.as_integer_ratio()
        return int(numerator), int(denominator)
    if getattr(number, "shape", None) == () and number.item() is not number:  # a NumPy scalar
        return ratio(number.item())
    raise TypeError


def over_one_denominator(ratios: list[tuple[int, int]]) -> tuple[Integers, int]:
    """The numerators of the ratios over their least common denominator.

    >>> over_one_denominator([(1, 2), (2, 5)])
    ([5, 4], 10)
    """
    common = least_common_multiple([denominator for _, denominator in ratios])
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def least_common_multiple(numbers: Integers) -> int:
    multiple = 1
    for number in numbers:
        if multiple % number:
            multiple *= number // gcd(multiple, number)
    return multiple


def shifted(number: int, places: int) -> int:
    """number·2^places, rounded down."""
    return number << places if places >= 0 else number >> -places


def floor_log2(numerator: int, denominator: int) -> int:
    """The e with 2^e ≤ numerator/denominator < 2^(e+1), for a positive ratio."""
    guess = bit_length(numerator) - bit_length(denominator)
    return guess if shifted(numerator, -guess) >= denominator else guess - 1


def to_float(
    numerator: int, denominator: int, bits: int = FLOAT_BITS, max_exponent: int = MAX_EXPONENT
) -> float:
    """The float nearest to numerator/denominator, ties to even; infinite if none is near.

    The denominator is positive. CPython's `/` does the same, but MicroPython's does not.

    >>> to_float(1, 10)
    0.1
    """
    if not numerator:
        return 0.0
    size = abs(numerator)
    # The float is mantissa·2^exponent. Subnormals stop at the least exponent, with fewer bits.
    exponent = max(floor_log2(size, denominator) + 1, 3 - max_exponent) - bits
    if exponent < 0:
        size <<= -exponent
    else:
        denominator <<= exponent
    mantissa, remainder = divmod(size, denominator)
    if 2 * remainder + (mantissa & 1) > denominator:
        mantissa += 1
    if bit_length(mantissa) + exponent > max_exponent:
        return INFINITY if numerator > 0 else -INFINITY
    return math.ldexp(mantissa if numerator > 0 else -mantissa, exponent)


class Ratio:
    """An exact fraction, so that formulas read as formulas where `fractions` is missing.

    It is never reduced on its own, which keeps it quick. Any number may stand on its right.

    >>> (Ratio(1, 3) * 2 + 0.5).rounded()
    1.1666666666666667
    """

    def __init__(self, numerator: int, denominator: int = 1) -> None:
        self.numerator = numerator if denominator > 0 else -numerator
        self.denominator = abs(denominator)

    @staticmethod
    def of(number: Any) -> "Ratio":
        return number if isinstance(number, Ratio) else Ratio(*ratio(number))

    @staticmethod
    def power_of_two(exponent: int) -> "Ratio":
        return Ratio(1 << exponent) if exponent >= 0 else Ratio(1, 1 << -exponent)

    def __add__(self, other: Any) -> "Ratio":
        other = Ratio.of(other)
        shared = gcd(self.denominator, other.denominator)  # keeps long sums short
        mine, theirs = self.denominator // shared, other.denominator // shared
        return Ratio(self.numerator * theirs + other.numerator * mine, self.denominator * theirs)

    def __sub__(self, other: Any) -> "Ratio":
        other = Ratio.of(other)
        return self + Ratio(-other.numerator, other.denominator)

    def __mul__(self, other: Any) -> "Ratio":
        other = Ratio.of(other)
        return Ratio(self.numerator * other.numerator, self.denominator * other.denominator)

    def __truediv__(self, other: Any) -> "Ratio":
        other = Ratio.of(other)
        return Ratio(self.numerator * other.denominator, self.denominator * other.numerator)

    def __lt__(self, other: Any) -> bool:
        other = Ratio.of(other)
        return bool(self.numerator * other.denominator < other.numerator * self.denominator)

    def __gt__(self, other: Any) -> bool:
        return Ratio.of(other) < self

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __repr__(self) -> str:
        return f"Ratio({self.numerator}, {self.denominator})"

    def as_integer_ratio(self) -> tuple[int, int]:
        """The numerator and denominator in lowest terms."""
        divisor = gcd(self.numerator, self.denominator)
        return self.numerator // divisor, self.denominator // divisor

    def rounded(self) -> float:
        return to_float(self.numerator, self.denominator)

    def floor(self, places: int = 0) -> int:
        """self·2^places, rounded down."""
        return shifted(self.numerator, places) // self.denominator

    def exponent(self) -> int:
        """The e with 2^e ≤ |self| < 2^(e+1); 0 for zero."""
        return floor_log2(abs(self.numerator), self.denominator) if self else 0

    def truncated(self, bits: int) -> "Ratio":
        """The leading bits of a positive value, over a power of two."""
        places = bits - self.exponent()
        return Ratio.power_of_two(-places) * self.floor(places)

    def sqrt(self) -> "Ratio":
        """The square root to 128 bits, far past what any float can show."""
        places = 128 - self.exponent() // 2
        return Ratio.power_of_two(-places) * isqrt(self.floor(2 * places))

    def log(self) -> float:
        exponent = self.exponent()
        return math.log((self / Ratio.power_of_two(exponent)).rounded()) + exponent * math.log(2)
