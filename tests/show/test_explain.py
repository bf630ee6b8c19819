import random
import re
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations
from math import prod

import oracles
import pytest
from support import DATA, MODELS, close, output, program

import purereg as p
from benchmarks import reference
from purereg.methods.ridge import ridge

X, Y = [[1], [2], [3]], [2, 3, 5]


def squeezed(*arguments, **options):
    return " ".join(p.explain(*arguments, **options).split())


def test_a_three_point_fit_as_worked_by_hand():
    text = squeezed(p.LinearRegression(), X, Y)
    steps = [
        "XᵀX [ 3 6 ] [ 6 14 ] Xᵀy [ 10 ] [ 23 ]",
        "R1 ← R1 ÷ (3) [ 1 2 | 1/3 0 | 10/3 ] [ 6 14 | 0 1 | 23 ]",
        "R2 ← R2 − (6)·R1 [ 1 2 | 1/3 0 | 10/3 ] [ 0 2 | -2 1 | 3 ]",
        "R1 ← R1 − (2)·R2 [ 1 0 | 7/3 -1 | 1/3 ] [ 0 1 | -1 1/2 | 3/2 ]",
        "(3) × (2) = 6",
        "(XᵀX)⁻¹ [ 7/3 -1 ] [ -1 1/2 ]",
        "x0 3/2 1.5",
        "[ 2 | 11/6 | 1/6 ] [ 3 | 10/3 | -1/3 ] [ 5 | 29/6 | 1/6 ]",
        "Xᵀr = (0, 0).",
        "(1/6)/(3 − 2) = 1/6",
        "intercept 7/18 0.623610 x0 1/12 0.288675",
    ]
    places = [text.index(step) for step in steps]
    assert places == sorted(places)
    assert "last digits" not in text


def test_numbers_as_typed_and_what_that_moves():
    text = squeezed(p.LinearRegression(), X, [2, 3, 5.1])
    assert "x0 1.55 1.55" in text
    assert "x0 = 1.5499999999999998" in text


def test_ridge_shows_what_the_penalty_adds():
    text = squeezed(p.Ridge(0.5), X, Y)
    assert "[XᵀX + αD | I | Xᵀy] [ 3 6 | 1 0 | 10 ] [ 6 14.5 | 0 1 | 23 ]" in text
    assert text.endswith("Xᵀr = (0, 0.6), and αDw = (0, 0.6).")  # the slope is 3/(2 + 0.5)


def test_a_local_fit_shows_its_weights():
    text = squeezed(p.LocalRegression(1), X, Y, query=[2])
    assert "1 1 0.606531 2 0 1 3 1 0.606531" in text  # exp(-1/2)
    assert f"q·w = {oracles.local(X, Y, [2], 1)}"[:20] in text


def test_stagewise_shows_each_trial():
    text = squeezed(p.ForwardStagewise(1, 2, None), X, Y)
    assert "x0 down 12.6666667 4.66666667 x0 up 0.666666667 0.666666667" in text  # 14/3 ± 6 + 2
    assert "step 1: x0 up step 2: x0 up" in text


def test_a_long_walk_on_many_columns_shows_the_trial_of_each_move_taken():
    rows = p.matrix.identity(30)
    key = p.explain(p.ForwardStagewise(1, 7, None, False), rows, [0] * 28 + [-2, 6], brief=True)
    text = " ".join(key.split())
    assert "step 4: x29 up x0 down" in text
    assert "x29 up 29 20 13 8 RSS after trying step 5: x28 down step 6: x29 up step 7" in text
    assert "x28 down 5 4 1 " in text


def test_a_singular_fit_shows_the_pivot_that_vanishes():
    table = {"C": [10.1, 15.3, 20.7, 30.2], "F": [50.18, 59.54, 69.26, 86.36]}
    text = squeezed(p.LinearRegression(), table, [1, 2, 4, 5])
    assert "The pivot in R3 is 0" in text
    assert "F = (32)·1 + (1.8)·C" in text
    assert "x0 = (0.1)·1" in squeezed(p.LinearRegression(), [[0.1]] * 3, Y)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("rows", "features"), [(4, 1), (60, 7), (40, 18), (5, 40)])
