"""`purereg bundle`. The tests that use `references` run against a bundle too."""

import ast
import itertools
import math
import sys
from fractions import Fraction

import oracles
import pytest
from support import PUREREG, ROOT, output, program, run

import purereg
from benchmarks import bundle_heap
from purereg.cli import bundler
from purereg.methods.running_fit import RunningFit

# The figures of docs/runtimes.md, with room for fragmentation.
HEAPS = {
    "stream and predict": 28,
    "with save and load": 34,
    "with forget too": 50,
    "least_squares": 42,
    "ridge_cv": 64,
    "stagewise": 66,
}


def test_the_command_prints_a_module_that_needs_nothing_else(tmp_path):
    source = output(*PUREREG, "bundle", "running_fit")
    (tmp_path / "fit.py").write_text(source, encoding="utf-8")
    script = "import fit; f = fit.RunningFit(1); f.add([2], 5); print(f.predict([1]))"
    printed = output(sys.executable, "-S", "-c", script, cwd=tmp_path, PYTHONPATH="")
    assert printed == "2.5\n"
    assert f"purereg {purereg.__version__}" in source.splitlines()[0]
    assert "def exact_product" not in source
    refusal = run(*PUREREG, "bundle", "forest")
    assert (refusal.returncode, refusal.stdout) == (2, "")
    assert "running_fit" in refusal.stderr


def test_a_bundle_has_the_source_word_for_word():
    source = bundler.bundle(["running_fit"])
    original = (ROOT / "purereg/methods/running_fit.py").read_text(encoding="utf-8")
    assert original[original.index("MOST_COLUMNS =") :] in source
    assert ast.get_docstring(ast.parse(original)) in source
    assert "# Floats have 53 bits on a computer" in source


def with_row(fit):
    fit.add([1], 2)
    return fit


CALLS = {
    "matrix": lambda m: m["solve"](m["transpose"]([[2]]), [4]),
    "running_fit": lambda m: [m["RunningFit"](2).size],
    "least_squares": lambda m: m["least_squares"]([[1]], [2]),
    "ridge": lambda m: m["ridge"]([[1]], [4], 1),
    "ridge_cv": lambda m: m["ridge_cv"]([[1], [1]], [3, 3], [1], 2)[1],
    "summary": lambda m: m["summary"]([[1], [1]], [1, 3])["estimates"],
    "running_summary": lambda m: m["running_summary"](with_row(m["RunningFit"](1)))["estimates"],
    "lasso": lambda m: m["lasso"]([[1]], [3], 1),
    "stagewise": lambda m: m["stagewise"]([[1]], [2], 2, 1)[0],
    "locally_weighted": lambda m: [m["locally_weighted"]([[1]], [2], [1], 1)],
    "cross_validation": lambda m: m["cross_validation"](
        lambda X, y: [0], [[1], [1]], [2, 0], [([0], [0, 1])]
    ),
}


@pytest.mark.parametrize("name", bundler.CONTENTS)
def test_each_name_works_alone(name):
    module = {}
    exec(bundler.bundle([name]), module)
    assert CALLS[name]({public: module[public] for public in module["__all__"]}) == [2]


@pytest.fixture(scope="module")
def landed(tmp_path_factory):
    """A folder that has each bundle, and where purereg cannot be imported."""
    folder = tmp_path_factory.mktemp("landed")
    for name in bundler.NAMES:
        (folder / f"fit_{name}.py").write_text(bundler.bundle([name]), encoding="utf-8")
    return folder


def test_all_is_every_name():
    whole = bundler.bundle(["all"]).splitlines()
    listed = bundler.bundle(list(bundler.CONTENTS)).splitlines()
    assert whole.pop(2) == "Written by: purereg bundle all" != listed.pop(2)
    assert whole == listed


