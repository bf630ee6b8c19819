"""The search for a bandwidth: its candidates, its units, and the kernel that it leaves."""

import json
import math
import random

import pytest
from local_oracle import coefficients
from support import close

from purereg import LocalRegression, dumps, loads
from purereg.models import progress
from purereg.models.fits.bandwidth import BandwidthSearch


class Scripted:
    """Stands for a smoother of ten rows that are 0.3 apart, whose errors are error(row, k)."""

    accelerator = None
    row_weights = [1] * 10

    def __init__(self, error):
        self.left_out_error = lambda row, k, rings: error(row, k)

    def reach(self, row, count):
        return 0.3


def search_of(error):
    return BandwidthSearch(Scripted(error))


def test_the_candidates_run_from_below_the_usual_gap_and_are_refined_around_the_best():
    search = search_of(lambda row, k: 1 + abs(math.log2(k / 1.4)))
    assert search.run() == 181 / 128
    assert list(search.errors)[:8] == [8, 1, 2, 4, 0.5, 0.25, 181 / 128, 181 / 256]
    assert search.errors[1] == close((1 + math.log2(1.4)) ** 2)
    assert search.errors[0.25] == math.inf  # abandoned


def test_of_equally_good_candidates_the_widest_is_chosen():
    search = search_of(lambda row, k: 2 if k > 4 else 1 + k * 1e-6)
    assert search.run() == 4


def test_a_row_that_cannot_be_predicted_is_dropped_only_if_the_widest_fails_on_it():
    def error(row, k):
        if row == 0 or (row == 1 and k == 1):
            return math.inf
        return 1.0

    search = search_of(error)
    search.run()
    assert search.rows == list(range(1, 10))
    assert [search.errors[k] for k in (8, 1, 2)] == [close(1), math.inf, close(1)]


def ripple(count):
    """No row is isolated, so the search leaves out each in turn."""
    rng = random.Random(0)
    X = [[(i + rng.random()) / count] for i in range(count)]
    return X, [70 * math.sin(7 * x) + rng.gauss(0, 20) for [x] in X]


def test_the_errors_are_those_of_leaving_each_row_out():
    X, y = ripple(34)
    model = LocalRegression(scale=None).fit(X, y)
    k, error = min(model.cv_errors_, key=lambda pair: pair[1])
    others = [(X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]) for i in range(34)]
    errors = [coefficients(*rest, row, k)[0] - v for rest, row, v in zip(others, X, y)]
    assert error == close(sum(e * e for e in errors) / 34, 1e-7)


@pytest.mark.parametrize("unit", [2.0**-60, 2.0**60])
def test_the_choice_follows_the_units_of_x(unit):
    X, y = ripple(34)
    model = LocalRegression(scale=None).fit(X, y)
    other = LocalRegression(scale=None).fit([[x * unit] for [x] in X], y)
    assert other.bandwidth_ == model.bandwidth_ * unit


@pytest.mark.parametrize("count", [20, 34])
def test_a_chosen_bandwidth_is_widened_to_reach_three_rows(count):
    X, y = ripple(count)
    model = LocalRegression(scale=None).fit(X, y)
    widened = []
    for query in [2.0, *sorted(x for [x] in X)[::2]]:
        third = sorted(abs(x - query) for [x] in X)[2]
        widened.append(third > model.bandwidth_)
        expected = coefficients(X, y, [query], max(third, model.bandwidth_))[0]
        assert model.predict([[query]]) == close([expected])
    assert set(widened) == {True, False}


def test_a_summary_reports_each_row_that_it_scores_and_each_slope(monkeypatch):
    model = LocalRegression(0.3).fit(*ripple(4))
    heard = []
    monkeypatch.setattr(progress, "listeners", [lambda *report: heard.append(report)])
    model.summary()
    assert heard == [("predicting", done, 4) for done in (1, 2, 3, 4)] * 2


DOSES = [[x] for x in (0, 0, 1, 1, 2, 2, 3, 3, 4, 4)]
RESPONSES = [0, 0.2, 80, 80.2, 95, 95.2, 99, 99.2, 100, 100.2]


def test_replicates_are_predicted_by_each_other():
    model = LocalRegression().fit(DOSES, RESPONSES)
    assert model.predict([[0], [1], [4]]) == pytest.approx([0.1, 80.1, 100.1], abs=0.1)


def test_a_bandwidth_that_widening_would_spoil_is_fully_widened_only_away_from_the_rows():
    model = LocalRegression(scale=None).fit(DOSES, RESPONSES)
    k = model.bandwidth_
    # From 1.25, the rows at 1 and 2 weigh as 1 to (1/3 / 32)². Half of a gap is spared.
    sparing = math.sqrt((0.75**2 - 0.25**2) / (2 * math.log(96**2)))
    bandwidths = {1: k, 1.25: max(k, sparing), 4.9: 2 * (0.9 - 0.5), 9: 6}
    expected = [coefficients(DOSES, RESPONSES, [x], k)[0] for x, k in bandwidths.items()]
    for copy in (model, loads(dumps(model))):
        assert copy.predict([[x] for x in bandwidths]) == close(expected)
        assert "chosen by leave-one-out" in str(copy.summary())
    assert sorted(json.loads(dumps(model))["fit"]["details"]) == ["bandwidth", "errors", "searched"]


