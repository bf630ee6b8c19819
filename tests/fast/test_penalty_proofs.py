"""The accelerators for ridge and the lasso, called with numbers.

Each proof is handed bad guesses, which it must decline, and its own job, which it must do unaided.
"""

import random
from fractions import Fraction

import oracles
import pytest
from support import close

from purereg.exact import Ratio, over_one_denominator
from purereg.fast import quick_lasso, ridge_errors, solving
from purereg.fast.lasso_search import RefiningSearch
from purereg.fast.lasso_signs import FloatSearch
from purereg.fast.standardised import Standardised, centres_of
from purereg.fast.wide_ridge import WideRidge
from purereg.methods.active_set import ActiveSetMethod, first_of_the_greatest
from purereg.methods.lasso import solve_lasso

ZERO = Ratio(0)
ONE = Ratio(1)


def fraction(value):
    return Fraction(value.numerator, value.denominator)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def whole_problem(seed, rows, features):
    rng = random.Random(seed)
    X = [[rng.randint(-99, 199) * 7**j for j in range(features)] for _ in range(rows)]
    return X, [5 * row[0] - row[1] + rng.randint(0, 300) for row in X]


def entry_of(X, y, weights=None):
    """entry(i, j) for the columns 1, X and y."""
    rows = [[1, *row, target] for row, target in zip(X, y)]
    return lambda i, j: dot(weights or [1] * len(y), [row[i] * row[j] for row in rows])


def mean_square(w, X, y):
    return sum((target - dot(w, [1, *row])) ** 2 for row, target in zip(X, y)) / len(y)


def standardised(X, y, bits):
    """The mean products themselves, with no centre and no scale."""
    columns = [*range(1, len(X[0]) + 1), -1]
    return Standardised(entry_of(X, y), columns, [ZERO] * len(columns), [ONE] * len(columns), bits)


@pytest.mark.parametrize("intercept", [True, False])
def test_standardised_products_are_the_exact_ones_rounded_down(intercept):
    X, y = whole_problem(0, 9, 3)
    centres = centres_of(entry_of(X[:4], y[:4], [1, 2, 3, 1]), [1, 3, -1], intercept)
    scales = [2, 5, 3]
    T = Standardised(entry_of(X, y), [1, 3, -1], centres, [Ratio(s * s) for s in scales], 40)
    columns = []
    for column, scale in zip([[row[0] for row in X], [row[2] for row in X], y], scales):
        centre = Fraction(dot([1, 2, 3, 1], column), 7) * intercept
        columns.append([(value - centre) / scale for value in column])
    exact = [[dot(a, b) / 9 * 2**40 for b in columns] for a in columns]
    for i, row in enumerate(exact):
        found = T.packed.combination([0] * i + [1])
        assert all(0 <= true - entry <= 1 for true, entry in zip(row, found))
    assert 0 <= T.trace - sum(row[i] for i, row in enumerate(exact)) <= 3


def test_a_test_error_is_given_only_if_the_distance_cannot_move_its_tenth_digit():
    """Nearly all of the trace lies along x, and the residuals do too: the worst case."""
    X = [[1000], [-3000]]
    y = [1, -3]
    T = standardised(X, y, 80)
    given = []
    for bits in range(80):
        error = T.test_error([1 << 80, -1 << 80], 1 << bits)
        if error is not None:
            assert float(error) == close(
                mean_square([0, 1 + Fraction(2**bits, 2**80)], X, y), 1e-10
            )
            given.append(bits)
    assert given == list(range(45))


def test_a_test_error_that_the_rounding_of_the_sums_could_move_is_declined():
    X = [[1], [2], [4]]
    y = [1, 2, 5]
    errors = {bits: standardised(X, y, bits) for bits in range(20, 60)}
    errors = {bits: T.test_error([1 << bits, -1 << bits], 0) for bits, T in errors.items()}
    given = {bits: float(error) for bits, error in errors.items() if error is not None}
    assert list(given) == list(range(39, 60))
    assert list(given.values()) == close([1 / 3] * 21, 1e-10)


