"""Shares long work among the machine's cores. Only the command line does, never the library."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..models.progress import listeners, show_progress
from ..runtime import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..models.progress import Item, Result

TRIAL_SECONDS = 0.1  # of work in this process, by which the rest is judged
LONG_SECONDS = 0.5  # less work than this would not repay starting processes
MOST_WORKERS = 10  # each holds a copy of the data
BATCHES = 100  # enough to keep the workers level, and the progress moving

_worker_function: Callable[[Any], Any]  # set only in a worker, so that it is sent there just once


def on_cores(
    task: str, function: Callable[[Item], Result], items: Sequence[Item], is_long: bool = False
) -> list[Result]:
    """As `one_by_one`, but workers take over once the rest `is_long`, or looks it."""
    results: list[Result] = []
    # A frozen program would start itself again as each worker.
    may_share = _core_count() > 1 and not getattr(sys, "frozen", False)
    started = 0.0
    while len(results) < len(items):
        left = len(items) - len(results)
        if may_share and is_long and left > 1:
            may_share = False
            # Where processes cannot start, as in Pyodide, or one is killed, the work goes on here.
            with suppress(ImportError, OSError, RuntimeError):
                _finish_in_workers(task, function, items, results)
            continue
        results.append(function(items[len(results)]))
        show_progress(task, len(results), len(items))
        started = started or time.process_time()  # the first item also prepares for the others
        spent = time.process_time() - started
        is_long = spent > TRIAL_SECONDS and spent * left > LONG_SECONDS * len(results)
    return results


def _core_count() -> int:
    if hasattr(os, "sched_getaffinity"):  # the cores that this process may use
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _finish_in_workers(
    task: str, function: Callable[[Item], Result], items: Sequence[Item], results: list[Result]
) -> None:
    """Add the results that are missing, in order."""
    from concurrent.futures import ProcessPoolExecutor, wait  # slower to import than a small fit
    from multiprocessing import active_children

    size = len(items) // BATCHES + 1
    batches = [items[start : start + size] for start in range(len(results), len(items), size)]
    count = min(_core_count(), MOST_WORKERS, len(batches))
    with ProcessPoolExecutor(count, initializer=_start_worker, initargs=(function,)) as pool:
        try:
            for future in [pool.submit(_run_batch, batch) for batch in batches]:
                while not wait([future], timeout=0.1).done:
                    show_progress(task, len(results), len(items))
                results += future.result()
                show_progress(task, len(results), len(items))
        except BaseException:  # such as Ctrl-C. The pool itself would wait for its work to end
            for worker in active_children():
                worker.terminate()
            raise


def _start_worker(function: Callable[[Any], Any]) -> None:
    import signal
    from threading import Thread

    global _worker_function
    _worker_function = function
    listeners.clear()  # the parent shows the progress
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # and answers Ctrl-C
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers."""
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _run_batch(items: Sequence[object]) -> list[Any]:
    return [_worker_function(item) for item in items]