@pytest.mark.parametrize("name", bundler.NAMES)
def test_a_bundle_shows_its_use_and_passes_its_doctests(name, landed):
    tree = ast.parse((landed / f"fit_{name}.py").read_text(encoding="utf-8"))
    for each in bundler.CONTENTS if name == "all" else [name]:
        members = bundler.CONTENTS[each]
        assert any(f"{member}(" in ast.get_docstring(tree) for member in members)
    output(sys.executable, "-S", "-m", "doctest", f"fit_{name}.py", cwd=landed, PYTHONPATH="")


@pytest.mark.parametrize(
    "command",
    ["ruff check --isolated --select F", pytest.param("mypy --strict", marks=pytest.mark.slow)],
)
def test_every_bundle_passes_its_users_checks(command, landed):
    name, *options = command.split()
    output(program(name), *options, ".", cwd=landed, PYTHONPATH="")


def bundled(folder, **files):
    """What `main` in the file `first` returns, once it is bundled."""
    for name, source in files.items():
        (folder / f"{name}.py").write_text(source)
    module = {}
    imports, code = bundler.joined(bundler.reachable({"main": "first"}, folder))
    exec(imports + code, module)
    return module["main"]()


def test_aliases_effects_and_local_names_keep_their_meaning(tmp_path):
    first = """
import os.path
from math import floor as whole
from .second import SEEN, twice
def main():
    size = whole(2.5)
    return twice(size), SEEN, os.path.basename("a/b")
def size(): "Not reached, and so no clash."
"""
    second = """
SEEN = []
SEEN.append(1)
size = 1
size += 1
def same(function): return function
@same
def twice(x): return size * x
"""
    assert bundled(tmp_path, first=first, second=second) == (4, [1], "b")


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("N = 1\ndef main(): return N + f()", "N = 2\ndef f(): return N", "N means one thing"),
        ("def main(): return max(f(), 1)", "max = 2\ndef f(): return max", "max means one thing"),
        (
            "from math import pow\ndef main(): return pow(f(), 1)",
            "from operator import pow\ndef f(): return pow(2, 2)",
            "pow means one thing",
        ),
        ("from .second import f as g\ndef main(): return g()", "def f(): pass", "as they are"),
        ("def main():\n    from .second import g", "def g(): pass", "to the top"),
        ("from . import second\ndef main(): return second.f()", "def f(): pass", "not the module"),
        ("from .third import g\ndef main(): return g()", "", "third.py is missing"),
        ("def main(): return f()", "", "second has no f"),
        ("def other(): pass", "", "first has no main"),
    ],
)
def test_what_would_make_a_wrong_module_is_refused(first, second, message, tmp_path):
    with pytest.raises(purereg.PureregError, match=message):
        bundled(tmp_path, first="from .second import f\n" + first + "\n", second=second + "\n")


def spelled(value):
    """Source for the value, with each float in a form that every interpreter reads exactly."""
    if isinstance(value, list):
        return "[" + ", ".join(map(spelled, value)) + "]"
    if isinstance(value, float):
        mantissa, exponent = math.frexp(value)
        return f"ldexp({int(math.ldexp(mantissa, 53))}, {exponent - 53})"
    return repr(value)


HELPERS = """
from math import ldexp
from whole import *
def running(X, y, weights, factor=1):
    fit = RunningFit(len(X[0]))
    for i in range(len(y)):
        fit.forget(factor)
        fit.add(X[i], y[i], weights[i] if weights else 1)
    return RunningFit.loads(fit.dumps())
def refuses(error, call):
    try:
        call()
    except error:
        return True
"""


