"""Races jobs against another checkout. Each side has a worker process, and they take turns.

Times are CPU times, a job's child processes included, so that other work matters little.
"""

import json
import subprocess
import sys

from benchmarks.jobs import duration
from benchmarks.plain import TRIAL
from benchmarks.reference import ROOT

HEADER = ["Work", "This checkout", "Peak memory", "The older one", "Peak memory", "Ratio"]

# Only purereg comes from the checkout under test. Both sides run the jobs of this one.
START = """
import sys
checkout, root, table = sys.argv[1:]
sys.path.insert(0, checkout)
import purereg
sys.path[0] = root
from benchmarks.worker import serve
serve(table)
"""


def worker(checkout, table):
    command = [sys.executable, "-c", START, checkout, ROOT, table]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(process, request):
    print(request, file=process.stdin, flush=True)
    answer = process.stdout.readline()
    if not answer:
        sys.exit("A job failed; its error is above.")
    return json.loads(answer)


def is_enough(rounds, seconds):
    """A quick job runs for two seconds and at least five times. A slow one stops sooner."""
    return TRIAL or seconds > 20 or (rounds >= 5 and seconds > 2)


def race(ours, theirs):
    """Each side's least time, with its peak memory."""
    our_runs = []
    their_runs = []
    while True:
        our_runs.append(ask(ours, "run"))
        their_runs.append(ask(theirs, "run"))
        if is_enough(len(our_runs), sum(seconds for seconds, _ in our_runs + their_runs)):
            return min(our_runs), min(their_runs)


def rows(table, checkout):
    with worker(ROOT, table) as ours, worker(checkout, table) as theirs:
        while name := ask(ours, "next"):
            ask(theirs, "next")
            (new, new_memory), (old, old_memory) = race(ours, theirs)
            yield [name, duration(new), new_memory, duration(old), old_memory, f"{old / new:.3g}x"]
