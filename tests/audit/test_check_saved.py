"""`purereg check --saved` catches planted faults, raises no false alarm, and is independent."""

import json
import pkgutil
import sys
from pathlib import Path

import pytest
import random_fits
from support import DATA, ROOT, output

from purereg import LinearRegression, dumps, from_formula
from purereg.cli.main import main
from purereg.exact import Ratio

ANSWERS = ROOT / "tests" / "answers"
SHELLS = ANSWERS / "shells.csv"
FITS_OWN = ("sums", "fits", "estimators", "accelerate", "fast", "inference")


@pytest.fixture
def faults(capsys, tmp_path):
    """What `check` finds in the model that `fit` saves with these options, if it saves one."""

    def call(table, *options, model=None):
        if model is None:
            model = tmp_path / "model.json"
            if main(["fit", str(table), "--save", str(model), *options]):
                return None
            options = ()
        capsys.readouterr()
        code = main(["check", str(table), "--saved", str(model), "--json", *options])
        out, err = capsys.readouterr()
        found = json.loads(out)["faults"] if out else [err]
        assert code == (1 if found else 0)
        return found

    return call


def scaled(factor):
    """A fault that multiplies a list of results."""
    return lambda right: lambda *given: [value * factor for value in right(*given)]


def doubled_penalty(right):
    return lambda owner, alpha: right(owner, alpha * 2)


def one_entry_off(right):
    def wrong(*given):
        table = right(*given)
        table[-1][-1] += 1  # Σy², which moves no coefficient
        return table

    return wrong


def one_value_off(right):
    def wrong(*given):
        converted = right(*given)
        return converted and ([converted[0][1], *converted[0][1:]], *converted[1:])

    return wrong


def interactions_upside_down(right):
    def wrong(design, term):
        values, unit = right(design, term)
        return values[::-1] if len(term) > 1 else values, unit

    return wrong


def one_column_fewer(right):
    return lambda problem: right(problem.without(problem.columns[-1]))


ULP_MORE = Ratio(1) + 2.0**-52
RIDGE = "--model ridge --alpha 2"
LASSO = "--model lasso --alpha 0.01"
PLANTED = [
    (
        "models.sums.design:cross_products",
        lambda f: lambda z, _, n: f(z, None, n),
        "--weights batch",
    ),
    ("models.sums.design:Design._product", interactions_upside_down, "product"),
    ("models.sums.design:fixed_log", lambda f: lambda w: 2 * f(w), "--weights batch"),
    ("models.sums.base:Sums.mean", lambda f: lambda s, j: f(s, j) * 59 / 60, RIDGE),
    ("models.sums.problem:Problem.squared_scale", lambda f: lambda p, j: f(p, j) ** 2, LASSO),
    ("models.sums.problem:Problem.is_constant", lambda f: lambda p, j: j == 2, ""),
    ("models.sums.problem:Problem.is_constant", lambda f: lambda p, j: j == 2, RIDGE),
    ("models.sums.centred:CentredSums.with_intercept", scaled(ULP_MORE), LASSO),
    ("models.fits.least_squares:least_squares_coefficients", scaled(ULP_MORE), ""),
    ("models.fits.least_squares:solve_determined", one_column_fewer, "gaps"),
    ("models.fits.ridge:RidgeSolver.penalised", doubled_penalty, RIDGE),
    (
        "models.fits.ridge:RidgeSolver.penalised",
        doubled_penalty,
        "--model ridge --cv 2 --alphas 1,2",
    ),
    ("models.fits.lasso:LassoSolver.penalised", doubled_penalty, LASSO),
    ("models.estimators.penalised:fit_penalised", lambda f: lambda k, p, a: f(k, p, 2 * a), RIDGE),
    ("models.estimators.penalised:scale_for", lambda f: lambda *_: None, RIDGE),
]
PLANTED_IN_ACCELERATORS = [
    ("fast.columns:scaled_together", one_value_off, ""),
    ("fast.products:lower_products", one_entry_off, ""),
    ("fast.solving:solve_least_squares", scaled(ULP_MORE), "--degree 6"),
    ("fast.solving:solve_ridge", scaled(ULP_MORE), RIDGE + " --degree 6"),
    ("fast.quick_lasso:QuickLasso.solve", doubled_penalty, LASSO + " --degree 3"),
]
FORMULAS = {"product": "rings ~ length * batch", "gaps": "rings ~ sex * size + `age group`"}


