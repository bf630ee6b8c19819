"""`purereg check --coefficients`: the verdict, and other tools' output as it comes.

make.R and make.py in tests/answers wrote the files there.
"""

import json
import re

import pytest
from support import DATA, ROOT, close

from purereg.cli.main import main

ANSWERS = ROOT / "tests" / "answers"
SHELLS = ANSWERS / "shells.csv"
TERMS = "rings ~ sex * log(`whole weight`) + I(length^2) + factor(batch) + heavy"
GAPS = "rings ~ sex * size + `age group`"
LINE = "x,y\n1,2\n2,3\n3,5\n"  # y = 1/3 + 1.5x
TWINS = "a,b,y\n1,1,3\n-1,-1,-3\n"  # the lasso has a + b = 3 − α


@pytest.fixture
def check(capsys, tmp_path):
    """The verdict as data, or else the refusal. The table is a path, or its own text."""

    def call(table, answer, *options):
        if isinstance(table, str):
            (tmp_path / "table.csv").write_text(table, encoding="utf-8")
            table = tmp_path / "table.csv"
        code = main(["check", str(table), f"--coefficients={answer}", "--json", *options])
        out, err = capsys.readouterr()
        found = json.loads(out) if out else {"agrees": False, "refusal": err}
        assert code == (0 if found["agrees"] else 1)
        assert any("agrees" in note for note in found.get("notes", [])) == found["agrees"]
        return found

    return call


@pytest.mark.parametrize(
    ("answer", "agrees"),
    [
        ("99,99", False),
        ("0.333,1.500", True),
        ("0.334,1.500", False),
        ("0.3330,1.5", False),
        ("0.33,1.5", True),
        ("3.3e-1,1.5", True),
        ("3.4e-1,1.5", False),
        ("0.33333360,1.5", True),
        ("0.33333370,1.5", False),
        ("0.333,NA", False),
        ("0e9,1.500", False),
        ("0.333,-1.5", False),
    ],
)
def test_a_value_must_be_right_to_its_last_digit_or_to_six(check, answer, agrees):
    assert check(LINE, answer)["agrees"] is agrees


def test_digits_sets_a_bar_of_its_own(check):
    assert check(LINE, "0.334,1.5", "--digits", "2")["agrees"]
    assert check(LINE, "0.333,1.5", "--digits", "3")["agrees"]
    assert not check(LINE, "0.33333333,1.5", "--digits", "9")["agrees"]


@pytest.mark.parametrize(
    "answer",
    [
        "0.333 1.5",
        " 0.333\t1.5\r\n",
        "0,333\t1,5",
        "0,333; 1,5",
        "[0.333, 1.5]",
        "0.333 [1.5  ]",
        ">>> m.intercept_, m.coef_\n(np.float64(0.333), array([1.5]))\n>>> ",
        "x=1.5,intercept=0.333",
        "(Intercept) = 0.333  x = +1.5",
        "const=.333\nx=15e-1",
    ],
)
def test_numbers_and_pairs_typed_or_in_a_file(check, answer, tmp_path):
    (tmp_path / "answer.txt").write_text(answer)
    for argument in (answer, tmp_path / "answer.txt"):
        found = check(LINE, argument)
        assert found["agrees"]
        assert found["digits"] == close([3, 17])


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff"";"Estimate";"Std. Error"\r\n"(Intercept)";0,333;0,624\r\n"x";1,5;0,289\r\n',
        '"","term","estimate","std.error"\n"1","(Intercept)",0.333,0.624\n"2","x",1.5,0.289\n',
        "x,1.5\nconst,0.333\n",
        ",0\n0,0.333\n1,1.5\n",
    ],
)
def test_other_layouts_of_a_table(check, text, tmp_path):
    (tmp_path / "answer.csv").write_text(text, encoding="utf-8")
    found = check(LINE, tmp_path / "answer.csv")
    assert found["agrees"]
    assert bool(found["standard_errors"]) == ("0.624" in text.replace(",", "."))


