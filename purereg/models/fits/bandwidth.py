"""Choosing a bandwidth: leave one row out, predict it from the others, and compare the errors.

Far from the rows, a narrow kernel would extend the nearest few's noise. So a chosen bandwidth is
widened at each query until (features + 2) rows lie within it. Where that would spoil the choice, as
with replicates or little noise, it is widened only at queries that have no row near them.
"""

from math import frexp

from ...exact import Ratio, to_float
from ...methods.shuffling import sample
from ...runtime import INFINITY, Integers
from ..progress import show_progress
from .smoother import Smoother, Widening

MOST_QUERIES = 200
# The candidates lie between these powers of two. 8 standard deviations is all but least squares.
WIDEST = 3
NARROWEST = -60
HOPELESS = 4  # a candidate is abandoned once its error passes this multiple of the least
ISOLATED = 5  # times the gap that nine rows in ten are within
# Steps up and down by about 2^(1/2), 2^(1/4) and 2^(1/8), in few enough bits to suit any floats.
# Each is taken only if a neighbour's error is more than the third number times as large.
REFINEMENTS = [(181 / 128, 181 / 256, 1.05), (19 / 16, 27 / 32, 1.2), (35 / 32, 59 / 64, 1.2)]
PROMISING = 1.5  # times the least error, for a candidate that is worth those steps
SLIGHT = 1.04  # an error that changes by less has not changed


def seeded_rows(count: int) -> Integers:
    return sorted(sample(count, MOST_QUERIES, 0))


def choose_bandwidth(smoother: Smoother) -> tuple[Ratio, Widening, list[tuple[float, float]]]:
    """The best bandwidth, its widening, and each serious candidate with its mean squared error."""
    problem = smoother.problem
    unit = smoother.distance_unit
    widening = widening_for(smoother)
    if problem.sums.count <= len(problem.columns) or smoother.axes == [0]:
        return unit * 2**WIDEST, widening, []  # every bandwidth gives the same fit
    spacing = Spacing(smoother)
    search = BandwidthSearch(smoother, spacing)
    best = search.run()
    variance = problem.sums.variance(-1)
    limit = HOPELESS * min(search.errors.values())
    candidates = [
        ((unit * k).rounded(), (variance * error).rounded())
        for k, error in sorted(search.errors.items())
        if search.rows and error <= limit < INFINITY
    ]
    if candidates and not search.survives(best, widening.neighbours):
        widening = spacing.sparing_widening(unit * best, candidates)
    return unit * best, widening, candidates


def widening_for(smoother: Smoother, allowance: float = 0.0) -> Widening:
    return Widening(len(smoother.axes) + 2, allowance)


