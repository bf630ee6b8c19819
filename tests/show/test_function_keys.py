"""A key for one of the reference's functions ends where that function does."""

import random
import re
from fractions import Fraction
from functools import partial

import pytest
from support import close

from purereg import DataError, SingularMatrixError, explain
from purereg.methods.cross_validation import cross_validation, random_splits
from purereg.methods.lasso import lasso
from purereg.methods.least_squares import least_squares
from purereg.methods.locally_weighted import locally_weighted
from purereg.methods.ridge import ridge
from purereg.methods.ridge_cv import ridge_cv
from purereg.methods.stagewise import stagewise

X = [[1, 1], [1, 2], [1, 3]]
Y = [2, 3, 5]
SETTINGS = [
    {},
    {"scale": "std"},
    {"fit_intercept": True},
    {"fit_intercept": True, "scale": "variance"},
]


def key(*arguments, **options):
    return " ".join(explain(*arguments, brief=True, **options).split())


def last(label, text):
    """The numbers after the last such label, to the six digits of a key."""
    found = re.findall(re.escape(label) + r" (\(.*?\)|\S+)", text)[-1]
    return close([float(Fraction(word)) for word in found.strip("(),.").split(", ")], 1e-5, 1e-9)


def problem(seed, options):
    """Without an intercept, the first column is the ones."""
    rng = random.Random(seed)
    ones = [] if options.get("fit_intercept") else [1]
    rows = [[*ones, rng.randint(0, 99) / 10, rng.randint(-20, 20)] for _ in range(9)]
    return rows, [rng.randint(-30, 30) / 10 for _ in rows]


def test_x_is_used_as_given():
    text = key(least_squares, X, Y)
    assert "[XᵀX | Xᵀy] [ 3 6 | 10 ] [ 6 14 | 23 ]" in text
    assert text.endswith("w = (1/3, 3/2), for x0, x1.")
    assert "[ 4 6 | 10 ] [ 6 15 | 23 ]" in key(ridge, X, Y, 1)  # the ones are penalised too


@pytest.mark.parametrize("options", SETTINGS, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_each_key_has_its_functions_result(seed, options):
    rows, y = problem(seed, options)
    for function in (ridge, lasso):
        text = key(function, rows, y, 0.1, **options)
        assert function(rows, y, 0.1, **options) == last("w =", text)
    path = stagewise(rows, y, 0.5, 7, **options)
    assert path[-1] == last("w =", key(stagewise, rows, y, 0.5, n_steps=7, **options))
    for tuning in ({}, {"alphas": [0.1, 5, 90], "splits": random_splits(9, 3, 2)}, {"splits": 3}):
        alpha, w = ridge_cv(rows, y, **tuning, **options)
        text = key(ridge_cv, rows, y, **tuning, **options)
        assert text.startswith("Ridge, with α chosen by cross-validation")
        assert [alpha] == last("least for α =", text)
        assert w == last("w =", text)


@pytest.mark.parametrize("seed", range(3))
def test_the_keys_of_weighted_and_local_fits(seed):
    rows, y = problem(seed, {})
    weights = [1, 0, 2.5] * 3
    assert least_squares(rows, y, weights) == last("w =", key(least_squares, rows, y, weights))
    query = [1, 4, -2]
    text = key(locally_weighted, rows, y, query, 6)
    assert [locally_weighted(rows, y, query, 6)] == last("q·w =", text)


def test_a_stagewise_key_ends_at_the_last_step_and_not_the_best():
    text = key(stagewise, [[1], [2]], [1, 2], 0.5, 3)  # the second step is a perfect fit
    assert text.endswith("w = (0.5), for x0.")
    assert "last digits" not in explain(stagewise, [[1], [2]], [1, 2], 0.5, 3)
    assert "to step 30." in key(stagewise, [[1], [2]], [1, 2], 0.5, 30)


@pytest.mark.parametrize(
    "method",
    [
        least_squares,
        partial(ridge, alpha=2, scale="std"),
        partial(lasso, alpha=0.1, fit_intercept=True),
        partial(least_squares, weights=[1, 2, 3] * 2),
        lambda X, y: [sum(y) / len(y), 0, 0],
        lambda X, y: ridge(X, y, 1, fit_intercept=True),
    ],
)
def test_any_methods_splits_have_the_errors_of_cross_validation(method):
    rows, y = problem(0, {})
    text = key(cross_validation, method, rows, y, 3)
    assert cross_validation(method, rows, y, 3) == last("errors are", text)


def test_a_method_of_the_reference_is_cross_validated_in_fractions():
    splits = iter([([0, 1, 2], [3])])
    text = key(cross_validation, least_squares, [*X, [1, 4]], [*Y, 4], splits)
    assert "w = (1/3, 3/2)" in text
    assert "errors are (49/9)" in text


def test_dependent_columns_are_explained_but_not_left_out_of_a_split():
    assert "x1 = (2)·x0" in key(least_squares, [[1, 2]] * 3, Y)
    with pytest.raises(SingularMatrixError):
        explain(cross_validation, least_squares, [[1, 1], [1, 1], [1, 3]], Y, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((least_squares, X, Y, [1, 2]), "weights"),
        ((stagewise, X, Y, None, 3), "step is None"),
        ((locally_weighted, X, Y, [2], 1), "query"),
        ((ridge_cv, X, Y, None, 1), "splits is 1"),
        ((cross_validation, "ridge", X, Y, 3), "method is"),
        ((cross_validation, lambda X, y: [0, 0], X * 7, Y * 7, 21), "at most 20"),
    ],
)
def test_bad_arguments_are_named_as_the_function_names_them(arguments, message):
    with pytest.raises(DataError, match=message):
        explain(*arguments)
