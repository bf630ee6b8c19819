import json
import math
import pickle
import random
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

import oracles
import portable
import pytest
from support import LINEAR_MODELS, MODELS, ROOT

import purereg as p

SAVED = ROOT / "tests" / "saved"


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", range(3))
def test_a_loaded_model_is_the_same_model(model, seed):
    X, y, w = oracles.hard_problem(seed, 3)
    X[0][0], y[1] = Decimal("0.1"), 10**25
    named = dict(zip(['a"\\\n', "é🌡", "c"], zip(*X)))
    fitted = model().fit(named, y, w)
    for copy in (p.loads(p.dumps(fitted)), pickle.loads(pickle.dumps(fitted))):
        assert copy.predict(named) == fitted.predict(X)
        assert (repr(copy), p.dumps(copy)) == (repr(fitted), p.dumps(fitted))
        assert copy.summary().as_dict() == fitted.summary().as_dict()


@pytest.mark.parametrize("model", LINEAR_MODELS)
@pytest.mark.parametrize("rows", [1, 13])
def test_a_loaded_model_goes_on_learning(model, rows):
    X, y = oracles.plain_problem(0)
    resumed = p.loads(p.dumps(model().partial_fit(X[:rows], y[:rows]), folds=True))
    resumed.partial_fit(X[rows:], y[rows:])
    assert p.dumps(resumed, folds=True) == p.dumps(model().fit(X, y), folds=True)


@pytest.mark.accelerated
def test_wide_models_and_unusual_settings():
    X, y = oracles.plain_problem(0, 6, 40)
    pairs = [([0, 1, 2], [3]), (range(3, 6), [0])]
    for model in (p.Ridge(Decimal("0.1")), p.RidgeCV(cv=pairs), p.LassoCV([1], p.KFold(2))):
        copy = p.loads(p.dumps(model.fit(X, y)))
        assert copy.predict(X) == model.predict(X)
        assert copy.fit(X, y).coef_ == model.coef_


@pytest.mark.parametrize(("rows", "holds_rows"), [(15, True), (30, False), (100, False)])
@pytest.mark.accelerated
def test_small_folds_do_not_put_rows_in_the_file(rows, holds_rows):
    X, y = oracles.plain_problem(0, rows + 5, 32)
    model = p.RidgeCV([1, 2]).fit(X[:rows], y[:rows])
    text = p.dumps(model, folds=True)
    assert ('"rows"' in text) == holds_rows
    resumed = p.loads(text).partial_fit(X[rows:], y[rows:])
    assert resumed.coef_ == model.fit(X, y).coef_


@pytest.mark.parametrize("name", sorted(portable.models()))
def test_version_1_files_open_whole(name):
    """These files, never rewritten, hold `portable.models()` fitted to `portable.problem`."""
    X, y, w = portable.problem(30, 2)
    loaded, fresh = p.loads((SAVED / "1" / f"{name}.json").read_bytes()), portable.models()[name]
    fresh.fit(dict(zip(["time", "température 🌡"], zip(*X))), y, w)
    assert repr(loaded) == repr(fresh)
    assert loaded.predict(X) == pytest.approx(fresh.predict(X), rel=1e-12)
    assert str(loaded.summary()) == str(fresh.summary())


def version_2_models():
    """The models in tests/saved/2, which is never rewritten, with rows to predict at."""
    X, y, w = portable.problem(30, 2)
    data = {"a": [row[1] for row in X], "kind": list("uvw" * 10), "y": y}
    table, faded = p.from_formula("y ~ 0 + kind * exp(a / 9)", data), p.LinearRegression()
    for row, target in zip(X, y):
        faded.forget(0.75).partial_fit(row, target)
    tuned = p.RidgeCV(cv=3).fit(table.X, table.y, w)
    chosen = p.Ridge(tuned.alpha_).fit(X, y)
    return {"formula": (tuned, data), "faded": (faded, X), "chosen": (chosen, X)}


@pytest.mark.parametrize("name", ["formula", "faded", "chosen"])
def test_version_2_files_open_whole(name):
    loaded = p.loads((SAVED / "2" / f"{name}.json").read_bytes())
    fresh, rows = version_2_models()[name]
    assert loaded.predict(rows) == pytest.approx(fresh.predict(rows), rel=1e-12)
    assert str(loaded.summary()) == str(fresh.summary())


def test_reformatting_is_not_damage():
    text = p.dumps(p.Ridge().fit({"é": [1, 2]}, [3, 5]))
    assert p.dumps(p.loads(json.dumps(json.loads(text), indent=4).encode("utf-8-sig"))) == text


