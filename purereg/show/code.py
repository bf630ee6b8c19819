"""A fitted linear model as a standalone function, in Python or C."""

import keyword
import re
from collections.abc import Callable
from math import isfinite

from ..errors import DataError, brief, choice
from ..estimators.model import Model
from ..exact import Ratio, to_float
from ..fits.linear import LinearFit
from ..fits.predictor import Curve, Predictor
from ..formulas.expressions import (
    FUNCTIONS,
    NONE_OF,
    Call,
    Expression,
    as_text,
    columns_in,
    solved_for_column,
)

# How many times y's deviation the terms may be. These leave 3 digits, 6 digits, and 4 of 24 bits.
MOST_CANCELLATION = {"single": 1 << 13, "double": 1 << 33, "short double": 1 << 10}
RESERVED = """auto case char const default do double enum extern fabs float goto inline int len long
    main math pow register restrict short signed sizeof static struct switch total typedef union
    unsigned void volatile x y"""
SHORT_DOUBLE_GUARD = """#include <float.h>
#if DBL_MANT_DIG < 53
#error "This model needs a 64-bit double. Fit it on inputs that are smaller and nearer to zero."
#endif"""


def export(
    model: Model, to: str = "python", precision: str = "double", name: str = "predict"
) -> str:
    """Source code for `name(x)`, where x holds one row's columns in the model's order.

    With precision="single", the C does all but its first and last steps in `float`. If the target
    is a log, root or reciprocal of a column, a second function gives that column's own units.
    """
    choice(to, "to", ("python", "c"))
    choice(precision, "precision", ("double", "single"))
    is_name = isinstance(name, str) and re.fullmatch(r"(?!t\d+$)[A-Za-z][A-Za-z0-9_]*", name)
    if not is_name or keyword.iskeyword(name) or name in [*RESERVED.split(), *FUNCTIONS]:
        raise DataError(f"name is {brief(name)}. Use a word that neither Python nor C reserves.")
    fit = model.fitted() if isinstance(model, Model) else None
    if not isinstance(fit, LinearFit):
        raise DataError(
            "only linear and polynomial models can be exported; a local model needs its rows. "
            "Save it instead, or fit a polynomial."
        )
    if precision == "single" and to != "c":
        raise DataError("single precision is for C. Export to c, or leave the precision at double.")
    form = fit.predictor()
    schema = fit.schema
    y_variance = fit.sums.variance(-1)
    numbers = [n for curve in form.curves for n in (curve.float_centre, *curve.coefficients)]
    numbers += [form.constant, *(2 * (c.float_width or 1e308) for c in form.curves)]
    if not all(isfinite(4 * number) for number in numbers + [b for _, b in form.products]):
        raise DataError("this model's numbers are out of a float's range. Rescale the data.")
    if y_variance and form.squared_size > y_variance * MOST_CANCELLATION[precision] ** 2:
        raise DataError(
            f"this model's terms cancel too much for {precision} precision. Use a lower degree, "
            "fewer near-identical features or ridge regression, or save the model instead."
        )
    legend = [f"Predicts {_inert(schema.target)} ({fit.title.lower()}, from purereg) from"]
    legend += [f"  x[{j}]: {_inert(column)}" for j, column in enumerate(schema.features)]
    if schema.categories():
        legend.append("An input named column=level is 1 for that level, and otherwise 0.")
    inputs = {column: f"x[{j}]" for j, column in enumerate(schema.features)}
    expressions = schema.terms.variables
    variables = [_spelled(expression, inputs, to) for expression in expressions]
    second = None
    if undo := solved_for_column(schema.response, "y"):
        column = columns_in(schema.response)[0]
        second = f"{name}_{re.sub('[^A-Za-z0-9]', '_', column)}", _spelled(undo, {"y": "y"}, to)
        legend.append(f"{second[0]} gives {_inert(column)} itself.")
    if to == "python":
        return _python(form, variables, legend, name, len(inputs), second)
    text = _c(form, variables, name, len(inputs), second, precision == "single")
    guards = ["#include <math.h>"] * bool(schema.formula)
    guards += [SHORT_DOUBLE_GUARD] * _needs_long_doubles(form, variables, numbers, y_variance)
    return "\n".join(["/*", *(f" * {line}" for line in legend), " */", *guards, text])


def _python(
    form: Predictor,
    variables: list[str],
    legend: list[str],
    name: str,
    count: int,
    second: "tuple[str, str] | None",
) -> str:
    docstring = '"""One prediction. Each input is centred, to keep its digits."""'
    lines = [f"def {name}(x):", f"    {docstring}", *(f"    # {line}" for line in legend)]
    lines += [f"    if len(x) != {count}:", f'        raise ValueError("x needs {count} values")']
    offsets, parts = _steps(form, variables, repr, whole_as_int=True)
    lines += [f"    t{j} = {offset}" for j, offset in offsets] + ["    total = 0.0"]
    lines += [f"    total += {part}" for part in parts] + [f"    return total + {form.constant!r}"]
    if second:
        lines += ["", "", f"def {second[0]}(x):", f"    y = {name}(x)", f"    return {second[1]}"]
    needs_math = any("math." in text for text in [*variables, *(second or ())])
    return "\n".join(["import math", "", ""] * needs_math + lines + [""])


