"""Checks that hold at any width of float. Run it on a board, or on a build configured like one."""

import gc
import json
import math
import os
from collections import OrderedDict

import purereg as p
from purereg.methods.running_fit import RunningFit
from purereg.runtime import MICROPYTHON

X = [[i * 7 % 13 / 3 + 0.1, 1750000000 + i * i % 29] for i in range(30)]
Y = [2 * a + (b - 1750000000) / 4 + i % 3 / 100 for i, (a, b) in enumerate(X)]


def near(found, expected, tolerance=1e-5):
    """Whether two lists agree, to this share of the largest expected value."""
    allowed = tolerance * max(map(abs, expected))
    misses = [abs(a - b) for a, b in zip(found, expected)]
    return len(found) == len(expected) and all(miss <= allowed for miss in misses)


def refusal(call, *arguments):
    try:
        call(*arguments)
    except p.PureregError as error:
        return str(error)
    raise AssertionError(f"{arguments} was accepted")


def text_of(name):
    with open("tests/saved/" + name) as file:
        return file.read()


def check_model(name):
    model = (getattr(p, name)(0.001) if name in ("Ridge", "Lasso") else getattr(p, name)()).fit(
        X, Y
    )
    predictions = model.predict(X[:5])
    assert max(abs(a - b) for a, b in zip(predictions, Y)) < 0.1, name
    assert p.loads(p.dumps(model)).predict(X[:5]) == predictions, name
    summary = model.summary()
    assert summary.r_squared > 0.999 and "on 30 rows" in str(summary), name


def check_sums(rows):
    X, y = [[i / 7, i * i % 31 / 3] for i in range(rows)], [i % 11 / 9 for i in range(rows)]
    streamed = p.LinearRegression()
    for row, target in zip(X, y):
        streamed.partial_fit(row, target)
    assert streamed.coef_ == p.LinearRegression().fit(X, y).coef_
    assert streamed.moments_ - p.Moments().update(X[1:], y[1:]) == p.Moments().update(X[:1], y[:1])


def check_running_fit():
    fit = RunningFit(3)
    rows = [[1] + row for row in X]
    weights = [1 + i % 4 / 3 for i in range(len(Y))]
    for row, target, weight in zip(rows, Y, weights):
        fit.add(row, target, weight)
        fit = RunningFit.loads(fit.dumps())
    model = p.LinearRegression(fit_intercept=False).fit(rows, Y, weights)
    assert fit.coefficients() == model.coef_
    assert near([fit.predict(row) for row in rows], model.predict(rows))
    assert "damaged" in refusal(RunningFit.loads, fit.dumps()[:-1])

    both_scales = RunningFit(3)
    for celsius in (10.1, 15.3, 20.7, 30.2):
        both_scales.add([1, celsius, 1.8 * celsius + 32], celsius)
    assert "singular" in refusal(both_scales.coefficients)


def check_forgetting():
    """Halving is the weighted fit. Then an input holds steady, and keeps its slope."""
    fit = RunningFit(3)
    model = p.LinearRegression()

    def add(row, target):
        fit.forget(0.5)
        fit.add([1] + row, target)
        model.forget(0.5).partial_fit(row, target)

    for row, target in zip(X, Y):
        add(row, target)
    weighted = p.LinearRegression().fit(X, Y, [2**i for i in range(len(Y))])
    assert near(fit.coefficients()[1:], weighted.coef_) and near(model.coef_, weighted.coef_)
    assert p.loads(p.dumps(model)).coef_ == model.coef_
    assert RunningFit.loads(fit.dumps()).coefficients() == fit.coefficients()

    fit = RunningFit(3)
    model = p.LinearRegression()
    for i in range(400):
        a = i % 7 / 4
        b = min(i, 22)
        add([a, b], 5 + 2 * a - 3 * b)
    assert near(fit.coefficients(), [5, 2, -3]) and near(model.coef_, [2, -3])


def check_statistics():
    x = [[i / 20] for i in range(1, 11)]  # the example of DIN 32645
    model = p.LinearRegression().fit(
        x, [3060, 3522, 3707, 4280, 5058, 5510, 5703, 6205, 7156, 7178]
    )
    ((estimate, _, high),) = model.inverse_predict([3500], 0.99)
    assert abs(estimate - 0.105479) < 1e-5 and abs(high - estimate - 0.074343) < 1e-4
    assert "on 10 rows" in str(model.summary())

    # The slope's t is 3.46 on 2 degrees of freedom, so it is significant at 90% but not at 95%.
    weak = p.LinearRegression().fit([[0], [0], [1], [1]], [-1, 1, 3.9, 5.9])
    assert weak.inverse_predict([2], 0.95)[0][1:] == (-float("inf"), float("inf"))
    assert weak.inverse_predict([2], 0.9)[0][2] < 2


