"""A linear or polynomial model in the form that is safe to evaluate in floats.

8176969 − 8088x + 2x² loses seven digits to cancellation near x = 2022; 1 + 2(x − 2022)² loses
none. So predictions, saved files and exported code all use

    constant + Σ over variables (b₁t + b₂t² + …) + Σ b·(a product of several t),

where t = (x − centre)/2^exponent, and each b is rounded from the unrounded solution. Where even
these terms cancel, as they do for nearly collinear columns, `predict` works in integers.
"""

from math import isfinite

from ..errors import DataError
from ..exact import NOT_A_NUMBER, Ratio, over_one_denominator, to_float
from ..inputs.data import Data, Term
from ..runtime import FLOAT_BITS, MAX_EXPONENT, Any, Floats, add, mul
from ..sums.moments import Moments
from ..sums.problem import Solution

MOST_CANCELLATION = 12  # terms this many times y still leave a prediction 14 digits


class Curve:
    """One variable's own part of the model: b₁t + b₂t² + …."""

    def __init__(self, centre: Ratio, exponent: int, coefficients: Floats) -> None:
        self.centre = centre
        self.exponent = exponent
        self.coefficients = coefficients
        self.width = Ratio.power_of_two(exponent)
        self.float_centre, self.float_width = centre.rounded(), self.width.rounded()
        is_in_range = abs(exponent) < MAX_EXPONENT - 8 and isfinite(self.float_centre)
        self.fits_floats = is_in_range and not centre - self.float_centre

    def offsets(self, column: Any) -> Floats:
        """t for each x. The subtraction is exact where a float would round x or the centre."""
        kinds = set(map(type, column))
        centre = self.float_centre
        width = self.float_width
        if self.fits_floats and (
            kinds == {float} or (kinds <= {float, int} and max(map(abs, column)) < 1 << FLOAT_BITS)
        ):
            return [(x - centre) / width for x in column]
        return [((Ratio.of(x) - self.centre) / self.width).rounded() for x in column]


class Predictor:
    """The centred form of a solution. `products` pairs each product of several t with its b."""

    def __init__(
        self,
        solution: Solution,
        constant: float,
        curves: list[Curve],
        products: list[tuple[Term, float]],
    ) -> None:
        self.solution = solution
        moments = solution.problem.moments
        self.constant = constant
        self.curves = curves
        self.products = products
        y_square = moments.squares(-1, centred=False) / moments.total_weight()
        is_unbounded = not moments.ranges and len(moments.terms) > 1  # after a subtraction
        self.cancels = is_unbounded or self.squared_term_size() > y_square * MOST_CANCELLATION**2

    def squared_term_size(self) -> Ratio:
        """About how large the terms get within the training range. Floats round in proportion."""
        ranges = self.solution.problem.moments.ranges
        reaches = []
        parts = []
        for j, curve in enumerate(self.curves):
            t = Ratio(2)
            if ranges:
                t = max(ranges[j][1] - curve.centre, curve.centre - ranges[j][0]) / curve.width
            reaches.append(t)
            parts.append(Ratio(0))
            for b in curve.coefficients[::-1]:
                parts[-1] = (parts[-1] + _size(b)) * t
        for term, b in self.products:
            parts.append(_size(b))
            for j, power in term:
                parts[-1] *= Ratio(reaches[j].numerator ** power, reaches[j].denominator ** power)
        return sum([part * part for part in parts], Ratio(0))

    def predict(self, data: Data) -> Floats:
        predictions: Floats = []
        try:
            for block in data.blocks():
                predictions += self._in_integers(block) if self.cancels else self._in_floats(block)
        except NOT_A_NUMBER:
            data.check()
            raise
        return check_finite(predictions, data)

    def _in_floats(self, data: Data) -> Floats:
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
            for j in [j for j, power in term for _ in range(power)]:
                parts = list(map(mul, parts, offsets[j]))
            totals = list(map(add, totals, parts))
        return [total + self.constant for total in totals]

    def _in_integers(self, data: Data) -> Floats:
        from ..sums.design import Design

        numerators, denominator = over_one_denominator(self.solution.exact)
        design = Design(data, self.solution.problem.moments.terms)
        return [to_float(value, design.unit * denominator) for value in design.times(numerators)]


def centred(solution: Solution) -> Predictor:
    """Put x = centre + width·t into each term, and collect the like products of t."""
    moments = solution.problem.moments
    curves = [_placed_curve(moments, j) for j in range(len(moments.precisions))]
    collected: dict[Term, Ratio] = {(): solution.exact[0]}
    for term, coefficient in zip(moments.terms, solution.exact[1:]):
        parts: list[tuple[Term, Ratio]] = [((), coefficient)]
        for j, power in term:
            parts = [
                (product + ((j, k),) * (k > 0), value * factor)
                for k, factor in enumerate(_binomial(curves[j], power))
                for product, value in parts
            ]
        for product, value in parts:
            collected[product] = value + collected.get(product, 0)
    for j, curve in enumerate(curves):
        while not curve.coefficients or ((j, len(curve.coefficients) + 1),) in collected:
            term = ((j, len(curve.coefficients) + 1),)
            curve.coefficients.append(collected.pop(term, Ratio(0)).rounded())
    constant = collected.pop(()).rounded()
    products = [(term, collected[term].rounded()) for term in sorted(collected) if collected[term]]
    return Predictor(solution, constant, curves, products)


def check_finite(predictions: Floats, data: Data) -> Floats:
    if not all(map(isfinite, predictions)):
        data.check()
        row = [isfinite(value) for value in predictions].index(False)
        raise DataError(f"the prediction for row {row} is too large for a float. Check its values.")
    return predictions


def _placed_curve(moments: Moments, variable: int) -> Curve:
    """A curve with no coefficients yet, centred on the variable and about as wide as it."""
    low, high = moments.ranges[variable] if moments.ranges else (Ratio(0), Ratio(0))
    centre = (low + high) / 2
    variance = (high - low) * (high - low) / 16
    if ((variable, 1),) in moments.terms:
        j = moments.terms.index(((variable, 1),)) + 1
        variance = moments.variance(j)
        if not moments.ranges or ((variable, 2),) not in moments.terms[j : j + 1]:
            centre = moments.mean(j)  # but powers cancel least about the middle of the range
    exponent = (variance or centre * centre).exponent() // 2
    # A centre of few bits makes x − centre exact for most x.
    return Curve(Ratio.power_of_two(exponent - 8) * centre.floor(8 - exponent), exponent, [])


def _binomial(curve: Curve, power: int) -> list[Ratio]:
    """The coefficients of 1, t, t², … in (centre + width·t)^power, by Pascal's triangle."""
    row = [curve.centre, curve.width]
    for _ in range(power - 1):
        pairs = zip(row + [Ratio(0)], [Ratio(0)] + row)
        row = [same * curve.centre + lower * curve.width for same, lower in pairs]
    return row


def _size(b: float) -> Ratio:
    return Ratio.of(abs(b)) if isfinite(b) else Ratio.power_of_two(MAX_EXPONENT)
