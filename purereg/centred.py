"""A linear or polynomial model in the form that is safe to evaluate in floats.

8176969 − 8088x + 2x² loses seven digits to cancellation near x = 2022; 1 + 2(x − 2022)² loses
none. So predictions, saved files and exported code all use

    constant + Σ over features (b₁t + b₂t² + …),   t = (x − centre)/2^exponent,

with each b rounded from the unrounded solution. Where even these terms cancel, as they do for
nearly collinear features or a high degree on unevenly spaced x, `predict` works in integers.
"""

from math import isfinite

from purereg.columns import PLAIN
from purereg.errors import DataError
from purereg.exact import NOT_A_NUMBER, Ratio
from purereg.inputs import Data
from purereg.moments import Moments
from purereg.normal import Solution
from purereg.runtime import FLOAT_BITS, MAX_EXPONENT, Any, Vector

LARGEST = Ratio.power_of_two(MAX_EXPONENT - 1).rounded()


class Curve:
    """One feature's part of the model: b₁t + b₂t² + …."""

    def __init__(self, centre: Ratio, exponent: int, coefficients: Vector) -> None:
        self.centre = centre
        self.exponent = exponent
        self.coefficients = coefficients
        self.width = Ratio.power_of_two(exponent)
        self.float_centre, self.float_width = centre.rounded(), self.width.rounded()
        self.fits_floats = (
            abs(exponent) < MAX_EXPONENT - 8
            and isfinite(self.float_centre)
            and not centre - self.float_centre
        )

    def add_to(self, totals: Vector, column: Any) -> Vector:
        kinds = set(map(type, column))
        centre, width = self.float_centre, self.float_width
        if not self.fits_floats or not (
            kinds == {float} or (kinds <= PLAIN and max(map(abs, column)) < 1 << FLOAT_BITS)
        ):
            # Subtract exactly where a float would round x or the centre first.
            column = [((Ratio.of(x) - self.centre) / self.width).rounded() for x in column]
            centre, width = 0.0, 1.0
        b = self.coefficients[-1]
        parts = [b * ((x - centre) / width) for x in column]
        for b in self.coefficients[-2::-1]:  # Horner's rule
            parts = [(part + b) * ((x - centre) / width) for part, x in zip(parts, column)]
        return [total + part for total, part in zip(totals, parts)]


class CentredForm:
    def __init__(self, constant: float, curves: list[Curve]) -> None:
        self.constant = constant
        self.curves = curves

    def term_size(self, moments: Moments) -> Ratio:
        """About how large the terms get within the training range. Floats round in proportion."""
        squares = Ratio(0)
        for feature, curve in enumerate(self.curves):
            t = Ratio(2)
            if len(curve.coefficients) > 1 and moments.ranges:
                t = (moments.ranges[feature][1] - curve.centre) / curve.width
            size = Ratio(0)
            for b in curve.coefficients[::-1]:
                size = (size + min(abs(b), LARGEST)) * t
            squares += size * size
        return squares.sqrt()

    def predict(self, data: Data) -> Vector:
        predictions: Vector = []
        try:
            for block in data.blocks():
                totals = [0.0] * len(block.rows)
                for curve, column in zip(self.curves, zip(*block.rows)):
                    totals = curve.add_to(totals, column)
                predictions += [total + self.constant for total in totals]
        except NOT_A_NUMBER:
            data.check()
            raise
        return predictions


def check_finite(predictions: Vector, data: Data) -> Vector:
    if not all(map(isfinite, predictions)):
        data.check()
        row = [isfinite(value) for value in predictions].index(False)
        raise DataError(f"the prediction for row {row} is too large for a float. Check its values.")
    return predictions


def centred_form(solution: Solution, moments: Moments) -> CentredForm:
    constant, curves, j = Ratio(solution.numerators[0]), [], 1
    for feature, degree in enumerate(moments.degrees):
        centre = moments.mean(j)
        exponent = (moments.variance(j) or centre * centre).exponent() // 2
        if degree > 1 and moments.ranges:  # powers cancel least about the middle of the range
            centre = (moments.ranges[feature][0] + moments.ranges[feature][1]) / 2
        # A centre of few bits makes x − centre exact for most x.
        centre = Ratio.power_of_two(exponent - 8) * centre.floor(8 - exponent)
        # Repeated synthetic division turns powers of x into powers of x − centre.
        b = [Ratio(0)] + [Ratio(numerator) for numerator in solution.numerators[j : j + degree]]
        for done in range(degree):
            for power in range(degree - 1, done - 1, -1):
                b[power] += b[power + 1] * centre
        constant += b[0]
        coefficients = [
            (b[power] * Ratio.power_of_two(power * exponent) / solution.denominator).rounded()
            for power in range(1, degree + 1)
        ]
        curves.append(Curve(centre, exponent, coefficients))
        j += degree
    return CentredForm((constant / solution.denominator).rounded(), curves)
