"""Pickles go through the saved format, and name no module inside the package."""

import copy
import pickle
import re
import sys
from fractions import Fraction

import oracles
import pytest
from support import MODELS, ROOT, copy_package, output

import purereg as p

X, Y = oracles.plain_problem(0, 12, 2)


def through_pickle(thing):
    data = pickle.dumps(thing)
    assert not re.search(rb"purereg\.", data)
    return pickle.loads(data)


class Labelled(p.RidgeCV):
    label = ""


class Halves:
    def split(self, X, y=None):
        rows = range(len(X))
        return [(rows[::2], rows[1::2]), (rows[1::2], rows[::2])]


@pytest.mark.parametrize("model", MODELS)
def test_an_unfitted_model_pickles(model):
    assert repr(through_pickle(model(fit_intercept=False))) == repr(model(fit_intercept=False))


@pytest.mark.parametrize("duplicate", [through_pickle, copy.deepcopy, copy.copy])
def test_a_copy_keeps_its_folds_and_its_class(duplicate):
    model = Labelled([Fraction(1, 3), 2], 6).fit(X[:8], Y[:8])
    model.label = "mine"
    other = duplicate(model)
    assert (type(other), other.label, other.alphas) == (Labelled, "mine", [Fraction(1, 3), 2])
    assert other.cv_errors_ == model.cv_errors_
    assert other.partial_fit(X[8:], Y[8:]).cv_errors_ == model.fit(X, Y).cv_errors_


@pytest.mark.parametrize("cv", [Halves(), p.KFold(3), p.ShuffleSplit(2, 0.25)])
def test_a_pickle_keeps_its_splitter(cv):
    model = p.RidgeCV([1, 2], cv).fit(X, Y)
    assert through_pickle(model).fit(X, Y).cv_errors_ == model.cv_errors_


def test_a_pickle_keeps_the_scale_of_a_chosen_setting():
    tuned = p.RidgeCV([1, 2], 3).fit(X, Y)
    assert through_pickle(p.Ridge(tuned.alpha_)).fit(X, Y).coef_ == tuned.coef_
    assert through_pickle(p.RidgeCV(tuned.alphas_, 3)).fit(X, Y).coef_ == tuned.coef_
    local = p.LocalRegression().fit(X, Y)
    assert through_pickle(local).predict(X) == local.predict(X)


def test_a_stream_is_pickled_unsolved():
    model = through_pickle(p.Ridge(1).partial_fit(X, Y))
    assert model.set_params(alpha=9).coef_ == p.Ridge(9).fit(X, Y).coef_


def test_moments_pickle():
    sums = p.Moments(2).update(X, Y)
    for each in (p.Moments(2), sums, sums - sums, sums - p.Moments(2).update(X[:3], Y[:3])):
        assert through_pickle(each) == each
        assert through_pickle(each).update(X, Y) == each + sums


def test_a_released_pickle_opens():
    model, sums = pickle.loads((ROOT / "tests" / "saved" / "3" / "pair.pickle").read_bytes())
    assert sums == p.Moments().update([[1], [2], [4]], [2, 3, 9])
    expected = p.RidgeCV([1, 2], 2).fit([[1], [2], [4], [7]], [2, 3, 9, 8])
    assert model.partial_fit([7], 8).cv_errors_ == expected.cv_errors_


def test_a_copy_of_the_package_inside_another_pickles(tmp_path):
    copy_package(tmp_path / "vendor" / "exact_fits")
    script = """
import pickle, sys
from vendor.exact_fits import Ridge
data = pickle.dumps(Ridge().fit([[0], [1], [2]], [0, 3, 6]))
print(pickle.loads(data).coef_, b"exact_fits." in data, "purereg" in sys.modules)
"""
    printed = output(sys.executable, "-c", script, cwd=tmp_path, PYTHONPATH=str(tmp_path))
    assert printed == "[2.0] False False\n"
