"""A local fit follows an edited kernel, and its bound holds against the true weights."""

import math
import random
from fractions import Fraction

import mpmath
import pytest
from support import close

from purereg import DataError, LocalRegression
from purereg.methods import locally_weighted as method
from purereg.methods.local_precision import WEIGHT_BITS, integer_exponentials
from purereg.methods.locally_weighted import locally_weighted

KERNELS = {
    "box": "1 if square < k**2 else 0",
    "box of truths": "square <= k * k",
    "tricube": "max(0, 1 - (math.sqrt(square) / k) ** 3) ** 3",
    "tricube by powers": "(1 - (square**0.5 / k) ** 3) ** 3 if square < k**2 else 0.0",
    "Epanechnikov": "0.75 * max(1 - square / k**2, 0)",
    "math.exp": "math.exp(-square / (2 * k**2))",
    "normal density": "exp(-square / (2 * k**2)) / math.sqrt(2 * math.pi)",
    "cut Gaussian": "exp(-square / (2 * k**2)) if square < k**2 else 0",
    "Laplace": "exp(-math.sqrt(square) / k)",
    "logistic": "1 / (exp(square**0.5 / k) + 2 + exp(-(square**0.5) / k))",
    "halving": "2 ** (-square / k**2)",
    "without a bandwidth": "1 / (1 + square)",
}


@pytest.fixture
def edit_kernel(monkeypatch):
    """Replaces the body of `kernel`, as an edit of the file would."""
    monkeypatch.setenv("PUREREG_PLAIN", "1")
    monkeypatch.setattr(method, "math", math, raising=False)

    def edit(formula):
        monkeypatch.setattr(
            method.kernel, "__code__", eval(f"lambda square, k: {formula}").__code__
        )

    return edit


def weighted_prediction(X, y, weights, query):
    """By mpmath, at its current precision."""
    A = mpmath.matrix(X)
    AtW = mpmath.matrix([[mpmath.mpf(v) * w for v in row] for row, w in zip(X, weights)]).T
    return float(mpmath.fdot(query, mpmath.lu_solve(AtW * A, AtW * mpmath.matrix(y))))


@pytest.mark.parametrize("formula", KERNELS.values(), ids=KERNELS)
def test_the_function_and_the_model_follow_an_edited_kernel(formula, edit_kernel):
    rng = random.Random(0)
    X = [[1, rng.uniform(0, 50)] for _ in range(40)]
    y = [math.sin(x / 5) + rng.gauss(2, 0.1) for _, x in X]
    own = [rng.randint(1, 3) for _ in X]
    names = {"math": math, "exp": math.exp, "k": 6.5}
    weights = [float(eval(formula, dict(names, square=(x - 21) ** 2))) for _, x in X]
    edit_kernel(formula)
    with mpmath.workdps(40):
        expected = weighted_prediction(X, y, weights, [1, 21])
        with_own = weighted_prediction(X, y, [a * b for a, b in zip(weights, own)], [1, 21])
    assert locally_weighted(X, y, [1, 21], 6.5) == close(expected, 1e-12)
    model = LocalRegression(6.5).fit([row[1:] for row in X], y, own)
    assert model.predict([[21]]) == close([with_own], 1e-12)


def test_a_bandwidth_is_chosen_for_an_edited_kernel(edit_kernel):
    edit_kernel(KERNELS["tricube"])
    X = [[i / 3] for i in range(20)]
    model = LocalRegression().fit(X, [math.sin(x) for [x] in X])
    assert model.predict([[1.5]]) == pytest.approx([math.sin(1.5)], abs=0.05)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("0", "too narrow"),
        ("square < 0.1", "too narrow"),
        ("1 - square", "the kernel's weight"),
        ("None", "the kernel's weight"),
    ],
)
def test_a_kernel_that_determines_no_fit_is_refused(formula, message, edit_kernel):
    edit_kernel(formula)
    with pytest.raises(DataError, match=message):
        locally_weighted([[1, 1], [1, 2], [1, 4]], [2, 3, 5], [1, 1.25], 1)


