"""Sums for data with far more columns than rows, where the rows are the shorter description."""

from purereg.design import Design, degrees_of
from purereg.exact import Ratio
from purereg.inputs import Data, join
from purereg.matrix import dot
from purereg.moments import Moments, sum_rows
from purereg.runtime import Any, Integers


class RowMoments(Moments):
    """Keeps a copy of the rows, and takes each sum only when it is asked for."""

    def __init__(self, data: Data, degree: Any) -> None:
        super().__init__(degree)
        data = data.counted()
        self.design = Design(data, degrees_of(degree, len(data.widths)))
        self.describe(data, self.design)
        self.kept = self.data = join([data])

    def entry(self, i: int, j: int) -> int:
        columns, factors = self.design.columns, self.design.factors
        return dot(self.design.weighted(columns[i]), columns[j]) * factors[i] * factors[j]

    def sum_of_squares(self, vector: Integers) -> Ratio:
        values = self.design.times(vector)
        return Ratio(dot(self.design.weighted(values), values), self.denominator)

    def summed(self) -> Moments:
        return sum_rows(self.data, self.degree)

    def reduced(self) -> Moments:
        return self
