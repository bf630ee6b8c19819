"""Replaces many rows of one feature by a few that give any wide kernel the same sums.

A local line needs sums of the form Σ wᵢ·f(xᵢ), where f is the kernel times 1, d or d². On a block
of rows that is no wider than 4k, f equals the polynomial through its values at 34 Chebyshev points
zⱼ, to within 5e-18 (in units of k). With Lagrange's polynomials ℓⱼ,

    Σᵢ wᵢ·f(xᵢ) = Σᵢ wᵢ·Σⱼ ℓⱼ(xᵢ)·f(zⱼ) = Σⱼ Wⱼ·f(zⱼ),        where Wⱼ = Σᵢ wᵢ·ℓⱼ(xᵢ).

So 34 rows at the zⱼ, with the weights Wⱼ, stand in for the block, whatever the query and the
bandwidth. A block's stand-ins are made from those of its two halves, and are kept. A query then
sums a few hundred rows, however many there are.
"""

from bisect import bisect_left, bisect_right
from math import acos, cos, fsum, pi

from ..runtime import TYPE_CHECKING, Floats, mul

if TYPE_CHECKING:
    Row = tuple[float, float, float]  # x, w and w·y
else:
    Row = object

POINTS = 34
WIDEST = 4  # in bandwidths
FEWEST_ROWS = 3 * POINTS  # a smaller block would not repay its stand-ins
# The Chebyshev polynomial Tₘ at point j. Whole turns are taken out, to keep every digit.
CHEBYSHEV = [
    [cos(m * (2 * j + 1) % (4 * POINTS) * pi / (2 * POINTS)) for m in range(POINTS)]
    for j in range(POINTS)
]


class Blocks:
    """The rows, which are sorted by their `keys`, halved again and again."""

    def __init__(self, keys: Floats, rows: list[Row]) -> None:
        self.keys = keys
        self.rows = rows
        self.stand_ins: dict[tuple[int, int], list[Row]] = {}  # by a block's start and stop

    def covering(self, start: int, stop: int, k: float) -> list[Row]:
        """Rows that stand for those from `start` up to `stop`, and maybe for some just outside."""
        rows = []
        blocks = [(0, len(self.rows))]
        while blocks:
            low, high = blocks.pop()
            if high <= start or stop <= low:
                continue
            if high - low < FEWEST_ROWS:
                rows += self.rows[max(low, start) : min(high, stop)]
            elif self.keys[high - 1] - self.keys[low] <= WIDEST * k:
                rows += self._stand_ins(low, high)
            else:
                middle = self._middle(low, high)
                blocks += [(middle, high), (low, middle)]
        return rows

    def _stand_ins(self, start: int, stop: int) -> list[Row]:
        if (start, stop) not in self.stand_ins:
            low = self.keys[start]
            high = self.keys[stop - 1]
            if stop - start < 2 * FEWEST_ROWS or low == high:
                rows = self.rows[start:stop]
            else:
                middle = self._middle(start, stop)
                rows = self._stand_ins(start, middle) + self._stand_ins(middle, stop)
            self.stand_ins[start, stop] = at_chebyshev_points(rows, low, high)
        return self.stand_ins[start, stop]

    def _middle(self, start: int, stop: int) -> int:
        """Where a block is halved. Rows with equal keys stay together."""
        key = self.keys[(start + stop) // 2]
        if key == self.keys[start]:
            return bisect_right(self.keys, key)
        return bisect_left(self.keys, key)


def at_chebyshev_points(rows: list[Row], low: float, high: float) -> list[Row]:
    """Stand-ins for rows between `low` and `high`, by ℓⱼ(x) = (1 + 2·Σₘ Tₘ(zⱼ)·Tₘ(x))/POINTS."""
    keys, weights, weighted_y = zip(*rows)
    if low == high:
        return [(low, fsum(weights), fsum(weighted_y))]
    width = high - low
    # With the block mapped onto [−1, 1], Tₘ(cos θ) = cos mθ.
    angles = [acos(max(-1.0, min(1.0, 2 * (x - low) / width - 1))) for x in keys]
    weight_moments = [fsum(weights)]
    y_moments = [fsum(weighted_y)]
    for m in range(1, POINTS):
        polynomial = [cos(m * angle) for angle in angles]
        weight_moments.append(2 * fsum(map(mul, polynomial, weights)))
        y_moments.append(2 * fsum(map(mul, polynomial, weighted_y)))
    return [
        (
            low + width * (1 + T[1]) / 2,
            fsum(map(mul, T, weight_moments)) / POINTS,
            fsum(map(mul, T, y_moments)) / POINTS,
        )
        for T in CHEBYSHEV
    ]
