"""Turns a rough inverse into coefficients that round just as the exact ones do.

With ρ = ‖I − RA‖ < 1, the step x ← x + R(b − Ax) converges. The residual b − Ax is exact, so x is
within ‖R‖·‖b − Ax‖/(1 − ρ) of the answer. Once both ends of that interval round to the same float,
the answer rounds to it too.
"""

from ..exact import Ratio, shifted, to_float
from ..runtime import FLOAT_BITS, MAX_EXPONENT, Integers, bit_length, mul
from .inverse import RoughInverse


def refine(inverse: RoughInverse, b: Integers, below: int, accuracy: int) -> list[Ratio]:
    """The x with Ax = b/below.

    Beyond rounding alike, the error in the scaled problem is below 2^−accuracy of the scaled b.
    """
    A = inverse.A
    scales = inverse.scales
    bits = inverse.bits
    top = max(scales)
    gain = bit_length(inverse.norm) - bits + 1  # ‖R‖/(1 − ρ) < 2^gain, since ρ < 1/2
    x = [0] * len(b)
    residual = b
    places = 0  # throughout, residual = b·2^places − Ax exactly
    start = size = _scaled_size(residual, scales)
    while any(residual):
        error = size + gain
        if error - places <= start - accuracy:
            margins = [1 << max(error - scale, 0) for scale in scales]
            # A midpoint between floats never settles, so in the end it is taken for the answer.
            is_narrow = only_ties_remain(scales, below, bit_length(max(margins)) + 2 - places)
            answer = settled(x, margins, below << places, bit_length(below) + places, is_narrow)
            if answer is not None:
                return answer
        grow = max(top + bits - size, 0)  # so that the correction is whole
        places += grow
        scaled = [shifted(r, grow - top - scale) for r, scale in zip(residual, scales)]
        correction = inverse.unscaled([sum(map(mul, row, scaled)) >> bits for row in inverse.rows])
        x = [(old << grow) + new for old, new in zip(x, correction)]
        residual = [(r << grow) - sum(map(mul, row, correction)) for r, row in zip(residual, A)]
        size = _scaled_size(residual, scales)
    return [Ratio(value, below << places) for value in x]


def settled(
    values: Integers, margins: Integers, below: int, places: int, force: bool = False
) -> "list[Ratio] | None":
    """Each value/below to `places` bits. Unless forced, None if a float is left in doubt."""
    answer = []
    one = 1 << places
    for value, margin in zip(values, margins):
        # The division rounds down both a value and its margin, so that grows by 2.
        x = value * one // below
        reach = margin * one // below + 2 if value or margin else 0
        if not force and to_float(x - reach, one) != to_float(x + reach, one):
            return None
        answer.append(Ratio(snapped(x, reach), one))
    return answer


def snapped(value: int, margin: int) -> int:
    """The zero, float or midpoint within the margin, if there is one; otherwise the value."""
    if abs(value) <= margin:
        return 0
    cut = max(bit_length(value) - FLOAT_BITS - 1, 1)  # a midpoint has one bit more than a float
    short = (value + (1 << cut - 1)) >> cut << cut
    return short if abs(short - value) <= margin else value


def only_ties_remain(scales: Integers, below: int, width: int) -> bool:
    """Whether a midpoint between two floats, if within 2^width of the answer, is the answer.

    The answer's denominator divides below·det A. By Hadamard's inequality, det A is at most the
    product of A's diagonal. A midpoint's is at most 2^(MAX_EXPONENT + FLOAT_BITS). Two such
    fractions that differ do so by at least one over the product of their denominators.
    """
    return -width > MAX_EXPONENT + FLOAT_BITS + bit_length(below) + 2 * sum(scales)


def _scaled_size(vector: Integers, scales: Integers) -> int:
    """An e with |vector[i]|/2^scales[i] < 2^e for every i."""
    return max([bit_length(v) - scale for v, scale in zip(vector, scales) if v] or [0])
