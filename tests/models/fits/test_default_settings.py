"""Defaults that could mislead: each gives the right answer, or refuses with a remedy that works."""

import json
import math
import pickle
import random
from fractions import Fraction

import oracles
import pytest
from support import DATA, MODELS, ROOT, close, printed

import purereg as p
from purereg.models.inference import local_summary


def test_a_weighted_model_asks_for_weights():
    table = p.read_table(ROOT / "tests/cases/weighted.csv", weights="w")
    model = p.LinearRegression().fit(table.X, table.y, table.weights)
    assert model.prediction_interval([[1]], sample_weight=[1000]) == [
        close((1.817284, 2.212529), 1e-6)
    ]
    assert sum(model.leverage(table.X, table.weights)) == close(2)
    for call in (model.prediction_interval, model.leverage):
        with pytest.raises(p.DataError, match="sample_weight"):
            call(table.X)
    for call in (model.cooks_distance, model.studentised_residuals):
        with pytest.raises(p.DataError, match="sample_weight"):
            call(table.X, table.y)


@pytest.mark.parametrize(("tuned", "plain"), [(p.RidgeCV, p.Ridge), (p.LassoCV, p.Lasso)])
def test_a_chosen_penalty_keeps_its_meaning(tuned, plain):
    X, y = oracles.plain_problem(0)
    best = tuned().fit(X, y)
    for alpha in (
        best.alpha_,
        best.summary().settings["alpha"],
        pickle.loads(pickle.dumps(best.alpha_)),
    ):
        assert plain(alpha).fit(X, y).coef_ == best.coef_
    assert p.loads(p.dumps(plain(best.alpha_).fit(X[:9], y[:9]))).fit(X, y).coef_ == best.coef_
    assert plain(float(best.alpha_)).fit(X, y).summary().settings["scale"] is None


def test_a_chosen_bandwidth_keeps_its_meaning():
    X, y = oracles.plain_problem(0, 60, 1)
    X, y = [[1000 * x] for [x] in X], [math.sin(3 * x) + t / 50 for [x], t in zip(X, y)]
    best, near = p.LocalRegression().fit(X, y), [sorted(X)[30]]
    for k in (best.bandwidth_, best.summary().settings["bandwidth"]):
        assert p.LocalRegression(k).fit(X, y).predict(near) == close(best.predict(near))


@pytest.mark.parametrize(
    ("file", "model", "name"),
    [
        pytest.param("synthetic_wave.csv", "local", "bandwidth", marks=pytest.mark.accelerated),
        ("longley.csv", "local", "bandwidth"),
        ("longley.csv", "ridge", "alpha"),
        ("longley.csv", "lasso", "alpha"),
        ("longley.csv", "stagewise", "step"),
    ],
)
def test_a_printed_setting_gives_the_printed_model(file, model, name, tmp_path):
    command = ("fit", DATA / file, "--model", model, "--save")
    lines = printed(*command, tmp_path / "a").splitlines()
    value = next(line.split()[1] for line in lines if line.startswith(name))
    printed(*command, tmp_path / "b", "--" + name, value)
    first, second = (p.loads((tmp_path / saved).read_text()) for saved in "ab")
    rows = [[0.5]] if "wave" in file else p.read_table(DATA / file).X[7:9]
    assert second.predict(rows) == close(first.predict(rows))


@pytest.mark.parametrize("rows", [30, pytest.param(200, marks=pytest.mark.accelerated)])
def test_a_local_fit_is_tame_where_no_rows_are_near(rows):
    rng = random.Random(1)
    X = [[rng.uniform(0, 3) + 7 * (i % 2)] for i in range(rows)]
    y = [math.sin(3 * x) + 0.2 * rng.gauss(0, 1) for [x] in X]
    model = p.LocalRegression().fit(X, y)
    assert max(map(abs, model.predict([[3 + i / 10] for i in range(41)]))) < 2.5
    k = sorted(abs(x - 4.9) for [x] in X)[2]
    assert model.predict([[4.9]]) == close([oracles.local(X, y, [4.9], k)])


@pytest.mark.accelerated
def test_the_wave_just_past_its_end():
    table = p.read_table(DATA / "synthetic_wave.csv")
    assert p.LocalRegression().fit(table.X, table.y).predict([[1.2]]) == close([5.0], 0.02)


def near_twins():
    rng = random.Random(0)
    X = [[a, a + rng.gauss(0, 1e-3)] for a in [rng.gauss(0, 1) for _ in range(50)]]
    return X, [a - b for a, b in X], {}


@pytest.mark.parametrize(
    ("X", "y", "settings"),
    [
        ([[20000 + i] for i in range(60)], [(i - 29.5) ** 2 for i in range(60)], {"degree": 2}),
        near_twins(),
        (
            [[5000, i] for i in range(30)],
            [9 + 2 * i + i % 3 for i in range(30)],
            {"fit_intercept": False},
        ),
        ([[i, i + i % 3 / 9] for i in range(30)], [i % 3 for i in range(30)], {}),
    ],
)
def test_stagewise_comes_near_least_squares_or_refuses(X, y, settings):
    best = p.LinearRegression(**settings).fit(X, y).score(X, y)
    try:
        models = [p.ForwardStagewise(**settings).fit(X, y)]
    except p.DataError as error:
        assert "x0" in str(error) and "ridge regression or the lasso" in str(error)
        models = [p.RidgeCV(**settings).fit(X, y), p.LassoCV(**settings).fit(X, y)]
    assert min(model.score(X, y) for model in models) >= 0.98 * best


