"""The exact sums Σ w·zᵢ·zⱼ over the rows, where z = (1, the terms, y).

They hold XᵀX, Xᵀy and yᵀy, which is all that a linear model needs from the data. Being exact, they
are the same for any row order, and sets of rows can be added and taken away without drift.
"""

from math import floor, ldexp, log

from purereg.errors import DataError, listing
from purereg.exact import Ratio, common_divisor, least_common_multiple, over_one_denominator
from purereg.inputs.data import Data, Schema, read
from purereg.matrix import multiply, transpose
from purereg.runtime import Any, IntegerMatrix, Integers, Vector, mul
from purereg.sums.design import Design, Term, terms_of

LOG_PLACES = 60  # log weights are summed in fixed point, so that they too add in any order
NARROW = 30  # with this many terms or fewer, a table of sums is always small
NEVER_ADDED = "rows were subtracted that were never added. Subtract only rows that the sums hold."


class Moments:
    """The sums of some rows. Sum (i, j) is entry(i, j)/denominator.

    Index 0 is the constant 1, and -1 is y.

    >>> first, second = Moments().update([[1], [2]], [3, 5]), Moments().update([[4]], [6])
    >>> (first + second).table()
    [[3, 7, 14], [7, 21, 37], [14, 37, 70]]
    >>> first + second - second == first
    True
    """

    def __init__(self, degree: Any = 1) -> None:
        self.degree = degree
        self.schema = Schema([], False)
        self.terms: list[Term] = []
        self.count = 0  # rows of positive weight
        self.triangle: IntegerMatrix = []  # the table is symmetric, so this is its lower half
        self.denominator = 1
        self.log_weights = 0
        # For each variable: the bits that it was rounded to, and its least and greatest value.
        self.precisions: Integers = []
        self.ranges: list[tuple[Ratio, Ratio]] | None = None  # unknown after a subtraction

    def update(self, X: Any, y: Any, sample_weight: Any = None) -> "Moments":
        """Add rows, and return self. A rejected batch changes nothing."""
        data = read(X, y, sample_weight, self.schema if self.terms else None)
        return _copy(self + sum_rows(data, self.degree), self)

    def __add__(self, other: "Moments") -> "Moments":
        return self._combine(other, 1)

    def __radd__(self, other: Any) -> "Moments":
        return self + Moments(self.degree) if other == 0 else NotImplemented  # for `sum`

    def __sub__(self, other: "Moments") -> "Moments":
        rest = self._combine(other, -1)
        if rest.count < 0 or any(
            rest.entry(j, j) < 0 or rest.spread(j) < 0 or (rest.entry(j, j) and not rest.count)
            for j in range(len(rest.triangle))
        ):
            raise DataError(NEVER_ADDED)
        return rest

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Moments):
            return False
        first, second = self.reduced(), other.reduced()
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
        lower = self.summed().triangle
        return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]

    def spread(self, j: int) -> int:
        """n·Σz² − (Σz)²: the variance of column j, times entry(0, 0)²."""
        return self.entry(0, 0) * self.entry(j, j) - self.entry(0, j) ** 2

    def total_weight(self) -> Ratio:
        return Ratio(self.entry(0, 0), self.denominator)

    def is_weighted(self) -> bool:
        """Weights with a sum of n and a product of 1 are all 1."""
        return bool(self.log_weights or self.total_weight() - self.count)

    def mean(self, j: int) -> Ratio:
        return Ratio(self.entry(0, j), self.entry(0, 0))

    def variance(self, j: int) -> Ratio:
        return Ratio(self.spread(j), self.entry(0, 0) ** 2)

    def squares(self, j: int, centred: bool) -> Ratio:
        """Σ w·z² for column j, about its mean or about 0."""
        if centred:
            return self.variance(j) * self.total_weight()
        return Ratio(self.entry(j, j), self.denominator)

    def sum_of_squares(self, vector: Vector) -> Ratio:
        """Σ w·(z·vector)². With the vector (coefficients, −1), that is the RSS."""
        v, unit = over_one_denominator(vector)
        total = sum([sum(map(mul, row, v)) * own for row, own in zip(self.table(), v) if own])
        if total < 0:
            raise DataError(NEVER_ADDED)
        return Ratio(total, self.denominator * unit * unit)

    def term_names(self) -> list[str]:
        formula = self.schema.formula
        names = formula.variable_names if formula else self.schema.names
        return ["intercept"] + [
            ":".join([names[j] + (f"^{power}" if power > 1 else "") for j, power in term])
            for term in self.terms
        ]

    def summed(self) -> "Moments":
        """These sums as a table. (`RowMoments` puts off making one.)"""
        return self

    def reduced(self) -> "Moments":
        """A copy in lowest terms, which is the same however the rows arrived."""
        copy = _copy(self, Moments())
        divisor = common_divisor([[copy.denominator]] + copy.triangle)
        copy.triangle = [[entry // divisor for entry in row] for row in copy.triangle]
        copy.denominator //= divisor
        return copy

    def describe(self, data: Data, terms: list[Term]) -> Design:
        """Record all about these rows but their sums, and return their design matrix."""
        design = Design(data, terms)
        self.schema, self.terms, self.count = data.schema, terms, len(data.rows)
        self.denominator = design.unit * design.unit * design.weight_unit
        self.log_weights = sum(map(fixed_log, data.weights or ()))
        self.precisions = [column.precision for column in design.variables]
        self.ranges = [(Ratio(c.low, c.unit), Ratio(c.high, c.unit)) for c in design.variables]
        return design

    def _combine(self, other: "Moments", sign: int) -> "Moments":
        if not isinstance(other, Moments):
            raise DataError("Moments combine only with Moments. Use update(X, y) to add rows.")
        if not other.count or (not self.terms and sign > 0):
            return _copy(other if other.count else self, Moments())
        first, second = self.summed(), other.summed()
        is_alike = first.terms == second.terms and not first.schema.conflicts_with(second.schema)
        has_formula = first.schema.formula or second.schema.formula
        if not is_alike or (has_formula and first.term_names() != second.term_names()):
            raise DataError(
                f"cannot combine {first!r} with {second!r}. "
                "Use the same columns, in the same order, with the same levels and degree."
            )
        total = _copy(first if first.schema.named else second, Moments())
        total.denominator = least_common_multiple([first.denominator, second.denominator])
        a = total.denominator // first.denominator
        b = total.denominator // second.denominator * sign
        total.triangle = [
            [a * x + b * y for x, y in zip(*rows)] for rows in zip(first.triangle, second.triangle)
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
    total, terms = None, terms_of(data.schema, degree) if data.rows else []
    for block in data.counted().blocks():
        part = Moments(degree)
        design = part.describe(block, terms)
        part.triangle = [
            [entry * own * factor for entry, factor in zip(row[: i + 1], design.factors)]
            for i, (row, own) in enumerate(zip(_products(design), design.factors))
        ]
        total = total + part if total else part
    return total or Moments(degree)


def fixed_log(weight: Any) -> int:
    """2^LOG_PLACES·ln(weight)."""
    if type(weight) is float:
        return floor(ldexp(log(weight), LOG_PLACES))
    from purereg.irrational import log as exact_log

    return floor(ldexp(exact_log(Ratio.of(weight)), LOG_PLACES))


def _products(design: Design) -> IntegerMatrix:
    """ZᵀWZ for the design's integers Z. Only the lower half is used."""
    if design.is_long:
        from purereg.fast.products import lower_products

        return lower_products(design.columns, design.weights, design.lengths())
    ZtW = [design.weighted(column) for column in design.columns]
    return multiply(ZtW, transpose(design.columns))


def _copy(source: Moments, destination: Moments) -> Moments:
    for name, value in source.summed().__dict__.items():
        setattr(destination, name, value)
    return destination
