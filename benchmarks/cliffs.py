"""Ordinary input on which a job can suddenly be far slower. Each function yields its jobs."""

import math
import random
from functools import partial

import purereg as p
from benchmarks.jobs import Command, Job, abalone_file, wave
from benchmarks.plain import size, synthetic


def write_rows(path, header, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))
    return path


def wide_kernel(folder):
    options = "--model local --bandwidth 1 --features height"
    command = Command(folder, "fit", abalone_file(folder), *options.split())
    yield Job(f"`fit {options}`, abalone", command)


def many_levels(folder):
    rng = random.Random(0)
    levels = size(300, 12)
    rows = []
    for i in range(10 * levels):
        level = i % levels
        x = rng.gauss(0, 1)
        y = math.sin(level) + x * math.cos(level) + rng.gauss(0, 0.3)
        rows.append([f"{x:.4f}", f"g{level}", f"{y:.4f}"])
    path = write_rows(folder / "levels.csv", "xgy", rows)
    command = Command(folder, "fit", path, "--formula", "y ~ x * g")
    yield Job("`y ~ x * g`, 3,000 rows and 300 levels", command)


def high_powers(folder):
    rng = random.Random(0)
    names = "abcdefghijklmno"
    rows = [[f"{rng.uniform(1, 2):.3f}" for _ in names + "y"] for _ in range(60)]
    path = write_rows(folder / "powers.csv", names + "y", rows)
    terms = [":".join(f"{name}^5" for name in names[i : i + size(6, 2)]) for i in range(10)]
    options = ["--formula", "y ~ " + " + ".join(terms), "--save", "powers.json"]
    command = Command(folder, "fit", path, *options, may_refuse=True)
    yield Job("Ten terms like `a^5:b^5:c^5:d^5:e^5:f^5`, saved", command)


def bandwidth_search(folder):
    for rows in (4000, 40_000):
        call = partial(p.LocalRegression().fit, *wave(rows))
        yield Job(f"Bandwidth search, 1 feature, {rows:,} rows", call)


def compare(folder):
    for repeats, name in [(1, "abalone"), (10, "ten times the rows")]:
        yield Job(f"`compare`, {name}", Command(folder, "compare", abalone_file(folder, repeats)))


def intervals(folder):
    X, y = synthetic(4000, 8, seed=4000)
    model = p.LinearRegression().fit(X, y)
    yield Job("`prediction_interval`, 4,000 rows", partial(model.prediction_interval, X))
    x, readings = wave(4000)
    line = p.LinearRegression().fit(x, readings)
    yield Job("`inverse_predict`, 4,000 rows", partial(line.inverse_predict, readings))