def test_a_test_error_that_the_rounding_of_the_scales_could_move_is_declined():
    for gap, is_given in ((80, True), (90, False)):
        T = standardised([[1 << gap]], [(1 << gap) + 1], 300)
        assert (T.test_error([1 << 300, -1 << 300], 0) is not None) == is_given


def test_coefficients_too_large_for_the_slots_are_declined():
    T = standardised([[255], [255]], [1, 2], 100)
    assert T.test_error([1 << 120, -1 << 100], 0) is None
    assert ridge_errors.proved_error(T, T, 1 << 100, [1 << 140]) is None
    w = 2**20 - 2
    error = T.test_error([w << 100, -1 << 100], 0)
    assert float(error) == close(mean_square([0, w], [[255], [255]], [1, 2]), 1e-10)


@pytest.mark.parametrize("side", [1, -1])
def test_a_ridge_guess_is_taken_only_if_its_residual_shows_it_near(side):
    """The training rows say nothing of the second column, so only the penalty shows its error."""
    M = standardised([[1, 0]], [3], 90)
    X = [[1, 1000]]
    T = standardised(X, [5], 90)
    shift = Fraction(1, 1024)
    exact = 3 / (1 + shift)
    given = []
    for bits in range(90):
        error = ridge_errors.proved_error(M, T, 1 << 80, [int(exact * 2**90), side << bits])
        if error is not None:
            assert float(error) == close(mean_square([0, exact, 0], X, [5]), 1e-10)
            given.append(bits)
    assert given == list(range(47))