def _c(
    form: Predictor,
    variables: list[str],
    name: str,
    count: int,
    second: "tuple[str, str] | None",
    single: bool,
) -> str:
    # Dividing by a power of two keeps the coefficients inside a float's range.
    coefficients = [b for c in form.curves for b in c.coefficients] + [b for _, b in form.products]
    largest = max(map(abs, coefficients))
    kind = "float" if single else "double"
    size = Ratio.power_of_two(Ratio.of(largest).exponent())
    literal = (lambda b: f"{_single(Ratio.of(b) / size):.8e}f") if single else repr
    offsets, parts = _steps(form, variables, literal, whole_as_int=False)
    lines = [f"double {name}(const double x[{count}])", "{", f"    {kind} total = 0;"]
    lines += [f"    const {kind} t{j} = ({kind})({offset});" for j, offset in offsets]
    lines += [f"    total += {part};" for part in parts] or ["    (void)x;"]
    total = f"(double)total * {size.rounded()!r}" if single else "total"
    lines += [f"    return {total} + {form.constant!r};", "}", ""]
    if second:
        lines += [f"double {second[0]}(const double x[{count}])", "{"]
        lines += [f"    const double y = {name}(x);", f"    return {second[1]};", "}", ""]
    return "\n".join(lines)


def _steps(
    form: Predictor, variables: list[str], literal: Callable[[float], str], whole_as_int: bool
) -> tuple[list[tuple[int, str]], list[str]]:
    """Each t that is used, with its position; and the parts that add up to the prediction."""
    used = {j for term, _ in form.products for j, _ in term}
    parts = []
    for j, curve in enumerate(form.curves):
        if any(curve.coefficients):
            used.add(j)
            parts.append(f"{literal(curve.coefficients[-1])} * t{j}")
            for b in reversed(curve.coefficients[:-1]):  # Horner's rule
                parts[-1] = f"({parts[-1]} + {literal(b)}) * t{j}"
    for term, b in form.products:
        parts.append(literal(b) + "".join(f" * t{j}" * power for j, power in term))
    return [(j, _offset(variables[j], form.curves[j], whole_as_int)) for j in sorted(used)], parts


def _offset(variable: str, curve: Curve, whole_as_int: bool) -> str:
    """(x − centre)/width. A long centre goes in two parts, so that timestamps subtract exactly."""
    head: float = curve.float_centre
    is_short = not curve.centre - _single(curve.centre) if abs(head) < 1e38 else False
    if abs(head) >= 1 << 24 or (abs(head) >= 1 and not is_short):
        head = int(head) if whole_as_int and abs(head) < 1e38 else float(int(head))
    parts = [part for part in (head, (curve.centre - head).rounded()) if part]
    terms = "".join(f" - {part!r}" if part > 0 else f" + {-part!r}" for part in parts)
    return f"({variable}{terms}) / {curve.float_width!r}"


def _spelled(expression: Expression, inputs: dict[str, str], to: str) -> str:
    """An expression as code. A user's name never appears in it."""

    def write_leaf(leaf: "str | int") -> str:
        if isinstance(leaf, str):
            return inputs[leaf]
        return f"({leaf}.0)" if to == "c" else f"({leaf})"

    def write_call(call: Call, parts: list[str]) -> str:
        if call.operation == NONE_OF:
            return "(" + " - ".join(["1", *parts]) + ")"
        if call.operation in "+-*/":
            return f"({parts[0]} {call.operation} {parts[1]})"
        function = {"^": "pow", "abs": "fabs"}.get(call.operation, call.operation)
        module = "math." if to == "python" else ""
        return f"{module}{function}({', '.join(parts)})"

    return as_text(expression, write_leaf, write_call)


def _needs_long_doubles(
    form: Predictor, variables: list[str], numbers: list[float], y_variance: Ratio
) -> bool:
    """Whether the code would go wrong where a double has only 24 bits, as on AVR boards.

    There an input is off by 2⁻²⁴ of itself, which matters if it lies far from zero for its spread.
    """
    offsets = [abs(c.float_centre / c.float_width) for c in form.curves]
    offsets += [float(n) for n in re.findall(r"\d+\.0", "".join(variables))]
    size = form.squared_size * max(1.0, min(max(offsets) / 2, 1e9)) ** 2
    is_in_range = all(not number or 1e-30 < abs(number) < 1e30 for number in numbers)
    return not is_in_range or size > y_variance * MOST_CANCELLATION["short double"] ** 2


def _inert(name: str) -> str:
    """A name that cannot end a comment, continue a line, or form a trigraph."""
    safe = "".join(c if c.isalnum() or c in " _-.,=()[]%^#+:/" else "_" for c in name)
    return f"'{safe}'"


def _single(value: Ratio) -> float:
    return to_float(value.numerator, value.denominator, 24, 128)
