"""One side of a race between checkouts. It answers each line of its input with a line of JSON."""

import json
import resource
import sys
import tempfile
import time
import warnings
from pathlib import Path

from benchmarks.jobs import memory
from benchmarks.tables import TABLES


def cpu_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def serve(table):
    """The request "next" prepares a job and gives its name, and "run" times it once."""
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        jobs = TABLES[table].jobs(Path(folder))
        for request in sys.stdin:
            if request == "next\n":
                job = next(jobs, None)
                answer = job.name if job else None
            else:
                start = cpu_time()
                job.call()
                answer = [cpu_time() - start, memory(job)]
            print(json.dumps(answer), flush=True)
