"""Arithmetic on one row's cells. A user's text is never run: only these operations are.

An expression is a column's name, a whole number, or a list of an operation and its arguments:
1/log(x) is ["/", 1, ["log", "x"]]. The four operations of arithmetic are exact. Powers, functions
and the final value are rounded to floats.
"""

import math

from ..errors import DataError, brief, listing
from ..exact import Ratio
from ..runtime import Any, Vector

FUNCTIONS = ("log", "log10", "exp", "sqrt", "abs", "sin", "cos")
OPERATIONS: dict[str, Any] = {
    "+": lambda a, b: Ratio.of(a) + b,
    "-": lambda a, b: Ratio.of(a) - b,
    "*": lambda a, b: Ratio.of(a) * b,
    "/": lambda a, b: Ratio.of(a) / b if b else 1 / 0,
    "^": lambda a, b: math.pow(_float(a), _float(b)),
    "abs": lambda a: Ratio.of(a) * Ratio.of(a).sign(),
    "log10": lambda a: getattr(math, "log10", lambda v: math.log(v, 10))(_float(a)),
    "none": lambda *flags: int(not any(flags)),  # the indicator of a reference level
}


def evaluate(expression: Any, columns: dict[str, Any], places: Any, unit: "str | None") -> Vector:
    """The value in each row. A row without one gets None, or with a `unit` an error: "line 7"."""
    if isinstance(expression, str):
        return list(columns[expression])
    values: Vector = []
    for i, place in enumerate(places):
        try:
            value = _value(expression, columns, i)
            is_whole = type(value) is Ratio and not value.numerator % value.denominator
            values.append(value.floor() if is_whole else _float(value))
        except (ArithmeticError, ValueError, TypeError):
            if not unit:
                values.append(None)
                continue
            cells = listing([f"{n} = {brief(columns[n][i])}" for n in columns_in(expression)])
            raise DataError(
                f"{unit} {place}: {spelled(expression)} has no finite value for {cells}. "
                "Correct the row or leave it out, or change the formula."
            ) from None
    return values


def columns_in(expression: Any) -> list[str]:
    if not isinstance(expression, list):
        return [expression] if isinstance(expression, str) else []
    names = [name for argument in expression[1:] for name in columns_in(argument)]
    return [name for i, name in enumerate(names) if name not in names[:i]]


def spelled(expression: Any) -> str:
    """As a formula would have it."""
    if not isinstance(expression, list):
        return str(expression)
    operation = expression[0]
    parts = [spelled(argument) for argument in expression[1:]]
    if len(parts) == 1:
        return f"{operation}({parts[0]})"
    for i, argument in enumerate(expression[1:]):
        if isinstance(argument, list) and len(argument) > 2 and argument[0] + operation != "++":
            parts[i] = "(" + parts[i] + ")" if argument[0] != "^" or operation == "^" else parts[i]
    return str(operation.join(parts))


def solved_for_column(target: Any, value: Any) -> Any:
    """If the target is a log, root or reciprocal of one column: that column, for this value."""
    if not isinstance(target, list) or len(columns_in(target)) != 1:
        return None
    column = columns_in(target)[0]
    square = ["*", value, ["/", ["+", value, ["abs", value]], 2]]  # a negative root stands for 0
    for form, inverse in (
        (["log", column], ["exp", value]),
        (["log10", column], ["^", 10, value]),
        (["sqrt", column], square),
        (["^", column, ["/", 1, 2]], square),
        (["^", column, -1], ["/", 1, value]),
        (["/", target[1], column], ["/", target[1], value]),
    ):
        if target == form and columns_in(inverse) == [value]:
            return inverse
    return None


def _value(expression: Any, columns: dict[str, Any], i: int) -> Any:
    if not isinstance(expression, list):
        return columns[expression][i] if isinstance(expression, str) else expression
    name = expression[0]
    arguments = [_value(each, columns, i) for each in expression[1:]]
    if name in OPERATIONS:
        return OPERATIONS[name](*arguments)
    return getattr(math, FUNCTIONS[FUNCTIONS.index(name)])(_float(arguments[0]))


def _float(number: Any) -> float:
    value = number if type(number) is float else Ratio.of(number).rounded()
    if not math.isfinite(value):
        raise OverflowError
    return value
