"""Correct digits in the worst coefficient of each NIST set, for each tool.

A peer has two figures: its general solver with default settings, and the best on that set of the
ordinary calls that its manual offers. Picking the best needs the certified answer, so that figure
flatters the peer.
"""

import shutil
import subprocess
import warnings
from copy import copy
from decimal import Decimal

import numpy as np
import statsmodels.api as sm
from numpy.polynomial import Chebyshev, Legendre, Polynomial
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


def is_polynomial(case):
    return case.intercept and len(case.X[0]) == 1


def standardised(case):
    """The same polynomial problem, with x less its mean and over its standard deviation."""
    changed = copy(case)
    changed.X = StandardScaler().fit_transform(case.X)
    return changed


def in_powers_of_x(coefficients, case):
    """From the coefficients of the `standardised` problem."""
    mean = np.mean(case.X)
    deviation = np.std(case.X)
    return Polynomial(coefficients, domain=[mean - deviation, mean + deviation]).convert().coef


def also_standardised(answers, case):
    """A tool without a call for polynomials can still be given the powers of a standardised x."""
    yield from answers(case)
    if is_polynomial(case):
        for coefficients in answers(standardised(case)):
            yield in_powers_of_x(coefficients, case)


# Each of these yields a tool's answers, and the first is its general solver's.


def numpy_answers(case):
    yield np.linalg.lstsq(design_of(case), case.y, rcond=None)[0]
    yield np.linalg.lstsq(design_of(case), case.y, rcond=SMALL)[0]
    if is_polynomial(case):
        x = np.ravel(case.X)
        yield np.polyfit(x, case.y, case.degree)[::-1]
        for basis in (Polynomial, Chebyshev, Legendre):
            yield basis.fit(x, case.y, case.degree).convert(kind=Polynomial).coef


def scikit_learn_answers(case):
    X = powers_of(case)
    for model in (
        linear_model.LinearRegression(fit_intercept=case.intercept),
        linear_model.LinearRegression(fit_intercept=case.intercept, tol=SMALL),
        linear_model.Ridge(0, fit_intercept=case.intercept, solver="svd"),
    ):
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
    for answers in (
        numpy_answers(case),
        also_standardised(scikit_learn_answers, case),
        also_standardised(statsmodels_answers, case),
        r_answers(case),
    ):
        found = [digits(answer, case) for answer in answers]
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
