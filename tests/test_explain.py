import random

import oracles
import pytest
from support import MODELS

import purereg as p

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
        "[ 1/6 ] [ -1/3 ] [ 1/6 ]",
        "Xᵀr [ 0 ] [ 0 ]",
    ]
    places = [text.index(step) for step in steps]
    assert places == sorted(places)
    assert "last digits" not in text


def test_numbers_as_typed_and_what_that_moves():
    text = squeezed(p.LinearRegression(), X, [2, 3, 5.1])
    assert "x0 31/20 1.55" in text
    assert "x0 = 1.5499999999999998" in text


def test_ridge_shows_what_lambda_adds():
    text = squeezed(p.Ridge(0.5), X, Y)
    assert "XᵀX + λD [ 3 6 ] [ 6 29/2 ]" in text
    assert text.endswith("Xᵀr − λDw [ 0 ] [ 0 ]")


def test_a_local_fit_shows_its_weights():
    text = squeezed(p.LocalRegression(1), X, Y, query=[2])
    assert "2 3 1 1 2 0.606531 3 5 0.606531" in text  # exp(-1/2)
    assert f"q·w = {oracles.local(X, Y, [2], 1)}"[:20] in text


def test_stagewise_shows_each_trial():
    text = squeezed(p.ForwardStagewise(1, 2, None), X, Y)
    assert "x0 12.6666667 0.666666667 Step 2" in text  # 14/3 ± 6 + 2
    assert "x0 4.66666667 0.666666667" in text


def test_a_singular_fit_shows_the_pivot_that_vanishes():
    table = {"C": [10.1, 15.3, 20.7, 30.2], "F": [50.18, 59.54, 69.26, 86.36]}
    text = squeezed(p.LinearRegression(), table, [1, 2, 4, 5])
    assert "Pivot 3, which belongs to F, is 0" in text
    assert "F = (32)·1 + (9/5)·C" in text
    assert "x0 = (1/10)·1" in squeezed(p.LinearRegression(), [[0.1]] * 3, Y)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("rows", "features"), [(4, 1), (60, 7), (40, 18), (5, 40)])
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
