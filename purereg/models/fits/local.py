"""Locally weighted regression on a problem's rows, by `methods.locally_weighted`."""

from ...exact import Ratio
from ...runtime import Floats
from ..data.dataset import Dataset
from ..sums.base import Sums
from ..sums.metrics import PREDICTED, paired
from ..sums.problem import Problem
from .bandwidth import choose_bandwidth
from .fit import Fit, check_finite
from .least_squares import solve_determined
from .smoother import Smoother


class LocalFit(Fit):
    """The rows, in a smoother, and a bandwidth.

    If that was `searched` for, `errors` has each serious candidate and its mean squared error.
    """

    name = "local"
    title = "Local regression"
    parameters = ("bandwidth",)

    def __init__(
        self,
        smoother: Smoother,
        bandwidth: Ratio,
        errors: list[tuple[float, float]],
        searched: bool,
        aliases: "list[dict[int, Ratio]] | None" = None,
    ) -> None:
        super().__init__(smoother.problem, aliases)
        self.smoother = smoother
        self.bandwidth = bandwidth
        self.errors = errors
        self.searched = searched
        # Far from the rows, a narrow kernel would extend the nearest few's noise.
        self.neighbours = len(smoother.axes) + 2 if searched else 0

    def predict(self, data: Dataset) -> Floats:
        if not data.rows:
            return []
        self.check_determined(data)
        return check_finite(self.smoother.predictions(data, self.bandwidth, self.neighbours), data)

    def measure(self, data: Dataset) -> tuple[Ratio, Sums]:
        predictions = self.smoother.precise_predictions(data, self.bandwidth, self.neighbours)
        sums = paired(data.y, predictions, data.weights)
        return sums.residual_squares(PREDICTED), sums


def fit_local(problem: Problem, data: Dataset, bandwidth: "Ratio | None") -> LocalFit:
    """`data` has the rows behind the problem's sums. With no bandwidth, one is searched for."""
    # The columns are judged before any kernel weighs the rows.
    solved, _, aliases = solve_determined(problem)
    smoother = Smoother(solved, data)
    if bandwidth:
        return LocalFit(smoother, bandwidth, [], False, aliases)
    bandwidth, errors = choose_bandwidth(smoother)
    return LocalFit(smoother, bandwidth, errors, True, aliases)
