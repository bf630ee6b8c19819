"""Replaces `methods.ridge.solve_ridge` where there are more columns than rows.

With Z and y centred, row weights W and penalties P = α·diag(s²),

    (ZᵀWZ + P)⁻¹ZᵀWy  =  P⁻¹Zᵀ(ZP⁻¹Zᵀ + W⁻¹)⁻¹y,

and the right side solves for one unknown per row. Exact values of P⁻¹ would need a denominator
thousands of digits long, so they are cut short. The result is then put into the left side's
equations, whose exact residual bounds its error. It is used only if that settles its rounding.
"""

from ..algebra import add, diagonal
from ..exact import Ratio, over_one_denominator
from ..irrational import leading_bits
from ..runtime import Any, IntegerMatrix, Integers, bit_length, mul
from .products import dot, lower_products, symmetric
from .refinement import settled
from .solving import solve

PRECISIONS = (128, 512, 2048)  # the last one settles even a coefficient of exactly zero


class WideRidge:
    """Works in the design's integers: column j has been multiplied by units[j]·ΣW."""

    def __init__(self, design: Any, fitted: Integers, squared_scales: list[Ratio]) -> None:
        self.fitted = fitted
        self.weights = design.weighted(design.columns[0])
        self.total = total = sum(self.weights)
        self.terms = [j for j in fitted if j and any(design.columns[j])]
        self.units = []
        self.offsets = []
        self.columns = []
        for j in self.terms + [-1]:
            self.units.append(design.units[j])
            self.offsets.append(offset := dot(self.weights, design.columns[j]) * (fitted[0] == 0))
            self.columns.append([total * value - offset for value in design.columns[j]])
        self.y = self.columns.pop()
        self.rows = [list(row) for row in zip(*self.columns)]
        squares = dict(zip(fitted, squared_scales))
        common = total * total * design.weight_unit
        self.penalties = [squares[j] * (design.units[j] ** 2 * common) for j in self.terms]
        self.kernels: dict[int, tuple[Integers, int, IntegerMatrix]] = {}

    def solve(self, alpha: Ratio) -> "list[Ratio] | None":
        """The fitted columns' coefficients, or None if their rounding is too close to call."""
        for bits in PRECISIONS if self.terms else ():
            inverses, unit, kernel = self._kernel(bits)
            ridges = diagonal([leading_bits(alpha * unit / w, bits) for w in self.weights])
            a, below = over_one_denominator(solve(add(kernel, ridges), self.y, True, bits))
            v = [inverse * dot(column, a) for inverse, column in zip(inverses, self.columns)]
            if w := dict(zip([0] + self.terms, self._certified(v, below, alpha, bits))):
                return [w.get(j, Ratio(0)) for j in self.fitted]
        return None

    def _kernel(self, bits: int) -> tuple[Integers, int, IntegerMatrix]:
        """αP⁻¹ as integers over a unit, and ZαP⁻¹Zᵀ. They serve every α."""
        if bits not in self.kernels:
            short = [leading_bits(Ratio(1) / penalty, bits) for penalty in self.penalties]
            inverses, unit = over_one_denominator(short)
            self.kernels[bits] = inverses, unit, symmetric(lower_products(self.rows, inverses))
        return self.kernels[bits]

    def _certified(self, v: Integers, denominator: int, alpha: Ratio, bits: int) -> list[Ratio]:
        """With r = ZᵀW(y − Zv) − Pv, the error of vⱼ is at most √(Σrₖ²/Pₖ)/√Pⱼ."""
        rows = zip(self.weights, self.y, self.rows)
        errors = [weight * (y * denominator - dot(row, v)) for weight, y, row in rows]
        floors = [p.exponent() + alpha.exponent() for p in self.penalties]  # Pⱼ ≥ 2^floor
        sizes = []
        for column, p, value, floor in zip(self.columns, self.penalties, v, floors):
            below = p.denominator * alpha.denominator
            r = dot(column, errors) * below - p.numerator * alpha.numerator * value
            if r:  # rₖ²/Pₖ < 2^size, since the residual is r/below
                sizes.append(2 * (bit_length(r) - bit_length(below) + 1) - floor)
        norm = max(sizes) + bit_length(len(v)) if sizes else None
        margins = [0 if norm is None else 1 << max((norm - floor + 1) // 2, 0) for floor in floors]
        # Back to the data's units, with the intercept that centring took out.
        factors = [unit * self.total for unit in self.units]
        values = [self.offsets[-1] * denominator - dot(self.offsets, v)] + list(
            map(mul, v, factors)
        )
        margins = [dot(map(abs, self.offsets), margins)] + list(map(mul, margins, factors))
        denominator *= factors[-1]
        return settled(values, margins, denominator, bit_length(denominator) + bits, False)