def plant(monkeypatch, place, fault):
    owner, name = place.rsplit(".", 1) if "." in place.split(":")[1] else place.split(":")
    owner = pkgutil.resolve_name("purereg." + owner)
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))


@pytest.mark.parametrize(("place", "fault", "options"), PLANTED + PLANTED_IN_ACCELERATORS)
def test_a_fault_is_caught_while_it_is_still_in_place(faults, monkeypatch, place, fault, options):
    monkeypatch.delenv("PUREREG_PLAIN", raising=False)
    if options in FORMULAS:
        options = ["--formula", FORMULAS[options]]
    else:
        options = ["--features", "sex,length,whole weight", *options.split()]
    assert faults(SHELLS, *options) == []
    plant(monkeypatch, place, fault)
    assert faults(SHELLS, *options)[0].startswith(("The model", "The sums"))


@pytest.mark.parametrize("formula", ["length", "length + length^2", "length * sex"])
def test_a_fault_in_the_form_that_predicts_is_caught(faults, monkeypatch, formula):
    plant(
        monkeypatch, "models.fits.predictor:_binomial", lambda f: lambda *a, **k: nudged(f(*a, **k))
    )
    assert faults(SHELLS, "--formula", "rings ~ " + formula) == [
        "The form that the model predicts with does not match its coefficients."
    ]


def nudged(values):
    return [*values[:-1], values[-1] * (1 + 1e-12)]


def test_a_fit_whose_centred_form_would_be_too_large_is_confirmed_without_it(faults, monkeypatch):
    plant(monkeypatch, "models.fits.fit:centred_form", lambda _: None)
    factors = ["length", "batch", "log(length)", "log(batch)", "sqrt(length)", "sqrt(batch)"]
    term = ":".join(f"I({factor}^5)" for factor in factors)
    assert faults(SHELLS, "--formula", "rings ~ " + term) == []


def test_coefficients_that_round_right_but_predict_wrongly_are_caught(
    faults, monkeypatch, tmp_path
):
    path = tmp_path / "years.csv"
    path.write_text("x,y\n" + "".join(f"{2000 + i},{i**3 % 7}\n" for i in range(9)))
    place = "models.fits.least_squares:least_squares_coefficients"
    plant(monkeypatch, place, lambda f: lambda p: [Ratio.of(w.rounded()) for w in f(p)])
    assert faults(path, "--degree", "3") == [
        "The model's unrounded coefficients give other predictions."
    ]


def test_a_column_that_is_dependent_only_to_within_rounding_may_not_be_dropped(
    faults, monkeypatch, tmp_path
):
    path = tmp_path / "degrees.csv"
    path.write_text(
        "c,f,y\n" + "".join(f"{i / 10},{i / 10 * 1.8 + 32},{i % 3}\n" for i in range(9))
    )
    place = "models.estimators.linear_regression:fit_least_squares"
    plant(monkeypatch, place, lambda f: lambda problem: f(problem.without(2)))
    assert faults(path) == ["The model leaves out f, which the file determines."]


def test_every_model_that_fit_saves_is_confirmed(faults, tmp_path):
    confirmed = 0
    for seed in range(36, 76):
        options = random_fits.case(seed, tmp_path / "table.csv")
        found = faults(tmp_path / "table.csv", *options)
        assert not found or "check takes 50 terms" in found[0], options
        confirmed += found == []
    assert confirmed >= 27


