"""One set of checks for every interpreter. It prints results for test_runtimes.py to compare.

Each line is a name and floats as mantissa:exponent, which no parser can blur. Run it from the
project's root. It uses nothing that MicroPython lacks.
"""

import math
import os
from collections import OrderedDict

import purereg
from purereg import matrix
from purereg.methods.running_fit import RunningFit


def show(name, values):
    parts = [math.frexp(value) for value in values]
    print(name, *[f"{int(math.ldexp(m, 53))}:{e - 53}" for m, e in parts])


def opened(name):
    with open("tests/saved/" + name, "rb") as file:
        return purereg.loads(file.read())


def problem(rows, features):
    state, numbers = 12345, []
    for _ in range(rows * (features + 1)):
        state = state * 16807 % 2147483647
        numbers.append(state % 20001 - 10000)
    X = [[numbers[i * features + j] / 1000 for j in range(features)] for i in range(rows)]
    for i, row in enumerate(X):
        row[0] = 1750000000000000000 + numbers[i * features]
    y = [
        (3 * numbers[i * features] + numbers[i * features + 1] + numbers[-i - 1]) / 700
        for i in range(rows)
    ]
    return X, y, [1 + i % 3 / 2 for i in range(rows)]


def models():
    return {
        "LinearRegression": purereg.LinearRegression(degree=2),
        "Ridge": purereg.Ridge(0.5, scale="std"),
        "RidgeCV": purereg.RidgeCV(cv=3),
        "Lasso": purereg.Lasso(0.25),
        "LassoCV": purereg.LassoCV(cv=purereg.ShuffleSplit(2, 0.25)),
        "ForwardStagewise": purereg.ForwardStagewise(0.125),
        "LocalRegression": purereg.LocalRegression(),
    }


def check_models(features):
    X, y, w = problem(30, features)
    for name, model in sorted(models().items()):
        label = f"{name}-{features}"
        model.fit(X, y, w)
        predictions, summary = model.predict(X[:3]), model.summary()
        assert purereg.loads(purereg.dumps(model)).predict(X[:3]) == predictions
        assert "on 30 rows" in str(summary)
        show(
            "same-" + label,
            summary.estimates + predictions + [model.score(X, y)],
        )
        if summary.stderr:
            show(
                "same-errors-" + label,
                summary.stderr + summary.t_values + model.leverage(X[:2], w[:2]),
            )
            show(
                "close-tests-" + label,
                summary.p_values
                + [summary.aic, summary.condition_number]
                + list(model.prediction_interval(X[:1], 0.95, w[:1])[0]),
            )
    show(f"same-cv-{features}", purereg.cross_validate(purereg.Ridge(), X, y, 4).errors)


def check_streaming():
    X, y, _ = problem(30, 3)
    model = purereg.LinearRegression()
    for row, target in zip(X, y):
        model = purereg.loads(purereg.dumps(model.partial_fit(row, target)))
    assert model.coef_ == purereg.LinearRegression().fit(X, y).coef_
    window = model.moments_ - purereg.Moments().update(X[:9], y[:9])
    assert window == purereg.Moments().update(X[9:], y[9:])


def check_forgetting():
    X, y, _ = problem(200, 3)
    model = purereg.LinearRegression()
    for row, target in zip(X, y):
        model.forget(0.875).partial_fit(row, target)
    show("same-forgetting", model.coef_ + model.predict(X[-1:]))
    for i in range(150):  # the last input now holds steady
        model.forget(0.125).partial_fit(X[i][:2] + X[-1][2:], y[i])
    show("same-steady", model.coef_ + purereg.loads(purereg.dumps(model)).predict(X[:1]))


def check_running_fit():
    X, y, w = problem(30, 3)
    fit = RunningFit(3)
    for row, target, weight in zip(X, y, w):
        fit.add(row, target, weight)
    assert fit.coefficients() == purereg.LinearRegression(fit_intercept=False).fit(X, y, w).coef_
    for row, target in zip(X, y):
        fit.forget(0.875)
        fit.add(row, target)
        fit = RunningFit.loads(fit.dumps())
    checksum = int(fit.dumps().split()[-1], 16)  # it stands for the whole text
    show("same-running", fit.coefficients() + [fit.predict(X[0]), checksum % 2**50])


def check_inference():
    x = [[i / 4] for i in range(1, 13)]
    y = [i * i / 8 + i + i % 3 / 4 for i in range(1, 13)]
    line = purereg.LinearRegression().fit(x, y)
    curve = purereg.LinearRegression(degree=2).fit(x, y)
    test = purereg.anova(line, curve)
    show("same-anova", [test.f_statistic])
    show("close-anova", [test.p_value])
    show("close-inverse", line.inverse_predict([9])[0] + curve.inverse_predict([9])[0])


def check_levels():
    X, y, _ = problem(12, 2)
    columns = OrderedDict([("size", [row[1] for row in X]), ("kind", list("uvw" * 4))])
    model = purereg.loads(purereg.dumps(purereg.Ridge(0.5).fit(columns, y)))
    show("same-levels", model.coef_)
    show("close-levels", model.predict([{"kind": "w", "size": 2}]))

    model = opened("unseen_pair.json")
    show("same-seen-pairs", model.predict({"g": ["a", "b"], "h": ["v", "u"]}))
    try:
        model.predict({"g": ["b"], "h": ["v"]})
    except purereg.DataError as error:
        assert "g = b" in str(error)
    else:
        raise AssertionError("a pair that never occurred was predicted")


def check_errors():
    for X, kind, words in [
        (
            [[10.1, 50.18], [15.3, 59.54], [20.7, 69.26], [30.2, 86.36]],
            purereg.SingularMatrixError,
            "collinear",
        ),
        ([[1], [2], [float("nan")], [4]], purereg.DataError, "row 2"),
        ([[1], [2], ["3"], [4]], purereg.DataError, "row 2"),
        ([1, 2, 3, 4], purereg.DataError, "Reshape"),
    ]:
        try:
            purereg.LinearRegression().fit(X, [1, 2, 4, 5])
        except kind as error:
            assert words in str(error)
        else:
            raise AssertionError(X)


def check_saved_files():
    X = problem(30, 2)[0]
    for name in sorted(os.listdir("tests/saved/1")):
        model = opened("1/" + name)
        assert model.feature_names_in_ == ["time", "température 🌡"]
        show("same-" + name, model.predict(X[:3]))
    for version in "23":
        for name in os.listdir("tests/saved/" + version):
            if name.endswith(".json") and name != "unsolved.json":
                summary = opened(version + "/" + name).summary()
                kind = "close" if "local" in name.lower() else "same"
                show(f"{kind}-{version}-{name}", summary.estimates + [summary.rss])


def main():
    show(
        "same-matrix",
        matrix.inverse([[0.5, 3], [7, 1 / 3]])[0] + [matrix.determinant([[0.5, 3], [7, 1 / 3]])],
    )
    check_models(2)
    check_models(8)
    X, y, _ = problem(5, 32)
    show("same-wide", purereg.Ridge(scale="std").fit(X, y).coef_)
    X, y, w = problem(30, 2)
    show(
        "same-line",
        purereg.LocalRegression(0.5).fit([row[1:] for row in X], y, w).predict([[0.25], [-3]]),
    )
    check_streaming()
    check_forgetting()
    check_running_fit()
    check_inference()
    check_levels()
    check_errors()
    check_saved_files()
    print("finished")


if __name__ == "__main__":
    main()
