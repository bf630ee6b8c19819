"""Sums for data with more columns than rows, where the rows are the shorter description."""

from ..exact import Ratio, over_one_denominator
from ..inputs.data import Data, terms_of
from ..runtime import Any, Vector, mul
from .design import Design
from .moments import NARROW, Moments, sum_rows

DESCRIBED = ("design", "denominator", "log_weights", "precisions", "ranges")


class RowMoments(Moments):
    """Keeps a copy of the rows, and takes each sum only when it is asked for.

    Rows that are `checked` to be numbers become integers only when needed, so that a stream does
    not convert them again at every batch.
    """

    def __init__(self, data: Data, degree: Any, checked: bool = False) -> None:
        self.degree = degree
        self.schema = data.schema
        self.count = len(data.rows)
        self.terms = terms_of(data.schema, degree)
        self.guard_bits = 0
        self.triangle = []
        self.entries: dict[Any, int] = {}
        if not checked:
            self._describe(data)
        self.kept = joined([data])

    def __getattr__(self, name: str) -> Any:
        if name not in DESCRIBED:
            raise AttributeError(name)
        self._describe(self.kept)
        return getattr(self, name)

    def _describe(self, data: Data) -> None:
        self.design = Design(data, self.terms)
        self.log_weights = 0
        self.design.describe(self, data)

    def __add__(self, other: Moments) -> Moments:
        if isinstance(other, RowMoments):
            return compact_sums(joined([self.kept, other.kept]), self.degree, True)
        return super().__add__(other) if other.count else self

    def __sub__(self, other: Any) -> Moments:
        """The rows that are left. Only cross-validation subtracts these, and only their own."""
        records = _records(self.kept)
        for record in _records(other.kept):
            records[records.index(record)] = None
        rest = self.kept.take([i for i, record in enumerate(records) if record])
        return RowMoments(rest, self.degree, True)

    def entry(self, i: int, j: int) -> int:
        key = (i, j) if i in (0, j) else None  # only sums and squares are asked for repeatedly
        if key is None or key not in self.entries:
            columns = self.design.columns
            factors = self.design.factors
            weighted = self.design.weighted(columns[j])
            total = sum(map(mul, weighted, columns[i]) if i else weighted)
            self.entries[key] = total * factors[i] * factors[j]
        return self.entries[key]

    def sum_of_squares(self, vector: Vector) -> Ratio:
        numerators, unit = over_one_denominator(vector)
        values = self.design.times(numerators)
        total = sum(map(mul, self.design.weighted(values), values))
        return Ratio(total, self.denominator * unit * unit)

    def summed(self) -> Moments:
        return sum_rows(self.kept, self.degree)


def compact_sums(data: Data, degree: Any, checked: bool = False) -> Moments:
    """The sums of the rows, or the rows themselves while they are fewer than the terms."""
    data = data.counted()
    if data.rows and len(terms_of(data.schema, degree)) > max(len(data.rows), NARROW):
        return RowMoments(data, degree, checked)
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


def _records(data: Data) -> list[Any]:
    return list(zip(data.rows, data.y, data.weights or [1] * len(data.y)))
