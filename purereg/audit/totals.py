"""The design matrix, a block of rows at a time, and the reference's sums of its products."""

from __future__ import annotations

from itertools import compress
from math import fsum, log
from operator import mul

from ..exact import EXACT, Number, Ratio, Vector, over_one_denominator, precision_of, ratio
from ..matrix.algebra import cross_products
from ..methods.least_squares import normal_equations
from ..models.data.dataset import Dataset
from ..models.data.schema import Schema
from ..models.formulas.expressions import evaluate
from ..runtime import FLOAT_BITS, Integers

ZERO = Ratio(0)


class Totals:
    """XᵀWX, XᵀWy and yᵀWy of the rows so far. X has a column of ones, and then one for each term.

    The rows hold the `features`, in that order. For each variable of the terms, `ranges` has its
    least and greatest value, and `precisions` the bits that it was rounded to.
    """

    def __init__(self, schema: Schema, features: list[str]) -> None:
        terms = schema.terms
        self.schema = schema
        self.terms = terms
        self.names = terms.names()
        self.features = features
        self.size = len(terms) + 1
        self.XtX = [[ZERO] * self.size for _ in range(self.size)]
        self.Xty = [ZERO] * self.size
        self.yty = ZERO
        self.count = 0
        self.weightless = 0  # the rows of weight 0, which are not counted
        self.log_weights = 0.0  # Σ ln w, which the likelihood needs
        self.ranges: dict[int, tuple[Ratio, Ratio]] = {}
        self.precisions = [EXACT] * len(terms.variables)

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
            cells: dict[str, Vector] = dict(zip(self.features, zip(*rows)))
            self._add_reference_levels(cells)
            variables = []
            for j, expression in enumerate(self.terms.variables):
                values = evaluate(expression, cells, range(len(rows)), "row")
                variables.append(self._add_variable(j, values))
            self._add_products(variables, y, weights)

    def mean(self, j: int) -> Ratio:
        return self.XtX[0][j] / self.XtX[0][0]

    def mean_square(self, j: int) -> Ratio:
        return self.XtX[j][j] / self.XtX[0][0]

    def variance(self, j: int) -> Ratio:
        return (self.mean_square(j) - self.mean(j) ** 2).reduced()

    def _add_reference_levels(self, cells: dict[str, Vector]) -> None:
        """The file's reference level has no column, but another tool may have given it a term."""
        for column in self.schema.categories():
            for name in column.features:
                if name not in cells:
                    others = [cells[other] for other in column.indicators if other != name]
                    cells[name] = [int(not any(row)) for row in zip(*others)]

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
        targets, y_unit = over_one_denominator(y)
        w, w_unit = over_one_denominator(weights or [])
        XtX, Xty = normal_equations(list(zip(*columns)), targets, w)
        for i in range(self.size):
            for j in range(self.size):
                self.XtX[i][j] += XtX[i][j] / (w_unit * units[i] * units[j])
            self.Xty[i] += Xty[i] / (w_unit * units[i] * y_unit)
        self.yty += cross_products([targets], w)[0][0] / (w_unit * y_unit * y_unit)


def _logarithm(number: Number) -> float:
    numerator, denominator = ratio(number)
    return log(numerator) - log(denominator)
