"""Rows of features, with their targets and weights. Every kind of input becomes this."""

from ...errors import finite
from ...exact import NOT_A_NUMBER, Matrix, Vector, over_one_denominator
from ...runtime import SMALL_HEAP, TYPE_CHECKING, Integers
from .schema import Schema

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

# Rows handled at a time: enough to spread the overhead, few enough for a board's heap.
BLOCK_ROWS = 16 if SMALL_HEAP else 512


class Dataset:
    """`y` is empty for rows to predict at. `bits` has the width of each feature's floats.

    A part of a dataset knows the `whole`, whose rows its errors count. The values are checked when
    they are converted to integers. If that fails, `check` finds the one at fault.
    """

    def __init__(
        self,
        schema: Schema,
        rows: Matrix,
        bits: Integers,
        y: Vector = (),
        weights: "Vector | None" = None,
        whole: "Dataset | None" = None,
    ) -> None:
        self.schema = schema
        self.rows = _with_floats(rows, schema.reading.rounded) if schema.reading.rounded else rows
        self.bits = bits
        self.y = y
        self.weights = weights
        self.whole = whole

    def with_schema(self, schema: Schema) -> "Dataset":
        if schema is self.schema:
            return self
        return Dataset(schema, self.rows, self.bits, self.y, self.weights)

    def take(self, positions: "Sequence[int]") -> "Dataset":
        rows = [self.rows[i] for i in positions]
        y = [self.y[i] for i in positions] if self.y else ()
        weights = [self.weights[i] for i in positions] if self.weights else None
        return Dataset(self.schema, rows, self.bits, y, weights, self.whole or self)

    def between(self, start: int, stop: int) -> "Dataset":
        rows = self.rows[start:stop]
        weights = self.weights[start:stop] if self.weights else None
        return Dataset(
            self.schema, rows, self.bits, self.y[start:stop], weights, self.whole or self
        )

    def blocks(self) -> "Iterator[Dataset]":
        if len(self.rows) > BLOCK_ROWS:
            for start in range(0, len(self.rows), BLOCK_ROWS):
                yield self.between(start, start + BLOCK_ROWS)
        elif self.rows:
            yield self

    def without_weightless(self) -> "Dataset":
        """Without the rows of weight zero, which count for nothing but must still be numbers."""
        if self.weights is None or all(self.weights):
            return self
        try:
            for row, target, weight in zip(self.rows, self.y, self.weights):
                if not weight:
                    over_one_denominator(list(row) + [target])
        except NOT_A_NUMBER:
            self.check()
        return self.take([i for i, weight in enumerate(self.weights) if weight])

    def variables(self) -> "Iterable[tuple[Vector, int]]":
        """The values of each variable, and the bits that its floats were rounded to."""
        if self.schema.variables_are_features:
            return zip(zip(*self.rows), self.bits)
        from .variables import computed_variables

        return computed_variables(
            self.schema.terms.variables, self.schema.features, self.rows, self.bits
        )

    def check(self) -> None:
        """Raise an error that names the first value, if any, that is not a finite number."""
        data = self.whole or self
        for i, row in enumerate(data.rows):
            for value, name in zip(row, data.schema.features):
                finite(value, "X", f"row {i}, column {name}")
            if data.y:
                finite(data.y[i], "y", f"row {i}")
        list(data.variables())  # a formula may have no value in some row


def _with_floats(rows: Matrix, positions: set[int]) -> Matrix:
    """The rows, with any fractions at these positions rounded."""
    return [
        [float(v) if j in positions and hasattr(v, "denominator") else v for j, v in enumerate(row)]
        for row in rows
    ]
