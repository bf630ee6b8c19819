"""The shape of the package: what imports what, and what a fit runs."""

import ast
import shutil
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from support import ROOT, copy_package, output

PACKAGE = ROOT / "purereg"
REFERENCE = ["runtime", "exact", "errors", "matrix", "methods"]
# A part imports only from the parts before it.
ORDER = REFERENCE + ["fast", "progress", "text", "accelerate", "formulas", "data", "sums"]
ORDER += ["drawing", "fits", "inference", "storage", "estimators", "models"]
ORDER += ["tables", "show", "audit", "cli", "public", "__main__"]


def part(module):
    """The module's folder. Each folder inside `models` is a part of its own."""
    return module.removeprefix("models.").split(".")[0]


def imports():
    """What each module imports from the package, inside functions and for typing too."""
    paths = {
        ".".join(p.relative_to(PACKAGE).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")
    }
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    found = {name: set() for name in paths if name != "__init__"}
    for name in found:
        for node in ast.walk(ast.parse(paths[name].read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                package = paths[name].relative_to(PACKAGE).parts[: -node.level]
                module = ".".join([*package, node.module or ""]).strip(".")
                for alias in node.names:
                    inner = f"{module}.{alias.name}".strip(".")
                    found[name].update([m for m in (inner, module) if m in paths][:1])
    return found


def test_imports_run_in_one_direction():
    edges = imports()
    assert "matrix.algebra" in edges["methods.least_squares"]
    assert len(list(TopologicalSorter(edges).static_order())) == len(edges)  # raises on a cycle
    for module, targets in edges.items():
        for target in targets:
            assert ORDER.index(part(target)) <= ORDER.index(part(module)), module


def test_the_accelerators_import_only_the_reference():
    edges = imports()
    used = {part(target) for module in edges if part(module) == "fast" for target in edges[module]}
    assert used == {*REFERENCE, "fast"}


def files_with(word, folders):
    paths = [path for folder in folders for path in (PACKAGE / folder).rglob("*.py")]
    return [path for path in paths if word in path.read_text(encoding="utf-8")]


def test_the_models_do_not_ask_which_interpreter_runs():
    assert files_with("SMALL_HEAP", ["models"])  # they ask `runtime` for a named fact
    assert not files_with("MICROPYTHON", ["models", "fast"])


def test_only_the_sums_and_their_storage_know_how_fading_is_done():
    paths = files_with("guard_bits", ["fast", "models", "tables", "show", "audit", "cli"])
    assert {path.parent.name for path in paths} == {"sums", "storage"}


def copy_of(folder, parts):
    copy_package(folder / "purereg")
    for path in (folder / "purereg").iterdir():
        if path.name.split(".")[0] not in parts:
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    return {"cwd": folder, "PYTHONPATH": str(folder)}


def test_the_reference_works_on_its_own(tmp_path):
    script = """
from purereg.methods import cross_validation, lasso, least_squares
from purereg.methods import locally_weighted, ridge, stagewise
X, y = [[1, 1], [1, 2], [1, 3]], [3, 5, 7]
print(least_squares.least_squares(X, y), ridge.ridge(X, y, 0), lasso.lasso(X, y, 99))
print(locally_weighted.locally_weighted(X, y, [1, 4], 1), stagewise.stagewise(X, y, 1, 1))
print(cross_validation.cross_validation(least_squares.least_squares, X, y, [([0, 1], [2])]))
"""
    printed = output(sys.executable, "-c", script, **copy_of(tmp_path, ["__init__", *REFERENCE]))
    assert printed.splitlines() == ["[1.0, 2.0] [1.0, 2.0] [0.0, 0.0]", "9.0 [[0.0, 1.0]]", "[0.0]"]


@pytest.mark.accelerated
def test_without_the_accelerators_coefficients_have_the_same_bits(tmp_path):
    script = """
import random, sys, purereg as p
rng = random.Random(0)
X = [[rng.gauss(0, 1) for _ in range(14)] for _ in range(50)]
y = [sum(row) + rng.random() for row in X]
for model in (p.LinearRegression(), p.Ridge(), p.Lasso(0.1), p.ForwardStagewise()):
    print(model.fit(X, y).coef_)
print("purereg.fast.inverse" in sys.modules)
"""
    place = copy_of(tmp_path, {"__init__", *ORDER} - {"fast"})
    *without, loaded = output(sys.executable, "-c", script, **place).splitlines()
    assert loaded == "False"
    assert output(sys.executable, "-c", script).splitlines() == [*without, "True"]


TRACE = """
import sys, purereg as p
table = p.read_table("data/abalone.csv") if sys.argv[1] == "abalone" else None
X, y = (table.X, table.y) if table else ([[1.5], [2.5], [4.0]], [2, 3, 5])
p.LinearRegression().fit(X, y)
seen = set()
sys.setprofile(lambda frame, event, _: event == "call" and seen.add(frame.f_code))
p.LinearRegression().fit(X, y)
sys.setprofile(None)
ours = [code for code in seen if "purereg" in code.co_filename]
print(*[code.co_filename.split("purereg")[-1][1:] + ":" + code.co_name for code in ours])
print(*[name for name in sys.modules if name.startswith("purereg.fast")], "-")
"""


@pytest.mark.parametrize("data", ["three points", "abalone"])
def test_a_fit_of_few_unknowns_runs_gauss_jordan(data):
    called, loaded = map(str.split, output(sys.executable, "-c", TRACE, data).splitlines())
    assert "matrix/algebra.py:gauss_jordan" in called
    assert "methods/least_squares.py:solve_least_squares" in called
    assert "purereg.fast.inverse" not in loaded
    if data == "three points":
        assert {"matrix/algebra.py:transpose", "matrix/algebra.py:integer_product"} <= set(called)
        parts = {part(name.replace("/", ".")) for name in called}
        assert parts <= {*REFERENCE, "accelerate", "data", "sums", "fits", "estimators"}
        assert loaded == ["-"]
