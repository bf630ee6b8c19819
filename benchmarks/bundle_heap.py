"""The least heap in which MicroPython's unix port runs some jobs, from one compiled file.

python -m benchmarks.bundle_heap [MICROPYTHON]    prints each, for that build or the PATH's
"""

import shutil
import subprocess
from pathlib import Path

from benchmarks.heap import ROOT, TOLERANCE, print_heaps, run_in_heap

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
# The heap fragments as it goes, so a long run needs more than a short one.
LONG_RUN = """
from running_fit import RunningFit
fit = RunningFit(1 + {0})
for i in range(20000):
    row = [1] + [(i + j) * (i % 997) % (89 + j) / 7 for j in range({0})]
    fit.forget(0.99)
    fit.add(row, sum(row) + i % 5 / 3)
    if i % 100 == 99:
        prediction = fit.predict(row)
        fit.dumps()
assert RunningFit.loads(fit.dumps()).predict(row) == prediction
"""
ROWS = """X = [[1, i % 7 / 3, i * i % 11 / 7, i % 5 / 9] for i in range(30)]
y = [1 + 2 * a - b + c for _, a, b, c in X]"""
BUNDLES = ["running_fit", "least_squares", "ridge_cv", "stagewise", "all"]
JOBS = {
    "stream and predict": STREAM.format(forget="", tolerance=TOLERANCE),
    "with save and load": STREAM.format(forget="", tolerance=TOLERANCE) + SAVE,
    "with forget too": STREAM.format(forget="fit.forget(0.99)", tolerance=TOLERANCE) + SAVE,
    **{f"long run of {count}": LONG_RUN.format(count) for count in (1, 2, 3)},
    "least_squares": f"""
from least_squares import least_squares
{ROWS}
assert abs(least_squares(X, y)[1] - 2) < {TOLERANCE}
""",
    "ridge_cv": """
from ridge_cv import ridge_cv
X = [[i % 7 / 3, i * i % 11 / 7, i % 5 / 9] for i in range(30)]
y = [1 + 2 * a - b + c for a, b, c in X]
alpha, w = ridge_cv(X, y, [0.01, 0.1, 1, 10], 5, fit_intercept=True, scale="std")
assert alpha == 0.01 and abs(w[1] - 2) < 0.01
""",
    "stagewise": f"""
from stagewise import stagewise
{ROWS}
assert abs(stagewise(X, y, 0.02, 200)[-1][1] - 2) < 0.5
""",
    "examples/sensor.py": "import sensor\nsensor.main()",
    "stream and predict, uncompiled": STREAM.replace("running_fit", "fit_source").format(
        forget="", tolerance=TOLERANCE
    ),
    "exported": f"from exported import predict\nassert abs(predict([1, 1, 4]) - 2) < {TOLERANCE}",
}


def sources():
    from purereg import LinearRegression, export
    from purereg.cli.bundler import bundle

    X = [[i % 97 / 7, i * i % 101 / 3, i % 11] for i in range(30)]
    model = LinearRegression().fit(X, [2 * a - b + c / 4 for a, b, c in X])
    sensor = Path(ROOT, "examples/sensor.py").read_text().replace("from fit ", "from running_fit ")
    return {
        "exported": export(model),
        "sensor": sensor,
        **{name: bundle([name]) for name in BUNDLES},
    }


def compile_into(folder):
    for name, text in sources().items():
        source = Path(folder, name + ".py")
        source.write_text(text, encoding="utf-8")
        subprocess.run(["mpy-cross", source.name], cwd=folder, check=True)
        source.rename(source.with_suffix(".txt"))  # or MicroPython would import the source
    shutil.copy(Path(folder, "running_fit.txt"), Path(folder, "fit_source.py"))


def attempt(job, kilobytes, folder):
    return run_in_heap(JOBS[job], kilobytes, folder)


if __name__ == "__main__":
    print_heaps(JOBS, compile_into)
