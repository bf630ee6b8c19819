"""RunningFit against exact answers in Fractions, and against the estimator."""

import itertools
import json
import random
import sys
from array import array
from fractions import Fraction
from unittest import mock

import mpmath
import oracles
import pytest
from interruptions import interrupt
from references import both_forms
from support import ROOT, close, output

import purereg as p
from benchmarks import single_precision
from purereg.methods.running import forgetting
from purereg.methods.running.forgetting import faded_sums
from purereg.methods.running.sums import RunningSums
from purereg.methods.running_fit import RunningFit


def streamed(X, y, weights=None, factor=1, kind=RunningFit):
    fit = kind(len(X[0]))
    for row, target, weight in zip(X, y, weights or [1] * len(y)):
        fit.forget(factor)
        fit.add(row, target, weight)
    return fit


def exact_fit(X, y, weights=None):
    return oracles.ridge(X, y, weights, intercept=False)[1:]


def faded_weights(count, factor):
    return [factor ** (count - 1 - i) for i in range(count)]


@both_forms
@pytest.mark.parametrize("seed", range(8))
def test_a_running_fit_is_the_exact_answer_rounded_once(reference, seed):
    X, y, weights = oracles.hard_problem(seed, 1 + seed % 5)
    fit = streamed(X, y, weights, kind=reference.RunningFit)
    exact = exact_fit(X, y, weights)
    assert fit.coefficients() == oracles.rounded(exact)
    assert fit.coefficients() == p.LinearRegression(fit_intercept=False).fit(X, y, weights).coef_
    assert fit.predict(X[1]) == float(oracles.dot(exact, map(Fraction, X[1])))
    assert reference.RunningFit.loads(fit.dumps()).coefficients() == fit.coefficients()


def test_with_24_bit_floats_it_rounds_to_24_bits():
    problems = [single_precision.problem(seed)[:2] for seed in range(4)]
    script = f"""{single_precision.PRETEND}
from purereg.methods.running_fit import RunningFit
for X, y in {problems}:
    fit = RunningFit(len(X[0]))
    for row, target in zip(X, y):
        fit.add(row, target)
    print(fit.coefficients())
"""
    lines = output(sys.executable, "-", stdin=script).splitlines()
    assert list(map(json.loads, lines)) == [
        [float(mpmath.fdiv(w.numerator, w.denominator, prec=24)) for w in exact_fit(X, y)]
        for X, y in problems
    ]


def test_each_new_row_changes_the_answer():
    X, y = oracles.plain_problem(1, 8, 2)
    fit = streamed(X[:1], y[:1])
    for count in range(2, 9):
        fit.add(X[count - 1], y[count - 1])
        assert fit.coefficients() == oracles.rounded(exact_fit(X[:count], y[:count]))


def outcome(call):
    try:
        return call()
    except p.PureregError as error:
        return type(error)


@pytest.mark.parametrize(("kind", "bits"), [(list, 53), (lambda row: array("f", row), 24)])
def test_it_refuses_just_the_columns_that_the_estimator_refuses(kind, bits):
    """A column is moved away from dependence a little at a time, across the limit."""
    rng = random.Random(bits)
    outcomes = []
    for step in range(40):
        gap = 2 ** (step / 5 - bits)
        xs = [rng.uniform(-2, 2) for _ in range(6)]
        X = [kind([x, x * (1 + gap * rng.gauss(0, 1)), 1][: 2 + step % 2]) for x in xs]
        y = [rng.random() for _ in X]
        ours = outcome(streamed(X, y).coefficients)
        estimator = p.LinearRegression(fit_intercept=False)
        assert ours == outcome(lambda: estimator.fit(X, y).coef_)  # noqa: B023
        outcomes.append(ours)
    assert 5 < outcomes.count(p.SingularMatrixError) < 35


@pytest.mark.parametrize(
    ("half", "factor", "epsilon"), [(0.5, 1, 2**-50), (Fraction(1, 2), 0.5, 2**-97)]
)
def test_the_limit_of_rounding(half, factor, epsilon):
    """Columns (½, 0) and (½, gap) are refused up to a gap of ε/√2. Fading rounds exact ones too."""

    def coefficients(gap):
        fit = streamed([[half, half], [0, type(half)(gap)]], [1, 0])
        fit.forget(factor)
        return fit.coefficients()

    assert coefficients(epsilon * 0.708) == close([2, 0], floor=1e-30)
    with pytest.raises(p.SingularMatrixError):
        coefficients(epsilon * 0.706)


