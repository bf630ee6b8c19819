"""The exact sums Σ w·zᵢ·zⱼ over the rows, where z = (1, the features and their powers, y).

They hold XᵀX, Xᵀy and yᵀy, which is all that a linear model needs from the data. Being exact, they
are the same for any row order, and sets of rows can be added and taken away without drift.
"""

from math import floor, ldexp, log

from purereg.design import Design, degrees_of
from purereg.errors import DataError
from purereg.exact import Ratio, least_common_multiple
from purereg.inputs import Data, Schema, join, listing, read
from purereg.matrix import quadratic_form
from purereg.packing import gram, symmetric
from purereg.runtime import Any, IntegerMatrix, Integers, gcd

LOG_PLACES = 60  # log weights are summed in fixed point, so that they too add in any order
NEVER_ADDED = "rows were subtracted that were never added. Subtract only rows that the sums hold."
WIDE_TERMS = 30  # with fewer columns than this, a table of sums is always small


class Moments:
    """Sum (i, j) is entry(i, j)/denominator. Index 0 is the constant 1, and -1 is y.

    >>> first, second = Moments().update([[1], [2]], [3, 5]), Moments().update([[4]], [6])
    >>> (first + second).table()
    [[3, 7, 14], [7, 21, 37], [14, 37, 70]]
    >>> first + second - second == first
    True
    """

    kept: "Data | None" = None  # the rows themselves, which only `RowMoments` keeps

    def __init__(self, degree: Any = 1) -> None:
        self.degree = degree
        self.degrees: Integers = []
        self.schema = Schema([], False, "y", {})
        self.count = 0  # rows of positive weight
        self.triangle: IntegerMatrix = []
        self.denominator = 1
        self.log_weights = 0
        self.precisions: Integers = []
        self.ranges: list[tuple[Ratio, Ratio]] | None = None  # unknown after a subtraction

    def update(self, X: Any, y: Any, sample_weight: Any = None) -> "Moments":
        """Add rows, and return self. A rejected batch changes nothing."""
        data = read(X, y, sample_weight, self.schema if self.degrees else None)
        self._become(self + sum_rows(data, self.degree))
        return self

    def __add__(self, other: "Moments") -> "Moments":
        return self._combine(other, 1)

    def __radd__(self, other: Any) -> "Moments":
        return self + Moments(self.degree) if other == 0 else NotImplemented  # for `sum`

    def __sub__(self, other: "Moments") -> "Moments":
        rest = self._combine(other, -1)
        size = len(rest.triangle)
        if rest.count < 0 or any(
            rest.entry(j, j) < 0 or rest.spread(j) < 0 or (rest.entry(j, j) and not rest.count)
            for j in range(size)
        ):
            raise DataError(NEVER_ADDED)
        return rest

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moments):
            return False
        first, second = self.summed().reduced(), other.summed().reduced()
        return first.count == second.count and (
            not first.count
            or (first.triangle, first.denominator) == (second.triangle, second.denominator)
        )

    def __repr__(self) -> str:
        return f"<Moments of {self.count} rows: {listing(self.term_names()[1:])}>"

    def entry(self, i: int, j: int) -> int:
        size = len(self.triangle)
        i, j = i % size, j % size
        return self.triangle[i][j] if j <= i else self.triangle[j][i]

    def table(self) -> IntegerMatrix:
        return symmetric(self.summed().triangle)

    def spread(self, j: int) -> int:
        """n·Σz² − (Σz)²: the variance of column j, times entry(0, 0)²."""
        return self.entry(0, 0) * self.entry(j, j) - self.entry(0, j) ** 2

    def total_weight(self) -> Ratio:
        return Ratio(self.entry(0, 0), self.denominator)

    def mean(self, j: int) -> Ratio:
        return Ratio(self.entry(0, j), self.entry(0, 0))

    def variance(self, j: int) -> Ratio:
        return Ratio(self.spread(j), self.entry(0, 0) ** 2)

    def squares(self, j: int, centred: bool) -> Ratio:
        """Σ w·z² for column j, about its mean or about 0."""
        if centred:
            return self.variance(j) * self.total_weight()
        return Ratio(self.entry(j, j), self.denominator)

    def sum_of_squares(self, vector: Integers) -> Ratio:
        """Σ w·(z·vector)². With the vector (coefficients, −1), that is the RSS."""
        total = quadratic_form(self.table(), vector)
        if total < 0:
            raise DataError(NEVER_ADDED)
        return Ratio(total, self.denominator)

    def terms(self) -> list[tuple[int, int]]:
        """The feature and the power of each column of X after the intercept's."""
        return [(f, p) for f, degree in enumerate(self.degrees) for p in range(1, degree + 1)]

    def term_names(self) -> list[str]:
        names = self.schema.names
        return ["intercept"] + [names[f] + (f"^{p}" if p > 1 else "") for f, p in self.terms()]

    def summed(self) -> "Moments":
        """These sums as a table. (`RowMoments` puts off making one.)"""
        return self

    def reduced(self) -> "Moments":
        """A copy in lowest terms, which is the same however the rows arrived."""
        divisor = self.denominator
        for row in self.triangle:
            for entry in row:
                if entry % divisor:
                    divisor = gcd(divisor, entry)
        copy = Moments()._become(self)
        copy.triangle = [[entry // divisor for entry in row] for row in self.triangle]
        copy.denominator //= divisor
        return copy

    def describe_columns(self, schema: Schema) -> None:
        self.schema, self.degrees = schema, degrees_of(self.degree, len(schema.names))

    def describe(self, data: Data, design: Design) -> None:
        """Record all but the sums for these rows."""
        self.describe_columns(data.schema)
        self.count = len(data.rows)
        self.denominator = design.unit * design.unit * design.weight_unit
        self.log_weights = sum(
            floor(ldexp(log(w) if type(w) is float else Ratio.of(w).log(), LOG_PLACES))
            for w in data.weights or ()
        )
        self.precisions = [column.precision for column in design.features]
        self.ranges = [(Ratio(c.low, c.unit), Ratio(c.high, c.unit)) for c in design.features]

    def _become(self, other: "Moments") -> "Moments":
        for name, value in other.summed().__dict__.items():
            setattr(self, name, value)
        return self

    def _combine(self, other: "Moments", sign: int) -> "Moments":
        if not isinstance(other, Moments):
            raise DataError("Moments combine only with Moments. Use update(X, y) to add rows.")
        if not other.count or (not self.degrees and sign > 0):
            return Moments()._become(other if other.count else self)
        first, second = self.summed(), other.summed()
        if first.degrees != second.degrees or first.schema.conflicts_with(second.schema):
            raise DataError(
                f"cannot combine {first!r} with {second!r}. "
                "Use the same columns, in the same order, with the same levels and degree."
            )
        total = Moments()._become(first if first.schema.named else second)
        total.denominator = least_common_multiple([first.denominator, second.denominator])
        a = total.denominator // first.denominator
        b = total.denominator // second.denominator * sign
        total.triangle = [
            [a * x + b * y for x, y in zip(one, two)]
            for one, two in zip(first.triangle, second.triangle)
        ]
        total.count = first.count + sign * second.count
        total.log_weights = first.log_weights + sign * second.log_weights
        total.precisions = list(map(min, first.precisions, second.precisions))
        total.ranges = None
        if sign > 0 and first.ranges and second.ranges:
            total.ranges = [
                (min(p[0], q[0]), max(p[1], q[1])) for p, q in zip(first.ranges, second.ranges)
            ]
        return total


def sum_rows(data: Data, degree: Any) -> Moments:
    """The sums of the rows, taken a block at a time."""
    total = Moments(degree)
    for block in data.counted().blocks():
        design = Design(block, degrees_of(degree, len(data.widths)))
        part = Moments(degree)
        part.describe(block, design)
        products, factors = gram(design.columns, design.bits, design.weights), design.factors
        part.triangle = [
            [entry * (own * factor) for entry, factor in zip(row, factors)]
            for row, own in zip(products, factors)
        ]
        total = total + part if total.count else part
    return total


def summarise(data: Data, degree: Any) -> Moments:
    """The sums of the rows, in whichever form is smaller."""
    if sum(degrees_of(degree, len(data.widths))) > max(2 * len(data.rows), WIDE_TERMS):
        from purereg.wide import RowMoments

        if data.counted().rows:
            return RowMoments(data, degree)
    return sum_rows(data, degree)


def total_of(parts: list[Moments]) -> Moments:
    """The sum of the parts, still in the smaller form."""
    if all(part.kept for part in parts):
        return summarise(join([part.kept for part in parts if part.kept]), parts[0].degree)
    return sum(parts[1:], parts[0])
