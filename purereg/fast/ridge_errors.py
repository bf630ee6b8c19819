"""Replaces an exact ridge solve for each penalty of a split, by one tridiagonalisation for all.

In standardised columns, ridge solves (M + αI)·w = b. Lanczos's method finds orthonormal vectors
q₁, q₂, … that span b, Mb, M²b, … In that basis M is tridiagonal, and so is M + αI for every α. It
takes about as many vectors as M has distinct eigenvalues, so wide data and indicators need few.

Nothing is taken on trust from it. M has no negative eigenvalue, so even where M is singular, any w
is within ‖(M + αI)·w − b‖/α of the answer. `Standardised` turns that into a bound on the test
error. Floats are too short for a tiny α, so the work is in fixed point, with the bits that α needs.
"""

from ..exact import Ratio
from ..irrational import sqrt
from ..runtime import Any, IntegerMatrix, Integers
from .products import PackedRows, dot
from .standardised import Standardised

ACCURACIES = (50, 110)  # the bits of w to aim for; a nearly perfect fit needs the second
GUARD_BITS = 20  # for the rounding that builds up over the columns and the steps
MOST_PASSES = 8  # steps for each column; exact arithmetic would need one
LEAST_SHIFT = Ratio(1, 1 << 300)  # below this, an exact solve is the quicker


def ridge_errors(
    problem: Any, squared_scales: list[Ratio], alphas: list[Ratio], test: Any
) -> "list[Ratio | None]":
    """The mean squared test error for each α, or None where it could not be proved."""
    train = problem.moments
    intercept = problem.intercept
    scales = dict(zip(problem.slope_columns(), squared_scales))
    # One more factor on every column makes the largest entry of M 1, and turns α into a shift.
    size = max([train.squares(j, intercept) / scales[j] for j in scales]) or Ratio(1)
    squares = {j: scales[j] * size / train.total_weight() for j in scales}
    squares[-1] = train.squares(-1, intercept) / train.total_weight() or Ratio(1)
    shifts = [alpha / size for alpha in alphas]
    errors: list[Ratio | None] = [None] * len(alphas)
    for accuracy in ACCURACIES:
        waiting = [i for i, shift in enumerate(shifts) if not errors[i] and shift > LEAST_SHIFT]
        if not waiting:
            break
        bits = accuracy + GUARD_BITS - min([shifts[i].exponent() for i in waiting] + [0])
        M, T = [Standardised(moments, problem, squares, bits) for moments in (train, test)]
        cut = [shifts[i].floor(bits) for i in waiting]
        for i, shift, w in zip(waiting, cut, _lanczos(M, len(scales), cut, accuracy)):
            v = w + [-1 << bits]
            norm = sum(map(abs, v))
            if not norm >> M.limit:
                residual = sum([abs(m + shift * x) for m, x in zip(M.packed.combination(v), w)])
                # Each of its entries is off by under `norm`, once for M and once for the shift.
                errors[i] = T.test_error(v, (residual + 2 * len(v) * norm) // shift + 1)
    return errors


def _lanczos(M: Standardised, size: int, shifts: Integers, accuracy: int) -> IntegerMatrix:
    """w for each shift. Rounding spoils the right angles between the q, which costs extra steps.

    Each step adds a row to the tridiagonal equations, and each shift eliminates that row at once.
    What is left on its right side is the length of its residual, so it stops when that is small.
    """
    bits = M.bits
    basis = PackedRows(size, 3 * M.bits)
    q = [0] * size
    u = [entry >> bits for entry in M.packed.combination([0] * size + [1 << bits])]
    length = sqrt(Ratio(dot(u[:size], u))).floor()
    eliminated: list[list[tuple[int, int]]] = [[] for _ in shifts]
    waiting = [(shift, rows, 0, length) for shift, rows in zip(shifts, eliminated)]
    while waiting and length and len(basis.rows) < MOST_PASSES * size:
        previous = q
        q = [(entry << bits) // length for entry in u[:size]]
        basis.append(q)
        u = M.packed.combination(q)
        diagonal = dot(q, u) >> 2 * bits
        u = [a - diagonal * b - length * c >> bits for a, b, c in zip(u, q, previous)]
        length = sqrt(Ratio(dot(u, u))).floor()
        before = waiting
        waiting = []
        for shift, rows, taken, right in before:
            pivot = diagonal + shift - taken
            value = (right << bits) // pivot
            ratio = (length << bits) // pivot
            rows.append((value, ratio))
            if abs(length * value) >> bits > shift >> accuracy:
                waiting.append((shift, rows, length * ratio >> bits, -length * value >> bits))
    solutions = []
    for rows in eliminated:  # substitution back up gives the weight of each q
        weights = [0]
        for value, ratio in reversed(rows):
            weights.append(value - (ratio * weights[-1] >> bits))
        solutions.append([entry >> bits for entry in basis.combination(weights[::-1])])
    return solutions
