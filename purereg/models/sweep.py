"""The speed path for ridge cross-validation: every penalty at once, in floats.

Test errors only rank the penalties, so they need ten digits, not a proved last bit. Each matrix
entry here is a list with one lane for each penalty, and one elimination serves them all. A lane
whose error cannot be bounded gives None, and is solved exactly instead.
"""

from purereg.exact import Ratio, to_float
from purereg.models.fit import Fit
from purereg.moments import Moments
from purereg.runtime import FLOAT_BITS, Vector

# An extra lane subtracts this from the diagonal. If its pivots stay positive, the least eigenvalue
# is above it. The lanes hold columns scaled to a variance near 1.
PROBE = 2.0**-10
EPSILON = 2.0 ** (1 - FLOAT_BITS)
TOLERANCE = 1e-10


def sweep(fit: Fit, alphas: list[Ratio], test: Moments) -> "list[Ratio | None]":
    """The mean squared error on the test rows, for each penalty."""
    train, columns = fit.moments, fit.slope_terms() + [-1]
    centres = [train.entry(0, j) * fit.intercept for j in columns]
    scales = [train.variance(j).exponent() // 2 for j in columns]
    C, T = [_second_moments(m, columns, centres, train.entry(0, 0), scales) for m in (train, test)]
    size, ridges, lanes = len(columns) - 1, [], [alpha.rounded() for alpha in alphas]
    for j, scale in zip(columns[:size], scales):
        share = fit.squared_scale(j) / train.total_weight() * Ratio.power_of_two(-2 * scale)
        ridges.append([share.rounded() * alpha for alpha in lanes] + [-PROBE])
    try:
        w, probe_passed = _solve(C, ridges)
    except ZeroDivisionError:
        return [None] * len(alphas)
    v = w + [[-1.0] * len(alphas)]
    errors = _quadratic_form(T, v)
    train_size, test_size = [max(row[-1] for row in M) for M in (C, T)]
    unit, results = Ratio.power_of_two(2 * scales[-1]), []
    for error, lane, added in zip(errors, zip(*v), zip(*ridges)):
        least = min(added) + PROBE * probe_passed
        norm = 0.0  # not `sum`, whose last bit varies between interpreters
        for value in lane:
            norm += abs(value)
        # Rounding in the sum itself, and through w: about EPSILON times the condition number.
        through_w = abs(error * test_size) ** 0.5 * train_size / (least or 1e-30)
        slack = EPSILON * norm * (norm * test_size + through_w)
        results.append(unit * error if slack < TOLERANCE * error < 1e30 else None)
    return results or [None] * len(alphas)


def _second_moments(
    moments: Moments, columns: list[int], centres: list[int], below: int, scales: list[int]
) -> list[Vector]:
    """The lower triangle of the means of (a − centre/below)(b − centre/below)/2^scales."""
    total, sums = moments.entry(0, 0), [moments.entry(0, j) for j in columns]
    triangle: list[Vector] = []
    for i, (c, s, scale) in enumerate(zip(centres, sums, scales)):
        triangle.append([])
        for j in range(i + 1):
            d, places = centres[j], scale + scales[j]
            product = moments.entry(columns[i], columns[j]) * below - c * sums[j] - d * s
            numerator, denominator = product * below + c * d * total, total * below * below
            triangle[i].append(
                to_float(numerator << max(-places, 0), denominator << max(places, 0))
            )
    return triangle


def _solve(C: list[Vector], ridges: list[Vector]) -> tuple[list[Vector], bool]:
    """(C + ridge)w = c in each lane, where c is C's last row; and whether the probe passed."""
    size, lanes = len(ridges), len(ridges[0]) if ridges else 0
    A = [[[entry] * lanes for entry in row] for row in C]
    for k, ridge in enumerate(ridges):
        A[k][k] = [entry + added for entry, added in zip(A[k][k], ridge)]
    for k in range(size):
        column = [row[k] for row in A[k + 1 :]]
        for row, entries in zip(A[k + 1 :], column):
            row[k] = factors = [entry / pivot for entry, pivot in zip(entries, A[k][k])]
            for j in range(k + 1, len(row)):
                row[j] = [a - f * b for a, f, b in zip(row[j], factors, column[j - k - 1])]
    w = A[size][:size]
    for k in range(size - 1, 0, -1):
        for j in range(k):
            w[j] = [a - f * b for a, f, b in zip(w[j], A[k][j], w[k])]
    return w, all(A[k][k][-1] > 0 for k in range(size))


def _quadratic_form(T: list[Vector], v: list[Vector]) -> Vector:
    """vᵀTv in each lane, from the lower triangle of T."""
    totals = [0.0] * len(v[-1])
    for i, row in enumerate(T):
        partial = [row[i] * value for value in v[i]]
        for j in range(i):
            partial = [total + 2 * row[j] * value for total, value in zip(partial, v[j])]
        totals = [total + a * b for total, a, b in zip(totals, partial, v[i])]
    return totals
