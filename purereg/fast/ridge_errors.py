"""Replaces an exact ridge solve for each penalty of a split, by one tridiagonalisation for all.

In standardised columns, ridge solves (M + αI)·w = b. Lanczos's method finds orthonormal vectors
q₁, q₂, … that span b, Mb, M²b, … In that basis M is tridiagonal, and so is M + αI for every α. It
takes about as many vectors as M has distinct eigenvalues, so wide data and indicators need few.

Nothing is taken on trust from it. M has no negative eigenvalue, so even where M is singular, any w
is within ‖(M + αI)·w − b‖/α of the answer. `Standardised` turns that into a bound on the test
error. Floats are too short for a tiny α, so the work is in fixed point, with the bits that α needs.
"""

from purereg.exact import Ratio
from purereg.fast.products import PackedRows, dot
from purereg.fast.standardised import Standardised
from purereg.irrational import sqrt
from purereg.runtime import Any, Integers

ACCURACIES = (50, 110)  # the bits of w to aim for; a nearly perfect fit needs the second
GUARD_BITS = 20  # for the rounding that builds up over the columns and the steps
MOST_PASSES = 8  # steps for each column; exact arithmetic would need one
LEAST_SHIFT = Ratio(1, 1 << 300)  # below this, an exact solve is the quicker


def ridge_errors(
    problem: Any, squared_scales: list[Ratio], alphas: list[Ratio], test: Any
) -> "list[Ratio | None]":
    """The mean squared test error for each α, or None where it could not be proved."""
    train, intercept = problem.moments, problem.intercept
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
        least = min([shifts[i] for i in waiting] + [Ratio(1)])
        bits = (accuracy + GUARD_BITS - least.exponent()) // 2 * 2
        M, T = [Standardised(moments, problem, squares, bits) for moments in (train, test)]
        lanczos = Lanczos(M, len(scales), least.floor(bits), accuracy)
        for i in waiting:
            shift = shifts[i].floor(bits)
            v = lanczos.solve(shift) + [-1 << bits]
            if sum(map(abs, v)) >> M.limit:
                continue
            residual = sum([abs(m + (shift * w >> bits)) for m, w in zip(M.times(v)[:-1], v)])
            rounding = len(v) * M.noise * sum(map(abs, v))
            errors[i] = T.test_error(v, ((residual << bits) + rounding) // shift + 1)
    return errors


class Lanczos:
    """M in the basis q₁, q₂, … `steps` has each diagonal entry, and the entry beside it.

    It stops when the least shift's residual is below 2^−accuracy of that shift. Rounding spoils
    the right angles between the q, which costs extra steps but no accuracy.
    """

    def __init__(self, M: Standardised, size: int, least: int, accuracy: int) -> None:
        self.bits = bits = M.bits
        self.accuracy = accuracy
        self.basis, self.steps = PackedRows(size, 3 * bits), []
        q, u = [0] * size, M.times([0] * size + [1 << bits])[:-1]
        self.start = residual = length = sqrt(Ratio(dot(u, u))).floor()
        taken = 0
        while residual > least >> accuracy and len(self.steps) < MOST_PASSES * size:
            previous, q = q, [(entry << bits) // length for entry in u]
            u = M.times(q)
            diagonal = dot(q, u) >> bits
            u = [a - (diagonal * b + length * c >> bits) for a, b, c in zip(u, q, previous)]
            length = sqrt(Ratio(dot(u, u))).floor()
            self.basis.append(q)
            self.steps.append((diagonal, length))
            pivot = diagonal + least - taken  # the elimination of `solve`, which gives the residual
            taken, residual = length * length // pivot, residual * length // pivot

    def solve(self, shift: int) -> Integers:
        """w, by elimination down the three diagonals and substitution back up."""
        bits, rows, taken, right = self.bits, [], 0, self.start
        for diagonal, beside in self.steps:
            if abs(right) <= shift >> self.accuracy:  # a large shift needs only the first steps
                break
            pivot = diagonal + shift - taken
            value, ratio = (right << bits) // pivot, (beside << bits) // pivot
            rows.append((value, ratio))
            taken, right = beside * ratio >> bits, -beside * value >> bits
        weights = [0]
        for value, ratio in reversed(rows):
            weights.append(value - (ratio * weights[-1] >> bits))
        return [entry >> bits for entry in self.basis.combination(weights[::-1])]
