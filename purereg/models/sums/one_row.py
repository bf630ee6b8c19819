"""Adding one row of plain numbers to the sums, without the machinery for blocks of rows."""

from ...exact import EXACT, Number, Ratio, Vector, over_one_denominator, precision_of, ratio
from ...methods.running.sums import RunningSums
from ...runtime import FLOAT_BITS, Integers
from ..data.schema import Schema
from .base import SummedRows, Tally


def no_rows(schema: Schema) -> SummedRows:
    tally = Tally(0, 0, [EXACT] * len(schema.terms.variables), None)
    return SummedRows(schema, tally, [[0] * (i + 1) for i in range(len(schema.terms) + 2)], 1)


def with_row(sums: SummedRows, row: Vector, y: Number, weight: "Number | None") -> SummedRows:
    """The sums with this row's products. The terms must be the features' own powers."""
    values, unit = over_one_denominator(list(row) + [y])
    z = [unit] + values
    terms = sums.schema.terms.products
    if len(terms) > len(row):  # then all of z goes over the unit of the highest power
        top = max([term[0][1] for term in terms])
        powers = [values[j] ** p * unit ** (top - p) for ((j, p),) in terms]
        z = [unit**top] + powers + [values[-1] * unit ** (top - 1)]
    numerator, denominator = (1, 1) if weight is None else ratio(weight)
    running = RunningSums(sums.triangle, sums.denominator(), sums.guard_bits)
    running = running.plus_row(z, numerator, denominator * z[0] * z[0])
    tally = _tally_with_row(sums.tally, row, values, unit, weight)
    return SummedRows(sums.schema, tally, running.triangle, running.denominator, sums.guard_bits)


def _tally_with_row(
    tally: Tally, row: Vector, values: Integers, unit: int, weight: "Number | None"
) -> Tally:
    """Feature j is both row[j] and values[j]/unit."""
    log_weights = tally.log_weights
    if weight is not None:
        from ...methods.irrational import fixed_log

        log_weights += fixed_log(weight)
    precisions = tally.precisions
    if precisions and max(precisions) > FLOAT_BITS:  # some column has held only whole numbers
        precisions = precisions[:]
        for j, bits in enumerate(precisions):
            if bits > FLOAT_BITS and type(row[j]) is float:
                precisions[j] = min(bits, precision_of(row[j : j + 1], FLOAT_BITS))
    ranges = None
    if not tally.count:
        ranges = [(Ratio(value, unit), Ratio(value, unit)) for value in values[:-1]]
    elif tally.ranges is not None:
        ranges = tally.ranges[:]
        for j, (low, high) in enumerate(ranges):
            if values[j] * low.denominator < low.numerator * unit:
                ranges[j] = Ratio(values[j], unit), high
            elif values[j] * high.denominator > high.numerator * unit:
                ranges[j] = low, Ratio(values[j], unit)
    return Tally(tally.count + 1, log_weights, precisions, ranges)
