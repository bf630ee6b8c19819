"""The sums Σ w·zᵢ·zⱼ over rows z = (x₁, x₂, …, y) that arrive one at a time.

They hold XᵀWX, XᵀWy and yᵀWy. A row with the weight w adds w·z·zᵀ to them, exactly.
"""

from ..exact import least_common_multiple
from ..runtime import IntegerMatrix, Integers

FADED_PRECISION = 100  # `forgetting` does a sum less harm than rounding its column to so many bits


class RunningSums:
    """A value, which never changes. Sum (i, j) is triangle[i][j]/denominator, for j ≤ i.

    >>> RunningSums([[0], [0, 0]]).plus_row([1, 3], 1, 1).plus_row([2, 5], 1, 1).triangle
    [[5], [13, 34]]
    """

    def __init__(
        self, triangle: IntegerMatrix, denominator: int = 1, guard_bits: int = 0, grace: int = 0
    ) -> None:
        self.triangle = triangle
        self.denominator = denominator
        self.guard_bits = guard_bits  # how much finer the sums are than any row, once faded
        self.grace = grace  # how many times smaller they may fade before a slope can be at risk

    def plus_row(self, z: Integers, numerator: int, denominator: int) -> "RunningSums":
        """These sums plus w·z·zᵀ, where w = numerator/denominator."""
        common = least_common_multiple([self.denominator, denominator << self.guard_bits])
        scale = common // self.denominator
        w = numerator * (common // denominator)
        triangle = []
        for row, a in zip(self.triangle, z):
            wa = w * a
            triangle.append([entry * scale + wa * b for entry, b in zip(row, z)])
        return RunningSums(triangle, common, self.guard_bits, self.grace)
