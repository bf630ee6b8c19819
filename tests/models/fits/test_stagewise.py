import oracles
import pytest
from support import DATA, close

from purereg import DataError, ForwardStagewise, LinearRegression, read_table
from purereg.models.fits import stagewise


def brute_force(X, y, step, n_steps, power):
    ones = [1] * len(y)
    Z = [
        [(v - sum(c) / len(c)) / float(oracles.variance(c, ones)) ** power for v in c]
        for c in zip(*X)
    ]

    def rss(w):
        return sum((t - sum(y) / len(y) - oracles.dot(row, w)) ** 2 for row, t in zip(zip(*Z), y))

    w, path = [0] * len(Z), []
    for _ in range(n_steps):
        trials = [
            [*w[:j], w[j] + move, *w[j + 1 :]] for j in range(len(w)) for move in (-step, step)
        ]
        w = min(trials, key=rss)
        path.append(w)
    return path, min(path, key=rss)


@pytest.mark.parametrize("seed", range(9))
def test_the_path_equals_brute_force(seed):
    X, y = oracles.plain_problem(seed, 15)
    scale, power = [(None, 0), ("std", 0.5), ("variance", 1)][seed % 3]
    path, best = brute_force(X, y, 0.25, 70, power)
    model = ForwardStagewise(0.25, 70, scale).fit(X, y)
    assert (model.path_, model.scaled_coef_) == (path, best)
    assert sum(model.predict(X)) == close(sum(y))


def test_defaults_reach_least_squares_in_any_units():
    table = read_table(DATA / "abalone.csv")
    best = LinearRegression().fit(table.X, table.y).score(table.X, table.y)
    base = ForwardStagewise().fit(table.X, table.y)
    for unit in (1e-6, 1e6):
        X, y = [[v / unit * 3 for v in row] for row in table.X], [v * unit for v in table.y]
        model = ForwardStagewise().fit(X, y)
        assert model.score(X, y) >= 0.98 * best
        assert model.scaled_coef_ == close([w * unit for w in base.scaled_coef_])


def test_ties_go_to_the_first_column_and_constants_stay_put():
    model = ForwardStagewise().fit([[7, x, 3 * x] for x in (0.1, 0.2, 0.7)], [1, 2, 7])
    assert model.coef_ == [0, close(10, 1e-3), 0]
    assert ForwardStagewise().fit([[1], [2]], [5, 5]).path_ == []


def test_an_endless_walk_is_refused(monkeypatch):
    monkeypatch.setattr(stagewise, "MOST_STEPS", 100)
    with pytest.raises(DataError, match="larger step"):
        ForwardStagewise(step=1e-9).fit([[1], [2]], [1, 2])
