"""Replaces the sums and the solve of `methods.locally_weighted.weighted_fit` by floats.

Each entry of A = XᵀWX and b = XᵀWy is a dot product of the kernel's weights with the products of
two columns, which are stored. Cholesky's method solves for w. If A and b are off by δA and δb, the
prediction qᵀA⁻¹b is off by gᵀ(δb − δA·w) to first order, where g = A⁻¹q. Each answer comes with a
bound on that, by which `local_fits` accepts or declines.
"""

from collections.abc import Iterable
from math import dist, fsum, hypot, log, sqrt

from ..runtime import FLOAT_BITS, Floats, bit_length, mul
from .kernel import EPSILON, UNDETERMINED, Estimate, Kernel, Point

MARGIN = 256  # a first-order bound needs pivots that are this many times their own error
MOST_STORED = 1 << 22  # products, of 32 bytes each
FEW_VALUES = 10  # a column with no more is taken for a category
LEAST_SIZE = 1e-100  # a smaller column may have lost digits to underflow, and is left to decline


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
