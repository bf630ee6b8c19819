"""A format 2 file of each kind of model gives the answers of the release that wrote it."""

import json

import pytest
from support import ROOT

import purereg as p

ANSWERS = json.loads((ROOT / "tests" / "saved_answers.json").read_text())


def opened(name):
    return p.loads((ROOT / "tests" / "saved" / "2" / f"{name}.json").read_bytes())


@pytest.mark.parametrize("name", [name for name in ANSWERS if "predictions" in ANSWERS[name]])
def test_a_released_file_gives_its_answers(name):
    expected = ANSWERS[name]
    tolerance = 1e-10 if "local" in name.lower() else 0
    for model in (opened(name), p.loads(p.dumps(opened(name)))):
        predictions = model.predict(expected["rows"])
        assert predictions == pytest.approx(expected["predictions"], rel=tolerance, abs=0)
        summary = model.summary()
        assert summary.names == expected["names"]
        assert summary.estimates == expected["estimates"]
        assert summary.rss == pytest.approx(expected["rss"], rel=tolerance, abs=0)


@pytest.mark.parametrize("name", [name for name in ANSWERS if "after_the_rows" in ANSWERS[name]])
def test_a_released_file_goes_on_learning(name):
    rows = ANSWERS[name]["rows"]
    rows = [[1, 2], [3, 1], [0, 0]] if name == "unsolved" else rows + rows[:1]
    assert opened(name).partial_fit(rows, [3, 4, 5]).coef_ == ANSWERS[name]["after_the_rows"]
