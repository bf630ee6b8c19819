"""`LinearRegression`: least squares, and the intervals and diagnostics that only it has."""

from ...runtime import TYPE_CHECKING, Floats
from ..data.read import read, read_features
from ..fits.least_squares import LeastSquaresFit, fit_least_squares
from ..sums.problem import Problem
from .streaming import StreamingModel

if TYPE_CHECKING:
    from ..inference.influence import Influence


class LinearRegression(StreamingModel):
    """Returns the floats nearest to the exact solution of the normal equations.

    `degree` adds each feature's powers; a list gives each feature a degree of its own.

    >>> LinearRegression(degree=2).fit([[2020], [2021], [2022], [2023]], [9, 3, 1, 3]).coef_
    [-8088.0, 2.0]
    """

    parameters = ("fit_intercept", "degree")
    fit_class = LeastSquaresFit

    def __init__(self, fit_intercept: bool = True, degree: object = 1) -> None:
        self.fit_intercept = fit_intercept
        self.degree = degree

    def confidence_interval(self, X: object, level: float = 0.95) -> list[tuple[float, float]]:
        """For each row, the range that holds the mean of y with this confidence."""
        return self._influence().confidence_intervals(read_features(X, self.schema()), level)

    def prediction_interval(
        self, X: object, level: float = 0.95, sample_weight: object = None
    ) -> list[tuple[float, float]]:
        """For each row, the range that holds a new y of that weight."""
        data = read_features(X, self.schema(), weights=sample_weight)
        return self._influence().prediction_intervals(data, level)

    def leverage(self, X: object, sample_weight: object = None) -> Floats:
        """For each row, h = w·xᵀ(XᵀWX)⁻¹x: how much its own y moves its fitted value."""
        return self._influence().leverages(read_features(X, self.schema(), weights=sample_weight))

    def cooks_distance(
        self, X: object, y: object, sample_weight: object = None
    ) -> "list[float | None]":
        """For each training row, how far the fit moves without it; None where that is undefined."""
        rows = self._influence().diagnose(read(X, y, sample_weight, self.schema()))
        return [row.cooks_distance for row in rows]

    def studentised_residuals(
        self, X: object, y: object, sample_weight: object = None
    ) -> "list[float | None]":
        """Each training row's residual over its deviation without it, as R's rstudent."""
        rows = self._influence().diagnose(read(X, y, sample_weight, self.schema()))
        return [row.studentised for row in rows]

    def covariance(self) -> "list[list[float | None]]":
        """The covariance matrix of the coefficients, with the intercept first, as R's vcov."""
        return self._influence().covariance()

    def inverse_predict(
        self, y: object, level: float = 0.95, sample_weight: object = None
    ) -> list[tuple[float, float, float]]:
        """For each reading of y, the x that would give it, and its interval: (x, low, high)."""
        from ..inference.calibration import inverse_predict

        return inverse_predict(self._influence(), y, level, sample_weight)

    def solve(self, problem: Problem) -> LeastSquaresFit:
        return fit_least_squares(problem)

    if TYPE_CHECKING:

        def fitted(self) -> LeastSquaresFit: ...

    def _influence(self) -> "Influence":
        from ..inference.influence import Influence

        return Influence(self.fitted())
