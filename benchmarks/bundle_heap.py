"""The least heap in which MicroPython's unix port runs some jobs, from one compiled file.

python -m benchmarks.bundle_heap [MICROPYTHON]    prints each, for that build or the PATH's
"""

import subprocess
from pathlib import Path

from benchmarks.heap import TOLERANCE, print_heaps, run_in_heap

STREAM = """
from running_fit import RunningFit
fit = RunningFit(4)
for i in range(1000):
    a, b, c = i % 97 / 7, i * i % 101 / 3, 1750000000 + i
    {forget}
    fit.add([1, a, b, c], 2 * a - b + i / 4)
assert abs(fit.predict([1, 1, 1, 1750000004]) - 2) < {tolerance}
"""
SAVE = "assert RunningFit.loads(fit.dumps()).coefficients() == fit.coefficients()"
JOBS = {
    "stream and predict": STREAM.format(forget="", tolerance=TOLERANCE),
    "with save and load": STREAM.format(forget="", tolerance=TOLERANCE) + SAVE,
    "with forget too": STREAM.format(forget="fit.forget(0.99)", tolerance=TOLERANCE) + SAVE,
    "least_squares": f"""
from least_squares import least_squares
X = [[1, i % 7 / 3, i * i % 11 / 7, i % 5 / 9] for i in range(30)]
y = [1 + 2 * a - b + c for _, a, b, c in X]
assert abs(least_squares(X, y)[1] - 2) < {TOLERANCE}
""",
    "exported": f"from exported import predict\nassert abs(predict([1, 1, 4]) - 2) < {TOLERANCE}",
}


def sources():
    from purereg import LinearRegression, export
    from purereg.cli.bundler import bundle

    X = [[i % 97 / 7, i * i % 101 / 3, i % 11] for i in range(30)]
    model = LinearRegression().fit(X, [2 * a - b + c / 4 for a, b, c in X])
    return {
        "running_fit": bundle(["running_fit"]),
        "least_squares": bundle(["least_squares"]),
        "exported": export(model),
    }


def compile_into(folder):
    for name, text in sources().items():
        source = Path(folder, name + ".py")
        source.write_text(text, encoding="utf-8")
        subprocess.run(["mpy-cross", source.name], cwd=folder, check=True)
        source.unlink()


def attempt(job, kilobytes, folder):
    return run_in_heap(JOBS[job], kilobytes, folder)


if __name__ == "__main__":
    print_heaps(JOBS, compile_into)
