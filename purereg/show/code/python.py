"""A calculation as Python, for computers and for boards."""

from .calculation import (
    SHORT_TOLERANCE,
    TOLERANCE,
    Calculation,
    Notation,
    second_result,
    write_double,
)
from .precision import ShortFloats

BASES = {"log2": 2, "log10": 10}  # CircuitPython has neither function
# `float` keeps a cross-compiler from deciding this with its own floats.
SHORT_FLOATS = 'SHORT_FLOATS = float("1.000000001") == 1'
TOO_SHORT = "needs 64-bit floats. Fit it on inputs that are smaller and nearer to zero."
NOTATION = Notation(
    number=write_double,
    whole=lambda value: f"{value:d}",
    function=lambda name: name if name in BASES else f"math.{name}",
)


def python_source(calculation: Calculation, short_floats: ShortFloats) -> str:
    name = calculation.name
    count = len(calculation.features)
    body = [f"if len(x) != {count}:", f'    raise ValueError("x needs {count} values")']
    for expression, limit in short_floats.limits:
        operand = calculation.written(expression, NOTATION)
        body.append(f"if SHORT_FLOATS and abs({operand}) > {write_double(limit)}:")
        body.append(f'    raise ValueError("For this row, the model {TOO_SHORT}")')
    for parts in calculation.alias_parts(NOTATION):
        tolerance = f"({SHORT_TOLERANCE} if SHORT_FLOATS else {TOLERANCE})"
        body.append(f"parts = [{', '.join(parts)}]")
        body.append(f"if abs(sum(parts)) > {tolerance} * sum(map(abs, parts)):")
        body.append('    return float("nan")')
    body += [f"t{j} = {calculation.offset(j, NOTATION, _write_whole)}" for j in calculation.used]
    body.append("total = 0.0")
    body += [f"total += {part}" for part in calculation.parts(write_double)]
    body.append(f"return total + {write_double(calculation.predictor.constant)}")
    second = calculation.second
    second_body = [f"y = {name}(x)", f"return {second_result(second, NOTATION)}"] if second else []

    docstring = '"""One prediction. Each input is centred, to keep its digits."""'
    comments = [f"# {line}" for line in calculation.legend()]
    pieces = _preamble("\n".join(body + second_body), short_floats)
    pieces.append(_function(name, [docstring, *comments, *body]))
    if second:
        pieces.append(_function(second.name, second_body))
    return "\n\n\n".join(pieces) + "\n"


def _preamble(code: str, short_floats: ShortFloats) -> list[str]:
    """What the functions' code needs before it, as one piece or none."""
    lines = []
    for name, base in BASES.items():
        if f"{name}(" in code:
            lines.append(f'{name} = getattr(math, "{name}", lambda x: math.log(x, {base}))')
    if lines or "math." in code:
        lines.insert(0, "import math")
    if "SHORT_FLOATS" in code or not short_floats.are_enough:
        lines.append(SHORT_FLOATS)
    if not short_floats.are_enough:
        lines += ["if SHORT_FLOATS:", f'    raise ValueError("This model {TOO_SHORT}")']
    return ["\n".join(lines)] if lines else []


def _function(name: str, body: list[str]) -> str:
    return "\n    ".join([f"def {name}(x):", *body])


def _write_whole(value: float) -> str:
    """As an int, so that an int is subtracted from it exactly."""
    return str(int(value)) if value < 1e38 else write_double(value)
