"""The exact sums Σ w·zᵢ·zⱼ over the rows, where z = (1, the terms, y).

They hold XᵀX, Xᵀy and yᵀy, which is all that a linear model needs from the data. Being exact, they
are the same for any row order, and sets of rows can be added and taken away without drift.

A board that streams single rows needs only this file. Blocks of rows are summed in `design`, and
whole sets of sums are combined in `arithmetic`.
"""

from ..errors import listing
from ..exact import EXACT, Ratio, least_common_multiple, over_one_denominator, precision_of
from ..inputs.data import Data, Schema, read, terms_of
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Any, IntegerMatrix, Integers, Vector

if TYPE_CHECKING:
    from ..inputs.data import Term

NARROW = 30  # with this many terms or fewer, a table of sums is always small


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
        self.guard_bits = 0  # by which the sums are finer than any row, once they have faded
        # For each variable: the bits that it was rounded to, and its least and greatest value.
        self.precisions: Integers = []
        self.ranges: list[tuple[Ratio, Ratio]] | None = None  # unknown after a subtraction

    def update(self, X: Any, y: Any, sample_weight: Any = None) -> "Moments":
        """Add rows, and return self. A rejected batch changes nothing."""
        data = read(X, y, sample_weight, self.schema if self.terms else None)
        return _arithmetic().copy(self + sum_rows(data, self.degree), self)  # type: ignore[no-any-return]

    def add_row(self, row: Vector, y: Any, weight: Any) -> None:
        """Add one row's products straight into the sums. A bad value raises first."""
        values, unit = over_one_denominator(list(row) + [y])
        z = [unit] + values
        top = 1
        if len(self.terms) > len(row):  # then all of z goes over the unit of the highest power
            top = max([term[0][1] for term in self.terms])
            powers = [values[j] ** p * unit ** (top - p) for ((j, p),) in self.terms]
            z = [unit**top] + powers + [values[-1] * unit ** (top - 1)]
        (share,), below = ([1], 1) if weight is None else over_one_denominator([weight])
        below *= z[0] * z[0]
        if not self.count:
            self.triangle = [[0] * (i + 1) for i in range(len(z))]
            self.precisions = [EXACT] * len(row)
            self.ranges = [(Ratio(v, unit), Ratio(v, unit)) for v in values[:-1]]
        if self.denominator % (below << self.guard_bits):
            common = least_common_multiple([self.denominator, below << self.guard_bits])
            self.triangle = [[e * (common // self.denominator) for e in r] for r in self.triangle]
            self.denominator = common
        share *= self.denominator // below
        for sums, own in zip(self.triangle, z):
            own *= share
            for j, entry in enumerate(sums):
                sums[j] = entry + own * z[j]
        self.count += 1
        if weight is not None:
            from ..irrational import fixed_log

            self.log_weights += fixed_log(weight)
        for j, (low, high) in enumerate(self.ranges or ()):
            v = values[j]
            if v * low.denominator < low.numerator * unit:
                self.ranges[j] = Ratio(v, unit), high  # type: ignore[index]
            elif v * high.denominator > high.numerator * unit:
                self.ranges[j] = low, Ratio(v, unit)  # type: ignore[index]
        for j, bits in enumerate(self.precisions):
            if bits > FLOAT_BITS and type(row[j]) is float:
                self.precisions[j] = min(bits, precision_of(row[j : j + 1], FLOAT_BITS))

    def __add__(self, other: "Moments") -> Any:
        return _arithmetic().combine(self, other, 1, Moments)

    def __radd__(self, other: Any) -> Any:
        return self + Moments(self.degree) if other == 0 else NotImplemented  # for `sum`

    def __sub__(self, other: "Moments") -> Any:
        return _arithmetic().combine(self, other, -1, Moments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moments) and _arithmetic().equal(self.reduced(), other.reduced())

    def __repr__(self) -> str:
        return f"<Moments of {self.count} rows: {listing(self.term_names()[1:])}>"

    def reduced(self) -> "Moments":
        """A copy in lowest terms, which is the same however the rows arrived."""
        copy: Moments = _arithmetic().in_lowest_terms(self, Moments())
        return copy

    def sum_of_squares(self, vector: Vector) -> Ratio:
        """Σ w·(z·vector)². With the vector (coefficients, −1), that is the RSS."""
        total: Ratio = _arithmetic().sum_of_squares(self, vector)
        return total

    def entry(self, i: int, j: int) -> int:
        size = len(self.triangle)
        i = i % size
        j = j % size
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


def sum_rows(data: Data, degree: Any) -> Moments:
    """The sums of the rows, taken a block at a time."""
    from .design import Design

    total = None
    terms = terms_of(data.schema, degree) if data.rows else []
    for block in data.counted().blocks():
        part = Moments(degree)
        design = Design(block, terms)
        design.describe(part, block)
        part.triangle = design.sums()
        total = total + part if total else part
    return total or Moments(degree)


def _arithmetic() -> Any:
    from . import arithmetic

    return arithmetic
