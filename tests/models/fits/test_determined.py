"""What the data determines is answered, and what it does not is refused. Figures are R 4.2's."""

import csv
import math
import random
from fractions import Fraction

import pytest
from support import LINEAR_MODELS, PUREREG, ROOT, close, output, run

import purereg as p
from purereg.models.formulas.expressions import evaluate
from purereg.models.formulas.parser import arithmetic, parse
from purereg.models.formulas.rounding import greatest_error

CASES = ROOT / "tests/cases"
PAIRS = {"a": list("ppqq"), "b": list("uvuv")}


def fitted(formula, data, model=p.LinearRegression, weights=None):
    if isinstance(data, str):
        table = p.read_table(CASES / data, formula=formula)
    else:
        table = p.from_formula(formula, data, weights)
    return model().fit(table.X, table.y, table.weights)


@pytest.mark.parametrize(
    ("formula", "estimates"),
    [
        ("y ~ x + (z - x)", [-0.5373027, 2.0416069, 1.2718795]),
        ("y ~ -z + x", [2.6, 2.114286]),
        ("y ~ 0 + x - 0", [2.6, 2.114286]),
        ("y ~ (x - 1) * z", [1.909749, 1.020583, 0.063998]),
        ("y ~ x / z", [1.8427385, 1.4742194, 0.3155256]),
    ],
)
def test_coefficients(formula, estimates):
    assert fitted(formula, "xzy.csv").summary().estimates == close(estimates, 0, 5e-7)


def test_true_and_false_are_levels_in_a_term_and_numbers_in_arithmetic(tmp_path):
    data = {"b": [False, False, True, True], "x": [1, 2, 1, 3], "y": [10, 12, 20, 22]}
    assert fitted("y ~ 0 + b", data).coef_ == [11, 21]
    assert fitted("y ~ 0 + I(b * x)", data).coef_ == [8.6]
    assert fitted("y ~ 0 + b:x", data).coef_ == [6.8, 8.6]
    assert fitted("y ~ b + I(b * x)", data).predict({"b": [False, True], "x": [5, 5]}) == [11, 24]
    assert fitted("y ~ x + b", {**data, "b": [False] * 4}).summary().names[-1] == "b=True"
    (tmp_path / "b.csv").write_text("b,x,y\nFALSE,1,10\nFALSE,2,12\nTRUE,1,20\nTRUE,3,22\n")
    assert fitted("y ~ 0 + b + I(b * x)", str(tmp_path / "b.csv")).coef_ == [11, 19, 1]


def test_the_intercept_alone():
    mean = p.loads(p.dumps(fitted("y ~ 1", "all_pairs.csv")))
    summary = mean.summary()
    assert (summary.estimates, summary.stderr) == ([5.25], close([0.9955257], 1e-7))
    assert (summary.df_resid, summary.f_statistic) == (7, None)
    assert mean.predict(PAIRS) == [5.25] * 4
    assert p.anova(mean, fitted("y ~ a", "all_pairs.csv")).f_statistic == close(16.2)
    assert fitted("y ~ 1", {"y": [1, 3], "w": [3, 1]}, weights="w").intercept_ == 1.5


def test_a_column_that_coding_made_dependent_gets_zero_and_a_note():
    model = fitted("y ~ a:b", "all_pairs.csv")
    summary = model.summary()
    assert model.predict(PAIRS) == [1.5, 4.5, 8, 7]
    assert (summary.estimates, summary.df_resid) == ([7, -5.5, 1, -2.5, 0], 4)
    assert summary.notes[0].endswith("so given 0: a=q:b=v.")
    assert fitted("y ~ a * b", "unseen_reference_pair.csv").summary().estimates == [8, -6.5, 3, 0]


def test_vials_nested_in_lots():
    data = {"lot": list("AAAABBBB"), "vial": list("aabbccdd")}
    y = [1, 3, 4, 6, 10, 12, 20, 22]
    models = [fitted(text, {**data, "y": y}) for text in ("y ~ lot / vial", "y ~ 0 + lot + vial")]
    for model in [*models, p.LinearRegression().fit(data, y)]:
        assert model.predict(data) == [2, 2, 5, 5, 11, 11, 21, 21]
        assert model.summary().df_resid == 4
        with pytest.raises(p.DataError, match="lot = A, vial = c"):
            model.predict([{"lot": "A", "vial": "c"}])
    # Each row's twin alone predicts it, and they differ by 2.
    assert p.cross_validate(p.LinearRegression(), data, y, 8).errors == [4] * 8


