"""Replaces exact elimination, for many columns, by a rough inverse R and a proof of how rough.

Exact elimination works on ever longer integers. Here Gauss-Jordan runs in fixed point instead, on
E, which is XᵀX scaled by powers of two to a diagonal near 1. Then ρ ≥ ‖I − RE‖ is computed exactly.

If ρ < 1, then E is not singular, ‖E⁻¹‖ ≤ ‖R‖/(1 − ρ), and every vᵀRv is within a share ρ of vᵀE⁻¹v.
None of that depends on how R was made. A singular matrix is refused only with a combination of
columns that is shown to cancel in exact arithmetic. Norms are the largest sum of sizes along a row.
"""

from purereg.errors import singular
from purereg.fast.products import Pack, length_of, symmetric
from purereg.progress import report
from purereg.runtime import IntegerMatrix, Integers, bit_length, mul

FIRST_BITS = 59  # two of CPython's 30-bit digits
LONG_WORK = 100  # columns from which progress is worth showing


class RoughInverse:
    """E is A with entry (i, j) divided by 2^(scales[i] + scales[j]). R is `rows` over 2^bits.

    It is proved that ρ < 2^−accuracy. If the elimination met a pivot too small to trust, `rows` is
    empty, and `suspect` is a combination of E's columns that nearly cancels, over 2^bits.
    """

    def __init__(self, A: IntegerMatrix, bits: int) -> None:
        self.A, self.bits = A, bits
        self.scales = scales = [(bit_length(row[i]) + 1) // 2 for i, row in enumerate(A)]
        self.rows: IntegerMatrix = []
        self.suspect: Integers = []
        self.norm = self.accuracy = 0
        lower = [
            [a << 2 * bits >> own + scale for a, scale in zip(row[: i + 1], scales)]
            for i, (row, own) in enumerate(zip(A, scales))
        ]
        self._eliminate(lower[:])
        if self.rows:
            self._prove(symmetric([[entry >> bits for entry in row] for row in lower]))

    def refuse_if_singular(self) -> None:
        """Test the suspect exactly: as the simplest fractions near it, and as it stands."""
        for weights in (_simplest(self.suspect, self.bits), self.suspect) if self.suspect else ():
            v = self.unscaled(weights)
            if sum([sum(map(mul, row, v)) * own for row, own in zip(self.A, v) if own]) <= 0:
                raise singular(v)

    def unscaled(self, weights: Integers) -> Integers:
        """A combination of E's columns as one of A's, times a power of two."""
        top = max(self.scales)
        return [weight << top - scale for weight, scale in zip(weights, self.scales)]

    def _eliminate(self, lower: IntegerMatrix) -> None:
        """Gauss-Jordan in place, on the lower half, over 2^(2·bits). It ends with −E⁻¹.

        The column that a pivot clears is not needed again, so it stores a column of the inverse.
        """
        bits, size = self.bits, len(lower)
        for k in range(size):
            column = lower[k][:k] + [row[k] for row in lower[k:]]
            pivot = column[k]
            if pivot >> bits + bits // 3 <= 0:
                self.suspect = [-entry >> bits for entry in column[:k]] + [1 << bits]
                return
            ratios = [(entry << bits) // pivot for entry in column]
            for i, entry in enumerate(column):
                factor = entry >> bits
                lower[i] = [a - factor * b for a, b in zip(lower[i], ratios)]
                if i > k:
                    lower[i][k] = ratios[i] << bits
            lower[k] = [ratio << bits for ratio in ratios[:k]] + [-(1 << 4 * bits) // pivot]
            if size >= LONG_WORK:
                report("solving", k, size)
        self.rows = symmetric([[-entry >> bits for entry in row] for row in lower])

    def _prove(self, E: IntegerMatrix) -> None:
        """E is given over 2^bits, rounded down. That moves a row of RE by at most size·‖R‖."""
        bits, size, pack = self.bits, len(E), Pack()
        self.norm = max([sum(map(abs, row)) for row in self.rows])
        for column in E:
            pack.append(column, bit_length(self.norm) + length_of(column))
        worst = 0
        for i, row in enumerate(self.rows):
            product = pack.unpack(sum(map(mul, row, pack.rows)))
            product[i] -= 1 << 2 * bits
            worst = max(worst, sum(map(abs, product)))
        self.accuracy = 2 * bits - bit_length(worst + size * self.norm)


def attempts(A: IntegerMatrix, bits: int = FIRST_BITS) -> "list[int]":
    """The precisions to try. Past the last, exact elimination is the surer way."""
    most = 2 * max([bit_length(row[i]) for i, row in enumerate(A)]) + 512
    return [bits << doubling for doubling in range(bit_length(most // bits) + 1)]


def _simplest(weights: Integers, bits: int) -> Integers:
    """Short whole numbers in about these proportions. Euclid's algorithm finds each denominator."""
    one, multiple = 1 << bits, 1
    for weight in weights:
        larger, smaller, before, denominator = one, weight * multiple % one, 0, 1
        while smaller >> bits * 3 // 5 and not multiple >> bits // 3:
            quotient = larger // smaller
            larger, smaller = smaller, larger - quotient * smaller
            before, denominator = denominator, before + quotient * denominator
        multiple *= denominator
    return [weight * multiple + one // 2 >> bits for weight in weights]
