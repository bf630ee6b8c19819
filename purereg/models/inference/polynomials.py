"""Polynomials in floats, as their coefficients from the constant up."""

from ...runtime import FLOAT_BITS, INFINITY, Floats


def value_at(polynomial: Floats, t: float) -> float:
    total = 0.0
    for b in polynomial[::-1]:  # Horner's rule
        total = total * t + b
    return total


def derivative(polynomial: Floats) -> Floats:
    return [power * b for power, b in enumerate(polynomial)][1:]


def crossings(polynomial: Floats, start: float, end: float) -> Floats:
    """Where it changes sign. Between two crossings of its derivative, it can do so only once."""
    if len(polynomial) < 2:
        return []
    ends = [start] + crossings(derivative(polynomial), start, end) + [end]
    roots = [root(polynomial, a, b) for a, b in zip(ends, ends[1:])]
    return [each for each in roots if each is not None]


def root(polynomial: Floats, start: float, end: float) -> "float | None":
    """Its one crossing between the ends, or None if it has the same sign at both.

    Newton's method finds it. Where a step would leave the bracket, the bracket is halved instead.
    """
    if len(polynomial) == 2 and polynomial[1]:
        t = -polynomial[0] / polynomial[1]
        return t if start <= t <= end else None
    is_rising = value_at(polynomial, start) < 0
    if is_rising == (value_at(polynomial, end) < 0):
        return None
    slope = derivative(polynomial)
    t = 0.0 if start < 0 < end else (start + end) / 2
    last_step = end - start
    for _ in range(4 * FLOAT_BITS):
        value = value_at(polynomial, t)
        if (value < 0) == is_rising:
            start = t
        else:
            end = t
        gradient = value_at(slope, t)
        step = value / gradient if gradient else last_step
        if t - step == t and abs(value) < INFINITY and abs(gradient) < INFINITY:
            break
        if not (start < t - step < end and 2 * abs(step) < abs(last_step)):
            step = t - (start + end) / 2
        if not start < t - step < end:
            break
        t -= step
        last_step = step
    return t
