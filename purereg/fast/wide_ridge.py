"""Replaces `methods.ridge.solve_ridge` where there are far more columns than rows.

With Z and y centred, row weights W and penalties P = α·diag(s²),

    (ZᵀWZ + P)⁻¹ZᵀWy  =  P⁻¹Zᵀ(ZP⁻¹Zᵀ + W⁻¹)⁻¹y,

and the right side solves for one unknown per row. Exact values of P⁻¹ would need a denominator
thousands of digits long, so they are cut short. The result is then put into the left side's
equations, whose exact residual bounds its error. It is used only if that settles its rounding.
"""

from purereg.exact import Ratio, over_one_denominator, shifted
from purereg.fast.products import lower_products, symmetric
from purereg.fast.refinement import is_settled, snapped
from purereg.fast.solving import solve
from purereg.irrational import leading_bits
from purereg.runtime import Any, IntegerMatrix, Integers, bit_length, mul

PRECISIONS = (128, 512, 2048)  # the last one settles even a coefficient of exactly zero


class WideRidge:
    """Works in the design's integers: column j has been multiplied by units[j]·ΣW."""

    def __init__(self, design: Any, fitted: Integers, squared_scales: list[Ratio]) -> None:
        self.fitted = fitted
        self.weights = design.weighted(design.columns[0])
        self.total = total = sum(self.weights)
        self.terms = [j for j in fitted if j and any(design.columns[j])]
        self.units = [design.units[j] for j in self.terms + [-1]]
        self.offsets = [
            dot(self.weights, design.columns[j]) * (fitted[0] == 0) for j in self.terms + [-1]
        ]
        self.columns = [
            [total * value - offset for value in design.columns[j]]
            for j, offset in zip(self.terms + [-1], self.offsets)
        ]
        self.y = self.columns.pop()
        self.rows = [list(row) for row in zip(*self.columns)]
        squares = dict(zip(fitted, squared_scales))
        self.penalties = [
            squares[j] * (unit * unit * total * total * design.weight_unit)
            for j, unit in zip(self.terms, self.units)
        ]
        self.exponents = [penalty.exponent() for penalty in self.penalties]
        self.kernels: dict[int, tuple[Integers, int, IntegerMatrix]] = {}

    def solve(self, alpha: Ratio) -> "list[Ratio] | None":
        """The fitted columns' coefficients, or None if their rounding is too close to call."""
        for bits in PRECISIONS if self.terms else ():
            inverses, unit, kernel = self._kernel(bits)
            ridges, common = _leading_bits([alpha * unit / w for w in self.weights], bits)
            A = [[entry * common for entry in row] for row in kernel]
            for i, ridge in enumerate(ridges):
                A[i][i] += ridge
            a, below = over_one_denominator(solve(A, [y * common for y in self.y], True, bits))
            v = [inverse * dot(column, a) for inverse, column in zip(inverses, self.columns)]
            solution = self._certified(v, below, alpha, bits)
            if solution:
                return solution
        return None

    def _kernel(self, bits: int) -> tuple[Integers, int, IntegerMatrix]:
        """αP⁻¹ as integers over a unit, and ZαP⁻¹Zᵀ. They serve every α."""
        if bits not in self.kernels:
            inverses, unit = _leading_bits([Ratio(1) / p for p in self.penalties], bits)
            self.kernels[bits] = inverses, unit, symmetric(lower_products(self.rows, inverses))
        return self.kernels[bits]

    def _certified(
        self, v: Integers, denominator: int, alpha: Ratio, bits: int
    ) -> "list[Ratio] | None":
        """With r = ZᵀW(y − Zv) − Pv, the error of vⱼ is at most √(Σrₖ²/Pₖ)/√Pⱼ."""
        errors = [y * denominator - dot(row, v) for y, row in zip(self.y, self.rows)]
        errors = list(map(mul, self.weights, errors))
        floors = [exponent + alpha.exponent() for exponent in self.exponents]  # Pⱼ ≥ 2^floor
        sizes = []
        for column, p, value, floor in zip(self.columns, self.penalties, v, floors):
            below = p.denominator * alpha.denominator
            r = dot(column, errors) * below - p.numerator * alpha.numerator * value
            if r:  # rₖ²/Pₖ < 2^size, since the residual is r/below
                sizes.append(2 * (bit_length(r) - bit_length(below) + 1) - floor)
        norm = max(sizes) + bit_length(len(v)) if sizes else None
        margins = [0 if norm is None else 1 << max((norm - floor + 1) // 2, 0) for floor in floors]
        # Back to the data's units, with the intercept that centring took out.
        values = [self.offsets[-1] * denominator - dot(self.offsets, v)]
        values += [value * unit * self.total for value, unit in zip(v, self.units)]
        margins = [dot(map(abs, self.offsets), margins)] + [
            margin * unit * self.total for margin, unit in zip(margins, self.units)
        ]
        denominator *= self.units[-1] * self.total
        places = bit_length(denominator) + bits
        x = [shifted(value, places) // denominator for value in values]
        margins = [
            shifted(m, places) // denominator + bool(m or value) * 2
            for m, value in zip(margins, values)
        ]
        if not is_settled(x, margins, places):
            return None
        numerators = dict(zip([0] + self.terms, map(snapped, x, margins)))
        return [Ratio(numerators.get(j, 0), 1 << places) for j in self.fitted]


def dot(a: Any, b: Any) -> int:
    total: int = sum(map(mul, a, b))
    return total


def _leading_bits(values: list[Ratio], bits: int) -> tuple[Integers, int]:
    return over_one_denominator([leading_bits(value, bits) for value in values])
