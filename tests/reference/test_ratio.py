"""Ratio against the standard library's Fraction."""

import math
import operator
import random
from decimal import Decimal
from fractions import Fraction
from unittest import mock

import pytest
from support import output, program

from purereg import matrix
from purereg.exact import Ratio

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
PAIRS = [(n, d) for n in range(-3, 5) for d in (-4, -1, 1, 2, 3)]


def fraction(value):
    assert value.denominator > 0
    return Fraction(value.numerator, value.denominator)


def test_operators_agree_with_fractions_on_either_side():
    others = [-2, 1, True, 0.5, -0.75, Fraction(2, 3), Ratio(2, 4), Ratio(-3, 3)]
    for pair in PAIRS:
        ours = Ratio(*pair)
        theirs = Fraction(*pair)
        for other in others:
            exact = fraction(other) if type(other) is Ratio else Fraction(other)
            for compare in COMPARISONS:
                assert compare(ours, other) is compare(theirs, exact)
                assert compare(other, ours) is compare(exact, theirs)
            for operate in ARITHMETIC:
                assert fraction(operate(ours, other)) == operate(theirs, exact)
                if theirs:
                    assert fraction(operate(other, ours)) == operate(exact, theirs)


def test_functions_of_one_ratio_agree_with_fractions():
    for pair in PAIRS:
        ours = Ratio(*pair)
        theirs = Fraction(*pair)
        assert (fraction(-ours), fraction(abs(ours))) == (-theirs, abs(theirs))
        assert (float(ours), ours.rounded()) == (float(theirs), float(theirs))
        assert (hash(ours), bool(ours)) == (hash(theirs), bool(theirs))
        assert ours.sign() == (theirs / abs(theirs) if theirs else 0)
        assert ours.exponent() == (math.floor(math.log2(abs(theirs))) if theirs else 0)
        assert (ours.floor(), ours.floor(3)) == (math.floor(theirs), math.floor(theirs * 8))
        assert ours.floor(-1) == math.floor(theirs / 2)
        assert repr(ours.reduced()) == f"Ratio({theirs.numerator}, {theirs.denominator})"
        for power in range(-2 if theirs else 0, 4):
            assert fraction(ours**power) == theirs**power
    for exponent in range(-2, 3):
        assert fraction(Ratio.power_of_two(exponent)) == Fraction(2) ** exponent


@pytest.mark.parametrize(
    "call",
    [lambda: Ratio(1) / 0, lambda: Ratio(1, 0), lambda: 1 / Ratio(0), lambda: Ratio(0) ** -1],
)
def test_division_by_zero_raises(call):
    with pytest.raises(ZeroDivisionError):
        call()


def test_a_ratio_beside_what_is_not_a_finite_number():
    for other in (math.inf, -math.inf, math.nan):
        for compare in COMPARISONS:
            assert compare(Ratio(10**400), other) is compare(10**400, other)
    assert Ratio(1) not in (None, "1", [1])
    assert Ratio(1, 10) == Decimal("0.1")
    assert Ratio(1, 3) == mock.ANY
    with pytest.raises(TypeError):
        Ratio(4) ** 0.5
    with pytest.raises(TypeError):
        Ratio(1) + "1"


def test_exact_results_stay_in_lowest_terms():
    rng = random.Random(3)
    for _ in range(20):
        a, b = rng.randint(1, 12), rng.randint(1, 12)
        (x,) = matrix.solve([[a / 2]], [b], exact=True)
        true = Fraction(2 * b, a)
        for function in (lambda v: v, lambda v: v + v, lambda v: 6 * v, lambda v: -(1 - v) / 4):
            ours = function(x)
            theirs = function(true)
            assert (ours.numerator, ours.denominator) == (theirs.numerator, theirs.denominator)
            assert Fraction(ours) == theirs == ours
            assert len({ours, theirs}) == 1


def test_on_a_board_a_ratio_is_never_silently_rounded():
    script = """
from purereg import matrix
from purereg.exact import Ratio
half = Ratio(2, 4)
print(half == 0.5, 0.5 == half, half != 1, half == None, half <= 0.5, half >= 1, abs(-half) ** -2)
(x,) = matrix.solve([[4]], [6], exact=True)
print(x, x + x, half * x)
for call in (lambda: 2.0 * half, lambda: half / 0):
    try:
        call()
    except (TypeError, ZeroDivisionError) as error:
        print(type(error).__name__)
"""
    assert output(program("micropython"), "-c", script).splitlines() == [
        "True True True False True False Ratio(16, 4)",
        "Ratio(3, 2) Ratio(3, 1) Ratio(6, 8)",
        "TypeError",
        "ZeroDivisionError",
    ]
