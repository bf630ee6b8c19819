"""Readers for the data behind published figures.

NIST's sets and abalone are in data/. The book's own files are read in place, from `FOLDER`.
"""

import csv
import math
import os
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "data"
DEFAULT = ROOT.parent / "shared" / "data"
FOLDER = Path(os.environ.get("PUREREG_REFERENCE_DATA", DEFAULT))
NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_SETS += [f"Wampler{i}" for i in range(1, 6)]
SEX_CODES = {"M": 1.0, "F": -1.0, "I": 0.0}


def read_book(path):
    rows = [[float(cell) for cell in line.split()] for line in path.read_text().splitlines()]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def read_rows(path):
    """The cells of a CSV file, below its header."""
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:]


def read_abalone():
    """Abalone as the book has it, with sex as one number."""
    rows = read_rows(DATA / "abalone.csv")
    X = [[SEX_CODES[row[0]], *map(float, row[1:-1])] for row in rows]
    return X, [float(row[-1]) for row in rows]


def read_nist(name, kind=float):
    """The rows, the model's form, and the certified values as Decimals."""
    folder, name = DATA / "nist", name.lower()
    rows = [[kind(cell) for cell in row] for row in read_rows(folder / f"{name}.csv")]
    parameters, [statistics] = (
        [row[1:] for row in read_rows(folder / f"certified_{table}.csv") if row[0] == name]
        for table in ("parameters", "statistics")
    )
    labels, estimates, stderr = zip(*parameters)
    residual_sd, r_squared, *anova = map(Decimal, statistics)
    intercept = "B0" in labels
    return SimpleNamespace(
        X=[row[:-1] for row in rows],
        y=[row[-1] for row in rows],
        intercept=intercept,
        degree=(len(labels) - intercept) // (len(rows[0]) - 1),
        estimates=[Decimal(cell) for cell in estimates],
        stderr=[Decimal(cell) for cell in stderr],
        residual_sd=residual_sd,
        r_squared=r_squared,
        regression=anova[:4],  # degrees of freedom, sum of squares, mean square, F
        residual=anova[4:],  # the same, without F
    )


def correct_digits(value, certified):
    """NIST's log relative error, between 0 and the 15 digits that it certifies."""
    if not math.isfinite(value):
        return 0.0
    error = abs(Decimal(float(value)) - certified) / (abs(certified) or 1)
    return min(max(-math.log10(error), 0.0), 15.0) if error else 15.0
