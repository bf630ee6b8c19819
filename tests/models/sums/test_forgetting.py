"""The estimators' `forget`, and updates that are interrupted."""

import itertools
import random
from fractions import Fraction

import oracles
import pytest
from interruptions import interrupt
from support import LINEAR_MODELS, close

import purereg as p
from purereg.methods.running_fit import RunningFit
from purereg.models.sums.canonical import in_lowest_terms
from purereg.models.sums.fading import remembered_ranges
from purereg.models.sums.stream import Stream


@pytest.mark.parametrize("model", LINEAR_MODELS)
@pytest.mark.parametrize("unit", [1, 1e-100])
@pytest.mark.accelerated
def test_forgetting_equals_the_weighted_fit(model, unit):
    X, y = oracles.plain_problem(0, 60, 2)
    X, y = [[a * unit, b] for a, b in X], [t * unit for t in y]
    streamed = model(degree=2)
    for row, target in zip(X, y):
        streamed.forget(0.9).partial_fit(row, target)
    weighted = model(degree=2).fit(X, y, [0.9 ** (59 - i) for i in range(60)])
    assert streamed.predict(X) == close(weighted.predict(X))
    assert p.loads(p.dumps(streamed, folds=True)).forget(0.5).partial_fit(X, y).predict(X) == (
        streamed.forget(0.5).partial_fit(X, y).predict(X)
    )


def test_the_sums_do_not_grow_while_forgetting():
    model, sizes = p.LinearRegression(), []
    for i in range(2400):
        model.partial_fit([i % 17 / 3, i % 5], i % 7 + 0.1).forget(0.97)
        if i in (799, 2399):
            sizes.append(sum(v.bit_length() for row in model.moments_.table() for v in row))
    assert sizes[1] == close(sizes[0], 0.01)


def test_faded_rows_give_no_tests_or_intervals():
    model = p.LinearRegression().fit(*oracles.plain_problem(0, 10, 1))
    assert model.forget(1).summary().df_resid == 8
    summary = model.forget(0.5).summary()
    assert (summary.df_resid, summary.stderr) == (None, None)
    assert "faded" in str(summary)
    with pytest.raises(p.DataError, match="forget"):
        model.confidence_interval([[1]])
    for factor in (0, 1.5, None):
        with pytest.raises(p.DataError, match="factor"):
            model.forget(factor)


def feed(model, rows, law, factor=2**-4):
    for row in rows:
        model.forget(factor).partial_fit(row, law(*row))
    return model


def plane(a, b):
    return 5 + 2 * Fraction(a) - 3 * Fraction(b)


def varied(count, kind=float):
    rng = random.Random(count)
    return [[kind(rng.uniform(-99, 99)) for _ in "ab"] for _ in range(count)]


@pytest.mark.parametrize("steady", [[0, 1], [5, 5], [0.1, 0.7], [0.0, 0.0], [22.1, None]])
@pytest.mark.parametrize(
    "model",
    [
        p.LinearRegression,
        lambda: p.LinearRegression(degree=[3, 1]),
        lambda: p.Ridge(1e-30, scale="std"),
    ],
)
def test_steady_inputs_keep_their_slopes_until_they_vary_again(model, steady):
    kind = type(steady[0])
    rows = [[steady[0], b if steady[1] is None else steady[1]] for _, b in varied(150)]
    fitted = feed(model(), varied(12, kind), plane)
    for start in range(0, 150, 10):
        feed(fitted, rows[start : start + 10], plane)
        assert fitted.predict([steady[:1] + [4]]) == close([plane(steady[0], 4)], 1e-6)
    if isinstance(fitted, p.LinearRegression):
        assert fitted.predict([[30, 4], [-8, 1]]) == close([53, -14])
    feed(fitted, varied(9, kind), lambda a, b: a + b)
    assert fitted.predict([[30, 4], [-8, 1]]) == close([34, -7], 1e-3)


