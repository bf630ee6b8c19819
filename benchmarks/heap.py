"""The least heap in which MicroPython's unix port runs some jobs, from the compiled package.

python -m benchmarks.heap [MICROPYTHON]    prints each, for that build or the PATH's
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from examples.compile_package import compile_package

ROOT = Path(__file__).resolve().parent.parent
TOLERANCE = "(1e-9 if 1 + float('1e-9') > 1 else 1e-3)"  # for floats of 53 bits, or of 24
ROWS = """
X = [[1, i % 7 / 3, i * i % 11 / 7] for i in range(30)]
y = [1 + 2 * a - b for _, a, b in X]
"""
STREAM = """
from purereg import LinearRegression
model = LinearRegression()
for i in range(1000):
    a, b, c = i % 97 / 7, i * i % 101 / 3, 1750000000 + i
    {forget}
    model.partial_fit([a, b, c], 2 * a - b + i / 4)
assert abs(model.predict([[1, 1, 1750000004]])[0] - 2) < {tolerance}
"""
SAVE = "from purereg import dumps, loads\nassert loads(dumps(model)).coef_ == model.coef_"
LONG_RUN = """
from purereg import LinearRegression, dumps, loads
model = LinearRegression()
for i in range(20000):
    a, b, c = i % 97 / 7, i * i % 101 / 3, 1750000000 + i
    model.forget(0.99).partial_fit([a, b, c], 2 * a - b + i / 4)
    if i % 100 == 99:
        prediction = model.predict([[1, 1, 1750000004]])[0]
        dumps(model)
assert loads(dumps(model)).predict([[1, 1, 1750000004]]) == [prediction]
"""
JOBS = {
    "least_squares": "from purereg.methods.least_squares import least_squares"
    + ROWS
    + f"assert abs(least_squares(X, y)[1] - 2) < {TOLERANCE}",
    "stream": STREAM.format(forget="", tolerance=TOLERANCE),
    "stream and save": STREAM.format(forget="", tolerance=TOLERANCE) + SAVE,
    "with forget too": STREAM.format(forget="model.forget(0.99)", tolerance=TOLERANCE) + SAVE,
    "long run": LONG_RUN,
    "RidgeCV": "from purereg import RidgeCV, dumps, loads"
    + ROWS
    + "model = RidgeCV().fit([row[1:] for row in X], [t + i % 3 for i, t in enumerate(y)])\n"
    + "assert loads(dumps(model)).coef_ == model.coef_",
}


def run_in_heap(script, kilobytes, folder, interpreter="micropython"):
    command = [interpreter, "-X", f"heapsize={kilobytes}k", "-c", script]
    environment = {**os.environ, "MICROPYPATH": f"{folder}:.frozen"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def attempt(job, kilobytes, folder):
    return run_in_heap(JOBS[job], kilobytes, folder)


def least_heap(script, folder, interpreter="micropython"):
    """The least size in KB at which the script runs, and at every size up to a quarter more.

    One size would not do, since a job can fail in a larger heap that happens to be fragmented.
    """
    run_in_heap(script, 2048, folder, interpreter).check_returncode()
    least = 2
    kilobytes = least
    while kilobytes <= least * 1.25:
        step = 1 if kilobytes < 64 else 2
        if run_in_heap(script, kilobytes, folder, interpreter).returncode:
            least = kilobytes + step
        kilobytes += step
    return least


def print_heaps(jobs, compile_into):
    with tempfile.TemporaryDirectory() as folder:
        compile_into(folder)
        for job, script in jobs.items():
            print(job, least_heap(script, folder, *sys.argv[1:]), "KB", flush=True)


if __name__ == "__main__":
    print_heaps(JOBS, compile_package)
