"""Replaces the sums and the solve of `methods.locally_weighted.weighted_fit` by floats.

Each entry of A = XᵀWX and b = XᵀWy is a dot product of the kernel's weights with the products of
two columns, which are stored. Cholesky's method solves for w. If A and b are off by δA and δb, the
prediction qᵀA⁻¹b is off by gᵀ(δb − δA·w) to first order, where g = A⁻¹q. Each answer comes with a
bound on that, by which `local_fits` accepts or declines.

`Groups` spares a category its columns, and `Rings` spares a search most of its rows.
"""

from bisect import bisect, bisect_left
from collections.abc import Iterable
from math import dist, exp, floor, fsum, hypot, log, sqrt

from ..runtime import FLOAT_BITS, Floats, IntegerMatrix, Integers, bit_length, mul
from .kernel import EPSILON, UNDETERMINED, Estimate, Kernel, Point
from .products import Pack

MARGIN = 256  # a first-order bound needs pivots that are this many times their own error
MOST_STORED = 1 << 22  # products, of 32 bytes each
FEW_VALUES = 10  # a column with no more is taken for a category
LEAST_SIZE = 1e-100  # a smaller column may have lost digits to underflow, and is left to decline
MOST_FOR_SLOPES = 200  # pairs of columns; with more, exact sums that skip the zeros are quicker
FEWEST_ROWS = 500  # fewer do not repay rings
MOST_PAIRS = 200  # of columns; their rings fit 130 MB
RING_WIDTH = 1.06
RING_SHARE = 32  # the two limits on a ring; see `ring_radii`


class WeightedSums:
    """The lower triangle of [X | y]ᵀW[X | y], row after row, in floats.

    Rounding has moved no sum by more than `noise`, and no weight by more than `drift` of itself.
    The kernel's true weights are e^log_unit times those that were used.
    """

    def __init__(self, values: Floats, noise: float, drift: float, log_unit: float = 0.0) -> None:
        self.values = values
        self.noise = noise
        self.drift = drift
        self.log_unit = log_unit


