"""Every table by name. The peers are imported only for the tables that need them."""

from functools import partial
from typing import Callable, NamedTuple, Optional

from benchmarks import cliffs, features, runtimes
from benchmarks.jobs import duration, memory, timed

RACE_HEADER = ["Work", "Peer", "purereg", "Peer's time", "Ratio"]
FUNCTION_HEADER = ["Function", "30 × 3", "4,000 × 8", "40,000 × 8", "400 × 20"]


class Table(NamedTuple):
    """Both functions take a folder to work in. `jobs` yields purereg's side alone."""

    header: list
    rows: Callable
    jobs: Optional[Callable]


def accuracy_rows(folder):
    from benchmarks import accuracy

    return accuracy.rows()


def function_rows(folder):
    from benchmarks import functions  # late, since an older checkout may lack the functions

    return functions.rows(folder)


def function_races(folder):
    from benchmarks import functions

    return (race.row() for race in functions.races(folder))


def race_table(name):
    """A table of the races that a function of the module `races` yields."""

    def entries(folder):
        from benchmarks import races

        return getattr(races, name)(folder)

    return Table(
        RACE_HEADER,
        lambda folder: (race.row() for race in entries(folder)),
        lambda folder: (race.job() for race in entries(folder)),
    )


def cliff_rows(jobs, folder):
    for job in jobs(folder):
        yield [job.name, duration(timed(job)), memory(job)]


def cliff_table(jobs):
    return Table(["Work", "Time", "Peak memory"], partial(cliff_rows, jobs), jobs)


def growth_rows(jobs, folder):
    small, large = jobs(folder)
    short = timed(small)
    long = timed(large)
    yield [small.name, duration(short), duration(long), f"{long / short:.3g} times as long"]


def growth_table(jobs):
    return Table(["Work", "Time", "Ten times the rows", "Growth"], partial(growth_rows, jobs), jobs)


TOOLS = ["purereg", "purereg, Decimals", "NumPy", "scikit-learn", "statsmodels", "R"]
CLIFFS = {
    "wide-kernel": cliff_table(cliffs.wide_kernel),
    "many-levels": cliff_table(cliffs.many_levels),
    "high-powers": cliff_table(cliffs.high_powers),
    "bandwidth-search": growth_table(cliffs.bandwidth_search),
    "compare": growth_table(cliffs.compare),
    "start-up": race_table("start_up"),
    "small-fit": race_table("small_fit"),
    "intervals": cliff_table(cliffs.intervals),
}
TABLES = {
    "accuracy": Table(["NIST set", *TOOLS], accuracy_rows, None),
    "races": race_table("main_races"),
    "others": race_table("others"),
    "runtimes": Table(runtimes.HEADER, runtimes.rows, runtimes.jobs),
    "functions": Table(FUNCTION_HEADER, function_rows, None),
    "function-races": Table(RACE_HEADER, function_races, None),
    "python": Table(features.PYTHON_HEADER, features.python_rows, features.python_jobs),
    "commands": Table(features.COMMAND_HEADER, features.command_rows, features.command_jobs),
    "large": Table(features.LARGE_HEADER, features.large_rows, features.large_jobs),
    **CLIFFS,
}
