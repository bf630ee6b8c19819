"""The design matrix, a block of rows at a time, and the reference's sums of its products."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, starmap
from math import fsum, log, prod
from operator import mul

from ..exact import EXACT, Number, Ratio, Vector, over_one_denominator, precision_of, ratio
from ..matrix.algebra import cross_products, dot
from ..methods.irrational import sqrt
from ..methods.ridge_cv import rss_from_sums
from ..methods.scaling import squared_scale
from ..models.data.dataset import Dataset
from ..models.data.schema import Schema
from ..models.formulas.expressions import Call, evaluate, spelled
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Integers

if TYPE_CHECKING:
    from ..models.data.schema import Term

ZERO = Ratio(0)


class Totals:
    """ZᵀWZ of the rows so far, for Z = [X | y]. X has a column of ones, and one for each term.

    The `variables` are those of the terms, and then y. For each, `ranges` has its least and
    greatest value, and `precisions` the bits that it was rounded to. `rounded` names what a
    formula has computed in floats.
    """

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.terms = schema.terms
        self.variables = [*self.terms.variables, schema.response]
        self.products = [(), *self.terms.products]  # one for each column of X
        self.names = self.terms.names()
        self.size = len(self.names)
        self.ZtZ = [[ZERO] * (self.size + 1) for _ in range(self.size + 1)]
        self.count = 0
        self.weightless = 0  # the rows of weight 0, which are not counted
        self.log_weights = 0.0  # Σ ln w, which the likelihood needs
        self.ranges: dict[int, tuple[Ratio, Ratio]] = {}
        self.precisions = [EXACT] * len(self.variables)
        self.rounded: set[str] = set()

    def add(self, block: Dataset) -> None:
        rows = block.rows
        y = block.y
        weights = block.weights
        if weights:
            rows = list(compress(rows, weights))
            y = list(compress(y, weights))
            weights = list(compress(weights, weights))
            self.log_weights += fsum(map(_logarithm, weights))
        self.count += len(rows)
        self.weightless += len(block.rows) - len(rows)
        if rows:
            cells: dict[str, Vector] = dict(zip(self.schema.features, zip(*rows)))
            values = [evaluate(x, cells, range(len(rows)), "row") for x in self.terms.variables]
            self._add_products([*values, y], weights)

    def means(self, j: int) -> tuple[Ratio, Ratio]:
        """Of column j, and of its square."""
        return self.XtX[0][j] / self.weight, self.XtX[j][j] / self.weight

    def deviation(self, j: int) -> Ratio:
        return sqrt(squared_scale(*self.means(j), "std"))

    def mean_of(self, w: list[Ratio]) -> Ratio:
        """The mean of the predictions."""
        return dot(w, self.XtX[0]) / self.weight

    def rss(self, w: list[Ratio]) -> Ratio:
        return rss_from_sums(self.ZtZ, w)

    def rmse(self, w: list[Ratio]) -> Ratio:
        return sqrt(self.rss(w) / self.weight)

    def _add_variable(self, j: int, values: Vector) -> tuple[Integers, int]:
        """Widen what is known of variable j. Its values come back as integers over one unit."""
        integers, unit = over_one_denominator(values)
        ends = [Ratio(min(integers), unit), Ratio(max(integers), unit), *self.ranges.get(j, ())]
        self.ranges[j] = (min(ends), max(ends))
        floats = (value for value in values if type(value) is float)
        self.precisions[j] = min(self.precisions[j], precision_of(floats, FLOAT_BITS))
        if isinstance(self.variables[j], Call) and self.precisions[j] < EXACT:
            self.rounded.add(spelled(self.variables[j]))
        return integers, unit

    def _add_products(self, variables: list[Vector], weights: Vector | None) -> None:
        """The reference is quickest on integers, so each column's unit is divided out after."""
        integers, own_units = zip(*starmap(self._add_variable, enumerate(variables)))
        terms = [*self.products, ((-1, 1),)]  # y is the last variable
        columns = [_column(term, integers) for term in terms]
        units = [value_of(term, own_units) for term in terms]
        for i, row in enumerate(cross_products(columns, weights)):
            for j, entry in enumerate(row):
                self.ZtZ[i][j] += entry / (units[i] * units[j])
        self.XtX = [row[:-1] for row in self.ZtZ[:-1]]
        *self.Xty, self.yty = self.ZtZ[-1]
        self.weight = self.XtX[0][0]
        # The sum of y's squares about its mean, or about 0 if y is constant.
        self.spread = self.yty - self.Xty[0] ** 2 / self.weight or self.yty


def value_of(term: Term, values: Sequence[Ratio | int]) -> Ratio:
    return prod((values[j] ** power for j, power in term), start=Ratio(1))


def _column(term: Term, variables: Sequence[Integers]) -> Integers:
    column = [1] * len(variables[0])
    for j, power in term:
        for _ in range(power):
            column = list(map(mul, column, variables[j]))
    return column


def _logarithm(number: Number) -> float:
    numerator, denominator = ratio(number)
    return log(numerator) - log(denominator)
