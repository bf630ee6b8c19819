"""The condition number of X with each column scaled to length 1, which ignores units."""

import math

from ...exact import Ratio, shifted
from ...methods.irrational import sqrt
from ...runtime import FLOAT_BITS, Floats, IntegerMatrix, bit_length, mul
from ..fits.leverage import Leverage
from ..progress import show_progress

SETTLED = 2.0 ** (-3 * FLOAT_BITS // 4)  # how near an eigenvalue is near enough, as a share of it
CHECK_EVERY = 12
PLACES = 60


def condition_number(leverage: Leverage) -> float:
    """√(λmax/λmin) of the scaled XᵀX.

    1/λmin is the largest eigenvalue of the inverse, and floats find a largest one accurately.
    """
    lengths = [sqrt(Ratio(row[i])) for i, row in enumerate(leverage.XtX)]
    largest = _largest_eigenvalue(leverage.XtX, [Ratio(1) / length for length in lengths])
    inverse_least = _largest_eigenvalue(leverage.inverse, lengths) * leverage.factor
    return sqrt(largest * inverse_least).rounded()


def _largest_eigenvalue(A: IntegerMatrix, scales: list[Ratio]) -> Ratio:
    """For diag(scales)·A·diag(scales), which is first brought into the range of floats."""
    size = max([scale * scale * A[i][i] for i, scale in enumerate(scales)])
    root = sqrt(size)
    exponents = [bit_length(row[i]) // 2 - PLACES // 2 for i, row in enumerate(A)]
    factors = [(s * Ratio.power_of_two(e) / root).rounded() for s, e in zip(scales, exponents)]
    B = []
    for row, own_exponent, own_factor in zip(A, exponents, factors):
        parts = zip(row, exponents, factors)
        B.append(
            [shifted(a, -own_exponent - e) * own_factor * f if a else 0.0 for a, e, f in parts]
        )
    return size * _lanczos(B)


def _lanczos(B: list[Floats]) -> float:
    """The largest eigenvalue of a symmetric matrix, by Lanczos's method.

    In an orthonormal basis for u, Bu, B²u, … the matrix is tridiagonal. The largest eigenvalue of
    the first few rows of that soon comes near B's own.
    """
    u = [math.sin(j * j + 1) for j in range(len(B))]  # any start with no pattern will do
    length = math.sqrt(_dot(u, u))
    basis: list[Floats] = []
    diagonal: Floats = []
    beside: Floats = []
    while True:
        basis.append([entry / length for entry in u])
        u = [_dot(row, basis[-1]) for row in B]
        diagonal.append(_dot(u, basis[-1]))
        for q in basis[-2:] + basis:  # once is not enough for the last two, which are most of u
            part = _dot(u, q)
            u = [a - part * b for a, b in zip(u, q)]
        length = math.sqrt(_dot(u, u))
        is_complete = len(basis) == len(B) or length < SETTLED * max(diagonal)
        if is_complete or not len(basis) % CHECK_EVERY:
            show_progress("finding the condition number", len(basis), len(B))
            value = _largest_of_tridiagonal(diagonal, beside)
            if is_complete or length * _last_entry(diagonal, beside, value) < SETTLED * value:
                return value
        beside.append(length)


def _largest_of_tridiagonal(diagonal: Floats, beside: Floats) -> float:
    """By bisection: λ is above every eigenvalue just when all pivots of λI − T are positive."""
    low = max(diagonal)
    high = low + 2 * max(beside or [0.0])
    squares = [0.0] + [b * b for b in beside]
    for _ in range(FLOAT_BITS):
        middle = (low + high) / 2
        pivot = 1.0
        for entry, square in zip(diagonal, squares):
            pivot = middle - entry - square / pivot
            if pivot <= 0:
                break
        if pivot > 0:
            high = middle
        else:
            low = middle
    return high


def _last_entry(diagonal: Floats, beside: Floats, value: float) -> float:
    """The size of the last entry of the eigenvector of length 1. It scales the remaining error."""
    entries = [0.0, 1.0]  # from the bottom up, the direction in which they grow
    for j in range(len(beside), 0, -1):
        below = beside[j] * entries[-2] if j < len(beside) else 0.0
        entries.append(((value - diagonal[j]) * entries[-1] - below) / beside[j - 1])
        if abs(entries[-1]) * SETTLED * SETTLED > 1:
            break
    return 1 / math.sqrt(_dot(entries, entries))


def _dot(a: Floats, b: Floats) -> float:
    total: float = sum(map(mul, a, b))
    return total
