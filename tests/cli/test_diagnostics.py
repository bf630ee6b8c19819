"""`fit --residuals`, `show`, and what the report says about rows and their file."""

import csv
import hashlib
import re

import mpmath
import pytest
from support import DATA, PUREREG, close, output, printed, run

import purereg as p

# Line 5 is incomplete, and line 4 counts for nothing.
TEXT = "=x,w,y\n1,1,2.1\n2,2,2.9\n3,0,50\n4,1,\n5,3,6.4\n6,1,6.1\n7,2,9\n15,1,11\n"
ROWS = {
    2: (1, 1, 2.1),
    3: (2, 2, 2.9),
    6: (5, 3, 6.4),
    7: (6, 1, 6.1),
    8: (7, 2, 9),
    9: (15, 1, 11),
}


@pytest.fixture
def fit(tmp_path):
    (tmp_path / "d.csv").write_bytes(TEXT.encode())
    return lambda *options: run(*PUREREG, "fit", "d.csv", "--weights", "w", *options, cwd=tmp_path)


def refitted(lines):
    """The fitted function, s² and (XᵀWX)⁻¹."""
    rows = [ROWS[line] for line in lines]
    X = mpmath.matrix([[mpmath.sqrt(w), mpmath.sqrt(w) * x] for x, w, _ in rows])
    y = mpmath.matrix([mpmath.sqrt(w) * y for _, w, y in rows])
    (a, b), norm = mpmath.qr_solve(X, y)
    return (lambda x: a + b * x), norm**2 / (len(rows) - 2), (X.T * X) ** -1


def by_deletion(line):
    """The five diagnostics from their definitions, by fitting again without the row."""
    (whole, variance, inverse), (x, w, y) = refitted(ROWS), ROWS[line]
    without, other_variance, _ = refitted(set(ROWS) - {line})
    h = w * (mpmath.matrix([[1, x]]) * inverse * mpmath.matrix([1, x]))[0]
    cook = sum(v * (whole(u) - without(u)) ** 2 for u, v, _ in ROWS.values()) / (2 * variance)
    studentised = (y - whole(x)) * mpmath.sqrt(w / other_variance / (1 - h))
    return [float(value) for value in (whole(x), y - whole(x), h, cook, studentised)]


@pytest.mark.parametrize("more", [(), ("--report", "page.html"), ("--exact",)])
def test_residuals_equal_those_found_by_deleting_rows(fit, tmp_path, more):
    assert fit("--residuals", "r.csv", *more).returncode == 0
    header, *rows = csv.reader((tmp_path / "r.csv").read_text().splitlines())
    assert header == ["line", "fitted", "residual", "leverage", "cooks_distance", "studentised"]
    found = {int(line): list(map(float, cells)) for line, *cells in rows}
    assert found.pop(4)[2:] == [0, 0, 0]
    assert found == {line: close(by_deletion(line)) for line in ROWS}


def test_residuals_of_a_pipe_with_undefined_cells():
    text = output(*PUREREG, "fit", "-", "--residuals", "/dev/stdout", stdin="x,y\n1,2\n2,5\n")
    assert text.splitlines()[1:3] == ["2,2.0,0.0,1.0,,", "3,5.0,0.0,1.0,,"]


def test_only_residuals_are_replaced(fit, tmp_path):
    (tmp_path / "other.csv").write_text(TEXT)
    assert [fit("--residuals", "r.csv").returncode for _ in range(2)] == [0, 0]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for options, message in [
        ("--residuals d.csv", "lose data"),
        ("--residuals other.csv", "holds no purereg residuals"),
        ("--residuals new --save new", "named twice"),
        ("--residuals r.csv --model ridge", "only least squares"),
        ("--residuals r.csv --degree 2 --save /dev/full", "/dev/full"),
    ]:
        result = fit(*options.split())
        assert (result.returncode, message in result.stderr) == (1, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_report_names_its_origin_and_ranks_rows_by_line(fit, tmp_path):
    fit("--report", "<b> page.html")
    page = (tmp_path / "<b> page.html").read_text(encoding="utf-8")
    for part in (
        "Data:</b> d.csv",
        hashlib.sha256(TEXT.encode()).hexdigest(),
        "purereg fit d.csv --weights w --report &#x27;&lt;b&gt; page.html&#x27;",
        f"purereg {p.__version__}",
        "Normal quantile plot",
        "Residuals against leverage",
    ):
        assert part in page
    listed = [(int(n), float(cook)) for n, cook in re.findall(r"<tr><th>(\d+)<td>([^<]*)", page)]
    ranked = sorted(ROWS, key=lambda line: -by_deletion(line)[3])
    assert listed == [(line, close(by_deletion(line)[3], 5e-4)) for line in ranked]


@pytest.mark.accelerated
def test_show_prints_what_fit_printed(tmp_path):
    for model in ("ols", "ridge", "lasso", "stagewise", "local"):
        options = "--model", model, "--level", 0.9, "--save", tmp_path / "m.json"
        summary = printed("fit", DATA / "synthetic_wave.csv", *options)
        assert printed("show", tmp_path / "m.json", "--level", 0.9) == summary


def test_a_report_on_more_columns_than_rows():
    X, y = [[i * j % 7 for j in range(31)] for i in range(4)], [1, 2, 3, 5]
    assert "Ridge on 4 rows" in p.report(p.Ridge().fit(X, y), X, y)
