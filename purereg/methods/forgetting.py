"""To forget is to multiply every weight so far, and so every sum, by a factor of up to 1.

Exact products would grow longer with every call, so faded sums are cut at a fixed place, far below
the last digit of any row.

Elimination splits the sums into a part r·rᵀ/pivot for each column, where r holds what the columns
before it leave unexplained. While an input holds steady, new rows add nothing to its part, which
alone knows its slope. So a part stops fading just before it would be lost in the cut, or in the
rounding of the data. Scaling a part changes no coefficient.
"""

from ..runtime import TYPE_CHECKING, IntegerMatrix, Integers
from .running_sums import RunningSums

if TYPE_CHECKING:
    from collections.abc import Iterator

GUARD_BITS = 384  # faded sums keep this many bits below the last digit of a row's products
LEAST_TRUSTED = 1 << 256  # a faded sum of squares below this is too near the cut
SHARE_BITS = 200  # a share of a sum is given as an integer over 2^SHARE_BITS
MARGIN = 256  # how many times its limit a pivot is, when it stops fading
GRACE = 1024  # parts that are far above their limits may fade by so many times, unwatched


def faded_sums(
    sums: RunningSums, numerator: int, denominator: int, rounding: IntegerMatrix
) -> RunningSums:
    """The sums times numerator/denominator, except for parts that would be lost.

    `rounding` has, for each sum in XᵀWX, the share of it that rounding could account for.
    """
    more_bits = GUARD_BITS - sums.guard_bits
    top = numerator << more_bits
    faded = [[entry * top // denominator for entry in row] for row in sums.triangle]
    make_up_for_cut(faded, [row[-1] for row in sums.triangle])
    grace = sums.grace * numerator // denominator
    if grace == 0:
        grace = GRACE
        before = [[entry << more_bits for entry in row] for row in sums.triangle]
        for r, pivot, limit in parts(before, rounding):
            faded_pivot = pivot * numerator // denominator
            least_pivot = min(MARGIN * limit, 2 * pivot)  # it follows a growing limit, but gently
            if faded_pivot < least_pivot:
                add_square(faded, r, least_pivot - faded_pivot, pivot * pivot)
            if faded_pivot < 16 * GRACE * MARGIN * limit:  # leave the limit some room to grow
                grace = 0
    return RunningSums(faded, sums.denominator << more_bits, GUARD_BITS, grace)


def parts(
    triangle: IntegerMatrix, rounding: IntegerMatrix
) -> "Iterator[tuple[Integers, int, int]]":
    """r, the pivot, and the limit at which that pivot would be lost, for each column in turn.

    A column that the data does not determine has no part to keep. The triangle is used up.
    """
    beyond_rounding = [
        [entry - (entry * share >> SHARE_BITS) for entry, share in zip(row, shares)]
        for row, shares in zip(triangle, rounding)
    ]
    for k in range(len(rounding)):
        pivot = triangle[k][k]
        if beyond_rounding[k][k] > 0 and pivot >= LEAST_TRUSTED:
            r = [0] * k + [row[k] for row in triangle[k:]]
            yield r, pivot, max(pivot - beyond_rounding[k][k], LEAST_TRUSTED)
            eliminate(triangle, k)
            eliminate(beyond_rounding, k)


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
