"""Every model refuses the same rows, with weights, streams, fading, folds and saved files."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from support import LINEAR_MODELS, close

import purereg as p
from purereg.models.fits import aliases

UNPENALISED = [p.LinearRegression, lambda: p.Ridge(0), lambda: p.Lasso(0), lambda: p.RidgeCV([0])]
ROWS = {"a": list("ppq") * 6, "b": list("uvv") * 6, "y": [i * i % 11 for i in range(18)]}
UNSEEN = [{"a": "p", "b": "u"}, {"a": "q", "b": "u"}]


def fitted(model, formula, data, weights=None):
    table = p.from_formula(formula, data, weights)
    return model.fit(table.X, table.y, table.weights)


def is_refused(model, row):
    try:
        model.predict([row])
    except p.DataError as error:
        assert "do not determine" in str(error)
        return True
    return False


def rank(rows):
    """By elimination in Fractions."""
    rows = [list(map(Fraction, row)) for row in rows]
    count = 0
    while rows:
        pivot = rows.pop()
        k = next((j for j, entry in enumerate(pivot) if entry), None)
        if k is not None:
            count += 1
            rows = [[a - row[k] / pivot[k] * b for a, b in zip(row, pivot)] for row in rows]
    return count


@pytest.mark.parametrize("model", [*LINEAR_MODELS, lambda: p.LocalRegression(1)])
def test_score_takes_every_row_as_cross_validation_does(model):
    data = {"a": [*ROWS["a"], *"ppqq"], "b": [*ROWS["b"], *"uuuv"], "y": [*ROWS["y"], 1, 2, 3, 4]}
    table = p.from_formula("y ~ a * b", data)
    split = (list(range(18)), list(range(18, 22)))
    [error] = p.cross_validate(model(), table.X, table.y, [split]).errors
    model = fitted(model(), "y ~ a * b", ROWS)
    rows = [UNSEEN[0], *UNSEEN, {"a": "q", "b": "v"}]
    with pytest.raises(p.DataError, match="row 2, which has a = q, b = u"):
        model.predict(rows)
    assert model.score(rows, [1, 2, 3, 4]) == pytest.approx(1 - error / 1.25, rel=1e-9)
    assert model.score(rows, [1, 2, 3, 4], [1, 0, 0, 1]) == model.score(rows[::3], [1, 4])


@pytest.mark.parametrize("model", [*LINEAR_MODELS, lambda: p.LocalRegression(1)])
def test_cross_validation_still_measures_an_unseen_pair(model):
    data = {"a": [*ROWS["a"], "q"], "b": [*ROWS["b"], "u"], "y": [*ROWS["y"], 100]}
    table = p.from_formula("y ~ a * b", data)
    tested = p.cross_validate(model(), table.X, table.y, [(list(range(18)), [18])])
    assert 80 < tested.rmse < 110


def test_leverage_is_refused_unless_the_weight_is_zero():
    model = fitted(p.LinearRegression(), "y ~ a * b", ROWS)
    with pytest.raises(p.DataError, match="row 1, which has a = q, b = u"):
        model.leverage(UNSEEN)
    assert model.leverage(UNSEEN, [1, 0]) == [1 / 6, 0]


@pytest.mark.parametrize("model", [*UNPENALISED, lambda: p.LocalRegression(1)])
def test_a_dependent_column_is_not_called_constant(model):
    notes = fitted(model(), "y ~ a:b", ROWS).summary().notes
    assert "Constant, exactly or to within the rounding of floats, so given 0: a=q:b=u." in notes
    assert "Not determined apart from earlier columns, so given 0: a=q:b=v." in notes


@pytest.mark.parametrize("seed", range(6))
def test_a_row_is_answered_just_if_it_is_in_the_span_of_the_fitted_rows(seed):
    rng = random.Random(seed)
    formula = "y ~ " + ["a * b", "a:b + x", "0 + a:b", "a / b + x", "a * x + b", "x + a:x"][seed]
    cells = list(itertools.product("pqr", "uvw"))
    used = rng.sample(cells, 4)
    rows = [{"a": a, "b": b, "x": rng.randrange(1, 99) / 8} for a, b in cells * 4]
    weights = [rng.randrange(1, 4) * ((row["a"], row["b"]) in used) for row in rows]
    y = [rng.random() for _ in rows]
    table = p.from_formula(formula, [row | {"y": each} for row, each in zip(rows, y)], weights)
    design = [[int("0 +" not in formula), *z] for z in table.design()]
    seen = [z for z, weight in zip(design, weights) if weight]
    expected = [rank([*seen, z]) > rank(seen) for z in design[:9]]

    models = [model().fit(table.X, y, weights) for model in UNPENALISED]
    models.append(p.LocalRegression(1e9).fit(table.X, y, weights))
    models.append(p.LinearRegression().partial_fit(table.X, y, [0] * len(y)))
    for row, target, weight in zip(rows, y, weights):
        models[-1].forget(0.9).partial_fit([row], [target], [weight])
    answerable = [row for row, refused in zip(rows, expected) if not refused]
    faded = [weight * 0.9 ** (len(y) - 1 - i) for i, weight in enumerate(weights)]
    for model, own in zip(models, [weights] * 5 + [faded]):
        answers = p.LinearRegression().fit(table.X, y, own).predict(answerable)
        for each in (model, p.loads(p.dumps(model))):
            assert [is_refused(each, row) for row in rows[:9]] == expected
            assert each.predict(answerable) == close(answers, 1e-9)


def test_a_cell_that_faded_long_ago_is_still_known():
    model = fitted(
        p.LinearRegression(), "y ~ a:b", {"a": list("pqq"), "b": list("uuv"), "y": [1, 2, 3]}
    )
    for _ in range(60):
        model.forget(2**-10).partial_fit(UNSEEN[:1], [5])
    assert model.predict({"a": list("pqq"), "b": list("uuv")}) == close([5, 2, 3])
    assert is_refused(model, {"a": "p", "b": "v"})


def test_a_vial_that_faded_long_ago_is_still_known():
    data = {"lot": list("AAAABBBB"), "vial": list("aabbccdd")}
    model = p.LinearRegression().fit(data, [1, 3, 4, 6, 10, 12, 20, 22])
    for _ in range(60):
        model.forget(2**-10).partial_fit({"lot": ["B"], "vial": ["c"]}, [7.1])
    assert model.predict(data) == close([2, 2, 5, 5, 7.1, 7.1, 21, 21])
    for lot, vial in ("Ac", "Ad", "Ba", "Bb"):
        assert is_refused(model, {"lot": lot, "vial": vial})


@pytest.mark.parametrize("model", [p.LinearRegression, p.Ridge, p.Lasso])
@pytest.mark.parametrize("levels", ["ab", "abc"])
@pytest.mark.parametrize("absent", "ab")
@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ 0 + x + g", "y ~ x + g:x", "y ~ g * x"])
def test_a_declared_level_is_refused_until_it_comes(formula, absent, levels, model):
    data = {"g": list(levels) * 4, "x": [i * i % 13 + 1 for i in range(4 * len(levels))]}
    weights = [int(level != absent) for level in data["g"]]
    table = p.from_formula(formula, data | {"y": data["x"][::-1]}, weights)
    rows = [{"g": level, "x": 3} for level in levels]
    stream = model().partial_fit(table.X, table.y, weights)
    assert [is_refused(stream, row) for row in rows] == [level == absent for level in levels]
    stream.forget(0.7)
    assert [is_refused(stream, row) for row in rows] == [level == absent for level in levels]
    stream.partial_fit({"g": [absent] * 2, "x": [1, 2]}, [3, 4])
    assert not any(is_refused(stream, row) for row in rows)


@pytest.mark.parametrize("absent", "ab")
def test_an_empty_level_is_refused_with_more_terms_than_rows_too(absent):
    rng = random.Random(0)
    data = {"g": list("abc") * 3} | {f"x{j}": [rng.random() for _ in range(9)] for j in range(31)}
    model = p.Ridge().fit(data, range(9), [int(level != absent) for level in data["g"]])
    rows = [{name: column[i] for name, column in data.items()} for i in range(3)]
    assert [is_refused(model, row) for row in rows] == [level == absent for level in "abc"]


@pytest.mark.parametrize("model", [*UNPENALISED[:3], lambda: p.LocalRegression(1)])
def test_dependent_columns_are_found_once(model, monkeypatch):
    calls = []
    original = aliases.null_space
    monkeypatch.setattr(aliases, "null_space", lambda *a: calls.append(a) or original(*a))
    assert is_refused(fitted(model(), "y ~ a:b", ROWS), UNSEEN[1])
    assert len(calls) == 1


def outcome(model):
    try:
        return model.coef_, p.dumps(model)
    except p.SingularMatrixError as error:
        return str(error)


@pytest.mark.parametrize(
    ("right", "is_determined"),
    [
        ("I(a - b)", True),
        ("sin(t) + log(a)", True),
        ("I(a - b - net + bump)", True),
        ("I(a - b) + net", False),
        ("I(a - b - net)", False),
        ("sqrt(abs(a - b)) + sqrt(abs(net))", False),
    ],
)
def test_inherited_rounding_does_not_depend_on_batches_or_order(right, is_determined):
    rng = random.Random(right)
    rows = []
    for i in range(24):
        a = round(10 ** rng.uniform(1, 10), rng.choice([0, 2, 2]))
        net = rng.choice([0.0, 1.0, round(rng.uniform(-2, 2), 2)])
        bump = float(i >= 16)  # before it, the rows hold only noise
        t = math.pi * (i + bump * rng.random())
        rows.append({"a": a, "b": round(a - net, 2), "net": net, "t": t, "bump": bump, "y": i})
    table = p.from_formula("y ~ " + right, rows)
    expected = outcome(p.LinearRegression().partial_fit(table.X, table.y))
    assert isinstance(expected, tuple) == is_determined
    for size in (1, 2, 8, 16):
        model = p.LinearRegression().partial_fit(table.X, table.y, [0] * len(rows))
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            model = p.loads(p.dumps(model.partial_fit(batch, [row["y"] for row in batch])))
        assert outcome(model) == expected
        rng.shuffle(rows)


def test_one_row_of_noise_spoils_neither_its_fold_nor_a_sliding_window():
    x = [math.pi * i / 4 for i in range(1, 9)]
    table = p.from_formula("y ~ sin(x)", {"x": x, "y": [3 * math.sin(each) for each in x]})
    assert p.cross_validate(p.LinearRegression(), table.X, table.y, 8).rmse < 1e-15
    moments = p.LinearRegression().fit(table.X, table.y).moments_
    noise = p.LinearRegression().partial_fit(table.X, table.y, [0, 0, 0, 1, 0, 0, 0, 0]).moments_
    assert p.LinearRegression().fit_moments(moments - noise + noise).coef_ == close([3])
