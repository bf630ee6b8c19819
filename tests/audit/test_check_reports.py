"""`purereg check` on the report that an auditor is handed, and on what its numbers do."""

import csv
import hashlib
import json
import random
import re
from decimal import Decimal

import pytest
from support import DATA, ROOT, close, outside, printed, program, run

import purereg
from benchmarks import check_trials
from benchmarks.check_trials import check

ANSWERS = ROOT / "tests" / "answers"
SHELLS = ANSWERS / "shells.csv"
LONGLEY = DATA / "longley.csv"
WIDE = "--formula", "rings ~ sex * size + `age group` + log(`whole weight`)", "--weights", "batch"
CUBIC = "--features", "year", "--degree", "3"
THREE = "batch", "length", "whole weight"


@pytest.fixture
def table(tmp_path):
    def write(*rows):
        check_trials.write(tmp_path / "table.csv", rows)
        return tmp_path / "table.csv"

    return write


def columns(path, *names):
    with open(path) as file:
        return [[float(row[name]) for name in names] for row in csv.DictReader(file)]


def judged(found):
    [note] = [note for note in found["notes"] if note.startswith("Judged: ")]
    return note.removeprefix("Judged: ").removesuffix(", and nothing else.")


@pytest.mark.parametrize("name", ["r_summary", "r_summary_narrow"])
def test_rs_printed_summary_is_judged_however_it_wraps(name):
    text = (ANSWERS / f"{name}.txt").read_text("utf-8")
    found = check(SHELLS, text, *WIDE)
    assert found["agrees"]
    assert check(SHELLS, re.sub("(?m)^", "## ", text), *WIDE)["faults"] == []  # as knitr shows it
    assert not any("not checked" in note for note in found["notes"])
    assert any("not robust ones" in note for note in found["notes"])
    assert judged(found).startswith("8 coefficients, 6 standard errors, 6 t values, 6 p values")
    for right, wrong, fault in [
        ("1.2808 ", "1.2810 ", "coefficients are wrong for sex=M"),
        ("1.0384", "1.0386", "standard errors are wrong for size=small"),
        ("-1.086", " 1.086", "t values are wrong for size=small"),
        ("5.41e-05", "< 2e-16", "p values are wrong for log(whole weight)"),
    ]:
        assert check(SHELLS, text.replace(right, wrong), *WIDE)["faults"] == [f"The {fault}."]


def test_bounds_are_judged_at_the_level_of_their_heading():
    text = (ANSWERS / "r_summary.txt").read_text("utf-8")
    assert judged(check(SHELLS, text, *WIDE)).endswith("6 lower bounds, 6 upper bounds")
    [fault] = check(SHELLS, text.replace("95 %", "97.5 %"), *WIDE)["faults"]
    assert fault.startswith("The upper bounds are wrong")


@pytest.mark.parametrize(("spaces", "encoding"), [(" \xa0", "utf-8"), ("  ", "utf-16")])
def test_a_summary_from_a_web_page_or_from_powershell(tmp_path, spaces, encoding):
    text = (ANSWERS / "r_summary.txt").read_text("utf-8")
    path = tmp_path / "answer.txt"
    path.write_bytes(re.sub(r"  | (?=\*)", spaces, text).replace("\n", "\r\n").encode(encoding))
    assert check(SHELLS, path, *WIDE)["notes"] == check(SHELLS, text, *WIDE)["notes"]


@pytest.mark.parametrize(("p", "agrees"), [("<0.1", False), ("<0.12", False), ("< 0.13", True)])
def test_a_p_value_must_be_below_its_limit(table, p, agrees):
    path = table(["x", "y"], [1, 2], [2, 3], [3, 5])  # p is 0.121
    assert check(path, f"  coef p\nconst 0.333 0.69\nx 1.5 {p}")["agrees"] is agrees


