"""The race of plain.py on the other interpreters that are installed."""

import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import purereg
from benchmarks.jobs import Job
from benchmarks.reference import ROOT

HEADER = ["Against the plain loop", "abalone", "20,000 × 10", "1,000 × 50"]
OPTIONS = {"pypy3": [], "micropython": ["-X", "heapsize=256m"]}


def installed():
    return [name for name in OPTIONS if shutil.which(name)]


def run_plain(name, *arguments):
    checkout = str(Path(purereg.__file__).parents[1])
    environment = {**os.environ, "PYTHONPATH": checkout, "MICROPYPATH": checkout}
    command = [name, *OPTIONS[name], "benchmarks/plain.py", *arguments]
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True)


def rows(folder):
    for name in installed():
        yield [name, *(line.split(": ")[1] for line in run_plain(name).splitlines())]


def jobs(folder):
    for name in installed():
        yield Job(f"The three fits on {name}, whole process", partial(run_plain, name, "--alone"))
