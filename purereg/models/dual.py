"""Ridge with far more columns than rows, through the rows-by-rows form.

With Z and y centred, row weights W and penalties P = α·diag(s²),

    (ZᵀWZ + P)⁻¹ZᵀWy  =  P⁻¹Zᵀ(ZP⁻¹Zᵀ + W⁻¹)⁻¹y,

and the right side solves for one unknown per row. Exact values of P⁻¹ would need a denominator
thousands of digits long, so they are cut short, and the result is checked in the left side.
"""

from purereg.exact import Ratio, over_one_denominator, shifted
from purereg.matrix import dot
from purereg.models.fit import Fit
from purereg.normal import Solution, solve
from purereg.packing import gram, symmetric
from purereg.refinement import is_settled, tidy
from purereg.runtime import IntegerMatrix, Integers, bit_length, mul
from purereg.wide import RowMoments

PRECISIONS = (128, 512, 2048)  # the last one settles even a coefficient of exactly zero


class Dual:
    """Works in the design's integers: column j has been multiplied by units[j]·ΣW."""

    def __init__(self, fit: Fit) -> None:
        assert isinstance(fit.moments, RowMoments)
        self.fit, design = fit, fit.moments.design
        self.weights = design.weighted(design.columns[0])
        self.total = total = sum(self.weights)
        self.terms = [j for j in fit.slope_terms() if any(design.columns[j])]
        self.units = [design.units[j] for j in self.terms + [-1]]
        self.offsets = [
            dot(self.weights, design.columns[j]) * fit.intercept for j in self.terms + [-1]
        ]
        self.columns = [
            [total * value - offset for value in design.columns[j]]
            for j, offset in zip(self.terms + [-1], self.offsets)
        ]
        self.y = self.columns.pop()
        self.rows = [list(row) for row in zip(*self.columns)]
        self.penalties = [
            fit.squared_scale(j) * (unit * unit * total * total * design.weight_unit)
            for j, unit in zip(self.terms, self.units)
        ]
        self.exponents = [penalty.exponent() for penalty in self.penalties]
        self.kernels: dict[int, tuple[Integers, int, IntegerMatrix]] = {}

    def at(self, alpha: Ratio) -> "Solution | None":
        """The solution, or None if its rounding is too close to call."""
        for bits in PRECISIONS if self.terms else ():
            inverses, unit, kernel = self._kernel(bits)
            ridges, common = _leading_bits([alpha * unit / w for w in self.weights], bits)
            A = [[entry * common for entry in row] for row in kernel]
            for i, ridge in enumerate(ridges):
                A[i][i] += ridge
            a = solve(A, [[value * common for value in self.y]], bits)[0]
            v = [
                inverse * dot(column, a.numerators)
                for inverse, column in zip(inverses, self.columns)
            ]
            solution = self._certified(v, a.denominator, alpha, bits)
            if solution:
                return solution
        return None

    def _kernel(self, bits: int) -> tuple[Integers, int, IntegerMatrix]:
        """αP⁻¹ as integers over a unit, and ZαP⁻¹Zᵀ. They serve every α."""
        if bits not in self.kernels:
            inverses, unit = _leading_bits([Ratio(1) / p for p in self.penalties], bits)
            sizes = [bit_length(max(map(abs, row))) for row in self.rows]
            self.kernels[bits] = inverses, unit, symmetric(gram(self.rows, sizes, inverses))
        return self.kernels[bits]

    def _certified(
        self, v: Integers, denominator: int, alpha: Ratio, bits: int
    ) -> "Solution | None":
        """With r = ZᵀW(y − Zv) − Pv, the error of vⱼ is at most √(Σrₖ²/Pₖ)/√Pⱼ."""
        errors = [y * denominator - dot(row, v) for y, row in zip(self.y, self.rows)]
        errors = list(map(mul, self.weights, errors))
        floors = [exponent + alpha.exponent() for exponent in self.exponents]  # Pⱼ ≥ 2^floor
        sizes = []
        for column, p, value, floor in zip(self.columns, self.penalties, v, floors):
            below = p.denominator * alpha.denominator
            r = dot(column, errors) * below - p.numerator * alpha.numerator * value
            if r:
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
        solution = Solution(list(map(tidy, x, margins)), 1 << places)
        return solution.placed([0] + self.terms, self.fit.size)


def _leading_bits(values: list[Ratio], bits: int) -> tuple[Integers, int]:
    return over_one_denominator([value.truncated(bits).as_integer_ratio() for value in values])