def test_bad_files_get_a_clear_error():
    text = p.dumps(p.RidgeCV(cv=2).fit(*oracles.plain_problem(0, 8, 1)))
    for bad, message in [
        (text[: len(text) // 2], "cut short"),
        ("", "not JSON"),
        (b"\x80\x04pickle", "not JSON"),
        ("[" * 100000, "not JSON"),
        ('{"coef": [1]}', "no purereg model"),
        (text.replace('"version":3', '"version":4'), "Upgrade"),
        (text.replace('"RidgeCV"', '"export"'), "damaged"),
    ]:
        with pytest.raises(p.DataError, match=message):
            p.loads(bad)
    rng = random.Random(0)
    for at in rng.sample([i for i, c in enumerate(text) if c.isalnum()], 200):
        with pytest.raises(p.DataError):
            p.loads(text[:at] + ("7" if text[at] != "7" else "1") + text[at + 1 :])
    with pytest.raises(p.NotFittedError):
        p.dumps(p.Ridge())


def test_version_1_without_an_intercept_keeps_its_terms():
    """It gave the reference level no term, so it is the fit to x and the one indicator."""
    rows = [[1, 0], [2, 1], [4, 0], [7, 1], [9, 0], [3, 1], [5, 0]]
    expected = p.LinearRegression(fit_intercept=False).fit(rows, [2, 3, 9, 8, 20, 4, 7]).coef_
    loaded = p.loads((SAVED / "format_1_no_intercept.json").read_bytes())
    for model in (p.loads(p.dumps(loaded)), loaded):
        assert model.partial_fit({"g": ["a"], "x": [5]}, [7]).coef_ == expected


def version_3_models():
    """The models in tests/saved/3, which is never rewritten, each with its rows."""
    X, y, _ = portable.problem(12, 2)
    days = [date(2020, 1, 1) + timedelta(i * i) for i in range(12)]
    frame = {"a": [row[1] for row in X], "kind": list("uvw" * 4), "day": days}
    table = p.from_formula("y ~ 0 + kind * sqrt(abs(a))", dict(frame, y=y))
    wide = [[(i + 2) ** j % 97 for j in range(31)] for i in range(4)]
    return {
        "frame": (p.LinearRegression(), dict(frame, name=list("abcdefghijkl")), y),
        "no_intercept": (p.Lasso(0.25, fit_intercept=False, degree=[2, 1, 1, 1]), frame, y),
        "formula": (p.Ridge(Fraction(1, 3), scale="std"), table.X, table.y),
        "folds": (p.RidgeCV([0.5, 1, 2], 3, random_state=7), X, y),
        "splitter": (p.LassoCV([0.5, 1], p.KFold(12)), X, y),
        "stagewise": (p.ForwardStagewise(0.5, 20), X, y),
        "local": (p.LocalRegression(2.5, scale="std"), X, y),
        "wide": (p.Ridge(), wide, y[:4]),
        "faded": (p.LinearRegression(), X, y),
    }


@pytest.mark.parametrize("name", sorted(version_3_models()))
def test_version_3_files_open_whole(name):
    loaded = p.loads((SAVED / "3" / f"{name}.json").read_bytes())
    fresh, X, y = version_3_models()[name]
    fresh.fit(X, y)
    if name == "faded":
        fresh.forget(0.5)
    assert repr(loaded) == repr(fresh).replace("Fraction", "Ratio")
    assert loaded.predict(X) == pytest.approx(fresh.predict(X), rel=1e-12)
    assert str(loaded.summary()) == str(fresh.summary())
    if name == "frame":
        X["name"] = list("mnopqrstuvwx")
    if name not in ("splitter", "local"):
        assert loaded.partial_fit(X, y[::-1]).coef_ == fresh.partial_fit(X, y[::-1]).coef_


@pytest.mark.parametrize("cv", [3, 12, p.KFold(12)])
def test_a_tuned_model_holds_the_sums_of_a_ridge(cv):
    X, y = oracles.plain_problem(0, 12, 2)
    model = p.RidgeCV([1, 2], cv).fit(X, y)
    text = p.dumps(model)
    assert json.loads(text)["stream"] == json.loads(p.dumps(p.Ridge().fit(X, y)))["stream"]
    loaded = p.loads(text)
    assert str(loaded.summary()) == str(model.summary())
    assert loaded.mean_errors_ == model.mean_errors_
    assert getattr(loaded, "cv_errors_", None) == (model.cv_errors_ if cv == 3 else None)
    assert p.loads(p.dumps(model, folds=True)).cv_errors_ == model.cv_errors_
    loaded.set_params(cv=3)
    for go_on in (lambda: loaded.partial_fit(X, y), lambda: loaded.forget(0.5)):
        with pytest.raises(p.DataError, match="folds=True"):
            go_on()


def test_a_stream_that_cannot_be_tuned_yet_is_saved_only_with_its_folds():
    with pytest.raises(p.DataError, match="folds=True"):
        p.dumps(p.RidgeCV().partial_fit([1], 2))


@pytest.mark.parametrize(
    "change", [{"cv": 4}, {"random_state": 1}, {"degree": 2}, {"fit_intercept": False}]
)
def test_a_setting_that_changed_before_saving_is_refused_after_loading(change):
    X = {"x": [1, 2, 4, 7, 9, 3], "g": list("ababab")}
    y = [2, 3, 9, 8, 20, 4]
    model = p.RidgeCV([1], 3).fit(X, y)
    settings = model.get_params()
    loaded = p.loads(p.dumps(model.set_params(**change), folds=True))
    with pytest.raises(p.DataError, match="has changed"):
        loaded.partial_fit(X, y)
    expected = model.set_params(**settings).partial_fit(X, y).coef_
    assert loaded.set_params(**settings).partial_fit(X, y).coef_ == expected


def test_the_texts_of_a_column_that_was_left_out_are_not_saved():
    model = p.Ridge().fit({"x": [1, 2, 4], "who": ["Ada", "Grace", "Emmy"]}, [2, 3, 9])
    assert "Grace" not in p.dumps(model)
    assert "who" in str(p.loads(p.dumps(model)).summary())


def test_terms_that_centring_would_blow_up_predict_in_integers():
    rng = random.Random(0)
    data = {name: [rng.uniform(1, 2) for _ in range(5)] for name in "abcdefy"}
    table = p.from_formula("y ~ a^5:b^5:c^5:d^5:e^5:f^5", data)
    model = p.loads(p.dumps(p.LinearRegression().fit(table.X, table.y)))
    term = [[math.prod(Fraction(data[name][i]) for name in "abcdef") ** 5] for i in range(5)]
    expected = p.LinearRegression().fit(term, data["y"]).predict(term)
    assert model.predict(data) == pytest.approx(expected, rel=1e-15)
    with pytest.raises(p.DataError, match="64 products"):
        p.export(model)
