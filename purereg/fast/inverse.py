"""Replaces exact elimination, for many columns, by a rough inverse R and a proof of how rough.

Exact elimination works on ever longer integers. Here Gauss-Jordan runs in fixed point instead, on
E, which is XᵀX scaled by powers of two to a diagonal near 1. Then ρ ≥ ‖I − ER‖ is computed exactly.

If ρ < 1, then E is not singular, ‖E⁻¹‖ ≤ ‖R‖/(1 − ρ), and every vᵀRv is within a share ρ of vᵀE⁻¹v.
None of that depends on how R was made. A singular matrix is refused only with a combination of
columns that is shown to cancel in exact arithmetic. Norms are the largest sum of sizes along a row.
"""

from ..errors import singular
from ..matrix.algebra import symmetric
from ..runtime import TYPE_CHECKING, IntegerMatrix, Integers, bit_length
from .products import PackedRows, count_nonzero, dot, is_sparse, length_of

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Optional

    Report = Optional[Callable[[str, int, int], object]]  # is told of a task, and how far it is

FIRST_BITS = 59  # two of CPython's 30-bit digits


class RoughInverse:
    """E is A with entry (i, j) divided by 2^(scales[i] + scales[j]). R is `rows` over 2^bits.

    It is proved that ρ < 2^−accuracy. If the elimination met a pivot too small to trust, `rows` is
    empty, and `suspect` is a combination of E's first columns that nearly cancels, over 2^bits.
    """

    def __init__(self, A: IntegerMatrix, bits: int, report: "Report" = None) -> None:
        self.A = A
        self.bits = bits
        self.scales = [(bit_length(row[i]) + 1) // 2 for i, row in enumerate(A)]
        E = []
        for row, own in zip(A, self.scales):
            E.append([(a << bits) >> (own + s) if a else 0 for a, s in zip(row, self.scales)])
        self.rows, self.suspect = invert_sparse_first(E, bits, report)
        self.norm = norm_of(self.rows)
        self.accuracy = proved_accuracy(self.rows, self.norm, E, bits) if self.rows else 0

    def refuse_if_singular(self) -> None:
        """Test the suspect exactly: as the simplest fractions near it, and as it stands."""
        if not self.suspect:
            return
        for weights in (simplest_proportions(self.suspect, self.bits), self.suspect):
            v = self.unscaled(weights)
            if dot(v, [dot(row, v) for row in self.A[: len(v)]]) <= 0:
                raise singular(v)

    def unscaled(self, weights: Integers) -> Integers:
        """A combination of E's columns as one of A's, times a power of two."""
        top = max(self.scales)
        return [weight << (top - scale) for weight, scale in zip(weights, self.scales)]


def proved_accuracy(R: IntegerMatrix, norm: int, E: IntegerMatrix, bits: int) -> int:
    """An a with ‖I − ER‖ < 2^−a. R, which is symmetric, its norm and E are over 2^bits.

    E was rounded down, which moves the sum along a row of ER by at most size·‖R‖.
    """
    size = len(E)
    packed = PackedRows(size, bit_length(norm) + max(map(length_of, E)), R)
    worst = 0
    for i, row in enumerate(E):
        product = packed.combination(row)
        product[i] -= 1 << 2 * bits
        worst = max(worst, sum(map(abs, product)))
    return 2 * bits - bit_length(worst + size * norm)


def norm_of(A: IntegerMatrix) -> int:
    return max([sum(map(abs, row)) for row in A] + [0])


def invert_sparse_first(
    E: IntegerMatrix, bits: int, report: "Report" = None
) -> tuple[IntegerMatrix, Integers]:
    """As `invert`, but the columns with most zeros go first.

    Eliminating a full column, such as the intercept's, would fill in the zeros of all the others.
    """
    size = len(E)
    counts = {j: count_nonzero(row) for j, row in enumerate(E) if is_sparse(row)}
    if not counts:
        return invert(E, bits, report)
    order = sorted(range(size), key=lambda j: (counts.get(j, size), j))
    places = sorted(range(size), key=lambda k: order[k])  # where each column has gone
    R, suspect = invert(_reordered(E, order), bits, report)
    if not suspect:
        return _reordered(R, places), []
    # A suspect must end at the first dependent column in E's own order. One of sparse columns
    # alone does, if the columns before its last are sound.
    if len(suspect) <= len(counts):
        last = max([j for j, weight in zip(order, suspect) if weight])
        leading = [row[:last] for row in E[:last]]
        if not invert(_reordered(leading, [j for j in order if j < last]), bits)[1]:
            return [], [suspect[k] if k < len(suspect) else 0 for k in places[: last + 1]]
    return invert(E, bits, report)


def invert(E: IntegerMatrix, bits: int, report: "Report" = None) -> tuple[IntegerMatrix, Integers]:
    """A rough E⁻¹ and [], or else [] and a combination of the first columns that nearly cancels.

    This is Gauss-Jordan, where a column gets all its row operations at once, when its turn comes.
    Above its pivot p, column k then says how the earlier columns best imitate it. With −1 in the
    pivot's place, that is a combination u with uᵀEu = p. And E⁻¹ is the sum of all uuᵀ/p.
    """
    size = len(E)
    most = bits * 2 // 3  # an inverse with entries past 2^most would keep too few digits
    room = 2 * bits + most + bit_length(size)
    operations = PackedRows(size, room)
    terms = PackedRows(size, room)
    columns: IntegerMatrix = []
    for k, row in enumerate(E):
        taken = operations.combination([column[k] for column in columns])
        column = [entry - (part >> bits) if part else entry for entry, part in zip(row, taken)]
        pivot = column[k]
        column[k] = -1 << bits
        # This keeps every slot in bounds. Entries below the pivot are under 1 for any real XᵀX.
        if pivot << (bits + most) <= dot(column, column):
            return [], [-entry for entry in column[: k + 1]]
        ratios = [(entry << bits) // pivot if entry else 0 for entry in column]
        terms.append(ratios[: k + 1] + [0] * (size - k - 1))
        ratios[k] += 1 << bits  # taking 1 − 1/p of the pivot row from itself divides it by p
        operations.append(ratios)
        columns.append(column)
        if report:
            report("solving", k, size)
    triangle = []
    for i in range(size):
        row = terms.combination([0] * i + [u[i] for u in columns[i:]])
        triangle.append([entry >> bits for entry in row[: i + 1]])
    return symmetric(triangle), []


def precisions(A: IntegerMatrix, bits: int = FIRST_BITS) -> Integers:
    """The bits to try, each twice the last. Past them, exact elimination is the surer way."""
    most = 2 * max([bit_length(row[i]) for i, row in enumerate(A)]) + 512
    return [bits << doubling for doubling in range(bit_length(most // bits) + 1)]


def simplest_proportions(weights: Integers, bits: int) -> Integers:
    """Short whole numbers in about these proportions. Euclid's algorithm finds each denominator."""
    one = 1 << bits
    noise = 1 << (bits * 3 // 5)
    too_long = 1 << (bits // 3)
    multiple = 1
    for weight in weights:
        larger = one
        smaller = weight * multiple % one
        before = 0
        denominator = 1
        while smaller >= noise and multiple < too_long:
            quotient = larger // smaller
            larger, smaller = smaller, larger - quotient * smaller
            before, denominator = denominator, before + quotient * denominator
        multiple *= denominator
    return [(weight * multiple + one // 2) >> bits for weight in weights]


def _reordered(A: IntegerMatrix, order: Integers) -> IntegerMatrix:
    return [[row[j] for j in order] for row in [A[i] for i in order]]
