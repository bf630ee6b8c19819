"""The determinant stands for the second elimination only where that would pass."""

import random
from fractions import Fraction

import oracles
import pytest

from purereg.errors import SingularMatrixError
from purereg.methods.dependence import WHOLE, small_determinant
from purereg.methods.least_squares import solve_least_squares
from purereg.methods.running_fit import RunningFit


def first_bad_pivot(A):
    rows = [row[:] for row in A]
    for k, pivot_row in enumerate(rows):
        if pivot_row[k] <= 0:
            return k
        for row in rows[k + 1 :]:
            factor = row[k] / pivot_row[k]
            row[:] = [a - factor * b for a, b in zip(row, pivot_row)]
    return None


def test_it_refuses_just_what_is_not_definite_once_the_shares_are_off():
    rng, outcomes = random.Random(0), set()
    for _ in range(400):
        size, noise = rng.randint(1, 4), 1 << rng.randrange(24)
        base = [rng.randrange(-(1 << 20), 1 << 20) for _ in range(6)]
        columns = [[v + rng.randrange(noise) for v in base] for _ in range(size)]
        XtX, Xty = oracles.normal_equations(columns, [rng.randrange(99) for _ in base], [1] * 6)
        share, is_full = rng.randint(1, 9) * WHOLE >> rng.randrange(30), rng.random() < 0.5
        shares = [[share * (is_full or i == j) for j in range(size)] for i in range(size)]
        rest = [[a - Fraction(a * s, WHOLE) for a, s in zip(*rows)] for rows in zip(XtX, shares)]
        blamed = first_bad_pivot(rest)
        outcomes.add(blamed)
        if blamed is None:
            assert solve_least_squares(XtX, Xty, shares) == oracles.eliminate(XtX, Xty)
        else:
            with pytest.raises(SingularMatrixError, match=f"column {blamed} "):
                solve_least_squares(XtX, Xty, shares)
    assert outcomes >= {None, 0, 1, 2}


def test_the_bound_is_three_times_the_greatest_row_of_shares():
    shares = [[WHOLE // 8, WHOLE // 8], [WHOLE // 8, 0]]
    assert small_determinant([[10, 1], [1, 40]], shares) == 300


def test_the_refusal_says_when_a_float_is_the_cause():
    fit = RunningFit(2)
    for time in (2**60, 2**60 + 1, 2**60 + 2):
        fit.add([1, time], time % 5)
    assert fit.coefficients()
    fit.add([1, 2.0**60], 1)
    with pytest.raises(SingularMatrixError, match="any float counts as rounded"):
        fit.coefficients()