def checks():
    """Statements that hold a bundle to the oracles' answers."""
    for seed in range(6):
        X, y, w = oracles.hard_problem(seed, 1 + seed % 4)
        yield f"X, y, w = {spelled([X, y, w])}"
        exact = spelled(oracles.rounded(oracles.ridge(X, y, w, intercept=False))[1:])
        yield f"assert least_squares(X, y, w) == running(X, y, w).coefficients() == {exact}"
        exact = oracles.rounded(oracles.ridge(X, y, None, 2, intercept=False))[1:]
        yield f"assert ridge(X, y, 2) == {spelled(exact)}"
        halves = [Fraction(2**i) for i in range(len(y))]
        exact = oracles.rounded(oracles.ridge(X, y, halves, intercept=False))[1:]
        yield f"assert running(X, y, None, 0.5).coefficients() == {spelled(exact)}"
        A, b = X[: len(X[0])], y[: len(X[0])]
        exact = oracles.eliminate([list(map(Fraction, row)) for row in A], list(map(Fraction, b)))
        yield f"assert solve({spelled(A)}, {spelled(b)}) == {spelled(oracles.rounded(exact))}"
    X, y = oracles.plain_problem(0, 12, 2)
    local = spelled(oracles.local(X, y, X[3], 2, intercept=False))
    yield f"X, y = {spelled([X, y])}"
    yield f"assert abs(locally_weighted(X, y, X[3], 2) / {local} - 1) < 1e-9"
    yield "assert lasso([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1], 1) == [1, 0]"
    yield "assert stagewise([[1], [2]], [1, 2], 0.5, 3) == [[0.5], [1], [0.5]]"
    yield "assert cross_validation(least_squares, [[1], [3]], [2, 9], [([0], [1])]) == [9]"
    yield "assert ridge_cv([[1], [1]], [3, 3], [4, 1], k_folds(2, 2)) == (1, [2])"
    yield "assert summary([[1], [1]], [1, 3])['stderr'] == [1]"
    yield "assert running_summary(running([[1], [1]], [1, 3], None))['rss'] == 2"
    yield "assert (determinant([[2, 1], [1, 3]]), inverse([[4]])) == (5, [[0.25]])"
    yield "X = [[1, c, 1.8 * c + 32] for c in (10.1, 15.3, 20.7, 30.2)]"
    yield "assert refuses(SingularMatrixError, running(X, [1, 2, 4, 5], None).coefficients)"
    yield "assert refuses(SingularMatrixError, lambda: least_squares(X, [1, 2, 4, 5]))"
    for bad, call in itertools.product(
        ["float('nan')", "float('inf')", "None", "'1'"],
        ["least_squares([[1]], [{}])", "running([[{}]], [1], None)", "running([[1]], [1], [{}])"],
    ):
        yield f"assert refuses(DataError, lambda: {call.format(bad)})"
    yield "steady = running([[1, 20], [1, 21]] + [[1, 22]] * 200, [1, 3] + [5] * 200, None, 0.0625)"
    yield "assert steady.coefficients() == [-39, 2]"
    for path in sorted(ROOT.glob("tests/saved/running_fit/*")):
        text = path.read_text().strip()
        yield f"fit = RunningFit.loads({text!r})"
        yield f"assert fit.coefficients() == {spelled(RunningFit.loads(text).coefficients())}"
        yield f"assert fit.dumps() == {RunningFit.loads(text).dumps()!r}"
        yield f"assert refuses(DataError, lambda: RunningFit.loads({text[:-9]!r}))"


@pytest.fixture(scope="module")
def checked_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    (folder / "whole.py").write_text(bundler.bundle(["all"]), encoding="utf-8")
    (folder / "checks.py").write_text(HELPERS + "\n".join(checks()) + "\nprint('finished')")
    return folder


@pytest.mark.parametrize("interpreter", ["micropython", "python-oldest", "python-newest", "pypy3"])
def test_a_bundle_gives_the_exact_answers_on_other_interpreters(interpreter, checked_folder):
    place = {"cwd": checked_folder, "PYTHONPATH": "", "MICROPYPATH": str(checked_folder)}
    assert output(program(interpreter), "checks.py", **place) == "finished\n"


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    program("mpy-cross")
    folder = tmp_path_factory.mktemp("mpy")
    bundle_heap.compile_into(folder)
    return folder


@pytest.mark.parametrize(("job", "kilobytes"), HEAPS.items())
def test_a_bundled_job_fits_its_heap(job, kilobytes, compiled):
    result = bundle_heap.attempt(job, kilobytes, compiled)
    assert result.returncode == 0, result.stdout + result.stderr
