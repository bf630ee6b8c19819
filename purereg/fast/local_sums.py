"""Replaces the sums and the solve of `methods.locally_weighted.local_coefficients` by floats.

Each entry of A = XᵀWX and b = XᵀWy is a dot product of the kernel's weights with the products of
two columns, which are stored. Cholesky's method solves for w. If A and b are off by δA and δb, the
prediction qᵀA⁻¹b is off by gᵀ(δb − δA·w) to first order, where g = A⁻¹q. Each answer comes with a
bound on that, by which `local_fits` accepts or declines.

A bandwidth search asks about the same rows under many kernels. Rows at nearly the same distance get
nearly the same weight from each kernel, so a long search adds up each such ring of rows once, and a
kernel then weighs some 200 rings instead of all the rows. That moves a candidate's mean squared
error by about 1e-3 of itself, which is enough to rank it. No prediction uses rings.
"""

from bisect import bisect
from math import dist, exp, floor, fsum, hypot, sqrt

from ..runtime import FLOAT_BITS, Floats, bit_length, mul
from .kernel import EPSILON, UNDETERMINED, Kernel, Point
from .products import Pack

MARGIN = 256  # a first-order bound needs pivots that are this many times their own error
MOST_STORED = 1 << 22  # products, of 32 bytes each
FEW_VALUES = 10  # a column with no more is taken for a category
RINGS_FROM = 500
MOST_RING_PAIRS = 200  # the rows that repay rings, and the pairs that fit 130 MB
RING_WIDTH = 1.06
RING_SHARE = 32  # the two limits on a ring; see `_rings`
LEAST_SIZE = 1e-100  # a smaller column may have lost digits to underflow, and is left to decline


