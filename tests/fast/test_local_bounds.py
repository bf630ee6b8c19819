"""Each error bound of the local accelerators holds, declines a bad case, and takes its own job."""

import math
import random
from fractions import Fraction

import pytest
from local_oracle import coefficients
from support import close

from purereg.exact import Ratio
from purereg.fast import local_line, local_plane
from purereg.fast.kernel import EPSILON, UNDETERMINED, Kernel, coordinates
from purereg.fast.local_blocks import POINTS, Blocks
from purereg.fast.local_exact import ExactFits
from purereg.fast.local_fits import LocalFits
from purereg.fast.local_line import Line
from purereg.fast.local_plane import Plane, WeightedSums
from purereg.methods.locally_weighted import kernel as gaussian, squared_distances, weighted_fit

SHAPES = {
    "even": lambda rng: rng.uniform(-1, 1),
    "few values": lambda rng: rng.randrange(9) / 8,
    "heavy tail": lambda rng: rng.lognormvariate(-2, 2),
    "mostly zero": lambda rng: max(rng.uniform(-9, 1), 0.0),
}


def rate_of(k):
    return 0.5 / k**2


def assert_within_bounds(estimates, expected, limit):
    assert len(estimates) == len(expected)
    for (value, bound), truth in zip(estimates, expected):
        assert abs(value - truth) <= bound < limit


# The kernel


def scattered(count, seed=0):
    """Points on a coarse lattice, so that some are equal and many distances tie."""
    rng = random.Random(seed)
    points = [(rng.randrange(40) / 8, rng.randrange(6) / 4) for _ in range(count)]
    return points, Kernel([list(column) for column in zip(*points)])


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_finds_what_a_look_at_every_row_does(seed):
    points, kernel = scattered(90, seed)
    for point in points:
        distances = [math.dist(point, other) for other in points]
        ranked = sorted(distances)
        assert kernel.reach(point, 1, 0.0, skip_equal=True) == min(filter(None, distances))
        for count in (1, 3, 20):
            assert kernel.rate(point, 0.01, count) == close(rate_of(max(ranked[count - 1], 0.01)))
            within = [i for i, d in enumerate(distances) if d <= ranked[count - 1]]
            assert sorted(kernel.nearest_rows(point, count)) == within


@pytest.mark.parametrize("left_out", [None, 0, 45])
def test_the_kernel_skips_only_rows_below_its_last_bit(left_out):
    _, kernel = scattered(90)
    point = kernel.points[left_out or 0]
    start, weights, drift = kernel.weights(point, 30.0, 7, 20, left_out)
    squares = [math.dist(point, other) ** 2 for other in kernel.points]
    if left_out is not None:
        squares[left_out] = math.inf
    expected = [2**7 * math.exp(30 * (min(squares) - square)) for square in squares]
    assert weights == close(expected[start : start + len(weights)], 1e-13)
    assert max(expected[:start] + expected[start + len(weights) :]) < 2 ** (7 - 20)
    assert len(weights) < 45
    reach = math.sqrt(min(squares) + 20 * math.log(2) / 30)
    assert drift == close(30 * reach * (max(point) + reach) * EPSILON)


def test_the_kernel_declines_where_rounded_points_would_move_the_weights():
    kernel = Kernel([[1000 + i / 64 for i in range(40)]])
    assert kernel.weights((1000.3,), rate_of(0.2), 0, 84, None)
    assert kernel.weights((1000.3,), rate_of(0.02), 0, 84, None) is None
    assert kernel.weights((2e9,), rate_of(1e12), 0, 84, None) is None
    assert kernel.weights((1000.3,), rate_of(9), 1022, 84, None)
    assert kernel.weights((1000.3,), rate_of(9), 1023, 84, None) is None
    assert [kernel.rate((0.0,), k, 0) for k in (1e-10, 0.5, 2.0**100, 1e160)] == [0, 2, 2**-201, 0]


def test_the_nearest_rows_include_those_that_rounding_could_hide():
    step = math.ulp(1e6)
    kernel = Kernel([[0.0, 1e6 - 2 * step, 1e6 + step, 1e6 + 99 * step]])
    assert kernel.nearest_rows((1e6,), 1) == [1, 2]
    assert kernel.nearest_rows((1e10,), 1) == [0, 1, 2, 3]


