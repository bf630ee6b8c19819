"""The functions with an intercept, scaling and folds: against oracles, and as their models."""

import random
from fractions import Fraction

import oracles
import pytest
from references import both_forms
from support import close

import purereg as p

X, Y = [[1, 5], [2, 3], [3, 4], [4, 1], [5, 9]], [1, 3, 2, 5, 4]
SCALES = [None, "std", "variance"]
each_setting = pytest.mark.parametrize(
    ("intercept", "scale"), [(i, s) for i in (False, True) for s in SCALES]
)


def of(model):
    return oracles.coefficients(model)[not model.fit_intercept :]


def awkward_problem(seed):
    """Beside ordinary columns: a constant, one constant but for rounding, or one rare value."""
    rng = random.Random(seed)
    X, y = oracles.plain_problem(seed, 24, 1 + seed % 3)
    extra = [[7] * 24, [0.3, 0.1 + 0.2] * 12, [0] * 23 + [1], [rng.random() for _ in y]][seed % 4]
    return [[value, *row] for value, row in zip(extra, X)], y


@pytest.mark.parametrize("seed", range(6))
@each_setting
@both_forms
def test_they_are_the_exact_answers_rounded_once(reference, seed, intercept, scale):
    X, y, w = oracles.hard_problem(seed, 1 + seed % 4)
    exact = oracles.rounded(oracles.ridge(X, y, w, intercept=intercept))
    assert reference.least_squares(X, y, w, intercept) == exact[not intercept :]
    exact = oracles.rounded(oracles.ridge(X, y, None, 0.3, scale, intercept))
    assert reference.ridge(X, y, 0.3, intercept, scale) == exact[not intercept :]


@pytest.mark.parametrize("seed", range(8))
@each_setting
@both_forms
def test_each_has_the_bits_of_its_model(reference, seed, intercept, scale):
    X, y = awkward_problem(seed)
    settings = {"fit_intercept": intercept, "scale": scale}
    weights = [i % 3 / 2 for i in range(24)]
    model = p.LinearRegression(intercept).fit(X, y, weights)
    assert reference.least_squares(X, y, weights, intercept) == of(model)
    for alpha in (0, 0.2):
        assert reference.ridge(X, y, alpha, **settings) == of(p.Ridge(alpha, **settings).fit(X, y))
        assert reference.lasso(X, y, alpha, **settings) == of(p.Lasso(alpha, **settings).fit(X, y))
    step = Fraction(1, 300)
    model = p.ForwardStagewise(step, 9, **settings).fit(X, y)
    assert reference.stagewise(X, y, step, 9, **settings)[-1] == of(model)
    alphas = [30, 0.01, 1, 5]
    for cv in (4, 99, reference.random_splits(24, 3, 5), [(list(range(15)), [14, 20, 23])]):
        model = p.RidgeCV(alphas, cv, **settings).fit(X, y)
        assert reference.ridge_cv(X, y, alphas, cv, **settings) == (model.alpha_, of(model))


@pytest.mark.parametrize("seed", range(4))
@each_setting
@both_forms
def test_ridge_cv_takes_the_penalty_that_brute_force_does(reference, seed, intercept, scale):
    X, y = oracles.plain_problem(seed, 9, 4)
    alphas = [0, *[2.0**k for k in range(-4, 8)]]
    splits = reference.k_folds(9, 3, seed)

    def error(alpha):
        total = 0
        for train, test in splits:
            rows = [X[i] for i in train], [y[i] for i in train]
            w = oracles.ridge(*rows, None, alpha, scale, intercept)
            total += sum((oracles.predict(w, X[i]) - Fraction(y[i])) ** 2 for i in test)
        return total

    best = min(alphas, key=error)
    exact = oracles.rounded(oracles.ridge(X, y, None, best, scale, intercept))[not intercept :]
    assert reference.ridge_cv(X, y, alphas, splits, intercept, scale) == (best, exact)


@both_forms
def test_the_default_penalties_are_the_books_and_the_first_of_equals_wins(reference):
    assert reference.ridge_cv([[1], [2], [3]], [2, 4, 6])[0] == close(4.5399929762484854e-05, 1e-15)
    assert reference.ridge_cv([[1], [1]], [1, -1])[0] == close(178482300.96318725, 1e-15)
    assert reference.ridge_cv(X, [0] * 5, [2, 1, 3]) == (2, [0, 0])


@pytest.mark.parametrize("seed", range(4))
@both_forms
def test_the_splits_are_the_splitters(reference, seed):
    rows = range(11 + seed)
    assert reference.k_folds(len(rows), 4, seed) == list(p.KFold(4, True, seed).split(rows))
    for size in (0.25, 3):
        expected = list(p.ShuffleSplit(5, size, seed).split(rows))
        assert reference.random_splits(len(rows), 5, size, seed) == expected
        assert all(sorted(train + test) == list(rows) for train, test in expected)
    assert [len(test) for _, test in reference.random_splits(30)] == [3] * 10
    assert len(reference.random_splits(31)[9][1]) == 4


