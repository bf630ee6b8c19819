"""Choosing a bandwidth: leave one row out, predict it from the others, and compare the errors.

Far from the rows, a narrow kernel would extend the nearest few's noise. So a chosen bandwidth is
widened at each query until (features + 2) rows lie within it. Where that would spoil the choice, as
with replicates or little noise, it is widened sparingly within the gaps between the rows.
"""

from math import frexp

from ...exact import Ratio, to_float
from ...methods.shuffling import sample
from ...runtime import INFINITY, TYPE_CHECKING, Integers
from ..progress import show_progress
from .smoother import Smoother, Widening

if TYPE_CHECKING:
    from ...fast.local_plane import Rings

MOST_QUERIES = 200
# The candidates lie between these powers of two. 8 standard deviations is all but least squares.
WIDEST = 3
NARROWEST = -60
HOPELESS = 4  # a candidate is abandoned once its error passes this multiple of the least
ISOLATED = 5  # times the gap that nine rows in ten are within
# Steps up and down by about 2^(1/2), 2^(1/4) and 2^(1/8), in few enough bits to suit any floats.
# Each is taken only if a neighbour's error is more than the third number times as large.
REFINEMENTS = [(181 / 128, 181 / 256, 1.05), (19 / 16, 27 / 32, 1.2), (35 / 32, 59 / 64, 1.2)]
SLIGHT = 0.04  # the share of the error that widening may add
ROUNDING = 1e-18  # an error this small is as good as none


def seeded_rows(count: int) -> Integers:
    return sorted(sample(count, MOST_QUERIES, 0))


def choose_bandwidth(smoother: Smoother) -> tuple[Ratio, Widening, list[tuple[float, float]]]:
    """The best bandwidth, its widening, and each serious candidate with its mean squared error."""
    problem = smoother.problem
    unit = smoother.distance_unit
    if problem.sums.count <= len(problem.columns) or smoother.axes == [0]:
        return unit * 2**WIDEST, widening_for(smoother), []  # every bandwidth gives the same fit
    search = BandwidthSearch(smoother)
    best = search.run()
    variance = problem.sums.variance(-1)
    limit = HOPELESS * min(search.errors.values())
    candidates = [
        ((unit * k).rounded(), (variance * error).rounded())
        for k, error in sorted(search.errors.items())
        if search.rows and error <= limit
    ]
    return unit * best, search.widening(best), candidates


def widening_for(smoother: Smoother, gap: float = 0.0) -> Widening:
    return Widening(len(smoother.axes) + 2, gap)


