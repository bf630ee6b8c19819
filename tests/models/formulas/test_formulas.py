import csv
import datetime
import json
import math
import random
from fractions import Fraction

import oracles
import pytest
from support import MODELS, PUREREG, ROOT, close, output, outside, program, run

import purereg as p


def frame(seed=0, rows=90):
    rng = random.Random(seed)
    data = {name: [rng.uniform(0.5, 3) for _ in range(rows)] for name in "abc"}
    data["g"] = ["uvw"[i % 3] for i in range(rows)]
    data["h"] = ["pq"[i // 3 % 2] for i in range(rows)]
    data["k"] = [rng.choice([4, 6, 10]) for _ in range(rows)]
    data["y"] = [2 + a * b + rng.random() for a, b in zip(data["a"], data["b"])]
    return data


def saved_as_csv(data, path):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([list(data), *zip(*data.values())])
    return path


def fitted(formula, data, model=p.LinearRegression, weights=None):
    table = p.from_formula(formula, data, weights)
    return model().fit(table.X, table.y, table.weights)


def test_published_figures():
    table = p.read_table(outside("real/Advertising.csv"), formula="Sales ~ TV * Radio")
    summary = p.LinearRegression().fit(table.X, table.y).summary()
    assert summary.estimates == close([6.75022020, 0.0191010738, 0.0288603399, 0.00108649470], 5e-9)
    assert summary.r_squared == close(0.96779055, 1e-8)
    formulas = ["--formula", "mpg ~ horsepower", "--formula", "mpg ~ horsepower + horsepower^2"]
    command = (outside("real/Auto.csv"), "--json")
    curve = json.loads(output(*PUREREG, "fit", *command, *formulas[2:]))["estimates"]
    assert curve == close([56.9000997, -0.466189630, 0.00123053610], 5e-9)
    rows = json.loads(output(*PUREREG, "compare", *command, *formulas))["formulas"]
    assert (rows[1]["f_statistic"], rows[1]["df"]) == (close(101.60828, 1e-7), [1, 389])
    assert rows[1]["rmse"] < rows[0]["rmse"] and rows[1]["aic"] < rows[0]["aic"]


@pytest.mark.parametrize("seed", range(12))
def test_random_formulas_agree_with_statsmodels(seed):
    smf, pd = pytest.importorskip("statsmodels.formula.api"), pytest.importorskip("pandas")
    np, rng = pytest.importorskip("numpy"), random.Random(seed)
    numbers = ["a", "log(b)", "sqrt(c)", "I(b^2)", "sin(a)", "I(a / c)", "exp(-c)", "abs(b - 2)"]
    factors = rng.sample([*rng.sample(numbers, 3), "g", "h", "C(k)"], 4)
    small = f"{rng.choice(['y', 'log(y)'])} ~ {rng.choice(['', '0 + '])}{factors[0]} + {factors[1]}"
    large = f"{small} + {factors[rng.randrange(2)]} * {factors[2]} + {factors[3]}"
    data, weights = pd.DataFrame(frame(seed)), rng.choice([None, "1/a^2"])
    ours = [fitted(text, data, weights=weights) for text in (small, large)]
    space = {"log": np.log, "sqrt": np.sqrt, "sin": np.sin, "exp": np.exp}
    theirs = [
        smf.wls(
            text.replace("^", "**"), {**data, **space}, weights=data.a**-2 if weights else 1.0
        ).fit()
        for text in (small, large)
    ]
    assert ours[1].predict(data) == close(list(theirs[1].fittedvalues))
    assert sorted(ours[1].summary().stderr) == close(sorted(theirs[1].bse))
    test, (f, probability, df) = p.anova(*ours), theirs[1].compare_f_test(theirs[0])
    assert (test.f_statistic, test.p_value, test.df[0]) == close((f, probability, df))


def test_products_and_powers_are_exact():
    rng = random.Random(0)
    data = {"t": [2000.1 + i for i in range(25)], "b": [rng.random() for _ in range(25)]}
    data["y"] = [rng.random() for _ in range(25)]
    model = fitted("y ~ t + t^2 + I(t^3) + t^4 + I(t * b^2)", data)
    X = [
        [*oracles.expand([t], 4), Fraction(t) * Fraction(b) ** 2] for t, b, _ in zip(*data.values())
    ]
    exact = oracles.ridge(X, data["y"])
    assert oracles.coefficients(model) == oracles.rounded(exact)
    assert model.predict(data) == close([oracles.predict(exact, row) for row in X], 0, 1e-14)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_carries_its_formula(model):
    data = frame(rows=24)
    formula_model = fitted("y ~ a * log(b) + h", data, model)
    rows = zip(data["a"], map(math.log, data["b"]), data["h"])
    X = [[a, b, int(h == "q"), Fraction(a) * Fraction(b)] for a, b, h in rows]
    expected = model().fit(X, data["y"]).predict(X)
    assert formula_model.predict(data) == close(expected, 1e-12)
    assert p.loads(p.dumps(formula_model)).predict(data) == formula_model.predict(data)
    assert "log(b)" in p.report(formula_model, data, data["y"])


def test_rows_keep_their_formula_and_stream():
    data = frame()
    table, whole = p.from_formula("log(y) ~ a * g", data), fitted("log(y) ~ a * g", data)
    model = p.loads(p.dumps(p.LinearRegression().fit(list(table.X)[:40], table.y[:40])))
    model.partial_fit({name: column[40:89] for name, column in data.items()}, table.y[40:89])
    assert model.partial_fit(table.X[89], table.y[89]).coef_ == whole.coef_
    assert "<svg" in p.plots.fit(fitted("y ~ log(a)", data), {"a": data["a"]}, data["y"])


def test_a_frame_is_read_as_its_csv_file_is(tmp_path):
    data = {"name": [f"n{i}" for i in range(90)], "same": ["s"] * 90} | frame()
    data = {"day": [datetime.date(2024, 1, 1) + datetime.timedelta(i) for i in range(90)]} | data
    path = saved_as_csv(data, tmp_path / "rows.csv")
    table = p.read_table(path, exclude="day")
    model = p.LinearRegression().fit(
        {n: c for n, c in data.items() if n not in ("y", "day")}, data["y"]
    )
    assert (model.feature_names_in_, model.coef_) == (
        table.names,
        p.LinearRegression().fit(table.X, table.y).coef_,
    )
    assert "name, same" in str(model.summary())
    data["a"][3] = None
    table = p.read_table(
        saved_as_csv(data, path), formula="y ~ day * h + C(k) + b + .", weights="1/b"
    )
    ours = fitted("y ~ day * h + C(k) + b + .", data, weights="1/b")
    assert (
        ours.summary().estimates
        == p.LinearRegression().fit(table.X, table.y, table.weights).summary().estimates
    )
    assert (ours.summary().rows, ours.summary().names[1]) == (89, "day (days since 1970)")


def test_no_intercept_keeps_every_level():
    table = p.read_table(ROOT / "tests/cases/no_intercept.csv")
    model = p.LinearRegression(fit_intercept=False).fit(table.X, table.y)
    assert model.coef_ == close([1.95, 10.1667, 3.1667], 2e-5)
    assert model.predict([table.X[0]]) == model.predict([{"load": 1, "alloy": "brass"}])
    assert p.cross_validate(model, table.X, table.y, 6).rmse < 0.3
    assert len(p.ridge_path(table.X, table.y, fit_intercept=False).names) == 3
    with pytest.raises(p.DataError, match="intercept"):
        model.fit_moments(p.Moments().update(table.X, table.y))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ a + bb", "character 9: bb is not a column"),
        ("y ~ y + a", "both sides"),
        ("y ~ log(g)", "g holds categories"),
        ("y ~ log(a - 1)", r"row \d+: log\(a-1\) has no finite value for a = 0\."),
        ("y ~ I(9^9^9 * a)", "no finite value"),
        ("y * 1e308 ~ a", "no finite value"),
        ("y ~ " + "*".join(f"I(a + {i})" for i in range(40)), "2000 terms"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_formulas(formula, message):
    with pytest.raises(p.DataError, match=message):
        fitted(formula, frame())


def test_names_that_python_would_not_take(tmp_path):
    data = dict(zip(["Solar.R", "in use", "class", "yield"], frame().values()))
    data["yield"] = frame()["y"]
    model = fitted("yield ~ Solar.R + `in use`:class", data)
    assert model.summary().names == ["intercept", "Solar.R", "in use:class"]
    data["Solar.R"][5] = 0
    result = run(
        *PUREREG, "fit", saved_as_csv(data, tmp_path / "t.csv"), "--formula", "yield ~ log(Solar.R)"
    )
    assert "line 7: log(Solar.R) has no finite value" in result.stderr


def test_the_lack_of_fit_test_and_what_anova_refuses():
    data = frame()
    line, means = fitted("y ~ k + a", data), fitted("y ~ C(k) + a", data)
    gain = (line.summary().rss - means.summary().rss) / (means.summary().rss / 86)
    assert (p.anova(line, means).f_statistic, p.anova(line, means).df) == (close(gain), (1, 86))
    plain = [
        p.LinearRegression().fit(list(zip(*columns)), data["y"])
        for columns in ([data["b"]], [data["a"], data["b"]])
    ]
    assert p.anova(*plain).f_statistic == close(plain[1].summary().t_values[1] ** 2)
    for pair, message in [
        ((means, line), "not nested"),
        ((fitted("y ~ b", data), means), "the second lacks b"),
        ((fitted("y ~ k:a", data), means), "not nested"),
        ((line, line), "more terms"),
        ((fitted("y ~ a", frame(1)), line), "rows"),
        ((fitted("y ~ a", data, weights="b"), line), "weights"),
        ((fitted("y ~ a", data, p.Ridge), line), "least-squares"),
    ]:
        with pytest.raises(p.DataError, match=message):
            p.anova(*pair)


def test_a_thermistor_from_csv_to_compiled_c(tmp_path):
    def kelvin(ohms):  # Steinhart and Hart's curve, with typical coefficients
        return 1 / (1.129e-3 + 2.341e-4 * math.log(ohms) + 8.767e-8 * math.log(ohms) ** 3)

    ohms = [700 * 1.3**i for i in range(20)]
    saved_as_csv({"ohms": ohms, "kelvin": [round(kelvin(r), 3) for r in ohms]}, tmp_path / "t.csv")
    formula = "1/kelvin ~ log(ohms) + log(ohms)^3"
    output(*PUREREG, "fit", "t.csv", "--formula", formula, "--save", "m.json", cwd=tmp_path)
    source = output(*PUREREG, "export", "m.json", "--to", "c", "--name", "probe", cwd=tmp_path)
    main = '#include <stdio.h>\nint main(void) {printf("%.9f", probe_kelvin((double[]){1e4}));}\n'
    (tmp_path / "m.c").write_text(source + main)
    output(program("gcc"), "-std=c99", "-Wall", "-Werror", "m.c", "-lm", cwd=tmp_path)
    in_c, namespace = float(output(tmp_path / "a.out")), {}
    assert in_c == close(kelvin(1e4), 2e-6)
    exec(output(*PUREREG, "export", "m.json", cwd=tmp_path), namespace)
    assert namespace["predict_kelvin"]([1e4]) == close(in_c)
    lines = output(
        *PUREREG,
        "predict",
        "m.json",
        "-",
        "--interval",
        "prediction",
        stdin="ohms\n1e4\n-1\n",
        cwd=tmp_path,
    )
    good, bad = csv.DictReader(lines.splitlines())
    assert float(good["predicted_kelvin"]) == close(in_c)
    assert float(good["lower_kelvin"]) < in_c < float(good["upper_kelvin"])
    assert bad["predicted_kelvin"] == ""


def test_exported_interactions_predict_as_the_model_does():
    table = p.from_formula("y ~ 0 + g * a + a:log(b)^2 + I(a / c - 0.5)", frame())
    model, namespace = p.LinearRegression().fit(table.X, table.y), {}
    exec(p.export(model), namespace)
    assert list(map(namespace["predict"], table.data.rows)) == close(model.predict(table.X), 1e-13)


def test_predict_computes_the_weights_of_new_rows(tmp_path):
    path, saved = saved_as_csv(frame(), tmp_path / "t.csv"), tmp_path / "m.json"
    output(*PUREREG, "fit", path, "--features", "a", "--weights", "1/a^2", "--save", saved)
    line = output(*PUREREG, "predict", saved, "-", "--interval", "prediction", stdin="a\n2\n")
    model = fitted("y ~ a", frame(), weights="1/a^2")
    expected = model.prediction_interval([[2]], sample_weight=[0.25])[0]
    assert tuple(map(float, line.split(",")[-2:])) == expected


@pytest.mark.parametrize("formulas", [("y ~ x", "log(y) ~ x"), ("log(y) ~ x", "y ~ x")])
def test_rows_with_another_target_are_refused(formulas):
    first, second = [p.from_formula(f, {"x": [1, 2, 3], "y": [2, 3, 5]}) for f in formulas]
    model = p.LinearRegression().fit(first.X, first.y)
    assert model.predict(second.X) == model.predict(first.X)
    for method in (model.partial_fit, model.score):
        with pytest.raises(p.DataError, match="Use one target"):
            method(second.X, second.y)


def test_a_subtracted_column_is_not_an_input(tmp_path):
    data = {"name": ["a", "b", "", "d"], "w": [1, 2, 1, 2], "x": [1, 2, 3, 4], "y": [2, 4, 7, 8]}
    path = tmp_path / "rows.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in [data, *zip(*data.values())]))
    formula = "y ~ . - name - w"
    for table in (p.from_formula(formula, data), p.read_table(path, formula=formula)):
        assert (table.names, table.skipped) == (["x"], 0)
    for text in (formula, "y ~ x + w"):
        saved = tmp_path / "model.json"
        output(*PUREREG, "fit", path, "--formula", text, "--weights", "w", "--save", saved)
        assert run(*PUREREG, "check", path, "--saved", saved).returncode == 0


def test_a_column_is_numbers_or_categories_but_not_both():
    data = {"g": [1, 2, 10] * 2, "a": [1, 2, 4, 3, 7, 5], "y": [2, 3, 5, 4, 9, 1]}
    for formula in ("y ~ C(g) + a:g", "y ~ g + a:C(g)"):
        with pytest.raises(p.DataError, match="both with and without"):
            p.from_formula(formula, data)
    for formula, columns in [
        ("y ~ . + C(g)", "g=2 g=10 a"),
        ("y ~ . - g + C(g)", "a g=2 g=10"),
        ("y ~ . + C(g) - g", "a g=2 g=10"),
    ]:
        table = p.from_formula(formula, data)
        names = p.LinearRegression().fit(table.X, table.y).summary().names
        assert names == ["intercept", *columns.split()]


def test_compared_formulas_lose_a_level_with_its_rows(tmp_path):
    shared = "q,1,1,3\nq,2,4,7\nq,3,2,8\nr,1,2,5\nr,2,7,9\nr,4,3,12\nr,5,1,12\n"
    results = []
    for rows in (shared, "p,1,,2\np,2,,5\n" + shared):
        (tmp_path / "rows.csv").write_text("k,x,z,y\n" + rows)
        formulas = ("--formula", "y ~ k + x", "--formula", "y ~ k + x + z")
        results.append(output(*PUREREG, "compare", tmp_path / "rows.csv", *formulas))
    assert results[0] == results[1]


def test_a_dot_does_not_guess_about_a_column_in_the_weights():
    data = {"x": [1, 2, 3, 4], "sd": [1, 2, 1, 2], "y": [2, 4, 7, 8]}
    with pytest.raises(p.DataError, match="sd may be there only for the weights"):
        p.from_formula("y ~ .", data, "1/sd^2")
    assert p.from_formula("y ~ . - sd", data, "1/sd^2").names == ["x"]
    assert p.from_formula("y ~ sd + .", data, "1/sd^2").names == ["sd", "x"]
    assert p.from_formula("y ~ .", {"x": data["x"], "y": data["y"]}, "1/x^2").names == ["x"]
