"""Whether a value that was typed or printed agrees with the exact one."""

from __future__ import annotations

from decimal import Context, Decimal
from math import log10
from typing import Optional

from ..exact import Ratio

MOST_DIGITS = 17.0  # a float has no more
ENOUGH_DIGITS = 6  # of a float written in full, whose last digits are the solver's noise
ENOUGH_IN_PRINT = 10  # more than a summary shows, so each digit that it shows is judged
# Half a unit in the last place, and a little more since R rounds twice: 1.23449, 1.2345, 1.235.
ROUNDING = Ratio(55, 100)
R_LEAST_P = 2**-52  # any smaller p is printed as below this, rounded down to 2e-16 or 2.2e-16

Values = list[Optional[Decimal]]


class Below(Decimal):
    """A p value that is only said to be less than this, as in `< 2e-16`."""

    def __str__(self) -> str:
        return "<" + super().__str__()


def correct_digits(given: Decimal | None, exact: Ratio) -> float | None:
    """−log₁₀ of the relative error, from 0 to 17. For an exact 0, the error is absolute."""
    if given is None or isinstance(given, Below):
        return None
    error = abs((exact - given) / (exact or 1))
    digits = log10(error.denominator) - log10(error.numerator) if error else MOST_DIGITS
    return max(0.0, min(digits, MOST_DIGITS))


def agrees(
    given: Decimal | None, exact: Ratio, size: Ratio, bar: float | None, enough: int
) -> bool:
    """Whether it has `bar` correct digits. With no bar, `enough` do, as does a right last digit.

    No value, or R's NA, stands for exactly 0. An exact 0 has no digits, so six are counted from
    `size`, a value that would matter in the data's units.
    """
    if given is None:
        return not exact
    digits = correct_digits(given, exact)
    if digits is None:
        return exact <= (R_LEAST_P if 2e-16 <= float(given) < R_LEAST_P else given)
    if bar is not None:
        return digits >= bar - 1e-9  # the logarithms are rounded
    unit = Ratio(10) ** int(given.as_tuple().exponent)
    rounding = unit if digits >= ENOUGH_DIGITS else unit * ROUNDING  # noise may tip a late digit
    allowance = abs(exact) / 10**enough or size / 10**ENOUGH_DIGITS
    return abs(exact - given) <= max(rounding, allowance)


def to_digits(value: Ratio, digits: int) -> Decimal:
    return Context(digits).divide(value.numerator, value.denominator)
