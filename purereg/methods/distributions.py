"""Tail probabilities of Student's t and Fisher's F, accurate far into the tails.

F is (U/m)/(V/n), where U and V are independent sums of m and n squares of standard normal numbers.
The share V/(U + V) has the beta distribution, whose lower tail is the regularised incomplete beta
function Iₓ(a, b), with a = n/2 and b = m/2. F is large just when that share is small, so

    P(F > f) = Iₓ(n/2, m/2),  where x = n/(n + m·f).

And t², with n degrees of freedom, is an F with m = 1. Iₓ is evaluated from the log odds,
ln((1 − x)/x) = ln(m·f/n), so that neither x near 1 nor a huge statistic loses digits.
"""

import math
from math import log, pi

from ..errors import DataError, brief, positive
from ..runtime import FLOAT_BITS, INFINITY

EPSILON = 2.0 ** (2 - FLOAT_BITS)


def t_tail(t: float, df: int) -> float:
    """P(|T| > |t|).

    >>> round(t_tail(1, 1), 12)
    0.5
    """
    return _beta_tail(2 * log(abs(t)) - log(df), df / 2, 0.5) if t else 1.0


def f_tail(f: float, df_model: int, df_resid: int) -> float:
    """P(F > f)."""
    return _beta_tail(log(f) + log(df_model / df_resid), df_resid / 2, df_model / 2) if f else 1.0


def t_critical(level: object, df: int) -> float:
    """The t with P(|T| < t) = level. The tail is convex, so Newton's method rises to it from 0."""
    outside = 1 - check_level(level)
    log_beta = _log_beta(df / 2, 0.5)
    t = 0.0
    step = 1.0
    while step > EPSILON * t:
        density = math.exp(-(df + 1) / 2 * _log_one_plus(t * t / df) - log_beta) / df**0.5
        step = (t_tail(t, df) - outside) / (2 * density)
        t += step
    return t


def check_level(level: object) -> float:
    confidence = positive(level, "level").rounded()
    if confidence >= 1:
        raise DataError(f"level is {brief(level)}. Use a share between 0 and 1, such as 0.95.")
    return confidence


def _beta_tail(log_odds: float, a: float, b: float) -> float:
    """Iₓ(a, b) = xᵃyᵇ/B(a, b) over a continued fraction (DiDonato and Morris, 1992); y = 1 − x."""
    if log_odds == INFINITY:
        return 0.0
    log_x = -_log_one_plus_exp(log_odds)
    log_y = -_log_one_plus_exp(-log_odds)
    x = math.exp(log_x)
    y = math.exp(log_y)
    front = math.exp(a * log_x + b * log_y - _log_beta(a, b))
    if a * y >= b * x:  # the fraction converges quickly for x up to the mean, a/(a + b)
        return front / _continued_fraction(a, b, x, y)
    return 1 - front / _continued_fraction(b, a, y, x)  # Iₓ(a, b) = 1 − I_y(b, a)


def _continued_fraction(a: float, b: float, x: float, y: float) -> float:
    """β₁ + α₂/(β₂ + α₃/(β₃ + …)), from the top down by Lentz's method."""
    gap = a * y - b * x
    value = upper = a * (gap + 1) / (a + 1)
    lower = 0.0
    m = 0
    while abs(upper * lower - 1) > EPSILON and m < 100000:
        m += 1
        share = m * (b - m) * x / (a + 2 * m - 1)
        alpha = (a + m - 1) * (a + b + m - 1) * x * share / (a + 2 * m - 1)
        beta = m + share + (a + m) * (gap + 1 + m * (1 + y)) / (a + 2 * m + 1)
        upper = beta + alpha / upper
        lower = 1 / (beta + alpha * lower)
        value *= upper * lower
    return value


def _log_beta(a: float, b: float) -> float:
    """ln B(a, b) by Stirling's series, since some boards have no lgamma."""
    steps = 0.0
    while min(a, b) < 20:  # B(a, b) = B(a + 1, b)·(a + b)/a leads to where the series is accurate
        steps += log((a + b) / min(a, b))
        a, b = min(a, b) + 1, max(a, b)
    small = min(a, b)
    share = min(a, b) / max(a, b)
    leading = small * log(share) - (a + b - 0.5) * _log_one_plus(share) + log(2 * pi / small) / 2
    return steps + leading + _stirling_rest(a) + _stirling_rest(b) - _stirling_rest(a + b)


def _stirling_rest(z: float) -> float:
    square = 1 / (z * z)
    return (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680))) / z


def _log_one_plus_exp(z: float) -> float:
    return max(z, 0.0) + _log_one_plus(math.exp(-abs(z)))


def _log_one_plus(z: float) -> float:
    """MicroPython has no log1p. The quotient undoes the rounding of 1 + z."""
    rounded = 1 + z
    return z if rounded == 1 else log(rounded) * (z / (rounded - 1))
