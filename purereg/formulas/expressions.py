"""Arithmetic on one row's cells. A user's text is never run: only these operations are.

An expression is a column's name, a whole number, or a `Call` of an operation on other expressions:
1/log(x) is Call("/", (1, Call("log", ("x",)))). The four operations of arithmetic are exact.
Powers, functions and the final value are rounded to floats.
"""

import math

from ..errors import DataError, brief, listing
from ..exact import Number, Ratio, Vector
from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Union

    Expression = Union[str, int, "Call"]
else:
    Expression = object

OPERATORS = ("+", "-", "*", "/", "^")  # each of two arguments
FUNCTIONS = ("log", "log2", "log10", "exp", "sqrt", "abs", "sin", "cos")  # each of one
NONE_OF = "none"  # 1 if all its arguments are 0: the indicator of a reference level


class Call:
    """An operation on its arguments. Two calls are equal if they are spelled alike."""

    def __init__(self, operation: str, arguments: tuple[Expression, ...]) -> None:
        self.operation = operation
        self.arguments = arguments

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Call):
            return False
        return self.operation == other.operation and self.arguments == other.arguments

    def __hash__(self) -> int:
        return hash((self.operation, self.arguments))

    def __repr__(self) -> str:
        return f"Call({self.operation!r}, {self.arguments!r})"


def columns_in(expression: Expression) -> list[str]:
    """The columns that the expression reads, each once, from left to right."""
    if not isinstance(expression, Call):
        return [expression] if isinstance(expression, str) else []
    names = [name for argument in expression.arguments for name in columns_in(argument)]
    return [name for i, name in enumerate(names) if name not in names[:i]]


def as_text(
    expression: Expression,
    write_leaf: "Callable[[str | int], str]",
    write_call: "Callable[[Call, list[str]], str]",
) -> str:
    """The expression in any notation. `write_call` is given the text of each argument."""
    if not isinstance(expression, Call):
        return write_leaf(expression)
    texts = [as_text(argument, write_leaf, write_call) for argument in expression.arguments]
    return write_call(expression, texts)


def spelled(expression: Expression) -> str:
    """As a formula would have it."""
    return as_text(expression, _spelled_leaf, _spelled_call)


def _spelled_leaf(leaf: "str | int") -> str:
    text = str(leaf)
    digits = text.rstrip("0")
    zeros = len(text) - len(digits)
    return f"{digits}e{zeros}" if isinstance(leaf, int) and zeros > 15 else text


def _spelled_call(call: Call, texts: list[str]) -> str:
    if call.operation not in OPERATORS:
        return call.operation + "(" + ", ".join(texts) + ")"
    operands = []
    for argument, text in zip(call.arguments, texts):
        inner = argument.operation if isinstance(argument, Call) else ""
        is_longer_sum = inner == "+" and call.operation == "+"
        binds_tighter = inner == "^" and call.operation != "^"
        needs_brackets = inner in OPERATORS and not (is_longer_sum or binds_tighter)
        operands.append("(" + text + ")" if needs_brackets else text)
    return call.operation.join(operands)


def solved_for_column(target: Expression, value: str) -> "Expression | None":
    """If the target is a log, root or reciprocal of one column: that column, for this value."""
    if not isinstance(target, Call) or len(columns_in(target)) != 1:
        return None
    column = columns_in(target)[0]
    numerator = target.arguments[0]
    positive_part = Call("/", (Call("+", (value, Call("abs", (value,)))), 2))
    square = Call("*", (value, positive_part))  # a negative root stands for 0
    for form, inverse in (
        (Call("log", (column,)), Call("exp", (value,))),
        (Call("log2", (column,)), Call("^", (2, value))),
        (Call("log10", (column,)), Call("^", (10, value))),
        (Call("sqrt", (column,)), square),
        (Call("^", (column, Call("/", (1, 2)))), square),
        (Call("^", (column, -1)), Call("/", (1, value))),
    ):
        if target == form:
            return inverse
    if target == Call("/", (numerator, column)) and not columns_in(numerator):
        return Call("/", (numerator, value))
    return None


def evaluate(
    expression: Expression, columns: "Mapping[str, Vector]", places: "Sequence[int]", unit: str
) -> list[Number]:
    """The value in each row. A row without one is refused by its unit and place: "line 7"."""
    if isinstance(expression, str):
        return list(columns[expression])
    values = []
    for i, value in enumerate(evaluate_or_none(expression, columns, len(places))):
        if value is None:
            cells = [f"{name} = {brief(columns[name][i])}" for name in columns_in(expression)]
            raise DataError(
                f"{unit} {places[i]}: {spelled(expression)} has no finite value for "
                f"{listing(cells)}. Correct the row or leave it out, or change the formula."
            )
        values.append(value)
    return values


def evaluate_or_none(
    expression: Expression, columns: "Mapping[str, Sequence[Number | None]]", count: int
) -> "list[Number | None]":
    """The value in each of `count` rows, or None where a cell is missing or out of the domain."""
    if isinstance(expression, str):
        return list(columns[expression])
    values: list[Number | None] = []
    for i in range(count):
        try:
            value = _value(expression, columns, i)
            nearest = finite_float(value)
            if isinstance(value, Ratio) and not value.numerator % value.denominator:
                values.append(value.floor())  # a whole number needs no rounding
            else:
                values.append(nearest)
        except (ArithmeticError, ValueError, TypeError):
            values.append(None)
    return values


def _value(
    expression: Expression, columns: "Mapping[str, Sequence[Number | None]]", row: int
) -> Number:
    if isinstance(expression, str):
        cell = columns[expression][row]
        if cell is None:
            raise ValueError
        return cell
    if not isinstance(expression, Call):
        return expression
    arguments = [_value(argument, columns, row) for argument in expression.arguments]
    if expression.operation == NONE_OF:
        return Ratio(0 if any(arguments) else 1)
    if expression.operation in OPERATORS:
        return _operator_value(expression.operation, arguments[0], arguments[1])
    return _function_value(expression.operation, arguments[0])


def _operator_value(operator: str, a: Number, b: Number) -> Number:
    if operator == "^":
        return math.pow(finite_float(a), finite_float(b))
    if operator == "+":
        return Ratio.of(a) + b
    if operator == "-":
        return Ratio.of(a) - b
    if operator == "*":
        return Ratio.of(a) * b
    if not b:
        raise ZeroDivisionError
    return Ratio.of(a) / b


def _function_value(name: str, a: Number) -> Number:
    if name not in FUNCTIONS:
        raise ValueError
    if name == "abs":
        return abs(Ratio.of(a))
    if not hasattr(math, name):  # some boards lack log2 and log10
        return math.log(finite_float(a), 2 if name == "log2" else 10)
    return float(getattr(math, name)(finite_float(a)))


def finite_float(number: Number) -> float:
    value = number if type(number) is float else Ratio.of(number).rounded()
    if not math.isfinite(value):
        raise OverflowError
    return value
