"""A linear or polynomial model in the form that is safe to evaluate in floats.

8176969 − 8088x + 2x² loses seven digits to cancellation near x = 2022; 1 + 2(x − 2022)² loses
none. So predictions and exported code use

    constant + Σ over variables (b₁t + b₂t² + …) + Σ b·(a product of several t),

where t = (x − centre)/2^exponent, and each b is rounded from the unrounded solution. Where even
these terms cancel, as they do for nearly collinear columns, a fit predicts in integers. It does so
too where the form would be too long: centring turns a⁵b⁵c⁵d⁵e⁵f⁵ into 6⁶ products.
"""

from math import isfinite

from ...errors import DataError
from ...exact import Ratio, Vector, over_one_denominator, ratio, to_float
from ...runtime import (
    DIVISION_ROUNDS_RIGHT,
    FLOAT_BITS,
    MAX_EXPONENT,
    TYPE_CHECKING,
    Floats,
    add,
    mul,
)
from ..data.dataset import Dataset
from ..sums.base import Sums

if TYPE_CHECKING:
    from collections.abc import Sequence

    from typing_extensions import TypeGuard

    from ..data.schema import Term

    Ranges = list[tuple[Ratio, Ratio]]

MOST_CANCELLATION = 12  # terms this many times y still leave a prediction 14 digits
# The products that centring may make: some for any model, and more for each of its terms.
SPARE_PRODUCTS = 4096
PRODUCTS_PER_TERM = 64  # as many as six factors without powers make


class Curve:
    """One variable's own part of the model: b₁t + b₂t² + …."""

    def __init__(self, centre: Ratio, exponent: int, coefficients: Floats) -> None:
        self.centre = centre
        self.exponent = exponent
        self.coefficients = coefficients
        self.width = Ratio.power_of_two(exponent)
        self.float_centre = centre.rounded()
        self.float_width = self.width.rounded()
        is_in_range = abs(exponent) < MAX_EXPONENT - 8 and isfinite(self.float_centre)
        self.fits_floats = is_in_range and centre == self.float_centre

    def offsets(self, column: Vector) -> Floats:
        """t for each x. The subtraction is exact where a float would round x or the centre."""
        if self.fits_floats and _are_floats(column):
            centre = self.float_centre
            width = self.float_width
            return [(x - centre) / width for x in column]
        # t = x·scale − shift, in integers, since each Ratio would cost as much as the rounding.
        (scale, shift), unit = over_one_denominator([self.width**-1, self.centre / self.width])
        fractions = [(x * scale - shift * own, own * unit) for x, own in map(ratio, column)]
        if DIVISION_ROUNDS_RIGHT:
            try:
                return [top / below for top, below in fractions]  # far quicker than `to_float`
            except OverflowError:
                pass
        return [to_float(top, below) for top, below in fractions]


class Predictor:
    """There is a curve for each variable. `products` pairs each product of several t with its b.

    `squared_size` is about how large the terms get within the range of the rows behind the `sums`,
    squared. Floats round in proportion to that.
    """

    def __init__(
        self, sums: Sums, constant: float, curves: list[Curve], products: "list[tuple[Term, float]]"
    ) -> None:
        self.constant = constant
        self.curves = curves
        self.products = products
        ranges = trained_ranges(sums)
        self.squared_size = self._squared_size(ranges)
        y_square = Ratio(sums.entry(-1, -1), sums.entry(0, 0))
        is_unbounded = ranges is None and len(sums.schema.terms) > 1  # after a subtraction
        self.cancels = is_unbounded or self.squared_size > y_square * MOST_CANCELLATION**2

    def predict(self, data: Dataset) -> Floats:
        totals = [0.0] * len(data.rows)
        offsets = [curve.offsets(x) for curve, (x, _) in zip(self.curves, data.variables())]
        for curve, t in zip(self.curves, offsets):
            b, *lower = curve.coefficients[::-1]
            if lower:
                parts = [b * value for value in t]
                for b in lower:  # Horner's rule
                    parts = [(part + b) * value for part, value in zip(parts, t)]
                totals = list(map(add, totals, parts))
            else:
                totals = [total + b * value for total, value in zip(totals, t)]
        for term, b in self.products:
            parts = [b] * len(totals)
            for j, power in term:
                for _ in range(power):
                    parts = list(map(mul, parts, offsets[j]))
            totals = list(map(add, totals, parts))
        return [total + self.constant for total in totals]

    def _squared_size(self, ranges: "Ranges | None") -> Ratio:
        total = Ratio(0)
        reaches = []  # the greatest size of each t
        for j, curve in enumerate(self.curves):
            t = Ratio(2)
            if ranges:
                low, high = ranges[j]
                t = max(high - curve.centre, curve.centre - low) / curve.width
            reaches.append(t)
            part = Ratio(0)
            for b in curve.coefficients[::-1]:
                part = (part + _size(b)) * t
            total += part * part
        for term, b in self.products:
            part = _size(b)
            for j, power in term:
                part *= reaches[j] ** power
            total += part * part
        return total


