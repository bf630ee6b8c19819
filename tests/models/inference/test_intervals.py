"""Intervals and the diagnostics of rows, in any units and where digits would cancel."""

import random
from fractions import Fraction

import mpmath
import oracles
import pytest
from support import close

import purereg as p
from purereg.models.data.read import read
from purereg.models.inference import influence

X = [1, 2, 3, 4, 5, 9]
Y = [2.1, 3.8, 6.05, 8.1, 9.9, 18.3]


def everything(x_unit, y_unit, weight):
    rows, y, w = [[x * x_unit] for x in X], [v * y_unit for v in Y], [weight] * 6
    model = p.LinearRegression().fit(rows, y, w)
    in_y = model.confidence_interval(rows)[0] + model.prediction_interval(rows, 0.95, w)[5]
    in_x = model.inverse_predict(y, 0.95, w)[2]
    plain = model.cooks_distance(rows, y, w) + model.studentised_residuals(rows, y, w)
    return [v / y_unit for v in in_y] + [v / x_unit for v in in_x] + plain


@pytest.mark.parametrize("x_unit", [1, 1e-300, 1e300])
@pytest.mark.parametrize(
    ("y_unit", "weight"), [(1, 4), (1e200, 1e300), (1e-200, 1e-300), (1e-20, 1e40), (1e-300, 1)]
)
def test_units_change_nothing(x_unit, y_unit, weight):
    if not 1e-305 < y_unit / x_unit < 1e305:  # the slope would be no float
        x_unit = y_unit
    assert everything(x_unit, y_unit, weight) == close(everything(1, 1, 1))


def test_weights_need_not_be_floats():
    assert everything(1, 1, Fraction(1, 10**700)) == close(everything(1, 1, 1))


def test_a_prediction_interval_without_weights_has_the_weight_1():
    model = p.LinearRegression().fit([[x] for x in X], Y)
    assert model.prediction_interval([[7]])[0] == close(
        model.prediction_interval([[7]], 0.95, [1])[0]
    )
    assert sum(model.leverage([[x] for x in X])) == close(2)


def test_a_weighted_model_needs_weights_above_0():
    model = p.LinearRegression().fit([[x] for x in X], Y, X)
    assert model.prediction_interval([]) == []
    for weights in (None, [0]):
        with pytest.raises(p.DataError, match="sample_weight"):
            model.prediction_interval([[1]], 0.95, weights)


@pytest.mark.parametrize("columns", [1, 8])
@pytest.mark.parametrize(("far_x", "far_y"), [(1, 1), (1e8, 1), (1, 1e8), (1e4, 1e6)])
def test_a_far_row_is_judged_as_by_deleting_it(columns, far_x, far_y):
    rng = random.Random(columns)
    rows = [[10**6 + rng.randint(-99, 99) for _ in range(columns)] for _ in range(34)]
    y = [rng.randint(-99, 99) for _ in rows]
    rows[0][0] += int(99 * far_x)
    y[0] += int(99 * far_y)
    A, b = oracles.normal_equations([[1] * 33, *zip(*rows[1:])], y[1:], [1] * 33)
    others, x, df = oracles.eliminate(A, b), [1, *rows[0]], 33 - columns
    rss = oracles.dot(y[1:], y[1:]) - oracles.dot(others, b)
    miss, q = y[0] - oracles.dot(others, x), oracles.dot(x, oracles.eliminate(A, x))
    gain = miss**2 / (1 + q)
    model = p.LinearRegression().fit(rows, y)
    assert model.cooks_distance(rows, y)[0] == close(float(gain * q * df / len(x) / (rss + gain)))
    expected = mpmath.sign(float(miss)) * float(gain * (df - 1) / rss) ** 0.5
    assert model.studentised_residuals(rows, y)[0] == close(float(expected))


def test_what_one_row_decides_is_undefined():
    rows, y = [[0], [1], [2], [3]], [0, 1, 2, 5]
    studentised = p.LinearRegression().fit(rows, y).studentised_residuals(rows, y)
    assert [value is None for value in studentised] == [False, False, False, True]
    model = p.LinearRegression().fit(rows[1:], y[1:])
    assert model.studentised_residuals(rows[1:], y[1:]) == [None] * 3
    rows = [[0], [0], [0], [1]]
    model = p.LinearRegression().fit(rows, y)
    assert model.cooks_distance(rows, y) == [close(0.375), 0, close(0.375), None]
    assert model.studentised_residuals(rows, y) == [close(-(3**0.5)), 0, close(3**0.5), None]