@pytest.mark.accelerated
def test_every_model_at_every_size_stays_short(model, rows, features):
    X, y = oracles.plain_problem(0, rows, features)
    quick = {"cv": 2, "alphas": [0.1, 1], "bandwidth": 9, "n_steps": 50}
    unfitted = model(**{name: v for name, v in quick.items() if name in model.parameters})
    working = p.explain(unfitted, X, y, [random.Random(i).random() for i in range(rows)])
    assert 15 < working.count("\n") < 260
    assert not hasattr(unfitted, "n_features_in_")


def test_markdown_has_latex_and_keeps_names_as_text():
    working = p.explain(p.LinearRegression(), {"<b>$a_[x](y)|": [1, 2, 3]}, Y, format="markdown")
    assert r"\frac{7}{3} & -1 \\ -1 & \frac{1}{2}" in working
    assert r"&lt;b&gt;\$a\_\[x\](y)\|" in working
    assert "<b>" not in working
    assert working._repr_markdown_() == working != working.text


def test_decimals_stay_decimals():
    text = squeezed(p.LinearRegression(), [[0.5], [1], [2]], [0.086, 0.171, 0.33])
    assert "[ 1 0.5 | 0.086 ]" in text
    assert "Xᵀy [ 0.587 ] [ 0.874 ]" in text


def test_sums_are_long_enough_to_give_the_next_step():
    table, years = p.read_table(DATA / "longley.csv", features="year"), range(1947, 1963)
    text = squeezed(p.LinearRegression(), table.X, table.y)
    assert f"[ {sum(years)} {sum(year * year for year in years)} ]" in text
    assert "R2 ← R2 − (31272)·R1 [ 1 1954.5 | 0.0625 0 | 65317 ] [ 0 340 |" in text


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "Longley", "Filip"])
def test_standard_errors_are_nists(name):
    case = reference.read_nist(name)
    text = p.explain(p.LinearRegression(case.intercept, case.degree), case.X, case.y)
    shown = [float(line.split()[-1]) for line in text.splitlines()[-len(case.stderr) :]]
    assert shown == close([float(value) for value in case.stderr], 5e-6)


def test_one_fold_as_worked_by_hand():
    # On the first three rows, the slope is 3/(2 + 1) and the line is y = 4/3 + x.
    model = p.RidgeCV([1], cv=[([0, 1, 2], [3])], scale=None)
    text = squeezed(model, [*X, [5]], [*Y, 4])
    assert "holds out row 4." in text
    assert "w = (4/3, 1)" in text
    assert "[ 4 | 19/3 | -7/3 ] On these held-out rows, the mean of r² is 49/9." in text
    assert "α split 1 mean 1 5.44444 5.44444" in text


def test_splits_that_can_be_read_only_once_are_shown_too():
    text = squeezed(p.RidgeCV([1], cv=iter([([0, 1], [2])])), X, Y)
    assert "The coefficients" in text
    assert "Split 1 holds out row 3." in text


def test_a_system_that_needs_a_swap():
    text = squeezed(p.matrix.solve, [[0, 2], [0.5, 3]], [4, 0.086])
    assert "R1 ↔ R2, since a pivot cannot be 0 [ 0.5 3 | 0.086 ] [ 0 2 | 4 ]" in text
    assert "(−1, for a swap) × (0.5) × (2) = -1." in text
    assert text.endswith("x = (-11.828, 2).")


def test_a_singular_matrix():
    text = squeezed(p.matrix.determinant, [[1, 2, 3], [4, 5, 6], [7, 8, 9]])
    assert "[ 1 0 -1 ] [ 0 1 2 ] [ 0 0 0 ] The pivot in R3 is 0" in text
    assert text.endswith("column 2 = (-1)·column 0 + (2)·column 1. Columns count from 0.")


