"""Files, frames and dicts share one coding, and only a model's arguments change its answer."""

import csv
import pickle
import random
from datetime import date, time, timedelta
from fractions import Fraction

import oracles
import pytest
from support import LINEAR_MODELS, close

import purereg as p

X, Y = [[100], [200], [300], [400]], [2, 3, 5, 4]


def test_an_explicit_scale_beats_a_chosen_penaltys():
    tuned = p.RidgeCV([4], cv=2).fit(X, Y)
    unscaled, default = p.Ridge(tuned.alpha_, scale=None), p.Ridge(tuned.alpha_)
    assert unscaled.fit(X, Y).coef_ == [float(Fraction(400, 50004))]
    assert default.fit(X, Y).coef_ == tuned.coef_ == [0.004]
    assert repr(unscaled) == "Ridge(alpha=4.0, scale=None)"
    assert repr(default) == "Ridge(alpha=4.0, scale='std')"
    assert repr(p.Ridge(4.0)) == "Ridge(alpha=4.0)"
    assert p.Ridge().set_params(alpha=tuned.alpha_).fit(X, Y).coef_ == tuned.coef_
    for model in (unscaled, default):
        assert p.loads(p.dumps(model)).fit(X, Y).coef_ == model.coef_


def test_an_explicit_scale_wins_for_the_lasso_and_local_fits():
    rows, y = oracles.plain_problem(0, 20, 2)
    alpha = p.LassoCV([0.1], cv=2).fit(rows, y).alpha_
    assert p.Lasso(alpha, None).fit(rows, y).coef_ == p.Lasso(0.1).fit(rows, y).coef_
    k = p.LocalRegression().fit(rows, y).bandwidth_
    for bandwidth, scale, used in [(k, "auto", "std"), (k, None, None), (None, None, None)]:
        model = p.LocalRegression(bandwidth, scale=scale).fit(rows, y)
        assert model.summary().settings["scale"] == used
    assert repr(p.LocalRegression(k)).endswith("scale='std')")


def quadratic():
    x = [0, 1, 2, 3, 4, 5]
    return p.from_formula("y ~ x + x^2", {"x": x, "y": [1 + v * v for v in x]})


def test_a_formulas_rows_do_not_pass_for_its_terms():
    table = quadratic()
    with pytest.raises(p.DataError):
        p.LinearRegression().fit([list(row) for row in table.X], table.y)
    assert table.term_names == ["x", "x^2"]
    assert table.design() == [[v, v * v] for v in range(6)]
    for rows in (table.design(), table.X, list(table.X), table.X[:3] + table.X[3:]):
        assert p.LinearRegression().fit(rows, table.y).coef_ == [0, 1]


def test_other_libraries_get_a_formulas_terms():
    np, linear_model = pytest.importorskip("numpy"), pytest.importorskip("sklearn.linear_model")
    table = quadratic()
    assert p.LinearRegression().fit(np.array(table.X), table.y).coef_ == [0, 1]
    assert p.cross_validate(linear_model.LinearRegression(), table.X, table.y, 3).rmse < 1e-9
    with pytest.raises((TypeError, ValueError)):
        linear_model.LinearRegression().fit(table.X, table.y)


def streamed(model, data, y, sizes):
    start = 0
    for size in sizes:
        batch = {name: cells[start : start + size] for name, cells in data.items()}
        (model.update if isinstance(model, p.Moments) else model.partial_fit)(
            batch, y[start : start + size]
        )
        start += size
    return model


@pytest.mark.parametrize("seed", range(40))
def test_a_stream_of_text_equals_one_fit_or_is_refused(seed):
    rng = random.Random(seed)
    texts = ["a", "aaaab", "ab", "abcdefghijklmnop", None][seed % 5]
    g = [rng.choice(texts) if texts else f"name {i}" for i in range(60)]
    data = {"x": [rng.random() for _ in g], "g": g}
    y = [x + 9 * (text == "b") + rng.random() for x, text in zip(data["x"], g)]
    size = rng.choice([1, 2, 5, 30])
    try:
        model = streamed(p.Ridge(), data, y, [size] * (60 // size))
    except p.DataError as error:
        assert texts not in ("a", None)
        assert "declare the levels" in str(error) or "level that the model knows" in str(error)
    else:
        assert model.coef_ == p.Ridge().fit(data, y).coef_


@pytest.mark.parametrize("model", [p.LinearRegression, p.RidgeCV, p.Moments])
def test_a_new_level_says_how_to_declare_the_levels(model):
    data, y = {"x": [1, 2, 3, 4, 5, 6], "g": list("aaabab")}, [1, 2, 3, 104, 5, 106]
    streamed(model(), data, y, [1] * 3)
    with pytest.raises(p.DataError, match="two rows of each"):
        streamed(model(), data, y, [1] * 4)
    declared = p.LinearRegression().partial_fit({"x": [0] * 4, "g": list("abab")}, [0] * 4, [0] * 4)
    assert streamed(declared, data, y, [1] * 6).coef_ == [1, 100]


def test_sums_that_each_left_out_another_level_do_not_add():
    first, second = (p.Moments().update({"x": [1, 2, 4], "g": [g] * 3}, [1, 2, 3]) for g in "ab")
    assert (first + first).count == 6
    with pytest.raises(p.DataError, match="categories"):
        first + second
    with pytest.raises(p.DataError, match="categories"):
        pickle.loads(pickle.dumps(first)) + pickle.loads(pickle.dumps(second))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["x", "100", "110", "120"], "'x' is not a number"),
        (["1", "2", "1", "2"], "numbers as text"),
        (["M", "F", "m", "F"], "only in case"),
    ],
)
def test_a_frame_has_a_files_guards(cells, cause):
    data = {"x": [1, 2, 4, 8] * 2, "g": cells * 2}
    with pytest.raises(p.DataError, match=cause):
        p.LinearRegression().fit(data, Y * 2)
    with pytest.raises(p.DataError, match=cause):
        p.from_formula("y ~ x + g", {**data, "y": Y * 2})
    assert p.from_formula("y ~ C(g)", {**data, "y": Y * 2}).categories["g"] == sorted(set(cells))


