"""The usual pure-Python least squares in floats, and its race, which runs on any interpreter.

PYTHONPATH=. pypy3 benchmarks/plain.py [--alone]
"""

import os
import random
import sys
import time

from purereg import LinearRegression

TRIAL = bool(os.getenv("PUREREG_BENCHMARK_TRIAL"))


def size(usual, in_a_trial=120):
    return min(usual, in_a_trial) if TRIAL else usual


def float_normal_equations(X, y):
    columns = list(zip(*[[1.0] + row for row in X]))
    rows = [[sum(a * b for a, b in zip(c, d)) for d in columns + [y]] for c in columns]
    for k in range(len(rows)):
        rows[k] = [value / rows[k][k] for value in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k])]
    return [row[-1] for row in rows]


def abalone():
    """With sex in one column as 1, -1 or 0, which makes eight features."""
    with open("data/abalone.csv") as file:
        lines = [line.split(",") for line in file][1:]
    lines = lines[: size(len(lines))]
    codes = {"M": 1.0, "F": -1.0, "I": 0.0}
    X = [[codes[line[0]]] + [float(cell) for cell in line[1:-1]] for line in lines]
    return X, [float(line[-1]) for line in lines]


def synthetic(rows, features, seed=0):
    """Bell-shaped features of both signs that use all 53 bits, and a noisy linear target."""
    random.seed(seed)
    X = [
        [(random.random() + random.random() - 1) * 2.45 for _ in range(size(features, 12))]
        for _ in range(size(rows))
    ]
    return X, [sum(row[:5]) + random.random() for row in X]


def now():
    return time.perf_counter() if hasattr(time, "perf_counter") else time.ticks_us() / 1e6


def best_times(*calls, seconds=1.5, rounds=3):
    """Each call's least time. They take turns, so that a slow spell hits all of them."""
    times, start = [[] for _ in calls], now()
    while len(times[0]) < rounds or now() - start < seconds:
        for call, own in zip(calls, times):
            before = now()
            call()
            own.append(now() - before)
        if TRIAL:
            break
    return [min(own) for own in times]


def main():
    for name, (X, y) in [
        ("abalone", abalone()),
        ("20,000 x 10", synthetic(20000, 10)),
        ("1,000 x 50", synthetic(1000, 50)),
    ]:
        if "--alone" in sys.argv:
            LinearRegression().fit(X, y)
            continue
        ours, theirs = best_times(
            lambda X=X, y=y: LinearRegression().fit(X, y),
            lambda X=X, y=y: float_normal_equations(X, y),
        )
        print(f"{name}: {ours * 1000:.0f} ms, {theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
