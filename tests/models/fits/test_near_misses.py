"""Problems on which an answer that is nearly right is wrong. Only the manual's names are used."""

import math
import random
from fractions import Fraction

import oracles
import pytest
from oracles import coefficients, dot, rounded
from support import close

from purereg import ForwardStagewise, LinearRegression, LocalRegression, Ridge

ULP = Fraction(1, 2**52)  # the gap between floats from 1 to 2


def beside_a_midpoint(side, distance):
    """A number just above or below a midpoint whose tie would go the other way, and its float."""
    if side == "above":
        return 1 + ULP / 2 + distance, float(1 + ULP)
    return 1 + 3 * ULP / 2 - distance, float(1 + ULP)


def whole_problem(rows, features):
    rng = random.Random(features)
    X = [[rng.randint(-9, 9) for _ in range(features)] for _ in range(rows)]
    return X, [rng.randint(-99, 99) for _ in X]


@pytest.mark.parametrize("scale", [None, "std", "variance"])
@pytest.mark.parametrize("seed", range(3))
def test_stagewise_keeps_its_best_point_and_not_its_last(seed, scale):
    X, y = oracles.plain_problem(seed, 15)
    power = {None: 0, "std": 0.5, "variance": 1}[scale]
    divisors = [float(oracles.variance(column, [1] * len(y))) ** power for column in zip(*X)]
    means = [sum(column) / len(y) for column in zip(*X)]

    def in_data_units(scaled):
        slopes = [w / divisor for w, divisor in zip(scaled, divisors)]
        return [sum(y) / len(y) - dot(means, slopes), *slopes]

    def rss(point):
        return sum((t - oracles.predict(point, row)) ** 2 for row, t in zip(X, y))

    excess = []
    for n_steps in (120, 121):  # the path ends by oscillating, so one of these ends off the best
        model = ForwardStagewise(0.5, n_steps, scale).fit(X, y)
        points = [in_data_units(scaled) for scaled in model.path_]
        best = min(points, key=rss)
        assert coefficients(model) == close(best)
        assert model.predict(X) == close([oracles.predict(best, row) for row in X])
        excess.append(rss(points[-1]) / rss(best))
    assert max(excess) > 1.001


def test_stagewise_stays_at_zero_when_every_step_is_worse():
    X, y = [[0], [1], [2]], [1, 2, 3]
    model = ForwardStagewise(step=10, n_steps=3, scale=None).fit(X, y)
    assert model.path_ == [[10], [0], [10]]
    assert coefficients(model) == [2, 0]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("features", [1, 2, 3])
def test_rows_of_tiny_weight_that_decide_a_local_fit_count_in_full(features, intercept):
    """One row is near the query, and the rest lie about 1 away. Those alone decide the slopes.

    Their weights go from 2⁻²⁰ to 2⁻³⁰⁰, so wherever weights are cut off, some lie just above it.
    """
    rng = random.Random(features)
    X = [[0.0] * features]
    for _ in range(4 * features + 2):
        direction = [rng.gauss(0, 1) for _ in range(features)]
        stretch = rng.uniform(1, 1.01) / math.hypot(*direction)
        X.append([v * stretch for v in direction])
    y, query = [0.0] + [rng.gauss(0, 1) for _ in X[1:]], [0.002] * features
    for halvings in range(20, 301, 4):
        k = (2 * halvings * math.log(2)) ** -0.5
        expected = oracles.local(X, y, query, k, intercept, digits=200)
        assert LocalRegression(k, intercept).fit(X, y).predict([query]) == close([expected])


@pytest.mark.parametrize("scale", [None, "std"])
@pytest.mark.accelerated
def test_wide_ridge_rounds_a_coefficient_beside_a_midpoint(scale):
    X, y = whole_problem(4, 32)
    exact = oracles.ridge(X, y, alpha=3, scale=scale)
    for side in ("above", "below"):
        for distance in (Fraction(1, 3**100), Fraction(1, 3**400), Fraction(1, 3**1500)):
            target, nearest = beside_a_midpoint(side, distance)
            factor = target / exact[5]  # the coefficients are proportional to y
            model = Ridge(3, scale=scale).fit(X, [factor * value for value in y])
            assert model.coef_[4] == nearest
            assert coefficients(model) == rounded(factor * w for w in exact)


@pytest.mark.parametrize("scale", [None, "std"])
@pytest.mark.accelerated
def test_wide_ridge_tells_a_tiny_coefficient_from_zero(scale):
    X, y = whole_problem(4, 32)
    other = [1, 0, 0, 0]
    first, second = (oracles.ridge(X, target, alpha=3, scale=scale) for target in (y, other))
    for tiny in (0, Fraction(1, 10**30), Fraction(1, 10**60), Fraction(-1, 10**200)):
        factor = (tiny - first[5]) / second[5]  # the coefficients are linear in y
        model = Ridge(3, scale=scale).fit(X, [a + factor * b for a, b in zip(y, other)])
        assert model.coef_[4] == float(tiny)
        assert coefficients(model) == rounded(a + factor * b for a, b in zip(first, second))


@pytest.mark.parametrize("alpha", [0, 3])
@pytest.mark.parametrize("features", [8, 16])
@pytest.mark.accelerated
def test_a_coefficient_extremely_near_a_midpoint_is_not_a_tie(features, alpha):
    """At 3⁻²⁰⁰⁰ it is far nearer than any two floats are, and still has a nearest float."""
    X, y = whole_problem(features + 6, features)
    exact = oracles.ridge(X, y, alpha=alpha)
    for side in ("above", "below"):
        for distance in (Fraction(1, 3**200), Fraction(1, 3**2000)):
            target, nearest = beside_a_midpoint(side, distance)
            factor = target / exact[5]  # the coefficients are proportional to y
            model = Ridge(alpha) if alpha else LinearRegression()
            model.fit(X, [factor * value for value in y])
            assert model.coef_[4] == nearest
            assert coefficients(model) == rounded(factor * w for w in exact)