@pytest.mark.parametrize(
    "A", [[[1, 2], [2, 4]], [[0, 1], [0, 2]], [[1, 2, 3], [4, 5, 6], [7, 8, 9]]]
)
def test_a_key_and_an_error_give_a_column_the_same_number(A):
    with pytest.raises(p.SingularMatrixError) as refusal:
        p.matrix.inverse(A)
    column = re.search(r"column \d", str(refusal.value))[0]
    assert f"In every row, {column} =" in squeezed(p.matrix.inverse, A, brief=True)


@pytest.mark.parametrize("seed", range(30))
def test_each_tableau_follows_from_the_last_by_its_stated_step(seed):
    rng, size = random.Random(seed), 2 + seed % 3
    A = [[rng.choice([0, 0, 1, -2, 3, 0.5]) for _ in range(size)] for _ in range(size)]
    rows = [list(map(Fraction, [*a, *ones])) for a, ones in zip(A, p.matrix.identity(size))]
    text = p.explain(p.matrix.inverse, A)
    for step, *lines in [block.splitlines() for block in text.split("\n\n") if block[0] == "R"]:
        i, *_, k = [int(n) - 1 for n in re.findall(r"R(\d)", step)]
        if "↔" in step:
            rows[i], rows[k] = rows[k], rows[i]
        else:
            factor = rows[i][k]
            assert Fraction(re.search(r"\((.*)\)", step)[1]) == close(factor, 5e-6)
            rows[i] = [a / factor if i == k else a - factor * b for a, b in zip(rows[i], rows[k])]
        shown = [Fraction(cell) for line in lines for cell in re.findall(r"[-\d./]+", line)]
        assert shown == close([entry for row in rows for entry in row], 5e-6)
    found = re.search(r"= (\S+)\. So the inverse exists", " ".join(text.split()))
    leibniz = sum(
        (-1) ** sum(a > b for a, b in combinations(order, 2))
        * prod(map(list.__getitem__, A, order))
        for order in permutations(range(size))
    )
    assert Fraction(found[1] if found else 0) == leibniz


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((p.matrix.inverse, [[1, 2]]), "square"),
        ((p.matrix.inverse, []), "empty"),
        ((p.matrix.determinant, [["a"]]), "row 0, column 0"),
        ((p.matrix.inverse, p.matrix.identity(11)), "at most 10"),
        ((p.matrix.solve, [[1]], None), "B is None"),
        ((p.matrix.solve, [[1]], [[1, 2]]), "several columns"),
        ((p.matrix.solve, [[1]], [1, 2]), "B has 2"),
        ((p.matrix.solve, [[1]], [float("nan")]), "B has nan"),
        ((len, [[1]]), "Pass a model"),
        ((p.matrix.transpose, [[1]]), "no working.*matrix.solve"),
        ((partial(ridge, alpha=1), X, Y), "followed by its arguments"),
        ((p.Ridge(), X), "y is None"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(p.DataError, match=message):
        p.explain(*arguments)


def test_latex_compiles_with_no_package_and_keeps_names_as_text(tmp_path):
    names = [r"[\undefined{x} $&#^_%~", '*<>|"`', "größe é °C λ 温度"]
    rows, y = oracles.plain_problem(0, 30, 3)
    columns = dict(zip(names, zip(*rows)))
    parts = [p.explain(model(), columns, y, [1, 2] * 15, format="latex") for model in MODELS]
    parts += [
        p.explain(p.LinearRegression(), X, Y, format="latex"),
        p.explain(p.LinearRegression(), {names[0]: [1, 2, 3], "b": [2, 4, 6]}, Y, format="latex"),
        p.explain(p.Ridge(), *oracles.plain_problem(0, 40, 30), format="latex"),
        p.explain(p.Ridge(), *oracles.plain_problem(0, 40, 12), format="latex"),
        p.explain(p.matrix.inverse, [[0, 1e-30], [3, 1]], format="latex"),
    ]
    body = "\n\n".join(parts)
    assert set(re.findall(r"U\+(\w+)", body)) == {"6E29", "5EA6"}
    assert r"\frac{7}{3} & -1 \\ -1 & \frac{1}{2}" in body
    source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    output(program("pdflatex"), "-halt-on-error", "-interaction=batchmode", "all.tex", cwd=tmp_path)
    assert b"Missing character" not in (tmp_path / "all.log").read_bytes()
