"""Shapes of data that once took a slow route: each stays on its quick one, and is right there."""

import math
import random

import pytest
from local_oracle import coefficients
from support import close

from purereg import LassoCV, LocalRegression, RidgeCV
from purereg.fast import local_exact, local_fits, local_plane
from purereg.fast.lasso_signs import FloatSearch
from purereg.fast.local_plane import WeightedSums
from purereg.models.fits import smoother
from purereg.models.sums.base import Sums


@pytest.fixture(autouse=True)
def accelerated(monkeypatch):
    monkeypatch.delenv("PUREREG_PLAIN", raising=False)


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"{name} is the slow route"))


def with_levels(seed, count, levels, numbers):
    """The indicators come between the numbers. Every level has at least five rows."""
    rng = random.Random(seed)
    X = []
    y = []
    for i in range(count):
        level = i % levels if i < 5 * levels else rng.choice([1, rng.randrange(levels)])
        values = [rng.gauss(level / 4, 1) for _ in range(numbers)]
        X.append(values[:1] + [int(level == j) for j in range(1, levels)] + values[1:])
        y.append(9 + level % 3 + math.sin(sum(values)) + rng.gauss(0, 0.2))
    return X, y, [rng.uniform(0.2, 3) for _ in X]


@pytest.mark.parametrize("numbers", [0, 1, 2])
@pytest.mark.parametrize(("scale", "k"), [(1, 0.8), (1, 30), (9, 0.9)])
def test_floats_fit_a_category_however_little_its_other_levels_weigh(
    numbers, scale, k, monkeypatch
):
    X, y, weights = with_levels(numbers, 70, 5, numbers)
    X = [[v * scale if isinstance(v, int) else v for v in row] for row in X]
    expected = [coefficients(X, y, row, k, weights)[0] for row in X[:5]]
    forbid(monkeypatch, local_fits.LocalFits, "coefficients")
    assert LocalRegression(k).fit(X, y, weights).predict(X[:5]) == close(expected, 1e-10)


def test_a_query_between_levels_is_fitted_too():
    X, y, _ = with_levels(0, 50, 3, 1)
    queries = [[0.2, 0.5, 0], [0.2, 1, 1]]
    expected = [coefficients(X, y, query, 1)[0] for query in queries]
    assert LocalRegression(1).fit(X, y).predict(queries) == close(expected, 1e-10)


def test_a_row_is_left_out_of_its_own_level():
    X, y, _ = with_levels(1, 50, 4, 1)
    fit = LocalRegression(0.7).fit(X, y).fitted().smoother
    for i in (0, 1, 7, 49):
        expected = coefficients(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :], X[i], 0.7)[0] - y[i]
        error = fit.accelerator.left_out_error(i, 0.7 / fit.distance_unit.rounded(), None)
        assert error * fit.y_deviation.rounded() == pytest.approx(expected, abs=1e-7)


def test_the_bound_on_centred_sums_covers_the_worst_noise():
    """Errors in Σ1, Σx and Σx² add up in Σx² − (Σx)²/Σ1, if their signs alternate."""
    X, y, _ = with_levels(0, 50, 3, 1)
    groups = LocalRegression(1).fit(X, y).fitted().smoother.accelerator.floats
    rows = [(1, 40, 1), (1, 42, 2)]
    true = [sum(row[i] * row[j] for row in rows) for i, j in groups.pairs]
    noise = 2.0**-20
    moved = [total + noise * (-1) ** (i + j) for total, (i, j) in zip(true, groups.pairs)]
    centred = groups._centred(WeightedSums(moved, noise, 0.0))
    assert centred.values[2] - 2 == pytest.approx(centred.noise, rel=1e-3)


def test_a_level_of_slight_weight_still_settles_a_slope():
    """The query's own level has a single x, so only the other, of weight e⁻³², has a slope."""
    X = [[0, 0]] * 300 + [[i % 5 / 10, 8] for i in range(300)]
    y = [1 + i % 2 for i in range(300)] + [3 * row[0] for row in X[300:]]
    fit = LocalRegression(1).fit(X, y)
    assert fit.predict([[0.1, 0]]) == close([1.8], 1e-10)


def test_the_largest_category_is_found_among_other_columns():
    rows = [[i % 2, i, i % 5 == 1, i % 5 == 2, i % 5 == 4, i % 3 == 0] for i in range(30)]
    assert local_plane.largest_category([list(column) for column in zip(*rows)]) == [2, 3, 4]


def test_a_search_gives_up_at_once_on_a_row_that_is_alone_in_its_level(monkeypatch):
    X, y, _ = with_levels(2, 40, 3, 2)
    X = [[*row, int(i == 0)] for i, row in enumerate(X)]
    fit = LocalRegression(1).fit(X, y).fitted().smoother
    forbid(monkeypatch, local_exact.ExactFits, "fit_nearest")
    assert fit.left_out_error(0, 8.0) == float("inf")


def test_a_narrow_kernel_that_needs_every_row_stays_with_the_accelerator(monkeypatch):
    X = [[i % 2, 0] for i in range(39)] + [[0.5, 1000]]
    y = [3 * (i % 2) + 1 for i in range(39)] + [10]
    forbid(monkeypatch, smoother, "weighted_fit")
    assert LocalRegression(0.01).fit(X, y).predict([[1.5, 1000]]) == close([13])


def wide(seed, count, width):
    rng = random.Random(seed)
    X = [[rng.gauss(j % 3, 1) * 10 ** (j % 4) for j in range(width)] for _ in range(count)]
    y = [row[0] + row[1] / 9 + rng.gauss(5, 1) for row in X]
    return X, y, [rng.uniform(0.1, 9) for _ in X]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kind", [RidgeCV, LassoCV])
def test_wide_test_errors_need_no_exact_solve(kind, intercept, monkeypatch):
    X, y, weights = wide(intercept, 12, 40)
    model = kind(alphas=[9, 0.3, 0.01], cv=3, fit_intercept=intercept)
    with monkeypatch.context() as patch:
        forbid(patch, Sums, "mean_squared_error")
        quick = model.fit(X, y, weights).fitted().tuning.errors
    monkeypatch.setattr(type(model.fitted()).solver, "quick_errors", lambda *_: [None] * 3)
    solved = model.fit(X, y, weights).fitted().tuning.errors
    assert quick == [close(row, 1e-10) for row in solved]


def test_copied_columns_are_no_tie_and_the_first_copy_is_tested(monkeypatch):
    X, y, _ = wide(2, 36, 4)
    # The last column is a copy only in the training rows.
    X = [[*row, -row[0], 2 * row[2], row[1] + (i < 12)] for i, row in enumerate(X)]
    model = LassoCV(alphas=[0.5, 0.01], cv=[(range(12, 36), range(12))])
    with monkeypatch.context() as patch:
        forbid(patch, Sums, "mean_squared_error")
        quick = model.fit(X, y).fitted().tuning.errors
    monkeypatch.setenv("PUREREG_PLAIN", "1")
    assert quick == [close(row, 1e-10) for row in model.fit(X, y).fitted().tuning.errors]


def test_the_float_search_admits_hundreds_of_columns_at_one_penalty():
    size = 220
    search = FloatSearch(lambda j: [float(i == j) for i in range(size)], [1.0] * size, lambda j: [])
    assert search.descend([0.25] * size) == 1
    assert search.w == [0.75] * size