def check_anova():
    """A line leaves an RSS of 18 and a parabola 6, so F = 12/(6/3), and t = √6 on 3 degrees."""
    x = [[-1], [-1], [0], [0], [1], [1]]
    y = [2, 4, -1, 1, 2, 4]
    test = p.anova(p.LinearRegression().fit(x, y), p.LinearRegression(degree=2).fit(x, y))
    assert test.f_statistic == 6 and test.df == (1, 3)
    tail = 1 - 2 / math.pi * (math.sqrt(2) / 3 + math.atan(math.sqrt(2)))
    assert near([test.p_value], [tail], 1e-4)


def check_text_columns():
    columns = OrderedDict([("size", [1, 2, 3, 4, 5]), ("kind", ["a", "b", "a", "b", "a"])])
    fitted = p.LinearRegression().fit(columns, [2, 14, 6, 18, 10])
    assert fitted.predict([[5, 1]]) == [20]
    if MICROPYTHON:
        assert "OrderedDict" in refusal(p.Ridge().fit, {"a": [1, 2], "b": [4, 3]}, [1, 2])
    rows = [
        OrderedDict([(name, i * i % (j + 3)) for j, name in enumerate("zbyax")]) for i in range(9)
    ]
    assert p.Ridge().fit(rows, range(9)).feature_names_in_ == list("zbyax")
    for model in (fitted, p.loads(p.dumps(fitted))):
        assert dict(zip(model.feature_names_in_, model.coef_)) == {"size": 2, "kind=b": 10}
        assert model.predict([{"kind": "b", "size": 5}]) == [20]
        assert "kind" in refusal(model.predict, [{"kind": "c", "size": 5}])


def check_settings_and_errors():
    tuned = p.RidgeCV([1, 2], 2).fit(X, Y)
    assert p.Ridge(tuned.alpha_, scale="std").fit(X, Y).coef_ == tuned.coef_
    assert f"{2 * tuned.alpha_:.0f}" in "24" and "alpha" in str(tuned.summary())
    assert "nan" in refusal(p.LinearRegression().partial_fit, [math.sqrt(2) * float("nan")], 1)


def check_formulas():
    model = p.loads(text_of("2/thermistor.json"))
    assert abs(1 / model.predict([[10000]])[0] - 298.18) < 0.01

    # y ~ g * h, where the pairs au, av and bu had means of 2, 6 and 11, and bv never occurred.
    model = p.loads(text_of("unseen_pair.json"))
    assert near(model.predict({"g": ["a", "a", "b"], "h": ["u", "v", "u"]}), [2, 6, 11])
    assert "g = b" in refusal(model.predict, {"g": ["b"], "h": ["v"]})


def check_saved_files():
    """Files open and save again. Format 2 gives the answers of the release that wrote it."""
    with open("tests/saved_answers.json") as file:
        answers = json.load(file)
    for version in "123":
        for name in os.listdir("tests/saved/" + version):
            if name.endswith(".json") and not name.startswith(("unsolved", "wide")):
                model = p.loads(text_of(version + "/" + name))
                text = p.dumps(model)
                assert p.dumps(p.loads(text)) == text, name
                expected = answers.get(name[:-5])
                if version == "2" and expected:
                    assert near(model.predict(expected["rows"]), expected["predictions"]), name
    for name in os.listdir("tests/saved/running_fit"):
        text = text_of("running_fit/" + name).strip()
        words = text.split()[1:-1]  # a later version puts more before these
        assert RunningFit.loads(text).dumps().split()[-1 - len(words) : -1] == words, name


def main():
    for name in "LinearRegression Ridge RidgeCV Lasso LassoCV ForwardStagewise".split():  # noqa: SIM905
        check_model(name)
        gc.collect()
    check_model("LocalRegression")
    check_sums(20)
    check_sums(210)
    check_running_fit()
    check_forgetting()
    check_statistics()
    check_anova()
    check_text_columns()
    check_settings_and_errors()
    check_formulas()
    check_saved_files()
    assert len(p.compare(X[:12], Y[:12], 2).rows) == 6
    print("finished")


main()