def test_coordinates_are_rounded_once_and_may_overflow():
    column = [10**20 + 1, -7, 0]
    expected = [float((Fraction(v, 3) - Fraction(5, 7)) * Fraction(2, 9)) for v in column]
    assert coordinates(column, 3, Ratio(5, 7), Ratio(2, 9)) == expected
    assert coordinates([2**1024, 1], 1, Ratio(0), Ratio(1)) == [math.inf, 1]


# One feature


def line_rows(shape, count):
    rng = random.Random(count)
    x = sorted(SHAPES[shape](rng) for _ in range(count))
    return x, [rng.uniform(0.1, 1) for _ in x], [math.sin(4 * v) + rng.gauss(0, 0.3) for v in x]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_few_stand_ins_have_the_sums_of_many_rows(shape):
    x, w, y = line_rows(shape, 2500)
    rows = [(a, b, b * c) for a, b, c in zip(x, w, y)]
    blocks = Blocks(x, rows)
    for k in (0.06, 0.5, 1e4):
        stand_ins = blocks.covering(0, len(x), k)
        assert len(stand_ins) < (1500 if k < 1 else POINTS + 1)
        for part in (1, 2):
            sums = [
                math.fsum(row[part] * math.exp(-rate_of(k) * (row[0] - 0.3) ** 2) for row in some)
                for some in (stand_ins, rows)
            ]
            assert sums[0] == pytest.approx(sums[1], rel=0, abs=16 * EPSILON * len(x))


def test_a_large_block_is_made_from_the_stand_ins_of_its_halves():
    x = [i / 800 for i in range(800)]
    blocks = Blocks(x, [(v, 1.0, v) for v in x])
    blocks.covering(0, 800, 1.0)
    assert sorted(stop - start for start, stop in blocks.stand_ins) == [200] * 4 + [400] * 2 + [800]


def test_blocks_cover_the_rows_asked_for_and_keep_equal_keys_together():
    x = [float(i) for i in range(1000)]
    rows = [(v, 1.0, v) for v in x]
    assert Blocks(x, rows).covering(130, 777, 0.01) == rows[130:777]
    tied = [0.0] * 600 + [1.0] * 150 + [2.0] * 250
    stand_ins = Blocks(tied, [(v, 1.0, 3.0) for v in tied]).covering(600, 1000, 0.01)
    assert stand_ins == [(1, 150, 450), (2, 250, 750)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("count", "k"), [(60, 0.2), (600, 0.15), (600, 1e7)])
def test_a_line_is_within_its_bounds_and_they_are_small(shape, count, k):
    x, w, y = line_rows(shape, count)
    line = Line(x, w, y)
    X = [[v] for v in x]
    estimates = [line.fit((0.1,), rate_of(k), None), *line.slopes((0.1,), rate_of(k))]
    assert_within_bounds(estimates, coefficients(X, y, [0.1], k, w), 1e-10)
    i = count * 2 // 3
    estimate = line.fit((x[i],), rate_of(k), i)
    del X[i], y[i], w[i]
    assert_within_bounds([estimate], coefficients(X, y, [x[i]], k, w)[:1], 1e-10)


def test_a_line_declines_rows_that_give_no_slope():
    x = [0.0] * 20 + [1.0] * 20
    line = Line(x, [1.0] * 40, x)
    assert line.fit((0.3,), rate_of(0.5), None) == (close(0.3), pytest.approx(0, abs=1e-12))
    assert line.fit((0.3,), rate_of(0.11), None) == UNDETERMINED  # the far ones weigh 7e-8
    assert line.fit((0.0,), rate_of(0.118), None) == UNDETERMINED  # as little as those skipped
    assert line.fit((9.0,), rate_of(0.1), None) == UNDETERMINED
    assert Line([0.0, 1.0], [1.0, 1.0], [0.0, 1.0]).fit((0.0,), 1.0, 0) == UNDETERMINED


@pytest.mark.parametrize("side", [-1, 1])
def test_the_bound_of_a_line_covers_a_skipped_row_with_a_huge_y(side):
    x = sorted(side * v for v in [0.0, 1.0, 2.0, 9.0])
    y = [1e9 * (abs(v) == 9) for v in x]
    line = Line(x, [1.0] * 4, y)
    expected = coefficients([[v] for v in x], y, [0.0], 1)
    estimates = [line.fit((0.0,), 0.5, None), *line.slopes((0.0,), 0.5)]
    assert [value for value, _ in estimates] == [0, 0]
    for (_, bound), truth in zip(estimates, expected):
        assert 1e-9 < abs(truth) < bound < 1000 * abs(truth)


