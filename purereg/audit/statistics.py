"""What follows from (XᵀWX)⁻¹: a summary's statistics, and the digits that floats leave sure."""

from __future__ import annotations

from collections.abc import Iterable
from math import copysign

from ..exact import Ratio, is_finite
from ..matrix.inversion import exact_inverse
from ..methods.distributions import t_critical
from ..methods.irrational import sqrt
from ..methods.summary import inference
from ..runtime import Floats, Integers
from .given import P_VALUE, STANDARD_ERROR, T_VALUE
from .solving import Solution, chosen, dependent_columns, optimum, submatrix
from .totals import ZERO, Totals

EXACT_DIGITS = 20
FLOAT_ERROR = Ratio.power_of_two(-52)
# As a share of Σy², an RSS so small that a tool which works in floats finds only its own rounding.
ROUNDING_NOISE = Ratio(1, 10**22)


def statistics(
    totals: Totals, solution: Solution, quantiles: dict[str, float]
) -> dict[str, dict[int, Ratio]]:
    """Each kind, by column. Only least squares has them, and only with rows to spare.

    Where dependent terms share an effect, their errors depend on how the other tool shared it. So
    a column has none unless its coefficient is the same as if each undetermined one were 0.
    """
    columns = solution.solved
    is_noise = ZERO < totals.rss(solution.values) < totals.yty * ROUNDING_NOISE
    if solution.method.alpha or is_noise or not 0 < len(columns) < totals.count:
        return {}
    w = optimum(totals, solution.method, columns, [], solution.values)
    ZtZ = submatrix(totals.ZtZ, [*columns, -1])
    found = inference(ZtZ, chosen(w, columns), totals.count, columns, totals.size)
    errors = _finite(found["stderr"], [j for j in columns if w[j] == solution.values[j]])
    t_values = _finite(found["t_values"], errors)  # a perfect fit has no t, and so no p
    exact = {
        STANDARD_ERROR: errors,
        T_VALUE: t_values,
        P_VALUE: _finite(found["p_values"], t_values),
    }
    for kind, quantile in quantiles.items():
        level = 2 * quantile - 1
        reach = copysign(t_critical(abs(level), found["df_resid"]), level)
        exact[kind] = {j: w[j] + error * reach for j, error in errors.items()}
    return exact


def _finite(values: Floats, columns: Iterable[int]) -> dict[int, Ratio]:
    return {j: Ratio.of(values[j]) for j in columns if is_finite(values[j])}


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
    columns = [j for j in solution.solved if j not in dependent]
    C = exact_inverse(submatrix(totals.XtX, columns)) if columns else []
    inverse = {j: C[i][i] for i, j in enumerate(columns)}
    rss = totals.rss(w)
    total = sqrt(totals.yty)
    for k, entry in inverse.items():
        total += sqrt(totals.XtX[k][k]) * (abs(w[k]) + sqrt(entry * rss))
    for j in solution.solved:
        error = FLOAT_ERROR * sqrt(inverse.get(j) or max([ZERO, *inverse.values()])) * total
        digits[j] = max(1, (w[j] / (error or 1)).exponent() * 3 // 10)  # a bit is 0.3 digits
    return digits
