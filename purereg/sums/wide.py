"""Sums for data with far more columns than rows, where the rows are the shorter description."""

from purereg.exact import Ratio, over_one_denominator
from purereg.inputs.data import Data, terms_of
from purereg.runtime import Any, Vector, mul
from purereg.sums.design import Design
from purereg.sums.moments import NARROW, Moments, sum_rows


class RowMoments(Moments):
    """Keeps a copy of the rows, and takes each sum only when it is asked for."""

    def __init__(self, data: Data, degree: Any) -> None:
        super().__init__(degree)
        self.design = Design(data, terms_of(data.schema, degree))
        self.design.describe(self, data)
        self.data = joined([data])

    def __add__(self, other: Moments) -> Moments:
        if isinstance(other, RowMoments):
            return compact_sums(joined([self.data, other.data]), self.degree)
        return super().__add__(other) if other.count else self

    def __sub__(self, other: Moments) -> Moments:
        """The rows that are left. Only cross-validation subtracts these, and only their own."""
        assert isinstance(other, RowMoments)
        places: dict[Any, list[int]] = {}
        for i, record in enumerate(_records(self.data)):
            places.setdefault(record, []).append(i)
        taken = {places[record].pop() for record in _records(other.data)}
        rest = self.data.take([i for i in range(self.count) if i not in taken])
        return RowMoments(rest, self.degree)

    def entry(self, i: int, j: int) -> int:
        columns, factors = self.design.columns, self.design.factors
        total: int = sum(map(mul, self.design.weighted(columns[i]), columns[j]))
        return total * factors[i] * factors[j]

    def sum_of_squares(self, vector: Vector) -> Ratio:
        numerators, unit = over_one_denominator(vector)
        values = self.design.times(numerators)
        total = sum(map(mul, self.design.weighted(values), values))
        return Ratio(total, self.denominator * unit * unit)

    def summed(self) -> Moments:
        return sum_rows(self.data, self.degree)


def compact_sums(data: Data, degree: Any) -> Moments:
    """The sums of the rows, in whichever form is smaller."""
    data = data.counted()
    if data.rows and len(terms_of(data.schema, degree)) > max(2 * len(data.rows), NARROW):
        return RowMoments(data, degree)
    return sum_rows(data, degree)


def joined(parts: list[Data]) -> Data:
    """A copy of all the rows, one part after another."""
    rows = [tuple(row) for part in parts for row in part.rows]
    y = [target for part in parts for target in part.y]
    weights = None
    if any(part.weights for part in parts):
        weights = [weight for part in parts for weight in part.weights or [1] * len(part.rows)]
    widths = [min(each) for each in zip(*[part.widths for part in parts])]
    return Data(rows, y, weights, parts[0].schema, widths)


def _records(data: Data) -> Any:
    return zip(data.rows, data.y, data.weights or [1] * len(data.y))
