"""How long a reading takes on MicroPython's unix port, for each way of using purereg.

python -m benchmarks.reading_times [MICROPYTHON]    prints the mean CPU time, in µs
"""

import sys
import tempfile

from benchmarks import bundle_heap, heap

START = """
import time
from exported import predict
from purereg import LinearRegression, dumps
from running_fit import RunningFit

X = [[i % 97 / 7, i * i % 101 / 3, i * 31 % 89 / 9] for i in range(100)]
READINGS = [(x, [1] + x, 2 * x[0] - x[1] + i % 5 / 3) for i, x in enumerate(X)]
fit = RunningFit(4)
model = LinearRegression()
for x, row, y in READINGS:
    {before}
    fit.add(row, y)
    model.partial_fit(x, y)
fit.predict(row)
model.predict([x])
"""
TIMING = """
count = 0
start = time.clock()
while time.clock() - start < 0.2:
    for x, row, y in READINGS:
        {step}
    count += len(READINGS)
print((time.clock() - start) / count * 1e6)
"""
STEPS = {
    "RunningFit": {
        "predict": "fit.predict(row)",
        "add": "{forget}; fit.add(row, y)",
        "add, solve and predict": "{forget}; fit.add(row, y); fit.predict(row)",
        "save": "fit.dumps()",
    },
    "LinearRegression": {
        "predict": "model.predict([x])",
        "add": "{forget}; model.partial_fit(x, y)",
        "add, solve and predict": "{forget}; model.partial_fit(x, y).predict([x])",
        "save": "dumps(model)",
    },
}
FORGET = {"RunningFit": "fit.forget(0.99)", "LinearRegression": "model.forget(0.99)"}


def microseconds(step, before, folder):
    script = START.format(before=before) + TIMING.format(step=step)
    result = heap.run_in_heap(script, 512, folder, *sys.argv[1:])
    result.check_returncode()
    return float(result.stdout)


def main(folder):
    heap.compile_package(folder)
    bundle_heap.compile_into(folder)
    print(f"exported, predict: {microseconds('predict(x)', 'pass', folder):.1f}")
    for name, steps in STEPS.items():
        for job, step in steps.items():
            plain, faded = [
                microseconds(step.format(forget=forget), forget, folder)
                for forget in ("pass", FORGET[name])
            ]
            print(f"{name}, {job}: {plain:.0f}, and with forget {faded:.0f}")


if __name__ == "__main__":
    sys.path.insert(0, str(heap.ROOT))
    with tempfile.TemporaryDirectory() as temporary:
        main(temporary)
