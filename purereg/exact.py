"""Exact numbers, and the one rounding.

Every float is an integer times a power of two, and Python's integers have no size limit. So
arithmetic on floats can be done without error, on ratios of integers. `to_float` rounds the result.
"""

import math

from .runtime import (
    FLOAT_BITS,
    INFINITY,
    MAX_EXPONENT,
    MICROPYTHON,
    TYPE_CHECKING,
    Integers,
    bit_length,
    float_ratio,
    gcd,
)

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from decimal import Decimal
    from fractions import Fraction
    from typing import Union

    Number = Union[int, float, Fraction, Decimal, "Ratio"]  # anything that `ratio` can read
    Vector = Sequence[Number]
    Matrix = Sequence[Vector]
else:
    Number = Vector = Matrix = object

NOT_A_NUMBER = (TypeError, ValueError, OverflowError)  # what `ratio` raises
EXACT = 1 << 20  # stands for the precision, in bits, of numbers that were never rounded
SLACK_BITS = 3  # a computed value, such as 1.8·C + 32, has been rounded several times


class Quotient:
    """All that `ratio` needs to know of a Ratio. So a bundle can leave out the arithmetic."""

    numerator: int
    denominator: int


def ratio(number: object) -> tuple[int, int]:
    """The exact numerator and denominator of a finite int, float, Ratio, Fraction or Decimal.

    >>> ratio(0.375)
    (3, 8)
    """
    if type(number) is int:
        return number, 1
    if isinstance(number, Quotient):
        return number.numerator, number.denominator
    if isinstance(number, float):
        return float_ratio(number)
    if isinstance(number, (int, bool)):
        return int(number), 1
    if not MICROPYTHON:  # a board has no other kinds of number
        if hasattr(number, "adjusted") and abs(number.adjusted()) > 5000:
            raise OverflowError  # Decimal("1e999999999") is short to type and endless to expand
        if hasattr(number, "as_integer_ratio"):
            numerator, denominator = number.as_integer_ratio()
            return int(numerator), int(denominator)
        is_scalar = getattr(number, "shape", None) == ()  # as NumPy's are
        if is_scalar and hasattr(number, "dtype") and number.dtype.kind in "biuf":
            return ratio(number.item())  # type: ignore[attr-defined]
    raise TypeError


def is_finite(value: object) -> bool:
    """Whether this is a finite real number, and so has a `ratio`."""
    if type(value) is float:
        return math.isfinite(value)
    try:
        ratio(value)
    except NOT_A_NUMBER:
        return False
    return True


