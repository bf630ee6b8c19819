"""The least heap in which MicroPython's 64-bit unix port runs some jobs, from compiled files.

python tests/heap.py    prints each
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROWS = """
X = [[1, i % 7 / 3, i * i % 11 / 7] for i in range(30)]
y = [1 + 2 * a - b for _, a, b in X]
"""
STREAM = """
from purereg import LinearRegression
model = LinearRegression()
for i in range(1000):
    a, b, c = i % 97 / 7, i * i % 101 / 3, 1750000000 + i
    model.partial_fit([a, b, c], 2 * a - b + i / 4)
assert abs(model.predict([[1, 1, 1750000004]])[0] - 2) < 1e-9
"""
JOBS = {
    "least_squares": "from purereg.methods.least_squares import least_squares"
    + ROWS
    + "assert abs(least_squares(X, y)[1] - 2) < 1e-9",
    "stream": STREAM,
    "stream and save": STREAM
    + "from purereg import dumps, loads\nassert loads(dumps(model)).coef_ == model.coef_",
    "RidgeCV": "from purereg import RidgeCV, dumps, loads"
    + ROWS
    + "model = RidgeCV().fit([row[1:] for row in X], [t + i % 3 for i, t in enumerate(y)])\n"
    + "assert loads(dumps(model)).coef_ == model.coef_",
}


def compile_into(folder):
    for destination, source in json.loads((ROOT / "package.json").read_text())["urls"]:
        target = Path(folder, destination).with_suffix(".mpy")
        target.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["mpy-cross", "-o", target, source], cwd=ROOT, check=True)


def attempt(job, kilobytes, folder):
    command = ["micropython", "-X", f"heapsize={kilobytes}k", "-c", JOBS[job]]
    environment = {**os.environ, "MICROPYPATH": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compile_into(folder)
        for job in JOBS:
            sizes = range(30, 400, 2)
            print(
                job,
                next(kb for kb in sizes if not attempt(job, kb, folder).returncode or kb > 390),
                "KB",
            )