@pytest.mark.parametrize("seed", range(8))
def test_the_slope_of_two_close_rows_is_not_carried_across_a_gap(seed):
    rng = random.Random(seed)
    xs = [0.2, 0.3, 0.5, 0.8, 1.1, 1.5, 2, 2.001, 3.2, 4, 5.5]
    y = [20 * math.log(x) + rng.gauss(0, 0.1) for x in xs]
    model = LocalRegression().fit([[x] for x in xs], y)
    queries = [x / 10 for x in range(10, 55)]
    truth = [20 * math.log(x) for x in queries]
    assert model.predict([[x] for x in queries]) == pytest.approx(truth, abs=3)


def test_a_model_that_was_saved_with_the_full_widening_keeps_it():
    model = LocalRegression(scale=None).fit(DOSES, RESPONSES)
    model.fitted().widening.gap = 0.0
    assert json.loads(dumps(model))["fit"]["details"]["searched"] is True
    assert loads(dumps(model)).predict([[1]]) == close(coefficients(DOSES, RESPONSES, [1], 1)[:1])


LAYOUTS = {
    "replicates": lambda rng: [x for x in range(rng.randint(4, 12)) for _ in range(2)],
    "unequal doses": lambda rng: [1.5**x for x in range(9) for _ in range(rng.randint(1, 5))],
    "gaps": lambda rng: [rng.random() + rng.choice([0, 3, 4.5]) for _ in range(40)],
    "heavy tails": lambda rng: [rng.lognormvariate(0, 1) for _ in range(40)],
}


def line_at(query, rows, k):
    """The weighted line's value. Its sums are taken about the nearest row, so none underflows."""
    nearest = min((x for x, _ in rows), key=lambda x: abs(x - query))
    falls = [((x - query) ** 2 - (nearest - query) ** 2) / (2 * k * k) for x, _ in rows]
    others = [(x - nearest, y, fall) for (x, y), fall in zip(rows, falls) if x != nearest]
    least = min(fall for _, _, fall in others)
    total = sum(math.exp(-fall) for fall in falls)
    mean = sum(y * math.exp(-fall) for (_, y), fall in zip(rows, falls)) / total
    su = sum(u * math.exp(least - fall) for u, _, fall in others)
    suu = sum(u * u * math.exp(least - fall) for u, _, fall in others)
    suy = sum(u * (y - mean) * math.exp(least - fall) for u, y, fall in others)
    centre = su * math.exp(-least) / total
    return mean + suy / (suu - su * centre) * (query - nearest - centre)


@pytest.mark.accelerated
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_choice_is_within_a_tenth_of_brute_force_with_or_without_widening(layout, seed):
    rng = random.Random(seed)
    xs = LAYOUTS[layout](rng)
    noise = [0.003, 0.05, 0.3][seed % 3]
    rows = [(x, math.sin(2 * x) + noise * rng.gauss(0, 1) / rng.random() ** 0.4) for x in xs]
    model = LocalRegression(scale=None).fit([[x] for x in xs], [y for _, y in rows])
    gaps = [min(abs(x - other) for other in xs if other != x) for x in xs]
    limit = 5 * sorted(gaps)[(len(xs) - 1) * 9 // 10]  # the manual excepts rows far from all others
    trials = [(*rows[i], rows[:i] + rows[i + 1 :]) for i, gap in enumerate(gaps) if gap <= limit]

    def error(bandwidth_at):
        return sum((line_at(x, rest, bandwidth_at(x, rest)) - y) ** 2 for x, y, rest in trials)

    def widened(query, rest):
        fit = model.fitted()
        nearest, _, third, *_ = sorted(abs(x - query) for x, _ in rest)
        gap = fit.widening.gap * fit.smoother.distance_unit.rounded()
        k = model.bandwidth_
        if not gap:
            return max(k, third)
        sparing = (
            nearest and math.sqrt((third**2 - nearest**2) / math.log(32 * third / nearest)) / 2
        )
        return max(k, sparing, min(third, 2 * (nearest - gap)))

    best = min(error(lambda *_, k=2 ** (step / 4): k) for step in range(-28, 20))
    assert error(lambda *_: model.bandwidth_) <= 1.1 * best
    assert error(widened) <= 1.1 * best
    queries = [[x / 4] for x in range(-8, 40)]
    assert loads(dumps(model)).predict(queries) == model.predict(queries)
