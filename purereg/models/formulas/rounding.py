"""How far a computed value may be off, because the floats that it comes from were rounded.

Near 1000, a and b are each off by up to 1e-13. Then so is a − b, even if it is as small as 0.1: it
has the digits of a float, but the last four are noise. A fit must not mistake that for variation.
Each rule below is the first-order one: an argument's error, times the size of the derivative.
A row's error depends on that row alone, so it is the same however the rows are batched.
"""

import math

from ...exact import SLACK_BITS, Vector, precision_of
from ...runtime import FLOAT_BITS, TYPE_CHECKING, Floats
from .expressions import (
    ARITHMETIC,
    FLOAT_OPERATIONS,
    Call,
    Expression,
    as_floats,
    finite_float,
    for_each_row,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from typing_extensions import TypeGuard

    Inexact = tuple[Sequence[float], Floats]  # each row's value, and how far it may be off
else:
    Inexact = object

UNKNOWN = float("nan")  # where there is no derivative, as for sqrt at 0
OWN_ROUNDING = math.ldexp(1.0, -FLOAT_BITS)  # of a function's result, as a share of it

# The error of each operation's result, from its arguments a and b and their errors da and db.
RULES: "dict[str, Callable[..., float]]" = {
    "+": lambda a, da, b, db: da + db,
    "-": lambda a, da, b, db: da + db,
    "*": lambda a, da, b, db: abs(b) * da + abs(a) * db,
    "/": lambda a, da, b, db: (da + abs(a / b) * db) / abs(b),
    "^": lambda a, da, b, db: abs(math.pow(a, b)) * (abs(b / a) * da + abs(math.log(abs(a))) * db),
    "abs": lambda a, da: da,
    "log": lambda a, da: da / a,
    "log2": lambda a, da: da / (a * math.log(2)),
    "log10": lambda a, da: da / (a * math.log(10)),
    "exp": lambda a, da: math.exp(a) * da,
    "sqrt": lambda a, da: da / (2.0 * math.sqrt(a)),
    "sin": lambda a, da: abs(math.cos(a)) * da,
    "cos": lambda a, da: abs(math.sin(a)) * da,
}


def greatest_error(
    call: Call, values: Vector, columns: "Mapping[str, Vector]", bits: "Mapping[str, int]"
) -> float:
    """The most error that the call's `values` inherit. Each column's floats have so many `bits`.

    A value that is all noise, as sin(π) is, can mislead a fit only by its own size. So its error
    counts for no more than that, once the check for dependence has added its slack.
    """
    arguments = [_inexact(each, columns, bits, len(values)) for each in call.arguments]
    greatest = 0.0
    for value, error in zip(values, _inherited(call.operation, arguments)):
        if error > greatest and math.isfinite(error):
            most = math.ldexp(abs(finite_float(value)), 1 - SLACK_BITS)
            greatest = max(greatest, min(error, most))
    return greatest


def _inherited(operation: str, arguments: list[Inexact]) -> Floats:
    columns: list[Sequence[float]] = []
    for argument in arguments:
        columns += argument
    return for_each_row(RULES[operation], columns, UNKNOWN)


def _inexact(
    expression: Expression, columns: "Mapping[str, Vector]", bits: "Mapping[str, int]", count: int
) -> Inexact:
    if isinstance(expression, str):
        return _as_given(columns[expression], bits[expression])
    if not isinstance(expression, Call):
        return list(as_floats([expression], UNKNOWN)) * count, [0.0] * count
    operation = expression.operation
    arguments = [_inexact(each, columns, bits, count) for each in expression.arguments]
    operands = [values for values, _ in arguments]
    errors = _inherited(operation, arguments)
    if operation in ARITHMETIC:  # an error need only be about right, so floats will do
        return for_each_row(ARITHMETIC[operation], operands, UNKNOWN), errors
    values = for_each_row(FLOAT_OPERATIONS[operation], operands, UNKNOWN)
    return values, [error + abs(value) * OWN_ROUNDING for value, error in zip(values, errors)]


def _as_given(cells: Vector, bits: int) -> Inexact:
    kinds = set(map(type, cells))
    if _are_floats(cells, kinds):  # `precision_of` each cell, written out for speed
        share = math.ldexp(1.0, -bits)
        limit = 1 / share
        return cells, [v * share if v % 1.0 or v >= limit else 0.0 for v in map(abs, cells)]
    values = as_floats(cells, UNKNOWN)
    if kinds == {int}:
        return values, [0.0] * len(values)
    # An exact number's precision is so great that its error comes to 0.
    return values, [math.ldexp(abs(v), -precision_of([c], bits)) for v, c in zip(values, cells)]


def _are_floats(cells: Vector, kinds: set[type]) -> "TypeGuard[Sequence[float]]":
    return kinds == {float}