@pytest.mark.parametrize("count", [14, 40])
def test_a_perfect_fit_of_many_columns_has_no_scatter(count):
    rng = random.Random(0)
    rows = [[3 * rng.randint(-99, 99) for _ in range(13)] for _ in range(count)]
    y = [sum(row) // 3 for row in rows]
    rows = [[*row[:-1], Fraction(row[-1], 2**400)] for row in rows]
    model = p.LinearRegression().fit(rows, y)
    assert (model.summary().rss, model.cooks_distance(rows, y)) == (0, [None] * count)
    y[0] += Fraction(1, 10**20)
    assert (model.fit(rows, y).summary().rss > 0) == (count > 14)


def test_the_covariance_is_rs_vcov():
    data = {"x": [1, 2, 3, 4, 5, 6, 7, 9], "z": [2, 7, 1, 8, 2, 8, 1, 8]}
    y = [1.1, 2.3, 3.9, 3.2, 7.4, 5.1, 9.6, 8.2]
    assert p.LinearRegression(False).fit(data, y).covariance() == [
        close([0.0155319036715, -0.0116334577301]),
        close([-0.0116334577301, 0.0136755008423]),
    ]
    first, constant, *_ = p.LinearRegression().fit({"c": [4] * 8} | data, y).covariance()
    assert first == [close(0.5233542187538), None, close(-0.0606120476929), close(-0.0317491678391)]
    assert constant == [None] * 4


def test_each_row_is_diagnosed_as_by_deleting_it():
    rows = [[x] for x in X]
    diagnoses = influence.Influence(p.LinearRegression().fit(rows, Y).fitted()).diagnose(
        read(rows, Y)
    )
    whole = oracles.ridge(rows, Y)
    for i, row in enumerate(diagnoses):
        others = [part[:i] + part[i + 1 :] for part in (rows, Y)]
        without = oracles.ridge(*others)
        rss = sum((y - oracles.predict(without, x)) ** 2 for x, y in zip(*others))
        miss = Y[i] - oracles.predict(without, rows[i])
        assert row.fitted == float(oracles.predict(whole, rows[i]))
        assert row.studentised == close(miss * (3 * row.residual / miss / rss) ** 0.5)


def test_an_ordinary_fit_is_spared_the_search_for_a_perfect_one(monkeypatch):
    monkeypatch.delattr(influence, "solve_normal_equations")
    assert p.LinearRegression().fit([[x] for x in X], Y).summary().rss > 0


@pytest.mark.parametrize("seed", range(4))
def test_a_gross_outlier_keeps_its_digits(seed):
    """The oracle is the definition: refit without the row, and predict it, in 100 digits."""
    rng = random.Random(seed)
    X = [[rng.gauss(0, 1) for _ in range(14)] for _ in range(40)]
    X = [[row[0], row[0] + 1e-7 * row[1], *row[2:]] for row in X]
    X[3][5] *= 1e7 if seed % 2 else 1  # which brings its leverage within 1e-12 of 1
    y = [sum(row) + rng.gauss(0, 1) for row in X]
    y[3] += 1e9
    weights = [rng.randint(1, 3) for _ in X]
    with mpmath.workdps(100):
        roots = list(map(mpmath.sqrt, weights))
        rows = [[root, *(root * v for v in row)] for root, row in zip(roots, X)]
        targets = [root * v for root, v in zip(roots, y)]
        x = mpmath.matrix(rows.pop(3))
        target = targets.pop(3)
        A = mpmath.matrix(rows)
        inverse = (A.T * A) ** -1
        w = inverse * (A.T * mpmath.matrix(targets))
        s = mpmath.norm(mpmath.matrix(targets) - A * w) / mpmath.sqrt(39 - 15)
        expected = (target - (x.T * w)[0]) / s / mpmath.sqrt(1 + (x.T * inverse * x)[0])
    found = p.LinearRegression().fit(X, y, weights).studentised_residuals(X, y, weights)
    assert found[3] == pytest.approx(float(expected), rel=1e-12)
