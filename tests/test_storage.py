import json
import pickle
import random
from decimal import Decimal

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
