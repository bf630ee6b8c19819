"""Replaces the exact sums of some rows by short fixed-point ones, from which test errors come.

Test errors only rank the penalties, so they need ten digits, not a proved last bit. Let T hold the
mean products of the test rows' columns and y. Coefficients w have the mean squared error vᵀTv,
where v = (w, −1). If w is off by a distance d, the root of that error is off by at most
d·√(trace T). An error is given only if this, and the rounding here, are below 1e-10 of it.
"""

from purereg.exact import Ratio
from purereg.fast.products import PackedRows, dot, length_of, symmetric
from purereg.irrational import sqrt
from purereg.runtime import Any, Integers, bit_length

TOLERANCE_BITS = 35  # two shares of 2⁻³⁵, one of them doubled by squaring, are below 1e-10
SCALE_BITS = 120  # the scales are square roots, and are right to more bits than this


class Standardised:
    """The mean products of some columns, with y last, as integers over 2^bits.

    Column j is centred on centres[j]/total, and divided by the root of squares[j]. Wide data stays
    as its rows Z, since Zᵀ(Zv) is then less work than a table of products.
    """

    def __init__(self, moments: Any, train: Any, squares: dict[int, Ratio], bits: int) -> None:
        total = train.moments.entry(0, 0)
        columns = sorted(squares)[1:] + [-1]
        centres = [train.moments.entry(0, j) * train.intercept for j in columns]
        self.bits, self.y_square, self.design = bits, squares[-1], getattr(moments, "design", None)
        self.limit = bits + bits // 5  # the slots have room for any v with Σ|vⱼ| < 2^limit
        if self.design:
            self.weights = self.design.weighted(self.design.columns[0])
            columns_of_Z = []
            for j, centre in zip(columns, centres):
                unit = self.design.units[j]
                factor, places = _inverse_root(squares[j] * (total * unit) ** 2, bits)
                step, start = total * factor, centre * unit * factor
                columns_of_Z.append([x * step - start >> places for x in self.design.columns[j]])
            matrix = list(zip(*columns_of_Z))
            self.trace = dot(self.weights, map(dot, matrix, matrix)) // sum(self.weights) >> bits
        else:
            sums = moments.table()
            count = sums[0][0]
            roots = [_inverse_root(squares[j] * (count * total**2), bits // 2) for j in columns]
            parts = list(zip(columns, centres, roots))
            triangle = []
            for i, c, (f, own) in parts:
                row, excess = sums[i], total * sums[0][i] - c * count
                triangle.append(
                    [
                        (total * (total * row[j] - c * sums[0][j]) - d * excess) * f * g
                        >> own + other
                        for j, d, (g, other) in parts[: len(triangle) + 1]
                    ]
                )
            matrix = symmetric(triangle)
            self.trace = sum([row[-1] for row in triangle])
        excess = max(max(map(length_of, matrix)) - bits, 0)
        room = bits + 2 * excess + self.limit + 1
        self.packed = PackedRows(len(columns), room, matrix)
        if self.design:
            self.transposed = PackedRows(len(matrix), room, columns_of_Z)
        # An entry of `times(v)` is off by less than noise·Σ|vⱼ| units in the last place. Each row
        # adds one rounding, and the matrix and the products add four, times the largest entry.
        self.noise = len(matrix) + 4 << excess

    def times(self, v: Integers) -> Integers:
        """The matrix of mean products times v."""
        if self.design:
            total = sum(self.weights) << self.bits
            v = [w * z // total for w, z in zip(self.weights, self.transposed.combination(v))]
        return [entry >> self.bits for entry in self.packed.combination(v)]

    def test_error(self, v: Integers, distance: int) -> "Ratio | None":
        """The mean squared error of coefficients that are within `distance` of those in v."""
        norm = sum(map(abs, v))
        if norm >> self.limit:
            return None
        error = dot(v, self.times(v))  # over 4^bits
        rounding = self.noise * norm * norm >> self.bits
        moved = (distance + (norm >> SCALE_BITS)) ** 2 * (self.trace + self.noise) >> self.bits
        if error <= max(rounding << TOLERANCE_BITS, moved << 2 * TOLERANCE_BITS):
            return None
        return self.y_square * Ratio(error, 1 << 2 * self.bits)


def _inverse_root(square: Ratio, bits: int) -> tuple[int, int]:
    """2^bits/√square, as an integer and the places to shift it down by."""
    root = sqrt(Ratio(square.denominator << 2 * bits, square.numerator))
    return root.numerator, bit_length(root.denominator) - 1
