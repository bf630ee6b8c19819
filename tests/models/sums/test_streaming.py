import pickle
import random

import oracles
import pytest
from support import LINEAR_MODELS

from purereg import DataError, LinearRegression, Moments, Ridge, SingularMatrixError, dumps


@pytest.mark.parametrize("model", LINEAR_MODELS)
@pytest.mark.parametrize("seed", range(4))
def test_any_chunking_equals_one_fit(model, seed):
    rng = random.Random(seed)
    X, y, w = oracles.hard_problem(seed, [1, 3, 8, 8][seed])
    w, streamed, start = w or [1] * len(y), model(), 0
    while start < len(y):
        stop = start + rng.choice([1, 1, 7])
        if stop == start + 1:
            streamed.partial_fit(X[start], y[start], w[start])
        else:
            streamed.partial_fit(X[start:stop], y[start:stop], w[start:stop])
        start = stop
    assert dumps(streamed) == dumps(model().fit(X, y, w))


def test_wide_rows_stream_too():
    X, y = oracles.plain_problem(0, 25, 32)
    model = Ridge()
    for count, (row, target) in enumerate(zip(X, y), 1):
        model.partial_fit(row, target)
        if count in (5, 25):
            assert model.coef_ == Ridge().fit(X[:count], y[:count]).coef_


def test_too_few_rows_fail_only_when_asked():
    model = LinearRegression().partial_fit([], []).partial_fit([1, 2], 3)
    with pytest.raises(SingularMatrixError, match="too few rows"):
        model.predict([[1, 2]])
    assert model.partial_fit([[2, 2], [2, 3]], [4, 6]).coef_ == [1, 2]


@pytest.mark.parametrize("model", LINEAR_MODELS)
def test_a_rejected_batch_changes_nothing(model):
    X, y = oracles.plain_problem(0, 700)
    fitted = model().fit(X[:20], y[:20])
    before = dumps(fitted)
    for batch in ((X, [*y[:-1], None]), ([[1, 2]], [3])):
        with pytest.raises(DataError):
            fitted.partial_fit(*batch)
    assert dumps(fitted) == before


def test_a_sliding_window_never_drifts():
    rng = random.Random(0)
    rows = [([[rng.random() * 10.0 ** rng.randint(-9, 9)]], [rng.random()]) for _ in range(400)]
    window = Moments()
    for i, row in enumerate(rows):
        window.update(*row)
        if i >= 10:
            window -= Moments().update(*rows[i - 10])
    X, y = [x for [x], _ in rows[-10:]], [t for _, [t] in rows[-10:]]
    assert window == Moments().update(X, y) != Moments().update(X, y[::-1])
    assert LinearRegression().fit_moments(window).predict(X) == LinearRegression().fit(
        X, y
    ).predict(X)


def test_moments_add_pickle_and_stay_apart_from_the_model():
    X, y = oracles.plain_problem(0)
    parts = [Moments(2).update(X[i::3], y[i::3]) for i in range(3)]
    total = sum(pickle.loads(pickle.dumps(part)) for part in parts)
    model = LinearRegression(degree=2).fit_moments(total)
    total.update([[1, 2, 3]], [4])
    model.moments_.update([[1, 2, 3]], [4])
    assert dumps(model) == dumps(LinearRegression(degree=2).fit(X, y))


def test_moments_refuse_what_does_not_belong():
    small, large = Moments().update([[1], [2]], [1, 2]), Moments().update([[5], [9]], [1, 2])
    line = Moments().update([[1], [2], [3], [4]], [1, 2, 3, 4])
    named = [Moments().update(dict(zip(names, [[1], [2]])), [3]) for names in ("ab", "ba")]
    for call in (
        lambda: small - large,
        lambda: LinearRegression().fit_moments(line - Moments().update([[2]], [3])).summary(),
        lambda: small + Moments(2).update([[1]], [1]),
        lambda: named[0] + named[1],
        lambda: LinearRegression(degree=2).fit_moments(small),
    ):
        with pytest.raises(DataError):
            call()


def test_moments_of_no_rows_are_equal_however_they_came_to_be_empty():
    some = Moments().update([[1], [2]], [3, 5])
    assert some - some == Moments() == Moments().update([[1]], [3], [0])