@pytest.mark.parametrize(("y", "agrees"), [(48_000_000, True), (47_000_000, False)])
def test_r_rounds_its_least_p_value_down(table, y, agrees):
    # t is y·√2 on 2 degrees of freedom, so p is 1/(2y²): 2.17e-16 and 2.26e-16.
    path = table(["x", "y"], [1, y], [0, 1], [0, 0])
    answer = f"  coef p\nx {y} <2e-16"
    assert check(path, answer, "--no-intercept")["agrees"] is agrees


def test_two_tables_are_refused():
    text = (ANSWERS / "r_summary.txt").read_text("utf-8")
    assert "more than one table" in check(SHELLS, text * 2, *WIDE)["faults"][0]


def test_one_sided_p_values_disagree():
    with open(ANSWERS / "r_weights.csv") as file:
        header, *rows = csv.reader(file)
    halved = [header, *([*row[:-1], str(float(row[-1]) / 2)] for row in rows)]
    options = "--formula", "rings ~ `age group`:length + I(1/length)", "--weights", "batch"
    [fault] = check(SHELLS, "\n".join(map(",".join, halved)), *options)["faults"]
    assert fault.startswith("The p values are wrong for intercept,")


@pytest.mark.parametrize(("error", "agrees"), [("0.000", True), ("0.00000", False), ("0", False)])
def test_a_printed_zero_keeps_its_decimals(table, error, agrees):
    path = table(["x", "y"], [1e5, 0.0002], [2e5, 0.0003], [3e5, 0.0005])
    answer = f"   coef   std err\nconst  3.333e-05  {error}\nx  1.5e-09  2.89e-10"  # it is 6.24e-05
    assert check(path, answer)["agrees"] is agrees


@pytest.mark.parametrize(
    ("printed_value", "agrees"),
    [("0.33333334", True), ("0.33333335", False), ("0.3334", False), ("0.333333333339", True)],
)
def test_a_printed_table_is_held_to_ten_digits(table, printed_value, agrees):
    path = table(["x", "y"], [1, 2], [2, 3], [3, 5])
    assert check(path, f"  coef\nconst {printed_value}\nx 1.5")["agrees"] is agrees


def test_r_pads_a_t_value_that_it_has_rounded(table):
    path = table(["x", "y"], [1, 2], [2, 3], [3, 5])  # t is 0.53452 and 5.19615
    answer = "  Estimate t value\n(Intercept) 0.3333 {}\nx 1.5000 5.196e+00"
    assert check(path, answer.format("5.350e-01"))["agrees"]
    assert not check(path, answer.format("5.352e-01"))["agrees"]
    assert not check(path, answer.format("5.370e-01"))["agrees"]


def test_a_perfect_fit_has_no_t_or_p_to_judge(table):
    path = table(["x", "y"], [1, 3], [2, 5], [3, 7])
    answer = "  Estimate Std. Error t value Pr(>|t|)\n(Intercept) 1 0 Inf <2e-16 ***\nx 2 0 Inf 0 ."
    found = check(path, answer)
    assert found["agrees"]
    assert judged(found) == "2 coefficients, 2 standard errors"
    assert "The p values of intercept, x are not checked." in found["notes"]


def test_errors_that_are_only_the_rounding_of_floats_are_not_judged(table):
    xs = [random.Random(seed).random() for seed in range(30)]
    path = table(["x", "y"], *([x, 2 * x / 3 + 1] for x in xs))
    found = check(path, printed("fit", path, "--json"))
    assert found["agrees"]
    assert judged(found) == "2 coefficients"
    assert "The standard errors of intercept, x are not checked." in found["notes"]


