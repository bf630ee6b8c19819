"""Least squares: the w that minimises Σ weight·(y − x·w)², which is w = (XᵀX)⁻¹Xᵀy.

`moments.sum_rows` sums XᵀX and Xᵀy, and `normal.least_squares` checks the determinant and solves.
"""

from purereg.models.fit import Fit
from purereg.models.linear import LinearModel
from purereg.normal import Solution, least_squares
from purereg.runtime import TYPE_CHECKING, Any, Vector

if TYPE_CHECKING:
    from purereg.inference.influence import Influence


class LinearRegression(LinearModel):
    """Returns the floats nearest to the exact solution of the normal equations.

    `degree` adds each feature's powers; a list gives each feature a degree of its own.

    >>> LinearRegression(degree=2).fit([[2020], [2021], [2022], [2023]], [9, 3, 1, 3]).coef_
    [-8088.0, 2.0]
    """

    parameters = ("fit_intercept", "degree")
    title = "Least squares"

    def __init__(self, fit_intercept: bool = True, degree: Any = 1) -> None:
        self.fit_intercept = fit_intercept
        self.degree = degree

    def _solve(self, fit: Fit) -> Solution:
        return least_squares(fit.moments, fit.terms, drop=fit.in_fold)

    def confidence_interval(self, X: Any, level: float = 0.95) -> list[tuple[float, float]]:
        """For each row, the range that holds the mean of y with this confidence."""
        return self._influence().intervals(X, level, False, None)

    def prediction_interval(
        self, X: Any, level: float = 0.95, sample_weight: Any = None
    ) -> list[tuple[float, float]]:
        """For each row, the range that holds a new y (of weight 1, unless given)."""
        return self._influence().intervals(X, level, True, sample_weight)

    def leverage(self, X: Any, sample_weight: Any = None) -> Vector:
        """For each row, h = w·xᵀ(XᵀX)⁻¹x: how much its own y moves its fitted value."""
        return self._influence().leverage(X, sample_weight)

    def cooks_distance(self, X: Any, y: Any, sample_weight: Any = None) -> "list[float | None]":
        """For each training row, how far the fit moves without it; None where that is undefined."""
        return self._influence().cooks_distance(X, y, sample_weight)

    def _influence(self) -> "Influence":
        from purereg.inference.influence import Influence

        return Influence(self._fitted())
