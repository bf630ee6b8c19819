"""Each accelerator against the plain route that it replaces."""

import random

import oracles
import pytest
from support import close

import purereg as p
from purereg.fast import ridge_errors
from purereg.fast.products import PackedRows, lower_products


@pytest.mark.parametrize("seed", range(30))
def test_packed_products_equal_plain_ones_at_the_edge_of_their_slots(seed):
    rng = random.Random(seed)
    rows, bits = rng.choice([1, 7, 8]), [rng.randint(1, 90) for _ in range(rng.randint(1, 45))]
    signs = rng.choice([[1], [-1], [1, -1, 0]])
    columns = [[rng.choice(signs) * (2**b - 1) for _ in range(rows)] for b in bits]
    weights = rng.choice([None, [2**40 - 1] * rows])
    assert lower_products(columns, weights, bits) == [
        [sum(w * x * y for w, x, y in zip(weights or [1] * rows, a, b)) for b in columns[: i + 1]]
        for i, a in enumerate(columns)
    ]


@pytest.mark.parametrize("seed", range(24))
def test_the_rough_inverse_gives_the_same_bits_and_the_same_refusals(seed, both):
    X, y, w = oracles.hard_problem(seed, 13 + seed % 3)
    for row in X:
        row[9] = [row[9], row[2], 3 * row[2] - row[4], 1.8 * row[2] + 32][seed % 4]

    def fit():
        try:
            model = p.LinearRegression(seed % 5 > 0).fit(X, y, w)
        except p.SingularMatrixError as error:
            return len(error.combination), []
        return oracles.coefficients(model), model.summary().stderr

    quick, plain = both(fit)
    assert quick == (plain[0], close(plain[1], 1e-15))


@pytest.mark.parametrize("model", [p.RidgeCV, p.LassoCV])
@pytest.mark.parametrize("seed", range(30))
def test_test_errors_in_floats_equal_the_exact_ones(model, seed, both):
    X, y, w = oracles.hard_problem(seed)
    X, y, w = X * 7, [t * (1 + i % 5 / 9) for i, t in enumerate(y * 7)], w and w * 7
    if seed % 3 == 0:  # a nearly perfect fit, or nearly collinear columns
        X = [[*row, row[0] * (1 + t * 1e-9) * (seed % 2)] for t, row in enumerate(X)]
        y = [row[0] for row in X]
    scale = max(map(abs, y)) if model is p.LassoCV else 1
    alphas = [alpha * scale for alpha in (1e-30, 1e-6, 0.1, 50, 1e9)]
    tuned = model(alphas, p.ShuffleSplit(1), [None, "std"][seed % 5 > 0], 0, seed % 4 > 0)
    quick, plain = both(lambda: tuned.fit(X, y, w).mean_errors_)
    assert quick == close(plain, 1e-10)


@pytest.mark.parametrize("seed", range(12))
def test_a_guess_at_the_signs_does_not_change_the_lasso(seed, both):
    X, y = oracles.plain_problem(seed, [40, 9][seed % 2], 14)
    for row in X:
        row[5] = [row[5], row[1], -row[8]][seed % 3]
    quick, plain = both(lambda: p.lasso_path(X, y, [1, 0.1, 0.003]).coefs)
    assert quick == plain


@pytest.mark.parametrize("seed", range(20))
def test_combinations_of_packed_rows_at_the_edge_of_their_slots(seed):
    rng = random.Random(seed)
    size, bits = rng.randint(1, 9), rng.choice([7, 8, 63, 64])
    row = [rng.choice([1, -1, 0]) * (2**bits - 1) for _ in range(size)]
    packed = PackedRows(size, bits, [row, row[::-1]])
    assert packed.combination([1]) == row
    assert packed.combination([0, -1]) == [-entry for entry in row[::-1]]


def singular_problem(kind):
    rng = random.Random(kind)
    if kind == "indicators":  # they add up to the intercept, and some are absent from a split
        X = [[int(j == level) for j in range(12)] for level in rng.choices(range(12), k=18)]
    else:
        X = [[rng.gauss(1e6, 1) for _ in range(14)] for _ in range(9)]
    X += X[:3] * (kind == "repeated rows")
    return X, [row[0] + (kind != "perfect") * rng.gauss(0, 1) for row in X]


def test_the_accelerators_do_not_choose_among_the_lassos_optima(both):
    X = [[0, 1, 0, 1], [0, 0, 2, 1], [1, 2, 0, 1], [1, 0, 1, 0]]
    model = p.LassoCV(cv=3, scale=None, fit_intercept=False)
    quick, plain = both(lambda: (model.fit(X, [2, 3, 2, 3]).alpha_, model.coef_))
    assert quick == plain
    assert round(quick[0], 4) == 0.2416


@pytest.mark.parametrize("kind", ["indicators", "wide", "repeated rows", "perfect"])
def test_a_ridge_search_needs_no_solve_for_singular_sums(kind, both, monkeypatch):
    X, y = singular_problem(kind)
    proved = []
    original = ridge_errors.ridge_errors

    def spy(*arguments):
        proved.extend(original(*arguments))
        return proved

    monkeypatch.setattr(ridge_errors, "ridge_errors", spy)
    model = p.RidgeCV([1e-12, 1e-5, 1, 1e8], [(range(3, len(X)), range(3))])
    quick, plain = both(lambda: model.fit(X, y).mean_errors_)
    assert [error is not None for error in proved] == [True] * 4
    assert quick == close(plain, 1e-10)


@pytest.mark.parametrize("kind", ["indicators", "wide", "repeated rows", "perfect"])
def test_the_lassos_test_errors_on_singular_sums(kind, both):
    X, y = singular_problem(kind)
    quick, plain = both(lambda: p.LassoCV([0.5, 0.1, 1e-3, 1e-9], 3).fit(X, y).mean_errors_)
    assert quick == close(plain, 1e-10)


@pytest.mark.parametrize("seed", range(8))
def test_leave_one_out_equals_refitting(seed, both):
    X, y = oracles.plain_problem(seed, 36, 3)
    w = [10.0 ** (i % 7 - 3) for i in range(36)] if seed % 2 else None
    for i, row in enumerate(X):  # one row decides a column, by its value or by its rounding
        row[1] = [row[1] + 1e9, i == 5, 1.8 * row[0] + 32 + (i == 7), 4][seed // 2]

    def run():
        result = p.cross_validate(p.LinearRegression(seed != 1), X, y, 36, w)
        return result.errors, result.notes, [model.coef_ for model in result.models]

    quick, plain = both(run)
    assert quick == (close(plain[0], 1e-15), *plain[1:])
