"""Checks fits with 24-bit floats against exact answers.

python -m benchmarks.single_precision MICROPYTHON    on a single-precision build of MicroPython
python -m benchmarks.single_precision                on this Python, told that floats have 24 bits
"""

import math
import os
import random
import struct
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import mpmath

from tests.helpers import oracles

PRETEND = "import purereg.runtime as r; r.FLOAT_BITS, r.MAX_EXPONENT = 24, 128\n"
SCRIPT = """
from math import frexp, ldexp
from purereg import Ridge
def exact(value):
    return ldexp(*value) if isinstance(value, tuple) else value
for X, y, alpha, degree in PROBLEMS:
    X, y = [[exact(v) for v in row] for row in X], [exact(v) for v in y]
    model = Ridge(alpha, degree=degree).fit(X, y)
    values = [model.intercept_] + model.coef_ + model.predict(X)
    print([(int(ldexp(m, 24)), e - 24) for m, e in map(frexp, values)])
"""


def problem(seed):
    """Single-precision readings against integer timestamps, in seconds or nanoseconds."""
    rng = random.Random(seed)
    start, features = rng.choice([1_750_000_000, 1_750_000_000 * 10**9]), rng.choice([0, 2, 8])

    def reading():
        return struct.unpack("f", struct.pack("f", rng.gauss(20, 5)))[0]

    X = [
        [start + 37 * i + rng.randrange(9)] + [reading() for _ in range(features)]
        for i in range(30)
    ]
    return X, [reading() for _ in X], rng.choice([0, 0, 2]), rng.choice([1, 2])


def spelled(value):
    mantissa, exponent = math.frexp(value)
    return value if isinstance(value, int) else (int(math.ldexp(mantissa, 24)), exponent - 24)


def check(interpreter=None):
    """The count of wrongly rounded coefficients, and the worst prediction error in 2⁻²⁴·max|y|."""
    problems = [problem(seed) for seed in range(24)]
    data = [
        ([list(map(spelled, row)) for row in X], list(map(spelled, y)), *rest)
        for X, y, *rest in problems
    ]
    with tempfile.TemporaryDirectory() as folder:
        script, root = Path(folder, "fits.py"), str(Path(__file__).resolve().parent.parent)
        script.write_text(PRETEND * (not interpreter) + f"PROBLEMS = {data}\n" + SCRIPT)
        paths = {**os.environ, "PYTHONPATH": root, "MICROPYPATH": root}
        lines = subprocess.check_output(
            [interpreter or sys.executable, script], env=paths
        ).splitlines()
    assert len(lines) == len(problems)
    wrong = worst = 0
    for (X, y, alpha, degree), line in zip(problems, lines):
        values = [math.ldexp(*pair) for pair in eval(line)]
        exact = oracles.ridge(X, y, alpha=alpha, degree=degree)
        wrong += sum(
            v != mpmath.fdiv(e.numerator, e.denominator, prec=24) for v, e in zip(values, exact)
        )
        for row, value in zip(X, values[len(exact) :]):
            miss = abs(Fraction(value) - oracles.predict(exact, row, degree))
            worst = max(worst, float(miss) * 2**24 / max(y))
    return wrong, worst


if __name__ == "__main__":
    print(
        "wrongly rounded coefficients: {}; worst prediction: {:.2f} units".format(
            *check(*sys.argv[1:])
        )
    )
