"""How far a computed value may be off, because the floats that it comes from were rounded.

Near 1000, a and b are each off by up to 1e-13. Then so is a − b, even if it is as small as 0.1: it
has the digits of a float, but the last four are noise. A fit must not mistake that for variation.
Each rule below is the first-order one: an argument's error, times the size of the derivative.
"""

import math

from ..exact import EXACT, Number, Vector, precision_of
from ..runtime import FLOAT_BITS, TYPE_CHECKING
from .expressions import Call, Expression, columns_in, finite_float

if TYPE_CHECKING:
    from collections.abc import Mapping

    Inexact = tuple[float, float]  # a value, and how far it may be off
else:
    Inexact = object

OWN_ROUNDING = math.ldexp(1.0, -FLOAT_BITS)  # of a function's result, as a share of it
LOG_OF_BASE = {"log": 1.0, "log2": math.log(2), "log10": math.log(10)}


def greatest_error(
    expression: Expression,
    values: Vector,
    columns: "Mapping[str, Vector]",
    bits: "Mapping[str, int]",
) -> float:
    """The most that the expression's `values` may be off. Each column's floats have so many `bits`.

    Errors peak where a column or the value is at its least or greatest, so those rows are enough.
    """
    precisions = {name: precision_of(columns[name], bits[name]) for name in columns_in(expression)}
    rows = set()
    for numbers in [values] + [columns[name] for name in precisions]:
        rows.add(numbers.index(min(numbers)))
        rows.add(numbers.index(max(numbers)))
    errors = [0.0]
    for row in rows:
        try:
            cells = {name: _as_given(columns[name][row], precisions[name]) for name in precisions}
            errors.append(_propagated(expression, cells)[1])
        except (ArithmeticError, ValueError):  # no derivative, as for sqrt at 0
            continue
    return max(filter(math.isfinite, errors))


def _as_given(cell: Number, precision: int) -> Inexact:
    value = finite_float(cell)
    return value, 0.0 if precision == EXACT else math.ldexp(abs(value), -precision)


def _propagated(expression: Expression, cells: dict[str, Inexact]) -> Inexact:
    if isinstance(expression, str):
        return cells[expression]
    if not isinstance(expression, Call):
        return float(expression), 0.0
    arguments = [_propagated(argument, cells) for argument in expression.arguments]
    if len(arguments) == 1:
        return _through_function(expression.operation, *arguments[0])
    return _through_operator(expression.operation, arguments[0], arguments[1])


def _through_operator(operator: str, left: Inexact, right: Inexact) -> Inexact:
    a, a_error = left
    b, b_error = right
    if operator == "+":
        return a + b, a_error + b_error
    if operator == "-":
        return a - b, a_error + b_error
    if operator == "*":
        return a * b, abs(b) * a_error + abs(a) * b_error
    if operator == "/":
        return a / b, (a_error + abs(a / b) * b_error) / abs(b)
    power = math.pow(a, b)
    share = abs(b / a) * a_error + abs(math.log(abs(a))) * b_error
    return power, abs(power) * (share + OWN_ROUNDING)


def _through_function(name: str, a: float, error: float) -> Inexact:
    if name == "abs":
        return abs(a), error
    if name in LOG_OF_BASE:
        value = math.log(a) / LOG_OF_BASE[name]
        slope = 1 / (a * LOG_OF_BASE[name])
    elif name == "exp":
        value = slope = math.exp(a)
    elif name == "sqrt":
        value = math.sqrt(a)
        slope = 1 / (2 * value)
    elif name == "sin":
        value = math.sin(a)
        slope = math.cos(a)
    else:
        value = math.cos(a)
        slope = -math.sin(a)
    return value, abs(slope) * error + abs(value) * OWN_ROUNDING
