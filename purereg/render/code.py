"""A fitted linear model as one standalone function, in Python or C."""

from __future__ import annotations

from math import isfinite
from typing import Any

from purereg.errors import DataError, choice
from purereg.estimators.base import LinearModel
from purereg.estimators.prediction import Curve, Predictor
from purereg.exact import Ratio, to_float

MOST_CANCELLATION = {"single": 1 << 13, "double": 1 << 33}  # these leave 3 and 6 digits


def export(model: Any, to: str = "python", precision: str = "double") -> str:
    """Source code for `predict(x)`, where x holds one row's features in the model's order.

    With precision="single", the C does all but its first and last steps in `float`.
    """
    choice(to, "to", ("python", "c"))
    choice(precision, "precision", ("double", "single"))
    if not isinstance(model, LinearModel):
        raise DataError(
            "only linear and polynomial models can be exported; a local model needs its rows. "
            "Save it instead, or fit a polynomial."
        )
    form, schema = model._predicting_form(), model._schema()
    if not all(isfinite(c.float_centre) and 0 < c.float_width < 2.0**1023 for c in form.curves):
        raise DataError("this model's features are out of a float's range. Rescale them.")
    if precision == "single" and to != "c":
        raise DataError("single precision is for C. Export to c, or leave the precision at double.")
    y_variance = model._sums().variance(-1)
    if y_variance and form.squared_term_size() > y_variance * MOST_CANCELLATION[precision] ** 2:
        raise DataError(
            f"this model's terms cancel too much for {precision} precision. Use a lower degree, "
            "fewer near-identical features or ridge regression, or save the model instead."
        )
    legend = [f"Predicts {_inert(schema.target)} ({model.title.lower()}, from purereg) from"]
    legend += [f"  x[{j}]: {_inert(name)}" for j, name in enumerate(schema.names)]
    if schema.categories:
        legend.append("An input named column=level is 1 for that level, and otherwise 0.")
    return _python(form, legend) if to == "python" else _c(form, legend, precision == "single")


def _inert(name: str) -> str:
    """A name that cannot end a comment, continue a line, or form a trigraph."""
    return "'" + "".join(c if c.isalnum() or c in " _-.,=()[]%^#+:" else "_" for c in name) + "'"


def _python(form: Predictor, legend: list[str]) -> str:
    count = len(form.curves)
    lines = [
        "def predict(x):",
        '    """One prediction. Each input is centred first, to keep its digits."""',
    ]
    lines += [f"    # {line}" for line in legend]
    lines += [f"    if len(x) != {count}:", f'        raise ValueError("x needs {count} values")']
    lines.append("    total = 0.0")
    for j, curve in enumerate(form.curves):
        if any(curve.coefficients):
            lines.append(f"    t = {_offset(j, curve, whole_as_int=True)}")
            lines.append(f"    total += {_horner([repr(b) for b in curve.coefficients])}")
    return "\n".join(lines + [f"    return total + {form.constant!r}", ""])


def _c(form: Predictor, legend: list[str], single: bool) -> str:
    kind = "float" if single else "double"
    # Dividing by a power of two keeps the coefficients inside a float's range.
    largest = max(abs(b) for curve in form.curves for b in curve.coefficients)
    size = Ratio.power_of_two(Ratio.of(largest).exponent() if single else 0)
    lines = ["/*"] + [f" * {line}" for line in legend] + [" */"]
    lines += [f"double predict(const double x[{len(form.curves)}])", "{", f"    {kind} total = 0;"]
    for j, curve in enumerate(form.curves):
        if any(curve.coefficients):
            scaled = [Ratio.of(b) / size for b in curve.coefficients]
            literals = [f"{_single(b):.8e}f" if single else repr(b.rounded()) for b in scaled]
            lines.append(f"    const {kind} t{j} = ({kind})({_offset(j, curve, False)});")
            lines.append(f"    total += {_horner(literals, f't{j}')};")
    if not largest:
        lines.append("    (void)x;")
    total = f"(double)total * {size.rounded()!r}" if single else "total"
    return "\n".join(lines + [f"    return {total} + {form.constant!r};", "}", ""])


def _single(value: Ratio) -> float:
    return to_float(value.numerator, value.denominator, 24, 128)


def _offset(j: int, curve: Curve, whole_as_int: bool) -> str:
    """(x − centre)/width. A long centre goes in two parts, so that timestamps subtract exactly."""
    head: float = curve.float_centre
    is_short = not curve.centre - _single(curve.centre) if abs(head) < 1e38 else False
    if abs(head) >= 1 << 24 or (abs(head) >= 1 and not is_short):
        head = int(head) if whole_as_int and abs(head) < 1e38 else float(int(head))
    parts = [part for part in (head, (curve.centre - head).rounded()) if part]
    terms = "".join(f" - {part!r}" if part > 0 else f" + {-part!r}" for part in parts)
    return f"(x[{j}]{terms}) / {curve.float_width!r}"


def _horner(literals: list[str], t: str = "t") -> str:
    text = f"{literals[-1]} * {t}"
    for literal in reversed(literals[:-1]):
        text = f"({text} + {literal}) * {t}"
    return text
