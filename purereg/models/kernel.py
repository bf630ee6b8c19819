"""Gaussian weights exp(−distance²/(2k²)) around a query, as integers.

Weights are relative to the nearest row, which gets 2^bits, and are rounded down. A far row gets 0,
and more bits bring it back. Nothing underflows.
"""

from math import exp, floor, ldexp, log, sqrt

from purereg.design import Design
from purereg.exact import Ratio, shifted, to_float
from purereg.runtime import (
    FLOAT_BITS,
    INFINITY,
    MAX_EXPONENT,
    Integers,
    bisect,
    bit_length,
    dist,
    repeat,
)

LN_2 = log(2)
LOG2_E = Ratio(0x171547652B82FE177, 1 << 64)
NEAR_BITS = 1000  # up to here, only the rows within reach along the first axis are looked at
TRUSTED = ldexp(
    1.0, FLOAT_BITS // 3
)  # exponents built from terms this large keep 2/3 of their bits


class Kernel:
    """`axes` lists the features that vary, with their scales. Rows are sorted along the first."""

    def __init__(self, design: Design, axes: list[tuple[int, Ratio]]) -> None:
        self.axes = []
        for feature, scale in axes:
            column = design.features[feature]
            stretch = (Ratio(1, column.unit) / scale).truncated(96)
            self.axes.append((feature, column, (column.low + column.high) // 2, stretch))
        coordinates = [
            [to_float((v - middle) * stretch.numerator, stretch.denominator) for v in column.values]
            for _, column, middle, stretch in self.axes
        ] or [[0.0] * len(design.columns[0])]
        self.keys = coordinates[0]
        self.points = list(zip(*coordinates))
        self.origin = (0.0,) * len(coordinates)
        self.widest_gap = 256 + 4 * max(design.bits)

    def locate(self, query: list[tuple[int, int]]) -> tuple[float, ...]:
        return tuple(
            [
                to_float(
                    (query[f][0] * column.unit - middle * query[f][1]) * stretch.numerator,
                    query[f][1] * stretch.denominator,
                )
                for f, column, middle, stretch in self.axes
            ]
            or [0.0]
        )

    def weigh(
        self, query: list[tuple[int, int]], rate: Ratio, gamma: float, bits: int, without: int
    ) -> tuple[int, Integers]:
        """The first row that counts, and the weights from there on. Row `without` gets none.

        `rate` is 1/(2k²), and `gamma` is its float.
        """
        point, start, stop = self.locate(query), 0, len(self.keys)
        size = dist(point, self.origin)
        if bits < NEAR_BITS and 1e-18 < gamma < 1e18 and size < 1e9:
            at, span = bisect(self.keys, point[0]), bits * LN_2 / gamma
            around = range(max(at - 2, 0), min(at + 2, stop))
            nearest = min([dist(point, self.points[i]) for i in around if i != without])
            reach = sqrt(nearest * nearest + span) * 1.001 + ldexp(size, 4 - FLOAT_BITS)
            start, stop = bisect(self.keys, point[0] - reach), bisect(self.keys, point[0] + reach)
            distances = list(map(dist, repeat(point), self.points[start:stop]))
            if start <= without < stop:
                distances[without - start] = INFINITY
            nearest = min(distances)
            reach = sqrt(nearest * nearest + span)
            if bits < MAX_EXPONENT - 8 and (size + reach) * reach * gamma < TRUSTED:
                top = bits * LN_2 + gamma * nearest * nearest
                return start, [floor(exp(top - gamma * d * d)) for d in distances]
        rows = [i for i in range(start, stop) if i != without]
        weights = [0] * (stop - start)
        for i, weight in zip(rows, self._exact_weights(query, rate, bits, rows)):
            weights[i - start] = weight
        return start, weights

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
            factor = (rate * LOG2_E * stretch * stretch / denominator**2).floor(places + 60)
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
