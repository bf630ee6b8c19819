"""The answers in recorded.json stay: some to the bit, and the rest to 1e-9."""

import json

import pytest
import recorded
from support import close

RECORDED = json.loads(recorded.FILE.read_text(encoding="utf-8"))


def flat(value, place=""):
    """Every number, name and None in a result, under its place there."""
    if isinstance(value, (dict, list)):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, item in items for k, v in flat(item, f"{place}/{key}").items()}
    is_float = isinstance(value, str) and value.startswith(("0x", "-0x"))
    return {place: float.fromhex(value) if is_float else value}


def test_the_file_holds_every_case_and_no_other():
    assert list(RECORDED) == list(recorded.CASES)


@pytest.mark.parametrize("case", recorded.CASES)
def test_results_are_the_recorded_ones(case):
    results, expected = recorded.results(case), RECORDED[case]
    assert results["bits"] == expected["bits"]
    assert flat(results["near"]) == {
        place: close(value, 1e-9) if isinstance(value, float) else value
        for place, value in flat(expected["near"]).items()
    }
