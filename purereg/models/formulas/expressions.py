"""Arithmetic on one row's cells. A user's text is never run: only these operations are.

An expression is a column's name, a whole number, or a `Call` of an operation on other expressions:
1/log(x) is Call("/", (1, Call("log", ("x",)))). The four operations of arithmetic are exact.
Powers, functions and the final value are rounded to floats.
"""

import math

from ...errors import DataError, brief, listing
from ...exact import Number, Ratio, Vector
from ...runtime import DIVISION_ROUNDS_RIGHT, FLOAT_BITS, TYPE_CHECKING, Any, add, mul, sub

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import TypeVar, Union

    from typing_extensions import TypeGuard

    Value = TypeVar("Value")
    Other = TypeVar("Other")
    Expression = Union[str, int, "Call"]
    Cells = Sequence[Union[Number, None]]  # None stands where there is no value
else:
    Expression = Cells = object

OPERATORS = ("+", "-", "*", "/", "^")  # each of two arguments
FUNCTIONS = ("log", "log2", "log10", "exp", "sqrt", "abs", "sin", "cos")  # each of one
NONE_OF = "none"  # 1 if all its arguments are 0: the indicator of a reference level
PLAIN_KINDS = {float, int}
NO_VALUE = (ArithmeticError, ValueError, TypeError)  # what an operation raises outside its domain

# These are exact if the first argument is a Ratio.
ARITHMETIC: "dict[str, Callable[..., Any]]" = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": lambda a, b: a / b,
    "abs": abs,
}
FLOAT_OPERATIONS: "dict[str, Callable[..., float]]" = {
    "^": math.pow,
    "log": math.log,
    "log2": getattr(math, "log2", lambda a: math.log(a, 2)),  # some boards lack these two
    "log10": getattr(math, "log10", lambda a: math.log(a, 10)),
    "exp": math.exp,
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
}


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


def columns_in(expression: "Expression | None") -> list[str]:
    """The columns that the expression reads, each once, from left to right."""
    if not isinstance(expression, Call):
        return [expression] if isinstance(expression, str) else []
    names = []
    for argument in expression.arguments:
        for name in columns_in(argument):
            if name not in names:
                names.append(name)
    return names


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
    values = evaluate_or_none(expression, columns, len(places))
    numbers = [value for value in values if value is not None]
    if len(numbers) < len(values):
        i = values.index(None)
        cells = [f"{name} = {brief(columns[name][i])}" for name in columns_in(expression)]
        raise DataError(
            f"{unit} {places[i]}: {spelled(expression)} has no finite value for "
            f"{listing(cells)}. Correct the row or leave it out, or change the formula."
        )
    return numbers


def evaluate_or_none(
    expression: Expression, columns: "Mapping[str, Cells]", count: int
) -> "list[Number | None]":
    """The value in each of `count` rows, or None where a cell is missing or out of the domain."""
    values = _column(expression, columns, count)
    operation = expression.operation if isinstance(expression, Call) else None
    if isinstance(expression, str) or operation == NONE_OF:
        return list(values)
    if operation in ARITHMETIC:
        return for_each_row(_whole_or_float, [values], None)
    return list(as_floats(values, None))


def _column(expression: Expression, columns: "Mapping[str, Cells]", count: int) -> Cells:
    """The same before the final rounding. Each operation takes whole columns, for speed."""
    if isinstance(expression, str):
        return columns[expression]
    if not isinstance(expression, Call):
        return [expression] * count
    if count > 1 and not columns_in(expression):
        return list(_column(expression, columns, 1)) * count
    operation = expression.operation
    arguments = [_column(argument, columns, count) for argument in expression.arguments]
    if operation == NONE_OF:
        return [None if None in row else int(not any(row)) for row in zip(*arguments)]
    if operation in ARITHMETIC:
        arguments[0] = for_each_row(Ratio.of, arguments[:1], None)
        return for_each_row(ARITHMETIC[operation], arguments, None)
    floats = [as_floats(argument, None) for argument in arguments]
    return for_each_row(FLOAT_OPERATIONS[operation], floats, None)


def for_each_row(
    function: "Callable[..., Value]", columns: "Sequence[Sequence[object]]", otherwise: "Other"
) -> "list[Value | Other]":
    """The function of each row's cells, or `otherwise` where it has no value."""
    try:
        return list(map(function, *columns))
    except NO_VALUE:
        pass  # some row is at fault, so take them one at a time
    values: list[Value | Other] = []
    for row in zip(*columns):
        try:
            values.append(function(*row))
        except NO_VALUE:
            values.append(otherwise)
    return values


def as_floats(cells: Cells, otherwise: "Other") -> "Sequence[float | Other]":
    """The nearest float to each cell, or `otherwise` where that is not finite."""
    kinds = set(map(type, cells))
    if _are_plain(cells, kinds):
        # On a board, `float` may round a long int wrongly.
        is_short = int not in kinds or max(map(abs, cells)) < 1 << FLOAT_BITS
        if is_short and math.isfinite(sum(cells)):
            return list(map(float, cells)) if int in kinds else cells
    return for_each_row(finite_float, [cells], otherwise)


def _are_plain(cells: Cells, kinds: set[type]) -> "TypeGuard[Sequence[float]]":
    return kinds <= PLAIN_KINDS


def _whole_or_float(number: Number) -> Number:
    """A whole number needs no rounding, but must be within a float's range too."""
    value = Ratio.of(number)
    # The interpreter's own division is far quicker. Adding 0 turns −0 into 0.
    nearest = float(value) + 0.0 if DIVISION_ROUNDS_RIGHT else finite_float(value)
    return nearest if value.numerator % value.denominator else value.floor()


def finite_float(number: Number) -> float:
    value = number if type(number) is float else Ratio.of(number).rounded()
    if not math.isfinite(value):
        raise OverflowError
    return value
