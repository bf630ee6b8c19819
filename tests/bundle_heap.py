"""The least heap in which MicroPython's 64-bit unix port runs some jobs, from a compiled bundle.

python tests/bundle_heap.py    prints each
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STREAM = """
from running_fit import RunningFit
fit = RunningFit(4)
for i in range(1000):
    a, b, c = i % 97 / 7, i * i % 101 / 3, 1750000000 + i
    {forget}
    fit.add([1, a, b, c], 2 * a - b + i / 4)
assert abs(fit.predict([1, 1, 1, 1750000004]) - 2) < 1e-9
"""
SAVE = "assert RunningFit.loads(fit.dumps()).coefficients() == fit.coefficients()"
JOBS = {
    "stream and predict": STREAM.format(forget=""),
    "with save and load": STREAM.format(forget="") + SAVE,
    "with forget too": STREAM.format(forget="fit.forget(0.99)") + SAVE,
    "least_squares": """
from least_squares import least_squares
X = [[1, i % 7 / 3, i * i % 11 / 7, i % 5 / 9] for i in range(30)]
y = [1 + 2 * a - b + c for _, a, b, c in X]
assert abs(least_squares(X, y)[1] - 2) < 1e-9
""",
}


def compile_into(folder):
    from purereg.cli.bundler import bundle

    for name in ("running_fit", "least_squares"):
        source = Path(folder, name + ".py")
        source.write_text(bundle([name]), encoding="utf-8")
        subprocess.run(["mpy-cross", source.name], cwd=folder, check=True)
        source.unlink()


def attempt(job, kilobytes, folder):
    command = ["micropython", "-X", f"heapsize={kilobytes}k", "-c", JOBS[job]]
    environment = {**os.environ, "MICROPYPATH": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def least_heap(job, folder):
    """The size from which the job ran at every size, going down from 64 KB."""
    return next(kb + 1 for kb in range(64, 0, -1) if attempt(job, kb, folder).returncode)


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    with tempfile.TemporaryDirectory() as folder:
        compile_into(folder)
        for job in JOBS:
            print(job, least_heap(job, folder), "KB")
