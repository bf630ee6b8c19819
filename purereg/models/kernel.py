"""Gaussian weights exp(−distance²/(2k²)) around a query, as integers.

Weights are relative to the nearest row, which gets 2^bits, and are rounded down. A far row gets 0,
and more bits bring it back. Nothing underflows.
"""

from math import exp, floor, ldexp, log, sqrt

from purereg.columns import Column
from purereg.design import Design
from purereg.exact import Ratio, ratio, shifted, to_float
from purereg.runtime import (
    FLOAT_BITS,
    INFINITY,
    MAX_EXPONENT,
    Any,
    Integers,
    Vector,
    bisect,
    bit_length,
    dist,
    repeat,
)

LN_2 = log(2)
LOG2_E = Ratio(0x171547652B82FE177, 1 << 64)
NEAR_BITS = 1000  # up to here, only the rows within reach along the first axis are looked at
TRUSTED = ldexp(1.0, FLOAT_BITS // 3)  # sums of terms this large keep 2/3 of a float's bits


class Query:
    """A row's exact values and its coordinates. The training row `without` gets no weight."""

    def __init__(self, row: Any, point: tuple[float, ...], without: int = -1) -> None:
        self.values = [ratio(value) for value in row]
        self.point = point
        self.without = without


class Rate:
    """1/(2k²) in the kernel's coordinates."""

    def __init__(self, exact: Ratio) -> None:
        self.exact = exact
        self.value = exact.rounded()
        self.suits_floats = 1e-18 < self.value < 1e18


class Kernel:
    """`axes` lists the features that vary, with their scales. Rows are sorted along the first.

    A `rough` kernel takes distances from `math.dist`, whose last bits differ between interpreters.
    """

    def __init__(self, design: Design, axes: list[tuple[int, Ratio]], rough: bool) -> None:
        self.axes = []
        for feature, scale in axes:
            column = design.features[feature]
            middle = Ratio(column.low + column.high, 2 * column.unit)
            self.axes.append((feature, column, middle, (Ratio(1) / scale).truncated(96)))
        self.coordinates = self.locate(design)
        self.keys = self.coordinates[0]
        self.points = list(zip(*self.coordinates)) if rough else None
        self.widest_gap = 256 + 4 * max(design.bits) + bit_length(max(design.weights or [1]))

    def locate(self, design: Design) -> list[Vector]:
        """Where these rows lie along each axis."""
        return [
            as_floats(design.features[feature], middle, stretch)
            for feature, _, middle, stretch in self.axes
        ] or [[0.0] * len(design.columns[0])]

    def weigh(self, query: Query, rate: Rate, bits: int) -> tuple[int, Integers]:
        """The first row that counts, and the weights from there on."""
        point, start, stop, gamma = query.point, 0, len(self.keys), rate.value
        size = max(map(abs, point))
        if bits < NEAR_BITS and rate.suits_floats and size < 1e9:
            at, span = bisect(self.keys, point[0]), bits * LN_2 / gamma
            nearest = min(self.squared_distances(query, max(at - 2, 0), at + 2))
            reach = sqrt(nearest + span) * 1.001 + ldexp(size, 4 - FLOAT_BITS)
            start, stop = bisect(self.keys, point[0] - reach), bisect(self.keys, point[0] + reach)
            squares = self.squared_distances(query, start, stop)
            nearest = min(squares)
            reach = sqrt(nearest + span)
            if bits < MAX_EXPONENT - 8 and (size + reach) * reach * gamma < TRUSTED:
                top = bits * LN_2 + gamma * nearest
                return start, [floor(exp(top - gamma * square)) for square in squares]
        rows = [i for i in range(start, stop) if i != query.without]
        weights = [0] * (stop - start)
        for i, weight in zip(rows, self._exact_weights(query.values, rate.exact, bits, rows)):
            weights[i - start] = weight
        return start, weights

    def squared_distances(self, query: Query, start: int, stop: int) -> Vector:
        if self.points:
            squares = [d * d for d in map(dist, repeat(query.point), self.points[start:stop])]
        else:
            squares = [0.0] * (stop - start)
            for q, column in zip(query.point, self.coordinates):
                squares = [sum_ + (x - q) * (x - q) for sum_, x in zip(squares, column[start:stop])]
        if start <= query.without < stop:
            squares[query.without - start] = INFINITY
        return squares

    def _exact_weights(
        self, query: list[tuple[int, int]], rate: Ratio, bits: int, rows: Integers
    ) -> Integers:
        """For a far query or a narrow kernel, where floats would blur the distances."""
        halvings = [0] * len(rows)  # −log₂ of each weight, with 60 bits after the point
        for feature, column, _, stretch in self.axes:
            numerator, denominator = query[feature]
            squares = [
                (column.values[i] * denominator - numerator * column.unit) ** 2 for i in rows
            ]
            places = bit_length(max(squares))
            factor = (rate * LOG2_E * stretch * stretch / (denominator * column.unit) ** 2).floor(
                places + 60
            )
            halvings = [h + (square * factor >> places) for h, square in zip(halvings, squares)]
        weights, level, previous = [0] * len(rows), 0, min(halvings)
        for halving, i in sorted(zip(halvings, range(len(rows)))):
            # Past a wide gap, lighter rows only decide what heavier ones leave open. A wider gap
            # changes nothing more, so it is narrowed, which keeps the integers short.
            gap, previous = halving - previous, halving
            level += gap if bits < NEAR_BITS else min(gap, self.widest_gap << 60)
            whole, fraction = divmod(level, 1 << 60)
            if whole > bits:
                break
            weights[i] = shifted(
                floor(ldexp(2 ** -to_float(fraction, 1 << 60), 60)), bits - whole - 60
            )
        return weights


def as_floats(column: Column, centre: Ratio, stretch: Ratio) -> Vector:
    """(x − centre)·stretch for each x, with the subtraction exact."""
    scale, offset = centre.denominator, centre.numerator * column.unit
    factor = stretch / (scale * column.unit)
    return [
        to_float((v * scale - offset) * factor.numerator, factor.denominator) for v in column.values
    ]