def test_the_grid_goes_on_while_the_test_error_falls():
    rng = random.Random(0)
    X = [[rng.gauss(0, 1) for _ in range(40)] for _ in range(140)]
    y = [1e4 * a + 3 * b - 2 * c + 0.1 * rng.gauss(0, 1) for a, b, c, *_ in X]
    assert p.rmse(y[40:], p.LassoCV().fit(X[:40], y[:40]).predict(X[40:])) < 0.5


@pytest.mark.parametrize("model", MODELS)
def test_a_column_that_is_constant_but_for_rounding(model):
    X, y = oracles.plain_problem(0, 20, 1)
    noisy = [[x, [0.3, 0.1 + 0.2][i % 2]] for i, [x] in enumerate(X)]
    fitted = model().fit(noisy, y)
    assert fitted.predict(noisy) == close(model().fit(X, y).predict(X))
    assert "given 0: x1" in str(fitted.summary())


@pytest.mark.parametrize("seed", range(10))
def test_predictions_hold_14_digits_after_a_subtraction_and_at_a_light_row(seed):
    rng = random.Random(seed)
    X, y = [[rng.lognormvariate(0, 1.5)] for _ in range(40)], [rng.gauss(0, 1) for _ in range(40)]
    sums = p.Moments(6).update(X, y) - p.Moments(6).update(X[:5], y[:5])
    exact = oracles.ridge(X[5:], y[5:], degree=6)
    for row, value in zip(X[5:], p.LinearRegression(degree=6).fit_moments(sums).predict(X[5:])):
        assert abs(Fraction(value) - oracles.predict(exact, row, 6)) <= 1e-14 * max(map(abs, y))
    X = [[rng.gauss(0, 1), rng.gauss(0, 1)] for _ in range(20)] + [[1e5, 1e5 + 0.3]]
    y, w = [a - b for a, b in X], [1] * 20 + [1e-12]
    value = p.LinearRegression().fit(X, y, w).predict(X[-1:])[0]
    miss = Fraction(value) - oracles.predict(oracles.ridge(X, y, w), X[-1])
    assert abs(miss) <= 1e-14 * max(map(abs, y))


@pytest.mark.accelerated
def test_a_local_summary_scores_all_the_rows(monkeypatch):
    X, y = oracles.plain_problem(0, 3000, 1)
    model = p.LocalRegression(0.05).fit(X, y)
    rss = p.rss(y, model.predict(X))
    assert model.summary().rss == close(rss)
    monkeypatch.setattr(local_summary, "SCORED_PAIRS", 0)
    assert model.summary().rss == close(rss, 0.1)
    assert "estimates, from 1000" in str(model.summary())


def test_figures_near_1_keep_their_digits():
    case = p.read_table(DATA / "nist" / "pontius.csv")
    text = str(p.LinearRegression(degree=2).fit(case.X, case.y).summary())
    assert "0.99999990" in text
    assert "Nearly collinear" not in text


def test_rounded_copies_of_a_column_are_named():
    rng = random.Random(0)
    celsius = [rng.uniform(0, 40) for _ in range(30)]
    X = {"C": [round(c, 5) for c in celsius], "F": [round(1.8 * c + 32, 5) for c in celsius]}
    summary = (
        p.LinearRegression().fit(X | {"z": range(30)}, [rng.random() for _ in celsius]).summary()
    )
    assert "rounded: C, F." in summary.notes[-1]


@pytest.mark.parametrize("model", [p.Lasso(0.01), p.Ridge(0.01), p.ForwardStagewise()])
@pytest.mark.parametrize("features", [2, 14])
def test_sums_that_no_rows_can_have_are_refused(model, features):
    X, y = oracles.plain_problem(0, 40, features)
    X = [[row[0], row[0] + row[1] / 99, *row[2:]] for row in X]
    never_added = p.Moments().update([[1, -1, *X[0][2:]]], y[:1])
    with pytest.raises(p.DataError, match="never added"):
        model.fit_moments(p.Moments().update(X, y) - never_added)


def test_values_near_the_ends_of_floats_get_messages():
    X, y = [[i * 1e200] for i in range(5)], [v * 1e200 for v in (1, 3, 4, 8, 9)]
    with pytest.raises(p.DataError, match="Scale by std"):
        p.ForwardStagewise(scale="variance").fit(X, y)
    assert json.dumps(p.ForwardStagewise().fit(X, y).summary().as_dict())
    with pytest.raises(p.DataError, match="each target on its own"):
        p.LinearRegression().fit(X, [[1, 2]] * 5)
