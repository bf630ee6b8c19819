"""The accelerators of local fits, against the reference that they replace and against mpmath."""

import math
import pickle
import random
from unittest import mock

import local_oracle
import oracles
import pytest
from support import close, output, program

from purereg import LocalRegression
from purereg.fast import local_exact, local_fits, local_line, local_plane
from purereg.models import progress
from purereg.models.fits import smoother


@pytest.fixture(autouse=True)
def accelerated(monkeypatch):
    """These tests are about the accelerators, even in a run that turns them off."""
    monkeypatch.delenv("PUREREG_PLAIN", raising=False)


@pytest.fixture
def floats_only(monkeypatch):
    """Fails the test if the floats decline a query."""
    monkeypatch.setattr(local_fits.LocalFits, "coefficients", lambda *_: pytest.fail("declined"))


def wave(rows, features=1, seed=0):
    rng = random.Random(seed)
    X = [[rng.random() for _ in range(features)] for _ in range(rows)]
    return X, [math.sin(9 * row[0]) * row[-1] + rng.gauss(0, 0.1) for row in X]


@pytest.mark.parametrize("seed", range(20))
def test_the_float_line_equals_the_exact_route(seed, both):
    rng = random.Random(seed)
    X = [[rng.choice([0, 1e9]) * (seed % 2) + rng.random() ** 3] for _ in range(40)]
    y = [rng.choice([1e6 * (seed % 3), 0]) + rng.gauss(0, 1) for _ in X]
    k, w = 10 ** rng.uniform(-3, 0), [10 ** rng.uniform(-6, 0) for _ in X]
    queries = X[:6] + [[rng.uniform(-0.2, 1.2)] for _ in range(4)]
    quick, plain = both(lambda: LocalRegression(k).fit(X, y, w).predict(queries))
    assert quick == close(plain, 2e-10)


@pytest.mark.parametrize("features", [1, 3])
def test_a_constant_column_serves_as_the_intercept(features, both):
    X, y = wave(60, features)
    X, model = [[0.3, *row] for row in X], LocalRegression(0.4, fit_intercept=False)
    queries = [*X[:5], [2, *X[0][1:]], [0, *X[0][1:]]]
    quick, plain = both(lambda: model.fit(X, y).predict(queries))
    assert quick == close(plain, 2e-10)


@pytest.mark.parametrize("k", [0.02, 0.1, 0.9, 50])
def test_the_grid_of_a_dense_line_agrees_with_decimals(k, floats_only):
    X, y = wave(900)
    w, queries = [1 + i % 3 for i in range(900)], [[0.0], [0.17], [0.5], [0.88], [1.01]]
    expected = [local_oracle.coefficients(X, y, query, k, w)[0] for query in queries]
    assert LocalRegression(k).fit(X, y, w).predict(queries) == close(expected, 1e-10)


@pytest.mark.parametrize("most_stored", [0, local_plane.MOST_STORED])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_float_plane_agrees_with_mpmath(most_stored, intercept, floats_only, monkeypatch):
    monkeypatch.setattr(local_plane, "MOST_STORED", most_stored)
    X, y = oracles.plain_problem(1, 50, 3)
    X = [[a, b / 1e6, c] for a, b, c in X]
    expected = [oracles.local(X, y, query, 1.5, intercept, digits=60) for query in X[:4]]
    assert LocalRegression(1.5, intercept).fit(X, y).predict(X[:4]) == close(expected, 1e-10)


def awkward_problem(seed):
    """Rows, y, weights and queries, with categories, clusters, strays, offsets and odd units."""
    rng = random.Random(seed)
    draws = [
        lambda: rng.gauss(0, 1),
        lambda: rng.gauss(0, 1),
        lambda: rng.randrange(2),
        lambda: rng.randrange(3) + 1e-9 * rng.random(),
        lambda: rng.lognormvariate(0, 3),
        lambda: 1.75e9 + rng.random(),
        lambda: 1e-318 * rng.random(),
    ]
    columns = [rng.choice(draws) for _ in range(rng.randint(1, 4))]
    X = [[draw() for draw in columns] for _ in range(rng.choice([34, 50]))]
    level, unit = rng.choice([0, 0, 1e9]), rng.choice([1, 1, 1e-300, 1e290])
    y = [(level + math.sin(row[0]) + rng.gauss(0, 0.1)) * unit for row in X]
    w = rng.choice([None, None, [10 ** rng.uniform(-12, 0) for _ in X]])
    return X, y, w, X[:2] + [[draw() for draw in columns] for _ in range(2)]


@pytest.mark.parametrize("seed", range(40))
def test_awkward_rows_give_the_references_predictions(seed, both):
    X, y, w, queries = awkward_problem(seed)
    model = LocalRegression([0.08, 0.4, 1, 30][seed % 4], seed % 5 > 0, [None, "std"][seed % 3 > 0])
    quick, plain = both(lambda: model.fit(X, y, w).predict(queries))
    assert quick == close(plain, 2e-10)


