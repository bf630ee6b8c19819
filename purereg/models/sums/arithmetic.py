"""Adding and subtracting whole tables of sums."""

from ...errors import DataError
from ...exact import common_divisor, least_common_multiple
from ...runtime import FLOAT_BITS
from ..data.schema import Schema
from .base import NEVER_ADDED, SummedRows, Sums, Tally


def combine(
    first: SummedRows, second: SummedRows, sign: int, schema: "Schema | None" = None
) -> SummedRows:
    """first + sign·second, which have the same terms. It gets this schema, or else the first's."""
    guard_bits = max(first.guard_bits, second.guard_bits)
    denominator = least_common_multiple(
        [part.denominator() << guard_bits - part.guard_bits for part in (first, second)]
    )
    a = denominator // first.denominator()
    b = denominator // second.denominator() * sign
    triangle = [
        [a * x + b * y for x, y in zip(*rows)] for rows in zip(first.triangle, second.triangle)
    ]
    tally = combine_tallies(first.tally, second.tally, sign)
    total = SummedRows(schema or first.schema, tally, triangle, denominator, guard_bits)
    if sign < 0:
        for j, row in enumerate(triangle):
            if min(total.count, row[j], total.scatter(j)) < 0 or (row[j] and not total.count):
                raise DataError(NEVER_ADDED)
    return total


def combine_tallies(first: Tally, second: Tally, sign: int) -> Tally:
    ranges = None
    if sign > 0 and first.ranges is not None and second.ranges is not None:
        ranges = [(min(p[0], q[0]), max(p[1], q[1])) for p, q in zip(first.ranges, second.ranges)]
    precisions = list(map(min, first.precisions, second.precisions))
    computed = first.computed or second.computed
    for j in computed:
        precisions[j] = _computed_precision(first, second, j) if sign > 0 else first.precisions[j]
    count = first.count + sign * second.count
    return Tally(count, first.log_weights + sign * second.log_weights, precisions, ranges, computed)


def _computed_precision(first: Tally, second: Tally, j: int) -> int:
    """The bits from the greater value down to the greater error, as if in one batch."""
    bits = [first.precisions[j], second.precisions[j]]
    if min(bits) >= FLOAT_BITS:  # neither has lost any
        return min(bits)
    if not (first.ranges and second.ranges):
        # With no sizes to compare, one part alone cannot take more than half the bits away.
        return sorted(bits + [FLOAT_BITS // 2])[1]
    tops = []
    errors = []
    for (low, high), own in zip([first.ranges[j], second.ranges[j]], bits):
        size = max(-low, high)
        if size:
            tops.append(size.exponent())
            errors.append(tops[-1] - own)
    return min(max(tops) - max(errors), FLOAT_BITS) if tops else min(bits)


def in_lowest_terms(sums: Sums) -> SummedRows:
    """The form that is the same however the rows arrived. Faded sums keep their guard bits."""
    table = sums.tabulated()
    divisor = 1 if sums.is_faded else common_divisor([[table.denominator()]] + table.triangle)
    if divisor == 1:
        return table
    triangle = [[entry // divisor for entry in row] for row in table.triangle]
    return SummedRows(table.schema, table.tally, triangle, table.denominator() // divisor)
