import math
import random
import struct
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest

from purereg.exact import EXACT, Ratio, to_float
from purereg.irrational import log, sqrt
from purereg.sums.design import to_column


def test_rounding_equals_cpythons_division():
    rng = random.Random(1)
    for _ in range(5000):
        n, d = rng.getrandbits(rng.randint(1, 1000)), rng.getrandbits(rng.randint(1, 1300)) + 1
        assert (to_float(n, d), to_float(-n, d)) == (n / d, -n / d)


@pytest.mark.parametrize("value", [1.0, 1 + 2**-52, 0.0, 5e-324, 2.2250738585072009e-308, 1e300])
def test_a_midpoint_goes_to_the_even_neighbour(value):
    above = math.nextafter(value, math.inf)
    middle, nudge = (Fraction(value) + Fraction(above)) / 2, Fraction(1, 10**400)
    even = above if struct.pack("<d", value)[0] % 2 else value
    for exact, expected in [(middle, even), (middle - nudge, value), (middle + nudge, above)]:
        assert to_float(exact.numerator, exact.denominator) == expected


def test_overflow_starts_midway_past_the_largest_float():
    edge = 2**1024 - 2**970
    assert (to_float(edge - 1, 1), to_float(-edge, 1)) == (1.7976931348623157e308, -math.inf)


def test_rounding_at_24_bits_equals_mpmath_and_the_hardware():
    rng = random.Random(2)
    for _ in range(3000):
        n, d = rng.getrandbits(rng.randint(1, 120)), rng.getrandbits(rng.randint(1, 120)) + 1
        assert to_float(n, d, 24, 128) == float(mpmath.fdiv(n, d, prec=24))
        double = math.ldexp(rng.getrandbits(26), rng.randint(-180, 100))  # ties and subnormals
        single = struct.unpack("f", struct.pack("f", double))[0]
        assert to_float(*double.as_integer_ratio(), 24, 128) == single
    assert to_float(2**128, 1, 24, 128) == math.inf


def test_square_root_and_logarithm_past_the_range_of_floats():
    assert sqrt(Ratio(2 * 10**600)).rounded() == float(Decimal("2e600").sqrt())
    assert log(Ratio(1, 10**900)) == pytest.approx(-900 * math.log(10), rel=1e-15)


@pytest.mark.parametrize(
    ("numbers", "precision"),
    [
        ([0.1, -2.5, 0.0], 53),
        ([1.0, 2.0, -0.0], EXACT),
        ([1.0, 2.5, 3.0], 53),
        ([0.0, 1.5, 4.0, 2.0], 53),
        ([i / 8 for i in range(99)], 53),
        ([i / 8 for i in range(99)] + [0.7], 53),
        ([1e-300, 1e300], 53),
        ([5e-324, 1e-320], 53),
        ([1e300, 2e300], 53),
        ([2**60 + 1, 0.5], 53),
        ([2**60 + 1, 3.0], EXACT),
        ([True, 2, 10**400], EXACT),
        ([Decimal("0.1"), Fraction(1, 3), 2], EXACT),
    ],
)
@pytest.mark.parametrize("is_long", [False, True])
def test_a_column_keeps_every_value(numbers, precision, is_long):
    column = to_column(numbers, 53, is_long)
    assert [Fraction(v, column.unit) for v in column.values] == [Fraction(v) for v in numbers]
    assert (column.low, column.high) == (min(column.values), max(column.values))
    assert column.precision == precision
