"""What follows from (XᵀWX)⁻¹: a summary's statistics, and the digits that floats leave sure."""

from __future__ import annotations

from math import copysign

from ..exact import Ratio, is_finite
from ..matrix.algebra import exact_inverse, exact_solution
from ..methods.distributions import t_critical
from ..methods.irrational import sqrt
from ..methods.summary import residual_variance, standard_error, t_test
from ..runtime import Integers
from .given import P_VALUE, STANDARD_ERROR, T_VALUE
from .solving import Solution, dependent_columns, submatrix
from .totals import ZERO, Totals

EXACT_DIGITS = 20
FLOAT_ERROR = Ratio.power_of_two(-52)


def statistics(
    totals: Totals, solution: Solution, quantiles: dict[str, float]
) -> dict[str, dict[int, Ratio]]:
    """Each kind, by column. Only least squares has them, and only with rows to spare."""
    df = totals.count - len(solution.solved)
    if solution.method.name != "ols" or not df:
        return {}
    w = solution.values
    variance = residual_variance(totals.rss(w), df)
    inverse = _inverse_diagonal(totals, solution.solved)
    errors = {j: standard_error(variance, inverse[j]) for j in _unaffected(totals, solution)}
    found = {STANDARD_ERROR: errors, T_VALUE: {}, P_VALUE: {}}
    for j, error in errors.items():
        for kind, value in zip((T_VALUE, P_VALUE), t_test(w[j], error, df)):
            if error and is_finite(value):  # a perfect fit has neither
                found[kind][j] = Ratio.of(value)
    for kind, quantile in quantiles.items():
        level = 2 * quantile - 1
        reach = copysign(t_critical(abs(level), df), level)
        found[kind] = {j: w[j] + error * reach for j, error in errors.items()}
    return found


def sure_digits(totals: Totals, solution: Solution) -> Integers:
    """Of each coefficient. The values of a function such as log(x) are floats, off by a share ε.

    With C = (XᵀX)⁻¹, that moves w by C·(δXᵀr + Xᵀδy − XᵀδX·w). Since |Cⱼₖ| ≤ √(CⱼⱼCₖₖ),

        |δwⱼ| ≤ ε·√Cⱼⱼ·(‖y‖ + Σ ‖xₖ‖·(|wₖ| + √Cₖₖ·‖r‖)).

    For ridge and the lasso, whose penalties steady the coefficients, that serves as an estimate.
    """
    digits = [EXACT_DIGITS] * totals.size
    if not totals.rounded:
        return digits
    w = solution.values
    dependent = dependent_columns(totals, solution.solved) if solution.method.alpha else []
    inverse = _inverse_diagonal(totals, [j for j in solution.solved if j not in dependent])
    rss = totals.rss(w)
    total = sqrt(totals.yty)
    for k, entry in inverse.items():
        total += sqrt(totals.XtX[k][k]) * (abs(w[k]) + sqrt(entry * rss))
    for j in solution.solved:
        error = FLOAT_ERROR * sqrt(inverse.get(j) or max([ZERO, *inverse.values()])) * total
        digits[j] = max(1, (w[j] / (error or 1)).exponent() * 3 // 10)  # a bit is 0.3 digits
    return digits


def _inverse_diagonal(totals: Totals, columns: Integers) -> dict[int, Ratio]:
    inverse = exact_inverse(submatrix(totals.XtX, columns)) if columns else []
    return {j: inverse[i][i] for i, j in enumerate(columns)}


def _unaffected(totals: Totals, solution: Solution) -> Integers:
    """The solved columns whose coefficients are the same as if each undetermined one were 0.

    Where dependent terms share an effect, their errors depend on how the other tool shared it.
    """
    columns = solution.solved
    XtX = submatrix(totals.XtX, columns)
    affected: set[int] = set()
    for k in solution.undetermined:
        if solution.values[k]:
            imitation = exact_solution(XtX, [totals.XtX[j][k] for j in columns])
            affected.update(j for j, share in zip(columns, imitation) if share)
    return [j for j in columns if j not in affected]
