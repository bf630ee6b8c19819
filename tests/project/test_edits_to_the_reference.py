"""The models hold no second copy: on the plain route they follow an edit to the reference."""

import sys

import pytest
from support import close, copy_package, output

DATA = "import purereg as p; X = [[0], [2], [4], [6]]; y = [1, 2, 6, 7]; "
# Here Σ(x − x̄)² = 20, Σ(x − x̄)·y = 22, the variance of x is 5, and the least RSS is 1.8.
EDITS = {
    "the scale": (
        ("scaling.py", "mean_square - mean**2", "mean_square"),
        "p.Ridge(1, scale='std').fit(X, y).coef_[0]",
        (22 / 25, 22 / 34),
    ),
    "ridge's penalty": (
        ("ridge.py", "(alpha * square)", "(alpha * square * 2)"),
        "p.RidgeCV([1], cv=2).fit(X, y).coef_[0]",
        (22 / 25, 22 / 30),
    ),
    "the lasso's penalty": (
        ("lasso.py", "alpha * n * s", "alpha * n * s / 2"),
        "p.Lasso(1).fit(X, y).coef_[0]",
        (18 / 20, 20 / 20),
    ),
    "the residual variance": (
        ("summary.py", "return rss / df", "return rss / (df + 2)"),
        "p.LinearRegression().fit(X, y).summary().stderr[1] ** 2",
        (0.9 / 20, 0.45 / 20),
    ),
    "the rule that picks the penalty": (
        ("cross_validation.py", "min(errors)", "max(errors)"),
        "p.RidgeCV([0.01, 1000], cv=4).fit(X, y).alpha_",
        (0.01, 1000),
    ),
}


@pytest.mark.parametrize(("edit", "expression", "expected"), EDITS.values(), ids=EDITS)
def test_the_models_follow(edit, expression, expected, tmp_path):
    copy_package(tmp_path / "purereg")

    def value():
        place = {"cwd": tmp_path, "PYTHONPATH": "", "PUREREG_PLAIN": "1"}
        return float(output(sys.executable, "-B", "-c", f"{DATA}print({expression})", **place))

    before = value()
    name, old, new = edit
    path = tmp_path / "purereg/methods" / name
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new) + "\n", encoding="utf-8")
    assert (before, value()) == close(expected)
