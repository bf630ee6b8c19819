"""All that a linear model keeps of its rows: one set of sums, or a set for each fold.

Each step gives a new stream and leaves the old one whole, so an error part-way loses nothing.
Blocks of rows, folds and fading are optional parts, which a board may never load.
"""

from ...errors import DataError
from ...exact import EXACT, Number, Ratio, Vector, over_one_denominator, precision_of, ratio
from ...methods.running.sums import RunningSums
from ...runtime import FLOAT_BITS, Integers, collect_garbage
from ..data.dataset import Dataset
from ..data.schema import Schema
from .base import NARROW, NO_ROWS, SummedRows, Sums, Tally


class Stream:
    """Rows go to so many `folds`, shuffled by the `seed`. `parts` has their sums."""

    def __init__(
        self, schema: Schema, parts: dict[int, Sums], folds: int = 1, seed: int = 0, grace: int = 0
    ) -> None:
        self.schema = schema
        self.folds = folds
        self.seed = seed
        self.parts = parts
        self.grace = grace  # the least of any part. See `RunningSums`

    def count(self) -> int:
        return sum([part.count for part in self.parts.values()])

    def total(self) -> Sums:
        if not self.parts:
            raise DataError(NO_ROWS)
        total, *others = [self.parts[fold] for fold in sorted(self.parts)]
        for part in others:
            from .rows import add_sums

            total = add_sums(total, part)
        return total

    def with_rows(self, data: Dataset) -> "Stream":
        from .rows import add_sums, sums_of

        data = data.without_weightless()
        parts = dict(self.parts)
        if self.folds == 1:
            batches = iter([(0, data)] if data.rows else [])
        else:
            positions = self._positions(len(data.rows))
            batches = ((fold, data.take(own)) for fold, own in positions.items())
        for fold, batch in batches:
            if self.folds > 1:
                collect_garbage()
            sums = sums_of(batch)
            parts[fold] = add_sums(parts[fold], sums) if fold in parts else sums
        return Stream(data.schema, parts, self.folds, self.seed, self.grace)

    def with_row(self, row: Vector, y: Number, weight: "Number | None") -> "Stream | None":
        """A short way for a row of plain numbers. None if the row must go to `with_rows`."""
        schema = self.schema
        if schema.formula or not schema.variables_are_features or len(row) != len(schema.features):
            return None
        fold = 0 if self.folds == 1 else min(self._positions(1))
        sums = self.parts.get(fold)
        if sums is None and len(schema.terms) <= NARROW:
            sums = no_rows(schema)
        if not isinstance(sums, SummedRows):
            return None
        parts = dict(self.parts)
        parts[fold] = _plus_row(sums, row, y, weight)
        return Stream(schema, parts, self.folds, self.seed, self.grace)

    def faded(self, factor: Ratio) -> "Stream":
        from .fading import faded

        parts: dict[int, Sums] = {}
        graces = []
        for fold, part in self.parts.items():
            parts[fold], grace = faded(part, factor, self.grace)
            graces.append(grace)
        return Stream(self.schema, parts, self.folds, self.seed, min(graces or [0]))

    def _positions(self, count: int) -> dict[int, Integers]:
        """Which of the next rows fall to each fold."""
        from ...methods.shuffling import assign_folds

        return assign_folds(count, self.folds, self.seed, self.count())


def no_rows(schema: Schema) -> SummedRows:
    tally = Tally(0, 0, [EXACT] * len(schema.terms.variables), None)
    return SummedRows(schema, tally, [[0] * (i + 1) for i in range(len(schema.terms) + 2)], 1)


def _plus_row(sums: SummedRows, row: Vector, y: Number, weight: "Number | None") -> SummedRows:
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