def test_whole_numbers_get_no_allowance_for_rounding():
    X = [[1, 10**40 + i, 0.5 + i * i] for i in range(4)]
    assert streamed(X, [1, 0, 2, 5]).coefficients() == oracles.rounded(exact_fit(X, [1, 0, 2, 5]))


@pytest.mark.parametrize(
    ("X", "weights", "error", "message"),
    [
        ([[1, 2]], [0], p.DataError, "no rows"),
        ([[1, 2], [1, 3]], [1, 0], p.SingularMatrixError, "too few rows: 1 cannot determine 2"),
        ([[1, 0], [2, 0]], None, p.SingularMatrixError, "column 1"),
        ([[1, 2], [2, 4]], None, p.SingularMatrixError, "column 1"),
        ([[1, c, 1.8 * c + 32] for c in (10.1, 15.3, 20.7)], None, p.SingularMatrixError, "n 2"),
        ([[1e-310]], None, p.DataError, "too large"),
    ],
)
@pytest.mark.parametrize("factor", [1, 0.5])
def test_rows_that_give_no_answer(X, weights, error, message, factor):
    fit = streamed(X, [1, 2, 4][: len(X)], weights, factor)
    for call in (fit.coefficients, lambda: fit.predict([1] * fit.size)):
        with pytest.raises(error, match=message):
            call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: fit.add([1], 1), "row has 1 values"),
        (lambda fit: fit.add(3, 1), "Pass a list"),
        (lambda fit: fit.add([1, float("nan")], 1, 0), "nan in column 1"),
        (lambda fit: fit.add([1, 2], "3"), "y has '3'"),
        (lambda fit: fit.add([1, 2], 3, -1), "weight is -1"),
        (lambda fit: fit.add([1, 2], 3, float("inf")), "weight is inf"),
        (lambda fit: fit.predict([1, None]), "None in column 1"),
        (lambda fit: fit.forget(0), "factor is 0"),
        (lambda fit: fit.forget(1.01), "factor is 1.01"),
        (lambda fit: fit.forget(None), "factor is None"),
        (lambda fit: RunningFit(0), "size is 0"),
        (lambda fit: RunningFit(10**9), "from 1 to 100"),
    ],
)
def test_bad_arguments_change_nothing(call, message):
    fit = streamed([[1, 1], [1, 2]], [3, 5])
    before = fit.dumps()
    with pytest.raises(p.DataError, match=message):
        call(fit)
    assert fit.dumps() == before


@pytest.mark.parametrize("is_solved", [False, True])
@pytest.mark.parametrize(
    "update",
    [
        lambda fit: fit.add([1, 0.1], 7, 0.3),
        lambda fit: fit.forget(1e-200),
        lambda fit: fit.predict([1, 1]),
    ],
)
def test_an_interrupted_update_happens_whole_or_not_at_all(update, is_solved):
    def state(fit):
        return fit.dumps(), fit.coefficients()

    def fresh():
        fit = streamed([[1, 1], [1, 2], [1, 4]], [3, 5, 6])
        if is_solved:
            fit.coefficients()
        return fit

    before = state(fresh())
    whole = fresh()
    update(whole)
    for line in itertools.count():
        fit = fresh()
        if not interrupt(lambda: update(fit), line):  # noqa: B023
            break
        assert state(fit) == before
        update(fit)
        assert state(fit) == state(whole)
    assert line > 30


@pytest.mark.parametrize("seed", range(6))
def test_forgetting_equals_explicit_weights(seed):
    X, y, _ = oracles.hard_problem(seed, 1 + seed % 4)
    X = [[1, *row] for row in X]
    factor = [0.9, 0.5, Fraction(99, 100)][seed % 3]
    exact = exact_fit(X, y, faded_weights(len(y), Fraction(factor)))
    assert streamed(X, y, factor=factor).coefficients() == close(oracles.rounded(exact), 1e-15)


