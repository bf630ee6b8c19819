"""The speed path for many columns: solve roughly, then correct with exact residuals.

Exact elimination works on ever longer integers. Here the one cubic step, a Cholesky factorisation
A ≈ LLᵀ, is done in fixed point. The answer is still proved: the residual b − Ax is exact, and the
error of x is at most the residual divided by the least eigenvalue of A.
"""

from purereg.errors import SingularMatrixError, singular
from purereg.exact import shifted, to_float
from purereg.matrix import dot, gauss_jordan, quadratic_form
from purereg.packing import gram, symmetric
from purereg.progress import report
from purereg.runtime import (
    FLOAT_BITS,
    MAX_EXPONENT,
    IntegerMatrix,
    Integers,
    bit_length,
    gcd,
    isqrt,
    mul,
)

FIRST_BITS = 119  # four of CPython's 30-bit digits
LONG_WORK = 100  # columns from which progress is worth showing
SMALL_GROUP = 1 << 17  # columns² × bits that exact elimination still handles quickly


class Factor:
    """LLᵀ ≈ E − σI in fixed point, where E is A scaled by powers of two to a diagonal near 1.

    Rounding moves each entry of LLᵀ by less than 3·2^-bits. So with σ = 6·size·2^-bits, finishing
    with positive pivots proves that the least eigenvalue of E exceeds σ/2. If the pivots do not
    stay positive, either A is singular, which raises, or more bits are needed, and are taken.
    """

    def __init__(self, A: IntegerMatrix, bits: int = FIRST_BITS) -> None:
        self.A = A
        self.scales = [(bit_length(row[i]) + 1) // 2 for i, row in enumerate(A)]
        self.bits = bits
        while not self._factorise():
            self._refuse_if_singular()
            self.bits *= 2

    def _factorise(self) -> bool:
        places, sigma = 2 * self.bits, 6 * len(self.A) << self.bits
        self.lower: IntegerMatrix = []
        self.pivots: Integers = []
        for i, (row, own) in enumerate(zip(self.A, self.scales)):
            scaled = [a << places >> own + scale for a, scale in zip(row[: i + 1], self.scales)]
            self.last = self.forward(scaled)
            pivot = scaled[i] - sigma - dot(self.last, self.last)
            if pivot <= 0:
                break
            if i >= LONG_WORK:
                report("solving", i, len(self.A))
            self.lower.append(self.last)
            self.pivots.append(isqrt(pivot))
        done = len(self.lower)
        self.upper = [[row[j] for row in self.lower[j + 1 :][::-1]] for j in range(done)][::-1]
        return done == len(self.A)

    def forward(self, b: Integers) -> Integers:
        """L⁻¹b."""
        return _substitute(self.lower, self.pivots, b)

    def _backward(self, b: Integers) -> Integers:
        """L⁻ᵀb, which is the same walk from the other end."""
        return _substitute(self.upper, self.pivots[::-1], [v << self.bits for v in b[::-1]])[::-1]

    def _refuse_if_singular(self) -> None:
        """Test, exactly, the combination of columns that made the last pivot fail."""
        weights = [-weight for weight in self._backward(self.last)] + [1 << self.bits]
        top = max(self.scales)
        combination = [weight << top - scale for weight, scale in zip(weights, self.scales)]
        negligible = max(map(abs, weights)) >> self.bits // 2
        group = [j for j, weight in enumerate(weights) if abs(weight) > negligible]
        if len(group) ** 2 * sum([self.scales[j] for j in group]) <= SMALL_GROUP:
            try:
                gauss_jordan([[self.A[i][j] for j in group] for i in group], definite=True)
            except SingularMatrixError as error:
                exact = dict(zip(group, error.combination))
                raise singular([exact.get(j, 0) for j in range(max(exact) + 1)]) from None
        # A large group that cancels exactly has no witness in fixed point. Once it cancels to
        # twice the length of the entries and 256 bits more, it is taken to.
        if quadratic_form(self.A, combination) <= 0 or self.bits > 4 * top + 256:
            raise singular(combination)

    def rough(self, b: Integers) -> Integers:
        """About E⁻¹b."""
        return self._backward(self.forward([v << self.bits for v in b]))


def _substitute(triangle: IntegerMatrix, pivots: Integers, b: Integers) -> Integers:
    x: Integers = []
    for row, pivot, value in zip(triangle, pivots, b):
        x.append((value - sum(map(mul, row, x))) // pivot)
    return x


def refine(factor: Factor, b: Integers, accuracy: int) -> tuple[Integers, int]:
    """x with Ax = b, as numerators over a denominator, each rounding as the exact one does.

    Beyond that, the error in the scaled problem is below 2^-accuracy of the scaled b.
    """
    A, scales = factor.A, factor.scales
    top = max(scales)
    while True:
        # Throughout, residual = b·2^places − Ax exactly.
        x, residual, places = [0] * len(b), b, 0
        start = size = _scaled_size(residual, scales)
        for _ in range(factor.bits // 8):
            grow = max(top + factor.bits - size, 0)  # so that the correction is whole
            places += grow
            scaled = [shifted(r, grow - top - s) for r, s in zip(residual, scales)]
            correction = [c << top - s for c, s in zip(factor.rough(scaled), scales)]
            x = [(old << grow) + new for old, new in zip(x, correction)]
            residual = [(r << grow) - dot(row, correction) for r, row in zip(residual, A)]
            if not any(residual):
                return x, 1 << places
            # ‖error‖ ≤ ‖residual‖/(σ/2) ≤ size·max|residual|·2^bits/(3·size)
            size = _scaled_size(residual, scales)
            error = size + factor.bits
            if error - places <= start - accuracy:
                margins = [1 << max(error - s, 0) for s in scales]
                if is_settled(x, margins, places) or _only_ties_remain(A, margins, places):
                    return list(map(tidy, x, margins)), 1 << places
        factor = Factor(A, 2 * factor.bits)


def inverse(A: IntegerMatrix) -> tuple[IntegerMatrix, int]:
    """A⁻¹ as numerators over a denominator. Every vᵀA⁻¹v is right to about 64 bits."""
    factor = Factor(A)
    while True:
        # (LLᵀ)⁻¹ holds the dot products of the columns of L⁻¹.
        one, size = 1 << 2 * factor.bits, len(A)
        columns = [factor.forward([one * (i == j) for j in range(size)]) for i in range(size)]
        lengths = [bit_length(max(map(abs, column))) for column in columns]
        rows = symmetric(gram(columns, lengths, None))
        # The factor is of E − σI, so the relative error is about σ·trace(E⁻¹).
        if 6 * size * sum(rows[i][i] for i in range(size)) << 64 < one << factor.bits:
            break
        factor = Factor(A, 2 * factor.bits)
    top = 2 * max(factor.scales)
    return [
        [entry << top - own - scale for entry, scale in zip(row, factor.scales)]
        for row, own in zip(rows, factor.scales)
    ], one << top


def _scaled_size(vector: Integers, scales: Integers) -> int:
    """An e with |vector[i]|/2^scales[i] < 2^e for every i."""
    return max([bit_length(v) - s for v, s in zip(vector, scales) if v] or [0])


def is_settled(x: Integers, margins: Integers, places: int) -> bool:
    """Whether all numbers within its margin of each x/2^places round to the same float."""
    one = 1 << places
    return all(to_float(v - m, one) == to_float(v + m, one) for v, m in zip(x, margins))


# An answer midway between two floats never settles. But with g = gcd(A), its denominator divides
# g·det(A/g) ≤ g·Π(Aᵢᵢ/g), which limits how near it can come to a midpoint without being one.
def _only_ties_remain(A: IntegerMatrix, margins: Integers, places: int) -> bool:
    spare = places - bit_length(max(margins)) - MAX_EXPONENT - FLOAT_BITS
    if spare < 0:
        return False
    common = 0
    for row in A:
        for entry in row:
            common = gcd(common, entry)
    return spare > bit_length(common) + sum(bit_length(row[i] // common) for i, row in enumerate(A))


def tidy(value: int, margin: int) -> int:
    """The zero, float or midpoint within the margin, if there is one; otherwise the value."""
    if abs(value) <= margin:
        return 0
    cut = max(bit_length(value) - FLOAT_BITS - 1, 1)
    short = (value + (1 << cut - 1)) >> cut << cut
    return short if abs(short - value) <= margin else value
