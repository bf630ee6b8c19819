"""What an answer's numbers do: how well its equation fits, and how near it is to the optimum.

Digits alone mislead both ways. Rounded coefficients that cancel can be right to every digit, and
predict nonsense. A solver that stops early can be wrong in the third digit, and fit as well.
"""

from __future__ import annotations

from ..exact import Ratio
from ..matrix.algebra import dot
from ..methods.active_set import residual_products
from ..methods.irrational import sqrt
from .digits import to_digits
from .solving import Method, Solution, objective, solve
from .totals import Totals

MOST_RMSE = Ratio(5, 4)  # times the exact one
# As shares of y's standard deviation: the RMSE of a perfect fit, and what rounding may make of it.
PERFECT = Ratio(1, 10**6)
MOST_WHEN_PERFECT = Ratio(1, 100)
NEAR = Ratio(1, 10**4)  # the objective's excess, as a share of y's sum of squares
# As shares of alpha, how far the implied one may be from it: in any case, and at the most.
SAME_ALPHA = Ratio(1, 50)
OTHER_ALPHA = Ratio(1, 4)
OTHER_CAUSES = "Compare --alpha and --scale with the fit's, and see that its solver converged."
STOPPED_EARLY = (
    "The coefficients are near the optimum but not at it, as when a solver has stopped early. "
    "Tighten its tolerance: tol in scikit-learn, or thresh in glmnet."
)


def figures(totals: Totals, solution: Solution, w: list[Ratio]) -> dict[str, float]:
    found = {"rmse": totals.rmse(w), "exact_rmse": totals.rmse(solution.values)}
    if solution.method.alpha:
        least = objective(totals, solution.method, solution.values)
        found["objective_excess"] = _excess(totals, solution, w) / (least or 1)
    return {name: value.rounded() for name, value in found.items()}


def coarseness(totals: Totals, solution: Solution, w: list[Ratio]) -> list[str]:
    """The fault, if any, of coefficients that are right to their digits."""
    least = totals.rmse(solution.values)
    deviation = sqrt(totals.spread / totals.weight)
    most = least * MOST_RMSE if least > deviation * PERFECT else deviation * MOST_WHEN_PERFECT
    if totals.rmse(w) <= most:
        return []

    def will_do(digits: int) -> bool:
        rounded = [Ratio.of(to_digits(value, digits)) for value in solution.values]
        return totals.rmse(rounded) <= most

    digits = 2
    while not all(map(will_do, range(digits, digits + 3))):  # at one count, errors may cancel
        digits += 1
    return [
        "The coefficients are right to their digits, but too coarse to use: see the RMSE. "
        f"{digits} significant digits would do, if each has that many."
    ]


def diagnosis(totals: Totals, solution: Solution, w: list[Ratio], faults: list[str]) -> list[str]:
    """The faults of coefficients that are not the exact ones, with the likely cause."""
    method = solution.method
    excess = _excess(totals, solution, w)
    if excess > totals.spread * NEAR:
        if _fits_standardised_columns(totals, solution, w):
            return [*faults, "They fit the standardised columns. Give them in the data's units."]
    elif method.alpha and _has_its_alpha(totals, method, w, excess):
        return [STOPPED_EARLY]
    return [*faults, OTHER_CAUSES] if method.alpha else faults


def _has_its_alpha(totals: Totals, method: Method, w: list[Ratio], excess: Ratio) -> bool:
    """A small penalty can be far off, and hardly move the objective. So ask which one w implies.

    At the optimum, Xᵀr is half the gradient of the penalty. So w·Xᵀr, with r less its mean, is
    the penalty for ridge, and half of it for the lasso.
    """
    Xtr = residual_products(totals.XtX, totals.Xty, w)
    pull = dot(w, Xtr) - Xtr[0] * totals.mean_of(w) * method.intercept
    penalty = objective(totals, method, w) - totals.rss(w)
    share = pull * (2 if method.name == "lasso" else 1) / penalty if penalty else Ratio(1)
    if not SAME_ALPHA < abs(share - 1) < OTHER_ALPHA:
        return abs(share - 1) <= SAME_ALPHA
    implied = method._replace(alpha=method.alpha * share.rounded())
    return _excess(totals, solve(totals, implied, w), w) * 10 >= excess


def _fits_standardised_columns(totals: Totals, solution: Solution, z: list[Ratio]) -> bool:
    """Whether z is near the optimum for the columns (x − mean)/(standard deviation)."""
    w = [value / (totals.deviation(j) or 1) for j, value in enumerate(z)]
    if solution.method.intercept:
        w[0] += z[0] - totals.mean_of(w)
    if solution.method.scale != "std":
        solution = solve(totals, solution.method._replace(scale="std"), w)
    return _excess(totals, solution, w) <= totals.spread * NEAR


def _excess(totals: Totals, solution: Solution, w: list[Ratio]) -> Ratio:
    method = solution.method
    return objective(totals, method, w) - objective(totals, method, solution.values)