class Plane:
    """The kernel's points are the features. No weight is above 1.

    The sums are of X's columns and y, each divided by its root mean square, which is in `sizes`.
    """

    def __init__(self, kernel: Kernel, weights: Floats, y: Floats, intercept: bool) -> None:
        self.kernel = kernel
        self.count = len(y)
        self.ones = (1.0,) * intercept
        columns = list(zip(*[self.ones + point for point in kernel.points])) + [y]
        self.sizes = [max(hypot(*column) / sqrt(self.count), LEAST_SIZE) for column in columns]
        columns = [[v / size for v in column] for column, size in zip(columns, self.sizes)]
        weighted = [list(map(mul, weights, column)) for column in columns]
        self.pairs = [(a, b) for i, a in enumerate(weighted) for b in columns[: i + 1]]
        self.is_category = [len(set(column)) <= FEW_VALUES for column in columns]
        self.stored: list[tuple[Point, float]] = []

    def fit(self, point: Point, rate: float, without: "int | None") -> tuple[float, float]:
        """The prediction at the point, and a bound on its error. A search leaves a row out."""
        # With the largest near √n, the weights make about as long a vector as a pair's products.
        # The rows that are skipped add up to less than the largest's last bit.
        length = bit_length(self.count)
        near = self.kernel.weights(point, rate, length // 2, FLOAT_BITS + length, without)
        if near is None:
            return UNDETERMINED
        return self.solve(point, without is not None, *self._sums(*near))

    def repays_rings(self) -> bool:
        return self.count > RINGS_FROM and len(self.pairs) < MOST_RING_PAIRS

    def _sums(self, start: int, kernel: Floats, drift: float) -> tuple[Floats, float, float]:
        """The sum for each pair; a bound on what rounding does to any; and the weights' own drift.

        The bound is eight roundings of ε/2, which also stand for those of the points and the solve.
        """
        near = slice(start, start + len(kernel))
        if 8 * len(kernel) < self.count or self.count * len(self.pairs) > MOST_STORED:
            sums = [fsum(map(mul, kernel, map(mul, a[near], b[near]))) for a, b in self.pairs]
            return sums, 4 * EPSILON * max(sums + kernel), drift
        # By the law of cosines, 2a·b = ‖a‖² + ‖b‖² − ‖a − b‖². That takes `dist` a quarter of the
        # time of a loop over the products, and its lengths are right to about the last bit.
        if not self.stored:
            self.stored = [(b, hypot(*b) ** 2) for b in [tuple(map(mul, *p)) for p in self.pairs]]
        a = (0.0,) * start + tuple(kernel) + (0.0,) * (self.count - near.stop)
        own = hypot(*kernel) ** 2
        sums = [(own + square - dist(a, b) ** 2) / 2 for b, square in self.stored]
        return sums, 4 * EPSILON * (own + max([square for _, square in self.stored])), drift

    def solve(
        self, point: Point, is_search: bool, sums: Floats, noise: float, drift: float
    ) -> tuple[float, float]:
        """The prediction and its error, if each sum is right to within the noise."""
        query = [v / size for v, size in zip(self.ones + point, self.sizes)]
        *A, b = [sums[i * (i + 1) // 2 :][: i + 1] for i in range(len(query) + 1)]
        # Where all the near rows share a left-out row's category, any coefficient for it predicts
        # the same. A slight ridge picks one.
        ridge = 2 * MARGIN * noise * is_search
        L: list[Floats] = []
        for row, is_category in zip(A, self.is_category):
            lower = _forward(L, row)
            pivot = row[-1] + ridge * is_category - fsum(map(mul, lower, lower))
            if pivot <= MARGIN * noise:
                return UNDETERMINED
            L.append(lower + [sqrt(pivot)])
        # Lᵀ, with its rows and columns reversed, is a lower triangle too.
        flipped = [[row[j] for row in L[j:]][::-1] for j in range(len(L))][::-1]
        g, w = [_forward(flipped, _forward(L, right)[::-1])[::-1] for right in (query, b)]
        # Weights that are off by a share move it by at most that share of √(leverage·RSS).
        error = drift * sqrt(abs(fsum(map(mul, query, g)) * (b[-1] - fsum(map(mul, w, b)))))
        error += (noise + ridge) * fsum(map(abs, g)) * (1 + fsum(map(abs, w)))
        return fsum(map(mul, query, w)) * self.sizes[-1], error * self.sizes[-1]


class Rings:
    """A plane's rows, added up in rings around each row that one search leaves out.

    A row's products are packed into one integer, so that one addition serves them all.
    """

    def __init__(self, plane: Plane) -> None:
        self.plane = plane
        self.pack = Pack()
        for a, b in plane.pairs:
            column = [floor(product / EPSILON) for product in map(mul, a, b)]
            self.pack.append(column, bit_length(sum(map(abs, column))) + FLOAT_BITS)
        self.rings: dict[int, list[tuple[float, int]]] = {}

    def fit(self, point: Point, rate: float, without: int) -> tuple[float, float]:
        """As `Plane.fit`, with one weight for each ring."""
        if without not in self.rings:
            self.rings[without] = self._rings(without)
        rings = self.rings[without]
        total = sum([floor(exp(-rate * square) / EPSILON) * packed for square, packed in rings])
        sums = [value * EPSILON * EPSILON for value in self.pack.unpack(total)]
        # The products and the weights are cut to multiples of ε. Either cut moves a sum by nε.
        return self.plane.solve(point, True, sums, 2 * self.plane.count * EPSILON, 0.0)

    def _rings(self, row: int) -> list[tuple[float, int]]:
        """Each ring's squared distance, less the nearest row's, and the sum of its packed rows.

        That excess grows by at most RING_WIDTH within a ring. The nearest rows matter most, so a
        ring also holds no more than one row for every RING_SHARE that are inside it.
        """
        kernel = self.plane.kernel
        distances = kernel.distances(kernel.points[row], 0, self.plane.count, row)
        order = sorted(range(self.plane.count), key=distances.__getitem__)[:-1]
        distances = [distances[i] for i in order]
        packed = [self.pack.rows[i] for i in order]
        rings = []
        nearest = distances[0] ** 2
        start = 0
        while start < len(order):
            outer = sqrt(nearest + (distances[start] ** 2 - nearest) * RING_WIDTH)
            stop = min(bisect(distances, outer, start + 1), start + 1 + start // RING_SHARE)
            mean = fsum(distances[start:stop]) / (stop - start)
            rings.append((max(mean**2 - nearest, 0), sum(packed[start:stop])))
            start = stop
        return rings


def _forward(L: list[Floats], b: Floats) -> Floats:
    """The x with Lx = b, for a lower triangle L."""
    x: Floats = []
    for row, entry in zip(L, b):
        x.append((entry - fsum(map(mul, row, x))) / row[-1])
    return x