@pytest.mark.parametrize("bits", WEIGHT_BITS[:5])
def test_rounded_weights_are_as_near_as_the_bound_assumes(bits):
    rng = random.Random(bits)
    falls = [0, 1] + [rng.randrange(bits * 10**6 // 2**i) for i in range(12)]
    powers, drift_bits = integer_exponentials(falls, 10**6, bits)
    with mpmath.workprec(bits + 64):
        for fall, power in zip(falls, powers):
            truth = mpmath.ldexp(mpmath.exp(mpmath.mpf(-fall) / 10**6), bits)
            drift = mpmath.ldexp(power, -drift_bits) if drift_bits < bits else 0
            assert -drift <= truth - power <= 3 + drift


def chain(columns, link, far):
    """Each row's lever on the next is `link`, so a far row of almost no weight can still pull."""
    X = [[(j == i) - link * (j == i + 1) for j in range(columns)] for i in range(columns)]
    first = [1] + [0] * (columns - 1)
    return [*X, [far, *first[1:]]], [*first, 0], first


def long_levers(rng):
    link = rng.choice([30, 1000, 10**6])
    return (*chain(rng.randint(6, 17), link, link * rng.choice([15, 30, 100])), link)


def nearly_equal_weights(rng):
    """Equal weights give no slope, and the query is far enough to show the slightest."""
    distance = 10 ** rng.randint(9, 14)
    X = [[1, x] for x in (-2, -1, 0, 1, 2)]
    k = distance * 10 ** rng.randint(0, 4)
    return X, [9, 1, rng.random(), 1, 9], [1, distance], k


def tiers(rng):
    """Replicated rows in clusters, each of which decides only what the nearer ones leave open."""
    points = [[1, *[rng.randint(-9, 9) * 2**i for _ in range(3)]] for i in range(6)]
    X = points * 2
    return X, [rng.gauss(0, 1) for _ in X], [1, rng.random(), 0, 0], rng.choice([1, 2, 5])


def cancelling(rng):
    X = [[1, rng.random()] for _ in range(8)]
    y = [rng.gauss(0, 1) for _ in X]
    level = true_prediction(X, y, [1, 0.5], 0.3) - 1e-11
    return X, [value - level for value in y], [1, 0.5], 0.3


def true_prediction(X, y, query, k):
    squares = [sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(row, query)) for row in X]
    falls = [(square - min(squares)) / (2 * Fraction(k) ** 2) for square in squares]
    with mpmath.workprec(min(2 * int(max(falls)), 16000) + 1500):
        weights = [mpmath.exp(-mpmath.mpf(fall.numerator) / fall.denominator) for fall in falls]
        return weighted_prediction(X, y, weights, query)


def assert_every_route_predicts(expected, X, y, query, k, both):
    assert locally_weighted(X, y, query, k) == close(expected, 2e-10)
    # Copies of every row leave the fit as it is, and are enough for the accelerators to take it.
    copies = 32 // len(X) + 1
    model = LocalRegression(k, fit_intercept=False)
    for predictions in both(lambda: model.fit(X * copies, y * copies).predict([query])):
        assert predictions == close([expected], 2e-10)


def test_a_far_row_is_not_given_more_weight_than_it_has(both):
    assert_every_route_predicts(1.0, *chain(17, 1000, 10**5), 1000, both)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("problem", [long_levers, nearly_equal_weights, tiers, cancelling])
def test_hostile_problems_agree_with_mpmath(problem, seed, both):
    arguments = problem(random.Random(seed))
    assert_every_route_predicts(true_prediction(*arguments), *arguments, both)


@pytest.mark.parametrize("copies", [0, 1], ids=["independent", "one repeated"])
@pytest.mark.parametrize("rows", [12, 40])
def test_a_vanishing_bandwidth_gives_the_plane_through_the_nearest_rows(rows, copies, both):
    rng = random.Random(rows)
    query = [1, 0.5, 0.5, 0.5]
    X = [[1, rng.random(), rng.random(), rng.random()] for _ in range(rows)]
    X.sort(key=lambda row: math.dist(row, query))
    X = X[:copies] + X
    y = [rng.random() for _ in X]
    with mpmath.workdps(40):
        expected = weighted_prediction(X[: 4 + copies], y[: 4 + copies], [1] * 5, query)
    assert locally_weighted(X, y, query, 1e-7) == close(expected, 2e-10)
    model = LocalRegression(1e-7, fit_intercept=False)
    assert both(lambda: model.fit(X, y).predict([query])[0]) == close((expected,) * 2, 2e-10)