@pytest.mark.parametrize(
    "options",
    [WIDE, ("--no-intercept", "--features", "length"), ("--model", "lasso", "--alpha", "0.1")],
)
def test_fits_own_json_is_judged(options):
    fit = json.loads(printed("fit", SHELLS, "--json", "--level", "0.9", *options))
    found = check(SHELLS, "$ purereg fit --json\n" + json.dumps(fit), *options)
    assert found["agrees"]
    assert ("upper bound" in judged(found)) == ("lasso" not in options)
    for key in ("estimates", "stderr", "t_values", "p_values"):
        if fit[key]:
            wrong = {**fit, key: [fit[key][0] * 1.001, *fit[key][1:]]}
            assert check(SHELLS, json.dumps(wrong), *options)["faults"]
    other = {name: value + 1 for name, value in fit["coefficients"].items()}
    [fault] = check(SHELLS, json.dumps({**fit, "coefficients": other}), *options)["faults"]
    assert "its coefficients are not its estimates" in fault


@pytest.mark.parametrize("options", [(), ("--exact",)])
def test_fits_json_is_judged_on_the_numbers_that_fit_read(table, options):
    # As floats, s varies only by rounding, and so is constant. As typed, it varies.
    path = table(["s", "x", "y"], *([[0.3, 0.1 + 0.2][i % 2], i, i**3 % 7] for i in range(8)))
    options = "--features", "s,x", *options
    assert check(path, printed("fit", path, "--json", *options), *options)["agrees"]


@pytest.mark.parametrize("text", ["{", "{}", '{"names": 3, "estimates": null}', "{" * 9999])
def test_other_json_is_refused(text):
    assert "not what fit --json prints" in check(SHELLS, text)["faults"][0]


def test_a_rounded_trendline_is_too_coarse_and_the_advised_digits_do():
    answer = "1.93202e10,-2.96690e7,1.51866e4,-2.59111"
    found = check(LONGLEY, answer, *CUBIC)
    assert [found["rmse"], found["exact_rmse"]] == close([122436, 775], 0, 0.5)
    [fault] = found["faults"]
    digits = int(re.search(r"too coarse.* (\d+) significant digits would do", fault)[1])
    for count in (digits - 1, digits):
        rounded = ",".join(f"{value:.{count - 1}e}" for value in found["exact"])
        assert check(LONGLEY, rounded, *CUBIC)["agrees"] == (count == digits)
    assert check(LONGLEY, answer, *CUBIC, "--digits", "5")["agrees"]


def test_zeros_that_are_right_to_their_digits_are_too_coarse():
    assert "too coarse" in check(outside("real/Advertising.csv"), "3 0 0 0")["faults"][0]


@pytest.mark.parametrize(("slope", "agrees"), [("0.3", False), ("0.333", True), (1 / 3, True)])
def test_a_perfect_fit_may_be_rounded(table, slope, agrees):
    path = table(["x", "y"], [3, 1], [6, 2], [12, 4])
    assert check(path, slope, "--no-intercept")["agrees"] is agrees


@pytest.mark.parametrize(
    ("method", "options"),
    [("LinearRegression", ""), ("Ridge", "ridge --alpha 1"), ("Lasso", "lasso --alpha 1")],
)
def test_coefficients_of_standardised_columns_are_called_that(method, options):
    linear_model = pytest.importorskip("sklearn.linear_model")
    from sklearn.preprocessing import StandardScaler

    X = StandardScaler().fit_transform(columns(SHELLS, *THREE))
    fit = getattr(linear_model, method)().fit(X, [y for [y] in columns(SHELLS, "rings")])
    options = [
        "--features",
        ",".join(THREE),
        *(f"--model {options} --scale none".split() if options else []),
    ]
    for factor in (1, 1.2):
        answer = " ".join(map(str, [fit.intercept_, *fit.coef_ * factor]))
        found = check(SHELLS, answer, *options)
        assert not found["agrees"]
        assert ("fit the standardised columns" in found["faults"][-1]) == (factor == 1)


@pytest.mark.parametrize(("model", "excess"), [("ridge", 9 / 6 - 1), ("lasso", 3 / 2.5 - 1)])
def test_the_objectives_excess_as_worked_by_hand(table, model, excess):
    # Ridge has 2·(3 − w)² + w², whose least is 6. The lasso has (3 − w)²/2 + |w|, with 2.5.
    path = table(["x", "y"], [1, 3], [-1, -3])
    found = check(path, "1", "--model", model, "--alpha", "1", "--no-intercept")
    assert found["objective_excess"] == close(excess)


