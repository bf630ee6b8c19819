"""The sums Σ w·zᵢ·zⱼ over rows z = (x₁, x₂, …, y) that arrive one at a time, and may fade.

They hold XᵀWX, XᵀWy and yᵀWy. A row with the weight w adds w·z·zᵀ to them. To forget is to multiply
every weight so far, and so every sum, by a factor of up to 1.

Adding is exact. But exact fading would make the integers longer with every call, so faded sums are
cut at a fixed place, far below the last digit of any row.
"""

from ..exact import least_common_multiple
from ..runtime import IntegerMatrix, Integers

GUARD_BITS = 384  # faded sums keep this many bits below the last digit of a row's products
TRUSTED_BITS = 256  # a faded sum of squares with fewer bits is too near the cut
FADED_PRECISION = 100  # the cut does a trusted sum less harm than rounding its column to this
SHARE_BITS = 200  # a share of a sum is given as an integer over 2^SHARE_BITS
MARGIN_BITS = 8  # how far above its limits a pivot stops fading


class RunningSums:
    """A value, which never changes. Sum (i, j) is triangle[i][j]/denominator, for j ≤ i.

    >>> RunningSums([[0], [0, 0]]).plus_row([1, 3], 1, 1).plus_row([2, 5], 1, 1).triangle
    [[5], [13, 34]]
    """

    def __init__(self, triangle: IntegerMatrix, denominator: int = 1, guard_bits: int = 0) -> None:
        self.triangle = triangle
        self.denominator = denominator
        self.guard_bits = guard_bits  # 0 until the sums have faded

    def plus_row(self, z: Integers, numerator: int, denominator: int) -> "RunningSums":
        """These sums plus w·z·zᵀ, where w = numerator/denominator."""
        common = least_common_multiple([self.denominator, denominator << self.guard_bits])
        scale = common // self.denominator
        w = numerator * (common // denominator)
        triangle = []
        for row, a in zip(self.triangle, z):
            wa = w * a
            triangle.append([entry * scale + wa * b for entry, b in zip(row, z)])
        return RunningSums(triangle, common, self.guard_bits)

    def faded(self, numerator: int, denominator: int, rounding: IntegerMatrix) -> "RunningSums":
        """These sums times numerator/denominator, but for what they would lose for good.

        `rounding` has, for each sum in XᵀWX, the share of it that rounding could account for.

        Elimination splits the sums into a part r·rᵀ/pivot for each column, where r holds what the
        columns before it leave unexplained. While an input holds steady, new rows add nothing to
        its part, which alone knows its slope. So that part stops fading just short of being lost
        in the rounding. Scaling a part changes no coefficient.
        """
        more_bits = max(GUARD_BITS - self.guard_bits, 0)
        sums = [[entry << more_bits for entry in row] for row in self.triangle]
        faded = [[entry * numerator // denominator for entry in row] for row in sums]
        make_up_for_cut(faded, [row[-1] for row in sums])
        certain = [
            [entry - (entry * share >> SHARE_BITS) for entry, share in zip(row, shares)]
            for row, shares in zip(sums, rounding)
        ]
        for k in range(len(certain)):
            pivot = sums[k][k]
            if certain[k][k] <= 0 or pivot < 1 << TRUSTED_BITS:
                continue  # the data does not determine this column, so there is nothing to keep
            limit = max(pivot - certain[k][k], 1 << TRUSTED_BITS)
            least = min(limit << MARGIN_BITS, 2 * pivot)  # it may follow a limit that grows
            shortfall = least - pivot * numerator // denominator
            if shortfall > 0:
                r = [0] * k + [row[k] for row in sums[k:]]
                add_square(faded, r, shortfall, pivot * pivot)
            eliminate(sums, k)
            eliminate(certain, k)
        return RunningSums(faded, self.denominator << more_bits, self.guard_bits + more_bits)


def eliminate(triangle: IntegerMatrix, k: int) -> None:
    """Take column k's part out of the sums of the later columns, in place."""
    pivot = triangle[k][k]
    for i in range(k + 1, len(triangle)):
        row = triangle[i]
        for j in range(k + 1, i + 1):
            row[j] -= row[k] * triangle[j][k] // pivot


def add_square(triangle: IntegerMatrix, r: Integers, numerator: int, denominator: int) -> None:
    """Add r·rᵀ·numerator/denominator to the sums, in place."""
    for i, row in enumerate(triangle):
        for j in range(i + 1):
            row[j] += r[i] * r[j] * numerator // denominator
    make_up_for_cut(triangle, r)


def make_up_for_cut(triangle: IntegerMatrix, cut_columns: Integers) -> None:
    """Raise the diagonal by more than a row of it lost, so that no sum of squares is negative."""
    for row, is_cut in zip(triangle, cut_columns):
        if is_cut:
            row[-1] += len(triangle)
