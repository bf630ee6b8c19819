"""Which tests run where, and the fixtures that they share."""

import os

import pytest

# The tests run in parallel already, and the peers' idle threads would only spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")


collect_ignore = ["helpers/power_cuts.py"]  # only MicroPython can import it


def pytest_addoption(parser):
    parser.addoption(
        "--python-only",
        action="store_true",
        help="skip the tests of compilers, browsers and other interpreters",
    )
    parser.addoption("--seeds", type=int, help="run each random test on this many seeds only")


def pytest_configure(config):
    if config.getoption("python_only"):
        os.environ["PUREREG_PYTHON_ONLY"] = "1"  # for support.program


def pytest_collection_modifyitems(config, items):
    limit = config.getoption("seeds")
    if limit is None:
        return
    seeds_of_test = {}
    chosen = []
    for item in items:
        seed = item.callspec.params.get("seed") if hasattr(item, "callspec") else None
        seeds = seeds_of_test.setdefault(item.nodeid.split("[")[0], [])
        if seed not in seeds:
            seeds.append(seed)
        if seeds.index(seed) < limit:
            chosen.append(item)
    items[:] = chosen


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("CI"):
        pytest.skip("slow by nature; set CI=true")


def _fail_if_skipped(report):
    """In CI a skip is a failure: there, everything that a test can need is installed."""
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
