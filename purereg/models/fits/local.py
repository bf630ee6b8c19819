"""Locally weighted regression on a problem's rows, by `methods.locally_weighted`."""

from ...exact import Ratio
from ...runtime import Floats
from ..data.dataset import Dataset
from ..sums.base import Sums
from ..sums.problem import Problem
from .bandwidth import choose_bandwidth
from .fit import Fit, check_finite
from .least_squares import solve_determined
from .smoother import Queries, Smoother, Widening


class LocalFit(Fit):
    """The rows, in a smoother, and a bandwidth.

    If that was chosen, it has a `widening`, and `errors` has each serious candidate and its mean
    squared error.
    """

    name = "local"
    title = "Local regression"
    parameters = ("bandwidth",)

    def __init__(
        self,
        smoother: Smoother,
        bandwidth: Ratio,
        widening: Widening,
        errors: list[tuple[float, float]],
        aliases: "list[dict[int, Ratio]] | None" = None,
    ) -> None:
        super().__init__(smoother.problem, aliases)
        self.smoother = smoother
        self.bandwidth = bandwidth
        self.errors = errors
        self.widening = widening

    def at(self, data: Dataset) -> Queries:
        return Queries(self.smoother, data, self.bandwidth, self.widening)

    def predict(self, data: Dataset) -> Floats:
        if not data.rows:
            return []
        self.check_determined(data)
        return check_finite(self.at(data).predictions(), data)

    def measure(self, data: Dataset) -> tuple[Ratio, Sums]:
        from ..sums.metrics import PREDICTED, paired

        predictions = self.at(data).precise_predictions()
        sums = paired(data.y, predictions, data.weights)
        return sums.residual_squares(PREDICTED), sums


def fit_local(problem: Problem, data: Dataset, bandwidth: "Ratio | None") -> LocalFit:
    """`data` has the rows behind the problem's sums. With no bandwidth, one is searched for."""
    # The columns are judged before any kernel weighs the rows.
    solved, _, aliases = solve_determined(problem)
    smoother = Smoother(solved, data)
    if bandwidth:
        return LocalFit(smoother, bandwidth, Widening(), [], aliases)
    bandwidth, widening, errors = choose_bandwidth(smoother)
    return LocalFit(smoother, bandwidth, widening, errors, aliases)
