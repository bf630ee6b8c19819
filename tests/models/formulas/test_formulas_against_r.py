"""A quick part of the comparison in against_r.py."""

import against_r
from support import program


def test_random_formulas_mean_what_they_mean_in_r():
    program("Rscript")
    results = list(against_r.compare(120))
    assert [result for result in results if result[0] == "differs"] == []
    assert len([result for result in results if result[0] == "refused"]) <= 0.02 * len(results)
    assert any(detail == against_r.SOME_UNDETERMINED for _, _, detail in results)
