"""Replaces an exact ridge solve for each penalty of a split: all of them at once, in floats.

Test errors only rank the penalties, so they need ten digits, not a proved last bit. Each matrix
entry here is a list with one lane for each penalty, and one elimination serves them all. A lane
whose error `Standardised` cannot vouch for gives None, and is solved exactly instead.
"""

from purereg.exact import Ratio
from purereg.fast.standardised import Standardised
from purereg.runtime import Floats

# An extra lane subtracts this from the diagonal. If its pivots stay positive, the least eigenvalue
# is above it.
PROBE = 2.0**-10


def ridge_errors(
    sums: Standardised, shares: list[Ratio], alphas: list[Ratio]
) -> "list[Ratio | None]":
    """The mean squared test error for each α, which adds α·shares[j] to column j's variance."""
    lanes, ridges = [alpha.rounded() for alpha in alphas], []
    for share, exponent in zip(shares, sums.exponents):
        factor = (share * Ratio.power_of_two(-2 * exponent)).rounded()
        ridges.append([factor * alpha for alpha in lanes] + [-PROBE])
    try:
        w, probe_passed = _solve(sums.train, ridges)
    except ZeroDivisionError:
        return [None] * len(alphas)
    least = [min(added) + PROBE * probe_passed for added in zip(*ridges)]
    return sums.test_errors(w, least[:-1])


def _solve(C: list[Floats], ridges: list[Floats]) -> tuple[list[Floats], bool]:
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
