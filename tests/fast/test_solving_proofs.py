"""The accelerators for sums and for solving, called with numbers.

Each proof is handed bad guesses, which it must decline, and its own job, which it must do unaided.
"""

import math
import random
from fractions import Fraction

import oracles
import pytest

from purereg import SingularMatrixError
from purereg.exact import EXACT, Ratio
from purereg.fast import inverse, leave_one_out, products, refinement, solving
from purereg.fast.columns import scaled_together
from purereg.fast.inverse import RoughInverse, norm_of, proved_accuracy
from purereg.fast.products import PackedRows, lower_products
from purereg.matrix.algebra import symmetric
from purereg.methods import dependence


def checked(A, rounding):
    return solving.solve_least_squares(A, [0] * len(A), rounding)


def fractions(ratios):
    return [Fraction(value.numerator, value.denominator) for value in ratios]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def gram(columns):
    return [[dot(a, b) for b in columns] for a in columns]


def solution(A, b):
    return oracles.eliminate([list(map(Fraction, row)) for row in A], list(map(Fraction, b)))


def random_columns(seed, size=7, bits=60):
    """Columns of very different lengths."""
    rng = random.Random(seed)
    tops = [1 << (bits + rng.randrange(40)) for _ in range(size)]
    return [[rng.randrange(-top, top) for _ in range(size + 3)] for top in tops]


def near_columns(seed, bits):
    """The last column is the sum of the first two, but for a share of about 2^−bits."""
    rng = random.Random(seed)
    columns = [[rng.randrange(-999, 999) << bits for _ in range(9)] for _ in range(5)]
    return [*columns, [a + b + rng.randrange(-999, 999) for a, b in zip(*columns[:2])]]


