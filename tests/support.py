"""Finding data and programs, and running the command."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import purereg
from benchmarks import reference

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"


def outside(name):
    """A file of the outside reference data."""
    path = reference.FOLDER / name
    if not path.exists():
        pytest.skip(f"{name} is missing; set PUREREG_REFERENCE_DATA to the folder that holds it")
    return path


def book(name):
    return reference.read_book(outside(f"book/{name}.txt"))


def program(name):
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
            **environment,
        },
        timeout=600,
    )


def output(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


PUREREG = (sys.executable, "-m", "purereg")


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