@pytest.mark.parametrize(
    "levels", ["1x 2x 3x", "a A", "1 a", "NA EU", "2020-01-01 2020-02-01", "A1 B2 NA", "1 2 NA"]
)
def test_levels_are_read_as_the_fit_read_them(faults, tmp_path, levels):
    path = tmp_path / "levels.csv"
    rows = [f"{g},{i * i % 7},{i % 5}\n" for i, g in enumerate(levels.split() * 6)]
    path.write_text("g,x,y\n" + "".join(rows))
    assert faults(path, "--categorical", "g") == []
    assert not faults(path)


@pytest.mark.parametrize("formula", [None, "` y ` ~ .", "log(` y `) ~ ` b  c ` * A"])
def test_a_model_keeps_its_own_spelling_of_the_columns(faults, tmp_path, formula):
    """A frame that is read from this file keeps the header's stray spaces."""
    frame = {"A": [1, 2, 3, 4, 5, 6], " b  c ": [2, 1, 7, 4, 9, 1], " y ": [3, 5, 4, 9, 1, 3]}
    rows = "".join(f"{a},{b},{y}\n" for a, b, y in zip(*frame.values()))
    path = tmp_path / "spaces.csv"
    path.write_text("a, b  c , y \n" + rows)
    if formula:
        table = from_formula(formula, frame)
        model = LinearRegression().fit(table.X, table.y)
    else:
        y = frame.pop(" y ")
        model = LinearRegression().fit(frame, y)
    saved = tmp_path / "model.json"
    saved.write_text(dumps(model))
    assert faults(path, model=saved) == []
    path.write_text(" b  c ,a, y \n" + rows)
    assert faults(path, model=saved)[0].startswith("The model has other coefficients")


def test_one_column_is_not_taken_for_two_of_a_models(faults, tmp_path):
    path = tmp_path / "twins.csv"
    path.write_text("T,t,y\n1,2,3\n2,1,5\n3,7,4\n4,4,9\n")
    assert faults(path) == []
    path.write_text("T,y\n1,3\n2,5\n3,4\n4,9\n")
    assert "no column for the model's t." in faults(path, model=tmp_path / "model.json")[0]


def saved_fit(folder, X, y):
    path = folder / "model.json"
    path.write_text(dumps(LinearRegression().fit(X, y)))
    return path


ROWS = "\n1,5,2\n2,3,3\n3,8,5\n4,1,4\n6,2,9\n"
FIRST, SECOND, LAST = [1, 2, 3, 4, 6], [5, 3, 8, 1, 2], [2, 3, 5, 4, 9]


@pytest.mark.parametrize(
    ("header", "features"),
    [("x,z,out", 1), ("x,y,out", 2), ("x,Y,out", 2), (" T, t,y", 2), ("a  b,a_b,y", 2)],
)
def test_a_target_without_a_name_is_y_or_else_the_last_column(faults, tmp_path, header, features):
    path = tmp_path / "table.csv"
    path.write_text(header + ROWS)
    X = dict(zip(header.split(",")[:features], [FIRST, SECOND]))
    assert faults(path, model=saved_fit(tmp_path, X, LAST)) == []
    assert faults(path, model=saved_fit(tmp_path, X, LAST[::-1]))[0].startswith("The model has")


