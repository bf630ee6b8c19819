"""Checks that hold at any width of float. Run it on a board, or on a build configured like one."""

import gc
import math

import purereg as p

X = [[i * 7 % 13 / 3 + 0.1, 1750000000 + i * i % 29] for i in range(30)]
Y = [2 * a + (b - 1750000000) / 4 + i % 3 / 100 for i, (a, b) in enumerate(X)]


def check_model(name):
    model = (getattr(p, name)(0.001) if name in ("Ridge", "Lasso") else getattr(p, name)()).fit(
        X, Y
    )
    predictions = model.predict(X[:5])
    assert max(abs(a - b) for a, b in zip(predictions, Y)) < 0.1, name
    assert p.loads(p.dumps(model)).predict(X[:5]) == predictions, name


def check_sums(rows):
    X, y = [[i / 7, i * i % 31 / 3] for i in range(rows)], [i % 11 / 9 for i in range(rows)]
    streamed = p.LinearRegression()
    for row, target in zip(X, y):
        streamed.partial_fit(row, target)
    assert streamed.coef_ == p.LinearRegression().fit(X, y).coef_
    assert streamed.moments_ - p.Moments().update(X[1:], y[1:]) == p.Moments().update(X[:1], y[:1])


def check_statistics():
    x = [[i / 20] for i in range(1, 11)]  # the example of DIN 32645
    model = p.LinearRegression().fit(
        x, [3060, 3522, 3707, 4280, 5058, 5510, 5703, 6205, 7156, 7178]
    )
    ((estimate, _, high),) = model.inverse_predict([3500], 0.99)
    assert abs(estimate - 0.105479) < 1e-5 and abs(high - estimate - 0.074343) < 1e-4
    assert "on 10 rows" in str(model.summary())


def check_settings_and_errors():
    tuned = p.RidgeCV([1, 2], 2).fit(X, Y)
    assert p.Ridge(tuned.alpha_, scale="std").fit(X, Y).coef_ == tuned.coef_
    assert f"{2 * tuned.alpha_:.0f}" in "24" and "alpha" in str(tuned.summary())
    try:
        p.LinearRegression().partial_fit([math.sqrt(2) * float("nan")], 1)
    except p.DataError:
        return
    raise AssertionError("NaN was accepted")


def check_formula():
    with open("tests/saved/2/thermistor.json") as file:
        model = p.loads(file.read())
    assert abs(1 / model.predict([[10000]])[0] - 298.18) < 0.01


def main():
    for name in "LinearRegression Ridge RidgeCV Lasso LassoCV ForwardStagewise".split():  # noqa: SIM905
        check_model(name)
        gc.collect()
    check_model("LocalRegression")
    check_sums(20)
    check_sums(210)
    check_statistics()
    check_settings_and_errors()
    check_formula()
    assert len(p.compare(X[:12], Y[:12], 2).rows) == 6
    print("finished")


main()