class Spacing:
    """The `rows` that a search leaves out, and how far they are from the others.

    A gap is the distance to the nearest row that differs.
    """

    def __init__(self, smoother: Smoother) -> None:
        rows = seeded_rows(len(smoother.row_weights))
        self.smoother = smoother
        self.nearest = {row: smoother.reach(row, 1) for row in rows}
        gaps = [
            min(self.nearest[row] or smoother.reach(row, 1, skip_equal=True), 2.0**WIDEST)
            for row in rows
        ]
        ranked = sorted(gaps)
        # Predicting an isolated row is extrapolation, whose error would drown all the others.
        limit = ISOLATED * ranked[(len(gaps) - 1) * 9 // 10]
        self.rows = [row for row, gap in zip(rows, gaps) if gap <= limit]
        self.least_gap = ranked[0]
        self.usual_gap = ranked[len(gaps) // 2]
        self.has_replicates = not all(self.nearest.values())
        self.widest_gap = max([gap for gap in gaps if gap <= limit])

    def sparing_widening(self, bandwidth: Ratio, errors: list[tuple[float, float]]) -> Widening:
        """It begins at half the widest gap or, if that too spoils the choice, at the whole of it.

        A saved model does not hold it, but has all that it takes to work it out again.
        """
        smoother = self.smoother
        k = (bandwidth / smoother.distance_unit).rounded()
        early = widening_for(smoother, self.widest_gap / 2)
        weights = smoother.row_weights
        total_weight = sum([weights[row] for row in self.rows])
        harm = 0.0
        for row in self.rows:
            most = 2 * (self.nearest[row] - early.allowance)
            if most > k:
                wider = max(k, min(most, smoother.reach(row, early.neighbours)))
                before = smoother.left_out_error(row, k)
                after = smoother.left_out_error(row, wider)
                if before < INFINITY:
                    harm += (after * after - before * before) * to_float(weights[row], total_weight)
        least = min([error for _, error in errors])
        if abs(harm) < INFINITY and smoother.y_deviation**2 * harm <= (SLIGHT - 1) * least:
            return early
        return widening_for(smoother, self.widest_gap - k / 2)


class BandwidthSearch:
    """Tries values of k, in the smoother's unit of distance, on a sample of the `rows`.

    `errors` has the mean squared error of each, as a share of y's variance.
    """

    def __init__(self, smoother: Smoother, spacing: Spacing) -> None:
        self.smoother = smoother
        self.accelerator = smoother.accelerator.leave_one_out() if smoother.accelerator else None
        self.spacing = spacing
        self.rows = spacing.rows
        lowest_power = max(frexp(spacing.usual_gap * 0.99)[1] - 1, NARROWEST)
        self.powers = list(range(lowest_power, WIDEST))
        self.errors: dict[float, float] = {}  # infinite for a candidate that was abandoned
        self.residuals: dict[tuple[int, float], float] = {}  # by row and k

    def run(self) -> float:
        """The best k."""
        # The widest goes first, as the one to beat. Narrow kernels are cheap, and once a good one
        # is known a poor one is abandoned after a few queries; so go upwards, the narrowest last.
        for power in [WIDEST] + self.powers[2:] + self.powers[:2][::-1]:
            self._try(2.0**power)
        k = min(self.errors)
        while self._may_improve_below(k):
            k /= 2
            self._try(k)
        for k in list(self.errors):
            if k < 2.0**WIDEST and self._is_valley(k):
                self._refine(k)
        return self._best(list(self.errors))

    def survives(self, k: float, neighbours: int) -> bool:
        """Whether k is about as good once it is widened to reach so many rows."""
        limit = SLIGHT * self.errors[k] + 1e-18
        bandwidths = [max(k, self.smoother.reach(row, neighbours, k)) for row in self.rows]
        return self._mean_square(bandwidths, limit) <= limit

    def _may_improve_below(self, k: float) -> bool:
        """Replicates predict each other best once the kernel is far narrower than the gaps."""
        error = self.errors[k]
        # At a quarter of the gaps, other rows weigh under e⁻⁸, and only a tiny error shows them.
        is_settled = 4 * k <= self.spacing.least_gap and error > 1e-4
        if is_settled or k <= 2.0**NARROWEST or not 1e-18 < error < INFINITY:
            return False
        is_falling = SLIGHT * error < self.errors.get(2 * k, 0.0)
        return is_falling or (self.spacing.has_replicates and 2 * k > self.spacing.usual_gap)

    def _is_valley(self, k: float) -> bool:
        """Whether k is the best, or is the best around it and may hide a better one."""
        around = [each for each in (k / 2, k, 2 * k) if each in self.errors]
        return k == self._best(around) and self.errors[k] <= PROMISING * min(self.errors.values())

    def _refine(self, k: float) -> None:
        """Try ever closer to the best k around this one, until the errors are nearly level."""
        beside = [k / 2, 2 * k]
        for up, down, level in REFINEMENTS:
            if max([self.errors.get(each, INFINITY) for each in beside]) <= level * self.errors[k]:
                break
            closer = [k * up, k * down]
            for each in closer:
                self._try(each)
            ranked = sorted(beside + closer + [k])
            k = self._best(ranked[1:-1])
            at = ranked.index(k)
            beside = [ranked[at - 1], ranked[at + 1]]

    def _best(self, candidates: list[float]) -> float:
        """The widest whose error is, to within rounding, the least."""
        enough = min([self.errors[k] for k in candidates]) * 1.0001 + 1e-18
        return max([k for k in candidates if self.errors[k] <= enough])

    def _try(self, k: float) -> None:
        if not self.errors:  # a row that even the widest cannot predict says nothing about k
            self.rows = [row for row in self.rows if self._residual(row, k) < INFINITY]
        limit = HOPELESS * min(self.errors.values(), default=INFINITY)
        self.errors[k] = self._mean_square([k] * len(self.rows), limit)

    def _mean_square(self, bandwidths: list[float], limit: float) -> float:
        """With a bandwidth for each row. It is infinite once it passes the limit."""
        weights = self.smoother.row_weights
        total_weight = sum([weights[row] for row in self.rows])
        mean_square = 0.0
        for row, k in zip(self.rows, bandwidths):
            residual = self._residual(row, k)
            mean_square += residual * residual * to_float(weights[row], total_weight)
            if not mean_square <= limit:
                return INFINITY
        return mean_square

    def _residual(self, row: int, k: float) -> float:
        """The size of the other rows' error at this one; infinite if they cannot predict it."""
        if (row, k) not in self.residuals:
            steps = (len(self.powers) + 4) * len(self.rows)
            show_progress("choosing the bandwidth", min(len(self.residuals), steps - 1), steps)
            error = self.accelerator.error(row, k) if self.accelerator else None
            if error is None:
                error = self.smoother.left_out_error(row, k)
            self.residuals[row, k] = abs(error)
        return self.residuals[row, k]
