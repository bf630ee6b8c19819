import random
from fractions import Fraction

import oracles
import pytest
from support import close

import purereg as p

WINDOWS = [(range(i), range(i, i + 5)) for i in (10, 20, 30)]  # these do not partition the rows


def brute_force(X, y, w, splits, **settings):
    errors = []
    for train, test in splits:
        fit = oracles.ridge(*[[part[i] for i in train] for part in (X, y, w)], **settings)
        squares = [(Fraction(y[i]) - oracles.predict(fit, X[i])) ** 2 * w[i] for i in test]
        errors.append(float(sum(squares) / sum(w[i] for i in test)))
    return errors


@pytest.mark.parametrize("cv", [5, 99, p.ShuffleSplit(4, 0.2, 7), p.KFold(3, False), WINDOWS])
def test_errors_equal_brute_force(cv):
    X, y = oracles.plain_problem(0)
    w = [i % 3 + 1 for i in range(40)]
    splitter = p.KFold(min(cv, 40)) if isinstance(cv, int) else cv
    splits = list(splitter.split(X)) if hasattr(splitter, "split") else cv
    order = sorted if cv == 99 else list
    errors = p.cross_validate(p.LinearRegression(), X, y, cv, w).errors
    assert order(errors) == order(brute_force(X, y, w, splits))
    alphas = [0.01, 3, 100]
    model = p.RidgeCV(alphas, cv).fit(X, y, w)
    table = [brute_force(X, y, w, splits, alpha=alpha, scale="std") for alpha in alphas]
    assert list(map(order, model.cv_errors_)) == [close(order(row), 1e-12) for row in table]
    assert model.alpha_ == alphas[table.index(min(table, key=sum))]
    assert model.coef_ == p.Ridge(model.alpha_, scale="std").fit(X, y, w).coef_


@pytest.mark.parametrize(
    "model", [p.LocalRegression(2), p.RidgeCV(cv=3), p.Lasso(0.1), p.ForwardStagewise()]
)
def test_any_model_equals_refitting(model):
    X, y = oracles.plain_problem(1)
    expected = []
    for train, test in p.KFold(4).split(X):
        model.fit([X[i] for i in train], [y[i] for i in train])
        expected.append(p.rmse([y[i] for i in test], model.predict([X[i] for i in test])) ** 2)
    assert p.cross_validate(model, X, y, 4).errors == close(expected)


def test_a_model_from_elsewhere():
    class Zero:
        def fit(self, X, y):
            return self

        def predict(self, X):
            return [0] * len(X)

    result = p.cross_validate(Zero(), [[1], [2]], [1, 3], p.KFold(2, shuffle=False))
    assert (result.errors, result.rmse, result.spread) == ([1, 9], 5**0.5, 2**0.5)


@pytest.mark.parametrize("model", [p.RidgeCV, p.LassoCV])
def test_wide_data_equals_refitting(model):
    X, y = oracles.plain_problem(2, 9, 35)
    plain = p.Ridge if model is p.RidgeCV else p.Lasso
    expected = []
    for train, test in p.KFold(3).split(X):
        fit = plain(0.5, scale="std").fit([X[i] for i in train], [y[i] for i in train])
        expected.append(p.rmse([y[i] for i in test], fit.predict([X[i] for i in test])) ** 2)
    assert model([0.5], 3).fit(X, y).cv_errors_[0] == close(expected)


@pytest.mark.parametrize("model", [p.LinearRegression(), p.LocalRegression(50)])
def test_a_dependence_within_one_fold_only_gets_a_note(model):
    X = [[i, int(i == 3), 2 * i + (i == 8)] for i in range(12)]
    notes = p.cross_validate(model, X, range(12), p.KFold(2, shuffle=False)).notes
    assert ["x1" in notes[0], "x2" in notes[1]] == [True, True]
    with pytest.raises(p.SingularMatrixError):
        p.cross_validate(model, [[i, 2 * i] for i in range(12)], range(12), 3)


@pytest.mark.parametrize("model", [p.RidgeCV(), p.LassoCV(), p.RidgeCV(scale=None)])
def test_the_chosen_model_ignores_units(model):
    X, y = oracles.plain_problem(3, 20)
    base = model.fit(X, y).predict(X)
    units = (1e-9, 7, 1e12) if model.scale else (1e-9,) * 3
    other = [[v * unit for v, unit in zip(row, units)] for row in X]
    model.fit(other, [v * 1e250 for v in y], [1e-8] * 20)
    assert model.predict(other) == close([v * 1e250 for v in base])


@pytest.mark.parametrize("model", [p.RidgeCV(degree=2), p.LassoCV(degree=2)])
def test_the_default_grid_reaches_down_to_a_curve_far_from_zero(model):
    rng = random.Random(0)
    X = [[2020 + i / 8] for i in range(33)]
    y = [(x - 2022) ** 2 + rng.gauss(0, 0.05) for [x] in X]
    assert model.fit(X, y).score(X, y) > 0.99