class BandwidthSearch:
    """Tries values of k, in the smoother's unit of distance, on a sample of the `rows`.

    `errors` has the mean squared error of each, as a share of y's variance. A row's gap is its
    distance to the nearest one that differs from it.
    """

    def __init__(self, smoother: Smoother) -> None:
        self.smoother = smoother
        rows = seeded_rows(len(smoother.row_weights))
        self.nearest = {row: smoother.reach(row, 1) for row in rows}
        gaps = [
            min(self.nearest[row] or smoother.reach(row, 1, skip_equal=True), 2.0**WIDEST)
            for row in rows
        ]
        ranked = sorted(gaps)
        # Predicting an isolated row is extrapolation, whose error would drown all the others.
        limit = ISOLATED * ranked[(len(gaps) - 1) * 9 // 10]
        self.rows = [row for row, gap in zip(rows, gaps) if gap <= limit]
        self.gaps = [gap for gap in ranked if gap <= limit]
        self.usual_gap = ranked[len(gaps) // 2]
        lowest_power = max(frexp(self.usual_gap * 0.99)[1] - 1, NARROWEST)
        self.powers = list(range(lowest_power, WIDEST))
        self.errors: dict[float, float] = {}  # infinite for a candidate that was abandoned
        self.squares: dict[tuple[int, float], float] = {}  # by row and k
        self.rings: Rings | None = None
        self.steps = 0  # about how many fits a run takes

    def run(self) -> float:
        """The best k."""
        self.steps = (len(self.powers) + 5) * len(self.rows)
        if self.smoother.accelerator:
            self.rings = self.smoother.accelerator.rings()
        # A row that even the widest cannot predict says nothing about k.
        self._keep_predictable(2.0**WIDEST)
        # The widest goes first, as the one to beat. Narrow kernels are cheap, and once a good one
        # is known a poor one is abandoned after a few queries; so go upwards, the narrowest last.
        for power in [WIDEST] + self.powers[2:] + self.powers[:2][::-1]:
            self._try(2.0**power)
        while self._may_improve_below(min(self.errors)):
            self._try(min(self.errors) / 2)
        for up, down, level in REFINEMENTS:
            best = self._best()
            ranked = sorted(self.errors)
            at = ranked.index(best)
            beside = [self.errors[k] for k in ranked[max(at - 1, 0) : at + 2]]
            if best == ranked[-1] or max(beside) <= level * self.errors[best]:
                break
            self._try(best * up)
            self._try(best * down)
        return self._best()

    def widening(self, k: float) -> Widening:
        """The fullest that adds no more than a slight share to this k's error.

        A saved model does not hold it, but has all that it takes to work it out again.
        """
        self._keep_predictable(k)
        limit = (1 + SLIGHT) * self._error(k, Widening(), INFINITY) + ROUNDING
        widest_gap = self.gaps[-1]
        for gap in (0.0, widest_gap / 2):
            widening = widening_for(self.smoother, gap)
            if self._error(k, widening, limit) < INFINITY:
                return widening
        return widening_for(self.smoother, widest_gap - k / 2)

    def _keep_predictable(self, k: float) -> None:
        self.rows = [row for row in self.rows if self._square(row, k) < INFINITY]

    def _may_improve_below(self, k: float) -> bool:
        """Replicates predict each other best once the kernel is far narrower than the gaps."""
        error = self.errors[k]
        # At a quarter of the gaps, other rows weigh under e⁻⁸, and only a tiny error shows them.
        floor = self.gaps[0] / 4 if error > 1e-4 else 2.0**NARROWEST
        is_falling = 1.001 * error < self.errors.get(2 * k, 0.0)
        may_fall = 0 in self.nearest.values() and 2 * k > self.usual_gap
        return k > floor and ROUNDING < error < INFINITY and (is_falling or may_fall)

    def _best(self) -> float:
        """The widest k whose error is, to within rounding, the least."""
        enough = min(self.errors.values()) * 1.0001 + ROUNDING
        return max(k for k, error in self.errors.items() if error <= enough)

    def _try(self, k: float) -> None:
        limit = HOPELESS * min(self.errors.values(), default=INFINITY)
        self.errors[k] = self._error(k, Widening(), limit)

    def _error(self, k: float, widening: Widening, limit: float) -> float:
        """The rows' weighted mean squared error, or infinity as soon as it passes the limit."""
        weights = self.smoother.row_weights
        total = sum([weights[row] for row in self.rows])
        mean_square = 0.0
        for row in self.rows:
            square = self._square(row, self._widened(row, k, widening))
            mean_square += to_float(weights[row], total) * square
            if not mean_square <= limit:
                return INFINITY
        return mean_square

    def _widened(self, row: int, k: float, widening: Widening) -> float:
        reach = widening.neighbours and self.smoother.reach(row, widening.neighbours, k)
        if reach <= k:
            return k
        squares = [Ratio.of(self.nearest[row]) ** 2, Ratio.of(reach) ** 2]
        return widening.widened(Ratio.of(k), squares).rounded()

    def _square(self, row: int, k: float) -> float:
        """The other rows' squared error at this one; infinite if they cannot predict it."""
        if (row, k) not in self.squares:
            if len(self.squares) < self.steps:
                show_progress("choosing the bandwidth", len(self.squares), self.steps)
            error = self.smoother.left_out_error(row, k, self.rings)
            self.squares[row, k] = error * error
        return self.squares[row, k]