@pytest.mark.parametrize("side", [-1, 1])
def test_the_bound_of_a_line_is_the_pull_of_the_rows_that_it_may_have_skipped(side):
    x = sorted(side * v for v in [0.0, 1.0, 2.0, 30.0])
    line = Line(x, [1.0] * 4, [1e9 * (abs(v) == 30) for v in x])
    # It allows for a row of that y at the reach, once for each near row and once more.
    reach = math.sqrt(80)
    X = [[0], [side], [2 * side], [-side * reach]]
    pulls = coefficients(X, [0, 0, 0, 4e9], [0], 1)
    bounds = [line.fit((0.0,), 0.5, None)[1], line.slopes((0.0,), 0.5)[0][1]]
    assert bounds == close([abs(pull) for pull in pulls], 1e-6)


def test_a_sum_between_running_totals_allows_for_their_rounding():
    totals = local_line._running_totals([2.0**60, 1.0, 1.0, 1.0])
    assert local_line._between(totals, 1, 4) == 3 * 256  # each 1 was lost beside a last bit of 256


@pytest.mark.parametrize("count", [40, 600])
def test_the_bound_of_a_line_covers_the_rounding_of_its_keys(count):
    rng = random.Random(0)
    exact = sorted(Fraction(rng.randrange(10**18), 10**18) for _ in range(count))
    y = [float(v) + rng.gauss(0, 1) for v in exact]
    line = Line([float(v + 10**8) for v in exact], [1.0] * count, y)
    value, bound = line.fit((1e8 + 0.25,), rate_of(0.2), None)
    truth = coefficients([[float(v)] for v in exact], y, [0.25], 0.2)[0]
    assert 1e-10 < abs(value - truth) < bound < 1e-4


def test_one_huge_y_does_not_loosen_the_bound_far_from_it():
    x, w, y = line_rows("even", 300)
    line = Line(x, w, [*y[:-1], 1e4])
    assert line.fit((-0.8,), rate_of(0.05), None)[1] < 1e-10
    assert line.fit((x[-1],), rate_of(0.05), None)[1] > 1e-10


@pytest.mark.parametrize(
    ("k", "left_out", "most"),
    [
        (0.05, None, 39),
        (0.05, 1500, 39),
        (0.01, None, 39),
        (0.01, 1500, 300),
        (0.003, None, 100),
        (30, None, POINTS),
    ],
)
def test_a_line_sums_few_rows_for_each_query(k, left_out, most, monkeypatch):
    x, w, y = line_rows("even", 3000)
    line = Line(x, w, y)
    line.fit((x[1500],), rate_of(k), left_out)
    lengths = []
    sums = local_line._sums
    monkeypatch.setattr(
        local_line, "_sums", lambda rows, *rest: lengths.append(len(rows)) or sums(rows, *rest)
    )
    line.fit((x[1500],), rate_of(k), left_out)
    assert 0 < sum(lengths) <= most
    assert bool(line.nodes) == (most == 39)  # the nodes of the grid that are within reach


# Several features


def plane_of(X, y, weights=None, intercept=True):
    kernel = Kernel([list(column) for column in zip(*X)])
    weights = [weights[i] if weights else 1.0 for i in kernel.order]
    return Plane(kernel, weights, [y[i] for i in kernel.order], intercept)


def plane_rows(count, length=1):
    rng = random.Random(count)
    X = [[rng.uniform(-length, length), rng.uniform(-3, 3) / 9] for _ in range(count)]
    return X, [math.sin(3 * a) + 5 * b + rng.gauss(0, 0.3) for a, b in X]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("length", [1, 40], ids=["all rows near", "few rows near"])
def test_a_plane_is_within_its_bounds_and_they_are_small(intercept, length):
    X, y = plane_rows(200, length)
    w = [1 / (1 + i % 3) for i in range(200)]
    plane = plane_of(X, y, w, intercept)
    point = (0.3, 0.1)
    estimates = [plane.fit(point, rate_of(0.4), None), *plane.slopes(point, rate_of(0.4))]
    assert_within_bounds(estimates, coefficients(X, y, point, 0.4, w, intercept), 1e-9)
    assert bool(plane.stored) == (length == 1)


