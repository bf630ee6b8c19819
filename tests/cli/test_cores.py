"""Long commands share their work among processes, with the same output and none left behind."""

import concurrent.futures
import math
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time

import pytest
from support import DATA, ROOT

from purereg import DataError, LocalRegression, compare
from purereg.cli import cores
from purereg.cli.main import main
from purereg.models import progress

# Takes any work for long, and ends by saying on stderr whether workers did some.
PROGRAM = """
import multiprocessing, sys
from purereg.cli import cores
from purereg.cli.main import main

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    cores.TRIAL_SECONDS = cores.LONG_SECONDS = -1
    cores._core_count = lambda: 2
    finish = cores._finish_in_workers
    cores._finish_in_workers = lambda *job: finish(*job) or print("shared", file=sys.stderr)
    sys.exit(main(sys.argv[2:]))
"""
SLEEPERS = """
import multiprocessing, os, sys, time
from purereg.cli import cores

def sleep(item):
    os.write(1, b"started\\n")
    time.sleep(60)

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    cores._core_count = lambda: 2
    try:
        cores.on_cores("sleeping", sleep, range(6), is_long=True)
    except KeyboardInterrupt:
        raise SystemExit(130)
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(cores, "_core_count", lambda: 2)


@pytest.fixture
def no_pool(monkeypatch):
    monkeypatch.setattr(cores, "_finish_in_workers", lambda *_: pytest.fail("started workers"))


def start(program, folder, *arguments):
    (folder / "program.py").write_text(program)
    return subprocess.Popen(
        [sys.executable, folder / "program.py", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def process_of(item):
    if item < 0:
        raise DataError(f"refused {item}")
    return item, os.getpid()


def dies_in_a_worker(item):
    if item == 3 and multiprocessing.parent_process():
        os._exit(1)
    return item


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("command", ["compare --cv 4", "fit --model local"])
def test_workers_give_the_same_output(command, method, tmp_path, capsys, no_pool, monkeypatch):
    rng = random.Random(0)
    lines = ["x,kind,y"]
    for i in range(60):
        x = rng.random()
        kind = "rare" if i == 7 else "ab"[i % 2]
        lines.append(f"{x},{kind},{math.sin(6 * x) + rng.gauss(0, 0.1)}")
    (tmp_path / "rows.csv").write_text("\n".join(lines))
    name, *options = command.split()
    arguments = [name, str(tmp_path / "rows.csv"), "--json", *options]
    out, err = start(PROGRAM, tmp_path, method, *arguments).communicate()
    monkeypatch.setattr(cores, "_core_count", lambda: 1)
    assert main(arguments) == 0
    assert out.decode() == capsys.readouterr().out
    assert b"shared" in err
    assert b"Traceback" not in err


def test_results_come_in_order_and_progress_reaches_the_end():
    heard = []
    progress.listeners.append(lambda *report: heard.append(report))
    try:
        results = cores.on_cores("counting", process_of, range(250), is_long=True)
    finally:
        progress.listeners.pop()
    assert [item for item, _ in results] == list(range(250))
    assert os.getpid() not in [process for _, process in results]
    assert heard == sorted(heard)
    assert heard[-1] == ("counting", 250, 250)
    assert not multiprocessing.active_children()


def test_the_first_error_is_raised():
    with pytest.raises(DataError, match="refused -1"):
        cores.on_cores("counting", process_of, [0, -1, -2, 3], is_long=True)
    assert not multiprocessing.active_children()


def test_the_work_of_a_worker_that_dies_is_done_here():
    assert cores.on_cores("counting", dies_in_a_worker, range(9), is_long=True) == list(range(9))


@pytest.mark.parametrize("error", [ImportError, NotImplementedError, OSError])
def test_the_work_is_done_here_if_no_process_can_start(error, monkeypatch):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr(concurrent.futures, "ProcessPoolExecutor", refuse)
    assert cores.on_cores("counting", abs, [-1, -2, -3], is_long=True) == [1, 2, 3]


def test_a_frozen_program_starts_no_process(no_pool, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert cores.on_cores("counting", abs, [-1, -2, -3], is_long=True) == [1, 2, 3]


@pytest.mark.accelerated
def test_a_short_job_starts_no_process(no_pool):
    assert main(["fit", str(DATA / "synthetic_wave.csv"), "--model", "local"]) == 0


def test_the_library_starts_no_process(no_pool, monkeypatch):
    monkeypatch.setattr(cores, "TRIAL_SECONDS", -1)
    monkeypatch.setattr(cores, "LONG_SECONDS", -1)
    X = [[i] for i in range(9)]
    y = [i * i % 7 for i in range(9)]
    assert compare(X, y, cv=3).splits == 3
    assert LocalRegression().fit(X, y).summary().rss > 0


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.parametrize(
    ("send", "number", "code"),
    [("killpg", "SIGINT", 130), ("kill", "SIGINT", 130), ("kill", "SIGKILL", -9)],
)
def test_no_worker_outlives_its_parent(send, number, code, method, tmp_path, monkeypatch):
    if number == "SIGKILL":  # Python's own tracker then frees the parent's semaphores, and says so
        monkeypatch.setenv("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
    with start(SLEEPERS, tmp_path, method) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"started\n"] * 2
        time.sleep(0.05)
        getattr(os, send)(process.pid, getattr(signal, number))
        # The pipes close only once every process that holds them has ended.
        _, err = process.communicate(timeout=20)
    assert (process.returncode, err) == (code, b"")