# Each gives the row (1, a, b) from two random numbers, once the inputs have stopped varying freely.
STEADY = {
    "a whole number": lambda a, b: [1, 22, b],
    "a float": lambda a, b: [1, 22.1, b],
    "a 24-bit float": lambda a, b: array("f", [1, 22.1, b]),
    "zero": lambda a, b: [1, 0, b],
    "both": lambda a, b: [1, 22.1, 7],
    "a square of ±1": lambda a, b: [1, (-1) ** int(a), 1],
    "one twice the other": lambda a, b: [1, a, 2 * a],
}


def settling(name, count, noise):
    """Twelve rows that differ and then steady ones, with y = 5 + 2a − 3b."""
    rng = random.Random(0)
    X = []
    for i in range(12 + count):
        a, b = rng.randint(10, 30), rng.randint(0, 9)
        X.append(STEADY[name](a, b) if i == 0 or i >= 12 else [1, a, b])
    y = [5 + 2 * Fraction(a) - 3 * Fraction(b) + noise * rng.randint(-9, 9) for _, a, b in X]
    return X, y


@pytest.mark.parametrize("name", STEADY)
@pytest.mark.parametrize("factor", [2**-4, 2**-20])
def test_an_input_that_holds_steady_keeps_its_slope(name, factor):
    X, y = settling(name, 200, noise=0)  # the first rows fade to 2⁻⁸⁰⁰ at least
    fit = streamed(X, y, factor=factor)
    assert fit.coefficients() == close([5, 2, -3])
    assert len(fit.dumps()) < 1.05 * len(streamed(X[:112], y[:112], factor=factor).dumps())


@pytest.mark.parametrize("name", STEADY)
def test_holding_a_slope_leaves_the_fit_to_the_data_before_and_after(name):
    X, y = settling(name, 150, noise=Fraction(1, 8))
    count = 12 + (6 if "24" in name else 20)  # the last that rounding leaves the slope known
    factor = Fraction(1, 16)
    exact = exact_fit(X[:count], y[:count], faded_weights(count, factor))
    assert streamed(X[:count], y[:count], factor=factor).coefficients() == close(exact)

    X += X[:12]
    y += [1 - 4 * a + b for _, a, b in X[:12]]  # the inputs vary again, under a new law
    exact = exact_fit(X, y, faded_weights(len(y), factor))
    assert streamed(X, y, factor=factor).coefficients() == close(exact)


def test_with_one_input_steady_the_others_still_follow_a_drift():
    rng = random.Random(0)
    fit = streamed(*settling("a float", 300, noise=0), factor=0.5)
    for _ in range(60):
        b = rng.random()
        fit.forget(0.5)
        fit.add([1, 22.1, b], 9 + 2 * 22.1 + 4 * b)
    assert [fit.predict([1, 22.1, b]) for b in (0, 1)] == close([53.2, 57.2])


def test_a_slope_is_held_while_the_inputs_grow():
    fit = streamed([[0.5, 0.25], [0.25, 1.5]], [0.25, -4])
    for step in range(600):
        x = 1.02**step
        fit.forget(0.5)
        fit.add([x, 2 * x], -4 * x)
    assert fit.coefficients() == close([2, -3])


def test_forgetting_alone_changes_no_coefficient():
    X, y = oracles.plain_problem(0, 10)
    fit = streamed(X, y)
    for _ in range(20):
        fit.forget(1e-20)
    assert fit.coefficients() == oracles.rounded(exact_fit(X, y))


@pytest.mark.parametrize(
    "row", [lambda c: [1, c, 1.8 * c + 32], lambda c: [1, int(c), 3 * int(c) + 7]]
)
def test_forgetting_never_makes_dependent_columns_look_independent(row):
    rng = random.Random(0)
    fit = RunningFit(3)
    for step in range(150):
        fit.forget(2**-4)
        fit.add(row(rng.uniform(0, 40) if step < 20 else 22.1), rng.random())
        with pytest.raises(p.SingularMatrixError):
            fit.coefficients()


def test_a_tiny_dependent_column_is_refused_after_it_has_faded():
    fit = streamed([[1, 2**100, 1], [1, 2**101, 2]] + [[1, 0, 0]] * 30, range(32), factor=2**-40)
    with pytest.raises(p.SingularMatrixError, match="column 2"):
        fit.coefficients()