class Plane:
    """The kernel's points are the features. No weight is above 1.

    The sums are of X's columns and y, each divided by its root mean square, which is in `sizes`.
    A plane of only some rows is given the `sizes` and the `total` count of them all.
    """

    def __init__(
        self,
        kernel: Kernel,
        weights: Floats,
        y: Floats,
        intercept: bool,
        sizes: "Floats | None" = None,
        total: int = 0,
    ) -> None:
        self.kernel = kernel
        self.count = len(y)
        self.ones = (1.0,) if intercept else ()
        columns = list(zip(*[self.ones + point for point in kernel.points])) + [y]
        self.sizes = sizes or [max(hypot(*c) / sqrt(self.count), LEAST_SIZE) for c in columns]
        columns = [[v / size for v in column] for column, size in zip(columns, self.sizes)]
        self.columns = columns
        self.weights = weights
        weighted = [list(map(mul, weights, column)) for column in columns]
        self.pairs = [(a, b) for i, a in enumerate(weighted) for b in columns[: i + 1]]
        self.is_category = [len(set(column)) <= FEW_VALUES for column in columns]
        self.may_store = (total or self.count) * len(self.pairs) <= MOST_STORED
        self.stored: list[tuple[Point, float]] = []  # each pair's products, and their square

    def fit(self, point: Point, rate: float, left_out: "int | None") -> Estimate:
        """The prediction at the point. A row that is left out lies there."""
        sums = self.sums(point, rate, left_out)
        return self.prediction(point, sums, left_out is not None) if sums else UNDETERMINED

    def slopes(self, point: Point, rate: float) -> list[Estimate]:
        """Each is the prediction for a query that is 1 in its column, and 0 in the others."""
        sums = self.sums(point, rate, None, is_fine=True)
        if not sums:
            return [UNDETERMINED]
        size = len(self.ones + point)
        queries = [[float(i == j) for i in range(size)] for j in range(len(self.ones), size)]
        return self._solve(queries, sums, 0.0)

    def rings(self) -> "Rings | None":
        return Rings(self) if self.count > FEWEST_ROWS and len(self.pairs) < MOST_PAIRS else None

    def prediction(self, point: Point, sums: WeightedSums, is_search: bool) -> Estimate:
        # Where all the near rows share a left-out row's category, any coefficient for it predicts
        # the same. A slight ridge picks one.
        ridge = 2 * MARGIN * sums.noise if is_search else 0.0
        return self._solve([list(self.ones + point)], sums, ridge)[0]

    def sums(
        self, point: Point, rate: float, left_out: "int | None", is_fine: bool = False
    ) -> "WeightedSums | None":
        """The noise is eight roundings of ε/2, which also stand for the points' and the solve's."""
        # With the largest near √n, the weights make about as long a vector as a pair's products.
        # The rows that are skipped add up to less than the largest's last bit.
        length = bit_length(self.count)
        found = self.kernel.weights(point, rate, length // 2, FLOAT_BITS + length, left_out)
        if found is None:
            return None
        start, kernel, drift = found
        near = slice(start, start + len(kernel))
        peak = max(kernel)
        nearest = self.kernel.points[start + kernel.index(peak)]
        log_unit = -rate * dist(point, nearest) ** 2 - log(peak)
        if is_fine or 8 * len(kernel) < self.count or not self.may_store:
            # Then each column is multiplied by the roots of the weights, which has less noise.
            roots = list(map(sqrt, map(mul, kernel, self.weights[near])))
            columns = [_with_square(map(mul, roots, column[near])) for column in self.columns]
            sums = [total for i, a in enumerate(columns) for total in _dots(a, columns[: i + 1])]
            return WeightedSums(sums, 8 * EPSILON * max(sums + [peak]), drift, log_unit)
        if not self.stored:
            self.stored = [_with_square(map(mul, a, b)) for a, b in self.pairs]
        weights = _with_square([0.0] * start + kernel + [0.0] * (self.count - near.stop))
        largest = weights[1] + max([square for _, square in self.stored])
        return WeightedSums(_dots(weights, self.stored), 4 * EPSILON * largest, drift, log_unit)

    def _solve(self, queries: list[Floats], sums: WeightedSums, ridge: float) -> list[Estimate]:
        """qᵀA⁻¹b for each query q. The ridge is added to the diagonal, at the categories."""
        *A, b = [sums.values[i * (i + 1) // 2 :][: i + 1] for i in range(len(self.sizes))]
        L: list[Floats] = []
        for row, is_category in zip(A, self.is_category):
            lower = _forward(L, row)
            pivot = row[-1] + (ridge if is_category else 0.0) - fsum(map(mul, lower, lower))
            if pivot <= MARGIN * sums.noise:
                return [UNDETERMINED]
            L.append(lower + [sqrt(pivot)])
        # Lᵀ, with its rows and columns reversed, is a lower triangle too.
        flipped = [[row[j] for row in L[j:]][::-1] for j in range(len(L))][::-1]

        def solution(right: Floats) -> Floats:
            return _forward(flipped, _forward(L, right)[::-1])[::-1]

        w = solution(b)
        rss = b[-1] - fsum(map(mul, w, b))
        estimates = []
        for unscaled in queries:
            query = [v / size for v, size in zip(unscaled, self.sizes)]
            g = solution(query)
            # Weights that are off by a share move it by at most that share of √(leverage·RSS).
            error = sums.drift * sqrt(abs(fsum(map(mul, query, g)) * rss))
            error += (sums.noise + ridge) * fsum(map(abs, g)) * (1 + fsum(map(abs, w)))
            estimates.append((fsum(map(mul, query, w)) * self.sizes[-1], error * self.sizes[-1]))
        return estimates


def _with_square(values: Iterable[float]) -> tuple[Point, float]:
    """A vector, and the square of its length."""
    vector = tuple(values)
    return vector, hypot(*vector) ** 2


def _dots(first: tuple[Point, float], others: list[tuple[Point, float]]) -> Floats:
    """The dot products, by the law of cosines: 2a·b = ‖a‖² + ‖b‖² − ‖a − b‖².

    `dist` takes a quarter of the time of a loop over products, and is right to about the last bit.
    """
    a, own = first
    return [(own + square - dist(a, b) ** 2) / 2 for b, square in others]


def _forward(L: list[Floats], b: Floats) -> Floats:
    """The x with Lx = b, for a lower triangle L."""
    x: Floats = []
    for row, entry in zip(L, b):
        x.append((entry - fsum(map(mul, row, x))) / row[-1])
    return x


class Groups:
    """A plane's rows, in a smaller plane for each level. The `indicators` are the category's axes.

    With an intercept, a category gives each of its levels an intercept of its own. Solving for that
    centres the level's rows on their weighted means, and leaves the sums Σab − Σa·Σb/Σ1 of the
    other columns. So only the query's level keeps its intercept, the equations have no column for
    any level, and a level that weighs next to nothing does not make them nearly singular. A level
    is known by its coordinates on the indicators' axes.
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


class Rings:
    """A plane's rows, added up in rings around each row that one search leaves out.

    A search asks about the same rows under many kernels. Rows at nearly the same distance get
    nearly the same weight from each, so each such ring is added up once, and a kernel then weighs
    some 200 rings instead of all the rows. That moves a candidate's mean squared error by about
    1e-3 of itself, which is enough to rank it. No prediction uses rings.

    A row's products are packed into one integer, so that one addition serves them all.
    """

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        self.pack = Pack()
        for a, b in plane.pairs:
            column = [floor(product / EPSILON) for product in map(mul, a, b)]
            self.pack.append(column, bit_length(sum(map(abs, column))) + FLOAT_BITS)
        self.rings: dict[int, list[tuple[float, int]]] = {}

    def fit(self, point: Point, rate: float, left_out: int) -> Estimate:
        """As `Plane.fit`, with one weight for each ring."""
        if left_out not in self.rings:
            self.rings[left_out] = self._around(point, left_out)
        rings = self.rings[left_out]
        total = sum([floor(exp(-rate * square) / EPSILON) * packed for square, packed in rings])
        sums = [value * EPSILON * EPSILON for value in self.pack.unpack(total)]
        # The products and the weights are cut to multiples of ε. Either cut moves a sum by nε.
        noise = 2 * self.plane.count * EPSILON
        return self.plane.prediction(point, WeightedSums(sums, noise, 0.0), True)

    def _around(self, point: Point, left_out: int) -> list[tuple[float, int]]:
        """Each ring's squared distance, less the nearest row's, and the sum of its packed rows."""
        distances = self.plane.kernel.distances(point, 0, self.plane.count, left_out)
        ranked = sorted(distances)[:-1]
        outer_radii, mean_radii = ring_radii(ranked)
        # The rows are read in the order in which they lie in memory, which is twice as quick as
        # ring by ring. The row that is left out falls beyond the last ring.
        totals = [0] * (len(outer_radii) + 1)
        rings = map(bisect_left, [outer_radii] * len(distances), distances)
        for ring, packed in zip(rings, self.pack.rows):
            totals[ring] += packed
        return [(radius**2 - ranked[0] ** 2, total) for radius, total in zip(mean_radii, totals)]


def ring_radii(distances: Floats) -> tuple[Floats, Floats]:
    """Each ring's greatest and mean distance, given the rows' distances in order.

    The excess of d² over the nearest row's grows by at most RING_WIDTH within a ring. The nearest
    rows matter most, so a ring also holds no more than one row for every RING_SHARE that are inside
    it, unless their distances are equal.
    """
    outer_radii = []
    mean_radii = []
    nearest = distances[0] ** 2
    start = 0
    while start < len(distances):
        widest = sqrt(nearest + (distances[start] ** 2 - nearest) * RING_WIDTH)
        last = min(bisect(distances, widest, start + 1) - 1, start + start // RING_SHARE)
        stop = bisect(distances, distances[last], last)
        outer_radii.append(distances[last])
        mean_radii.append(max(fsum(distances[start:stop]) / (stop - start), distances[start]))
        start = stop
    return outer_radii, mean_radii
