"""Correct digits in the worst coefficient of each NIST set, for each tool.

A peer has two figures: its general solver with default settings, and the best on that set of the
ordinary calls that its manual offers. Picking the best needs the certified answer, so that figure
flatters the peer.
"""

import shutil
import subprocess
import warnings
from decimal import Decimal

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model
from sklearn.preprocessing import StandardScaler

from benchmarks import reference
from purereg import LinearRegression

SMALL = 1e-16  # a tolerance at which no column is taken for dependent

# Each line is one call's coefficients. lm gives NA for a column that it drops as collinear.
# poly() fits orthogonal polynomials. Their recurrence, given in ?poly, turns them into powers.
R_SCRIPT = """
rows <- read.table(file("stdin"), colClasses = "numeric")
formula <- as.formula(commandArgs(TRUE)[1])
degree <- as.integer(commandArgs(TRUE)[2])
show <- function(w) cat(sprintf("%.17g", ifelse(is.na(w), NaN, w)), fill = 10000)
show(coef(lm(formula, rows)))
show(coef(lm(formula, rows, tol = 1e-16)))
if (degree > 1) {
  basis <- poly(rows$V2, degree)
  centres <- attr(basis, "coefs")$alpha
  norms <- attr(basis, "coefs")$norm2
  powers <- cbind(0, diag(degree + 1)[, 1])
  for (k in 1:degree) {
    last <- powers[, k + 1]
    times_x <- c(0, head(last, -1))
    powers <- cbind(powers, times_x - centres[k] * last - norms[k + 1] / norms[k] * powers[, k])
  }
  show(powers[, -1] %*% (coef(lm(rows$V1 ~ basis)) / c(1, sqrt(norms[-(1:2)]))))
}
"""


def powers_of(case):
    return np.array([[x**p for x in row for p in range(1, case.degree + 1)] for row in case.X])


def design_of(case):
    return sm.add_constant(powers_of(case)) if case.intercept else powers_of(case)


# Each of these yields a tool's answers, and the first is its general solver's.


def numpy_answers(case):
    yield np.linalg.lstsq(design_of(case), case.y, rcond=None)[0]
    yield np.linalg.lstsq(design_of(case), case.y, rcond=SMALL)[0]
    if case.intercept and len(case.X[0]) == 1:
        x = [row[0] for row in case.X]
        yield np.polyfit(x, case.y, case.degree)[::-1]
        yield np.polynomial.Polynomial.fit(x, case.y, case.degree).convert().coef


def scikit_learn_answers(case):
    X = powers_of(case)
    for options in ({}, {"tol": SMALL}):
        model = linear_model.LinearRegression(fit_intercept=case.intercept, **options)
        model.fit(X, case.y)
        yield [model.intercept_] * case.intercept + list(model.coef_)
        scaler = StandardScaler(with_mean=case.intercept)
        model.fit(scaler.fit_transform(X), case.y)
        slopes = model.coef_ / scaler.scale_
        yield [model.intercept_ - slopes @ scaler.mean_] * case.intercept + list(slopes)


def statsmodels_answers(case):
    for method in ("pinv", "qr"):
        yield sm.OLS(case.y, design_of(case)).fit(method=method).params


def r_answers(case):
    """The numbers go to R in hexadecimal, so that it gets the same floats as the other tools."""
    if not shutil.which("Rscript"):
        return
    rows = [[y, *row] for y, row in zip(case.y, powers_of(case))]
    table = "".join(" ".join(float(value).hex() for value in row) + "\n" for row in rows)
    formula = "V1 ~ ." if case.intercept else "V1 ~ 0 + ."
    command = ["Rscript", "-e", R_SCRIPT, formula, str(case.degree)]
    for line in subprocess.check_output(command, input=table, text=True).splitlines():
        yield list(map(float, line.split()))


def digits(answer, case):
    assert len(answer) == len(case.estimates)
    return min(map(reference.correct_digits, answer, case.estimates))


def figures(name):
    """For each column of the table: purereg's digits, or a peer's at best and by default."""
    cells = []
    for kind in (float, Decimal):
        case = reference.read_nist(name, kind)
        model = LinearRegression(case.intercept, case.degree).fit(case.X, case.y)
        cells.append([digits(model.summary().estimates, case)])
    case = reference.read_nist(name)
    for answers in (numpy_answers, scikit_learn_answers, statsmodels_answers, r_answers):
        found = [digits(answer, case) for answer in answers(case)]
        cells.append([max(found), found[0]] if found else [])
    return cells


def written(cell):
    if not cell:
        return "not installed"
    best, *default = cell
    return f"{best:.1f}" + "".join(f" ({value:.1f})" for value in default)


def rows():
    warnings.simplefilter("ignore")  # statsmodels turns its own on when it is imported
    by_set = [figures(name) for name in reference.NIST_SETS]
    worst = [list(map(min, zip(*column))) for column in zip(*by_set)]
    for name, cells in zip(["**The worst set**", *reference.NIST_SETS], [worst, *by_set]):
        yield [name, *map(written, cells)]