FILES = {
    "r_terms": ["--formula", TERMS],
    "r_dots": ["--formula", "rings ~ 0 + `age group` * `whole weight` + length + length^2"],
    "r_weights": ["--formula", "rings ~ `age group`:length + I(1/length)", "--weights", "batch"],
    "r_gaps": ["--formula", GAPS],
    "r_na": ["--formula", GAPS],
    "statsmodels_terms": ["--formula", TERMS],
    "statsmodels_levels": ["--formula", "rings ~ 0 + `age group` * I(length^2)"],
    "statsmodels_gaps": ["--formula", GAPS],
    "statsmodels_constant": ["--features", "sex,length,whole weight"],
    "statsmodels_array": ["--features", "length,whole weight"],
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_from_r_or_statsmodels_agrees_until_one_digit_changes(check, name, tmp_path):
    path = ANSWERS / f"{name}.csv"
    text = path.read_text()
    found = check(SHELLS, path, *FILES[name])
    assert found["agrees"]
    assert min(filter(None, found["digits"])) > 11
    assert bool(found["standard_errors"]) == ("Std." in text)
    header, first, *others = text.splitlines()
    numbers = list(re.finditer(r"\d\.\d\d\d(\d)", first))
    kinds = ["coefficients", "standard errors"] if "Std." in text else ["coefficients"]
    for kind, number in zip(kinds, numbers):
        changed = first[: number.start(1)] + str(9 - int(number[1])) + first[number.end(1) :]
        (tmp_path / "answer.csv").write_text("\n".join([header, changed, *others]))
        faults = check(SHELLS, tmp_path / "answer.csv", *FILES[name])["faults"]
        assert faults == [f"The {kind} are wrong for {found['names'][0]}."]


def test_only_a_term_that_the_data_does_not_determine_may_have_no_value(check):
    assert check(LINE, "x=1.5")["faults"] == ["The coefficients have no value for intercept."]
    assert not check(LINE, "3.33,NA")["agrees"]  # the fit of the intercept alone
    doubled = "x,z,y\n1,2,2\n2,4,3\n3,6,5\n"
    assert check(doubled, "0.333,1.5,NA")["agrees"]
    assert check(doubled, "0.333,NA,0.75")["agrees"]
    assert not check(doubled, "3.33,NA,NA")["agrees"]
    assert "z is zero or a combination" in check(doubled, "0.333,1.5,0")["refusal"]


def test_names_that_r_spells_in_its_own_way(check):
    rows = "".join(
        f"2020-01-0{i},{i % 2},{i * i},{i + i % 2 * 3 + i * i * 2}\n" for i in range(1, 7)
    )
    options = "--features", "day,2nd (m/s),k"
    answer = "k=2.000, X2nd..m.s.=3.000, day=1.000, (Intercept)=-18261"
    assert check("day,2nd (m/s),k,y\n" + rows, answer, *options)["agrees"]
    cubes = "x,y\n1,1\n2,8\n3,27\n"
    assert check(cubes, "x:I(x^2)=1.000", "--formula", "y ~ 0 + x:I(x^2)")["agrees"]
    # R calls both the column g1 and level 1 of g by one name.
    alike = "g1,g,y\n1,0,2\n2,0,4\n1,1,7\n3,1,11\n"
    options = "--formula", "y ~ g1 + factor(g)"
    assert check(alike, "(Intercept)=0.00 g1=2.00 g1=5.00", *options)["agrees"]
    assert check(alike, "g=1=5.00 g1=2.00 intercept=0.00", *options)["agrees"]


def test_right_numbers_in_another_order_are_called_that(check):
    # NIST's certified values for Longley, to six digits.
    values = [
        "-3.48226e6",
        "15.0619",
        "-0.0358192",
        "-2.02023",
        "-1.03323",
        "-0.0511041",
        "1829.15",
    ]
    longley = DATA / "longley.csv"
    assert check(longley, " ".join(values))["agrees"]
    [fault] = check(longley, "\t".join(values[::-1]))["faults"]
    assert "right, but in another order: year, population," in fault
    assert "LINEST" in fault
    [fault] = check(longley, " ".join(values[1:] + values[:1]))["faults"]
    assert "right, but in another order: gnp_deflator, gnp," in fault
    [fault] = check(longley, " ".join(values[1:] + values[1:2]))["faults"]
    assert "are wrong for" in fault


@pytest.mark.parametrize(
    ("answer", "agrees"),
    [
        ("2.000,0.000", True),
        ("0.000,2.000", True),
        ("0.500,1.500", True),
        ("3.000,-1.000", False),
        ("-1.000,3.000", False),
        ("1.500,1.500", False),
        ("1e-9,2.500", False),
        ("0.000,0.000", False),
    ],
)
def test_any_optimum_of_the_lasso_agrees(check, answer, agrees):
    options = "--model", "lasso", "--alpha", "1", "--no-intercept"
    assert check(TWINS, answer, *options)["agrees"] is agrees


@pytest.mark.parametrize("method", ["Ridge", "Lasso"])
def test_scikit_learns_penalised_fits_agree_at_their_own_penalty_only(check, method):
    linear_model = pytest.importorskip("sklearn.linear_model")
    rows = [line.split(",") for line in SHELLS.read_text().splitlines()[1:]]
    X = [[float(row[j]) for j in (3, 5, 6)] for row in rows]
    model = getattr(linear_model, method)(alpha=0.05, tol=1e-14)
    model.fit(X, [float(row[-1]) for row in rows])
    answer = " ".join(f"{value:.9f}" for value in [model.intercept_, *model.coef_])
    options = "--features", "batch,length,whole weight", "--model", method.lower(), "--alpha"
    assert check(SHELLS, answer, *options, "0.05", "--scale", "none")["agrees"]
    assert not check(SHELLS, answer, *options, "0.051", "--scale", "none")["agrees"]
    assert not check(SHELLS, answer, *options, "0.05")["agrees"]


def test_the_rows_and_the_readers_notes_are_reported(check):
    found = check("x,w,y\n1,1,2\n2,1,3\n9,0,9\nNA,1,4\n3,1,5\n", "0.333,1.5", "--weights", "w")
    assert (found["agrees"], found["rows_used"], found["rows_left_out"]) == (True, 3, 2)
    assert found["notes"][0] == "Least squares on 3 rows (2 left out), with decimals as typed."
    assert "only the reading of the file and the list of terms" in found["notes"][2]
    assert "first at line 5" in found["notes"][-1]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("", "no values"),
        ("absent.csv", "a file that exists"),
        ("1,1e99999", "not a finite number"),
        ("intercept=1,z=2", "names 'z', which is no term"),
        ("  2.5 % 97.5 %\n(Intercept) -7.59 8.26\nx -2.17 5.17", "headed Estimate or coef"),
        ("x=1,x=2", "named twice"),
        ("x=1,intercept=one", "name=value"),
        (DATA / "abalone.csv", "too long"),
        (SHELLS, "not a finite number"),
    ],
)
def test_an_answer_that_cannot_be_read_is_refused(check, answer, message):
    assert message in check(LINE, answer)["refusal"]


@pytest.mark.parametrize("option", ["alphas", "cv", "seed", "bandwidth", "step", "steps", "model"])
def test_options_that_check_cannot_use_are_gone(option):
    with pytest.raises(SystemExit, match="2"):
        main(["check", str(SHELLS), f"--{option}", "local" if option == "model" else "3"])
