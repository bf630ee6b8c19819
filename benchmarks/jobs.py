"""What the tables have in common: a job, a command as a job, and their inputs."""

import math
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import Callable, NamedTuple

import purereg
from benchmarks.plain import TRIAL, best_times, size
from benchmarks.reference import DATA

# A child's own high-water mark. The figure that wait() gives would include this process's memory.
MEASURED = """
import runpy, sys
try:
    runpy.run_module("purereg", run_name="__main__")
finally:
    with open("/proc/self/status") as status:
        print(*[line.split()[1] for line in status if "VmHWM" in line], file=sys.stderr)
"""


class Job(NamedTuple):
    name: str
    call: Callable


class Command:
    """A whole `purereg` process, from the same checkout as this process has imported."""

    def __init__(self, folder, *arguments, may_refuse=False):
        self.folder = folder
        self.arguments = [str(argument) for argument in arguments]
        self.may_refuse = may_refuse
        self.memory = ""

    def __call__(self):
        done = subprocess.run(
            [sys.executable, "-c", MEASURED, *self.arguments],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(Path(purereg.__file__).parents[1])},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        refused = self.may_refuse and done.returncode == 1 and "Traceback" not in done.stderr
        if done.returncode and not refused:
            raise RuntimeError(f"purereg {' '.join(self.arguments)} failed:\n{done.stderr}")
        self.memory = f"{int(done.stderr.split()[-1]) / 1024:.0f} MB"
        if refused:
            self.memory += ", refused"


def memory(job):
    """The peak of a job's last run. It is known only for a process of its own."""
    return job.call.memory if isinstance(job.call, Command) else ""


def timed(job):
    return best_times(job.call, seconds=0.5, rounds=1)[0]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def wave(rows):
    rng = random.Random(rows)
    X = [[rng.random()] for _ in range(size(rows))]
    return X, [3 + 1.7 * x + 0.1 * math.sin(30 * x) + rng.gauss(0, 0.04) for [x] in X]


def write_csv(path, X, y, repeats=1):
    text = "".join(",".join(f"{v:.6f}" for v in [*row, t]) + "\n" for row, t in zip(X, y))
    with open(path, "w") as file:
        file.writelines([text] * (1 if TRIAL else repeats))
    return path


def abalone_file(folder, repeats=1):
    header, *lines = (DATA / "abalone.csv").read_text().splitlines(keepends=True)
    lines *= repeats
    path = folder / f"abalone-{repeats}.csv"
    path.write_text(header + "".join(lines[: size(len(lines))]))
    return path