def has_centred_form(terms: "list[Term]") -> bool:
    """Whether it is short enough. Centring turns xᵖ into p + 1 powers of t."""
    total = 0
    for term in terms:
        products = 1
        for _, power in term:
            products *= power + 1
        total += products
    return total <= SPARE_PRODUCTS + PRODUCTS_PER_TERM * len(terms)


def centred_form(sums: Sums, coefficients: list[Ratio]) -> Predictor:
    """Put x = centre + width·t into each term, and collect the like products of t."""
    terms = sums.schema.terms
    if not has_centred_form(terms.products):
        raise DataError(
            f"in floats, this model's terms would expand into over {PRODUCTS_PER_TERM} products "
            "each. Lower the powers in its interactions, or save the model instead."
        )
    ranges = trained_ranges(sums)
    columns = {term: j for j, term in enumerate(terms.products, 1)}
    places = [
        _centre_and_exponent(sums, ranges, variable, columns.get(((variable, 1),)))
        for variable in range(len(terms.variables))
    ]
    collected: dict[Term, Ratio] = {(): coefficients[0]}
    for term, coefficient in zip(terms.products, coefficients[1:]):
        parts: list[tuple[Term, Ratio]] = [((), coefficient)]
        for j, power in term:
            parts = [
                (product + ((j, k),) if k else product, value * factor)
                for k, factor in enumerate(_binomial(*places[j], power=power))
                for product, value in parts
            ]
        for product, value in parts:
            collected[product] = value + collected.get(product, 0)
    curves = []
    for j, (centre, exponent) in enumerate(places):
        own = [collected.pop(((j, 1),), Ratio(0)).rounded()]
        while ((j, len(own) + 1),) in collected:
            own.append(collected.pop(((j, len(own) + 1),)).rounded())
        curves.append(Curve(centre, exponent, own))
    constant = collected.pop(()).rounded()
    products = [(term, collected[term].rounded()) for term in sorted(collected) if collected[term]]
    return Predictor(sums, constant, curves, products)


def trained_ranges(sums: Sums) -> "Ranges | None":
    """Each variable's least and greatest value, among the rows that have not faded away."""
    if not sums.is_faded:
        return sums.tally.ranges
    from ..sums.fading import remembered_ranges

    return remembered_ranges(sums)


def _centre_and_exponent(
    sums: Sums, ranges: "Ranges | None", variable: int, j: "int | None"
) -> tuple[Ratio, int]:
    """Of a curve that is centred on the variable, and about as wide. Column j, if any, is it."""
    terms = sums.schema.terms.products
    low, high = ranges[variable] if ranges else (Ratio(0), Ratio(0))
    centre = (low + high) / 2
    variance = (high - low) * (high - low) / 16
    if j:
        variance = sums.variance(j)
        if not ranges or ((variable, 2),) not in terms[j : j + 1]:
            centre = sums.mean(j)  # but powers cancel least about the middle of the range
    if sums.is_faded and sums.tally.ranges:
        # A steady input's variance fades. Were the width to follow, powers of t would overflow.
        least, greatest = sums.tally.ranges[variable]
        variance = max(variance, min(greatest - least, Ratio(1)) ** 2 / (1 << 16))
    exponent = (variance or centre * centre).exponent() // 2
    # A centre of few bits makes x − centre exact for most x.
    return Ratio.power_of_two(exponent - 8) * centre.floor(8 - exponent), exponent


def _binomial(centre: Ratio, exponent: int, power: int) -> list[Ratio]:
    """The coefficients of 1, t, t², … in (centre + width·t)^power, by Pascal's triangle."""
    width = Ratio.power_of_two(exponent)
    row = [centre, width]
    for _ in range(power - 1):
        pairs = zip(row + [Ratio(0)], [Ratio(0)] + row)
        row = [same * centre + lower * width for same, lower in pairs]
    return row


def _are_floats(column: Vector) -> "TypeGuard[Sequence[float]]":
    """Whether every value is a float, or an int that a float holds."""
    kinds = set(map(type, column))
    if int not in kinds:
        return kinds == {float}
    return (
        kinds <= {float, int} and -(1 << FLOAT_BITS) < min(column) <= max(column) < 1 << FLOAT_BITS
    )


def _size(b: float) -> Ratio:
    return Ratio.of(abs(b)) if isfinite(b) else Ratio.power_of_two(MAX_EXPONENT)
