"""Speeds the local fits of `local_sums` where some of the features are the levels of a category.

With an intercept, a category gives each of its levels an intercept of its own. Solving for that
level's intercept centres its rows on their weighted means, and leaves the sums Σab − Σa·Σb/Σ1 of
the other columns. So only the query's level keeps its intercept, the equations have no column for
any level, and a level that weighs next to nothing does not make them nearly singular.
"""

from math import dist, exp, fsum, log

from ..runtime import FLOAT_BITS, Floats, IntegerMatrix, Integers, bit_length, mul
from .kernel import EPSILON, UNDETERMINED, Estimate, Kernel, Point
from .local_sums import MARGIN, Plane, WeightedSums

MOST_FOR_SLOPES = 200  # pairs of columns; with more, exact sums that skip the zeros are quicker


class Groups:
    """A plane's rows, in a smaller plane for each level. The `indicators` are the category's axes.

    A level is known by its coordinates on those axes.
    """

    def __init__(self, whole: Plane, indicators: Integers, weights: Floats, y: Floats) -> None:
        points = whole.kernel.points
        self.whole = whole
        self.indicators = indicators
        self.others = sorted(set(range(len(points[0]))) - set(indicators))
        sizes = [whole.sizes[j] for j in [0] + [axis + 1 for axis in self.others] + [-1]]
        members: dict[Point, Integers] = {}
        for i, point in enumerate(points):
            members.setdefault(self._level(point), []).append(i)
        self.planes: dict[Point, Plane] = {}
        self.positions = [0] * len(points)  # of each point within its level
        for level, rows in members.items():
            kernel = Kernel(list(map(list, zip(*[self._features(points[i]) for i in rows]))))
            rows = [rows[i] for i in kernel.order]
            for position, i in enumerate(rows):
                self.positions[i] = position
            own_weights = [weights[i] for i in rows]
            own_y = [y[i] for i in rows]
            self.planes[level] = Plane(kernel, own_weights, own_y, bool(self.others), sizes, len(y))
        self.pairs = [(i, j) for i in range(len(sizes)) for j in range(i + 1)]

    def fit(self, point: Point, rate: float, left_out: "int | None") -> Estimate:
        """As `Plane.fit`."""
        own = self._level(point)
        if own not in self.planes:
            return self.whole.fit(point, rate, left_out)
        features = self._features(point)
        position = None if left_out is None else self.positions[left_out]
        sums = self.planes[own].sums(features, rate, position)
        if sums is None:
            return UNDETERMINED
        # As in a plane, the rows that are skipped add up to less than the largest's last bit.
        negligible = sums.log_unit - (FLOAT_BITS + bit_length(self.whole.count)) * log(2)
        parts = [(sums.log_unit, sums)]
        for level, plane in self.planes.items():
            log_weight = -rate * dist(level, own) ** 2
            if level != own and log_weight > negligible:
                sums = plane.sums(features, rate, None)
                if sums is None or sums.values[0] <= MARGIN * sums.noise:
                    return UNDETERMINED
                parts.append((log_weight + sums.log_unit, self._centred(sums)))
        return self.planes[own].prediction(features, _total(parts), left_out is not None)

    def slopes(self, point: Point, rate: float) -> list[Estimate]:
        if len(self.whole.pairs) > MOST_FOR_SLOPES:
            return [UNDETERMINED]
        return self.whole.slopes(point, rate)

    def _level(self, point: Point) -> Point:
        return tuple([point[j] for j in self.indicators])

    def _features(self, point: Point) -> Point:
        """A kernel needs an axis. If there is no other, the intercept's column serves as one."""
        return tuple([point[j] for j in self.others]) or (1.0,)

    def _centred(self, sums: WeightedSums) -> WeightedSums:
        """The sums about the weighted means. An error in Σa or Σ1 is multiplied by those means."""
        totals = [value for value, (_, j) in zip(sums.values, self.pairs) if j == 0]
        means = [total / totals[0] for total in totals]
        values = [value - totals[i] * means[j] for value, (i, j) in zip(sums.values, self.pairs)]
        noise = sums.noise * (1 + max(map(abs, means[1:]))) ** 2
        return WeightedSums(values, noise, sums.drift)


def largest_category(columns: IntegerMatrix) -> Integers:
    """The longest run of columns that each split just one of the groups made by those before.

    Such columns and an intercept can give each group any value, as a category's indicators do.
    """
    longest: Integers = []
    run: Integers = []
    groups = [0] * len(columns[0])
    for j, column in enumerate(columns):
        if len(set(column)) != 2:
            continue
        if len(set(zip(groups, column))) != len(run) + 2:
            run = []
            groups = [0] * len(column)
        numbers = {pair: number for number, pair in enumerate(set(zip(groups, column)))}
        groups = [numbers[pair] for pair in zip(groups, column)]
        run = run + [j]
        longest = max(longest, run, key=len)
    return longest


def _total(parts: list[tuple[float, WeightedSums]]) -> WeightedSums:
    """Adds up the sums, each times e to the power that comes with it."""
    largest = max([power for power, _ in parts])
    shares = [exp(power - largest) for power, _ in parts]
    table = [sums.values for _, sums in parts]
    values = [fsum(map(mul, shares, column)) for column in zip(*table)]
    noise = fsum(map(mul, shares, [sums.noise for _, sums in parts]))
    drift = max([sums.drift + 4 * EPSILON * abs(power) for power, sums in parts])
    return WeightedSums(values, noise, drift)