@pytest.mark.parametrize("features", [1, 3])
def test_floats_decline_a_prediction_that_all_but_cancels(features):
    X, y = wave(80, features)
    level = oracles.local(X, y, X[0], 0.3, digits=60) - 1e-6
    y = [value - level for value in y]
    model = LocalRegression(0.3).fit(X, y)
    with mock.patch.object(local_exact, "is_accurate", wraps=local_exact.is_accurate) as exact:
        for row, is_declined in [(X[1], False), (X[0], True)]:
            assert model.predict([row]) == close([oracles.local(X, y, row, 0.3, digits=60)])
            assert exact.called == is_declined


@pytest.mark.parametrize("features", [1, 2])
def test_a_prediction_does_not_depend_on_earlier_ones(features):
    X, y = wave(600, features)
    model = LocalRegression().fit(X, y)
    fresh, queries = pickle.dumps(model), X[:6] + [[1e-30] * features, [3] * features]
    assert model.predict(queries) == [pickle.loads(fresh).predict([row])[0] for row in queries]


@pytest.mark.parametrize("features", [1, 2])
def test_a_short_search_reports_the_references_errors(features, both):
    X, y = wave(33, features)
    quick, plain = both(lambda: LocalRegression().fit(X, y))
    assert quick.bandwidth_ == plain.bandwidth_
    assert dict(quick.cv_errors_) == close(dict(plain.cv_errors_), 1e-8)


@pytest.mark.parametrize("kind", ["smooth", "categories", "weights"])
def test_a_search_by_rings_finds_what_the_exact_one_does(kind, monkeypatch):
    X, _ = oracles.plain_problem(5, 150 if kind == "smooth" else 70, 3)
    y = [math.sin(2 * a) + b * c / 9 for a, b, c in X]
    if kind == "categories":  # no other row says anything about row 0's
        X = [[a, int(b > 1), int(i == 0)] for i, (a, b, _) in enumerate(X)]
    w = [1 + i % 4 * 30 for i in range(70)] if kind == "weights" else None
    exact = LocalRegression().fit(X, y, w)  # row by row, as in the short search above
    monkeypatch.setattr(local_plane, "FEWEST_ROWS", 0)
    rings = LocalRegression().fit(X, y, w)
    assert rings.bandwidth_ == exact.bandwidth_
    assert dict(rings.cv_errors_) == close(dict(exact.cv_errors_), 1e-3)
    assert rings.cv_errors_ != exact.cv_errors_


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("k", [0.01, 1e-4, 1e-12])
def test_a_very_narrow_kernel_is_fitted_on_the_nearest_rows(features, k, both):
    X, y = wave(40, features)
    X = [[value + 1e5 * (i % 2) for value in row] for i, row in enumerate(X)]
    queries = [[0.5] * features, [1e5 + 0.5] * features]
    with mock.patch.object(smoother, "weighted_fit", side_effect=AssertionError("declined")):
        LocalRegression(k).fit(X, y).predict(queries)
    quick, plain = both(lambda: LocalRegression(k).fit(X, y).predict(queries))
    assert quick == close(plain, 2e-10)


@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("intercept", [True, False])
def test_float_slopes_are_the_references(features, intercept, both):
    X, y = wave(36, features)
    X = [[value * 10**j for j, value in enumerate(row)] for row in X]
    X[1] = [0] * features

    def slopes():
        fit = LocalRegression(0.8, intercept, "std").fit(X, y).fitted()
        found = fit.at(fit.smoother.data.take([0, 1, 2, 0])).slopes()
        return [slope.rounded() for j in range(1, features + 1) for slope in found[j]]

    quick, plain = both(slopes)
    assert quick == close(plain, 1e-9)
    assert quick != plain  # so floats made some


def test_equal_queries_are_fitted_once(floats_only):
    X, y = wave(40)
    model = LocalRegression(0.3).fit(X, y)
    first, second = model.predict(X[:2])
    with mock.patch.object(local_line, "_sums", wraps=local_line._sums) as sums:
        assert model.predict(X[:2] * 3) == [first, second] * 3
    assert sums.call_count == 2


def test_a_search_and_its_predictions_report_every_row(monkeypatch):
    X, y = wave(40, 2)
    heard = []
    monkeypatch.setattr(progress, "listeners", [lambda *report: heard.append(report)])
    LocalRegression().fit(X, y).predict(X[:3])
    steps = [(done, total) for task, done, total in heard if task == "choosing the bandwidth"]
    assert [done for done, _ in steps[:40]] == list(range(40))
    assert steps == sorted(steps)
    assert steps[-1][0] < steps[-1][1]
    assert heard[-3:] == [("predicting", done, 3) for done in (1, 2, 3)]


@pytest.mark.parametrize("features", [1, 2])
def test_micropython_searches_and_predicts_on_many_rows(features):
    X, y = wave(40, features)
    script = f"""
from purereg import LocalRegression
model = LocalRegression().fit({X}, {y})
print(model.bandwidth_, *model.predict({X[:3]}))
"""
    printed = output(program("micropython"), "-X", "heapsize=8M", "-c", script)
    model = LocalRegression().fit(X, y)
    assert list(map(float, printed.split())) == close([model.bandwidth_, *model.predict(X[:3])])
