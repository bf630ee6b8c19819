"""Small inputs on which other tools go wrong, with the right answers."""

from decimal import Decimal

import pytest
from oracles import coefficients
from support import close

from purereg import (
    DataError,
    Lasso,
    LinearRegression,
    LocalRegression,
    Moments,
    Ridge,
    RidgeCV,
    SingularMatrixError,
    read_table,
)


def rows(*columns):
    return [list(row) for row in zip(*columns)]


def test_large_offset():
    X = rows([1750000000.0 + i for i in (0, 10, 20, 30)])
    model = LinearRegression().fit(X, [1, 3, 4, 8])
    assert (model.coef_, model.predict(X)[0]) == ([0.22], close(0.7, 1e-14))


def test_mixed_units():
    X = rows([1000, 2000, 3000, 4000, 5000], [1e-4, 3e-4, 2e-4, 5e-4, 1e-4])
    assert coefficients(LinearRegression().fit(X, [4, 9, 8, 15, 8])) == close(
        [1, 0.001, 20000], 1e-14
    )


@pytest.mark.parametrize("model", [LinearRegression(), LocalRegression(5), Ridge(0)])
def test_collinear_in_decimal(model):
    X = {"C": [10.1, 15.3, 20.7, 30.2], "F": [50.18, 59.54, 69.26, 86.36]}
    with pytest.raises(SingularMatrixError, match="F is collinear with C"):
        model.fit(X, [1, 2, 4, 5])


@pytest.mark.parametrize("model", [LinearRegression(), LocalRegression(), RidgeCV(), Lasso()])
def test_nothing_varies(model):
    with pytest.raises(SingularMatrixError, match="no feature varies"):
        model.fit([[0.1]] * 3, [1, 2, 4])


def test_polynomial_far_from_zero():
    model = LinearRegression(degree=2).fit(rows(range(2020, 2025)), [9, 3, 1, 3, 9])
    assert coefficients(model) == [8176969, -8088, 2]
    assert model.predict([[2022.3]]) == close([1.18], 1e-12)


def test_small_coefficients_are_printed():
    model = LinearRegression().fit(rows([0, 1e6, 2e6, 4e6]), [0.1, 0.9, 1.7, 3.3])
    assert "y = 0.1 + 8e-07 * x0" in str(model.summary())


def test_the_printed_equation_has_the_digits_that_it_needs():
    x, y = [2001, 2003, 2004, 2008, 2009, 2015], [1.5, 3.1, 2.2, 8.3, 7.7, 4.1]
    model = LinearRegression(degree=3).fit(rows(x), y)
    formula = str(model.summary()).split("\n\n")[1].replace("^", "**").replace("\n", "")[4:]
    assert eval(formula, {"x0": 2008}) == close(model.predict([[2008]])[0], 1e-5)
    assert "cancel" in str(LinearRegression(degree=5).fit(rows(x), y).summary())


@pytest.mark.parametrize(
    ("query", "k", "expected"), [(1.5, 0.01, 4), (1.2, 0.05, 3.4), (1.2, 1e-200, 3.4)]
)
def test_kernel_weights_underflow(query, k, expected):
    model = LocalRegression(k).fit(rows(range(4)), [1, 3, 5, 7])
    assert model.predict([[query]]) == close([expected], 1e-14)


def test_what_a_weight_means():
    assert LinearRegression().fit(rows([0, 1, 2]), [0, 1, 4], [1, 1, 4]).coef_ == [15 / 7]
    with_zero = LinearRegression().fit(rows([0, 1, 2, 9]), [0, 1, 4, 7], [1, 1, 4, 0])
    without = LinearRegression().fit(rows([0, 1, 2]), [0, 1, 4], [1, 1, 4])
    assert with_zero.summary().as_dict() == without.summary().as_dict()


def test_two_meanings_of_r_squared():
    X, y = rows([1, 2, 3]), [10, 11, 12]
    model = LinearRegression(fit_intercept=False).fit(X, y)
    assert model.coef_ == [34 / 7]
    assert (round(model.summary().r_squared, 3), round(model.score(X, y), 2)) == (0.905, -16.36)
    assert "R-squared (uncentred)" in str(model.summary())


def test_missing_value():
    with pytest.raises(DataError, match="y has nan in row 1"):
        LinearRegression().fit(rows([1, 2, 3, 4]), [2, float("nan"), 6, 8])


def test_columns_in_another_order():
    model = LinearRegression().fit({"a": [0, 1, 0], "b": [0, 0, 1]}, [1, 3, 11])
    assert model.predict({"b": [5], "a": [1]}) == model.predict([{"b": 5, "c": "", "a": 1}]) == [53]


@pytest.mark.parametrize("unit", [1, 100])
def test_units_do_not_change_ridge(unit):
    X = rows([0, unit, 2 * unit, 3 * unit])
    assert Ridge(1, scale="std").fit(X, [1, 3, 4, 8]).predict(X)[3] == close(6.64, 1e-14)


@pytest.mark.parametrize("scale", ["std", None, "variance"])
def test_best_penalty_outside_the_grid(scale):
    model = RidgeCV(scale=scale).fit(rows([0, 0.01, 0.02, 0.03, 0.04]), [1, 3, 4, 8, 9])
    assert 195 < model.coef_[0] < 210


def test_tied_lasso_columns():
    assert Lasso(0.25).fit([[1, 0], [0, 1], [-1, 0], [0, -1]], [2, 2, -2, -2]).coef_ == [1.5, 1.5]


def test_two_point_calibration():
    summary = LinearRegression().fit([[1], [3]], [2, 7]).summary()
    assert summary.estimates == [-0.5, 2.5]
    assert summary.stderr == summary.p_values == [None, None]
    assert "undefined" in str(summary)


def test_exact_input_types():
    y = [Decimal("0.1"), Decimal("0.2"), Decimal("0.5")]
    assert coefficients(LinearRegression().fit(rows([1, 2, 4]), y)) == [-1 / 20, 19 / 140]


def test_a_table_with_other_levels(tmp_path):
    def table(*levels):
        lines = [f"{level},{ord(level)}\n" for level in levels * 2]
        (tmp_path / "rows.csv").write_text("kind,y\n" + "".join(lines))
        return read_table(tmp_path / "rows.csv")

    known, fewer, other = table("b", "c", "d"), table("c", "d"), table("a", "c", "d")
    model = LinearRegression().fit(known.X, known.y)
    assert model.predict(fewer.X) == fewer.y
    with pytest.raises(DataError, match="'a' in row 0, column kind"):
        model.predict(other.X)
    with pytest.raises(DataError, match="same levels"):
        model.moments_ + Moments().update(other.X, other.y)