def test_a_ridge_guess_allows_for_the_rounding_of_the_training_sums():
    """M = 1/3 is cut to 50 bits, and w solves the equation as it was cut."""
    M = standardised([[1, 0], [0, 0], [0, 0]], [1, 0, 0], 50)
    T = standardised([[1, 0]], [5], 50)
    third = (1 << 50) // 3
    for shift, is_given in ((1 << 20, False), (1 << 45, True)):
        w = [(third << 50) // (third + shift), 0]
        assert (ridge_errors.proved_error(M, T, shift, w) is not None) == is_given


def singular_problem(kind):
    rng = random.Random(kind)
    if kind == "indicators":  # they add up to the intercept, and some are absent from a split
        X = [[int(j == level) for j in range(12)] for level in rng.choices(range(12), k=18)]
    else:
        X = [[int(rng.gauss(1e9, 1e3)) for _ in range(10)] for _ in range(8)]
    X += X[:3] * (kind == "repeated rows")
    return X, [row[0] + (kind != "perfect") * rng.randint(-999, 999) for row in X]


@pytest.mark.parametrize("kind", ["indicators", "wide", "repeated rows", "perfect"])
def test_ridge_needs_no_solve_for_singular_sums_and_tiny_penalties(kind):
    X, y = singular_problem(kind)
    weights = [1 + i % 2 for i in range(len(y) - 3)]
    intercept = kind != "wide"
    columns = list(range(1, len(X[0]) + 1))
    squares = [oracles.variance(list(map(Fraction, c)), weights) or 1 for c in zip(*X[3:])]
    alphas = [Fraction(1, 10**12), Fraction(1, 10**5), 1, 10**8]
    errors = ridge_errors.ridge_errors(
        [Ratio.of(alpha) for alpha in alphas] + [Ratio(1, 1 << 400)],
        entry_of(X[3:], y[3:], weights),
        entry_of(X[:3], y[:3]),
        columns,
        intercept,
        [Ratio.of(square) for square in squares],
        Ratio(sum(weights)),
    )
    assert errors.pop() is None
    for alpha, error in zip(alphas, errors):
        w = oracles.ridge(X[3:], y[3:], weights, alpha, "std", intercept)
        assert float(error) == close(float(mean_square(w, X[:3], y[:3])), 1e-10)


@pytest.mark.parametrize("unit", [0, 10**200])
def test_ridge_errors_for_a_column_of_zeros_and_for_a_huge_one(unit):
    X = [[unit], [2 * unit], [4 * unit]]
    y = [1, 3, 4]
    alpha = unit * unit + 1
    entry = entry_of(X, y)
    (error,) = ridge_errors.ridge_errors([Ratio(alpha)], entry, entry, [1], False, [ONE], Ratio(3))
    w = oracles.ridge(X, y, None, alpha, None, False)
    assert float(error) == close(float(mean_square(w, X, y)), 1e-10)


def test_a_nearly_perfect_ridge_fit_gets_more_bits():
    X, _ = whole_problem(3, 9, 3)
    y = [sum(row) for row in X]
    alpha = Fraction(1, 10**6)
    train = entry_of(X[3:], y[3:])
    test = entry_of(X[:3], y[:3])
    (error,) = ridge_errors.ridge_errors(
        [Ratio.of(alpha)], train, test, [1, 2, 3], True, [ONE] * 3, Ratio(6)
    )
    w = oracles.ridge(X[3:], y[3:], None, alpha)
    assert float(error) == close(float(mean_square(w, X[:3], y[:3])), 1e-10)


def wide_ridge(seed, intercept):
    """The accelerator, and the exact coefficients for α = 2/3. One of them is exactly 0."""
    X, y = whole_problem(seed, 4, 7)
    X = [[*row, 0] for row in X]
    units = [1, 2, 8, 1, 4, 1, 2, 1, 16]
    columns = [*map(list, zip(*X)), y]
    quick = WideRidge(columns, units, [1, 5, 2, 3], 4, intercept, [ONE] * 8)
    *X, y = [[Fraction(value, unit) for value in c] for c, unit in zip(columns, units)]
    weights = [Fraction(weight, 4) for weight in [1, 5, 2, 3]]
    return quick, oracles.ridge(list(zip(*X)), y, weights, Fraction(2, 3), None, intercept)


@pytest.mark.parametrize("intercept", [True, False])
def test_wide_ridge_gives_the_exact_coefficients_rounded(intercept):
    quick, exact = wide_ridge(0, intercept)
    assert [float(w) for w in quick.solve(Ratio(2, 3))] == oracles.rounded(exact)


def test_wide_ridge_takes_an_exact_guess_and_no_bad_one():
    quick, exact = wide_ridge(1, True)
    alpha = Ratio(2, 3)
    slopes = [w * quick.factors[-1] / factor for w, factor in zip(exact[1:], quick.factors)]
    v, denominator = over_one_denominator(slopes)
    v = [value << 200 for value in v]
    denominator <<= 200
    assert quick.margins(v, denominator, alpha) == [0] * 8
    assert [float(w) for w in quick.proved(v, denominator, alpha, 128)] == oracles.rounded(exact)
    for j in range(8):
        bad = [value + (i == j) * (denominator >> 70) for i, value in enumerate(v)]
        assert quick.proved(bad, denominator, alpha, 128) is None


@pytest.mark.parametrize("seed", range(40))
def test_the_margins_of_wide_ridge_hold_where_the_rows_say_nothing(seed):
    """Then the residual is just −Pv, and every v is wrong by all of itself."""
    rng = random.Random(seed)
    squares = [Ratio(rng.randint(1, 999), rng.randint(1, 999)) for _ in range(3)]
    quick = WideRidge([[0], [0], [0], [1]], [1] * 4, [1], 1, False, squares)
    v = [rng.randrange(1 << 20, 1 << 21), 0, 0]
    margin = quick.margins(v, 1, Ratio(rng.randint(1, 999), rng.randint(1, 999)))[0]
    assert v[0] < margin < 64 * v[0]


def test_wide_ridge_allows_for_the_slopes_errors_in_the_intercept():
    """The slope is 1/3 and the intercept is 1, a small difference of two large numbers."""
    quick = WideRidge(
        [[3 * 2**60 - 1, 3 * 2**60 + 1], [2**60, 2**60 + 2]], [1, 1], [1, 1], 1, True, [ONE]
    )
    assert [float(w) for w in quick.solve(Ratio(4))] == [1, 1 / 3]
    assert quick.proved([(1 << 80) // 3], 1 << 80, Ratio(4), 128) is None


def float_search(ZtZ, Zty):
    return FloatSearch(lambda j: ZtZ[j], Zty, lambda j: [])


def test_the_float_search_admits_and_releases_columns():
    """The last column is nearly the sum of the others. It enters first, and later changes sign."""
    ZtZ = [[1.0, 0.0, 0.625], [0.0, 1.0, 0.625], [0.625, 0.625, 1.0]]
    Zty = [1.0, 0.9, 1.125]
    search = float_search(ZtZ, Zty)
    seen = []
    for limit in (2, 1.05, 0.5, 0.2, 0.01, 1.05):
        exact = solve_lasso(ZtZ, Zty, [Ratio.of(limit)] * 3, [ZERO] * 3)
        room = search.descend([limit] * 3)
        assert dict(zip(search.active, search.w)) == {
            j: close(float(w), 1e-12) for j, w in enumerate(exact) if w
        }
        outside = [abs(Zty[j] - float(dot(exact, ZtZ[j]))) for j in range(3) if not exact[j]]
        assert room == close(1 - max([0, *outside]) / limit)
        assert search.distance([limit] * 3, room) < 1e-14
        seen.append([w.sign() for w in exact])
    assert seen[1:5] == [[0, 0, 1], [1, 1, 1], [1, 1, 0], [1, 1, -1]]


def test_the_float_search_exchanges_dependent_columns_and_gives_up_on_a_penalty_of_zero():
    search = float_search([[1.0, 0.5], [0.5, 0.25 + 1e-12]], [1.0, 0.5])
    assert search.descend([0.0, 0.0]) == 0
    assert search.descend([0.5, 0.25 - 1e-3]) > 0
    search = float_search([[1.0, 0.5], [0.5, 0.25 + 1e-12]], [1.0, 0.5])
    assert search.descend([0.5, 0.5]) > 0
    assert search.descend([0.5, 0.1]) == pytest.approx(1 - (1 - 0.5 * 1.6) / 0.5)
    assert (search.active, search.w) == ([1], pytest.approx([(0.5 - 0.1) / 0.25]))


@pytest.mark.parametrize("gap", [0, 2**-53, 2**-51])
def test_a_column_within_rounding_of_its_penalty_leaves_the_optimum_in_doubt(gap):
    search = float_search([[1.0, 0.0], [0.0, 1.0]], [1.0, 0.5 - gap])
    assert search.distance([0.5, 0.5], search.descend([0.5, 0.5])) is None


def test_a_wrong_float_fit_has_a_distance_to_match_or_is_declined():
    """Columns 0 and 1 are nearly the same, so an error along (1, −1) hardly shows."""
    ZtZ = [[1.0, 0.99, 0.0], [0.99, 1.0, 0.0], [0.0, 0.0, 1.0]]
    lambdas = [0.5, 0.5, 0.5]
    search = float_search(ZtZ, [1.0, 1.0, 0.49])
    room = search.descend(lambdas)
    best = search.w
    search.w = [best[0] + 1e-3, best[1] - 1e-3]
    assert 1e-3 <= search.distance(lambdas, room) < 1.1e-3
    # The third column has 0.01 to spare. Two errors of 3e-3, each times up to 2, could use that up.
    search.w = [best[0] + 3e-3, best[1] - 3e-3]
    assert search.distance(lambdas, room) is None


def test_a_float_fit_that_seems_exact_still_has_the_distance_of_a_rounding():
    search = float_search([[1.0]], [3.5])
    assert search.distance([0.5], search.descend([0.5])) == 4 * 2.0**-52


def lasso_of(X, y, intercept=False, scales=None):
    entry = entry_of(X, y)
    columns = [*range(1, len(X[0]) + 1), -1]
    n = len(y)
    sums = [entry(0, j) * intercept for j in columns]
    *ZtZ, Zty = [
        [n * entry(i, j) - a * b for j, b in zip(columns, sums)] for i, a in zip(columns, sums)
    ]
    ZtZ = [row[:-1] for row in ZtZ]
    squares = [row[j] for j, row in enumerate(ZtZ)]
    scales = [Ratio(n * n * scale) for scale in scales or [1] * len(ZtZ)]
    return quick_lasso.QuickLasso(ZtZ, Zty[:-1], squares, Zty[-1], scales, n - intercept)


def plain_path(quick, alphas):
    w = [ZERO] * len(quick.Zty)
    for alpha in alphas:
        w = solve_lasso(quick.ZtZ, quick.Zty, [alpha * scale for scale in quick.scales], w)
        yield w


@pytest.mark.parametrize("intercept", [True, False])
def test_the_lasso_takes_one_solve_for_each_penalty_and_none_for_a_test_error(
    intercept, monkeypatch
):
    X, y = whole_problem(2, 16, 6)
    scales = [7**j for j in range(6)]
    alphas = [Ratio(10**6), Ratio(9999), Ratio(500), Ratio(40, 3), Ratio(1, 9)]
    quick = lasso_of(X[4:], y[4:], intercept, scales)
    exact = list(plain_path(quick, alphas))
    train = entry_of(X[4:], y[4:])
    errors = quick.test_errors(alphas, train, entry_of(X[:4], y[:4]), [1, 2, 3, 4, 5, 6], intercept)
    for w, error in zip(exact, errors):
        w = list(map(fraction, w))
        constant = intercept * sum(t - dot(w, row) for row, t in zip(X[4:], y[4:])) / 12
        assert float(error) == close(float(mean_square([constant, *w], X[:4], y[:4])), 1e-10)
    solves = []
    solve = RefiningSearch.solve
    monkeypatch.setattr(RefiningSearch, "solve", lambda *a: solves.append(1) or solve(*a))
    monkeypatch.setattr(quick_lasso, "solve_lasso", None)
    monkeypatch.setattr(solving, "SMALL_WORK", 0)
    for alpha, w in zip(alphas, exact):
        assert list(map(float, quick.solve(alpha))) == list(map(float, w))
    assert len(solves) == 4  # the first penalty keeps every coefficient 0
    assert list(map(float, quick.guess(alphas[2]))) == close(list(map(float, exact[2])), 1e-9)


def test_a_tied_penalty_has_no_test_error_and_nor_has_the_one_before():
    """The last column is the mean of the two before it, and the three enter at α = 2/3."""
    X = [[1, 0, 0, 0], [0, 2, 0, 1], [0, 0, 2, 1]]
    y = [8, 1, 1]
    entry = entry_of(X, y)
    alphas = [Ratio(9), Ratio(2), Ratio(1), Ratio(1, 3)]
    errors = lasso_of(X, y).test_errors(alphas, entry, entry, [1, 2, 3, 4], False)
    assert [error and float(error) for error in errors] == [close(22), close(38 / 3), None, None]
    assert lasso_of(X, y).test_errors([ONE, ZERO], entry, entry, [1, 2, 3, 4], False) == [None] * 2


@pytest.mark.parametrize("seed", range(60))
def test_the_lasso_ends_where_the_reference_does_among_several_optima(seed, monkeypatch):
    monkeypatch.setattr(solving, "SMALL_WORK", 0)  # so that refinement does the solving
    rng = random.Random(seed)
    size = rng.randint(5, 9)
    X = [[rng.randint(-(seed % 2), 1) for _ in range(size)] for _ in range(rng.randint(4, 6))]
    X[0] = [1] * size
    quick = lasso_of(X, [rng.randint(0, 6) for _ in X])
    alphas = [Ratio(1, 2 ** rng.randint(0, 7)) for _ in range(4)]
    for alpha, w in zip(alphas, plain_path(quick, alphas)):
        assert list(map(float, quick.solve(alpha))) == list(map(float, w))


def test_a_guess_at_another_optimum_is_not_taken(monkeypatch):
    """Column 2 is the mean of the others, so it fits as they do, and at the same penalty."""
    quick = lasso_of([[2, 0, 1], [0, 2, 1]], [7, 4])
    monkeypatch.setattr(quick, "guess", lambda _: [Ratio(3, 2), ZERO, Ratio(5, 2)])
    assert quick.solve(Ratio(3, 2)) == [Ratio(11, 4), Ratio(5, 4), 0]


def test_the_reference_takes_over_from_the_exact_optimum_before(monkeypatch):
    monkeypatch.setattr(solving, "SMALL_WORK", 0)
    quick = lasso_of(*whole_problem(5, 9, 5))
    alphas = [ONE, Ratio(1, 2)]
    first, second = plain_path(quick, alphas)
    assert quick.solve(alphas[0]) != first  # it only rounds alike
    starts = []
    monkeypatch.setattr(RefiningSearch, "attempt", lambda *_: None)
    monkeypatch.setattr(
        quick_lasso, "solve_lasso", lambda *a: starts.append(a[-1]) or solve_lasso(*a)
    )
    assert quick.solve(alphas[1]) == second
    assert starts[-1] == first


def search_of(X, y, lambdas):
    columns = list(zip(*X))
    XtX = [[dot(a, b) for b in columns] for a in columns]
    squares = [dot(a, a) for a in columns]
    lambdas = [Ratio.of(limit) for limit in lambdas]
    return RefiningSearch(XtX, [dot(a, y) for a in columns], lambdas, squares, dot(y, y))


def test_one_of_several_optima_is_given_only_from_the_references_start():
    """Column 2 is the mean of the others, so it fits as they do, and at the same penalty."""
    search = search_of([[2, 0, 1], [0, 2, 1]], [7, 4], [3, 3, 3])
    other = [Ratio(3, 2), ZERO, Ratio(5, 2)]
    assert search.optimum(other) == other
    assert search.attempt(other, False, None) is None
    assert search.attempt([ZERO] * 3, True, None) == [Ratio(11, 4), Ratio(5, 4), 0]


@pytest.mark.parametrize(
    ("row", "lambdas", "start", "is_given"),
    [
        ([1, 1], [1, 1], [1, 0], True),
        ([1, -3], [1, 3], [1, 0], True),
        ([1, 1], [1, 1], [0, 1], False),
        ([1, 1], [1, 1 + Fraction(1, 2**90)], [1, 0], False),
        ([1, 1], [1, 1 + Fraction(1, 2**60)], [1, 0], True),
    ],
)
def test_a_tie_with_a_later_copy_is_the_only_one_that_needs_no_path(row, lambdas, start, is_given):
    w = search_of([row], [5], lambdas).attempt(list(map(Ratio, start)), False, None)
    assert w == ([4, 0] if is_given else None)


def test_a_tied_column_that_is_like_a_copy_in_only_one_product_is_declined():
    assert search_of([[1, 1], [0, 1]], [5, 0], [1, 1]).attempt([ONE, ZERO], False, None) is None
    assert search_of([[1, 0], [0, 1]], [5, 1], [1, 1]).attempt([ONE, ZERO], False, None) is None


def test_a_coefficient_that_the_slack_would_leave_at_zero_is_declined():
    search = search_of([[1 << 30]], [1], [2**30 * (1 - Fraction(1, 2**85))])
    assert search.attempt([ZERO], True, None) == [0]
    assert search.attempt([ONE], False, None) is None
    assert search_of([[1 << 30]], [1], [2**30 - 1]).attempt([ONE], False, None) == [Ratio(1, 2**60)]


@pytest.mark.parametrize(
    ("shares", "entering", "is_sure"),
    [
        ([2, 2], 0, False),  # an error could put the first just under 2, and the second at it
        ([Fraction(7, 3), Fraction(7, 3)], 0, True),
        ([2 - Fraction(1, 2**85), 2 + Fraction(1, 2**50)], 1, False),
        ([2, 3], 1, True),
        ([1, 0], None, True),
        ([1 + Fraction(1, 2**80), 0], None, False),
    ],
)
def test_a_close_choice_of_a_column_to_enter_leaves_the_path(shares, entering, is_sure):
    search = search_of([[1, 0], [0, 1]], [1, 1], [1, 1])
    search.is_on_path = True
    assert search.entering_column([-Ratio.of(share) for share in shares], [0, 0]) == entering
    assert search.is_on_path == is_sure


@pytest.mark.parametrize(
    ("w", "direction", "is_sure"),
    [
        ([1, 2], [-1, -1], True),
        ([1, 1], [-1, -1], False),
        ([1, 1 + Fraction(1, 2**85)], [-1, -1], False),
        ([1, 1 + Fraction(1, 2**80)], [-1, -1], True),
        # A slow coefficient leaves the length of the walk in doubt.
        ([Fraction(1, 2**50), 1 + Fraction(1, 2**40)], [-Fraction(1, 2**50), -1], False),
        ([Fraction(1, 2**40), 1 + Fraction(1, 2**40)], [-Fraction(1, 2**40), -1], True),
    ],
)
def test_a_close_choice_of_a_column_to_leave_leaves_the_path(w, direction, is_sure):
    search = search_of([[1 << 50, 0], [0, 1 << 9]], [1 << 20, 0], [1, 1])
    search.is_on_path = True
    units = [Ratio(1, 1 << 30), Ratio(1 << 11)]
    w, direction = ([u * value for u, value in zip(units, vector)] for vector in (w, direction))
    assert search.walk_to_first_zero(w, direction, [1, 1])[0] == 0
    assert search.is_on_path == is_sure


def test_columns_that_are_taken_to_cancel_without_proof_leave_the_path():
    search = search_of([[1, 0], [0, 1]], [5, 5], [1, 1])
    for rank in (None, 2, 1):
        assert search.attempt([ONE, ONE], True, rank) == [4, 4]
        assert search.is_on_path == (rank != 1)


def test_refinement_leaves_the_products_right_beside_a_tiny_penalty(monkeypatch):
    monkeypatch.setattr(solving, "SMALL_WORK", 0)
    X, y = whole_problem(4, 9, 5)
    limit = Fraction(1, 3 * 2**200)
    search = search_of(X, [target << 150 for target in y], [limit] * 5)
    w = list(map(fraction, search.attempt([ZERO] * 5, True, None)))
    for row, product in zip(search.XtX, search.Xty):
        assert abs(abs(product - dot(row, w)) / limit - 1) < 2.0**-82


def test_the_references_rule_for_ties():
    hair = Ratio(1, 1 << 41)
    assert first_of_the_greatest({}) is None
    assert first_of_the_greatest({3: ONE + Ratio(1, 1 << 80)}) is None
    assert first_of_the_greatest({3: ONE + Ratio(1, 1 << 79), 1: ONE}) == 3
    assert first_of_the_greatest({5: hair + 2, 3: Ratio(2), 1: Ratio(3, 2)}) == 3
    assert first_of_the_greatest({5: hair * 2 + 2, 3: Ratio(2)}) == 5


def test_the_reference_walks_along_columns_that_cancel_the_way_that_the_penalty_falls():
    method = ActiveSetMethod([], [], [Ratio(1, 2), Ratio(9), Ratio(1, 4)])
    assert method.downhill([1, -1], [1, 0, 1]) == [-1, 0, 1]
    assert method.downhill([-1, 1], [1, 0, 1]) == [-1, 0, 1]
    assert method.downhill([1, 1], [-1, 0, 1]) == [1, 0, 1]
