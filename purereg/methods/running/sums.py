"""The sums Σ weight·zᵢ·zⱼ over rows z = (x₁, x₂, …, y) that arrive one at a time.

They hold XᵀWX, XᵀWy and yᵀWy. A row adds weight·z·zᵀ to them, exactly. That matrix is symmetric, so
only its lower triangle is kept.

`forgetting` can fade the sums, which means to multiply them by a factor below 1. FADED_PRECISION,
`guard_bits` and `grace` matter only then.
"""

from ...exact import least_common_multiple
from ...runtime import IntegerMatrix, Integers

# Fading cuts the sums short. To allow for that, their columns count as rounded to so many bits.
FADED_PRECISION = 100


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
        self.guard_bits = guard_bits  # the bits that faded sums keep below a row's last digit
        self.grace = grace  # by how many times they may yet shrink before they need a check

    def plus_row(self, z: Integers, numerator: int, denominator: int) -> "RunningSums":
        """These sums plus weight·z·zᵀ, where weight = numerator/denominator."""
        common = least_common_multiple([self.denominator, denominator << self.guard_bits])
        old = self.triangle
        if common != self.denominator:
            scale = common // self.denominator
            old = [[entry * scale for entry in row] for row in old]
        weight = numerator * (common // denominator)  # its numerator over the common denominator
        triangle = []
        for row, a in zip(old, z):
            weighted = weight * a
            triangle.append([entry + weighted * b for entry, b in zip(row, z)])
        return RunningSums(triangle, common, self.guard_bits, self.grace)
