"""What exported code computes, in any language: the centred form of `fits.predictor`.

Code is put together only from this package's own words and from numbers. A user's text reaches it
in comments and in the second function's name, and only after all but harmless characters are gone.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from ...exact import Ratio, to_float
from ...models.fits.fit import LinearFit
from ...models.formulas.expressions import (
    FUNCTIONS,
    NONE_OF,
    Call,
    Expression,
    as_text,
    columns_in,
    solved_for_column,
)

WriteNumber = Callable[[float], str]

LIBRARY = {name: name for name in FUNCTIONS} | {"^": "pow", "abs": "fabs"}
SIGNS = {sign: sign for sign in "+-*/"}
# A row is undetermined if the parts of an alias sum to more than this share of their sizes.
TOLERANCE = 1e-12
SHORT_TOLERANCE = 1e-5  # for floats of 24 bits


class Notation(NamedTuple):
    """How a language writes a float, a whole number, and a call of the C library's function."""

    number: WriteNumber
    whole: Callable[[int], str]
    function: Callable[[str], str]


class SecondFunction(NamedTuple):
    """It gives a `column` from y, the prediction of that column's log, root or reciprocal."""

    name: str
    column: str
    expression: Expression


class Calculation:
    """`used` lists the variables that the prediction depends on. Variable j gets the offset tj."""

    def __init__(self, fit: LinearFit, name: str) -> None:
        self.fit = fit
        self.name = name
        self.predictor = fit.predictor()
        self.features = fit.schema.features
        self.variables = fit.schema.terms.variables
        used = {j for j, curve in enumerate(self.predictor.curves) if any(curve.coefficients)}
        self.used = sorted(used | {j for term, _ in self.predictor.products for j, _ in term})
        self.second = None
        inverse = solved_for_column(fit.schema.response, "y")
        if inverse:
            column = columns_in(fit.schema.response)[0]
            suffix = re.sub("[^A-Za-z0-9]", "_", column)
            self.second = SecondFunction(f"{name}_{suffix}", column, inverse)
        self._inputs = {feature: f"x[{j}]" for j, feature in enumerate(self.features)}

    def legend(self) -> list[str]:
        """The lines of the comment."""
        schema = self.fit.schema
        lines = [f"Predicts {_inert(schema.target)} ({self.fit.title.lower()}, from purereg) from"]
        lines += [f"  x[{j}]: {_inert(feature)}" for j, feature in enumerate(self.features)]
        if schema.categories():
            lines.append("An input named column=level is 1 for that level, and otherwise 0.")
        if self.fit.aliases():
            lines.append("The result is NaN for a row that the fitted data does not determine.")
        if self.second:
            lines.append(f"{self.second.name} gives {_inert(self.second.column)} itself.")
        return lines

    def coefficients(self) -> list[float]:
        own = [b for curve in self.predictor.curves for b in curve.coefficients]
        return own + [b for _, b in self.predictor.products]

    def written(self, expression: Expression, notation: Notation) -> str:
        """An expression of the features."""
        return _written(expression, self._inputs, notation)

    def offset(self, j: int, notation: Notation, write_head: WriteNumber | None = None) -> str:
        """t = (x − centre)/width. A long centre goes in two parts, so timestamps subtract exactly.

        `write_head` writes a first part that is a whole number.
        """
        curve = self.predictor.curves[j]
        head = curve.float_centre
        write = notation.number
        if abs(head) >= 1 << 24 or (abs(head) >= 1 and curve.centre != as_single(curve.centre)):
            head = float(int(head))
            write = write_head or write
        rest = (curve.centre - head).rounded()
        variable = self.written(self.variables[j], notation)
        difference = variable + _less(head, write) + _less(rest, notation.number)
        return f"({difference}) / {notation.number(curve.float_width)}"

    def parts(self, write: WriteNumber) -> list[str]:
        """What adds up to the prediction, but for the constant."""
        parts = []
        for j, curve in enumerate(self.predictor.curves):
            if any(curve.coefficients):
                highest, *lower = curve.coefficients[::-1]
                part = f"{write(highest)} * t{j}"
                for b in lower:  # Horner's rule
                    part = f"({part} + {write(b)}) * t{j}"
                parts.append(part)
        for term, b in self.predictor.products:
            parts.append(write(b) + "".join(f" * t{j:d}" * power for j, power in term))
        return parts

    def alias_parts(self, notation: Notation) -> list[list[str]]:
        """For each of the fit's aliases, the products that sum to 0 in a row that is determined."""
        terms = [(), *self.fit.schema.terms.products]
        variables = [self.written(variable, notation) for variable in self.variables]
        aliases = []
        for alias in self.fit.aliases():
            largest = max(map(abs, alias.values()))
            parts = []
            for column, weight in sorted(alias.items()):
                factors = "".join(f" * {variables[j]}" * power for j, power in terms[column])
                parts.append(notation.number((weight / largest).rounded()) + factors)
            aliases.append(parts)
        return aliases


def second_result(second: SecondFunction, notation: Notation) -> str:
    return _written(second.expression, {"y": "y"}, notation)


def write_double(value: float) -> str:
    return repr(float(value))


def as_single(value: Ratio) -> float:
    """The nearest float of 24 bits."""
    return to_float(value.numerator, value.denominator, 24, 128)


def _written(expression: Expression, inputs: dict[str, str], notation: Notation) -> str:
    def write_leaf(leaf: str | int) -> str:
        return inputs[leaf] if isinstance(leaf, str) else f"({notation.whole(leaf)})"

    def write_call(call: Call, texts: list[str]) -> str:
        if call.operation == NONE_OF:
            return f"({' - '.join(['1', *texts])})"
        if call.operation in SIGNS:
            return f"({texts[0]} {SIGNS[call.operation]} {texts[1]})"
        return f"{notation.function(LIBRARY[call.operation])}({', '.join(texts)})"

    return as_text(expression, write_leaf, write_call)


def _less(value: float, write: WriteNumber) -> str:
    if not value:
        return ""
    return f" - {write(value)}" if value > 0 else f" + {write(-value)}"


def _inert(name: str) -> str:
    """A name that cannot end a comment, continue a line, or form a trigraph."""
    safe = "".join(c if c.isalnum() or c in " _-.,=()[]%^#+:/" else "_" for c in name)
    return f"'{safe}'"
