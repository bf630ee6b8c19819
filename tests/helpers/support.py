"""Finding data and programs, and running the command."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

import purereg
from benchmarks import reference
from purereg.cli.main import main

ROOT = Path(__file__).parents[2]
DATA = ROOT / "data"


def copy_package(destination):
    """Without its caches, which other tests may be writing just then."""
    shutil.copytree(ROOT / "purereg", destination, ignore=shutil.ignore_patterns("__pycache__"))


def outside(name):
    """A file of the outside reference data."""
    path = reference.FOLDER / name
    if not path.exists():
        pytest.skip(f"{name} is missing; set PUREREG_REFERENCE_DATA to the folder that holds it")
    return path


def book(name):
    return reference.read_book(outside(f"book/{name}.txt"))


def program(name):
    if os.environ.get("PUREREG_PYTHON_ONLY") and name != "sh":
        pytest.skip(f"{name} is not the Python under test")
    path = shutil.which(name)
    if not path:
        pytest.skip(f"{name} is not on PATH")
    return path


def run(*command, stdin=None, cwd=ROOT, **environment):
    return subprocess.run(
        [str(part) for part in command],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env={
            **os.environ,
            "PYTHONPATH": str(ROOT),
            "MICROPYPATH": f"{ROOT}:.frozen",
            "PYTHONDONTWRITEBYTECODE": "",
            **environment,
        },
        timeout=600,
    )


def output(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


PUREREG = (sys.executable, "-m", "purereg")


def printed(*arguments):
    """What a command prints when it succeeds. It runs in this process, which is much quicker."""
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    errors = io.StringIO()
    with redirect_stdout(out), redirect_stderr(errors):
        code = main([str(argument) for argument in arguments])
    assert code == 0, errors.getvalue()
    return out.buffer.getvalue().decode()


def close(expected, tolerance=1e-9, floor=0):
    return pytest.approx(expected, rel=tolerance, abs=floor)


LINEAR_MODELS = [
    purereg.LinearRegression,
    purereg.Ridge,
    purereg.RidgeCV,
    purereg.Lasso,
    purereg.LassoCV,
    purereg.ForwardStagewise,
]
MODELS = [*LINEAR_MODELS, purereg.LocalRegression]