def test_the_output_is_a_record():
    options = "--formula", "rings ~ length * batch", "--weights", "1/length"
    record = {
        "data": str(SHELLS),
        "sha256": hashlib.sha256(SHELLS.read_bytes()).hexdigest(),
        "model": "Least squares",
        "formula": options[1],
        "target": "rings",
        "weights": options[3],
        "version": purereg.__version__,
    }
    found = json.loads(printed("check", SHELLS, "--json", *options))
    assert {key: found[key] for key in record} == record
    text = printed("check", SHELLS, *options)
    assert all(f": {value}\n" in text for value in record.values())


@pytest.mark.parametrize(
    ("formula", "weights", "alpha"),
    [
        ("employed ~ log(year)", None, 0),
        ("employed ~ log(year) + log(year)^2 + log(gnp)", None, 0),
        ("employed ~ log(year) + log(year)^2 + log(gnp)", None, 0.5),
        ("log(employed) ~ year", None, 0),
        ("employed ~ year", "1/gnp", 0),
    ],
)
def test_each_exact_digit_that_is_shown_is_right(formula, weights, alpha):
    mp = pytest.importorskip("mpmath").mp
    options = ["--formula", formula, "--exact", *(["--weights", weights] if weights else [])]
    options += ["--model", "ridge", "--scale", "none", "--alpha", alpha] if alpha else []
    shown = re.findall(
        r"(?m)^\S+ +(-?[\d.e+-]+)$", printed("check", LONGLEY, *options).split("exact\n")[-1]
    )
    target, *terms = re.split(" [~+] ", formula.replace("^", "**"))
    with mp.workdps(80):
        rows = []
        for cells in columns(LONGLEY, "employed", "year", "gnp"):
            names = dict(zip(("employed", "year", "gnp"), map(mp.mpf, cells)), log=mp.log)
            root = mp.sqrt(eval(weights or "1", names))
            rows.append([root * eval(text, names) for text in ["1", *terms, target]])
        Z = mp.matrix(rows)
        X = Z[:, : Z.cols - 1]
        exact = mp.lu_solve(X.T * X + mp.diag([0] + [alpha] * len(terms)), X.T * Z[:, Z.cols - 1])
        assert len(shown) == len(exact)
        for text, value in zip(shown, exact):
            _, digits, exponent = Decimal(text).as_tuple()
            assert abs(mp.mpf(text) - value) < mp.mpf(10) ** exponent
            assert len(digits) >= (11 if len(terms) == 1 else 1)


def test_random_summaries_raise_no_false_alarm_and_hide_no_error(tmp_path):
    pytest.importorskip("statsmodels")
    program("Rscript")
    counts = check_trials.summaries(range(4), tmp_path)
    assert {outcome for _, outcome in counts} <= {"agree", "too coarse", "planted errors caught"}
    assert counts["R", "planted errors caught"] == 4 * 4
    assert counts["statsmodels", "planted errors caught"] == 4 * 6


@pytest.mark.filterwarnings("ignore:Objective did not converge")
def test_default_lassos_stopped_early_and_other_penalties_are_wrong(tmp_path):
    pytest.importorskip("sklearn")
    if run(program("Rscript"), "-e", 'stopifnot(nzchar(system.file(package="glmnet")))').returncode:
        pytest.skip("glmnet is not installed")
    seen = set()
    for tool, change, found in check_trials.lasso_verdicts(range(4), tmp_path):
        faults = " ".join(found["faults"])
        if change == "right options":
            assert not faults or "Tighten its tolerance" in faults
            seen.update([tool] if faults else [])
        elif (tool, change) != ("glmnet", "alpha 10% off"):
            assert "are wrong" in faults
    assert seen == {"glmnet", "scikit-learn"}
