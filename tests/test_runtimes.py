"""The same source on other interpreters. Each test skips if its interpreter is not on PATH."""

import functools
import http.server
import json
import math
import sys
import threading

import oracles
import portable
import pytest
import single_precision
from support import DATA, ROOT, close, output, program, run

import purereg

BOARD_FILES = json.loads((ROOT / "package.json").read_text())


def parsed(text):
    *lines, last = text.splitlines()
    assert last == "finished"
    return {
        name: [math.ldexp(*map(int, value.split(":"))) for value in values]
        for name, *values in map(str.split, lines)
    }


@pytest.fixture(scope="module")
def here():
    return parsed(output(sys.executable, "tests/portable.py"))


def test_the_shared_checks_give_the_exact_answer_here(here):
    exact = oracles.rounded(oracles.ridge(*portable.problem(30, 8), degree=2))
    assert here["same-LinearRegression-8"][:17] == exact


@pytest.mark.parametrize(
    "name", ["python-oldest", "python-newest", "pypy3", "micropython", "pyodide"]
)
def test_other_interpreters_agree(name, here):
    if name == "pyodide":
        if run(program("node"), "-e", "require.resolve('pyodide')").returncode:
            pytest.skip("NODE_PATH does not lead to the pyodide package")
        there = parsed(output(program("node"), "tests/pyodide.cjs"))
    else:
        there = parsed(output(program(name), "tests/portable.py"))
    assert there.keys() == here.keys()
    for key, values in here.items():
        assert there[key] == (values if key.startswith("same") else close(values, 1e-11)), key


def test_fits_round_correctly_at_24_bits():
    wrong, worst = single_precision.check()
    assert wrong == 0
    assert worst < 4


def test_streaming_fits_a_96k_heap(tmp_path):
    for destination, source in BOARD_FILES["urls"]:
        target = (tmp_path / destination).with_suffix(".mpy")
        target.parent.mkdir(parents=True, exist_ok=True)
        output(program("mpy-cross"), "-o", target, source)
    script = """
from purereg import LinearRegression
model = LinearRegression()
for i in range(10000):
    a, b, c = i % 97 / 7, i * i % 101 / 3, 1750000000 + i
    model.partial_fit([a, b, c], 2 * a - b + i / 4)
print(*(model.coef_ + model.predict([[1, 1, 1750000004]])))
"""
    command = (program("micropython"), "-X", "heapsize=96k", "-c", script)
    printed = output(*command, cwd=tmp_path, MICROPYPATH=str(tmp_path))
    assert [float(value) for value in printed.split()] == close([2, -1, 0.25, 2])


def test_package_json_lists_the_whole_core():
    on_computers = {"cli", "drawing", "render", "tables", "__main__.py"}
    paths = [path.relative_to(ROOT) for path in (ROOT / "purereg").rglob("*.py")]
    core = sorted(path.as_posix() for path in paths if path.parts[1] not in on_computers)
    assert {"urls": [[path, path] for path in core], "version": purereg.__version__} == BOARD_FILES


def test_mip_installs_over_loopback(tmp_path, here):
    micropython = program("micropython")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/package.json"
        try:
            output(micropython, "-m", "mip", "install", "--target", tmp_path, address)
        finally:
            server.shutdown()
    installed = output(micropython, "tests/portable.py", MICROPYPATH=str(tmp_path))
    assert parsed(installed).keys() == here.keys()


def test_the_sensor_example(tmp_path):
    arguments = ("examples/sensor.py", DATA / "synthetic_sensor.csv", tmp_path / "saved.json")
    first, second = output(program("micropython"), *arguments).splitlines()
    assert float(first.split()[-2]) == pytest.approx(
        -42 + 72 + 5.4, abs=0.03
    )  # the generator's curve
    assert float(second.split()[-2]) < 0.1
    assert purereg.loads(arguments[2].read_text()).summary().rows == 60
