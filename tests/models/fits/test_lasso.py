import itertools
import random
from fractions import Fraction

import oracles
import pytest
from support import close

from purereg import Lasso, LinearRegression, lasso_path


def assert_optimal(X, y, w, alpha, scale, intercept, coefficients):
    """The optimality conditions, in Fractions, with room only for rounding the coefficients."""
    w = [Fraction(v) for v in w or [1] * len(y)]
    exact = [Fraction(c) for c in coefficients]
    rows = [[1, *map(Fraction, row)] for row in X]
    terms = [[c * x for c, x in zip(exact, row) if c] for row in rows]
    residuals = [v * (Fraction(t) - sum(row)) for v, t, row in zip(w, y, terms)]
    sizes = [float(v * sum(map(abs, row))) for v, row in zip(w, terms)]  # these only set the room
    if intercept:
        assert abs(sum(residuals)) <= sum(sizes) * 2e-16
    for column, coefficient in zip(list(zip(*rows))[1:], exact[1:]):
        deviation = float(oracles.variance(column, w)) ** 0.5 if scale else 1
        limit, pull = alpha * sum(w) * (deviation or 1), oracles.dot(column, residuals)
        slack = oracles.dot(map(abs, column), sizes) * 2e-16 + limit * 1e-15
        if coefficient:
            assert abs(pull - (limit if coefficient > 0 else -limit)) <= slack
        else:
            assert abs(pull) <= limit + slack


@pytest.mark.parametrize("seed", range(120))
def test_the_optimality_conditions_hold(seed):
    rng = random.Random(seed)
    rows, features = rng.choice([(20, 4), (25, 12), (5, 12), (4, 40), (3, 3)])
    draw = rng.choice([lambda: rng.gauss(0, 1), lambda: rng.randint(-1, 1)])
    X = [[draw() for _ in range(features)] for _ in range(rows)]
    X[0][0], kind = 2, rng.choice(["tied", "near", "sum", "plain"])
    for row in X:
        twins = {"tied": -row[0], "near": row[0] + rng.gauss(0, 1e-9), "sum": (row[0] + row[1]) / 2}
        row[2] = twins.get(kind, row[2])
    y, w = [row[0] + draw() for row in X], rng.choice([None, [rng.randint(1, 3) for _ in X]])
    scale, intercept = rng.choice([None, "std"]), rng.random() < 0.8
    alphas = [0.5, 1e-12, 0.01, 0.25, 1e-4]
    path = lasso_path(X, y, alphas, scale, w, intercept)
    for alpha, constant, row in zip(alphas, path.intercepts, path.coefs):
        assert_optimal(X, y, w, alpha, scale, intercept, [constant, *row])
    model = Lasso(0.01, scale, intercept).fit(X, y, w)
    assert_optimal(X, y, w, 0.01, scale, intercept, oracles.coefficients(model))


@pytest.mark.parametrize("seed", range(8))
def test_it_is_the_best_of_all_sign_patterns_rounded_once(seed):
    X, y = oracles.plain_problem(seed, 12)
    X, y, alpha = [oracles.expand(row) for row in X], oracles.expand(y), Fraction(seed + 1, 2)
    candidates = []
    for signs in itertools.product((-1, 0, 1), repeat=3):
        used = [0] + [j + 1 for j, sign in enumerate(signs) if sign]
        columns = [[[1, *row][j] for row in X] for j in used]
        A = [[oracles.dot(a, b) for b in columns] for a in columns]
        b = [oracles.dot(c, y) - 12 * alpha * (0, *signs)[j] for c, j in zip(columns, used)]
        solved = dict(zip(used, oracles.eliminate(A, b)))
        candidates.append([solved.get(j, 0) for j in range(4)])

    def objective(w):
        rss = sum((t - oracles.predict(w, row)) ** 2 for row, t in zip(X, y))
        return rss / 24 + alpha * sum(map(abs, w[1:]))

    best = oracles.rounded(min(candidates, key=objective))
    assert oracles.coefficients(Lasso(alpha).fit(X, y)) == best


@pytest.mark.parametrize(("scale", "factor"), [(None, 1), ("std", 1), ("std", 3)])
def test_the_earliest_of_identical_columns_wins(scale, factor):
    rng = random.Random(0)
    X = [[rng.randint(-99, 99) for _ in range(9)] for _ in range(30)]
    y = [sum(row) + rng.random() for row in X]
    doubled = Lasso(0.1, scale).fit([row + [factor * v for v in row] for row in X], y)
    assert doubled.coef_ == close(Lasso(0.1, scale).fit(X, y).coef_ + [0] * 9, 1e-15)


def test_the_ends_of_the_path():
    X, y = oracles.plain_problem(0)
    path = lasso_path(X, y)
    assert not any(path.coefs[0])
    assert any(path.coefs[1])
    assert Lasso(0).fit(X, y).coef_ == LinearRegression().fit(X, y).coef_
