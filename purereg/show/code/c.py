"""A calculation as C99."""

import re

from ...exact import Ratio
from .calculation import (
    SHORT_TOLERANCE,
    TOLERANCE,
    Calculation,
    Notation,
    as_single,
    second_result,
    write_double,
)
from .precision import ShortFloats

SHORT_DOUBLES = "DBL_MANT_DIG < 53"  # as on AVR boards
SHORT_DOUBLE_GUARD = f"""#if {SHORT_DOUBLES}
#error "This model needs a 64-bit double. Fit it on inputs that are smaller and nearer to zero."
#endif"""
AVR_LOG2 = """#if defined(__AVR__) && !defined(log2f) /* avr-libc 2.0 has neither */
#define log2(x) (log(x) / M_LN2)
#define log2f log2
#endif"""


def _write_float(value: "float | Ratio") -> str:
    return f"{as_single(Ratio.of(value)):.8e}f"


DOUBLES = Notation(write_double, lambda value: f"{value:d}.0", lambda name: name)
FLOATS = Notation(_write_float, lambda value: f"{value:d}.0f", lambda name: name + "f")


def c_source(calculation: Calculation, short_floats: ShortFloats, precision: str) -> str:
    kind = "float" if precision == "float" else "double"
    notation = FLOATS if precision == "float" else DOUBLES
    body = _checks(calculation, short_floats, kind, notation)
    if precision == "single":
        body += _single_sum(calculation)
    else:
        body += _sum(calculation, kind, notation)
    if not calculation.used:
        body.insert(0, "(void)x;")
    parameter = f"const {kind} x[{len(calculation.features) or ''}]"
    functions = [_function(f"{kind} {calculation.name}({parameter})", body)]
    second = calculation.second
    if second:
        result = second_result(second, notation)
        body = [f"const {kind} y = {calculation.name}(x);", f"return {result};"]
        functions.append(_function(f"{kind} {second.name}({parameter})", body))
    code = "\n".join(functions)
    if not short_floats.are_enough:
        code = f"{SHORT_DOUBLE_GUARD}\n{code}"

    lines = ["/*", *(f" * {line}" for line in calculation.legend()), " */"]
    if calculation.fit.schema.formula or re.search(r"\bNAN\b|\bpowf?\(", code):
        lines.append("#include <math.h>")
    if re.search(r"\blog2f?\(", code):
        lines.append(AVR_LOG2)
    if SHORT_DOUBLES in code:
        lines.append("#include <float.h>")
    return "\n".join([*lines, code])


def _checks(
    calculation: Calculation, short_floats: ShortFloats, kind: str, notation: Notation
) -> list[str]:
    """The statements that return NaN for a row that cannot be answered."""
    fabs = notation.function("fabs")
    if kind == "float":
        condition = ""
        tolerance = _write_float(SHORT_TOLERANCE)
    else:
        condition = f"{SHORT_DOUBLES} && "
        tolerance = f"({SHORT_DOUBLES} ? {SHORT_TOLERANCE} : {TOLERANCE})"
    lines = []
    for expression, limit in short_floats.limits:
        operand = calculation.written(expression, notation)
        lines.append(f"if ({condition}{fabs}({operand}) > {notation.number(limit)})")
        lines.append("    return NAN; /* too large for 24 bits */")
    for parts in calculation.alias_parts(notation):
        sizes = " + ".join(f"{fabs}({part})" for part in parts)
        lines.append(f"if ({fabs}({' + '.join(parts)})")
        lines.append(f"    > {tolerance} * ({sizes}))")
        lines.append("    return NAN;")
    return lines


def _sum(calculation: Calculation, kind: str, notation: Notation) -> list[str]:
    lines = [f"const {kind} t{j} = {calculation.offset(j, notation)};" for j in calculation.used]
    lines.append(f"{kind} total = 0;")
    lines += [f"total += {part};" for part in calculation.parts(notation.number)]
    lines.append(f"return total + {notation.number(calculation.predictor.constant)};")
    return lines


def _single_sum(calculation: Calculation) -> list[str]:
    """In floats, between a first and a last step in doubles."""
    # Dividing by a power of two keeps the coefficients inside a float's range.
    largest = max(map(abs, calculation.coefficients()), default=0) or 1
    unit = Ratio.power_of_two(Ratio.of(largest).exponent())
    lines = []
    for j in calculation.used:
        lines.append(f"const float t{j} = (float)({calculation.offset(j, DOUBLES)});")
    lines.append("float total = 0;")
    lines += [f"total += {part};" for part in calculation.parts(lambda b: _write_float(b / unit))]
    constant = write_double(calculation.predictor.constant)
    lines.append(f"return (double)total * {write_double(unit.rounded())} + {constant};")
    return lines


def _function(signature: str, body: list[str]) -> str:
    return "\n".join([signature, "{", *(f"    {line}" for line in body), "}", ""])