@pytest.mark.parametrize("right", ["size + lot", "lot + size", "lot * size", "lot:k + x + z"])
def test_columns_that_the_user_supplied_are_still_refused(right):
    data = {"lot": list("AABB") * 3, "k": list("uv") * 6, "size": [5, 5, 7, 7] * 3}
    data |= {"x": list(range(12)), "z": list(range(0, 24, 2)), "y": [i * i for i in range(12)]}
    with pytest.raises(p.SingularMatrixError, match=r"(size|z) is collinear|with size"):
        fitted("y ~ " + right, data)


def test_a_fold_drops_the_users_column_and_not_its_neighbour():
    """Without the last row, z is 2x. It comes after a column that the coding made dependent."""
    data = {"g": list("abab") * 2, "h": list("uvuv") * 2, "x": [1, 2, 4, 3, 7, 5, 6, 9]}
    data["z"] = [2 * x for x in data["x"][:7]] + [1]
    table = p.from_formula("y ~ g + h + x + z", {**data, "y": [3 * x for x in data["x"]]})
    tested = p.cross_validate(p.LinearRegression(), table.X, table.y, [(list(range(7)), [7])])
    assert tested.models[0].coef_ == [0, 0, 3, 0]


@pytest.mark.parametrize("file", ["unseen_pair.csv", "unseen_reference_pair.csv"])
@pytest.mark.parametrize("formula", ["y ~ a * b", "y ~ a:b", "y ~ 0 + a:b"])
def test_an_unseen_pair_is_refused(formula, file):
    other = "q" if file == "unseen_pair.csv" else "c"
    seen = [{"a": "p", "b": "u"}, {"a": "p", "b": "v"}, {"a": other, "b": "u"}]
    rows = seen * 200 + [{"a": other, "b": "v"}] * 2
    original = fitted(formula, file)
    for model in (original, p.loads(p.dumps(original))):
        assert model.predict(seen) == [1.5, 4.5, 8]
        for ask in (model.predict, model.confidence_interval, model.prediction_interval):
            with pytest.raises(p.DataError, match=f"row 600, which has a = {other}, b = v"):
                ask(rows)
    assert fitted("y ~ a + b", file).predict(rows[-1:]) == [11]
    assert original.partial_fit(rows[-1:], [2]).predict(rows[-1:]) == [2]


@pytest.mark.parametrize("model", LINEAR_MODELS[1:])
def test_a_penalty_does_not_fill_an_empty_cell(model):
    data = {"a": list("ppq") * 6, "b": list("uvv") * 6, "c": list("xxy") * 6, "y": list(range(18))}
    crossed = fitted("y ~ a * b", data, model)
    assert len(crossed.predict(data)) == 18
    with pytest.raises(p.DataError, match="a = q, b = u"):
        crossed.predict(PAIRS)
    with pytest.raises(p.DataError, match="a = p, b = u"):  # the cell that has no column
        fitted("y ~ a * b", {**data, "a": list("qqp") * 6}, model).predict(PAIRS)
    assert fitted("y ~ a + c", data, model).predict([{"a": "p", "c": "y"}])


def test_with_more_terms_than_rows_the_penalty_settles_everything():
    data = {"a": list("abcdef") * 2, "b": list("uvwxyz") * 2, "y": list(range(12))}
    assert fitted("y ~ a * b", data, p.Ridge).predict([{"a": "a", "b": "z"}])


@pytest.mark.parametrize("level", ["a", "c"])
def test_a_level_with_one_x_has_no_slope(level):
    data = {"g": ["b", "b", "b", level], "x": [1, 2, 3, 0.1], "y": [2, 4, 6, 7]}
    model = fitted("y ~ g * x", data)
    assert model.predict({"g": ["b", level, level], "x": [9, 0.1, Fraction(1, 10)]}) == close(
        [18, 7, 7]
    )
    with pytest.raises(p.DataError, match="do not determine"):
        model.predict([{"g": level, "x": 0.1 + 1e-12}])