def test_the_option_says_where_a_target_without_a_name_is(faults, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("x,z,y" + ROWS)
    model = saved_fit(tmp_path, {"x": FIRST}, SECOND)
    assert faults(path, "--target", "z", model=model) == []
    assert faults(path, model=model)[0].startswith("The model has other coefficients")


def test_a_name_that_two_columns_have_but_for_spaces_is_refused(faults, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("x, x,y" + ROWS)
    model = saved_fit(tmp_path, {" x": FIRST}, LAST)
    assert "is like several columns' names" in faults(path, model=model)[0]


@pytest.mark.parametrize("levels", ["1.0 2.0", "01 02", "2.0 10", "1.0 1.5"])
def test_a_frames_numbered_levels_are_found_however_the_file_spells_them(faults, tmp_path, levels):
    pandas = pytest.importorskip("pandas")
    path = tmp_path / "table.csv"
    path.write_text("g,y\n{0},2\n{0},3\n{1},5\n{1},4\n".format(*levels.split()))
    frame = pandas.read_csv(path)
    model = saved_fit(tmp_path, frame[["g"]].astype("category"), frame.y)
    assert faults(path, model=model) == []
    path.write_text("g,y\n{0},2\n{0},3\n7,5\n7,4\n".format(*levels.split()))
    assert faults(path, model=model) == ["The model has other terms than the file gives for g."]


STEADY = "s,x,w,y\n" + "".join(f"{[0.3, 0.1 + 0.2][i % 2]},{i},1,{i**3 % 7}\n" for i in range(8))


@pytest.mark.parametrize("options", ["", RIDGE, LASSO])
def test_a_column_that_varies_only_by_rounding_must_get_0(faults, monkeypatch, tmp_path, options):
    path = tmp_path / "steady.csv"
    path.write_text(STEADY)
    options = ["--formula", "y ~ x + s + s^2", "--weights", "w", *options.split()]
    assert faults(path, *options) == []
    if "--model" in options:
        plant(monkeypatch, "models.sums.problem:Problem.is_constant", lambda _: lambda *_: False)
        assert "other coefficients" in faults(path, *options)[0]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (STEADY + "0.4,1,1e-40,5\n", "--features s,x --weights w " + RIDGE),  # s varies, barely
        ("x,y\n1,0\n2,2\n3,4\n", "--model lasso --alpha 1 --scale variance"),  # 0 + 1·x
        ("a,b,y\n1e-99,3e99,0\n2e-99,1e99,2\n4e-99,2e99,7\n5e-99,5e99,3\n", LASSO),
    ],
    ids=["a row of tiny weight", "an exact zero from inexact roots", "far from 1"],
)
def test_borderline_fits_are_confirmed(faults, tmp_path, text, options):
    (tmp_path / "table.csv").write_text(text)
    assert faults(tmp_path / "table.csv", "--missing=none", *options.split()) == []


def test_a_lasso_may_choose_either_of_two_equal_columns(faults, monkeypatch, tmp_path):
    path = tmp_path / "twins.csv"
    path.write_text("a,b,y\n1,1,3\n2,2,4\n4,4,9\n")
    plant(monkeypatch, "models.fits.lasso:solve_lasso", lambda f: lambda *given: f(*given)[::-1])
    assert faults(path, *LASSO.split()) == []


def test_a_formula_whose_dot_stands_for_a_column_that_it_names_too(faults):
    assert faults(DATA / "abalone.csv", "--formula", "rings ~ . + length^2") == []


@pytest.mark.parametrize("path", sorted(ANSWERS.glob("format_*.json")), ids=lambda path: path.stem)
def test_models_of_earlier_formats_are_confirmed(faults, path):
    assert faults(SHELLS, model=path) == []


def test_the_audit_loads_nothing_that_fits():
    script = "import sys, purereg.audit.verdict; print(*sys.modules)"
    parts = {
        name.replace("models.", "").split(".")[1]
        for name in output(sys.executable, "-c", script).split()
        if name.startswith("purereg.")
    }
    assert "methods" in parts
    assert parts.isdisjoint(FITS_OWN)


@pytest.mark.parametrize("options", ["--degree 2", RIDGE, LASSO])
def test_its_own_answer_runs_nothing_that_fits(options):
    command = ["check", str(SHELLS), "--features", "sex,length,batch", *options.split()]
    assert main(command) == 0  # so that all is imported
    called = set()
    before = sys.getprofile()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        main(command)
    finally:
        sys.setprofile(before)
    package = ROOT / "purereg"
    paths = [Path(code.co_filename) for code in called]
    ours = [path.relative_to(package).as_posix() for path in paths if package in path.parents]
    parts = {path.removeprefix("models/").split("/")[0] for path in ours}
    assert "cross_products" in {code.co_name for code in called}
    assert {part.removesuffix(".py") for part in parts}.isdisjoint(FITS_OWN)