def test_a_best_penalty_at_the_edge_is_reported():
    X, y = oracles.plain_problem(0)
    assert "Try smaller" in str(p.RidgeCV([1e3, 1e4]).fit(X, y).summary())
    assert p.RidgeCV().fit(X, y).notes_ == []


def test_splits():
    folds = [test for _, test in p.KFold(4, random_state=1).split(range(10))]
    assert sorted(i for fold in folds for i in fold) == list(range(10))
    assert sorted(map(len, folds)) == [2, 2, 3, 3]
    assert folds != [test for _, test in p.KFold(4, random_state=2).split(range(10))]
    counts = [0] * 30
    for train, test in p.ShuffleSplit(2000).split(range(30)):
        assert (len(test), sorted(train + test)) == (3, list(range(30)))
        for i in test:
            counts[i] += 1
    assert 150 < min(counts) < max(counts) < 250


def test_metrics_ignore_offsets():
    actual, predicted = [10**20 + v for v in (1, 2, 6)], [10**20 + v for v in (1, 3, 4)]
    assert (p.rss(actual, predicted), p.rss(actual, predicted, [1, 2, 3])) == (5, 14)
    assert p.r_squared(actual, predicted) == 9 / 14
    assert p.rmse(actual, predicted) == close((5 / 3) ** 0.5, 1e-15)
    assert p.correlation(actual, predicted) == close(7 / (14 * 14 / 3) ** 0.5, 1e-15)
    for metric in (p.r_squared, p.correlation):
        with pytest.raises(p.DataError, match="constant"):
            metric([1, 1], [1, 2])


def test_compare_tunes_inside_the_folds_and_goes_on_after_a_failure():
    X, y = oracles.plain_problem(4, 30, 2)
    rows = {row["method"]: row for row in p.compare(X, y, 3).rows}
    assert rows["Ridge"]["rmse"] == p.cross_validate(p.RidgeCV(), X, y, 3).rmse
    assert rows["Mean only"]["rmse"] == close(p.cross_validate(p.Lasso(1e9), X, y, 3).rmse)
    assert "bandwidth" in rows["Local regression"]["settings"]
    comparison = p.compare([[*row, row[0]] for row in X], y, 3)
    failed = [row["method"] for row in comparison.rows if row["error"]]
    assert failed == ["Least squares", "Local regression"]
    assert "cannot fit: x2 is collinear with x0" in str(comparison)


def test_local_fits_in_degenerate_folds():
    assert p.cross_validate(p.LocalRegression(), [[0], [1]], [1, 3]).errors == [4, 4]
    X = [[i, i] for i in range(5)] + [[5, 9]]
    result = p.cross_validate(p.LocalRegression(), X, range(6))
    assert [model.predict([[1, 1]]) for model in result.models] == [close([1])] * 6


def test_settings_past_the_range_of_floats():
    X, y = [[i * 1e160] for i in range(5)], [v * 1e200 for v in (1, 3, 4, 8, 9)]
    model = p.RidgeCV(scale=None).fit(X, y)
    assert 1e199 < model.summary().settings["cv_rmse"] < 1e201
    assert "Gauss-Jordan" in p.report(model, X, y)


def test_leave_one_out_models_are_of_the_rows_as_they_were():
    X, y = oracles.plain_problem(5)
    model, expected = p.LinearRegression(), p.LinearRegression().fit(X[1:], y[1:]).coef_
    result = p.cross_validate(model, X, y, p.KFold(40, shuffle=False))
    X[3][0], y[4], model.degree = 99, 99, 2
    assert (len(result.models), result.models[0].coef_) == (40, expected)


@pytest.mark.parametrize("batch", [7, 30])
@pytest.mark.accelerated
def test_too_few_rows_are_counted_before_anything_is_summed(batch, monkeypatch):
    X, y = oracles.plain_problem(6, 30, 44)
    X, model = [[*row, 5] for row in X], p.LinearRegression()
    with monkeypatch.context() as patch:
        patch.delattr("purereg.models.sums.rows.sum_rows")
        for i in range(0, 30, batch):
            model.partial_fit(X[i : i + batch], y[i : i + batch])
        with pytest.raises(p.SingularMatrixError, match="30 cannot determine 45"):
            model.predict(X)
    assert '"rows"' not in p.dumps(model)  # there are not twice as many columns as rows
    more = oracles.plain_problem(7, 20, 44)
    rest = [[*row, 5] for row in more[0]], more[1]
    expected = p.LinearRegression().fit(X + rest[0], y + rest[1]).coef_
    assert p.loads(p.dumps(model)).partial_fit(*rest).coef_ == expected
    assert model.partial_fit(*rest).coef_ == expected
