"""Replaces a least-squares fit for each left-out row, by one fit to all the rows.

Leaving out a row with the residual r and the leverage h = w·xᵀ(XᵀWX)⁻¹x turns its error into
r/(1 − h) (Sherman and Morrison's formula). Here h is right to 64 bits.

Without that row, every combination of the columns keeps at least 1 − h of its squared length. So
if the columns pass the determinant check with MARGIN times their rounding, they pass it without any
row that has 1 − h > 1/MARGIN. The caller makes that check. Other rows get None, and are refitted.
"""

from ..exact import Ratio
from ..methods.irrational import leading_bits

MARGIN = 1 << 10


def squared_error(residual: Ratio, leverage: Ratio) -> "Ratio | None":
    """A row's squared error under the fit to the other rows."""
    rest = Ratio(leverage.denominator - leverage.numerator, leverage.denominator)
    if rest * MARGIN <= 1:
        return None
    error = leading_bits(residual / rest, 96)
    return error * error