def test_a_plane_declines_columns_that_the_near_rows_all_but_repeat():
    X, y = plane_rows(50)
    near_copies = [[[a, a + b * size] for a, b in X] for size in (0.3, 1e-4, 3e-7)]
    bounds = [plane_of(rows, y).fit((0.0, 0.0), 1.0, None)[1] for rows in near_copies]
    assert bounds[0] < 1e-11
    assert 1e-10 < bounds[1] < math.inf == bounds[2]
    assert plane_of(near_copies[2], y).slopes((0.0, 0.0), 1.0) == [UNDETERMINED]
    assert plane_of(X, y).slopes((1e10, 0.0), 1.0) == [UNDETERMINED]


def test_the_bound_of_a_plane_is_the_worst_that_its_noise_and_drift_can_do():
    plane = plane_of([[1.0, 1.0], [-1.0, -1.0]], [1.0, -1.0], intercept=False)
    # A = diag(2, 4) and b = (6, −8), so w = (3, −2), and the RSS is 50 − 34 = 16.
    sums = [2.0, 0.0, 4.0, 6.0, -8.0, 50.0]
    value, bound = plane.prediction((4.0, 2.0), WeightedSums(sums, 1e-9, 0.0), False)
    assert (value, bound) == (close(8), close(1e-9 * (2 + 0.5) * (1 + 3 + 2)))
    value, bound = plane.prediction((4.0, 2.0), WeightedSums(sums, 0.0, 1e-9), False)
    assert bound == close(1e-9 * math.sqrt(9 * 16))  # the leverage is 16/2 + 4/4


def test_only_a_search_fits_near_rows_that_are_all_of_one_category():
    X, y = plane_rows(60)
    X = [[a, 9.0 * (i % 2)] for i, (a, _) in enumerate(X)]
    plane = plane_of(X, y)
    assert plane.fit((0.0, 0.0), rate_of(0.3), None) == UNDETERMINED
    estimate = plane.fit(tuple(X[0]), rate_of(0.3), plane.kernel.positions[0])
    expected = coefficients([row[:1] for row in X[2::2]], y[2::2], X[0][:1], 0.3)
    assert_within_bounds([estimate], expected[:1], 1e-8)


def test_rings_are_narrow_and_the_nearest_hold_one_distance_each():
    distances = sorted([1 + i / 300 for i in range(900)] + [1.01, 50.0, 52.0])
    outer, means = local_plane.ring_radii(distances)
    assert outer[:30] == sorted(set(distances))[:30]
    assert outer[-2:] == [50, 52]
    assert 110 < len(outer) < 140
    for inner, radius, mean in zip([0, *outer], outer, means):
        ring = [d for d in distances if inner < d <= radius]
        assert mean == close(math.fsum(ring) / len(ring))
        assert len(set(ring)) <= 1 + distances.index(ring[0]) // 32
        assert ring[-1] ** 2 - 1 <= 1.06 * (ring[0] ** 2 - 1)


def test_rings_give_the_planes_prediction_to_three_digits_or_decline():
    plane = plane_of(*plane_rows(501))
    rings = local_plane.Rings(plane)
    for i in (0, 250, 500):
        point = plane.kernel.points[i]
        for k in (0.06, 0.5):
            value, bound = rings.fit(point, rate_of(k), i)
            assert value == pytest.approx(plane.fit(point, rate_of(k), i)[0], abs=1e-3)
            assert 1e-15 < bound < 1e-7
        assert rings.fit(point, rate_of(1e-4), i) == UNDETERMINED
    assert plane.rings()
    assert not plane_of(*plane_rows(500)).rings()


def test_the_noise_of_rings_is_one_cut_for_each_product_and_each_weight(monkeypatch):
    plane = plane_of(*plane_rows(50))
    monkeypatch.setattr(plane, "prediction", lambda point, sums, is_search: sums)
    sums = local_plane.Rings(plane).fit(plane.kernel.points[0], 0.0, 0)
    assert sums.values[0] == pytest.approx(49, rel=0, abs=sums.noise)
    assert sums.noise == (50 + 50) * EPSILON


# Exact sums of the near rows


def reference(X, y, query, k, weights=None):
    kernel = [gaussian(square, Ratio.of(k)) for square in squared_distances(X, query)]
    return weighted_fit(X, y, kernel, query, weights)


def test_the_ladder_judges_the_error_beside_the_spread_of_y_and_not_its_level():
    X, query = [[1, 0], [1, 1], [1, 10**6]], [1, 0.5]
    slopes = [reference(X, [v + level for v in (0, 1, 0)], query, 85000)[1] for level in (0, 2**60)]
    # The far row weighs 2⁻¹⁰⁰, which is 0 on the first rung, and it has a long lever.
    assert slopes[0] == slopes[1] < 1


