"""Replaces `methods.ridge.solve_ridge` where there are more columns than rows.

With Z and y centred, row weights W and penalties P = α·diag(s²),

    (ZᵀWZ + P)⁻¹ZᵀWy  =  P⁻¹Zᵀ(ZP⁻¹Zᵀ + W⁻¹)⁻¹y,

and the right side solves for one unknown per row. Exact values of P⁻¹ would need a denominator
thousands of digits long, so they are cut short. The result is then put into the left side's
equations, whose exact residual bounds its error. It is used only if that settles its rounding.

A split's test errors need no coefficients. The test rows' predictions are linear in the unknowns of
the right side, whose equations have the form of ridge's, so `ridge_errors` serves every penalty.
"""

from ..exact import Ratio, over_one_denominator
from ..matrix.algebra import symmetric
from ..methods.irrational import leading_bits
from ..runtime import IntegerMatrix, Integers, bit_length, mul
from .products import dot, lower_products
from .refinement import settled
from .ridge_errors import ridge_errors
from .solving import solve_ridge
from .standardised import Entry

PRECISIONS = (128, 512, 2048)  # the last one settles even a coefficient of exactly zero
LEAST_ERROR = Ratio(1, 1 << 128)  # of yᵀy; a smaller test error could feel the cut in P⁻¹


class WideRidge:
    """Ridge on the columns[j]/units[j], of which the last is y, for any α.

    Row i has the weight weights[i]/weight_unit. Every column but y gets a slope, with the penalty
    α·squared_scales[j]. Inside, column j is centred and multiplied by units[j]·Σweights.
    """

    def __init__(
        self,
        columns: IntegerMatrix,
        units: Integers,
        weights: Integers,
        weight_unit: int,
        intercept: bool,
        squared_scales: list[Ratio],
    ) -> None:
        total = sum(weights)
        self.weights = weights
        self.factors = [unit * total for unit in units]
        self.centres = [dot(weights, column) if intercept else 0 for column in columns]
        self.columns = []
        for column, centre in zip(columns, self.centres):
            self.columns.append([total * value - centre for value in column])
        self.y = self.columns.pop()
        self.rows = [list(row) for row in zip(*self.columns)]
        self.penalties = []  # P/α
        for square, factor in zip(squared_scales, self.factors):
            self.penalties.append(square * (factor * factor * weight_unit))
        self.kernels: dict[int, tuple[Integers, int, IntegerMatrix]] = {}

    def solve(self, alpha: Ratio) -> "list[Ratio] | None":
        """The intercept (or 0) and the slopes, or None if their rounding is too close to call."""
        for bits in PRECISIONS:
            v, denominator = self.estimate(alpha, bits)
            coefficients = self.proved(v, denominator, alpha, bits)
            if coefficients is not None:
                return coefficients
        return None

    def test_errors(
        self, alphas: list[Ratio], columns: IntegerMatrix, common: int, weights: Integers
    ) -> "list[Ratio | None]":
        """The mean squared error on other rows for each α, or None where it is in doubt.

        Their `columns` are like those of the training rows, but all over one `common` unit.
        """
        inverses, unit, kernel = self._kernel(PRECISIONS[0])
        yty = dot(self.y, self.y)
        largest = max(map(max, kernel)) or 1  # the unknowns are taken times this, to be like y
        y = [value * largest for value in self.y]
        train = _entries(largest, kernel + [y + [yty * largest]])

        tested = []
        for row in zip(*columns):
            z = [v * f - c * common for v, f, c in zip(row, self.factors, self.centres)]
            target = z.pop()
            z = list(map(mul, z, inverses))
            tested.append([dot(z, other) for other in self.rows] + [target * largest])
        products = lower_products([list(column) for column in zip(*tested)], weights)
        test = _entries(sum(weights) * (largest * common) ** 2, products)

        unknowns = list(range(1, len(kernel) + 1))
        scales = [Ratio(1, weight) for weight in self.weights]
        errors = ridge_errors(alphas, train, test, unknowns, False, scales, Ratio(largest, unit))
        least = LEAST_ERROR * yty
        return [e / self.factors[-1] ** 2 if e and e > least else None for e in errors]

    def estimate(self, alpha: Ratio, bits: int) -> tuple[Integers, int]:
        """The slopes to about so many bits, as numerators and their denominator."""
        inverses, unit, kernel = self._kernel(bits)
        ridges = [leading_bits(alpha * unit / weight, bits) for weight in self.weights]
        dual, denominator = over_one_denominator(solve_ridge(kernel, self.y, ridges, bits))
        v = [inverse * dot(column, dual) for inverse, column in zip(inverses, self.columns)]
        return v, denominator

    def proved(
        self, v: Integers, denominator: int, alpha: Ratio, bits: int
    ) -> "list[Ratio] | None":
        """The coefficients in the data's units, if the exact ones are shown to round alike."""
        margins = self.margins(v, denominator, alpha)
        intercept = self.centres[-1] * denominator - dot(self.centres, v)
        intercept_margin = dot(map(abs, self.centres), margins)
        values = [intercept] + list(map(mul, v, self.factors))
        margins = [intercept_margin] + list(map(mul, margins, self.factors))
        denominator *= self.factors[-1]
        return settled(values, margins, denominator, bit_length(denominator) + bits)

    def margins(self, v: Integers, denominator: int, alpha: Ratio) -> Integers:
        """With r = ZᵀW(y − Zv) − Pv, the error of vⱼ is at most √(Σrₖ²/Pₖ)/√Pⱼ."""
        errors = [y * denominator - dot(row, v) for y, row in zip(self.y, self.rows)]
        errors = list(map(mul, self.weights, errors))
        exponents = [p.exponent() + alpha.exponent() for p in self.penalties]  # Pⱼ ≥ 2^exponent
        sizes = []
        for column, p, value, exponent in zip(self.columns, self.penalties, v, exponents):
            below = p.denominator * alpha.denominator
            r = dot(column, errors) * below - p.numerator * alpha.numerator * value
            if r:  # rₖ²/Pₖ < 2^size, since the residual is r/below
                sizes.append(2 * (bit_length(r) - bit_length(below) + 1) - exponent)
        if not sizes:
            return [0] * len(v)
        size = max(sizes) + bit_length(len(v))  # of the sum
        return [1 << max((size - exponent + 1) // 2, 0) for exponent in exponents]

    def _kernel(self, bits: int) -> tuple[Integers, int, IntegerMatrix]:
        """αP⁻¹ as integers over a unit, and ZαP⁻¹Zᵀ. They serve every α."""
        if bits not in self.kernels:
            short = [leading_bits(Ratio(1) / penalty, bits) for penalty in self.penalties]
            inverses, unit = over_one_denominator(short)
            kernel = symmetric(lower_products(self.rows, inverses))
            self.kernels[bits] = (inverses, unit, kernel)
        return self.kernels[bits]


def _entries(count: int, lower: IntegerMatrix) -> Entry:
    """Sums with this lower triangle, after a column 0 of which only the `count` matters."""
    table = symmetric([[count]] + [[0] + row[: i + 1] for i, row in enumerate(lower)])
    return lambda i, j: table[i][j]
