"""The table of methods, and what happens to a kind of fit that is not in it."""

import pickle

import pytest

import purereg
from purereg.models.estimators.catalogue import METHODS, model_for, model_named
from purereg.models.estimators.model import Model
from purereg.models.fits.fit import LinearFit
from purereg.models.fits.penalised import PenalisedFit

X = [[i, i * i % 7] for i in range(12)]
Y = [2 * a - b + a % 3 for a, b in X]


class OtherPenaltyFit(PenalisedFit):
    name = "other"
    title = "Another penalty"
    parameters = ("alpha", "share")

    def __init__(self, problem, exact, alpha, tuning=None, share=0):
        super().__init__(problem, exact, alpha, tuning)
        self.share = share


class OtherPenalty(purereg.Ridge):
    fit_class = OtherPenaltyFit

    def solve(self, problem):
        return OtherPenaltyFit(
            problem, purereg.Ridge(self.alpha).solve(problem).exact, self.alpha, share=0.25
        )


class HalvedFit(LinearFit):
    name = "halved"
    title = "Halved"


class Halved(purereg.LinearRegression):
    fit_class = HalvedFit

    def solve(self, problem):
        return HalvedFit(problem, [w / 2 for w in super().solve(problem).exact])


def test_the_table_has_just_the_public_models():
    public = [getattr(purereg, name) for name in purereg.__all__]
    models = {each for each in public if isinstance(each, type) and issubclass(each, Model)}
    assert {model_named(name) for row in METHODS for name in row[2:]} == models


@pytest.mark.parametrize("row", METHODS, ids=lambda row: row[0])
def test_each_model_makes_the_fit_that_its_row_names(row):
    method, _, *names = row
    for name, is_tuned in zip(names, (False, True)):
        model = model_for(method, is_tuned).fit(X, Y)
        assert (type(model).__name__, model.is_tuned) == (name, is_tuned)
        assert type(model.fitted()) is model.fit_class
        assert model.fit_class.name == method


def test_an_unknown_name_is_no_model():
    assert model_named("Moments") is model_named("ridge") is model_named(["Ridge"]) is None
    with pytest.raises(purereg.DataError, match="Use one of 'ols'"):
        model_for("other", False)


@pytest.mark.parametrize("kind", [OtherPenalty, Halved])
def test_another_kind_of_fit_is_never_explained_as_a_known_one(kind):
    model = kind().fit(X, Y)
    assert model.summary().method == kind.fit_class.title
    for call in (
        lambda: purereg.explain(model, X, Y),
        lambda: purereg.explain(purereg.cross_validate, model, X, Y, cv=2),
        lambda: purereg.report(model, X, Y),
    ):
        with pytest.raises(purereg.DataError, match="no worked explanation"):
            call()


def test_another_kind_of_fit_comes_back_from_a_pickle_as_itself_or_is_refused():
    copy = pickle.loads(pickle.dumps(OtherPenalty().fit(X, Y)))
    assert type(copy.fitted()) is OtherPenaltyFit
    assert copy.summary().settings == {"alpha": 1, "share": 0.25, "scale": None}
    with pytest.raises(purereg.DataError, match="no place for Halved"):
        pickle.dumps(Halved().fit(X, Y))
