"""The exact sums Σ w·zᵢ·zⱼ over some rows, where z = (1, the terms, y).

They hold XᵀX, Xᵀy and yᵀy, which is all that a linear model needs from the data. Being exact, they
are the same for any row order, and sets of rows can be added and taken away without drift.
"""

from ...errors import DataError
from ...exact import Ratio, Vector, over_one_denominator
from ...matrix.algebra import symmetric
from ...methods.dependence import WHOLE, rounding_share
from ...methods.running.sums import FADED_PRECISION
from ...runtime import IntegerMatrix, Integers, mul
from ..data.schema import Schema

NEVER_ADDED = "rows were subtracted that were never added. Subtract only rows that the sums hold."
NO_ROWS = "there are no rows to fit. Pass some, with weights that are not zero."
NARROW = 30  # with this many terms or fewer, a table of sums is always small


class Tally:
    """What is known of some rows beside their sums.

    `count` is of the rows of positive weight, and `log_weights` is Σ ln w in fixed point. For each
    variable, `precisions` has the bits that it was rounded to, and `ranges` its least and greatest
    value. The ranges are unknown after a subtraction.

    A variable that is computed from others inherits their errors, whatever its own size. Its bits
    count from its greatest value down to its greatest error, so they and its range give the error.
    """

    def __init__(
        self,
        count: int,
        log_weights: int,
        precisions: Integers,
        ranges: "list[tuple[Ratio, Ratio]] | None",
    ) -> None:
        self.count = count
        self.log_weights = log_weights
        self.precisions = precisions
        self.ranges = ranges


class Sums:
    """Sum (i, j) is entry(i, j)/denominator(). Index 0 is the constant 1, and −1 is y.

    Sums never change. There are two kinds: `SummedRows` holds a table of them, and `KeptRows` holds
    the rows, for data with more terms than rows.
    """

    is_faded = False  # once `forget` has cut them, they are inexact and their rows have no count

    def __init__(self, schema: Schema, tally: Tally) -> None:
        self.schema = schema
        self.tally = tally
        self.count = tally.count

    def entry(self, i: int, j: int) -> int:
        raise NotImplementedError

    def denominator(self) -> int:
        raise NotImplementedError

    def sum_of_squares(self, vector: Vector) -> Ratio:
        """Σ w·(z·vector)²."""
        raise NotImplementedError

    def tabulated(self) -> "SummedRows":
        raise NotImplementedError

    def residual_squares(self, coefficients: Vector) -> Ratio:
        """The RSS, Σ w·(y − prediction)², for coefficients with the intercept first."""
        return self.sum_of_squares(list(coefficients) + [-1])

    def mean_squared_error(self, coefficients: Vector) -> Ratio:
        return self.residual_squares(coefficients) / self.total_weight()

    def scatter(self, j: int) -> int:
        """n·Σz² − (Σz)²: the variance of column j, times entry(0, 0)²."""
        return self.entry(0, 0) * self.entry(j, j) - self.entry(0, j) ** 2

    def total_weight(self) -> Ratio:
        return Ratio(self.entry(0, 0), self.denominator())

    def is_weighted(self) -> bool:
        """Weights with a sum of n and a product of 1 are all 1."""
        return bool(self.tally.log_weights or self.total_weight() - self.count)

    def mean(self, j: int) -> Ratio:
        return Ratio(self.entry(0, j), self.entry(0, 0))

    def variance(self, j: int) -> Ratio:
        scatter = self.scatter(j)
        if self.is_faded:  # the cut gives even a constant column a little scatter
            noise = rounding_share(FADED_PRECISION) * self.entry(0, 0) * self.entry(j, j)
            if noise > scatter * WHOLE:
                return Ratio(0)
        return Ratio(scatter, self.entry(0, 0) ** 2)

    def squares(self, j: int, centred: bool) -> Ratio:
        """Σ w·z² for column j, about its mean or about 0."""
        if centred:
            return self.variance(j) * self.total_weight()
        return Ratio(self.entry(j, j), self.denominator())

    def rounding(self, columns: Integers) -> IntegerMatrix:
        """The share of each entry of XᵀX that rounding the variables could account for.

        Moving x by εx moves xᵖ by pε·xᵖ. So its powers move together, and the share of Σxᵖxᑫ is
        p·q·ε². That is why a high degree far from zero is still solved.
        """
        shares = [[0] * len(columns) for _ in columns]
        uses: dict[int, list[tuple[int, int]]] = {}  # a variable's positions, and its power there
        for i, j in enumerate(columns):
            for variable, power in self.schema.terms.products[j - 1] if j else ():
                uses.setdefault(variable, []).append((i, power))
        for variable, powers in uses.items():
            square = rounding_share(self.tally.precisions[variable])
            for i, p in powers if square else ():
                for k, q in powers:
                    shares[i][k] += square * p * q
        return shares


class SummedRows(Sums):
    """The table of sums is symmetric, so only its lower `triangle` is kept."""

    def __init__(
        self,
        schema: Schema,
        tally: Tally,
        triangle: IntegerMatrix,
        denominator: int,
        guard_bits: int = 0,
    ) -> None:
        super().__init__(schema, tally)
        self.triangle = triangle
        self.guard_bits = guard_bits  # by which faded sums are finer than any row
        self.is_faded = guard_bits > 0
        self._denominator = denominator

    def entry(self, i: int, j: int) -> int:
        size = len(self.triangle)
        i %= size
        j %= size
        return self.triangle[i][j] if j <= i else self.triangle[j][i]

    def denominator(self) -> int:
        return self._denominator

    def sum_of_squares(self, vector: Vector) -> Ratio:
        v, unit = over_one_denominator(vector)
        total = 0
        for row, own in zip(self.triangle, v):
            if own:  # each entry below the diagonal stands for two
                total += (2 * sum(map(mul, row, v)) - row[-1] * own) * own
        if total < 0:
            raise DataError(NEVER_ADDED)
        return Ratio(total, self._denominator * unit * unit)

    def tabulated(self) -> "SummedRows":
        return self

    def table(self) -> IntegerMatrix:
        return symmetric(self.triangle)
