"""examples/chapter.py works the book's chapter from `purereg bundle all` alone."""

import ast
import shutil
import sys
from decimal import Decimal

import oracles
import pytest
from support import DATA, ROOT, close, output, printed, program

import purereg as p
from benchmarks.reference import read_abalone

FIGURES = {
    "k = 0.1": "56.78284474 53680.93061",
    "k = 1": "429.8905619 573.5261442",
    "k = 10": "549.1181709 517.5711905",
    "least squares, on the others": "518.636",
    "alpha = e^-10": "0.0430441949 -0.0227416346 0.132140875 0.0207518171 2.22403745 "
    "-0.998952980 -0.117254237 0.166229222",
    "step 200 of 0.01": "0.050 0.000 0.090 0.030 0.310 -0.640 0.000 0.360",
    "step 4999 of 0.001": "0.044 -0.011 0.120 0.022 2.023 -0.963 -0.105 0.187",
}


def chapter(interpreter, folder, rows):
    """The numbers on each line, by its label."""
    shutil.copy(ROOT / "examples/chapter.py", folder)
    (folder / "fit.py").write_text(printed("bundle", "all"), encoding="utf-8")
    script = f"import chapter; chapter.main({str(DATA / 'abalone.csv')!r}, {rows})"
    text = output(*interpreter, "-c", script, cwd=folder, PYTHONPATH="", MICROPYPATH=str(folder))
    lines = [line.strip().split(": ") for line in text.splitlines() if line.startswith(" ")]
    return {label: [float(word) for word in words.split()] for label, words in lines}


def assert_figures(values, figures):
    for value, figure in zip(values, figures.split()):
        assert Decimal(value).quantize(Decimal(figure)) == Decimal(figure)
    assert len(values) == len(figures.split())


def test_it_imports_only_the_bundle():
    nodes = ast.walk(ast.parse((ROOT / "examples/chapter.py").read_text()))
    imports = [ast.unparse(n) for n in nodes if isinstance(n, (ast.Import, ast.ImportFrom))]
    assert [line.split()[:2] for line in imports] == [["from", "fit"]]


@pytest.mark.slow
def test_it_gives_the_books_figures(tmp_path):
    found = chapter([sys.executable], tmp_path, 4177)
    for label, figures in FIGURES.items():
        assert_figures(found[label], figures)
    assert_figures([found[f"alpha = e^{k}"][4] for k in (-9, -8)], "2.22403626 2.22403305")
    assert found["step 199 of 0.01"][0] == close(0.04)
    X, y = read_abalone()
    summary = p.LinearRegression().fit(X, y).summary()
    assert found["height"] == close([summary.estimates[4], summary.stderr[4], summary.p_values[4]])
    alphas = p.ridge_path(X[:9], y[:9]).alphas
    tuned = p.RidgeCV(alphas, p.ShuffleSplit(), "variance").fit(X, y)
    assert found["alpha"] == close([tuned.alpha_])
    assert found["intercept and slopes"] == close(oracles.coefficients(tuned))


@pytest.mark.slow
def test_it_runs_on_micropython(tmp_path):
    found = chapter([program("micropython"), "-X", "heapsize=8M"], tmp_path, 200)
    for label in ("k = 0.1", "k = 1", "k = 10"):
        assert_figures(found[label], FIGURES[label])
    X, y = read_abalone()
    exact = oracles.ridge(X[:200], y[:200], alpha=found["alpha"][0], scale="variance")
    assert found["intercept and slopes"] == close(oracles.rounded(exact), 1e-8)
