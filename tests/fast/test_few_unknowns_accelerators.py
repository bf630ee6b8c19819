"""The determinant stands for the check of dependence only where the check would pass."""

import random
from fractions import Fraction

import pytest

from purereg.errors import SingularMatrixError
from purereg.exact import Ratio
from purereg.fast.few_unknowns import _bits_below_one, solve_if_independent
from purereg.methods.dependence import is_far_from_dependent
from purereg.methods.least_squares import solve_least_squares


def equations(columns, y):
    def dot(a, b):
        return sum(u * v for u, v in zip(a, b))

    return [[dot(a, b) for b in columns] for a in columns], [dot(a, y) for a in columns]


def test_it_gives_the_references_answer_or_declines():
    rng, outcomes = random.Random(0), set()
    for _ in range(400):
        size, noise = rng.randint(1, 4), 1 << rng.randrange(24)
        base = [rng.randrange(-(1 << 20), 1 << 20) for _ in range(6)]
        columns = [[v + rng.randrange(noise) for v in base] for _ in range(size)]
        XtX, Xty = equations(columns, [rng.randrange(99) for _ in base])
        share, is_full = Ratio(rng.randint(1, 9), 1 << rng.randrange(30)), rng.random() < 0.5
        rounding = [[share if is_full or i == j else 0 for j in range(size)] for i in range(size)]
        try:
            expected = solve_least_squares(XtX, Xty, rounding)
        except SingularMatrixError:
            expected = None
        quick = solve_if_independent(XtX, Xty, rounding)
        assert quick in (None, expected)
        outcomes.add((quick is None, expected is None))
    assert outcomes == {(False, False), (True, False), (True, True)}


@pytest.mark.parametrize("share", [0, Ratio(1, 1 << 100), Ratio(1, 1 << 8)])
def test_it_does_not_decline_its_own_job(share):
    w = solve_if_independent([[3, 6], [6, 14]], [10, 23], [[0, 0], [0, share]])
    assert w == [Fraction(1, 3), Fraction(3, 2)]


def test_shares_add_up_along_a_row():
    size, share = 15, Ratio(1, 8)
    XtX = [[1000 if i == j else 1 for j in range(size)] for i in range(size)]
    assert solve_if_independent(XtX, [1] * size, [[share] * size] * size) is None
    assert solve_if_independent(XtX, [1] * size, [[share / 64] * size] * size)


def test_the_bound_is_a_third_of_the_scaled_determinant():
    assert is_far_from_dependent(31, 10 << 5, 5)
    assert not is_far_from_dependent(30, 10 << 5, 5)


@pytest.mark.parametrize("size", [1, 3, 7, 15])
def test_no_rows_shares_exceed_their_bound(size):
    share = Ratio(255, 1 << 20)  # as large as numbers of these lengths can make it
    assert share * size <= Fraction(1, 1 << _bits_below_one([[share] * size] * size))
