"""Turns a rough inverse into coefficients that round just as the exact ones do.

With ρ = ‖I − AR‖ < 1, each step x ← x + R(b − Ax) shrinks the residual b − Ax. The residual is
exact, so x is within ‖R‖·‖b − Ax‖/(1 − ρ) of the answer. Once both ends of that interval round to
the same float, the answer rounds to it too.
"""

from ..exact import Ratio, shifted, to_float
from ..runtime import FLOAT_BITS, MAX_EXPONENT, Integers, bit_length
from .inverse import RoughInverse
from .products import dot


def refine(inverse: RoughInverse, b: Integers, denominator: int, accuracy: int) -> list[Ratio]:
    """The x with Ax = b/denominator.

    Beyond rounding alike, the error in the scaled problem is below 2^−accuracy of the scaled b.
    """
    scales = inverse.scales
    bits = inverse.bits
    top = max(scales)
    x = [0] * len(b)
    residual = b
    places = 0  # throughout, residual = b·2^places − Ax exactly
    goal = scaled_size(b, scales) - accuracy
    while any(residual):
        if error_size(inverse, residual) - places <= goal:
            answer = proved(inverse, x, residual, denominator, places)
            if answer is not None:
                return answer
        more = max(top + bits - scaled_size(residual, scales), 0)  # so that the step is whole
        places += more
        scaled = [shifted(r, more - top - scale) for r, scale in zip(residual, scales)]
        step = inverse.unscaled([dot(row, scaled) >> bits for row in inverse.rows])
        x = [(old << more) + new for old, new in zip(x, step)]
        residual = [(r << more) - dot(row, step) for r, row in zip(residual, inverse.A)]
    return [Ratio(value, denominator << places) for value in x]


def error_size(inverse: RoughInverse, residual: Integers) -> int:
    """An e such that an x with this residual has xⱼ within 2^(e − scales[j]) of the answer."""
    gain = bit_length(inverse.norm) - inverse.bits + 1  # ‖R‖/(1 − ρ) < 2^gain, since ρ < 1/2
    return scaled_size(residual, inverse.scales) + gain


def proved(
    inverse: RoughInverse, x: Integers, residual: Integers, denominator: int, places: int
) -> "list[Ratio] | None":
    """x/(denominator·2^places), if its residual shows that the answer rounds alike."""
    error = error_size(inverse, residual)
    margins = [1 << max(error - scale, 0) for scale in inverse.scales]
    # A midpoint between floats never settles, so in the end it is taken for the answer.
    width = bit_length(max(margins)) + 2 - places
    is_narrow = only_ties_remain(inverse.scales, denominator, width)
    return settled(x, margins, denominator << places, bit_length(denominator) + places, is_narrow)


def settled(
    values: Integers, margins: Integers, denominator: int, places: int, force: bool = False
) -> "list[Ratio] | None":
    """Each value/denominator to `places` bits. Unless forced, None if a float is left in doubt."""
    answer = []
    one = 1 << places
    for value, margin in zip(values, margins):
        x = value * one // denominator
        reach = margin * one // denominator
        if value or margin:
            reach += 2  # the divisions rounded down both the value and its margin
        if not force and to_float(x - reach, one) != to_float(x + reach, one):
            return None
        answer.append(Ratio(snapped(x, reach), one))
    return answer


def snapped(value: int, margin: int) -> int:
    """The zero, float or midpoint within the margin, if there is one; otherwise the value."""
    if abs(value) <= margin:
        return 0
    cut = bit_length(value) - FLOAT_BITS - 1  # a midpoint has one bit more than a float
    if cut <= 0:
        return value
    short = ((value + (1 << (cut - 1))) >> cut) << cut
    return short if abs(short - value) <= margin else value


def only_ties_remain(scales: Integers, denominator: int, width: int) -> bool:
    """Whether a midpoint between two floats, if within 2^width of the answer, is the answer.

    The answer is a fraction over denominator·det A. By Hadamard's inequality, det A is at most the
    product of A's diagonal. A midpoint is over at most 2^(MAX_EXPONENT + FLOAT_BITS). Two such
    fractions that differ do so by at least one over the product of their denominators.
    """
    return -width > MAX_EXPONENT + FLOAT_BITS + bit_length(denominator) + 2 * sum(scales)


def scaled_size(vector: Integers, scales: Integers) -> int:
    """An e with |vector[i]|/2^scales[i] < 2^e for every i."""
    return max([bit_length(v) - scale for v, scale in zip(vector, scales) if v] or [0])
