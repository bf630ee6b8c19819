"""Correct digits in the worst coefficient of each NIST set, with each tool's default settings."""

from decimal import Decimal

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model

from benchmarks import reference
from purereg import LinearRegression

HEADER = ["NIST set", "purereg", "purereg, Decimals", "NumPy", "scikit-learn", "statsmodels"]


def rows():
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
        yield [name] + [
            f"{min(map(reference.correct_digits, a, case.estimates)):.1f}" for a in answers
        ]
