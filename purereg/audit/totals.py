"""The design matrix, a block of rows at a time, and the reference's sums of its products."""

from __future__ import annotations

from itertools import compress
from math import fsum, log
from operator import mul

from ..exact import EXACT, Number, Ratio, Vector, over_one_denominator, precision_of, ratio
from ..matrix.algebra import cross_products, dot
from ..methods.ridge_cv import rss_from_sums
from ..models.data.dataset import Dataset
from ..models.data.schema import Schema
from ..models.formulas.expressions import Call, Expression, evaluate, spelled
from ..runtime import FLOAT_BITS, Integers

ZERO = Ratio(0)


class Totals:
    """ZᵀWZ of the rows so far, for Z = [X | y]. X has a column of ones, and one for each term.

    For each variable of the terms, `ranges` has its least and greatest value, and `precisions` the
    bits that it was rounded to. `rounded` names what a formula has computed in floats.
    """

    def __init__(self, schema: Schema) -> None:
        terms = schema.terms
        self.schema = schema
        self.terms = terms
        self.names = terms.names()
        self.size = len(terms) + 1
        self.ZtZ = [[ZERO] * (self.size + 1) for _ in range(self.size + 1)]
        self.count = 0
        self.weightless = 0  # the rows of weight 0, which are not counted
        self.log_weights = 0.0  # Σ ln w, which the likelihood needs
        self.ranges: dict[int, tuple[Ratio, Ratio]] = {}
        self.precisions = [EXACT] * len(terms.variables)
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
            variables = []
            for j, expression in enumerate(self.terms.variables):
                values = evaluate(expression, cells, range(len(rows)), "row")
                variables.append(self._add_variable(j, values))
                self._note_rounding(expression, values)
            self._note_rounding(self.schema.response, y)
            self._add_products(variables, y, weights)

    def mean(self, j: int) -> Ratio:
        return self.XtX[0][j] / self.XtX[0][0]

    def mean_square(self, j: int) -> Ratio:
        return self.XtX[j][j] / self.XtX[0][0]

    def variance(self, j: int) -> Ratio:
        return (self.mean_square(j) - self.mean(j) ** 2).reduced()

    def mean_of(self, w: list[Ratio]) -> Ratio:
        """The mean of the predictions."""
        return dot(w, self.XtX[0]) / self.XtX[0][0]

    def spread(self) -> Ratio:
        """The sum of y's squares about its mean, or about 0 if y is constant."""
        return self.yty - self.Xty[0] ** 2 / self.XtX[0][0] or self.yty

    def rss(self, w: list[Ratio]) -> Ratio:
        return rss_from_sums(self.ZtZ, w)

    def _note_rounding(self, expression: Expression, values: Vector) -> None:
        if isinstance(expression, Call) and precision_of(values, FLOAT_BITS) < EXACT:
            self.rounded.add(spelled(expression))

    def _add_variable(self, j: int, values: Vector) -> tuple[Integers, int]:
        """Widen what is known of variable j. Its values come back as integers over one unit."""
        integers, unit = over_one_denominator(values)
        ends = [Ratio(min(integers), unit), Ratio(max(integers), unit), *self.ranges.get(j, ())]
        self.ranges[j] = (min(ends), max(ends))
        floats = (value for value in values if type(value) is float)
        self.precisions[j] = min(self.precisions[j], precision_of(floats, FLOAT_BITS))
        return integers, unit

    def _add_products(
        self, variables: list[tuple[Integers, int]], y: Vector, weights: Vector | None
    ) -> None:
        """The reference is quickest on integers, so each column's unit is divided out after."""
        columns = [[1] * len(y)]
        units = [1]
        for term in self.terms.products:
            column = columns[0]
            unit = 1
            for j, power in term:
                integers, own_unit = variables[j]
                for _ in range(power):
                    column = list(map(mul, column, integers))
                    unit *= own_unit
            columns.append(column)
            units.append(unit)
        units.append(1)
        for i, row in enumerate(cross_products([*columns, y], weights)):
            for j, entry in enumerate(row):
                self.ZtZ[i][j] += entry / (units[i] * units[j])
        self.XtX = [row[:-1] for row in self.ZtZ[:-1]]
        *self.Xty, self.yty = self.ZtZ[-1]


def _logarithm(number: Number) -> float:
    numerator, denominator = ratio(number)
    return log(numerator) - log(denominator)