def test_exact_sums_decline_a_kernel_that_is_too_coarse_or_too_short():
    x, y, weights = [0, 1, 2, 3], [5, 1, 4, 2], [1, 2, 1, 3]
    fits = ExactFits([[1] * 4, x, y], weights)
    query = [Ratio(1), Ratio(3, 2)]
    assert fits.fit(query, [1, 2], [1 << 79] * 2, Ratio(0)) == [-2, 3]
    assert fits.fit(query, [1, 2], [1 << 69] * 2, Ratio(0)) is None
    assert fits.fit(query, [1], [1 << 200], Ratio(0)) is None
    assert fits.fit([Ratio(1), Ratio(1)], [1], [1 << 200], Ratio(0)) == [1, 0]


def test_the_nearest_rows_decide_only_if_the_last_has_no_weight():
    x = [0, 0, 50, 51, 90, 200, 300]
    X, y, query = [[1, v] for v in x], [3, 1, 4, 1, 5, 9, 2], [Ratio(1), Ratio(1)]
    fits = ExactFits([[1] * 7, x, y], [1] * 7)
    kernel = [-square / 2 for square in squared_distances(X, query)]
    assert fits.fit_nearest(query, list(range(7)), kernel, 7) == reference(X, y, query, 1)
    assert fits.fit_nearest(query, list(range(4)), kernel[:4], 4) is None


# What is accepted


def fits_of(x, y, fitted=(0, 1)):
    """The features and y are in hundredths. Distances are in twos, and y's deviation is 4."""
    columns = [[1] * len(x), x, y]
    return LocalFits(
        columns, [1, 100, 100], [1] * len(x), list(fitted), [1], [Ratio(1, 2)], Ratio(4)
    )


@pytest.fixture
def answering(monkeypatch):
    """Fits whose median y is 8, and whose line gives this estimate whatever it is asked."""

    def fits(value, bound):
        monkeypatch.setattr(Line, "_line", lambda *_: ((value, bound), (value, bound)))
        return fits_of([0, 100, 200], [400, 800, 1200])

    return fits


@pytest.mark.parametrize(
    ("value", "bound", "expected"),
    [
        (1.0, 0.9e-10, 4.0),
        (1.0, 1.1e-10, None),  # not small beside y's deviation
        (-1.75, 0.2e-10, -7.0),
        (-1.75, 0.3e-10, None),  # not small beside the prediction, which is 1
        (1e308, 0.0, None),
        (1.0, math.nan, None),
    ],
)
def test_a_prediction_must_have_ten_digits(value, bound, expected, answering):
    assert answering(value, bound).offset((-0.25,), (1.0, 0, 0.0)) == expected


def test_a_slope_must_have_nine_digits_and_a_search_three(answering):
    assert answering(3.0, 1.4e-9).slopes((-0.25,), (1.0, 0, 0.0)) == [6]
    assert answering(3.0, 1.6e-9).slopes((-0.25,), (1.0, 0, 0.0)) is None
    assert answering(3.0, 0.9e-3).left_out_error(2, 1.0, None) == 2
    assert answering(3.0, 1.1e-3).left_out_error(2, 1.0, None) is None
    assert answering(3.0, 0.0).left_out_error(2, 1e-12, None) is None


def test_floats_decline_rows_that_lie_too_far_apart():
    assert fits_of([0, 100, 10**11], [1, 2, 3]).floats
    assert fits_of([0, 100, 10**12], [1, 2, 3]).floats is None
    assert fits_of([0, 100, 200], [1, 2, 10**12]).floats is None
    assert fits_of([0, 100, 200], [1, 2, 3], fitted=[0]).floats is None


def test_exact_sums_with_float_weights_give_the_references_line():
    x = [i * i for i in range(40)]
    y = [(i * 37) % 11 for i in range(40)]
    fits = fits_of(x, y)
    query = [Ratio(1), Ratio(400)]
    X = [[1, v] for v in x]
    w = fits.coefficients(query, (0.015, 0, 0.0), 20)  # the nearest are 13 and 14 bandwidths away
    expected = reference(X[:20] + X[21:], y[:20] + y[21:], query, 3)
    assert [v.rounded() for v in w] == close([v.rounded() for v in expected], 1e-10)
    assert fits.coefficients(query, (1e-5, 0, 0.0), 20) is None
    assert fits.nearest_rows(query, 2, 20) == [19, 21]
    assert fits.left_out_error(20, 1e-5, None) is None
