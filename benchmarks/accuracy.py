"""Correct digits in the worst coefficient of each NIST set, with each tool's default settings."""

import shutil
import subprocess
import warnings
from decimal import Decimal

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model

from benchmarks import reference
from purereg import LinearRegression

# lm gives NA for a column that it drops as collinear. That has no correct digit.
R_SCRIPT = """
rows <- read.table(file("stdin"), colClasses = "numeric")
w <- coef(lm(as.formula(commandArgs(TRUE)), rows))
cat(sprintf("%.17g", ifelse(is.na(w), NaN, w)))
"""


def r_lm(X, y, intercept):
    """The numbers go to R in hexadecimal, so that it gets the same floats as the other tools."""
    table = "".join(" ".join(float(v).hex() for v in [t, *row]) + "\n" for row, t in zip(X, y))
    command = ["Rscript", "-e", R_SCRIPT, "V1 ~ ." if intercept else "V1 ~ 0 + ."]
    return [float(w) for w in subprocess.check_output(command, input=table, text=True).split()]


def rows():
    warnings.simplefilter("ignore")  # statsmodels turns its own on when it is imported
    for name in reference.NIST_SETS:
        case, exact = reference.read_nist(name), reference.read_nist(name, Decimal)
        powers = np.array(
            [[x**p for x in row for p in range(1, case.degree + 1)] for row in case.X]
        )
        design = sm.add_constant(powers) if case.intercept else powers
        fitted = linear_model.LinearRegression(fit_intercept=case.intercept).fit(powers, case.y)
        answers = [
            *(
                LinearRegression(c.intercept, c.degree).fit(c.X, c.y).summary().estimates
                for c in (case, exact)
            ),
            np.linalg.lstsq(design, case.y, rcond=None)[0],
            [fitted.intercept_] * case.intercept + list(fitted.coef_),
            sm.OLS(case.y, design).fit().params,
        ]
        has_r = shutil.which("Rscript")
        if has_r:
            answers.append(r_lm(powers, case.y, case.intercept))
        digits = [f"{min(map(reference.correct_digits, a, case.estimates)):.1f}" for a in answers]
        yield [name, *digits] if has_r else [name, *digits, "not installed"]