KINDS = {
    "numbers": [2020, 2021, 2022, 2024],
    "dates": [date(2020 + i, 1, 1) for i in range(4)],
    "clock times": [time(i) for i in range(4)],
    "spans": [timedelta(i) for i in range(4)],
}


@pytest.mark.parametrize("fitted", KINDS)
@pytest.mark.parametrize("asked", KINDS)
def test_a_column_cannot_change_its_kind(fitted, asked):
    named = p.LinearRegression().fit({"year": KINDS[fitted]}, Y)
    unnamed = p.LinearRegression().fit([[cell] for cell in KINDS[fitted]], Y)
    calls = [
        lambda: named.predict({"year": KINDS[asked]}),
        lambda: named.partial_fit({"year": KINDS[asked]}, Y).predict({"year": KINDS[asked]}),
    ]
    if asked != "numbers":  # plain rows of numbers are the features themselves
        calls.append(lambda: unnamed.predict([[cell] for cell in KINDS[asked]]))
    for call in calls:
        if fitted == asked:
            assert sum(call()) == close(sum(Y))
        else:
            with pytest.raises(p.DataError, match="the model was fitted on"):
                call()


@pytest.mark.parametrize("model", LINEAR_MODELS)
@pytest.mark.parametrize("setting", [{"degree": 2}, {"degree": [1, 2]}, {"fit_intercept": False}])
def test_a_setting_that_shaped_the_sums_cannot_change(model, setting):
    data = {"x": [1, 2, 4, 8], "g": list("abab")}
    original = model().get_params()
    changed = model().partial_fit(data, Y).set_params(**setting)
    for call in (
        lambda: changed.partial_fit(data, Y),
        lambda: changed.partial_fit([3, 0], 1),
        lambda: changed.forget(0.5),
        lambda: changed.coef_,
    ):
        with pytest.raises(p.DataError, match="has changed"):
            call()
    assert changed.set_params(**original).coef_ == model().fit(data, Y).coef_


@pytest.mark.parametrize("setting", [{"cv": 3}, {"random_state": 1}])
def test_the_folds_cannot_change_in_a_stream(setting):
    with pytest.raises(p.DataError, match="has changed"):
        p.RidgeCV(cv=2).partial_fit(X, Y).set_params(**setting).partial_fit(X, Y)


def test_a_lazy_frame_must_be_collected():
    lazy = pytest.importorskip("polars").LazyFrame({"x": [1, 2, 3, 5], "y": Y})
    model = p.LinearRegression().fit(X, Y)
    for call in (
        lambda: model.fit(lazy, Y),
        lambda: model.fit(X, lazy.select("y")),
        lambda: model.partial_fit(lazy, Y),
        lambda: model.predict(lazy),
        lambda: p.from_formula("y ~ x", lazy),
    ):
        with pytest.raises(p.DataError, match=r"collect\(\)"):
            call()


@pytest.mark.parametrize("seed", range(6))
def test_a_file_a_frame_and_dicts_give_one_design(seed, tmp_path):
    rng = random.Random(seed)
    rows = [
        {
            "g": rng.choice(["b", "a", "c=d"]),
            "x": round(rng.gauss(0, 1), 2),
            "day": date(2024, 1, 1) + timedelta(rng.randrange(300)),
            "y": rng.random(),
        }
        for _ in range(24)
    ]
    with open(tmp_path / "t.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    expected = [
        [r["g"] == "b", r["g"] == "c=d", r["x"], (r["day"] - date(1970, 1, 1)).days] for r in rows
    ]
    y = [row["y"] for row in rows]
    records = [{name: row[name] for name in ("g", "x", "day")} for row in rows]
    tables = [
        p.read_table(tmp_path / "t.csv", features="g,x,day"),
        p.read_table(tmp_path / "t.csv", formula="y ~ g + x + day"),
        p.from_formula("y ~ g + x + day", rows),
    ]
    assert [table.design() for table in tables] == [expected] * 3
    columns = {name: [row[name] for row in rows] for name in records[0]}
    forms = [records, columns, *(table.X for table in tables)]
    predictions = p.LinearRegression().fit(expected, y).predict(expected)
    for form in forms:
        model = p.LinearRegression().fit(form, y)
        assert oracles.coefficients(model) == oracles.rounded(oracles.ridge(expected, y))
        assert [model.predict(other) for other in [*forms, expected]] == [predictions] * 6


