"""The design matrix [1 | X and its powers | y], held exactly as columns of integers."""

from purereg.columns import to_column
from purereg.errors import DataError
from purereg.exact import NOT_A_NUMBER, least_common_multiple
from purereg.inputs import Data, is_sequence
from purereg.runtime import Any, IntegerMatrix, Integers, add, bit_length, mul, repeat
from purereg.settings import whole

MAX_DEGREE = 30


def degrees_of(degree: Any, features: int) -> Integers:
    """Each feature's highest power, from one degree for all or a list of them."""
    if not is_sequence(degree):
        return [whole(degree, "degree", 1, MAX_DEGREE)] * features
    if len(degree) != features:
        raise DataError(
            f"degree lists {len(degree)} values. Give one, or {features}: one a feature."
        )
    return [whole(each, "degree", 1, MAX_DEGREE) for each in degree]


class Design:
    """Entry (i, j) is columns[j][i]/units[j], and is below 2^bits[j] in size before the division.

    Column 0 is the intercept's. The last one is y, if the data has targets.
    """

    def __init__(self, data: Data, degrees: Integers) -> None:
        try:
            self.features = list(map(to_column, zip(*data.rows), data.widths))
            self.targets = [to_column(data.y)] if data.y else []
        except NOT_A_NUMBER:
            data.check()
            raise
        self.columns: IntegerMatrix = [[1] * len(data.rows)]
        self.units = [1]
        self.bits = [1]
        for column, degree in zip(self.features + self.targets, degrees + [1]):
            values, bits = column.values, bit_length(max(-column.low, column.high))
            for power in range(1, degree + 1):
                if power > 1:
                    values = list(map(mul, values, column.values))
                self.columns.append(values)
                self.units.append(column.unit**power)
                self.bits.append(bits * power)
        weights = to_column(data.weights) if data.weights else None
        self.weights = weights.values if weights else None
        self.weight_unit = weights.unit if weights else 1
        # Column j times factors[j] is over the one common unit.
        self.unit = least_common_multiple(self.units)
        self.factors = [self.unit // unit for unit in self.units]

    def weighted(self, values: Integers) -> Integers:
        return list(map(mul, self.weights, values)) if self.weights else values

    def times(self, vector: Integers) -> Integers:
        """The matrix times a vector, over `unit`."""
        total = [0] * len(self.columns[0])
        for column, factor, entry in zip(self.columns, self.factors, vector):
            if entry:
                total = list(map(add, total, map(mul, column, repeat(factor * entry))))
        return total