@pytest.mark.parametrize("name", STEADY)
def test_a_saved_fit_goes_on_as_if_it_had_never_stopped(name):
    X, y = settling(name, 200, noise=1)
    watched = RunningFit(3)
    for row, target in zip(X, y):
        watched = RunningFit.loads(watched.dumps() + "\n")  # saved text carries no grace
        watched.forget(0.25)
        watched.add(row, target)
    assert streamed(X, y, factor=0.25).dumps() == watched.dumps()


@pytest.mark.parametrize("is_estimator", [False, True])
def test_inputs_that_vary_are_seldom_eliminated(is_estimator, monkeypatch):
    monkeypatch.setattr(forgetting, "parts", mock.Mock(wraps=forgetting.parts))
    model = p.LinearRegression() if is_estimator else RunningFit(3)
    for i, (row, target) in enumerate(zip(*oracles.plain_problem(0, 100))):
        model.forget(0.9)
        if is_estimator:
            model.partial_fit(*([row], [target]) if i % 2 else (row, target))
        else:
            model.add(row, target)
    assert forgetting.parts.call_count == 2


@pytest.mark.parametrize(
    ("before", "after"), [(3, 6), (200, 256), (900, 256), (2000, 500), (0.5, 0.125)]
)
def test_where_a_part_stops_fading(before, after):
    """Columns (1, 0) and (1, gap) leave the pivot gap². Here it is in units of its limit."""
    one = 1 << 384
    limit = one >> 100
    sums = RunningSums([[one], [one, one + int(before * limit)], [0, 0, 0]], one, 384)
    (a,), (b, c), _ = faded_sums(sums, 1, 4, [[0], [0, 1 << 100]]).triangle
    assert (c - Fraction(b * b, a)) / limit == close(after)


def test_a_fit_without_rows_can_be_saved():
    text = RunningFit(1).dumps()
    assert " 0x1 0x0 0x0 0x1 0x100000 0x0 0x0 0x0 " in text
    assert len(text.split()) == 11
    fit = RunningFit.loads(text)
    fit.add([2], 5)
    assert fit.coefficients() == [2.5]


def test_faded_sums_of_squares_are_never_negative():
    sums = RunningSums([[0], [0, 0], [0, 0, 0]])
    for x in [3, -7, 5, 11] + [4] * 150:
        sums = faded_sums(sums.plus_row([1, x, 5 - 3 * x], 1, 1), 1, 7, [[1 << 6], [0, 1 << 6]])
        (n,), (sx, sxx), (sy, sxy, syy) = sums.triangle
        assert 25 * n + 9 * sxx + syy - 30 * sx - 10 * sy + 6 * sxy >= 0  # the RSS of the true line


@pytest.mark.parametrize(("name", "factor"), [("plain", 1), ("faded", Fraction(3, 4))])
def test_text_saved_by_the_first_release_opens(name, factor):
    X = [[1, 0.1, 3], [1, -2.5, 4], [1, 7.25, -1], [1, 1e-3, 0], [1, 6.0, 2]]
    y = [2, -3.5, 0.7, 1, 9]
    text = (ROOT / "tests/saved/running_fit" / f"1-{name}.txt").read_text()
    fit = RunningFit.loads(text)  # it holds all of the rows but the last
    assert fit.dumps().split()[2:-1] == text.split()[1:-1]
    fit.forget(factor)
    fit.add(X[-1], y[-1])
    assert fit.coefficients() == oracles.rounded(exact_fit(X, y, faded_weights(5, factor)))


def test_damaged_text_is_refused():
    text = streamed([[1, 0.5], [1, -3]], [3, 5]).dumps()
    words = text.split()
    damaged = [text[:end] for end in range(len(text))] + [None, text + " 0x0"]
    damaged += [text[:i] + new + text[i + 1 :] for i in range(len(text)) for new in "27z"]
    damaged += [" ".join(words[:i] + words[i + 1 :]) for i in range(len(words))]
    damaged += [" ".join([words[0], words[2], words[4], words[1], words[3], *words[5:]])]
    for other in set(damaged) - {text}:
        with pytest.raises(p.DataError, match="saved RunningFit"):
            RunningFit.loads(other)


def test_saved_text_may_come_back_as_bytes():
    fit = RunningFit(1)
    fit.add([2], 3)
    assert RunningFit.loads(fit.dumps().encode()).coefficients() == [1.5]
