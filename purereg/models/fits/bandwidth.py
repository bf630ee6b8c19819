"""Choosing a bandwidth: leave one row out, predict it from the others, and compare the errors."""

from math import frexp

from ...errors import PureregError
from ...exact import Ratio, to_float
from ...methods.shuffling import sample
from ...runtime import INFINITY, Integers
from ..progress import show_progress
from .smoother import Smoother

MOST_QUERIES = 200
# The candidates lie between these powers of two. 8 standard deviations is all but least squares.
WIDEST = 3
NARROWEST = -60
HOPELESS = 4  # a candidate is abandoned once its error passes this multiple of the least
FLAT = 1.05  # with both neighbours this close, no bandwidth between them is tried
ISOLATED = 5  # times the gap that nine rows in ten are within
ROOT_TWO = 181 / 128


def seeded_rows(count: int) -> Integers:
    return sorted(sample(count, MOST_QUERIES, 0))


def choose_bandwidth(smoother: Smoother) -> tuple[Ratio, list[tuple[float, float]]]:
    """The best bandwidth, and the (bandwidth, mean squared error) of each serious candidate."""
    problem = smoother.problem
    unit = smoother.distance_unit
    if problem.sums.count <= len(problem.columns) or smoother.axes == [0]:
        return unit * 2**WIDEST, []  # every bandwidth gives the same fit
    search = BandwidthSearch(smoother)
    best = search.run()
    variance = problem.sums.variance(-1)
    limit = HOPELESS * min(search.errors.values())
    candidates = [
        ((unit * k).rounded(), (variance * error).rounded())
        for k, error in sorted(search.errors.items())
        if search.rows and error <= limit < INFINITY
    ]
    return unit * best, candidates


class BandwidthSearch:
    """Tries values of k, in the smoother's unit of distance, on a sample of the `rows`.

    `errors` has the mean squared error of each, as a share of y's variance.
    """

    def __init__(self, smoother: Smoother) -> None:
        self.smoother = smoother
        self.accelerator = smoother.accelerator.leave_one_out() if smoother.accelerator else None
        rows = seeded_rows(len(smoother.row_weights))
        gaps = [min(smoother.nearest_distance(row), 2.0**WIDEST) for row in rows]
        ranked = sorted(gaps)
        # Predicting an isolated row is extrapolation, whose error would drown all the others.
        limit = ISOLATED * ranked[(len(gaps) - 1) * 9 // 10]
        self.rows = [row for row, gap in zip(rows, gaps) if gap <= limit]
        median_gap = ranked[len(gaps) // 2]
        lowest_power = max(frexp(median_gap * 0.99)[1] - 1, NARROWEST)
        self.powers = list(range(lowest_power, WIDEST))
        self.errors: dict[float, float] = {}  # infinite for a candidate that was abandoned

    def run(self) -> float:
        """The best k."""
        # The widest goes first, as the one to beat. Narrow kernels are cheap, and once a good one
        # is known a poor one is abandoned after a few queries; so go upwards, the narrowest last.
        for power in [WIDEST] + self.powers[2:] + self.powers[:2][::-1]:
            self._try(2.0**power)
        best = self._best()
        beside = [self.errors.get(best * factor, INFINITY) for factor in (0.5, 2)]
        if best < 2.0**WIDEST and max(beside) > FLAT * self.errors[best]:
            self._try(best * ROOT_TWO)
            self._try(best * ROOT_TWO / 2)
        return self._best()

    def _best(self) -> float:
        """The widest k whose error is, to within rounding, the least."""
        enough = min(self.errors.values()) * 1.0001 + 1e-18
        return max(k for k, error in self.errors.items() if error <= enough)

    def _try(self, k: float) -> None:
        self.errors[k] = INFINITY
        limit = HOPELESS * min(self.errors.values())
        weights = self.smoother.row_weights
        total_weight = sum([weights[row] for row in self.rows])
        steps_before = (len(self.errors) - 1) * len(self.rows)
        most_steps = (len(self.powers) + 3) * len(self.rows)
        predicted = []
        mean_square = 0.0
        for step, row in enumerate(self.rows, steps_before):
            show_progress("choosing the bandwidth", step, most_steps)
            try:
                error = self._left_out_error(row, k)
            except PureregError:
                if len(self.errors) > 1:  # the widest could predict this row, so k is too narrow
                    return
                continue
            predicted.append(row)
            mean_square += error * error * to_float(weights[row], total_weight)
            if mean_square > limit:
                return
        self.errors[k] = mean_square
        if len(predicted) < len(self.rows):  # the other rows say nothing about some of these
            self.rows = predicted
            self._try(k)

    def _left_out_error(self, row: int, k: float) -> float:
        error = self.accelerator.error(row, k) if self.accelerator else None
        return self.smoother.left_out_error(row, k) if error is None else error
