"""Giving less weight to the rows so far, by `methods.running.forgetting`."""

from ...errors import SingularMatrixError
from ...exact import Ratio
from ...methods.dependence import WHOLE
from ...methods.irrational import sqrt
from ...methods.running.forgetting import LEAST_TRUSTED, faded_sums
from ...methods.running.sums import FADED_PRECISION, RunningSums
from ...runtime import IntegerMatrix, Integers
from .base import SummedRows, Sums, Tally
from .canonical import in_lowest_terms

REACH = 4  # rows beyond so many standard deviations have at most 1/16 of the weight


def faded(sums: Sums, factor: Ratio, grace: int) -> tuple[SummedRows, int]:
    """The sums with every weight times the factor, and the grace that they have left."""
    table = in_lowest_terms(sums)
    tally = sums.tally
    if not sums.is_faded:
        precisions = [min(bits, FADED_PRECISION) for bits in tally.precisions]
        tally = Tally(tally.count, tally.log_weights, precisions, tally.ranges)
    rounding: IntegerMatrix = []
    if grace * factor.numerator < factor.denominator:  # it is read only when the grace runs out
        rounding = _rounding_shares(
            SummedRows(sums.schema, tally, table.triangle, table.denominator())
        )
    before = RunningSums(table.triangle, table.denominator(), table.guard_bits, grace)
    after = faded_sums(before, factor.numerator, factor.denominator, rounding)
    table = SummedRows(sums.schema, tally, after.triangle, after.denominator, after.guard_bits)
    return table, after.grace


def _rounding_shares(sums: Sums) -> IntegerMatrix:
    """The solver's own allowance for rounding, so that a slope is held where it can be solved."""
    terms = sums.schema.terms
    shares = sums.rounding(list(range(len(terms) + 1)))
    if not (terms.intercept and sums.schema.allows_intercept):
        shares[0][0] = WHOLE  # with all of it taken away, the constant explains nothing
    return shares


def remembered_ranges(sums: Sums) -> "list[tuple[Ratio, Ratio]] | None":
    """The range of each variable, without the far values that have since faded."""
    if sums.tally.ranges is None:
        return None
    ranges = sums.tally.ranges[:]
    for j, term in enumerate(sums.schema.terms.products, 1):
        variable, power = term[0]
        if len(term) == 1 and power == 1:
            low, high = ranges[variable]
            reach = sqrt(sums.variance(j)) * REACH
            ranges[variable] = max(low, sums.mean(j) - reach), min(high, sums.mean(j) + reach)
    return ranges


def check_remembered(sums: Sums, columns: Integers) -> None:
    """Refuse a column that has faded to near the cut, as one in an older saved model may have."""
    for j in columns:
        if 0 < sums.entry(j, j) < LEAST_TRUSTED:
            raise SingularMatrixError(
                f"{sums.schema.terms.names()[j]} has been 0 for so long that its slope is "
                "forgotten. Add rows in which it varies."
            )