@pytest.mark.parametrize(
    ("cells", "cause"),
    [(["None", "b", None, "b"], "missing value"), ([date(2020, 1, 1), 5] * 2, "mixes date, int")],
)
def test_a_cell_of_another_kind_is_refused(cells, cause):
    with pytest.raises(p.DataError, match=cause):
        p.LinearRegression().fit({"x": [1, 2, 4, 8] * 2, "c": cells * 2}, Y * 2)


def test_a_categorical_type_is_never_taken_for_names():
    column = pytest.importorskip("pandas").Categorical(list("aabcdefg"))
    model = p.Ridge().fit({"x": range(8), "g": column}, Y * 2)
    assert model.feature_names_in_ == ["x", *(f"g={level}" for level in "bcdefg")]
    assert p.Ridge().fit({"x": range(8), "g": list(column)}, Y * 2).feature_names_in_ == ["x"]


def test_sums_of_single_rows_notice_a_category():
    parts = [p.Moments().update({"x": [i], "g": [g]}, [i]) for i, g in enumerate("abc" * 4)]
    with pytest.raises(p.DataError, match="proves to hold categories"):
        sum(parts)
    names = [p.Moments().update({"x": [i], "g": [f"n{i}"]}, [i]) for i in range(12)]
    assert sum(names) == p.Moments().update([[i] for i in range(12)], range(12))


def test_weightless_rows_declare_the_levels_of_sums():
    data, y = {"x": [1, 2, 4, 7, 8], "g": list("aaabb")}, [1, 3, 2, 9, 8]
    sums = p.Moments().update({"x": [0] * 4, "g": list("aabb")}, [0] * 4, [0] * 4)
    assert sums.count == 0
    sums = streamed(pickle.loads(pickle.dumps(sums)), data, y, [1] * 5)
    whole = p.LinearRegression().fit(data, y)
    assert p.dumps(p.LinearRegression().fit_moments(sums)) == p.dumps(whole)
    sums.degree = 2
    with pytest.raises(p.DataError, match="degree has changed"):
        sums.update(data, y)


def test_changing_a_table_leaves_a_fitted_model_alone():
    data = {"x": [1, 2, 4, 7, 8, 9], "g": list("ababab"), "y": [1, 3, 2, 9, 8, 5]}
    table = p.from_formula("y ~ x + g", data)
    model = p.LinearRegression().fit([row.copy() for row in table.X], table.y)
    before = p.dumps(model)
    design = table.design()
    table.categories["g"].reverse()
    table.X.columns.insert(0, "constant")
    table.names[0] = "z"
    table.X.reverse()
    assert p.dumps(model) == before
    assert model.summary().names == ["intercept", "x", "g=b"]
    assert table.design() == design[::-1]


@pytest.mark.parametrize("cells", [["1 kg", "2 kg"], ["20.1C", "19.5C"], ["3 °C", "4 °C"]])
def test_a_frames_measurements_with_units_are_no_categories(cells):
    with pytest.raises(p.DataError, match="seems to hold numbers"):
        p.LinearRegression().fit({"x": cells * 3}, range(6))
    assert p.LinearRegression().fit({"x": ["2wd", "4wd"] * 3}, [1, 3] * 3).coef_ == [2]


def test_a_search_by_scikit_learn_survives_a_rare_level():
    selection = pytest.importorskip("sklearn.model_selection")
    data = {"x": list(range(12)), "g": list("aaaaaabbbbbc")}
    table = p.from_formula("y ~ x + g", data | {"y": [2 * x + x % 2 for x in data["x"]]})
    splits = selection.KFold(3, shuffle=True, random_state=0)
    searches = [selection.GridSearchCV(p.Ridge(), {"alpha": [1000, 1]}, cv=splits) for _ in "ab"]
    searches[0].fit(table.X, table.y)
    searches[1].fit(table.design(), table.y)
    assert searches[0].best_params_ == {"alpha": 1}
    assert searches[0].best_score_ == searches[1].best_score_


@pytest.mark.parametrize(
    "model", [p.LinearRegression, p.Ridge, p.Lasso, p.RidgeCV, p.ForwardStagewise]
)
def test_a_model_needs_a_term_or_an_intercept(model):
    table = p.from_formula("y ~ 1", {"y": list(range(12))})
    with pytest.raises(p.DataError, match="no term and no intercept"):
        model(fit_intercept=False).fit(table.X, table.y)
