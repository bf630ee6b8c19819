"""The condition number, and the search for a largest eigenvalue that it rests on."""

import math
from fractions import Fraction

import mpmath
import pytest
from support import close

import purereg as p
from purereg.models.inference import condition

SPECTRA = {
    "repeated": [0.5, 1, 1 - 1e-7] * 10,
    "crowded at the top": [1 - (j / 40) ** 4 for j in range(40)],
    "even": [1 - j / 80 for j in range(70)],
    "one just ahead": [j / 50 for j in range(30)] + [1 - 1e-8] * 9 + [1],
    "graded": [10.0**-j for j in range(30)],
}


@pytest.mark.parametrize("name", SPECTRA)
def test_the_largest_eigenvalue_is_found_among_close_ones(name):
    values = SPECTRA[name]
    # Reflecting a diagonal matrix in the plane Σx = 0 keeps its eigenvalues.
    n, total = len(values), sum(values)
    B = [
        [a * (i == j) - 2 * (a + b) / n + 4 * total / n**2 for j, b in enumerate(values)]
        for i, a in enumerate(values)
    ]
    assert condition._lanczos(B) == close(1, 1e-11)


def test_an_eigenvalue_that_stands_apart_is_found_in_few_steps(monkeypatch):
    steps = []
    monkeypatch.setattr(condition, "show_progress", lambda _, done, __: steps.append(done))
    values = [j / 100 for j in range(59)] + [1.5]
    B = [[a * (i == j) for j in range(60)] for i, a in enumerate(values)]
    assert condition._lanczos(B) == close(1.5, 1e-12)
    assert steps == [12, 24]


@pytest.mark.parametrize(
    ("diagonal", "beside"),
    [
        ([3.0], []),
        ([2, 1, 0.5, 0.7], [0.3, 0.2, 0.4]),
        ([9, 1, 2, 1, 2], [1e-3, 2e-3, 1e-4, 3e-3]),
        ([10.0] * 6, [9.0] * 5),
    ],
)
def test_the_largest_eigenvalue_and_its_vector_of_a_tridiagonal_matrix(diagonal, beside):
    T = mpmath.diag(diagonal)
    for j, entry in enumerate(beside):
        T[j, j + 1] = T[j + 1, j] = entry
    with mpmath.workdps(40):
        values, vectors = mpmath.eigsy(T)
    last = len(diagonal) - 1
    value = condition._largest_of_tridiagonal(diagonal, beside)
    assert value == close(float(values[last]), 1e-14)
    assert condition._last_entry(diagonal, beside, value) == close(float(abs(vectors[last, last])))


def test_a_vanishing_last_entry_does_not_overflow():
    assert 0 < condition._last_entry([9.0] + [1.0] * 40, [1e-10] * 40, 9.0) < condition.SETTLED**2


@pytest.mark.parametrize("units", [(1, 1), (1e300, 1e-300), (1e300, 1e300), (1e-300, 1e-300)])
@pytest.mark.parametrize("slant", [1, 1e-5, 1e-200])
def test_two_columns_at_an_angle_in_any_units(units, slant):
    # Columns at the angle θ have the condition number cot(θ/2).
    a, b = map(Fraction, units)
    X = [[a, b], [0, b * Fraction(slant)]]
    summary = p.LinearRegression(False).fit(X, [row[1] * min(a / b, 1) for row in X]).summary()
    assert summary.condition_number == close(1 / math.tan(math.atan(slant) / 2), 1e-12)
