"""Replaces an exact lasso solve for each penalty of a split, by `lasso_signs` in floats.

The objective is strongly convex. So coefficients that miss the optimality conditions by δ are
within δ/λmin of the optimum, where λmin is the least eigenvalue of ZᵀZ. `Standardised` turns that
into an estimate for the test error, and declines if it is too large.
"""

from math import ldexp

from purereg.exact import Ratio
from purereg.fast.lasso_signs import SignSearch
from purereg.fast.standardised import Standardised
from purereg.runtime import FLOAT_BITS, Any

EPSILON = 2.0 ** (1 - FLOAT_BITS)
BITS = 84  # room for a float's digits, in a coefficient well below 1


def lasso_errors(
    sums: Any, search: SignSearch, alphas: list[Ratio], test: Any
) -> "list[Ratio | None]":
    """The mean squared test error for each α. `sums` are the training rows' `CentredSums`."""
    size = len(search.target)
    is_regular = all(alphas) and all(search.admit(j, 1) for j in range(size))
    trace = sum([row[i] for i, row in enumerate(search.inverse)])  # at least 1/λmin
    search.active, search.signs, search.w, search.inverse = [], [], [], []
    if not is_regular:
        return [None] * len(alphas)
    exponents = zip(sums.columns + [-1], search.exponents + [search.y_exponent])
    squares = {j: Ratio(1 << 2 * exponent, sums.total**2) for j, exponent in exponents}
    T, errors = Standardised(test, sums.problem, squares, BITS), []
    for lambdas in search.lambdas(alphas):
        is_optimal, pulls = search.descend(lambdas) <= 1, search.pulls(search.w)
        v, miss, norm = [0] * size + [-1 << BITS], 0.0, 1.0
        for j, sign, value in zip(search.active, search.signs, search.w):
            miss, norm = max(miss, abs(pulls[j] - sign * lambdas[j])), norm + abs(value)
            v[j] = int(ldexp(value, BITS))
        distance = int(ldexp(max(miss, EPSILON * norm) * trace, BITS))
        errors.append(T.test_error(v, distance) if is_optimal else None)
    return errors
