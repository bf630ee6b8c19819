"""The reference's six functions, against the oracles and against their estimators."""

import random
from array import array
from fractions import Fraction

import oracles
import pytest
from references import both_forms
from support import book, close

import purereg as p
from purereg.methods.locally_weighted import locally_weighted

X, Y = [[1, 5], [2, 3], [3, 4], [4, 1], [5, 9]], [1, 3, 2, 5, 4]
SPLITS = [([0, 1, 2], [3, 4])]
METHODS = {
    "least_squares": lambda reference, X, y: reference.least_squares(X, y),
    "ridge": lambda reference, X, y: reference.ridge(X, y, 1),
    "lasso": lambda reference, X, y: reference.lasso(X, y, 1),
    "stagewise": lambda reference, X, y: reference.stagewise(X, y, 1, 1),
    "locally_weighted": lambda reference, X, y: reference.locally_weighted(X, y, [1, 1], 1),
    "cross_validation": lambda reference, X, y: reference.cross_validation(
        reference.least_squares, X, y, SPLITS
    ),
}


@pytest.mark.parametrize("seed", range(10))
@both_forms
def test_least_squares_and_ridge_are_the_exact_answers_rounded_once(reference, seed):
    X, y, w = oracles.hard_problem(seed)
    assert (
        reference.least_squares(X, y, w)
        == oracles.rounded(oracles.ridge(X, y, w, intercept=False))[1:]
    )
    assert (
        reference.ridge(X, y, 0.3)
        == oracles.rounded(oracles.ridge(X, y, None, 0.3, intercept=False))[1:]
    )


@pytest.mark.parametrize("seed", range(6))
@both_forms
def test_each_function_equals_its_estimator(reference, seed):
    X, y = oracles.plain_problem(seed, 20, 1 + seed % 4)
    X = [[*row, 0] for row in X] if seed % 3 == 0 else X
    assert reference.lasso(X, y, 0.4) == p.Lasso(0.4, fit_intercept=False).fit(X, y).coef_
    assert (
        reference.stagewise(X, y, 0.1, 60)
        == p.ForwardStagewise(0.1, 60, None, False).fit(X, y).path_
    )
    splits = list(p.KFold(3).split(X))
    errors = p.cross_validate(p.Ridge(2, fit_intercept=False), X, y, splits).errors
    assert reference.cross_validation(lambda X, y: reference.ridge(X, y, 2), X, y, splits) == close(
        errors, 1e-12
    )
    if seed % 3:
        value = reference.locally_weighted(X, y, X[3], 0.8)
        assert [value] == p.LocalRegression(0.8, False).fit(X, y).predict(X[3:4])
        assert value == close(oracles.local(X, y, X[3], 0.8, intercept=False))


def test_the_books_hardest_local_figure():
    X, y = book("abalone")
    fitted = [locally_weighted(X[:99], y[:99], row, 0.1) for row in X[100:199]]
    assert round(p.rss(y[100:199], fitted), 5) == 53680.93061


@both_forms
def test_cross_validation_is_exact_on_the_coefficients_given(reference):
    errors = reference.cross_validation(lambda X, y: [Fraction(1, 3), 0], X, Y, SPLITS)
    assert errors == [float((Fraction(11, 3) ** 2 + Fraction(7, 3) ** 2) / 2)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("rows", "y", "message"),
    [
        ([*X[:4], [1, float("nan")]], Y, "row 4, column 1"),
        ([*X[:4], [1]], Y, "row 4 of X"),
        (X, [*Y[:4], "a"], "y has 'a' in row 4"),
        (X, Y[:4], "y has 4 values"),
        (Y, Y, "Reshape"),
        ([], [], "empty"),
        (None, Y, "Pass a list"),
    ],
)
@both_forms
def test_bad_data(reference, method, rows, y, message):
    with pytest.raises(reference.DataError, match=message):
        METHODS[method](reference, rows, y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda reference: reference.least_squares(X, Y, [1, 1, 1, 1, -1]), "weight is -1"),
        (lambda reference: reference.least_squares(X, Y, [0] * 5), "all zero"),
        (lambda reference: reference.least_squares([[1e-300]], [1e300]), "too large"),
        (lambda reference: reference.ridge(X, Y, -1), "alpha"),
        (lambda reference: reference.lasso(X, Y, None), "alpha"),
        (lambda reference: reference.stagewise(X, Y, 0, 1), "step"),
        (lambda reference: reference.stagewise(X, Y, 1, 10**9), "n_steps"),
        (lambda reference: reference.locally_weighted(X, Y, [1], 1), "query has 1 values"),
        (lambda reference: reference.locally_weighted(X, Y, [1, 1], 0), "bandwidth"),
        (lambda reference: reference.cross_validation(None, X, Y, SPLITS), "method"),
        (
            lambda reference: reference.cross_validation(
                reference.least_squares, X, Y, [([0, 1], [5])]
            ),
            "row position",
        ),
    ],
)
@both_forms
def test_bad_settings(reference, call, message):
    with pytest.raises(reference.DataError, match=message):
        call(reference)


