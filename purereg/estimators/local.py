"""`LocalRegression`, the estimator for `methods.locally_weighted`."""

from ..errors import positive
from ..exact import Ratio
from ..inputs.chosen import chosen
from ..inputs.data import Data
from ..irrational import sqrt
from ..runtime import TYPE_CHECKING, Any, Floats
from ..sums.metrics import RESIDUAL, paired
from ..sums.moments import Moments
from ..sums.problem import Problem
from .bandwidth import choose_bandwidth, seeded_rows
from .base import Model, Posed, sums_of
from .prediction import check_finite
from .smoother import Smoother
from .splits import sample

if TYPE_CHECKING:
    from ..inference.layout import Summary

# A summary scores every row of up to 5,000. Past that, it scores a sample of about as much work.
SCORED_PAIRS = 25_000_000
FEWEST_SCORED = 1000


class LocalFit:
    """A smoother and its bandwidth. If that was `searched` for, `errors` has the candidates'."""

    def __init__(self, smoother: Smoother, bandwidth: Ratio, errors: Any, searched: bool) -> None:
        self.smoother = smoother
        self.problem = smoother.problem
        self.bandwidth = bandwidth
        self.errors = errors
        self.searched = searched
        # Far from the rows, a narrow kernel would extend the nearest few's noise.
        self.neighbours = len(smoother.axes) + 2 if searched else 0


class LocalRegression(Model):
    """`bandwidth` is k, in the data's units unless `scale` is set.

    With None, it is chosen by leave-one-out cross-validation on standardised features.

    >>> LocalRegression(bandwidth=0.01).fit([[0], [1], [2], [3]], [0, 1, 4, 9]).predict([[1.5]])
    [2.5]
    """

    parameters = ("bandwidth", "fit_intercept", "scale")
    title = "Local regression"

    def __init__(
        self, bandwidth: Any = None, fit_intercept: bool = True, scale: "str | None" = None
    ) -> None:
        self.bandwidth = bandwidth
        self.fit_intercept = fit_intercept
        self.scale = scale

    @property
    def bandwidth_(self) -> float:
        return chosen(self._fitted().bandwidth.rounded(), self._fitted().problem.scale)

    @property
    def cv_errors_(self) -> list[tuple[float, float]]:
        """(bandwidth, mean squared error) for each candidate that the search did not abandon."""
        return [
            (chosen(k, self._fitted().problem.scale), error) for k, error in self._fitted().errors
        ]

    def _fitted(self) -> LocalFit:
        fit: LocalFit = super()._fitted()
        return fit

    def _pose(self, data: Data) -> Posed:
        given = None if self.bandwidth is None else positive(self.bandwidth, "bandwidth")
        default = getattr(self.bandwidth, "scale", None) if given else "std"
        scale = default if self.scale is None else self.scale
        data = data.counted()

        def solve(problem: Problem) -> LocalFit:
            problem.least_squares()  # judges the columns, before any kernel weighs the rows
            smoother = Smoother(problem, data)
            bandwidth, errors = (given, []) if given else choose_bandwidth(smoother)
            return LocalFit(smoother, bandwidth, errors, not given)

        return Problem(sums_of(data, 1), self.fit_intercept, scale), solve

    def _predict(self, data: Data) -> Floats:
        fit = self._fitted()
        return check_finite(
            fit.smoother.predictions(data, fit.bandwidth, fit.neighbours) if data.rows else [], data
        )

    def _measure(self, data: Data) -> tuple[Ratio, Moments]:
        fit = self._fitted()
        predictions = fit.smoother.precise_predictions(data, fit.bandwidth, fit.neighbours)
        sums = paired(data.y, predictions, data.weights)
        return sums.sum_of_squares(RESIDUAL), sums

    def _describe(self, summary: "Summary", level: float) -> None:
        from ..inference.statistics import describe_local

        fit = self._fitted()
        count = summary.rows
        smoother = fit.smoother
        problem = fit.problem
        queries = smoother.data.take(seeded_rows(count))
        slopes = smoother.slopes(queries, fit.bandwidth, fit.neighbours)
        scored = sorted(sample(count, max(SCORED_PAIRS // count, FEWEST_SCORED), 0))
        describe_local(summary, problem, self._measure(smoother.data.take(scored))[1], slopes)
        summary.add_setting("bandwidth", fit.bandwidth, problem.scale)
        if fit.searched:
            summary.notes.insert(0, "The bandwidth was chosen by leave-one-out cross-validation.")
            if len(smoother.axes) == 1:  # then it can be given in the data's own units
                deviation = sqrt(problem.squared_scale(smoother.axes[0]))
                summary.add_setting("bandwidth", fit.bandwidth * deviation, None)
