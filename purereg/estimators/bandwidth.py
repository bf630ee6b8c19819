"""Choosing a bandwidth: leave one row out, predict it from the others, and compare the errors."""

from math import frexp

from ..errors import PureregError
from ..exact import Ratio, to_float
from ..progress import report
from ..runtime import INFINITY, Any, Integers
from .smoother import Smoother
from .splits import sample

MOST_QUERIES = 200
WIDEST = 3
NARROWEST = -60  # as powers of two; 8 standard deviations is all but least squares
HOPELESS = 4  # a candidate is abandoned once its error passes this multiple of the least
FLAT = 1.05  # with both neighbours this close, no bandwidth between them is tried
ISOLATED = 5  # times the gap that nine rows in ten are within
ROOT_TWO = 181 / 128


def seeded_rows(count: int) -> Integers:
    return sorted(sample(count, MOST_QUERIES, 0))


def search(smoother: Smoother) -> tuple[Ratio, list[tuple[float, float]]]:
    """The best bandwidth, and the (bandwidth, mean squared error) of each serious candidate."""
    problem = smoother.problem
    if problem.moments.count <= len(problem.columns) or smoother.axes == [0]:
        return smoother.spread * 2**WIDEST, []  # every bandwidth gives the same fit
    searcher = Search(smoother)
    variance = problem.moments.variance(-1)
    best = searcher.run()
    limit = HOPELESS * min(searcher.errors.values())
    return smoother.spread * best, [
        ((smoother.spread * bandwidth).rounded(), (variance * error).rounded())
        for bandwidth, error in sorted(searcher.errors.items())
        if searcher.rows and error <= limit < INFINITY
    ]


class Search:
    """Tries bandwidths, in the smoother's `spread`, on some `rows`. Errors are in y's variance."""

    def __init__(self, smoother: Smoother) -> None:
        self.smoother = smoother
        design = smoother.design
        self.weights = design.weighted(design.columns[0])
        rows = seeded_rows(len(self.weights))
        # Predicting an isolated row is extrapolation, whose error would drown all the others.
        gaps = [min(smoother.gap(row), 2.0**WIDEST) for row in rows]
        ranked = sorted(gaps)
        usual = ranked[len(gaps) // 2]
        limit = ISOLATED * ranked[(len(gaps) - 1) * 9 // 10]
        self.rows = [row for row, gap in zip(rows, gaps) if gap <= limit]
        self.powers = list(range(max(frexp(usual * 0.99)[1] - 1, NARROWEST), WIDEST))
        self.errors: dict[float, float] = {}  # infinite for a candidate that was abandoned
        self.memo: dict[Any, Any] = {}  # work that the candidates share

    def run(self) -> float:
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
        """The widest bandwidth whose error is, to within rounding, the least."""
        enough = min(self.errors.values()) * 1.0001 + 1e-18
        return max(bandwidth for bandwidth, error in self.errors.items() if error <= enough)

    def _try(self, bandwidth: float) -> None:
        self.errors[bandwidth] = INFINITY
        answered = []
        total = 0.0
        limit = HOPELESS * min(self.errors.values())
        weight = sum([self.weights[row] for row in self.rows])
        for done, row in enumerate(self.rows, (len(self.errors) - 1) * len(self.rows)):
            report("choosing the bandwidth", done, (len(self.powers) + 3) * len(self.rows))
            try:
                miss = self.smoother.left_out_miss(row, bandwidth, self.memo)
            except PureregError:
                if len(self.errors) > 1:
                    return
                continue
            answered.append(row)
            total += miss * miss * to_float(self.weights[row], weight)
            if total > limit:
                return
        self.errors[bandwidth] = total
        if len(answered) < len(self.rows):  # the other rows say nothing about some of these
            self.rows = answered
            self._try(bandwidth)
