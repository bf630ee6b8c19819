"""The same source on other interpreters. Each test skips if its interpreter is not on PATH."""

import contextlib
import functools
import http.server
import json
import math
import sys
import threading

import oracles
import package_lists
import portable
import pytest
from support import MODELS, ROOT, close, output, program, run

import purereg
from benchmarks import heap, single_precision

# The figures of docs/runtimes.md, with room for fragmentation.
HEAPS = {
    "least_squares": 54,
    "stream": 106,
    "stream and save": 166,
    "with forget too": 186,
    "RidgeCV": 334,
}


def parsed(text):
    *lines, last = text.splitlines()
    assert last == "finished"
    return {
        name: [math.ldexp(*map(int, value.split(":"))) for value in values]
        for name, *values in map(str.split, lines)
    }


@pytest.fixture(scope="module")
def here():
    return parsed(output(sys.executable, "tests/helpers/portable.py"))


def test_the_shared_checks_give_the_exact_answer_here(here):
    exact = oracles.rounded(oracles.ridge(*portable.problem(30, 8), degree=2))
    assert here["same-LinearRegression-8"][:17] == exact


@pytest.mark.parametrize(
    "name",
    [
        "python-oldest",
        "python-newest",
        "pypy3",
        "micropython",
        pytest.param("pyodide", marks=pytest.mark.slow),
    ],
)
def test_other_interpreters_agree(name, here):
    if name == "pyodide":
        if run(program("node"), "-e", "require.resolve('pyodide')").returncode:
            pytest.skip("NODE_PATH does not lead to the pyodide package")
        there = parsed(output(program("node"), "tests/helpers/pyodide.cjs"))
    else:
        there = parsed(output(program(name), "tests/helpers/portable.py"))
    assert there.keys() == here.keys()
    for key, values in here.items():
        assert there[key] == (values if key.startswith("same") else close(values, 1e-11)), key


def test_fits_round_correctly_at_24_bits():
    wrong, worst = single_precision.check()
    assert wrong == 0
    assert worst < 4


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    program("mpy-cross")
    folder = tmp_path_factory.mktemp("mpy")
    heap.compile_package(folder)
    return folder


@pytest.mark.parametrize(("job", "kilobytes"), HEAPS.items())
def test_a_job_fits_its_heap(job, kilobytes, compiled):
    result = heap.attempt(job, kilobytes, compiled)
    assert result.returncode == 0, result.stdout + result.stderr


NESTING = """
import builtins, sys, purereg
load = builtins.__import__
depths = [0]
def counted(*arguments):
    known = len(sys.modules)
    depths.append(depths[-1] + 1)
    module = load(*arguments)
    depth = depths.pop()
    if len(sys.modules) > known:
        print(depth)
    return module
builtins.__import__ = counted
getattr(purereg, sys.argv[1])
"""


@pytest.mark.parametrize("name", [model.__name__ for model in MODELS] + ["compare", "loads"])
def test_imports_nest_no_deeper_than_a_32_bit_stack_allows(name):
    depths = output(program("micropython"), "-c", NESTING, name).split()
    assert 3 < max(map(int, depths)) <= 8


# As CircuitPython presents itself, on a board that lacks `complex` and the special functions.
BARE_BOARD = """
import builtins, math, sys
class Names: pass
def without(module, *names):
    copy = Names()
    for name in set(dir(module)) - set(names):
        setattr(copy, name, getattr(module, name))
    return copy
bare = without(sys)
bare.implementation = without(sys.implementation)
bare.implementation.name = "circuitpython"
sys.modules.update(sys=bare, math=without(math, "lgamma", "log2", "log10", "expm1"))
builtins.complex = None
exec(open("tests/helpers/board.py").read())
"""


@pytest.mark.parametrize(
    "arguments", [["tests/helpers/board.py"], ["-c", BARE_BOARD]], ids=["full", "bare"]
)
def test_the_checks_for_boards(arguments):
    assert output(program("micropython"), *arguments) == "finished\n"


def test_the_package_lists_hold_the_core_and_the_reference():
    for name, text in package_lists.texts():
        assert (ROOT / name).read_text() == text, "run python tests/helpers/package_lists.py"
        assert json.loads(text)["version"] == purereg.__version__


@contextlib.contextmanager
def served(folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


ON_A_PICO_W = """
import mip, ram_flash, sys
ram_flash.mount_as_a_pico(848)
mip.install({address!r}, target="/board/lib")
assert ram_flash.kilobytes_used() <= 848 - 64, "no room is left for a program and its files"
sys.path[:] = ["/board/lib"]
exec({program!r})
"""


def install_and_run(folder, package, script):
    with served(folder) as address:
        script = ON_A_PICO_W.format(address=f"{address}/{package}", program=script)
        command = [program("micropython"), "-X", "heapsize=4m", "-c", script]
        return output(*command, MICROPYPATH=f"{ROOT}/benchmarks:.frozen")


def test_mip_installs_the_compiled_package_on_a_pico_w(compiled):
    checks = (ROOT / "tests/helpers/board.py").read_text(encoding="utf-8")
    assert install_and_run(compiled, "package.json", checks).endswith("finished\n")


def test_mip_installs_the_reference_as_source_on_a_pico_w():
    printed = install_and_run(ROOT, "reference.json", heap.JOBS["least_squares"])
    assert "/purereg/methods/" in printed
    assert "/purereg/models/" not in printed
