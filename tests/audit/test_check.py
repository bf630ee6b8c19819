"""`purereg check`, and the check on the audit page."""

import csv
import json
import os
import re
import sys
from fractions import Fraction

import pytest
from support import DATA, ROOT, close, output, program

import purereg as p
from benchmarks import reference
from purereg.cli.main import main
from purereg.models import progress

ROWS = [
    ["x", "batch", "site", "day", "w", "y"],
    *(
        [f"{i / 7:.2f}", i % 3, "ab"[i % 2], f"{i * 5 % 28 + 1:02}/03/2020", i % 4 + 1, i * i % 11]
        for i in range(40)
    ),
    ["0.5", 1, "NA", "02/03/2020", 1, 3],
    ["-77", 1, "a", "02/03/2020", 1, 3],
]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds d.csv and three.csv."""
    monkeypatch.chdir(tmp_path)
    write(ROWS)
    write([["x", "w", "y"], [1, 1, 2], [2, 2, 3], [3, 1, 5]], "three.csv")

    def call(line, *more, code=0):
        assert main([*line.split(), *map(str, more)]) == code
        return capsys.readouterr()

    return call


def write(rows, name="d.csv"):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows(rows)


def nist(cli, name, coefficients):
    case, path = reference.read_nist(name), DATA / "nist" / f"{name.lower()}.csv"
    given = "--coefficients=" + ",".join(map(str, coefficients))
    line = f"check --json --digits 0 --degree {case.degree}" + " --no-intercept" * (
        not case.intercept
    )
    return json.loads(cli(line, path, given).out)


@pytest.mark.parametrize("name", reference.NIST_SETS)
def test_the_exact_values_are_nists(cli, name):
    certified = reference.read_nist(name).estimates
    found = nist(cli, name, certified)
    assert found["exact"] == close(list(map(float, certified)), 5e-15)
    assert min(found["digits"]) > 14.3  # half a unit in the 15th digit


@pytest.mark.parametrize("name", ["Filip", "Pontius"])
def test_other_tools_get_the_digits_that_nists_values_give_them(cli, name):
    np, linear_model = pytest.importorskip("numpy"), pytest.importorskip("sklearn.linear_model")
    case = reference.read_nist(name)
    design = np.array([[x**power for power in range(case.degree + 1)] for [x] in case.X])
    fitted = linear_model.LinearRegression().fit(design[:, 1:], case.y)
    for answer in (
        np.linalg.lstsq(design, case.y, rcond=None)[0],
        [fitted.intercept_, *fitted.coef_],
    ):
        expected = min(map(reference.correct_digits, answer, case.estimates))
        assert min(nist(cli, name, answer)["digits"]) == close(expected, 0, 0.01)


def test_digits_and_the_exit_code(cli):
    line = "check three.csv --features x --coefficients=0.333,1.5 --digits"
    text = " ".join(cli(line, 2.9).out.split())
    assert "intercept 0.33333333333333333333 0.333 3.0 x 1.5 1.5 17.0" in text
    assert "with no accelerator" in text
    assert "fewer than 4 correct digits for intercept." in cli(line, 4, code=1).out


def test_an_exact_zero_is_judged_by_the_absolute_error(cli):
    write([["x", "y"], [1, 0.1], [2, 0.2], [3, 0.3]])
    found = json.loads(cli("check d.csv --json --coefficients=1e-5,-7", code=1).out)
    assert (found["exact"], found["digits"]) == ([0, 0.1], close([5, 0]))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--weights w", ["1/4", "3/2"]),
        ("--no-intercept", ["23/14"]),
        ("--degree 2", ["2", "-1/2", "1/2"]),
        ("--model ridge --alpha 1 --scale none", ["4/3", "1"]),
        ("--model ridge --alpha 3", ["11/6", "3/4"]),  # the variance of x is 2/3
    ],
)
def test_fits_options_as_worked_by_hand(cli, options, expected):
    found = json.loads(cli(f"check three.csv --features x --json {options}").out)
    assert found["exact"] == [float(Fraction(value)) for value in expected]


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--exact --degree 2",
        "--target w --features y,x --no-intercept",
        "--weights w --categorical batch --missing=-77",
        "--categorical site --exclude batch",
        "--features x,day --date-format %d/%m/%Y",
        "--model ridge --alpha 0.3 --scale variance",
        "--model ridge --degree 2 --weights w",
        "--formula exp(y/9)~x*C(w)-C(w) --weights 1/w",
        "--no-intercept",
    ],
)
def test_a_saved_model_is_confirmed_until_one_cell_changes(cli, options):
    cli(f"fit d.csv --save m.json {options}")
    assert "bit for bit" in cli("check d.csv --saved m.json").out
    write([*ROWS[:9], ["1.15", *ROWS[9][1:]], *ROWS[10:]])
    text = cli("check d.csv --saved m.json", code=1).out
    assert "other coefficients" in text
    assert "The sums differ: x" in text
    assert "bit for bit" not in text


def test_changes_that_move_no_coefficient(cli):
    rows = [["x", "y"], [0, 1], [0, -1], [1, 1]]
    write(rows)
    cli("fit d.csv --save m.json")
    for changed, fault in [
        ([*rows, [2, 2]], "The model has 3 rows, and the file has 4."),
        ([rows[0], [0, 2], [0, -2], [1, 1]], "The sums differ: those of products of columns."),
    ]:
        write(changed)
        assert json.loads(cli("check d.csv --saved m.json --json", code=1).out)["faults"] == [fault]


def test_a_model_of_other_levels_or_from_python(cli, tmp_path):
    cli("fit d.csv --save m.json")
    write([*ROWS, [1, 1, "c", "02/03/2020", 1, 3]])
    assert "other terms" in cli("check d.csv --saved m.json", code=1).out
    (tmp_path / "m.json").write_text(p.dumps(p.Ridge().fit([[1], [2], [3]], [2, 3, 5])))
    assert "bit for bit" in cli("check three.csv --features x --saved m.json").out


def test_no_accelerator_is_loaded(cli, monkeypatch):
    monkeypatch.setenv("PUREREG_PLAIN", "0")
    cli("fit --model ridge --degree 2 --save m.json", DATA / "abalone.csv")
    script = "import sys; from purereg.cli.main import main; main(); print(*sys.modules)"
    arguments = "check", DATA / "abalone.csv", "--saved", os.path.abspath("m.json")
    printed = output(sys.executable, "-c", script, *arguments)
    assert "bit for bit" in printed
    assert "purereg.fast" not in printed
    cli("check d.csv")
    assert os.environ["PUREREG_PLAIN"] == "0"


def test_progress_is_reported(cli, monkeypatch):
    tasks = []
    monkeypatch.setattr(progress, "listeners", [lambda task, *_: tasks.append(task)])
    cli("check", DATA / "abalone.csv")
    assert tasks.count("reading") > 1
    assert "Solving for 21 terms" in cli("check d.csv --features x --degree 21 --exact").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--coefficients=1,2", "needs 3 values, and has 2"),
        ("--coefficients=1,inf,2", "not a finite"),
        ("--digits 3", "--digits needs --coefficients"),
        ("--coefficients=1,2,3 --digits nan", "up to 17"),
        ("--alpha 1", "--model ridge or lasso"),
        ("--model ridge", "--alpha"),
        ("--degree 26", "50 terms, not 52"),
        ("--degree 2", "too few rows"),
        ("--formula y~1 --no-intercept", "no term and no intercept"),
        ("--saved d.csv", "no purereg model"),
    ],
)
def test_refusals(cli, options, message):
    printed = cli(f"check three.csv {options}", code=1)
    assert (printed.out, message in printed.err) == ("", True)


def test_the_audit_pages_check_stands_alone_and_gives_nists_values(cli):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/audit.md").read_text("utf-8"), re.S)
    assert re.findall(r"^(?:from|import) (\w+)", code, re.M) == ["fractions"]
    assert len(code.splitlines()) <= 24
    printed = [float(line) for line in output(sys.executable, "-I", "-c", code).split()]
    assert printed == close(list(map(float, reference.read_nist("Longley").estimates)), 5e-15)
    assert printed == json.loads(cli("fit --exact --json", DATA / "longley.csv").out)["estimates"]


def test_pypy_confirms_what_cpython_saved(cli):
    cli("fit d.csv --save m.json")
    command = program("pypy3"), "-m", "purereg", "check", "d.csv", "--saved", "m.json"
    assert "bit for bit" in output(*command, cwd=os.getcwd())
