"""`summary` and `running_summary`, against NIST, and bit for bit as the model."""

from fractions import Fraction

import oracles
import pytest
from references import both_forms
from support import ROOT, close

import purereg as p
from benchmarks.reference import NIST_SETS, correct_digits, read_nist

KEYS = "rows estimates stderr t_values p_values rss r_squared residual_sd df_resid"


def of_model(X, y, weights, intercept):
    fields = p.LinearRegression(intercept).fit(X, y, weights).summary().as_dict()
    return {key: fields[key] for key in KEYS.split()}


def running(reference, X, y, weights=None):
    fit = reference.RunningFit(len(X[0]))
    for row in zip(X, y, weights or [1] * len(y)):
        fit.add(*row)
    return fit


@pytest.mark.parametrize("name", NIST_SETS)
@both_forms
def test_the_summary_has_nists_certified_values(reference, name):
    case = read_nist(name, Fraction)
    X = [oracles.expand(row, case.degree) for row in case.X]
    found = reference.summary(X, case.y, fit_intercept=case.intercept)
    pairs = [*zip(found["estimates"], case.estimates), *zip(found["stderr"], case.stderr)]
    pairs += [(found["r_squared"], case.r_squared), (found["residual_sd"], case.residual_sd)]
    assert min(correct_digits(*pair) for pair in pairs) >= 14
    assert found["df_resid"] == case.residual[0]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("intercept", [False, True])
@both_forms
def test_the_tests_are_statsmodels(reference, seed, intercept):
    X, y = oracles.plain_problem(seed, 12, 3)
    weights = [1 + i % 4 / 3 for i in range(12)]
    design = [[1] * intercept + row for row in X]
    peer = pytest.importorskip("statsmodels.api").WLS(y, design, weights).fit()
    found = reference.summary(X, y, weights, intercept)
    assert found["t_values"] == close(list(peer.tvalues), 1e-9)
    assert found["p_values"] == close(list(peer.pvalues), 1e-9)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("intercept", [False, True])
@both_forms
def test_the_summaries_have_the_bits_of_the_models(reference, seed, intercept):
    X, y, w = oracles.hard_problem(seed, 1 + seed % 4)
    expected = of_model(X, y, w, intercept)
    assert reference.summary(X, y, w, intercept) == expected
    fit = running(reference, [[1.0] * intercept + row for row in X], y, w)
    assert reference.running_summary(fit) == expected
    assert reference.running_summary(reference.RunningFit.loads(fit.dumps())) == expected


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1], [2]], [3, 5]),  # no degree of freedom
        ([[1], [2], [3]], [2, 4, 6]),  # a perfect fit
        ([[1], [2], [3]], [4, 4, 4]),
        ([[7, 1], [7, 2], [7, 3], [7, 5]], [2, 3, 5, 4]),  # a constant column
    ],
)
@both_forms
def test_what_is_undefined_is_none(reference, X, y):
    assert reference.summary(X, y, None, True) == of_model(X, y, None, True)


@both_forms
def test_one_row_that_does_not_begin_with_1_ends_the_intercept(reference):
    X, y = [[1, 1], [-1, 2], [1, 3], [1, 5]], [2, 3, 5, 4]
    assert reference.running_summary(running(reference, X, y)) == of_model(X, y, None, False)


@both_forms
def test_after_forget_there_are_no_tests(reference):
    X, y = [[1, 1], [1, 2], [1, 3], [1, 5]], [2, 3, 5, 4]
    fit = running(reference, X[:3], y[:3])
    fit.forget(0.5)
    fit.add(X[3], y[3])
    expected = reference.summary([row[1:] for row in X], y, [0.5, 0.5, 0.5, 1], True)
    expected.update(dict.fromkeys(["stderr", "t_values", "p_values", "residual_sd", "df_resid"]))
    assert reference.running_summary(fit) == expected


@both_forms
def test_each_saved_version_has_a_summary(reference):
    X = [[0.1, 3], [-2.5, 4], [7.25, -1], [1e-3, 0]]
    expected = of_model(X, [2, -3.5, 0.7, 1], None, True)
    for version, r_squared in [(1, None), (2, expected["r_squared"])]:  # 1 did not record the ones
        text = (ROOT / f"tests/saved/running_fit/{version}-plain.txt").read_text()
        fit = reference.RunningFit.loads(reference.RunningFit.loads(text).dumps())
        assert reference.running_summary(fit) == {**expected, "r_squared": r_squared}


@pytest.mark.parametrize(("last", "has_r_squared"), [(20.1, False), (20.1 + 1e-14, True)])
@both_forms
def test_after_forget_a_constant_y_has_no_r_squared(reference, last, has_r_squared):
    fit = reference.RunningFit(2)
    for x, y in enumerate([20.1] * 29 + [last]):
        fit.forget(0.9)
        fit.add([1, x], y)
    assert (reference.running_summary(fit)["r_squared"] is not None) == has_r_squared
