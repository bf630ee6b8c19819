"""Inverse prediction: from a reading of y back to the x that would give it, with an interval.

A new reading scatters about the fitted curve by s·√(1/w + xᵀ(XᵀWX)⁻¹x). Dividing that by the
curve's slope turns it into a scatter of x. For a line with equal weights, the half-width is

    t·(s/|b|)·√(1 + 1/n + (x − x̄)²/Sxx).
"""

from ..algebra import dot
from ..errors import DataError, as_list, finite
from ..exact import Ratio
from ..formulas.expressions import evaluate_or_none, solved_for_column
from ..irrational import sqrt
from ..matrix import multiply
from ..runtime import FLOAT_BITS, INFINITY, Any, Floats
from .distributions import t_critical
from .influence import Influence

FAR = 1e6  # how many times its spread x is followed beyond the training rows


def inverse_predict(
    fit: Influence, predictor: Any, y: Any, level: Any, weights: Any
) -> list[tuple[float, float, float]]:
    formula = fit.problem.moments.schema.formula
    readings = as_list(y, "y")
    variable = formula.expressions[0] if formula else "x"
    undo = "v" if isinstance(variable, str) else solved_for_column(variable, "v")
    if len(predictor.curves) != 1 or not undo:
        raise DataError("inverse prediction needs a curve in one feature, or in its log or root.")
    curve = predictor.curves[0]
    variance = fit.known_variance()
    t = t_critical(level, fit.df)
    polynomial = [0.0] + curve.coefficients
    results = []
    start, end = _monotonic_stretch(fit, curve, polynomial)
    for i, (reading, weight) in enumerate(zip(readings, fit.weights(weights, len(readings)))):
        polynomial[0] = (Ratio.of(predictor.constant) - finite(reading, "y", f"row {i}")).rounded()
        offset = _root(polynomial, start, end)
        slope = offset is not None and abs(_value(_derivative(polynomial), offset))
        values: list[Any] = [None]
        if slope and weight:
            x = curve.centre + curve.width * offset
            scatter = sqrt(variance * (_leverage(fit, _powers(fit, x)) + Ratio(1) / weight))
            half = scatter * t * curve.width / slope
            values = evaluate_or_none(undo, {"v": [x, x - half, x + half]}, 3)
        if None in values:
            raise DataError(f"no x gives the y in row {i}, or its weight is 0. Check that reading.")
        estimate, *bounds = [Ratio.of(value).rounded() for value in values]
        if not min(bounds) <= estimate <= max(bounds):  # 1/x may be 0, so x may be endless
            bounds = [b if b * estimate > 0 else estimate * INFINITY for b in bounds]
        results.append((estimate, min(bounds), max(bounds)))
    return results


def _monotonic_stretch(fit: Influence, curve: Any, polynomial: Floats) -> tuple[float, float]:
    """The turning points on either side of the training range, in the curve's own t."""
    ranges = fit.problem.moments.ranges
    if not ranges:
        raise DataError("the range of x is lost when rows are subtracted. Fit to the rows instead.")
    change = [high - low for low, high in zip(*[_powers(fit, x) for x in ranges[0]])]
    rise = dot(change, [fit.solution.exact[j] for j in fit.problem.columns])
    low, high = [((x - curve.centre) / curve.width).rounded() for x in ranges[0]]
    turns = _crossings(_derivative(polynomial), -FAR, FAR)
    margin = (high - low) / 1e6
    if any(low + margin < turn < high - margin for turn in turns):
        raise DataError("the curve turns, so a reading can have two x. Fit one side of the turn.")
    if not rise * rise > fit.known_variance() * _leverage(fit, change) * 4:  # two standard errors
        raise DataError("the curve is flat within its noise, so y says nothing of x. Add rows.")
    before = [turn for turn in turns if turn <= low + margin]
    return max([-FAR] + before), min(turns[len(before) :] + [FAR])


def _powers(fit: Influence, x: Ratio) -> list[Ratio]:
    """The row of the design at this x."""
    powers = [fit.problem.moments.terms[j - 1][0][1] if j else 0 for j in fit.problem.columns]
    return [Ratio(x.numerator**power, x.denominator**power) for power in powers]


def _leverage(fit: Influence, row: list[Ratio]) -> Ratio:
    return fit.unit * dot(row, multiply(fit.inverse, row, exact=True))


def _crossings(polynomial: Floats, start: float, end: float) -> Floats:
    """Where it changes sign. Between two crossings of its derivative, it can do so only once."""
    if len(polynomial) < 2:
        return []
    ends = [start] + _crossings(_derivative(polynomial), start, end) + [end]
    roots = [_root(polynomial, a, b) for a, b in zip(ends, ends[1:])]
    return [root for root in roots if root is not None]


def _root(polynomial: Floats, start: float, end: float) -> "float | None":
    """By bisection, if the sign differs at the two ends."""
    is_rising = _value(polynomial, start) < 0
    if is_rising == (_value(polynomial, end) < 0):
        return None
    for _ in range(FLOAT_BITS + 30):
        middle = (start + end) / 2
        start, end = (
            (middle, end) if (_value(polynomial, middle) < 0) == is_rising else (start, middle)
        )
    return end


def _derivative(polynomial: Floats) -> Floats:
    return [power * b for power, b in enumerate(polynomial)][1:]


def _value(polynomial: Floats, t: float) -> float:
    total = 0.0
    for b in polynomial[::-1]:  # Horner's rule
        total = total * t + b
    return total
