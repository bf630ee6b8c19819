"""Replaces a least-squares fit for each left-out row, by one fit to all the rows.

Leaving out a row with the residual r and the leverage h = w·xᵀ(XᵀWX)⁻¹x turns its error into
r/(1 − h) (Sherman and Morrison's formula). Here h is right to 64 bits.

Without that row, every combination of the columns keeps at least 1 − h of its squared length. So
if the columns pass the determinant check with MARGIN times their rounding, they pass it without any
row that has 1 − h > 1/MARGIN. Other rows get None, and are refitted.
"""

from ..errors import SingularMatrixError
from ..exact import Ratio, over_one_denominator
from ..irrational import leading_bits
from ..runtime import Any
from .products import dot
from .solving import inverse, least_squares

MARGIN = 1 << 10


def squared_errors(problem: Any, design: Any) -> "list[Ratio | None]":
    """For each row of the design, its squared error under the fit to the others."""
    XtX, Xty = problem.normal_equations()
    rounding = [[share * MARGIN for share in row] for row in problem.rounding()]
    try:
        w = problem.placed(least_squares(XtX, Xty, rounding, not problem.accelerates(1)))
    except SingularMatrixError:
        return [None] * problem.moments.count
    numerators, unit = over_one_denominator(w + [-1])
    residuals = design.times(numerators)
    below = unit * design.unit
    R, factor = inverse(XtX)
    factor *= Ratio(problem.moments.denominator, design.unit**2 * design.weight_unit)
    rows = zip(*[[x * design.factors[j] for x in design.columns[j]] for j in problem.columns])
    errors = []
    one = factor.denominator
    for x, weight, r in zip(rows, design.weighted(design.columns[0]), residuals):
        rest = one - factor.numerator * weight * dot(x, [dot(row, x) for row in R])  # 1 − h
        error = leading_bits(Ratio(r * one, below * rest), 96) if rest * MARGIN > one else None
        errors.append(error and error * error)
    return errors
