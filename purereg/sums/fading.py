"""Giving less weight to the rows so far, in sums that keep a fixed number of digits."""

from ..errors import SingularMatrixError
from ..exact import Ratio
from ..runtime import Integers, bit_length
from .arithmetic import in_lowest_terms
from .base import SummedRows, Sums, Tally

GUARD_BITS = 384  # kept below the last digit of any row's products
TRUSTED_BITS = 256  # a scatter of fewer bits is too near the cut
FADED_PRECISION = 100  # the bits that the columns then count as rounded to


def faded(sums: Sums, factor: Ratio) -> SummedRows:
    """The sums with every weight times the factor.

    Exact products would grow longer with every call, so they are cut at a fixed place. Rounding the
    diagonal up by the size of a row keeps every sum of squares at 0 or more.
    """
    table = in_lowest_terms(sums)
    more = GUARD_BITS - sums.guard_bits
    top = factor.numerator << more
    below = factor.denominator
    triangle = []
    for row in table.triangle:
        triangle.append([entry * top // below for entry in row])
        if row[-1]:
            triangle[-1][-1] += len(table.triangle)
    tally = sums.tally
    if more:
        precisions = [min(bits, FADED_PRECISION) for bits in tally.precisions]
        tally = Tally(tally.count, tally.log_weights, precisions, tally.ranges)
    return SummedRows(sums.schema, tally, triangle, table.denominator() << more, GUARD_BITS)


def check_remembered(sums: Sums, columns: Integers, centred: bool) -> None:
    """Refuse a column whose last variation has faded to near the place where the sums are cut."""
    for j in columns:
        squares = sums.scatter(j) // sums.entry(0, 0) if centred else sums.entry(j, j)
        if sums.entry(j, j) and bit_length(squares) < TRUSTED_BITS:
            raise SingularMatrixError(
                f"{sums.schema.terms.names()[j]} has not varied for so long that its slope is "
                "forgotten. Add rows in which it varies, or forget more slowly."
            )