@both_forms
def test_cross_validation_takes_folds_and_an_intercept(reference):
    X, y = oracles.plain_problem(0, 20)
    errors = reference.cross_validation(lambda X, y: reference.ridge(X, y, 2, True), X, y, 4)
    assert errors == close(p.cross_validate(p.Ridge(2), X, y, 4).errors, 1e-12)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.least_squares(X, Y, None, "yes"), "fit_intercept is 'yes'"),
        (lambda r: r.ridge(X, Y, 0, True, "sd"), "scale is 'sd'"),
        (lambda r: r.lasso(X, Y, 1, scale=True), "scale is True"),
        (lambda r: r.stagewise(X, Y, 1, 1, None), "fit_intercept is None"),
        (lambda r: r.ridge_cv(X, Y, []), "alphas is empty"),
        (lambda r: r.ridge_cv(X, Y, 1), "alphas is 1"),
        (lambda r: r.ridge_cv(X, Y, [1, -1]), "a value in alphas is -1"),
        (lambda r: r.ridge_cv(X, Y, splits=1), "splits is 1"),
        (lambda r: r.ridge_cv(X, Y, splits=2.5), "splits is 2.5"),
        (lambda r: r.ridge_cv(X[:1], Y[:1]), "too few rows"),
        (lambda r: r.cross_validation(lambda X, y: [1] * 4, X, Y, 2), "result has 4 values"),
        (lambda r: r.k_folds(3, 4), "fewer folds"),
        (lambda r: r.k_folds(X), "count is"),
        (lambda r: r.k_folds(9, 3, -1), "seed is -1"),
        (lambda r: r.random_splits(9, 0), "n_splits is 0"),
        (lambda r: r.random_splits(9, 1, 9), "Leave some"),
        (lambda r: r.random_splits(9, 1, 1.5), "test_size is 1.5"),
        (lambda r: r.running_summary(X), "Pass a RunningFit"),
    ],
)
@both_forms
def test_bad_arguments(reference, call, message):
    with pytest.raises(reference.DataError, match=message):
        call(reference)


@both_forms
def test_no_penalty_needs_independent_columns_in_every_split(reference):
    with pytest.raises(reference.SingularMatrixError, match="Leave 0 out"):
        reference.ridge_cv([[1, 0], [2, 0], [3, 1]], [1, 2, 4], [0, 1])


@both_forms
def test_an_intercept_needs_a_column_that_varies(reference):
    with pytest.raises(reference.SingularMatrixError, match="no column of X varies"):
        reference.ridge([[2], [2]], [1, 3], 1, True)


@pytest.mark.parametrize(
    ("rows", "blamed"),
    [([[1, 2], [2, 4], [3, 6], [5, 10]], 1), ([[9, 1, 2], [9, 2, 3], [9, 3, 4], [9, 5, 6]], 2)],
)
@both_forms
def test_a_dependent_column_is_named_by_its_place_in_the_callers_X(reference, rows, blamed):
    for method in (reference.least_squares, reference.summary):
        with pytest.raises(reference.SingularMatrixError, match=f"column {blamed} ") as refusal:
            method(rows, [1, 2, 4, 3], None, True)
        *unused, a, b = refusal.value.combination
        assert unused == [0] * (blamed - 1)
        assert len({a * row[-2] + b * row[-1] for row in rows}) == 1


@pytest.mark.parametrize(("units", "is_fitted"), [(23, False), (25, True)])
@pytest.mark.parametrize("sign", [1, -1])
@both_forms
def test_one_odd_row_makes_a_column_vary_from_four_times_its_rounding(
    reference, sign, units, is_fitted
):
    """4ε of 1.5 is 24 units in its last place. So many rows hide that in the variance."""
    X = [[i % 7, sign * 1.5] for i in range(100)]
    X[3][1] += units * 2.0**-52
    y = [i % 7 + i * i % 5 for i in range(100)]
    fitted = X if is_fitted else [row[:1] for row in X]
    exact = oracles.rounded(oracles.ridge(fitted, y, None, 1, "std")) + [0] * (not is_fitted)
    assert reference.ridge(X, y, 1, True, "std") == exact
    assert reference.ridge_cv(X, y, [1], 4, True, "std") == (1, exact)
    y[3] = y[99] = 500
    X[99] = X[3]
    for cv in (4, [(range(90), [99])]):
        model = p.RidgeCV([1e6, 1], cv).fit(X, y)
        assert reference.ridge_cv(X, y, [1e6, 1], cv, True, "std") == (model.alpha_, of(model))


@both_forms
def test_with_fewer_rows_than_folds_each_row_is_a_fold(reference):
    errors = reference.cross_validation(reference.least_squares, [[1], [1], [1]], [0, 2, 4], 10)
    assert sorted(errors) == [0, 9, 9]


@both_forms
def test_a_share_of_many_rows_and_a_test_of_one_row(reference):
    assert len(reference.random_splits(1001, 1, 0.999)[0][1]) == 1000
    assert len(reference.random_splits(1000, 1, 0.6)[0][1]) == 600
    assert [len(test) for _, test in reference.random_splits(5, 2, 1)] == [1, 1]
