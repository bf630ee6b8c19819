"""Prints the tables of docs/performance.md. Run it from the project's root, on Linux.

python -m benchmarks [accuracy races others runtimes python commands large]
"""

import os
import platform
import shutil
import subprocess
import sys
import warnings


def runtimes():
    environment = {**os.environ, "PYTHONPATH": ".", "MICROPYPATH": "."}
    for name, *options in (["pypy3"], ["micropython", "-X", "heapsize=256m"]):
        if shutil.which(name):
            lines = subprocess.check_output(
                [name, *options, "benchmarks/plain.py"], env=environment, text=True
            )
            yield [name, *(line.split(": ")[1] for line in lines.splitlines())]


def main(chosen):
    # These must be set before NumPy loads. Commands are timed as installed, with cached bytecode.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    from benchmarks import accuracy, features, races

    warnings.simplefilter("ignore")
    tables = {
        "accuracy": (accuracy.HEADER, accuracy.rows),
        "races": (races.HEADER, races.main_races),
        "others": (races.HEADER, races.others),
        "runtimes": (["Against the plain loop", "abalone", "20,000 × 10", "1,000 × 50"], runtimes),
        "python": (features.PYTHON_HEADER, features.in_python),
        "commands": (features.COMMAND_HEADER, features.on_the_command_line),
        "large": (features.LARGE_HEADER, features.large),
    }
    if not set(chosen) <= set(tables):
        sys.exit(__doc__)
    print(platform.python_implementation(), platform.python_version(), platform.machine())
    for name in chosen or tables:
        header, rows = tables[name]
        print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        for row in rows():
            print(f"| {' | '.join(row)} |", flush=True)


main(sys.argv[1:])
