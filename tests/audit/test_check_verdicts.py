"""`purereg check` on answers that are easily misjudged: names alike, zeros, and unmet options."""

import json

import pytest

from purereg.cli.main import main

LINE = "x,y\n1,2\n2,3\n3,5\n"  # y = 1/3 + 1.5x
PLANE = "x,z,y\n1,2,3\n2,1,5\n3,5,4\n4,3,9\n7,7,1\n"


@pytest.fixture
def check(capsys, tmp_path, monkeypatch):
    """The exit code, and all that was printed."""
    monkeypatch.chdir(tmp_path)

    def call(table, *options, command="check"):
        (tmp_path / "table.csv").write_text(table, encoding="utf-8")
        code = main([command, "table.csv", *options])
        return code, "".join(capsys.readouterr())

    return call


def groups(*levels):
    """The levels have the means 10, 20, 30 and so on."""
    rows = [f"{level},{10 * i + e}\n" for i, level in enumerate(levels, 1) for e in (-1, 1)]
    return "g,y\n" + "".join(rows)


@pytest.mark.parametrize(
    ("levels", "answer", "code"),
    [
        ("A+ A- B+ B-", "const=10.0 gA-=10.0 gB-=30.0 gB+=20.0", 0),
        ("A+ A- B+ B-", "const=10.0 gA+=10.0 gB+=20.0 gB-=30.0", 1),
        ("A+ A- B+ B-", "const=10.0 gA-=10.0 gB-=20.0 gB+=30.0", 1),
        ("A+ A- B+ B-", "const=20.0 gA+=-10.0 gB-=20.0 gB+=10.0", 0),
        ("Treated control", "(Intercept)=20.0 gTreated=-10.0", 0),
        ("Treated control", "(Intercept)=10.0 gTreated=10.0", 1),
        ("a b c", "Intercept=30.0, C(g, Treatment('c'))[T.a]=-20.0, g[T.b]=-10.0", 0),
        ("a:1 b:2", "Intercept=10.0 gb:2=10.0", 0),
        ("1 2", "Intercept=10.0 C(g)[T.2.0]=10.0", 0),
    ],
)
def test_levels_are_told_apart_and_any_may_be_the_reference(check, levels, answer, code):
    for options in (["--categorical", "g"], ["--formula", "y ~ factor(g)"]):
        assert check(groups(*levels.split()), f"--coefficients={answer}", *options)[0] == code


def test_a_reference_level_that_has_a_slope_of_its_own(check):
    table = "g,x,y\nLo,0,1\nLo,1,3\nhi,0,5\nhi,1,9\n"
    answer = "--coefficients=(Intercept)=5.00 gLo=-4.00 ghi:x=4.00 gLo:x=2.00"
    assert check(table, answer, "--formula", "y ~ g / x")[0] == 0


def test_a_level_with_empty_cells_is_not_taken_for_the_reference(check):
    table = "g,h,y\na,u,1\nb,u,2\nb,v,5\nb,w,9\n"
    answer = "--coefficients=(Intercept)=2.00 ga=-1.00 gb:hv=3.00 gb:hw=7.00"
    assert check(table, answer, "--formula", "y ~ g / h")[0] == 0


@pytest.mark.parametrize(
    ("term", "right", "wrong"),
    [
        ("I(x+z)", "I(x + z)", "I(x - z)"),
        ("I((x+z)^2)", "I((x + z) ** 2)", "I(x + z^2)"),
        ("log(x)^2", "I(np.log(x) ** 2)", "log(x^2)"),
        ("log(x+1)", "log(x + 1)", "I(log(x) + 1)"),
        ("I(x^0.5)", "I(x^0.5)", "I(x^5)"),
        ("x:z^2", "I(z * x * z)", "I(x * z)^2"),
        ("z", "Z", "-z"),
    ],
)
def test_arithmetic_in_a_name_must_be_the_terms(check, term, right, wrong):
    options = "--formula", f"y ~ 0 + {term}", "--digits", "0"
    assert check(PLANE, f"--coefficients={right}=1", *options)[0] == 0
    assert "is no term" in check(PLANE, f"--coefficients={wrong}=1", *options)[1]


@pytest.mark.parametrize(
    ("unit", "noise", "code"), [(-9, "9e-7", 1), (9, "2e-6", 0), (0, "2e-6", 1)]
)
def test_an_exact_zero_is_judged_in_the_datas_units(check, unit, noise, code):
    table = "x,y\n" + "".join(f"{i},{i}e{unit}\n" for i in (1, 2, 3))
    assert check(table, f"--coefficients={noise},1e{unit}")[0] == code


def test_a_given_zero_has_the_places_of_the_other_values(check):
    table = "x,y\n-1,5.11\n1,5.15\n"  # the lasso's slope is 0.02 − α, or else 0
    lasso = "--coefficients=5.13,0.0", "--model", "lasso", "--alpha"
    assert check(table, *lasso, "0.03")[0] == 0
    assert check(table, *lasso, "0.001")[0] == 1
    assert "right to their digits" in check(table, "--coefficients=5.1,0")[1]


@pytest.mark.parametrize(("error", "code"), [("0.289", 0), ("99", 1)])
def test_standard_errors_beside_a_constant_column(check, error, code):
    answer = f",coef,std err,z\nconst,0.0833,1,1\nc,0.05,1,1\nx,1.5,{error},1\n"
    found, text = check("c,x,y\n5,1,2\n5,2,3\n5,3,5\n", f"--coefficients={answer}")
    assert found == code
    assert "standard errors of intercept, c are not checked" in text
    assert "columns of the answer are not checked: z." in text
    assert "Judged: 3 coefficients, 1 standard error, and nothing else." in text


@pytest.mark.parametrize(
    "answer",
    ["[1] 0.333\n[2] 1.5", "[0.333,\n1.5,]", "const=0.333,\nx=1.5,", "x\t1.5\nconst\t0.333"],
)
def test_answers_pasted_on_several_lines(check, answer):
    assert check(LINE, f"--coefficients={answer}")[0] == 0


def test_values_under_the_wrong_names_are_not_called_right(check):
    assert "are wrong for intercept, x" in check(LINE, "--coefficients=const=1.5,x=0.333")[1]


def test_counting_digits_gives_no_verdict(check):
    _, text = check(LINE, "--coefficients=99,99", "--digits", "0", "--json")
    assert json.loads(text)["agrees"] is None


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("--model ridge", "--model lasso"),
        ("--alpha 0.3", "--alpha 3"),
        ("--scale std", "--scale none"),
        ("--degree 1", "--degree 2"),
        ("--formula y~z+x", "--formula y~log(x)+z"),
        ("--formula y~.", "--formula y~0+x+z"),
        ("", "--no-intercept"),
    ],
)
def test_options_beside_a_saved_model_must_be_its_own(check, true, false):
    check(PLANE, "--model", "ridge", "--alpha", "0.3", "--save", "m.json", command="fit")
    assert check(PLANE, "--saved", "m.json", *true.split())[0] == 0
    code, text = check(PLANE, "--saved", "m.json", *false.split())
    assert code == 1
    assert f"not fitted with the given {false.split()[0]}." in text


def test_a_file_without_the_models_columns(check):
    check(PLANE, "--save", "m.json", command="fit")
    assert "no column for the model's z" in check(LINE, "--saved", "m.json")[1]
