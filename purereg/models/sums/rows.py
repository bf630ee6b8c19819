"""The sums of a dataset, and adding and subtracting them.

They are held as a table or as the rows themselves, whichever is the shorter.
"""

from ...errors import DataError
from ...exact import Number, Ratio, Vector, least_common_multiple
from ...runtime import FLOAT_BITS, mul
from ..data.dataset import Dataset
from ..data.schema import Schema
from .base import NARROW, NEVER_ADDED, NO_ROWS, SummedRows, Sums, Tally
from .design import Design


class KeptRows(Sums):
    """Keeps the rows, and takes each sum only when it is asked for."""

    def __init__(self, data: Dataset, tally: Tally, design: "Design | None" = None) -> None:
        super().__init__(data.schema, tally)
        self.data = data
        self._design = design
        self._entries: dict[tuple[int, int], int] = {}

    def design(self) -> Design:
        """Made when it is needed, so that a stream does not convert its rows at every batch."""
        if self._design is None:
            self._design = Design(self.data)
        return self._design

    def entry(self, i: int, j: int) -> int:
        if (i, j) in self._entries:
            return self._entries[i, j]
        design = self.design()
        weighted = design.weighted(design.columns[j])
        total: int = sum(map(mul, weighted, design.columns[i]) if i else weighted)
        total *= design.factors[i] * design.factors[j]
        if i in (0, j):  # only sums and squares are asked for repeatedly
            self._entries[i, j] = total
        return total

    def denominator(self) -> int:
        return self.design().denominator()

    def sum_of_squares(self, vector: Vector) -> Ratio:
        design = self.design()
        values, unit = design.times(vector)
        total = sum(map(mul, design.weighted(values), values))
        return Ratio(total, design.weight_unit * unit * unit)

    def tabulated(self) -> SummedRows:
        return sum_rows(self.data)


def sums_of(data: Dataset) -> Sums:
    data = data.without_weightless()
    if not data.rows:
        raise DataError(NO_ROWS)
    if _is_wide(data):
        return keep_rows(copy_of([data]))
    return sum_rows(data)


def sum_rows(data: Dataset) -> SummedRows:
    """The table of sums, taken a block at a time. There are rows, and none has weight 0."""
    blocks = data.blocks()
    total = Design(next(blocks)).sums()
    for block in blocks:
        total = combine(total, Design(block).sums(), 1)
    return total


def keep_rows(data: Dataset) -> KeptRows:
    design = Design(data)
    return KeptRows(data, design.tally(), design)


def add_sums(first: Sums, second: Sums) -> Sums:
    if not (isinstance(first, KeptRows) and isinstance(second, KeptRows)):
        return combine(first.tabulated(), second.tabulated(), 1)
    data = copy_of([first.data, second.data])
    if _is_wide(data):
        return KeptRows(data, _combine_tallies(first.tally, second.tally, 1, first.schema))
    return sum_rows(data)


def subtract_sums(whole: Sums, part: Sums) -> Sums:
    """The sums of the rows that are left. Kept rows must hold each of the part's."""
    if not (isinstance(whole, KeptRows) and isinstance(part, KeptRows)):
        return combine(whole.tabulated(), part.tabulated(), -1)
    records = _records(whole.data)
    for record in _records(part.data):
        records[records.index(record)] = None
    return keep_rows(whole.data.take([i for i, record in enumerate(records) if record]))


def copy_of(parts: list[Dataset]) -> Dataset:
    """All the rows, one part after another, safe from later changes to the caller's lists."""
    rows = [tuple(row) for part in parts for row in part.rows]
    y = [target for part in parts for target in part.y]
    weights = None
    if any(part.weights for part in parts):
        weights = [weight for part in parts for weight in part.weights or [1] * len(part.rows)]
    bits = [min(each) for each in zip(*[part.bits for part in parts])]
    return Dataset(parts[0].schema, rows, bits, y, weights)


def _is_wide(data: Dataset) -> bool:
    return len(data.schema.terms) > max(len(data.rows), NARROW)


def _records(data: Dataset) -> "list[tuple[Vector, Number, Number] | None]":
    return list(zip(data.rows, data.y, data.weights or [1] * len(data.y)))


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
    tally = _combine_tallies(first.tally, second.tally, sign, first.schema)
    total = SummedRows(schema or first.schema, tally, triangle, denominator, guard_bits)
    if sign < 0:
        for j, row in enumerate(triangle):
            if min(total.count, row[j], total.scatter(j)) < 0 or (row[j] and not total.count):
                raise DataError(NEVER_ADDED)
    return total


def _combine_tallies(first: Tally, second: Tally, sign: int, schema: Schema) -> Tally:
    ranges = None
    if sign > 0 and first.ranges is not None and second.ranges is not None:
        ranges = [(min(p[0], q[0]), max(p[1], q[1])) for p, q in zip(first.ranges, second.ranges)]
    precisions = list(map(min, first.precisions, second.precisions))
    if schema.formula:
        from ..data.variables import calls_among

        for j in calls_among(schema.terms.variables):
            bits = _computed_precision(first, second, j) if sign > 0 else first.precisions[j]
            precisions[j] = bits
    count = first.count + sign * second.count
    return Tally(count, first.log_weights + sign * second.log_weights, precisions, ranges)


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
