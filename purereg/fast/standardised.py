"""Replaces the exact sums of some rows by short fixed-point ones, from which test errors come.

Test errors only rank the penalties, so they need ten digits, not a proved last bit. Let T hold the
mean products of the test rows' columns and y. Coefficients w have the mean squared error vᵀTv,
where v = (w, −1). If w is off by a distance d, the root of that error is off by at most
d·√(trace T). An error is given only if this, and the rounding here, are below 1e-10 of it.
"""

from ..exact import Ratio
from ..irrational import sqrt
from ..runtime import Any, Integers, bit_length
from .products import PackedRows, dot, symmetric

TOLERANCE_BITS = 35  # two shares of 2⁻³⁵, one of them doubled by squaring, are below 1e-10
SCALE_BITS = 120  # the scales are square roots, and are right to more bits than this


class Standardised:
    """The mean products of some columns, with y last, as integers over 2^bits.

    Column j is centred as the training `problem` is, and divided by the root of squares[j].
    Each entry is rounded down, which moves an entry of its product with v by less than Σ|vⱼ|.
    """

    def __init__(self, moments: Any, problem: Any, squares: dict[int, Ratio], bits: int) -> None:
        # A table of all the sums repays its cost only if a good share of the columns are wanted.
        entry = (moments.summed() if 2 * len(squares) > len(moments.terms) else moments).entry
        total = problem.moments.entry(0, 0)
        count = entry(0, 0)
        self.bits = bits
        self.y_square = squares[-1]
        square = total * total
        columns = []
        triangle = []
        for i in sorted(squares)[1:] + [-1]:
            centre = problem.moments.entry(0, i) * problem.intercept  # over `total`
            root = sqrt(Ratio(1 << bits, count * square) / squares[i])
            factor = root.numerator
            places = bit_length(root.denominator) - 1
            cross = total * entry(0, i)
            columns.append((i, cross - centre * count, centre, factor, places))
            # Σ(total·a − c)(total·b − d) = total²·Σab − total·d·Σa − c·Σ(total·b − d)
            products = [
                (square * entry(i, j) - cross * d - centre * rest) * factor * f >> places + other
                for j, rest, d, f, other in columns
            ]
            triangle.append(products)
        self.trace = sum([row[-1] + 1 for row in triangle])  # no entry is larger
        self.limit = bits + bits // 5  # the slots have room for any v with Σ|vⱼ| < 2^limit
        room = bit_length(self.trace) + self.limit
        self.packed = PackedRows(len(columns), room, symmetric(triangle))

    def test_error(self, v: Integers, distance: int) -> "Ratio | None":
        """The mean squared error of coefficients that are within `distance` of those in v."""
        norm = sum(map(abs, v))
        error = 0 if norm >> self.limit else dot(v, self.packed.combination(v))  # over 8^bits
        moved = (distance + (norm >> SCALE_BITS)) ** 2 * self.trace
        if error <= max(norm * norm << TOLERANCE_BITS, moved << 2 * TOLERANCE_BITS):
            return None
        return self.y_square * Ratio(error, 1 << 3 * self.bits)
