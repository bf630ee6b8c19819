import math
import random
import struct
from array import array
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
from support import output, program

from purereg import exact
from purereg.exact import EXACT, Ratio, to_float
from purereg.methods import irrational
from purereg.methods.irrational import log, sqrt
from purereg.models.sums.design import IntegerColumn


def test_rounding_equals_cpythons_division():
    rng = random.Random(1)
    for _ in range(2000):
        n, d = rng.getrandbits(rng.randint(1, 1000)), rng.getrandbits(rng.randint(1, 1300)) + 1
        assert (to_float(n, d), to_float(-n, d)) == (n / d, -n / d)


@pytest.mark.parametrize("value", [1.0, 1 + 2**-52, 0.0, 5e-324, 2.2250738585072009e-308, 1e300])
def test_a_midpoint_goes_to_the_even_neighbour(value):
    above = math.nextafter(value, math.inf)
    middle, nudge = (Fraction(value) + Fraction(above)) / 2, Fraction(1, 10**400)
    even = above if struct.pack("<d", value)[0] % 2 else value
    for true, expected in [(middle, even), (middle - nudge, value), (middle + nudge, above)]:
        assert to_float(true.numerator, true.denominator) == expected


def test_overflow_starts_midway_past_the_largest_float():
    edge = 2**1024 - 2**970
    assert (to_float(edge - 1, 1), to_float(-edge, 1)) == (1.7976931348623157e308, -math.inf)


def test_rounding_at_24_bits_equals_mpmath_and_the_hardware():
    rng = random.Random(2)
    for _ in range(1000):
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
    column = IntegerColumn(numbers, 53, is_long)
    assert [Fraction(v, column.unit) for v in column.values] == [Fraction(v) for v in numbers]
    assert (column.low, column.high) == (min(column.values), max(column.values))
    assert column.precision == precision


def test_numbers_of_every_kind_go_over_their_least_common_denominator():
    rng = random.Random(4)
    pool = [3, -7, True, 0.375, -2.5, Fraction(5, 6), Fraction(1, 9), Decimal("0.35")]
    for _ in range(100):
        numbers = rng.sample(pool, rng.randint(0, 3))
        numerators, denominator = exact.over_one_denominator(numbers)
        assert [Fraction(n, denominator) for n in numerators] == list(map(Fraction, numbers))
        assert denominator == math.lcm(*[Fraction(number).denominator for number in numbers])
    assert exact.common_divisor([[12, 0], [-18]]) == 6


def test_only_finite_real_numbers_have_a_ratio():
    numpy = pytest.importorskip("numpy")
    good = [numpy.int8(-3), numpy.float32(0.5), numpy.array(2.5), numpy.True_, Decimal("1e5000")]
    assert [Fraction(*exact.ratio(value)) for value in good] == [-3, 0.5, 2.5, 1, 10**5000]
    bad = [math.nan, -math.inf, 1j, "1", None, Decimal("1e-5001"), numpy.array([1]), numpy.str_(1)]
    assert not any(map(exact.is_finite, bad))


@pytest.mark.parametrize(("bits", "kind"), [(11, "float16"), (24, "float32"), (53, "float64")])
def test_the_precision_of_floats_is_their_width(bits, kind):
    numpy = pytest.importorskip("numpy")
    for values, precision in [([3, 2**bits - 1], EXACT), ([3, 2**bits], bits), ([3, 0.5], bits)]:
        column = numpy.array(values, kind)
        assert exact.float_width(column) == bits
        assert exact.precision_of(column, 53) == precision
        assert exact.precision_of(column.tolist(), bits) == precision


def test_the_width_of_floats_outside_numpy():
    class Arrow:
        dtype = "float[pyarrow]"

    holders = [array("f"), array("d"), [], Arrow()]
    assert [exact.float_width(holder) for holder in holders] == [24, 53, 53, 24]


@pytest.mark.parametrize("has_isqrt", [True, False])
def test_a_square_root_is_cut_to_129_bits(has_isqrt, monkeypatch):
    if not has_isqrt:
        monkeypatch.delattr(math, "isqrt")
    rng = random.Random(5)
    for _ in range(100):
        square = Fraction(rng.getrandbits(rng.randint(1, 400)) + 1, rng.getrandbits(200) + 1)
        root = sqrt(Ratio.of(square))
        unit = Ratio.power_of_two(root.exponent() - 128)
        assert root**2 <= square < (root + unit) ** 2
        assert (root / unit).reduced().denominator == 1
    assert [sqrt(Ratio(n * n)) for n in range(9)] == list(range(9))


def test_leading_bits_and_fixed_logarithms():
    assert irrational.leading_bits(Ratio(1, 3), 3) == Fraction(10, 32)
    assert irrational.leading_bits(Ratio(1000), 3) == 960
    for number in (0.3, 5, Fraction(1, 7)):
        assert irrational.fixed_log(number) == pytest.approx(math.log(number) * 2**60, rel=1e-15)


def test_a_boards_stand_ins_agree_with_cpythons_own():
    integers = [0, 1, -1, 2, 3, 12, -18] + [
        2**n + d for n in (4, 16, 128, 1024, 2200) for d in (-1, 0)
    ]
    floats = [(0, 0), (1, 0), (-3, -3), (1, -1), (5, 70), (2**53 - 1, -60), (1, -1074), (3, 52)]
    script = f"""
from math import ldexp
from purereg.runtime import *
print([(bit_length(a), gcd(a, 90), add(a, 3), sub(a, 3), mul(a, 3)) for a in {integers}])
print([float_ratio(ldexp(*pair)) for pair in {floats}], FLOAT_BITS, MAX_EXPONENT)
"""
    expected = [(a.bit_length(), math.gcd(a, 90), a + 3, a - 3, a * 3) for a in integers]
    ratios = [math.ldexp(*pair).as_integer_ratio() for pair in floats]
    assert output(program("micropython"), "-c", script) == f"{expected}\n{ratios} 53 1024\n"