def test_the_command_leaves_an_unseen_pair_empty(tmp_path):
    saved = tmp_path / "model.json"
    output(*PUREREG, "fit", CASES / "unseen_pair.csv", "--formula", "y ~ a * b", "--save", saved)
    result = run(
        *PUREREG, "predict", saved, "-", "--interval", "confidence", stdin="a,b\np,v\nq,v\n"
    )
    seen, unseen = csv.DictReader(result.stdout.splitlines())
    assert (seen["predicted_y"], unseen["predicted_y"], unseen["lower"]) == ("4.5", "", "")
    assert "1" in result.stderr


def ledger(size):
    rng = random.Random(0)
    a = [round(size + rng.uniform(0, 50), 2) for _ in range(40)]
    b = [round(each - rng.uniform(-2, 2), 2) for each in a]
    data = {"a": a, "b": b, "net": [round(first - second, 2) for first, second in zip(a, b)]}
    data["ratio"] = [first / second for first, second in zip(a, b)]
    data["less"] = [round(each - 0.1, 2) for each in a]
    return data | {"y": [rng.random() for _ in a]}


@pytest.mark.parametrize("size", [1e3, 1e6, 1.7e9])
def test_arithmetic_does_not_hide_rounding(size):
    data = ledger(size)
    for right in ("I(a - b) + net", "abs(a - b) + abs(net)", "I(log(a) - log(b)) + log(ratio)"):
        with pytest.raises(p.SingularMatrixError, match="collinear"):
            fitted("y ~ " + right, data)
    with pytest.raises(p.SingularMatrixError, match="no more than the rounding"):
        fitted("y ~ I(a - b - net)", data)
    assert fitted("y ~ I(a - less) + net", data).coef_ == [0, *fitted("y ~ net", data).coef_]
    assert fitted("y ~ I(a - b)", data).coef_ == close(fitted("y ~ net", data).coef_, size * 1e-14)


def test_a_few_rows_show_their_rounding_too():
    data = {name: column[:5] for name, column in ledger(1e3).items()}
    with pytest.raises(p.SingularMatrixError, match="collinear"):
        fitted("y ~ I(a - b) + net", data)


def test_float32_columns_keep_their_precision():
    numpy = pytest.importorskip("numpy")
    celsius = numpy.linspace(3, 40, 30, dtype="float32")
    data = {"c": celsius, "f": celsius * 1.8 + 32, "y": numpy.sin(celsius)}
    for formula in ("y ~ c + f", "y ~ log(c) + log(f - 32)"):
        with pytest.raises(p.SingularMatrixError, match="collinear"):
            fitted(formula, data)


def test_a_streamed_row_near_zero_does_not_spoil_its_column():
    x = [math.pi * i / 4 for i in range(1, 9)]
    table = p.from_formula("y ~ sin(x)", {"x": x, "y": [3 * math.sin(each) for each in x]})
    model = p.LinearRegression()
    for row, y in zip(table.X, table.y):
        model.partial_fit([row], [y])
    assert model.coef_ == close([3])


@pytest.mark.parametrize(
    "text",
    [
        *[
            "a + b",
            "a - b",
            "a * b",
            "a / b",
            "a^b",
            "exp(a - b)",
            "exp(a + b)",
            "abs(a - 9)",
            "exp(a)",
            "sqrt(a)",
        ],
        *["log(a)", "log2(a)", "log10(a)", "sin(a)", "cos(a)"],
    ],
)
def test_an_error_is_what_moving_each_cell_by_its_rounding_does(text):
    expression = arithmetic(parse(text, str, []))
    cells = {"a": [2.6], "b": [1.7]}
    values = evaluate(expression, cells, [0], "row")
    moved = [cells | {name: [cells[name][0] * (1 + 2**-24)]} for name in cells]
    expected = sum(abs(evaluate(expression, each, [0], "row")[0] - values[0]) for each in moved)
    assert greatest_error(expression, values, cells, {"a": 24, "b": 24}) == close(expected, 1e-5)


def test_exact_cells_bring_no_error_but_functions_do():
    for text, error in (("a - 1", 0), ("exp(a) + 1", math.exp(3) / 2**53), ("a^3 + 1", 27 / 2**53)):
        expression = arithmetic(parse(text, str, []))
        values = evaluate(expression, {"a": [1, 3]}, [0, 1], "row")
        assert greatest_error(expression, values, {"a": [1, 3]}, {"a": 53}) == close(error)
