"""To forget is to multiply every weight so far, and so every sum, by a factor of up to 1.

Exact products would grow longer with every call. So faded sums are cut: they are rounded down at a
fixed place, far below the last digit of any row. That is all that most calls do.

The rest of this file is for an input that stops varying. Say that a thermostat holds x at 20 for a
day. Only the old rows know the slope, and they fade until the cut would wipe them out.

To see where the sums keep the slope, complete the squares. For a line y = w₀ + w₁·x,

    RSS(w) = n·(ȳ − w₀ − w₁·x̄)²  +  s·(b − w₁)²  +  the least RSS,

where n is the total weight, x̄ and ȳ are the means, s = Σ weight·(x − x̄)², and b is the best slope.
Call each of the two squares a part. Rows with x at its mean keep n up, but add nothing to s. So s
fades towards 0, and b would be lost with it. The remedy is to stop fading that one part.

Doing so changes no coefficient. The best w makes each square 0, and a square that is 0 stays 0
whatever positive number multiplies it. So n and s do not say what w is. They say only how firmly it
is held against later rows. And so little of s is kept that, once x truly varies, the new rows win.

With more columns, elimination completes the squares (it is the LDLᵀ factorisation). Let v be column
k of the sums, once the columns before it are eliminated, and let the pivot be its entry k. Then
column k's part is v·vᵀ/pivot in the sums, and (v·(−w, 1))²/pivot in the RSS. Each v has one more
leading 0 than the last, so again one w makes all the squares 0. Above, the pivots are n and s.

A part's limit is the pivot at which it would be lost: in the cut, or in the rounding of the data
(see `dependence`). A part stops fading at MARGIN times its limit.
"""

from ...runtime import TYPE_CHECKING, IntegerMatrix, Integers
from ..dependence import WHOLE
from .sums import RunningSums

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

GUARD_BITS = 384  # faded sums keep this many bits below the last digit of a row's products
LEAST_TRUSTED = 1 << 256  # a faded sum of squares below this is too near the cut
MARGIN = 256  # how many times its limit a pivot is, when it stops fading
GRACE = 1024  # sums whose parts are all far above their limits may shrink so many times unchecked


def faded_sums(
    sums: RunningSums, numerator: int, denominator: int, rounding: IntegerMatrix
) -> RunningSums:
    """The sums times numerator/denominator, except for parts that would be lost.

    `rounding` has the `shares` of `dependence`: how much of each sum may be mere rounding.
    """
    # Fade every sum, and cut it.
    more_bits = GUARD_BITS - sums.guard_bits  # 0 after the first time
    top = numerator << more_bits
    faded = [[entry * top // denominator for entry in row] for row in sums.triangle]
    make_up_for_cut(faded, [row[-1] != 0 for row in sums.triangle])

    # Elimination is slow, so look at the parts only when the grace, which fades too, has run out.
    grace = sums.grace * numerator // denominator
    if grace == 0:
        grace = GRACE
        before = [[entry << more_bits for entry in row] for row in sums.triangle]
        for v, pivot, limit in parts(before, rounding):
            faded_pivot = pivot * numerator // denominator
            # New rows can raise a limit. A pivot is then raised too, but at most doubled in a call.
            least_pivot = min(MARGIN * limit, 2 * pivot)
            if faded_pivot < least_pivot:
                # Give back enough of the part v·vᵀ/pivot to make up the shortfall in its pivot.
                add_square(faded, v, least_pivot - faded_pivot, pivot * pivot)
            if faded_pivot < 16 * GRACE * MARGIN * limit:  # 16 leaves the limit some room to rise
                grace = 0  # this part is near its limit, so look again at the next call
    return RunningSums(faded, sums.denominator << more_bits, GUARD_BITS, grace)


def parts(
    triangle: IntegerMatrix, rounding: IntegerMatrix
) -> "Iterator[tuple[Integers, int, int]]":
    """v, the pivot and the limit of each column's part in turn.

    The sums are eliminated twice, side by side: as they are, and less what rounding could account
    for. The difference between the two pivots is how much of a pivot may be mere rounding.

    A column that the data does not determine has no part to keep. The triangle is used up.
    """
    beyond_rounding = []  # each entry a, less its share
    for row, shares in zip(triangle, rounding):
        beyond_rounding.append([a - a * share // WHOLE for a, share in zip(row, shares)])
    for k in range(len(rounding)):
        pivot = triangle[k][k]
        if beyond_rounding[k][k] > 0 and pivot >= LEAST_TRUSTED:
            v = [0] * k + [row[k] for row in triangle[k:]]
            yield v, pivot, max(pivot - beyond_rounding[k][k], LEAST_TRUSTED)
            eliminate(triangle, k)
            eliminate(beyond_rounding, k)


def eliminate(triangle: IntegerMatrix, k: int) -> None:
    """Take column k's part out of the sums of the later columns, in place."""
    pivot = triangle[k][k]
    for i in range(k + 1, len(triangle)):
        row = triangle[i]
        for j in range(k + 1, i + 1):
            row[j] -= row[k] * triangle[j][k] // pivot


def add_square(triangle: IntegerMatrix, v: Integers, numerator: int, denominator: int) -> None:
    """Add v·vᵀ·numerator/denominator to the sums, in place."""
    for i, row in enumerate(triangle):
        for j in range(i + 1):
            row[j] += v[i] * v[j] * numerator // denominator
    make_up_for_cut(triangle, map(bool, v))


def make_up_for_cut(triangle: IntegerMatrix, were_cut: "Iterable[bool]") -> None:
    """Keep the cut from making any RSS negative. `were_cut` says which columns it touched.

    It took less than 1 from each entry. Adding more to each diagonal entry than its whole row lost
    outweighs that, for every w.
    """
    for row, is_cut in zip(triangle, were_cut):
        if is_cut:
            row[-1] += len(triangle)
