"""Replaces the exact sums of some rows by short fixed-point ones, from which test errors come.

Test errors only rank the penalties, so they need ten digits, not a proved last bit. Let T hold the
mean products of the test rows' columns and y. Coefficients w have the mean squared error vᵀTv,
where v = (w, −1). If w is off by a distance d, the root of that error is off by at most
d·√(trace T). An error is given only if this, and the rounding here, are below 1e-10 of it.
"""

from ..exact import Ratio, over_one_denominator
from ..matrix.algebra import symmetric
from ..methods.irrational import sqrt
from ..runtime import TYPE_CHECKING, Integers, bit_length
from .products import PackedRows, dot

if TYPE_CHECKING:
    from collections.abc import Callable

    # entry(i, j) is Σ weight·zᵢ·zⱼ over some rows, times a number that makes every entry whole.
    # Column 0 is the constant 1, and column Y is y.
    Entry = Callable[[int, int], int]
else:
    Entry = object

Y = -1
TOLERANCE_BITS = 35  # two shares of 2⁻³⁵, one of them doubled by squaring, are below 1e-10
SCALE_BITS = 120  # the scales are square roots, and are right to more bits than this


def centres_of(entry: Entry, columns: Integers, intercept: bool) -> list[Ratio]:
    """What a fit takes from each column: its mean, or nothing if there is no intercept."""
    total = entry(0, 0)
    return [Ratio(entry(0, j) if intercept else 0, total) for j in columns]


class Standardised:
    """The mean products of some columns, with y last, as integers over 2^bits.

    Each column has its centre taken away, and is divided by the root of its squared scale.
    Each entry is rounded down, which moves an entry of its product with v by less than Σ|vⱼ|.
    """

    def __init__(
        self,
        entry: Entry,
        columns: Integers,
        centres: list[Ratio],
        squared_scales: list[Ratio],
        bits: int,
    ) -> None:
        self.bits = bits
        self.y_squared_scale = squared_scales[-1]
        count = entry(0, 0)
        numerators, unit = over_one_denominator(centres)
        square = unit * unit
        earlier = []
        triangle = []
        for i, c, squared_scale in zip(columns, numerators, squared_scales):
            root = sqrt(Ratio(1 << bits, count * square) / squared_scale)
            factor = root.numerator
            places = bit_length(root.denominator) - 1
            total = unit * entry(0, i)
            earlier.append((i, c, total - c * count, factor, places))
            # Σ(unit·a − c)(unit·b − d) = unit²·Σab − d·Σ(unit·a) − c·Σ(unit·b − d)
            row = []
            for j, d, centred_total, other_factor, other_places in earlier:
                product = square * entry(i, j) - d * total - c * centred_total
                row.append((product * factor * other_factor) >> (places + other_places))
            triangle.append(row)
        self.trace = sum([row[-1] + 1 for row in triangle])  # no entry is larger
        self.limit = bits + bits // 5  # the slots have room for any v with Σ|vⱼ| < 2^limit
        room = bit_length(self.trace) + self.limit
        self.packed = PackedRows(len(columns), room, symmetric(triangle))

    def test_error(self, v: Integers, distance: int) -> "Ratio | None":
        """The mean squared error of coefficients that are within `distance` of those in v."""
        norm = sum(map(abs, v))
        if norm >> self.limit:
            return None
        error = dot(v, self.packed.combination(v))  # over 8^bits
        from_rounding = norm * norm
        from_distance = (distance + (norm >> SCALE_BITS)) ** 2 * self.trace  # squared, as v is
        if error <= max(from_rounding << TOLERANCE_BITS, from_distance << 2 * TOLERANCE_BITS):
            return None
        return self.y_squared_scale * Ratio(error, 1 << 3 * self.bits)