@pytest.mark.parametrize("model", LINEAR_MODELS)
@pytest.mark.parametrize("at_first", [[], [[3, 1], [0, 0], [2, 1], [5, 0], [-4, 1]]])
def test_a_rare_column_and_a_constant_square_never_stop_a_model(model, at_first):
    """x is ±1 from the start or after a while, so x² is constant. The flag is soon always 0."""
    rows = at_first + [[1, 1], [-1, 1]] + [[(-1) ** (i // 2 + i // 7), 0] for i in range(100)]
    fitted = feed(model(degree=[2, 1]), rows, lambda x, flag: 5 + 2 * x + 3 * flag, 0.1)
    if model is p.LinearRegression and not at_first:
        with pytest.raises(p.SingularMatrixError):  # as it is without forgetting
            fitted.predict([[1, 0]])
        return
    weights = [Fraction(0.1) ** age for age in reversed(range(len(rows)))]
    low, high = fitted.predict([[-1, 0], [1, 0]])
    if model is p.Ridge:
        X = [[x, x * x, flag] for x, flag in rows]
        exact = oracles.ridge(X, [5 + 2 * x + 3 * flag for x, _, flag in X], weights, alpha=1)
        assert [low, high] == close([oracles.predict(exact, [x, 1, 0]) for x in (-1, 1)])
    else:
        assert 2.9 < low <= high < 7.1


@pytest.mark.parametrize("first", [1, 0.3])
def test_without_an_intercept_a_slope_is_held_as_running_fit_holds_it(first):
    model = p.LinearRegression(fit_intercept=False)
    running = RunningFit(3)
    rng = random.Random(0)
    for i in range(150):
        row = [first, rng.randint(0, 40) if i < 10 else 22, rng.random()]
        y = 2 * row[1] - 3 * row[2] + rng.gauss(0, 0.01)
        model.forget(2**-4).partial_fit(row, y)
        running.forget(2**-4)
        running.add(row, y)
    assert model.coef_ == running.coefficients()
    assert model.coef_[1] == close(2, 0.01)


def test_the_form_of_a_steady_input_stays_within_a_boards_floats():
    rows = [[x] for x in (15, 30, 18, 27, 20)] + [[22]] * 100
    model = feed(p.LinearRegression(degree=3), rows, lambda x: x**3)
    (curve,) = model.fitted().predictor().curves
    assert min(map(abs, curve.coefficients)) > 1e-30


@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_forgotten_glitch_no_longer_counts(precision):
    rng = random.Random(0)
    rows = [[1100 + rng.uniform(-50, 50)] for _ in range(400)]
    queries = [[1050], [1100], [1150]]

    def law(x):
        return 20 + x / 100 + (x / 1000) ** 3 + x % 1 / 50

    clean = feed(p.LinearRegression(degree=3), rows, law, 0.75)
    glitched = feed(p.LinearRegression(degree=3).partial_fit([65535], 0), rows, law, 0.75)
    assert glitched.predict(queries) == close(clean.predict(queries), 1e-15)
    assert p.export(glitched, "c", precision)
    exported = {}
    exec(p.export(glitched), exported)
    assert [exported["predict"](query) for query in queries] == close(clean.predict(queries), 1e-15)


def test_the_remembered_range_is_four_standard_deviations_at_most():
    X = [[-1000, 0], [1000, 1], [9, 0], [11, 1]]
    model = p.LinearRegression().fit(X, [1, 2, 3, 5], [1e-30, 1e-30, 1, 1]).forget(0.5)
    ranges = remembered_ranges(model.stream().total())
    assert [float(end) for ends in ranges for end in ends] == close([6, 14, 0, 1])


@pytest.mark.parametrize("model", [p.LinearRegression, lambda **more: p.RidgeCV(cv=2, **more)])
@pytest.mark.parametrize("degree", [1, [3, 2, 1]])
def test_the_short_way_for_one_row_gives_the_sums_of_a_block(model, degree):
    X = [[3, 0.5, 1], [-2, 4.0, 2**60], [7, 2.0, 0], [1, -1.25, 5]]
    y = [1, 0.25, 3, -2]
    weights = [0.5, 3, 1, 2.0]
    block = model(degree=degree).partial_fit(X, y, weights).stream()
    stream = Stream(block.schema, {}, block.folds, block.seed)
    for row in zip(X, y, weights):
        stream = stream.with_row(*row)
    assert stream.parts.keys() == block.parts.keys()
    for fold, sums in block.parts.items():
        found, wanted = in_lowest_terms(stream.parts[fold]), in_lowest_terms(sums)
        assert (found.count, found.denominator()) == (wanted.count, wanted.denominator())
        assert found.triangle == wanted.triangle
        assert vars(stream.parts[fold].tally) == vars(sums.tally)


UPDATES = {
    "a row": lambda model: model.partial_fit([0.1], 7, 0.3),
    "a block": lambda model: model.partial_fit([[0.1], [9]], [7, 1]),
    "forget": lambda model: model.forget(0.5),
    "predict": lambda model: model.predict([[1]]),
}


@pytest.mark.parametrize(
    ("name", "model"),
    [(name, p.LinearRegression) for name in UPDATES]
    + [(name, lambda: p.RidgeCV([1], cv=2)) for name in ("a block", "forget")],
)
def test_an_interrupted_update_happens_whole_or_not_at_all(name, model):
    def fresh():
        return model().partial_fit([[1], [2], [4], [7]], [3, 5, 6, 6])

    def state(fitted):
        stream = fitted.stream()
        return [(fold, sums.triangle, sums.denominator()) for fold, sums in stream.parts.items()]

    update = UPDATES[name]
    whole = fresh()
    update(whole)
    answers = {repr(state(each)): each.predict([[3]]) for each in (fresh(), whole)}
    seen = set()
    for line in itertools.count():
        fitted = fresh()
        if not interrupt(lambda: update(fitted), line):  # noqa: B023
            break
        seen.add(repr(state(fitted)))
        assert seen <= set(answers)
        if name == "predict" or line % 16 == 0:
            assert fitted.predict([[3]]) == answers[repr(state(fitted))]
    assert line > 30
