"""`LinearRegression`, the estimator for `methods.least_squares`."""

from ..runtime import TYPE_CHECKING, Any, Floats
from ..sums.problem import Problem, Solution
from .base import LinearModel

if TYPE_CHECKING:
    from ..inference.influence import Influence
    from ..inference.layout import Summary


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

    def confidence_interval(self, X: Any, level: float = 0.95) -> list[tuple[float, float]]:
        """For each row, the range that holds the mean of y with this confidence."""
        return self._influence().confidence_intervals(X, level)

    def prediction_interval(
        self, X: Any, level: float = 0.95, sample_weight: Any = None
    ) -> list[tuple[float, float]]:
        """For each row, the range that holds a new y of that weight."""
        return self._influence().prediction_intervals(X, level, sample_weight)

    def leverage(self, X: Any, sample_weight: Any = None) -> Floats:
        """For each row, h = w·xᵀ(XᵀWX)⁻¹x: how much its own y moves its fitted value."""
        return self._influence().leverage(X, sample_weight)

    def cooks_distance(self, X: Any, y: Any, sample_weight: Any = None) -> "list[float | None]":
        """For each training row, how far the fit moves without it; None where that is undefined."""
        return [row.cooks_distance for row in self._influence().diagnose(X, y, sample_weight)]

    def studentised_residuals(
        self, X: Any, y: Any, sample_weight: Any = None
    ) -> "list[float | None]":
        """Each training row's residual over its deviation without it, as R's rstudent."""
        return [row.studentised for row in self._influence().diagnose(X, y, sample_weight)]

    def covariance(self) -> "list[list[float | None]]":
        """The covariance matrix of the coefficients, with the intercept first, as R's vcov."""
        return self._influence().covariance()

    def inverse_predict(
        self, y: Any, level: float = 0.95, sample_weight: Any = None
    ) -> list[tuple[float, float, float]]:
        """For each reading of y, the x that would give it, and its interval: (x, low, high)."""
        from ..inference.calibration import inverse_predict

        return inverse_predict(self._influence(), self._predicting_form(), y, level, sample_weight)

    def _solve(self, problem: Problem) -> Solution:
        return Solution(problem, problem.least_squares())

    def _influence(self) -> "Influence":
        from ..inference.influence import Influence

        return Influence(self._fitted())

    def _describe(self, summary: "Summary", level: float) -> None:
        from ..inference.statistics import describe_least_squares

        if self._sums().guard_bits:  # faded rows have no degrees of freedom to count
            return super()._describe(summary, level)
        return describe_least_squares(summary, self._influence(), level)
