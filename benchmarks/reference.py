"""Readers for the outside reference data, which is used in place and is not part of the project."""

import math
import os
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

DEFAULT = Path(__file__).resolve().parents[2] / "shared" / "data"
FOLDER = Path(os.environ.get("PUREREG_REFERENCE_DATA", DEFAULT))
NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_SETS += [f"Wampler{i}" for i in range(1, 6)]


def read_book(path):
    rows = [[float(cell) for cell in line.split()] for line in path.read_text().splitlines()]
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def read_nist(path, kind=float):
    """The rows, the model's form, and the certified values as Decimals."""
    lines = [line.split() for line in path.read_text().splitlines()]
    rows = [[kind(cell) for cell in line] for line in lines[60:] if line]
    certified = {line[0]: line for line in lines[30:55] if len(line) > 1}
    parameters = [line for name, line in certified.items() if name[0] == "B"]
    intercept = "B0" in certified
    return SimpleNamespace(
        X=[row[1:] for row in rows],
        y=[row[0] for row in rows],
        intercept=intercept,
        degree=(len(parameters) - intercept) // (len(rows[0]) - 1),
        estimates=[Decimal(line[1]) for line in parameters],
        stderr=[Decimal(line[2]) for line in parameters],
        residual_sd=Decimal(
            next(
                line[2]
                for line in lines[30:55]
                if line[:2] == ["Standard", "Deviation"] and len(line) == 3
            )
        ),
        r_squared=Decimal(certified["R-Squared"][1]),
        regression=[Decimal(cell) for cell in certified["Regression"][1:]],
        residual=[Decimal(cell) for cell in certified["Residual"][1:]],
    )


def correct_digits(value, certified):
    """NIST's log relative error, between 0 and the 15 digits that it certifies."""
    if not math.isfinite(value):
        return 0.0
    error = abs(Decimal(float(value)) - certified) / (abs(certified) or 1)
    return min(max(-math.log10(error), 0.0), 15.0) if error else 15.0
