"""Replaces an exact lasso solve for each penalty of a split, by `lasso_signs` in floats.

The objective is strongly convex. So coefficients that miss the optimality conditions by δ are
within δ/λmin of the optimum, where λmin is the least eigenvalue of ZᵀZ. `Standardised` turns that
into an estimate for the test error, and declines if it is too large.
"""

from purereg.exact import Ratio
from purereg.fast.lasso_signs import SignSearch
from purereg.fast.standardised import EPSILON, Standardised


def lasso_errors(
    sums: Standardised, search: SignSearch, alphas: list[Ratio]
) -> "list[Ratio | None]":
    """The mean squared test error for each α."""
    size = len(search.target)
    is_regular = all(alphas) and all(search.admit(j, 1) for j in range(size))
    trace = sum([row[i] for i, row in enumerate(search.inverse)])  # at least 1/λmin
    search.active, search.signs, search.w, search.inverse = [], [], [], []
    shifts = [own - other for own, other in zip(sums.exponents, search.exponents)]
    shifts = [shift + search.y_exponent - sums.exponents[-1] for shift in shifts]
    if not is_regular or max(map(abs, shifts)) > 30:
        return [None] * len(alphas)
    w, least = [[0.0] * len(alphas) for _ in range(size)], []
    for i, lambdas in enumerate(search.lambdas(alphas)):
        is_optimal, pulls = search.descend(lambdas) <= 1, search.pulls(search.w)
        miss, norm = 0.0, 1.0
        for j, sign, value in zip(search.active, search.signs, search.w):
            miss, norm = max(miss, abs(pulls[j] - sign * lambdas[j])), norm + abs(value)
            w[j][i] = value * 2.0 ** shifts[j]
        # A miss beyond ordinary rounding counts as a smaller eigenvalue would.
        least.append(is_optimal / trace / max(miss / (EPSILON * norm), 1))
    return sums.test_errors(w, least)
