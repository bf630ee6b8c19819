import math
import random
from fractions import Fraction

import oracles
import pytest
from oracles import coefficients, hard_problem, rounded

from purereg import LinearRegression, Ridge, SingularMatrixError, ridge_path
from purereg.exact import Ratio
from purereg.models.fits.predictor import Curve


@pytest.mark.parametrize("seed", range(80))
def test_least_squares_is_the_exact_answer_rounded_once(seed):
    X, y, w = hard_problem(seed)
    intercept, degree = seed % 4 > 0, 1 + (seed % 5 == 0)
    expected = rounded(oracles.ridge(X, y, w, intercept=intercept, degree=degree))
    assert coefficients(LinearRegression(intercept, degree).fit(X, y, w)) == expected


@pytest.mark.parametrize("seed", range(60))
def test_ridge_is_the_exact_answer_rounded_once(seed):
    X, y, w = hard_problem(seed)
    alpha, scale, intercept = (
        10.0 ** (seed % 13 - 8),
        [None, "std", "variance"][seed % 3],
        seed % 4 > 0,
    )
    expected = rounded(oracles.ridge(X, y, w, alpha, scale, intercept))
    assert coefficients(Ridge(alpha, intercept, scale).fit(X, y, w)) == expected


@pytest.mark.parametrize("seed", range(12))
def test_ridge_with_more_features_than_rows(seed):
    rng = random.Random(seed)
    features = rng.choice([8, 32])  # the usual form, and the rows-by-rows form
    X = [[rng.randint(-9, 9) / 4 + 100 * (j == 1) for j in range(features)] for _ in range(5)]
    y, w = [rng.random() for _ in X], rng.choice([None, [1, 0.5, 3, 0, 2]])
    for row in X:
        row[0], row[2] = 1, row[3]
    alpha, scale, intercept = rng.choice([1e-9, 2]), [None, "std", "variance"][seed % 3], seed % 2
    expected = rounded(oracles.ridge(X, y, w, alpha, scale, intercept))
    assert coefficients(Ridge(alpha, bool(intercept), scale).fit(X, y, w)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_order_units_offsets_and_repeats_change_nothing(seed):
    rng = random.Random(seed)
    X, y, _ = hard_problem(seed)
    for model in (LinearRegression(), Ridge(0.3, scale="std")):
        base, predictions = coefficients(model.fit(X, y)), model.predict(X)
        rows = rng.sample(range(len(y)), len(y))
        assert coefficients(model.fit([X[i] for i in rows], [y[i] for i in rows])) == base
        assert model.predict(X) == predictions
        moved = [[Fraction(v) * 1024 + Fraction(10**20, 3) for v in row] for row in X]
        assert model.fit(moved, y).coef_ == [value / 1024 for value in base[1:]]
        repeated = coefficients(model.fit([X[0], *X], [y[0], *y]))
        assert coefficients(model.fit(X, y, [2] + [1] * (len(y) - 1))) == repeated


@pytest.mark.parametrize("seed", range(25))
def test_zeros_and_midpoints_among_many_unknowns(seed):
    rng = random.Random(seed)
    groups = [*range(15), *rng.choices(range(15), k=9)]
    X = [[int(group == j) for j in range(1, 15)] for group in groups]
    y = [rng.choice([0.1, 0.7, rng.random()]) for _ in X]
    assert coefficients(LinearRegression().fit(X, y)) == rounded(oracles.ridge(X, y))


def test_a_perfect_wide_fit_has_exact_zeros_and_no_residual():
    rng = random.Random(0)
    X = [[rng.randint(-99, 99) for _ in range(20)] for _ in range(50)]
    model = LinearRegression().fit(X, [3 + 2 * row[4] for row in X])
    assert coefficients(model) == [3, 0, 0, 0, 0, 2] + [0] * 15
    assert model.summary().rss == 0


@pytest.mark.parametrize("seed", range(60))
def test_predictions_hold_14_digits_at_any_offset(seed):
    rng = random.Random(seed)
    degree, offset = seed % 6 + 1, rng.choice([0, 2020, 1.75e9, -1e12, 1_750_000_000 * 10**9])
    spread = [rng.random() ** rng.choice([1, 2]) * 1000 for _ in range(30)]
    X = [[offset + (int(v) if isinstance(offset, int) else v)] for v in spread]
    y = [rng.choice([0, 1e6]) * (seed % 2) + rng.gauss(0, 1) for _ in X]
    exact = oracles.ridge(X, y, degree=degree)
    for row, value in zip(X, LinearRegression(degree=degree).fit(X, y).predict(X)):
        assert abs(Fraction(value) - oracles.predict(exact, row, degree)) <= 1e-14 * max(
            map(abs, y)
        )


@pytest.mark.parametrize("x_unit", [1e-300, 5e-324, 1, 1e300])
@pytest.mark.parametrize("features", [1, 8])
def test_extreme_magnitudes(x_unit, features):
    rng = random.Random(3)
    X = [[rng.randint(1, 10**4) * x_unit for _ in range(features)] for _ in range(20)]
    y = [rng.randint(1, 10**4) * x_unit for _ in X]
    model, exact = LinearRegression().fit(X, y), oracles.ridge(X, y)
    assert coefficients(model) == rounded(exact)
    assert model.predict(X[:1])[0] == pytest.approx(
        float(oracles.predict(exact, X[0])), rel=1e-14, abs=1e-323
    )
    assert 0 < model.summary().r_squared == model.score(X, y) < 1


def test_a_slope_that_underflows_still_predicts():
    model = LinearRegression().fit([[1e300], [2e300]], [1e-300, 2e-300])
    assert model.coef_ == [0]
    assert model.predict([[1.5e300]]) == [pytest.approx(1.5e-300, rel=1e-14, abs=0)]


def test_a_small_difference_of_large_columns():
    rng = random.Random(4)
    pairs = [(a, a + rng.random() * 1e-3) for a in [rng.uniform(1e6, 1e7) for _ in range(20)]]
    y = [rng.random() for _ in pairs]
    assert coefficients(LinearRegression().fit(pairs, y)) == rounded(oracles.ridge(pairs, y))
    with pytest.raises(SingularMatrixError, match="x2 is collinear with x0, x1"):
        LinearRegression().fit([(a, b, round(b - a, 9)) for a, b in pairs], y)


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("parts", [[7], [2, 5], range(30)])
def test_dependence_among_many_columns_is_named(whole, parts):
    rng = random.Random(5)
    X = [[rng.randint(0, 999) / (1 if whole else 100) for _ in range(40)] for _ in range(90)]
    for row in X:
        row[33] = sum(row[j] for j in parts) * 3
    with pytest.raises(SingularMatrixError, match=f"x33 is collinear with x{parts[0]}"):
        LinearRegression().fit(X, range(90))


def test_powers_are_judged_by_the_rounding_of_their_feature():
    years = [[2000.1 + i] for i in range(25)]
    y = [i % 7 for i in range(25)]
    model = LinearRegression(degree=10).fit(years, y)
    assert coefficients(model) == rounded(oracles.ridge(years, y, degree=10))
    with pytest.raises(SingularMatrixError, match="x1 is collinear with x0"):
        LinearRegression(degree=[2, 1]).fit([[x, x * x] for [x] in years], y)
    with pytest.raises(SingularMatrixError, match="too few distinct values"):
        LinearRegression(degree=2).fit([[0.3], [0.1 + 0.2], [1], [1]], [1, 2, 3, 4])


def test_whole_numbers_carry_no_rounding():
    X = [[10**30 + i, 10**30 + i * i] for i in range(5)]
    assert LinearRegression().fit(X, [i + 2 * i * i for i in range(5)]).coef_ == [1, 2]


def test_constant_columns_and_a_constant_target():
    model = LinearRegression().fit([[1, 1], [1, 2], [1, 4]], [3, 5, 9])
    assert coefficients(model) == [1, 0, 2]
    assert "given 0: x0" in str(model.summary())
    assert coefficients(LinearRegression().fit([[1], [2], [4]], [0.1] * 3)) == [0.1, 0]


def test_the_path_is_ridge_at_each_penalty():
    X, y = oracles.plain_problem(1)
    path = ridge_path(X, y)
    assert len(path.alphas) == 30
    for alpha, intercept, row in zip(path.alphas, path.intercepts, path.coefs):
        assert [intercept, *row] == rounded(oracles.ridge(X, y, alpha=alpha, scale="std"))
    deviations = [float(oracles.variance(column, [1] * 40)) ** 0.5 for column in zip(*X)]
    assert path.scaled_coefs[9] == pytest.approx([w * s for w, s in zip(path.coefs[9], deviations)])


@pytest.mark.parametrize("seed", range(60))
def test_predictions_hold_14_digits_on_unevenly_spaced_x(seed):
    rng = random.Random(seed)
    spacing = rng.choice([lambda i: 10.0**i, lambda i: 2**i, lambda i: rng.random(), float])
    X, degree = [[spacing(i)] for i in range(rng.randint(7, 12))], rng.randint(3, 6)
    y = [rng.gauss(0, 1) for _ in X]
    exact = oracles.ridge(X, y, degree=degree)
    for row, value in zip(X, LinearRegression(degree=degree).fit(X, y).predict(X)):
        assert abs(value - oracles.predict(exact, row, degree)) <= 1e-14 * max(map(abs, y))


def test_a_perfect_wide_fit_in_thirds_is_perfect():
    rng = random.Random(1)
    X = [[3 * rng.randint(-9, 9) for _ in range(8)] for _ in range(20)]
    y = [row[0] // 3 for row in X]
    model = LinearRegression().fit(X, y)
    assert (model.summary().rss, model.summary().aic, model.score(X[:1], y[:1])) == (0, None, 1)


def test_an_offset_of_an_exact_number_is_rounded_once():
    generator = random.Random(0)
    for _ in range(50):
        exponent = generator.randrange(-60, 60)
        centre = Fraction(generator.randrange(-(10**20), 10**20), 1 << 30)
        column = [centre + Fraction(generator.randrange(-999, 999), 86400) for _ in range(5)]
        curve = Curve(Ratio.of(centre), exponent, [1.0])
        expected = [float((x - centre) / Fraction(2) ** exponent) for x in column]
        assert curve.offsets(column) == expected


def test_an_offset_past_the_floats_is_infinite():
    assert Curve(Ratio(0), 0, [1.0]).offsets([-(10**400), Fraction(1, 4)]) == [-math.inf, 0.25]
