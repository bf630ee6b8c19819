"""Replaces exact elimination, for many columns, by a rough inverse R and a proof of how rough.

Exact elimination works on ever longer integers. Here Gauss-Jordan runs in fixed point instead, on
E, which is XᵀX scaled by powers of two to a diagonal near 1. Then ρ ≥ ‖I − RE‖ is computed exactly.

If ρ < 1, then E is not singular, ‖E⁻¹‖ ≤ ‖R‖/(1 − ρ), and every vᵀRv is within a share ρ of vᵀE⁻¹v.
None of that depends on how R was made. A singular matrix is refused only with a combination of
columns that is shown to cancel in exact arithmetic. Norms are the largest sum of sizes along a row.
"""

from ..errors import singular
from ..progress import report
from ..runtime import IntegerMatrix, Integers, bit_length
from .products import PackedRows, dot, length_of, symmetric

FIRST_BITS = 59  # two of CPython's 30-bit digits
LONG_WORK = 100 * FIRST_BITS  # columns × bits from which progress is worth showing


class RoughInverse:
    """E is A with entry (i, j) divided by 2^(scales[i] + scales[j]). R is `rows` over 2^bits.

    It is proved that ρ < 2^−accuracy. If the elimination met a pivot too small to trust, `rows` is
    empty, and `suspect` is a combination of E's columns that nearly cancels, over 2^bits.
    """

    def __init__(self, A: IntegerMatrix, bits: int) -> None:
        self.A = A
        self.bits = bits
        self.scales = scales = [(bit_length(row[i]) + 1) // 2 for i, row in enumerate(A)]
        self.rows: IntegerMatrix = []
        self.suspect: Integers = []
        self.norm = self.accuracy = 0
        E = [
            [a << bits >> own + scale for a, scale in zip(row, scales)]
            for row, own in zip(A, scales)
        ]
        self._eliminate(E)
        if self.rows:
            self._prove(E)

    def refuse_if_singular(self) -> None:
        """Test the suspect exactly: as the simplest fractions near it, and as it stands."""
        for weights in (_simplest(self.suspect, self.bits), self.suspect) if self.suspect else ():
            v = self.unscaled(weights)
            if dot(v, [dot(row, v) for row in self.A[: len(v)]]) <= 0:
                raise singular(v)

    def unscaled(self, weights: Integers) -> Integers:
        """A combination of E's columns as one of A's, times a power of two."""
        top = max(self.scales)
        return [weight << top - scale for weight, scale in zip(weights, self.scales)]

    def _eliminate(self, E: IntegerMatrix) -> None:
        """Gauss-Jordan, where a column gets all its row operations at once, when its turn comes.

        Above its pivot p, column k then says how the earlier columns best imitate it. With −1 in
        the pivot's place, that is a combination u with uᵀEu = p. And E⁻¹ is the sum of all uuᵀ/p.
        """
        bits = self.bits
        size = len(E)
        most = bits * 2 // 3  # an inverse with entries past 2^most would keep too few digits
        room = 2 * bits + most + bit_length(size)
        operations = PackedRows(size, room)
        terms = PackedRows(size, room)
        columns: IntegerMatrix = []
        for k, row in enumerate(E):
            taken = operations.combination([column[k] for column in columns])
            column = [entry - (part >> bits) for entry, part in zip(row, taken)]
            pivot = column[k]
            column[k] = -1 << bits
            # This keeps every slot in bounds. Entries below the pivot are under 1 for any real XᵀX.
            if pivot << bits + most <= dot(column, column):
                self.suspect = [-entry for entry in column[: k + 1]]
                return
            ratios = [(entry << bits) // pivot for entry in column]
            terms.append(ratios[: k + 1] + [0] * (size - k - 1))
            ratios[k] += 1 << bits  # taking 1 − 1/p of the pivot row from itself divides it by p
            operations.append(ratios)
            columns.append(column)
            if size * bits >= LONG_WORK:
                report("solving", k, size)
        sums = [terms.combination([0] * i + [u[i] for u in columns[i:]]) for i in range(size)]
        self.rows = symmetric([[s >> bits for s in row[: i + 1]] for i, row in enumerate(sums)])

    def _prove(self, E: IntegerMatrix) -> None:
        """E is given over 2^bits, rounded down. That moves a row of RE by at most size·‖R‖."""
        bits = self.bits
        size = len(E)
        worst = 0
        self.norm = max([sum(map(abs, row)) for row in self.rows])
        packed = PackedRows(size, bit_length(self.norm) + max(map(length_of, E)), E)
        for i, row in enumerate(self.rows):
            product = packed.combination(row)
            product[i] -= 1 << 2 * bits
            worst = max(worst, sum(map(abs, product)))
        self.accuracy = 2 * bits - bit_length(worst + size * self.norm)


def attempts(A: IntegerMatrix, bits: int = FIRST_BITS) -> "list[int]":
    """The precisions to try. Past the last, exact elimination is the surer way."""
    most = 2 * max([bit_length(row[i]) for i, row in enumerate(A)]) + 512
    return [bits << doubling for doubling in range(bit_length(most // bits) + 1)]


def _simplest(weights: Integers, bits: int) -> Integers:
    """Short whole numbers in about these proportions. Euclid's algorithm finds each denominator."""
    one = 1 << bits
    multiple = 1
    for weight in weights:
        larger = one
        smaller = weight * multiple % one
        before = 0
        denominator = 1
        while smaller >> bits * 3 // 5 and not multiple >> bits // 3:
            quotient = larger // smaller
            larger, smaller = smaller, larger - quotient * smaller
            before, denominator = denominator, before + quotient * denominator
        multiple *= denominator
    return [weight * multiple + one // 2 >> bits for weight in weights]