def over_one_denominator(numbers: Vector) -> tuple[Integers, int]:
    """The numbers as numerators over a common denominator.

    >>> over_one_denominator([0.5, 0.75, 2])
    ([2, 3, 8], 4)
    """
    kinds = set(map(type, numbers))
    if kinds == {int}:
        return list(numbers), 1  # type: ignore[arg-type]
    ratios = list(map(float_ratio if kinds == {float} else ratio, numbers))  # type: ignore[arg-type]
    common = least_common_multiple({denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def least_common_multiple(numbers: "Collection[int]") -> int:
    multiple = max(numbers or [1])
    for number in numbers:
        if multiple % number:
            multiple *= number // gcd(multiple, number)
    return multiple


def common_divisor(rows: "Iterable[Integers]") -> int:
    """The greatest number that divides every integer in these rows."""
    divisor = 0
    for row in rows:
        for entry in row:
            divisor = gcd(divisor, entry)
    return divisor


def precision_of(numbers: "Iterable[Number]", width: int) -> int:
    """The bits that these numbers were rounded to, if the floats among them have this width.

    A whole number that a float holds with room to spare is taken as meant, and so as exact.
    """
    for number in numbers:
        if isinstance(number, float) or type(number).__name__.startswith(("float", "longd")):
            bits = width if type(number) is float else min(width, float_width(number))
            if number % 1 or abs(number) >= 1 << bits:  # type: ignore[operator]
                return bits
    return EXACT


if TYPE_CHECKING or not MICROPYTHON:

    def float_width(holder: object) -> int:
        """The mantissa bits of the floats in a list, an array, a series or a scalar."""
        # Each library has its own attribute for the kind of number, and its own word for that kind.
        for attribute in ("dtype", "typecode", "format", "type"):
            if hasattr(holder, attribute):
                kind = str(getattr(holder, attribute)).lower().lstrip("<>=@")
                word = kind.removeprefix("sparse[").split("[")[0].split(",")[0]
                if word in "float16 halffloat f2 e".split():  # noqa: SIM905  (less heap)
                    return 11
                if word in "float32 float f4 f".split():  # noqa: SIM905
                    return 24
        return FLOAT_BITS

else:
    float_width = lambda _: FLOAT_BITS  # noqa: E731  (a board's arrays do not say)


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
    # Round up past the midpoint. Adding the last bit also rounds up at it, if the mantissa is odd.
    if 2 * remainder + (mantissa & 1) > denominator:
        mantissa += 1
    if bit_length(mantissa) + exponent > max_exponent:
        return INFINITY if numerator > 0 else -INFINITY
    return math.ldexp(mantissa if numerator > 0 else -mantissa, exponent)


class Ratio(Quotient):
    """An exact fraction, since boards have no `fractions` module.

    It is not reduced to lowest terms unless asked, which keeps it quick. Any number may stand on
    its right, and on a computer on its left too.

    >>> (Ratio(1, 3) * 2 + 0.5).rounded()
    1.1666666666666667
    >>> -Ratio(2, 4) ** 2 == -0.25
    True
    """

    def __init__(self, numerator: int, denominator: int = 1) -> None:
        if denominator > 0:
            self.numerator = numerator
            self.denominator = denominator
        elif denominator < 0:
            self.numerator = -numerator
            self.denominator = -denominator
        else:
            raise ZeroDivisionError("division by zero")

    @staticmethod
    def of(number: object) -> "Ratio":
        return number if type(number) is Ratio else Ratio(*ratio(number))

    @staticmethod
    def power_of_two(exponent: int) -> "Ratio":
        return Ratio(1 << exponent) if exponent >= 0 else Ratio(1, 1 << -exponent)

    def __add__(self, other: Number) -> "Ratio":
        numerator, denominator = ratio(other)
        shared = gcd(self.denominator, denominator)  # keeps long sums short
        mine = self.denominator // shared
        theirs = denominator // shared
        return type(self)(self.numerator * theirs + numerator * mine, self.denominator * theirs)

    def __sub__(self, other: Number) -> "Ratio":
        numerator, denominator = ratio(other)
        return self + Ratio(-numerator, denominator)

    def __mul__(self, other: Number) -> "Ratio":
        numerator, denominator = ratio(other)
        return type(self)(self.numerator * numerator, self.denominator * denominator)

    def __truediv__(self, other: Number) -> "Ratio":
        numerator, denominator = ratio(other)
        return type(self)(self.numerator * denominator, self.denominator * numerator)

    def __pow__(self, power: int) -> "Ratio":
        if not isinstance(power, int):
            raise TypeError("the power of a Ratio must be an int")
        if power < 0:
            return type(self)(self.denominator**-power, self.numerator**-power)
        return type(self)(self.numerator**power, self.denominator**power)

    def __neg__(self) -> "Ratio":
        return type(self)(-self.numerator, self.denominator)

    def __abs__(self) -> "Ratio":
        return -self if self.numerator < 0 else self

    def __eq__(self, other: object) -> bool:
        try:
            return self._excess(other) == 0
        except NOT_A_NUMBER:
            return False if MICROPYTHON else NotImplemented  # which some boards lack

    def __lt__(self, other: Number) -> bool:
        return self._excess(other) < 0

    def __le__(self, other: Number) -> bool:
        return self._excess(other) <= 0

    def __gt__(self, other: Number) -> bool:
        return self._excess(other) > 0

    def __ge__(self, other: Number) -> bool:
        return self._excess(other) >= 0

    def _excess(self, other: object) -> float:
        """A number with the sign of self − other."""
        if type(other) is Ratio:
            return self.numerator * other.denominator - other.numerator * self.denominator
        if isinstance(other, float) and not abs(other) < INFINITY:
            return -other
        numerator, denominator = ratio(other)
        return self.numerator * denominator - numerator * self.denominator

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __repr__(self) -> str:
        return f"Ratio({self.numerator}, {self.denominator})"

    def reduced(self) -> "Ratio":
        divisor = gcd(self.numerator, self.denominator)
        return Ratio(self.numerator // divisor, self.denominator // divisor)

    def sign(self) -> int:
        return (self.numerator > 0) - (self.numerator < 0)

    def rounded(self) -> float:
        return to_float(self.numerator, self.denominator)

    def floor(self, places: int = 0) -> int:
        """self·2^places, rounded down."""
        return shifted(self.numerator, places) // self.denominator

    def exponent(self) -> int:
        """The e with 2^e ≤ |self| < 2^(e+1); 0 for zero."""
        return floor_log2(abs(self.numerator), self.denominator) if self else 0

    # Given `__float__`, a board would silently round the Ratio in `2.0 * ratio`.
    if TYPE_CHECKING or not MICROPYTHON:

        def __float__(self) -> float:
            return self.numerator / self.denominator

        def __hash__(self) -> int:
            from fractions import Fraction  # slow to import, and seldom needed

            return hash(Fraction(self.numerator, self.denominator))

        __radd__ = __add__
        __rmul__ = __mul__

        def __rsub__(self, other: Number) -> "Ratio":
            return -self + other

        def __rtruediv__(self, other: Number) -> "Ratio":
            return self**-1 * other