def interaction_columns(levels):
    """1, x, an indicator for each level but the first, and x times each indicator."""
    rng = random.Random(levels)
    x = [rng.randrange(1 << 30) for _ in range(3 * levels)]
    indicators = [[int(i // 3 == level) for i in range(len(x))] for level in range(1, levels)]
    return [[1] * len(x), x, *indicators, *[[a * b for a, b in zip(x, g)] for g in indicators]]


def no_rounding(A):
    return [[0] * len(A) for _ in A]


@pytest.fixture
def unaided(monkeypatch):
    """The accelerators may not fall back on the reference."""

    def refuse(*_):
        pytest.fail("the accelerator declined its own job")

    monkeypatch.setattr(solving, "exact_solutions", refuse)
    monkeypatch.setattr(solving, "exact_inverse", refuse)
    monkeypatch.setattr(dependence, "check_determinant", refuse)


@pytest.mark.parametrize(
    ("numbers", "width", "precision"),
    [
        ([3, -(2**70), 0], 53, EXACT),
        ([3.0, -7, 0.0], 53, EXACT),
        ([2.0**24 - 1, 1.0], 24, EXACT),
        ([2.0**24, 1.0], 24, 24),
        ([1.0, -(2.0**53)], 53, 53),
        ([1.0, 2.5, 0.0, 4.0], 53, 53),
        ([0.1, 2**53 - 1], 53, 53),
        ([0.0, 1e-5, -3.3], 53, 53),
        ([-1e-5, 0.7, -3.3], 53, 53),
        ([1 + 2**-52, 7.0], 53, 53),
        ([2.0**-970, 0.25], 53, 53),
        ([1e300, 1e299], 53, 53),
    ],
)
def test_a_column_is_made_whole_without_changing_a_value(numbers, width, precision):
    values, unit, low, high, bits = scaled_together(numbers, width)
    assert [Fraction(value, unit) for value in values] == numbers
    assert {type(value) for value in [*values, low, high]} == {int}
    assert (low, high, bits) == (min(values), max(values), precision)


@pytest.mark.parametrize(
    "numbers",
    [[Fraction(1, 3), 0.5], [True, 0.5], [2**53 + 1, 0.5], [1e-300, 1e300], [2.0**-972, 0.25]],
)
def test_a_column_that_floats_would_change_is_declined(numbers):
    assert scaled_together(numbers, 53) is None


@pytest.mark.parametrize("seed", range(6))
def test_products_of_sparse_and_full_columns_in_any_order(seed):
    rng = random.Random(seed)
    shares = [rng.choice([0, 0.02, 0.04, seed % 3 / 2]) for _ in range(22)]
    columns = [[rng.randint(-99, 99) * (rng.random() < s) for _ in range(70)] for s in shares]
    weights = [rng.randint(1, 9) if seed % 2 else 1 for _ in range(70)]
    weighted = [[w * x for w, x in zip(weights, column)] for column in columns]
    expected = [[dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(weighted)]
    assert lower_products(columns, weights if seed % 2 else None) == expected


def test_only_the_full_columns_of_an_interaction_are_packed(monkeypatch):
    packed = []
    append = products.Pack.append
    monkeypatch.setattr(products.Pack, "append", lambda *a: packed.append(a[1]) or append(*a))
    columns = interaction_columns(20)
    assert symmetric(lower_products(columns, None)) == gram(columns)
    assert packed == columns[:1]  # the last full column needs no slot


def test_combinations_of_sparse_and_full_rows():
    rows = [[0] * 39 + [5], list(range(-20, 20)), [0] * 40, [0, -7] + [0] * 38]
    packed = PackedRows(40, 10, rows)
    assert len(packed.sparse_rows) == 3
    for weights in ([2, 3, 4, 5], [2, 0, 0, -1], [0, 1], [-3], []):
        assert packed.combination(weights) == [dot(weights, column) for column in zip(*rows)]


@pytest.mark.parametrize("spoiled_bits", [0, 20, 40, 58, 70])
@pytest.mark.parametrize("place", [(0, 0), (2, 5), (6, 6)])
def test_the_proved_accuracy_is_that_of_the_inverse_however_it_was_made(spoiled_bits, place):
    rough = RoughInverse(gram(random_columns(1)), 59)
    scales = rough.scales
    E = [
        [Fraction(a, 2 ** (s + t)) for a, t in zip(row, scales)] for row, s in zip(rough.A, scales)
    ]
    R = rough.rows
    i, j = place
    R[i][j] = R[j][i] = R[i][j] - (1 << spoiled_bits)
    ER = [[dot(row, column) / 2**59 for column in R] for row in E]
    rho = max(sum(abs(e - (i == j)) for j, e in enumerate(row)) for i, row in enumerate(ER))
    fixed = [[math.floor(entry * 2**59) for entry in row] for row in E]
    accuracy = proved_accuracy(R, norm_of(R), fixed, 59)
    assert rho < 2.0**-accuracy < rho * (4 if spoiled_bits else 256)


def test_the_proof_allows_for_the_bits_that_were_cut_from_the_matrix():
    """E is I when rounded down, but each of its entries may be nearly 2^−20 more."""
    identity = [[(i == j) << 20 for j in range(15)] for i in range(15)]
    assert 2.0 ** -proved_accuracy(identity, 1 << 20, identity, 20) == 16 * 2.0**-20


@pytest.mark.parametrize("bits", range(54, 66))
def test_the_largest_inverse_that_is_attempted_fits_in_its_slots(bits):
    one = 1 << bits
    gap = 3 << (bits - bits * 2 // 3)  # the pivot, just large enough to be trusted
    E = [[one, one, 0, 0], [one, one + gap, 0, 0], [0, 0, one, 0], [0, 0, 0, one]]
    R, _ = inverse.invert(E, bits)
    assert abs(Fraction(R[1][1] * gap, one * one) - 1) < 2.0**-50


@pytest.mark.parametrize("factor", [0, -1, 3, Fraction(1, 1 << 80), Fraction(1025, 1024)])
def test_a_bad_inverse_is_never_used(factor, monkeypatch):
    invert = inverse.invert

    def spoiled(E, bits, _):
        return [[int(entry * factor) for entry in row] for row in invert(E, bits)[0]], []

    monkeypatch.setattr(inverse, "invert", spoiled)
    monkeypatch.setattr(solving, "refine", lambda *_: pytest.fail("it trusted a bad inverse"))
    A = gram(random_columns(2, 6))
    b = [1, 0, 0, 0, 0, 0]
    exact = solution(A, b)
    assert fractions(solving.solve_vector(A, b)) == exact
    assert fractions(solving.solve_least_squares(A, b, no_rounding(A))) == exact
    integers, unit = solving.inverse(A)
    assert fractions([unit * entry for entry in integers[0]]) == exact


@pytest.mark.parametrize("seed", range(6))
def test_solutions_round_as_the_exact_ones_do(seed, unaided):
    columns = near_columns(seed, 30 * seed) if seed > 2 else random_columns(seed)
    A = [[6 * entry for entry in row] for row in gram(columns)]
    b = [seed + 3**j for j in range(len(A))]
    exact = solution(A, b)
    for x in (solving.solve_vector(A, b), solving.solve_least_squares(A, b, no_rounding(A))):
        assert oracles.rounded(fractions(x)) == oracles.rounded(exact)
    thirds = [[Fraction(entry, 35) for entry in row] for row in A]
    X = solving.solve_matrix(thirds, [[Fraction(entry, 35), Fraction(entry, 11)] for entry in b])
    assert [oracles.rounded(fractions(row)) for row in X] == [
        [float(x), float(x * 35 / 11)] for x in exact
    ]
    integers, unit = solving.inverse(A)
    form = fractions([unit * dot(b, [dot(row, b) for row in integers])])[0]
    assert abs(form / dot(b, exact) - 1) < 2.0**-64


def test_ridge_adds_its_penalties_to_the_diagonal(unaided):
    A = gram(random_columns(3))
    penalties = [Fraction(row[j], j + 2) for j, row in enumerate(A)]
    w = solving.solve_ridge(A, A[0], penalties)
    M = [[a + (i == j) * penalties[j] for j, a in enumerate(row)] for i, row in enumerate(A)]
    assert oracles.rounded(fractions(w)) == oracles.rounded(solution(M, A[0]))


@pytest.mark.parametrize("accuracy", [80, 150, 400])
def test_a_solution_has_the_bits_that_were_asked_for(accuracy, unaided):
    A = gram(near_columns(4, 60))
    b = [dot(row, [Fraction(1, 3 + j) for j in range(6)]) for row in A]
    x = fractions(solving.solve_vector(A, b, accuracy))
    assert max(abs(value - Fraction(1, 3 + j)) for j, value in enumerate(x)) < 4 * 2.0**-accuracy


@pytest.mark.parametrize("bits", [70, 300, 1100])
def test_zeros_midpoints_and_values_a_hair_from_them_round_rightly(bits, unaided):
    hair = Fraction(1, 1 << bits)
    down = 1 + Fraction(1, 2**53)  # midpoints, whose even neighbours lie below and above
    up = 1 + Fraction(3, 2**53)
    exact = [Fraction(1, 3), 0, down, -up, down + hair, up - hair, hair]
    A = gram(random_columns(5, 7, 40))
    x = solving.solve_vector(A, [dot(row, exact) for row in A])
    assert oracles.rounded(fractions(x)) == oracles.rounded(exact)
    assert x[1] == 0


@pytest.mark.parametrize("seed", range(4))
def test_the_bound_from_a_residual_holds_for_the_worst_residual(seed):
    rough = RoughInverse(gram(near_columns(seed, 4 * seed + 1)), 59)
    worst = max(rough.rows, key=lambda row: sum(map(abs, row)))
    sizes = [(1 << (scale + 9)) - 1 for scale in rough.scales]
    residual = [size if entry > 0 else -size for size, entry in zip(sizes, worst)]
    error = max(abs(e) * 2**s for e, s in zip(solution(rough.A, residual), rough.scales))
    # It must also hold for an inverse that is too small by as much as the proof lets through.
    assert 2 * error < 2 ** refinement.error_size(rough, residual) <= 4.001 * error


def test_a_guess_is_taken_only_if_it_rounds_as_the_answer_does():
    A = gram(random_columns(6, 4))
    rough = RoughInverse(A, 59)
    exact = [(1 << 400) + (1 << 347) + (1 << 200), 3**250, -(5**170), 7**140]  # over 3·2^400
    exact[0] *= 3
    taken = []
    for bits in range(0, 400, 7):
        x = [exact[0] - (1 << bits), *exact[1:]]
        residual = [row[0] << bits for row in A]
        answer = refinement.proved(rough, x, residual, 3, 400)
        if answer is not None:
            assert oracles.rounded(fractions(answer)) == [value / (3 << 400) for value in exact]
            taken.append(bits)
    assert 100 < max(taken) < 200


def test_an_interval_settles_only_if_it_holds_no_midpoint():
    midpoint = (2**53 + 1) << 20
    for denominator in (1, 3, 7):
        for side in (1, -1):
            for gap in range(12):
                value = midpoint * denominator + side * gap
                assert refinement.settled([value], [gap], denominator, 0) is None
            value = (midpoint + side * 9) * denominator
            (answer,) = refinement.settled([value], [5 * denominator], denominator, 0)
            assert answer.rounded() == float(midpoint + side * 9)
    assert refinement.settled([0], [0], 3, 9) == [0]
    assert refinement.settled([0], [1], 3, 0) is None
    assert refinement.settled([midpoint + 3], [3], 1, 0, force=True) == [midpoint]


def test_a_value_moves_only_to_a_zero_float_or_midpoint_within_its_margin():
    midpoint = (2**53 + 1) << 20
    for short in (0, midpoint, -midpoint, 1 << 73):
        for gap in (5, -5):
            assert refinement.snapped(short + gap, 5) == short
            assert refinement.snapped(short + gap, 4) == short + gap
    assert refinement.snapped(midpoint - (1 << 19) + 1, 1 << 19) == midpoint
    assert refinement.snapped(midpoint + (1 << 19) + 1, 1) == midpoint + (1 << 19) + 1


def test_a_midpoint_is_taken_for_the_answer_only_below_the_least_gap():
    """With det A < 2^60 and a denominator of 255, the gap to a midpoint over 2^1075 is this."""
    gap = -(60 + 8 + 1075)
    assert not refinement.only_ties_remain([10, 20], 255, gap + 1)
    assert refinement.only_ties_remain([10, 20], 255, gap - 4)


@pytest.mark.parametrize("weights", [[1, 0, 0], [3, -7, 0], [123, 457, -1001]])
def test_dependent_columns_are_refused_with_the_combination_that_cancels(weights, unaided):
    columns = random_columns(7, 6)
    columns[2] = [entry * 11 for entry in columns[2]]
    columns[3] = [dot(weights, row) for row in zip(*columns)]
    A = gram(columns)
    for call in (
        lambda: solving.solve_vector(A, A[0]),
        lambda: checked(A, no_rounding(A)),
    ):
        with pytest.raises(SingularMatrixError) as caught:
            call()
        *others, last = caught.value.combination
        assert [Fraction(weight, -last) for weight in others] == weights


def test_a_combination_that_only_nearly_cancels_refuses_nothing():
    rough = RoughInverse(gram([[1 << 70, 0], [1 << 70, 1]]), 59)
    assert len(rough.suspect) == 2
    assert not rough.rows
    assert rough.accuracy == 0
    rough.refuse_if_singular()


def test_columns_past_the_rank_are_refused_without_proof_and_no_others(unaided):
    A = gram([column[:5] for column in random_columns(8, 6, 200)])
    with pytest.raises(SingularMatrixError) as caught:
        solving.solve_vector(A, A[0], rank=5)
    v = caught.value.combination
    assert dot(v, [dot(row, v) for row in A]) << 200 < v[5] ** 2 * A[5][5]
    A = gram(near_columns(8, 100))
    assert solving.solve_vector(A, A[0], rank=6) == [1, 0, 0, 0, 0, 0]


def test_a_matrix_that_is_not_positive_definite_fails_the_check(unaided):
    A = gram(random_columns(9))
    A[4][4] //= 1000
    with pytest.raises(SingularMatrixError):
        checked(A, no_rounding(A))


@pytest.mark.parametrize("bits", [10, 45])
@pytest.mark.parametrize("is_shared", [False, True])
def test_columns_are_refused_just_when_rounding_could_make_them_dependent(bits, is_shared):
    """Take N = s·uuᵀ from A. That leaves it positive definite just when s·uᵀA⁻¹u < 1."""
    A = gram(near_columns(bits, bits))
    u = [0, 3 * is_shared, 0, 0, 0, -2]
    limit = 1 / dot(u, solution(A, u))
    rough = RoughInverse(A, 236)
    for share in (Fraction(1, 9), Fraction(999, 1000), 1, Fraction(1001, 1000), 9):
        s = share * limit * dependence.WHOLE
        rounding = [[math.ceil(s * p * q / a) for q, a in zip(u, row)] for p, row in zip(u, A)]
        assert solving.outweighs_rounding(rough, rounding) == (share < 1)
        if share < 1:
            assert solving.solve_least_squares(A, A[0], rounding) == [1, 0, 0, 0, 0, 0]
            continue
        with pytest.raises(SingularMatrixError):
            solving.solve_least_squares(A, A[0], rounding)
        with pytest.raises(SingularMatrixError):
            checked(A, rounding)


def test_the_check_for_rounding_allows_for_an_inverse_that_is_a_little_small():
    rough = RoughInverse([[1 << 40]], 59)
    rough.rows[0][0] -= rough.rows[0][0] >> solving.ENOUGH
    assert not solving.outweighs_rounding(rough, [[dependence.WHOLE]])


def test_columns_that_rounding_makes_dependent_are_refused_unaided(unaided):
    A = gram(near_columns(1, 50))
    rounding = [[(i == j) * dependence.WHOLE // 4**40 for j in range(6)] for i in range(6)]
    with pytest.raises(SingularMatrixError) as caught:
        checked(A, rounding)
    assert len(caught.value.combination) == 6


def test_a_left_out_error_is_given_unless_the_row_all_but_decides_a_column():
    assert leave_one_out.squared_error(Ratio(-3), Ratio(1, 4)) == 16
    assert leave_one_out.squared_error(Ratio(1), Ratio(1022, 1024)) == 512**2
    assert leave_one_out.squared_error(Ratio(1), Ratio(1023, 1024)) is None
    assert leave_one_out.squared_error(Ratio(0), Ratio(1)) is None


@pytest.fixture(scope="module")
def interaction():
    return gram(interaction_columns(36))


def test_a_sparse_matrix_is_solved_with_its_full_columns_last(interaction, unaided, monkeypatch):
    seen = []
    invert = inverse.invert
    monkeypatch.setattr(
        inverse, "invert", lambda E, bits, _=None: seen.append(E) or invert(E, bits)
    )
    exact = [Fraction(j + 1, 7) for j in range(72)]
    x = solving.solve_vector(interaction, [dot(row, exact) for row in interaction])
    assert oracles.rounded(fractions(x)) == oracles.rounded(exact)
    assert [list(map(products.count_nonzero, E)) for E in seen] == [[4] * 70 + [72] * 2]


@pytest.mark.parametrize(
    ("copies", "first", "stays_sparse"),
    [
        ({60: 20}, 60, True),
        ({50: 70}, 70, True),
        ({9: 0}, 9, False),
        ({9: 0, 60: 20}, 9, False),
    ],
)
def test_a_sparse_matrix_is_refused_for_its_first_dependent_column(
    copies, first, stays_sparse, unaided, monkeypatch
):
    columns = interaction_columns(50)
    for j, original in copies.items():
        columns[j] = [3 * entry for entry in columns[original]]
    A = symmetric(lower_products(columns, None))
    starts = []
    invert = inverse.invert
    monkeypatch.setattr(
        inverse, "invert", lambda E, bits, _=None: starts.append(E[0]) or invert(E, bits)
    )
    with pytest.raises(SingularMatrixError) as caught:
        checked(A, no_rounding(A))
    v = caught.value.combination
    assert len(v) == first + 1
    assert v[-1]
    assert not any(dot(row, v) for row in A)
    assert all(starts[-1]) != stays_sparse  # the intercept's row is full


def test_an_elimination_reports_its_progress(interaction):
    heard = []
    solving.inverse(interaction, lambda *report: heard.append(report))
    assert heard == [("solving", k, 72) for k in range(72)]