@pytest.mark.parametrize("kind", [list, lambda row: array("f", row)])
@both_forms
def test_columns_that_are_collinear_on_paper_are_refused(reference, kind):
    rows, y = [kind([1, c, 1.8 * c + 32]) for c in (10.1, 15.3, 20.7, 30.2)], [1, 2, 4, 5]
    for call in (
        lambda: reference.least_squares(rows, y),
        lambda: reference.ridge(rows, y, 0),
        lambda: reference.lasso(rows, y, 0),
        lambda: reference.locally_weighted(rows, y, rows[0], 5),
    ):
        with pytest.raises(reference.SingularMatrixError, match="column 2"):
            call()
    with pytest.raises(reference.SingularMatrixError, match="too few rows"):
        reference.least_squares(rows[:2], y[:2])


def brute_force_path(X, y, step, count):
    """Try every move in Fractions. Of equal moves take the first column's, and minus first."""

    def rss(w):
        return sum((target - oracles.dot(row, w)) ** 2 for row, target in zip(X, y))

    w = [0] * len(X[0])
    for _ in range(count):
        trials = [
            [*w[:j], w[j] + change, *w[j + 1 :]]
            for j in range(len(w))
            for change in (-step, step)
            if any(row[j] for row in X)
        ]
        w = min(trials, key=rss)
        yield w


@both_forms
def test_stagewise_takes_the_best_move_and_the_first_of_equals(reference):
    rng = random.Random(0)
    for _ in range(25):
        X = [[0, 1, -1, 1]] + [[0] + [rng.randint(-1, 1) for _ in "abc"] for _ in range(2)]
        y = [rng.randint(-2, 2) for _ in X]
        assert reference.stagewise(X, y, 0.5, 8) == list(brute_force_path(X, y, Fraction(1, 2), 8))
    assert reference.stagewise([[0]], [1], 1, 1) == []


@both_forms
def test_stagewise_counts_falls_within_the_margin_as_tied(reference):
    """With columns of length 1 and a step of 1, the falls are 2·|y| − 1."""
    unit = Fraction(1, 2**41)
    for lead, first_move in [(unit, [1, 0]), (unit * 5 / 4, [0, 1])]:
        assert reference.stagewise([[1, 0], [0, 1]], [3, 3 + lead], 1, 1) == [first_move]
    for y, first_move in [(unit, [-1]), (unit * 5 / 4, [1])]:
        assert reference.stagewise([[1]], [y], 1, 1) == [first_move]


@both_forms
def test_the_allowance_for_rounding_is_eight_units_in_the_last_place(reference):
    """Columns (½, 0) and (½, gap) are refused up to a gap of ε/√2, where ε = 2⁻⁵⁰."""
    X = [[0.5, 0.5], [0, 2.0**-50 * 0.708]]
    assert reference.least_squares(X, [1, 0]) == [2, 0]
    X[1][1] = 2.0**-50 * 0.706
    with pytest.raises(reference.SingularMatrixError):
        reference.least_squares(X, [1, 0])
    assert reference.least_squares([[10**40, 10**40], [0, 1]], [0, 1]) == [-1, 1]


@both_forms
@pytest.mark.parametrize(
    "splits",
    [[], [([0, 1],)], [([0, 1], [])], [([0, 1], [2], [3])], [([-1, 1], [2])], [([0, 1.5, 2], [3])]],
)
def test_bad_splits(reference, splits):
    with pytest.raises(reference.DataError, match="splits"):
        reference.cross_validation(reference.least_squares, X, Y, splits)
