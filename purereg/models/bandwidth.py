"""Choosing a bandwidth: leave one row out, predict it from the others, and compare the errors."""

from math import frexp, sqrt

from purereg.design import Design
from purereg.errors import PureregError, SingularMatrixError
from purereg.exact import Ratio, to_float
from purereg.inputs import Data
from purereg.models.fit import Fit
from purereg.models.kernel import Query, Rate, as_floats
from purereg.models.smoother import Smoother
from purereg.moments import sum_rows
from purereg.normal import least_squares
from purereg.progress import report
from purereg.runtime import INFINITY, Integers
from purereg.splits import sample

MOST_QUERIES = 200
WIDEST, NARROWEST = 3, -60  # as powers of two; 8 standard deviations is all but least squares
HOPELESS = 4  # a candidate is abandoned once its error passes this multiple of the least
FLAT = 1.05  # with both neighbours this close, no bandwidth between them is tried
ISOLATED = 5  # times the gap that nine rows in ten are within
ROOT_TWO = 181 / 128
COARSE_FROM = 10000  # rows times products per row; below that, the search is quick anyway
COARSE_BITS = 20


def seeded_rows(count: int) -> Integers:
    return sorted(sample(count, MOST_QUERIES, 0))


class Search:
    """Bandwidths are in the smoother's `reach`, and errors in y's variance."""

    def __init__(self, smoother: Smoother) -> None:
        self.smoother = smoother
        self.deviation = smoother.fit.moments.variance(-1).sqrt() or Ratio(1)
        positions = {row: position for position, row in enumerate(smoother.order)}
        self.queries = []
        for row in seeded_rows(len(positions)):
            point = tuple(axis[positions[row]] for axis in smoother.kernel.coordinates)
            self.queries.append(Query(smoother.data.rows[row], point, positions[row]))
        # Predicting an isolated row is extrapolation, whose error would drown all the others.
        gaps = [self._gap(query) for query in self.queries]
        ranked = sorted(gaps)
        self.usual_gap, limit = ranked[len(gaps) // 2], ISOLATED * ranked[(len(gaps) - 1) * 9 // 10]
        self.queries = [query for query, gap in zip(self.queries, gaps) if gap <= limit]
        self.weights = smoother.design.weighted(smoother.design.columns[0])
        self.errors: dict[float, float] = {}
        if not smoother.line:
            smoother.expect(10 * len(self.queries))

    def run(self) -> float:
        # The widest goes first, as the one to beat. Narrow kernels are cheap, and once a good one
        # is known a poor one is abandoned after a few queries; so go upwards, the narrowest last.
        powers = list(range(max(frexp(self.usual_gap * 0.99)[1] - 1, NARROWEST), WIDEST))
        self._try(2.0**WIDEST)
        for done, power in enumerate(powers[2:] + powers[:2][::-1], 1):
            report("choosing the bandwidth", done, len(powers) + 3)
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
        rate = self.smoother.rate(self.smoother.reach * bandwidth)
        limit = HOPELESS * min(self.errors.values()) if self.errors else INFINITY
        answered, total = [], 0.0
        weight = sum(self.weights[query.without] for query in self.queries)
        for query in self.queries:
            try:
                miss = self._miss(query, rate)
            except PureregError:
                if self.errors:
                    return
                continue
            answered.append(query)
            total += miss * miss * to_float(self.weights[query.without], weight)
            if total > limit:
                return
        if len(answered) < len(self.queries):  # the other rows say nothing about some of these
            self.queries = answered
            self._try(bandwidth)
        else:
            self.errors[bandwidth] = total

    def _miss(self, query: Query, rate: Rate) -> float:
        smoother, line = self.smoother, self.smoother.line
        offset = line.offset(query.point[0], rate, query.without, 1e-6) if line else None
        if line and offset is not None:
            return (offset - line.rows[query.without][1]) / line.deviation
        miss: Ratio = (
            smoother.predict(query, rate).value - smoother.data.y[smoother.order[query.without]]
        )
        return (miss / self.deviation).rounded()

    def _gap(self, query: Query) -> float:
        """The distance from a row to the nearest one that differs from it."""
        kernel = self.smoother.kernel
        squares = kernel.squared_distances(query, 0, len(kernel.keys))
        return min(sqrt(min(filter(None, squares))), 2.0**WIDEST)


def search(smoother: Smoother) -> tuple[Ratio, list[tuple[float, float]]]:
    """The best bandwidth, and the (bandwidth, mean squared error) of each serious candidate."""
    if len(smoother.order) <= len(smoother.fit.terms):  # every bandwidth fits them exactly
        return smoother.reach * 2**WIDEST, []
    searcher, variance = Search(_coarse(smoother)), smoother.fit.moments.variance(-1)
    best, limit = searcher.run(), HOPELESS * min(searcher.errors.values())
    return smoother.reach * best, [
        ((smoother.reach * bandwidth).rounded(), (variance * error).rounded())
        for bandwidth, error in sorted(searcher.errors.items())
        if searcher.queries and error <= limit < INFINITY
    ]


def _coarse(smoother: Smoother) -> Smoother:
    """For a long search: the rows standardised and cut to short integers, which sum faster."""
    fit, data = smoother.fit, smoother.data
    is_long = len(data.rows) * len(fit.terms) ** 2 >= COARSE_FROM
    if smoother.line or not (is_long and fit.intercept and fit.scale == "std"):
        return smoother
    design, columns = Design(data, fit.moments.degrees), []
    for j, column in enumerate(design.features + design.targets, 1):
        stretch = Ratio(1 << COARSE_BITS) / (fit.moments.variance(j).sqrt() or Ratio(1))
        columns.append(list(map(round, as_floats(column, fit.moments.mean(j), stretch))))
        if 10 * len(set(columns[-1])) < 9 * len(set(column.values)):  # an outlier crowds the rest
            return smoother
    rows = Data(list(zip(*columns[:-1])), columns[-1], data.weights, data.schema, data.widths)
    coarse = Fit(sum_rows(rows, 1), True, "std", in_fold=True)
    coarse.terms = list(fit.terms)
    try:
        least_squares(coarse.moments, coarse.terms)
    except SingularMatrixError:
        return smoother
    return Smoother(coarse, rows, rough=True)
