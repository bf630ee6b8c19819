"""Whether a value that was typed or printed agrees with the exact one."""

from __future__ import annotations

from decimal import Decimal
from math import log10

from ..exact import Ratio
from ..runtime import Integers

MOST_DIGITS = 17.0  # a float has no more
ENOUGH_DIGITS = 6


def correct_digits(given: Decimal, exact: Ratio) -> float:
    """−log₁₀ of the relative error, from 0 to 17. For an exact 0, the error is absolute."""
    error = abs((exact - given) / (exact or 1))
    digits = log10(error.denominator) - log10(error.numerator) if error else MOST_DIGITS
    return max(0.0, min(digits, MOST_DIGITS))


def agrees(given: Decimal | None, exact: Ratio, size: Ratio, bar: float | None) -> bool:
    """Whether it has `bar` correct digits. With no bar, six do, and so does a right last digit.

    No value, or R's NA, stands for exactly 0. An exact 0 has no digits, so the six are counted
    from `size`, a value that would matter in the data's units.
    """
    if given is None:
        return not exact
    if bar is not None:
        return correct_digits(given, exact) >= bar - 1e-9  # the logarithms are rounded
    last_place = Ratio(10) ** int(given.as_tuple().exponent)
    error = abs(exact - given)
    return error * 2 <= last_place or error * 10**ENOUGH_DIGITS <= (abs(exact) or size)


def other_order(choices: list[Integers]) -> Integers | None:
    """For each given value, one of the positions at which it would agree, using each once."""
    backwards = list(range(len(choices)))[::-1]
    if all(j in own for j, own in zip(backwards, choices)):
        return backwards
    owners: dict[int, int] = {}

    def assign(i: int, tried: set[int]) -> bool:
        """Give value i a position, if need be by moving that position's owner to another."""
        for j in choices[i]:
            if j not in tried:
                tried.add(j)
                if j not in owners or assign(owners[j], tried):
                    owners[j] = i
                    return True
        return False

    if all(assign(i, set()) for i in range(len(choices))):
        return sorted(owners, key=owners.__getitem__)
    return None
