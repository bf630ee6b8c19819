"""In CI a skip is a failure: there, everything that a test can need is installed."""

import os

import pytest


def _fail_if_skipped(report):
    if report.skipped and os.environ.get("PUREREG_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped where nothing may be: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


@pytest.fixture
def both(monkeypatch):
    """A call's result with the accelerators, and without."""

    def results(call):
        monkeypatch.delenv("PUREREG_PLAIN", raising=False)
        quick = call()
        monkeypatch.setenv("PUREREG_PLAIN", "1")
        return quick, call()

    return results
