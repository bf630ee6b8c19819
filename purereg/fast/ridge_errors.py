"""Replaces an exact ridge solve for each penalty of a split, by one tridiagonalisation for all.

In standardised columns, ridge solves (M + αI)·w = b. Lanczos's method finds orthonormal vectors
q₁, q₂, … that span b, Mb, M²b, … In that basis M is tridiagonal, and so is M + αI for every α. It
takes about as many vectors as M has distinct eigenvalues, so wide data and indicators need few.

Nothing is taken on trust from it. M has no negative eigenvalue, so even where M is singular, any w
is within ‖(M + αI)·w − b‖/α of the answer. `Standardised` turns that into a bound on the test
error. Floats are too short for a tiny α, so the work is in fixed point, with the bits that α needs.
"""

from ..exact import Ratio
from ..methods.irrational import sqrt
from ..runtime import IntegerMatrix, Integers
from .products import PackedRows, dot
from .standardised import Entry, Standardised, Y, centres_of

ACCURACIES = (50, 110)  # the bits of w to aim for; a nearly perfect fit needs the second
GUARD_BITS = 20  # for the rounding that builds up over the columns and the steps
MOST_PASSES = 8  # steps for each column; exact arithmetic would need one
LEAST_SHIFT = Ratio(1, 1 << 300)  # below this, an exact solve is the quicker


def ridge_errors(
    alphas: list[Ratio],
    train: Entry,
    test: Entry,
    columns: Integers,
    intercept: bool,
    squared_scales: list[Ratio],
    total_weight: Ratio,
) -> "list[Ratio | None]":
    """The mean squared test error for each α, or None where it could not be proved.

    `columns` get a slope, with the penalty α·squared_scales. `total_weight` is the training rows'.
    """
    columns = columns + [Y]
    centres = centres_of(train, columns, intercept)
    mean_squares = [Ratio(train(j, j), train(0, 0)) - c * c for j, c in zip(columns, centres)]
    # One more factor on every column makes the largest entry of M 1, and turns α into a shift.
    factor = max([square / scale for square, scale in zip(mean_squares, squared_scales)])
    factor = factor or Ratio(1)
    squared_scales = [scale * factor for scale in squared_scales] + [mean_squares[-1] or Ratio(1)]
    shifts = [alpha / (factor * total_weight) for alpha in alphas]
    errors: list[Ratio | None] = [None] * len(alphas)
    for accuracy in ACCURACIES:
        waiting = [i for i, shift in enumerate(shifts) if errors[i] is None and shift > LEAST_SHIFT]
        if not waiting:
            break
        bits = accuracy + GUARD_BITS - min([shifts[i].exponent() for i in waiting] + [0])
        M = Standardised(train, columns, centres, squared_scales, bits)
        T = Standardised(test, columns, centres, squared_scales, bits)
        fixed_shifts = [shifts[i].floor(bits) for i in waiting]
        solutions = lanczos(M, len(columns) - 1, fixed_shifts, accuracy)
        for i, shift, w in zip(waiting, fixed_shifts, solutions):
            errors[i] = proved_error(M, T, shift, w)
    return errors


def proved_error(M: Standardised, T: Standardised, shift: int, w: Integers) -> "Ratio | None":
    """The test error of the solution for this shift, if the residual of w shows it near enough."""
    v = w + [-1 << M.bits]
    norm = sum(map(abs, v))
    if norm >> M.limit:
        return None
    residual = sum([abs(m + shift * x) for m, x in zip(M.packed.combination(v), w)])
    # Each of its entries is off by under `norm`, once for M and once for the shift.
    residual += 2 * len(v) * norm
    return T.test_error(v, residual // shift + 1)


def lanczos(M: Standardised, size: int, shifts: Integers, accuracy: int) -> IntegerMatrix:
    """w for each shift. Rounding spoils the right angles between the q, which costs extra steps."""
    bits = M.bits
    basis = PackedRows(size, 3 * bits)
    q = [0] * size
    b = M.packed.combination([0] * size + [1 << bits])[:size]
    u = [entry >> bits for entry in b]
    length = _length(u)
    systems = [Tridiagonal(shift, length, bits) for shift in shifts]
    waiting = systems
    while waiting and length and len(basis.rows) < MOST_PASSES * size:
        previous = q
        q = [(entry << bits) // length for entry in u]
        basis.append(q)
        Mq = M.packed.combination(q)
        diagonal = dot(q, Mq) >> 2 * bits
        u = [(m - diagonal * new - length * old) >> bits for m, new, old in zip(Mq, q, previous)]
        length = _length(u)
        for system in waiting:
            system.add_row(diagonal, length)
        waiting = [system for system in waiting if abs(system.right) > system.shift >> accuracy]
    return [[entry >> bits for entry in basis.combination(each.solve())] for each in systems]


class Tridiagonal:
    """One shift's equations in Lanczos's basis, over 2^bits. Rows are eliminated as they come.

    `right` is the right side of the next row. Its size is the length of the residual so far.
    """

    def __init__(self, shift: int, right: int, bits: int) -> None:
        self.shift = shift
        self.right = right
        self.bits = bits
        self.taken = 0  # from the next diagonal entry, by the elimination
        self.rows: list[tuple[int, int]] = []  # the right side and the off-diagonal, over the pivot

    def add_row(self, diagonal: int, off_diagonal: int) -> None:
        bits = self.bits
        pivot = diagonal + self.shift - self.taken
        value = (self.right << bits) // pivot
        ratio = (off_diagonal << bits) // pivot
        self.rows.append((value, ratio))
        self.taken = (off_diagonal * ratio) >> bits
        self.right = -((off_diagonal * value) >> bits)

    def solve(self) -> Integers:
        """The weight of each q, by substitution back up."""
        weights = []
        weight = 0
        for value, ratio in reversed(self.rows):
            weight = value - ((ratio * weight) >> self.bits)
            weights.append(weight)
        return weights[::-1]


def _length(vector: Integers) -> int:
    return sqrt(Ratio(dot(vector, vector))).floor()
