"""The search for a bandwidth: its candidates, its units, and the kernel that it leaves."""

import math
import random

import pytest
from local_oracle import coefficients
from support import close

from purereg import DataError, LocalRegression
from purereg.models import progress
from purereg.models.fits.bandwidth import BandwidthSearch


class Scripted:
    """Stands for a smoother of ten rows that are 0.3 apart, whose errors are error(row, k)."""

    accelerator = None
    row_weights = [1] * 10

    def __init__(self, error):
        self.left_out_error = error

    def nearest_distance(self, row):
        return 0.3


def test_the_candidates_run_from_below_the_usual_gap_and_are_refined_around_the_best():
    search = BandwidthSearch(Scripted(lambda row, k: 1 + abs(math.log2(k / 1.4))))
    assert search.run() == 181 / 128
    assert list(search.errors) == [8, 1, 2, 4, 0.5, 0.25, 181 / 128, 181 / 256]
    assert search.errors[1] == close((1 + math.log2(1.4)) ** 2)
    assert search.errors[0.25] == math.inf  # abandoned


def test_of_equally_good_candidates_the_widest_is_chosen():
    search = BandwidthSearch(Scripted(lambda row, k: 2 if k > 4 else 1 + k * 1e-6))
    assert search.run() == 4


def test_a_row_that_cannot_be_predicted_is_dropped_only_if_the_widest_fails_on_it():
    def error(row, k):
        if row == 0 or (row == 1 and k == 1):
            raise DataError("too narrow")
        return 1.0

    search = BandwidthSearch(Scripted(error))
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
