import math
import random

import oracles
import pytest
from support import DATA, close

from purereg import LinearRegression, LocalRegression, read_table


@pytest.mark.parametrize("seed", range(40))
def test_local_fits_agree_with_mpmath(seed):
    rng = random.Random(seed)
    features, intercept = rng.choice([1, 1, 2, 3, 7]), seed % 4 > 0
    offset, unit = rng.choice([0, 0, 1.75e9]), 10.0 ** rng.choice([0, -150, 150])
    X = [[(offset + rng.random()) * unit for _ in range(features)] for _ in range(25)]
    y, w = [rng.gauss(5, 1) for _ in X], rng.choice([None, [rng.random() for _ in X]])
    k = rng.choice([0.03, 0.1, 1, 1e6]) * unit
    queries = [X[0], *[[(offset + rng.uniform(-0.5, 1.5)) * unit for _ in X[0]] for _ in range(2)]]
    expected = [oracles.local(X, y, q, k, intercept, w, digits=1500) for q in queries]
    assert LocalRegression(k, intercept).fit(X, y, w).predict(queries) == close(expected)


def test_many_queries_at_once_equal_one_at_a_time():
    X, y = oracles.plain_problem(0, 60, 2)
    w = [i % 3 + 0.5 for i in range(60)]
    singly = [LocalRegression(0.7).fit(X, y, w).predict([row])[0] for row in X]
    assert LocalRegression(0.7).fit(X, y, w).predict(X) == singly


@pytest.mark.parametrize(
    ("x", "query", "k"),
    [
        ([0, 0, 0, 1, 1, 2], 0, 0.05),  # tied rows at the query
        ([0, 0, 0, 1, 1, 2], 0.1, 0.02),  # the near rows give no slope
        ([0, 1e-12, 1, 2, 3, 4], 1e-13, 2e-14),  # a tight cluster
        ([0, 1, 2, 3, 4, 5], 1e4, 3),  # a far query
        ([10**18 + i * i for i in range(6)], 10**18 + 7, 2),  # past a float's whole numbers
    ],
)
def test_hard_neighbourhoods(x, query, k):
    X, y = [[v] for v in x], [3, 1, 4, 1, 5, 9]
    others = 4 if k < 1e-9 else 6  # beyond the cluster's neighbours, mpmath's exponents overflow
    expected = oracles.local(X[:others], y[:others], [query], k, digits=2500)
    assert LocalRegression(k).fit(X, y).predict([[query]]) == close([expected])


def test_near_rows_all_of_one_category():
    rng = random.Random(1)
    X = [[i % 2, rng.random()] for i in range(30)]
    y = [rng.random() for _ in X]
    for query in ([0, 0.5], [1, 0.5], [0.2, 0.5]):
        expected = oracles.local(X, y, query, 0.04, digits=600)
        assert LocalRegression(0.04).fit(X, y).predict([query]) == close([expected])


def test_scaled_distances():
    X, y = oracles.plain_problem(2, 30, 2)
    scales = [float(oracles.variance(column, [1] * 30)) ** 0.5 for column in zip(*X)]
    expected = oracles.local(X, y, X[3], 0.5, scales=scales)
    assert LocalRegression(0.5, scale="std").fit(X, y).predict(X[3:4]) == close([expected])


@pytest.mark.accelerated
def test_the_search_finds_the_ripple_in_any_units():
    table = read_table(DATA / "synthetic_wave.csv")
    X, y = list(table.X), table.y
    model = LocalRegression().fit(X, y)
    grid = [[i / 50] for i in range(3, 48)]
    truth = [3 + 1.7 * x + 0.1 * math.sin(30 * x) for [x] in grid]
    assert model.predict(grid) == pytest.approx(truth, abs=0.06)
    assert LinearRegression().fit(X, y).predict(grid) != pytest.approx(truth, abs=0.06)
    other = LocalRegression().fit([[x * 3e-7 + 1] for [x] in X], [v * 1e6 for v in y])
    assert other.bandwidth_ == model.bandwidth_


def test_the_search_reports_true_leave_one_out_errors():
    X, y = oracles.plain_problem(3, 15, 1)
    model = LocalRegression().fit(X, y)
    scales = [float(oracles.variance([x for [x] in X], [1] * 15)) ** 0.5]
    k, error = min(model.cv_errors_, key=lambda pair: pair[1])
    left_out = [
        oracles.local(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :], X[i], k, scales=scales)
        for i in range(15)
    ]
    assert (model.bandwidth_, error) == (
        k,
        close(sum((a - b) ** 2 for a, b in zip(left_out, y)) / 15, 1e-5),
    )


def test_the_search_copes_with_rows_that_nothing_else_predicts():
    assert LocalRegression().fit([[1], [3]], [2, 7]).predict([[2]]) == [4.5]
    X = [[i, int(i == 3)] for i in range(12)]
    assert LocalRegression().fit(X, [2 * i for i in range(12)]).predict([[5.5, 0]]) == [11]


@pytest.mark.parametrize("stray", [15, 999999999])
def test_an_isolated_row_does_not_decide_the_bandwidth(stray):
    X = [[i / 10] for i in range(100)]
    y = [math.sin(2 * x) for [x] in X]
    assert LocalRegression().fit([*X, [stray]], [*y, 0]).score(X, y) > 0.999


def test_sample_weights_can_outweigh_the_kernel():
    X, y, w = [[3], [4], [5]], [1, 9, 9], [1, 1, 1e90]
    expected = oracles.local(X, y, [1.5], 0.03, w=w, digits=3000)
    assert LocalRegression(0.03).fit(X, y, w).predict([[1.5]]) == close([expected])
