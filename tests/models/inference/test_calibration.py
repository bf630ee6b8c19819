"""Inverse prediction."""

import csv
import math

import pytest
from support import PUREREG, close, output, run

import purereg as p

DIN_X = [[i / 20] for i in range(1, 11)]
DIN_Y = [3060, 3522, 3707, 4280, 5058, 5510, 5703, 6205, 7156, 7178]


def test_the_example_of_din_32645():
    ((x, low, high),) = p.LinearRegression().fit(DIN_X, DIN_Y).inverse_predict([3500], 0.99)
    assert (round(x, 6), round(x - low, 6), round(high - x, 6)) == (0.105479, 0.074343, 0.074343)


@pytest.mark.parametrize("formula", ["y ~ x + x^2", "y ~ log(x)", "y ~ 0 + x"])
def test_the_interval_is_the_prediction_interval_over_the_slope(formula):
    x = [1 + i / 4 for i in range(20)]
    data = {"x": x, "y": [9 - math.log(v) * 3 + i % 3 / 500 for i, v in enumerate(x)]}
    table = p.from_formula(formula.replace("x^2", "x^2 + x^3"), data, "1/x")
    model = p.LinearRegression().fit(table.X, table.y, table.weights)
    y, near = model.predict([[2.5], [2.5 + 1e-7]])
    ((estimate, low, high),) = model.inverse_predict([y], 0.9, [4])
    ((bottom, top),) = model.prediction_interval([[2.5]], 0.9, [4])
    assert estimate == close(2.5)
    assert high - low == close((top - bottom) / abs(near - y) * 1e-7, 1e-5)
    with pytest.raises(p.DataError, match="sample_weight"):
        model.inverse_predict([y])


@pytest.mark.parametrize(
    ("X", "y", "degree", "reading", "message"),
    [
        (DIN_X, [5] * 10, 1, 5, "flat"),
        (DIN_X, [5, 6] * 5, 1, 5, "flat"),
        (DIN_X, [(i - 3) ** 2 + i % 2 for i in range(10)], 2, 9, "two x"),
        (DIN_X, [(i + 3) ** 2 + i % 2 / 9 for i in range(10)], 2, -50, "no x gives"),
        (DIN_X, DIN_Y, 1, float("nan"), "row 0"),
        ([[i, i * i] for i in range(10)], DIN_Y, 1, 5, "one feature"),
    ],
)
def test_what_inverse_prediction_refuses(X, y, degree, reading, message):
    with pytest.raises(p.DataError, match=message):
        p.LinearRegression(degree=degree).fit(X, y).inverse_predict([reading])


def test_the_command_reads_y_and_gives_x(tmp_path):
    rows = "amount,signal\n" + "".join(f"{x},{y}\n" for [x], y in zip(DIN_X, DIN_Y))
    output(*PUREREG, "fit", "-", "--save", tmp_path / "m", stdin=rows)
    command = (*PUREREG, "predict", tmp_path / "m", "-", "--inverse", "--level", 0.99)
    first, second = csv.DictReader(output(*command, stdin="id,signal\na,3500\nb,\n").splitlines())
    figures = [float(first[name]) for name in ("predicted_amount", "upper")]
    assert figures == close([0.105479, 0.105479 + 0.074343], 1e-5)
    assert second["predicted_amount"] == ""
    assert "signal" in run(*command, stdin="amount,b\n1,2\n").stderr


@pytest.mark.parametrize("sign", [1, -1])
def test_an_interval_of_a_reciprocal_that_includes_zero_is_endless(sign):
    x, y = [1, 2, 4, 5, 10, 20, 50, 100], [1.02, 0.47, 0.27, 0.18, 0.12, 0.03, 0.04, 0]
    table = p.from_formula("y ~ I(1/x)", {"x": [sign * value for value in x], "y": y})
    (answer,) = p.LinearRegression().fit(table.X, table.y).inverse_predict([0.04])
    ((u, low, high),) = p.LinearRegression().fit([[1 / v] for v in x], y).inverse_predict([0.04])
    assert low < 0
    assert answer == pytest.approx((sign / u, *sorted([sign / high, sign * float("inf")])))
