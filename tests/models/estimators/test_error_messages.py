import copy
from array import array
from decimal import Decimal

import pytest
from support import MODELS

import purereg as p

NAN, INF = float("nan"), float("inf")
X, Y = [[1, 5], [2, 3], [3, 4], [4, 1], [5, 9]], [1, 3, 2, 5, 4]


def spoilt(value):
    return [*X[:3], [4, value], X[4]]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *[
            ((spoilt(v), Y), "row 3, column x1")
            for v in (NAN, INF, None, "7", 1j, [1], Decimal("NaN"), Decimal("1e99999999"))
        ],
        ((spoilt(NAN), Y, [1, 1, 1, 0, 1]), "row 3, column x1"),
        ((X, [1, 2, "a", 4, 5]), "y has 'a' in row 2"),
        (([*X[:4], [1]], Y), "row 4 of X has 1 values"),
        ((X, Y[:4]), "X has 5 rows, but y has 4"),
        ((Y, Y), r"\[\[x\] for x in X\]"),
        (([], []), "no rows"),
        (([[]] * 5, Y), "Add a column"),
        (("data.csv", Y), "Pass a list"),
        ((X, None), "y is None"),
        ((X, X), r"y has \[1, 5\] in row 0"),
        ((X, Y, [1, 1, -1, 1, 1]), "sample_weight is -1 in row 2"),
        ((X, Y, [1, NAN, 1, 1, 1]), "sample_weight has nan in row 1"),
        ((X, Y, [0] * 5), "zero"),
        (({"a": [1, 2], "b": [1]}, [1, 2]), "column b has 1"),
    ],
)
def test_bad_data(model, arguments, message):
    with pytest.raises(p.DataError, match=message):
        model().fit(*arguments)


@pytest.mark.parametrize("model", MODELS)
def test_bad_use_of_a_model(model):
    with pytest.raises(p.NotFittedError, match=r"Call fit"):
        model().predict(X)
    fitted = model().fit(X, Y)
    before = fitted.predict(X)
    for rows, message in [
        ([[1]], "X has 1 features"),
        (spoilt(NAN), "row 3"),
        (spoilt("a"), "row 3"),
    ]:
        with pytest.raises(p.DataError, match=message):
            fitted.predict(rows)
    with pytest.raises(p.DataError):
        fitted.fit(spoilt(NAN), Y)
    assert fitted.predict(X) == before
    assert fitted.predict([]) == []


@pytest.mark.parametrize(
    ("model", "name"),
    [
        *[(p.Ridge(alpha), "alpha") for alpha in (-1, NAN, "1", None, [1])],
        *[(p.LinearRegression(degree=d), "degree") for d in (0, 1.5, 31, True, [1], "2")],
        *[(p.RidgeCV(cv=cv), "cv") for cv in (1, 2.5, "a", None, [], [([0], [9])], [([], [1])])],
        (p.LinearRegression("no"), "fit_intercept"),
        (p.Lasso(scale="sd"), "scale"),
        (p.LassoCV(alphas=[]), "alphas"),
        (p.RidgeCV(alphas=[1, -1]), "alphas"),
        (p.RidgeCV(random_state=None), "random_state"),
        (p.LocalRegression(0), "bandwidth"),
        (p.ForwardStagewise(step=0), "step"),
        (p.ForwardStagewise(n_steps=10**9), "n_steps"),
    ],
)
def test_bad_settings(model, name):
    with pytest.raises(p.DataError, match=name):
        model.fit(X, Y)


def test_too_few_rows_and_too_large_a_coefficient():
    with pytest.raises(p.SingularMatrixError, match=r"2 cannot determine 3 .* ridge"):
        p.LinearRegression().fit(X[:2], Y[:2])
    with pytest.raises(p.DataError, match="x0 is too large"):
        p.LinearRegression().fit([[0], [1e-300]], [0, 1e300])
    with pytest.raises(p.DataError, match="row 1 is too large"):
        p.LinearRegression(degree=2).fit([[0], [1], [2]], [0, 1, 4]).predict([[1], [1e200]])


def test_single_precision_values_carry_more_rounding():
    X = [array("f", [c, c * 1.8 + 32]) for c in (10.1, 15.3, 20.7, 30.2)]
    with pytest.raises(p.SingularMatrixError, match="x1 is collinear with x0"):
        p.LinearRegression().fit(X, [1, 2, 4, 5])


@pytest.mark.parametrize("model", MODELS)
def test_any_sequence_goes_in_and_is_left_alone(model):
    rows, y = copy.deepcopy(X), list(Y)
    fitted = model().fit(rows, y)
    assert (rows, y) == (X, Y)
    rows[0][0], y[0] = 99, 99
    assert fitted.predict(X) == model().fit((tuple(r) for r in X), iter(Y)).predict(map(tuple, X))


def test_errors_are_value_errors_under_one_base():
    assert issubclass(p.PureregError, ValueError)
    for error in (p.DataError, p.SingularMatrixError, p.NotFittedError):
        assert issubclass(error, p.PureregError)
    assert not hasattr(p.Ridge(), "coef_")
