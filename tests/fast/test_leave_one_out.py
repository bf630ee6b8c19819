"""The shortcut for leave-one-out least squares does its own job, and declines any other."""

from fractions import Fraction

import oracles
import pytest
from support import close

import purereg as p
from purereg.exact import Ratio
from purereg.fast.leave_one_out import squared_error
from purereg.models.data.read import read
from purereg.models.fits.leverage import left_out_errors


@pytest.fixture(autouse=True)
def with_accelerators(monkeypatch):
    monkeypatch.delenv("PUREREG_PLAIN", raising=False)


def shortcut(X, y, w=None):
    fit = p.LinearRegression().fit(X, y, w).fitted()
    return left_out_errors(fit.problem, read(X, y, w))


@pytest.mark.parametrize("w", [None, [1, 2, 0.25] * 11])
def test_every_row_of_ordinary_data_is_answered(w):
    X, y = oracles.plain_problem(0, 33, 2)
    errors = shortcut(X, y, w)
    assert None not in errors
    for i in (0, 16, 32):
        others = [part and part[:i] + part[i + 1 :] for part in (X, y, w)]
        miss = Fraction(y[i]) - oracles.predict(oracles.ridge(*others), X[i])
        assert errors[i].rounded() == close(float(miss**2), 1e-15)


def test_an_error_has_bits_to_spare():
    error = squared_error(Ratio(1, 3), Ratio(2, 7))
    assert abs(error / Ratio(7, 15) ** 2 - 1) < 2.0**-93


def test_a_row_that_decides_a_column_is_declined():
    X, y = oracles.plain_problem(1, 33, 1)
    errors = shortcut([[x, i == 5] for i, (x,) in enumerate(X)], y)
    assert [i for i, error in enumerate(errors) if error is None] == [5]


def test_columns_that_only_just_outweigh_their_rounding_are_declined():
    # Rounding is 2⁻⁵⁰ of each value. The margin of 1024 on its square asks for 32 times that.
    X, y = oracles.plain_problem(2, 33, 1)
    near, apart = (
        [[x, x * (1 + gap * (-1) ** i)] for i, (x,) in enumerate(X)] for gap in (1e-14, 1e-12)
    )
    assert shortcut(near, y) == [None] * 33
    assert None not in shortcut(apart, y)


def test_a_constant_column_and_few_rows_are_declined():
    X, y = oracles.plain_problem(3, 33, 1)
    assert shortcut([[x, 4] for (x,) in X], y) == [None] * 33
    assert shortcut(X[:9], y[:9]) == [None] * 9
