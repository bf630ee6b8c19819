"""Prints the tables of docs/performance.md. Run it from the project's root, on Linux."""

import argparse
import os
import platform
import tempfile
import warnings
from pathlib import Path


def parse():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="the tables to print; by default, all")
    parser.add_argument("--list", action="store_true", help="print the names of the tables")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="FOLDER",
        help="race each job against the checkout in this folder; above 1x, this one is faster",
    )
    parser.add_argument(
        "--trial", action="store_true", help="use tiny inputs, only to see that the jobs run"
    )
    options = parser.parse_args()
    if options.against and not (options.against / "purereg" / "__init__.py").exists():
        parser.error(f"{options.against} holds no checkout of purereg")
    return parser, options


def show(header, rows):
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main():
    parser, options = parse()
    # These must be set before the jobs load. Commands are timed as installed, with cached bytecode.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    os.environ["PUREREG_BENCHMARK_TRIAL"] = "1" if options.trial else ""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    from benchmarks import older
    from benchmarks.tables import CLIFFS, TABLES

    available = [name for name in TABLES if TABLES[name].jobs or not options.against]
    listing = f"{' '.join(available)}, or cliffs for the last {len(CLIFFS)}"
    if options.list:
        print(listing)
        return
    names = []
    for name in options.names or available:
        names += CLIFFS if name == "cliffs" else [name]
    if not set(names) <= set(available):
        parser.error(f"choose from {listing}")

    warnings.simplefilter("ignore")
    print(platform.python_implementation(), platform.python_version(), platform.machine())
    if options.trial:
        print("A trial on tiny inputs: the times mean nothing.")
    for name in names:
        if options.against:
            show(older.HEADER, older.rows(name, options.against.resolve()))
        else:
            with tempfile.TemporaryDirectory() as folder:
                show(TABLES[name].header, TABLES[name].rows(Path(folder)))


main()
