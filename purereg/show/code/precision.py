"""Whether floats of a given width are enough to evaluate a model."""

from __future__ import annotations

from math import exp, inf, isfinite, log

from ...errors import DataError
from ...methods.irrational import sqrt
from ...models.formulas.expressions import NONE_OF, Call, Expression, columns_in, evaluate_or_none
from .calculation import Calculation

# How many times y's deviation the terms may be. These leave 6 digits of 53 bits, and 3 of 24.
MOST_CANCELLATION = {"double": 1 << 33, "single": 1 << 13, "float": 1 << 13}
MOST_SHORT_CANCELLATION = 1 << 10  # leaves 4 digits of 24 bits, with the inputs' rounding too
LOGS_OF_BASES = {"log": 1.0, "log2": log(2), "log10": log(10)}


def check_precision(calculation: Calculation, precision: str) -> None:
    predictor = calculation.predictor
    widths = [2 * (curve.float_width or inf) for curve in predictor.curves]
    centres = [curve.float_centre for curve in predictor.curves]
    numbers = [predictor.constant, *calculation.coefficients(), *centres, *widths]
    if not all(isfinite(4 * number) for number in numbers):
        raise DataError("this model's numbers are out of a float's range. Rescale the data.")
    y_variance = calculation.fit.sums.variance(-1)
    if y_variance and predictor.squared_size > y_variance * MOST_CANCELLATION[precision] ** 2:
        raise DataError(
            f"this model's terms cancel too much for {precision} precision. Use a lower degree, "
            "fewer near-identical features or ridge regression, or save the model instead."
        )


class ShortFloats:
    """Whether floats of 24 bits `are_enough`, for the inputs too.

    There an input is off by 2⁻²⁴ of itself, which matters if it lies far from zero for its spread.
    A fit knows the size of each variable, but sin(x) and a − b say nothing of the size of x or a.
    So `limits` has such operands, each with the size that the code must hold it to when it runs.
    """

    def __init__(self, calculation: Calculation) -> None:
        predictor = calculation.predictor
        self.limits: list[tuple[Expression, float]] = []
        numbers = [predictor.constant, *calculation.coefficients()]
        self._allowance = inf  # how many widths from zero a variable may lie
        if predictor.squared_size:
            share = sqrt(calculation.fit.sums.variance(-1) / predictor.squared_size).rounded()
            self._allowance = 2 * MOST_SHORT_CANCELLATION * share
        distances = [2.0]  # a term reaches about two widths from its centre
        for j in calculation.used:
            curve = predictor.curves[j]
            numbers += [curve.float_centre, curve.float_width]
            size = max(abs(curve.float_centre), curve.float_width)
            spread = curve.float_width / size
            try:
                distances.append(self._growth(calculation.variables[j], size, spread) / spread)
            except ArithmeticError:  # some step is out of even a double's range
                distances.append(inf)
        is_in_range = all(not number or 1e-30 < abs(number) < 1e30 for number in numbers)
        self.are_enough = is_in_range and all(each <= self._allowance for each in distances)

    def _growth(self, expression: Expression, size: float, spread: float) -> float:
        """Its relative error over that of its inputs, where its value is about this size.

        `spread` is the variable's width, as a share of its size.
        """
        if not isinstance(expression, Call) or expression.operation == NONE_OF:
            return 1.0
        operands = [argument for argument in expression.arguments if columns_in(argument)]
        operation = expression.operation
        if operation in ("sin", "cos"):
            self._limit(operands, 1.0)
        elif len(operands) == 2 and operation in ("+", "-"):
            self._limit(operands, size * spread)
        elif len(operands) == 1:
            operand_size, factor = _undone(expression, size)
            return max(factor * self._growth(operands[0], operand_size, spread), 1.0)
        return max([self._growth(operand, 1.0, spread) for operand in operands], default=1.0)

    def _limit(self, operands: list[Expression], unit: float) -> None:
        self.limits += [(operand, min(unit * self._allowance, 1e30)) for operand in operands]


def _undone(call: Call, size: float) -> tuple[float, float]:
    """For a call with one operand that varies, and a value of this size: about how large that
    operand is, and by what factor the call multiplies its relative error.
    """
    operation = call.operation
    is_first = bool(columns_in(call.arguments[0]))
    constant = 1.0
    if len(call.arguments) == 2:
        value = evaluate_or_none(call.arguments[1 if is_first else 0], {}, 1)[0]
        constant = float(value or 0)
    if operation in ("+", "-"):
        return size + abs(constant), 1 + abs(constant) / size
    if operation == "*":
        return size / abs(constant), 1.0
    if operation == "/":
        return (size * abs(constant) if is_first else abs(constant) / size), 1.0
    if operation == "sqrt":
        return size * size, 0.5
    if operation == "^" and is_first:
        return size ** (1 / constant), abs(constant)
    if operation in ("exp", "^"):
        exponent = abs(log(size)) + 1
        return exponent, exponent
    if operation in LOGS_OF_BASES:
        natural_log = size * LOGS_OF_BASES[operation]
        return exp(natural_log), 1 / natural_log
    return size, 1.0  # abs
