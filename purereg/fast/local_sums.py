"""Replaces the sums over all rows in `methods.locally_weighted.local_coefficients`.

Each row's products are packed into one integer beforehand, so XᵀWX and XᵀWy for a query are one
dot product. They are still exact, and the reference solves them and judges the error.
"""

from purereg.errors import SingularMatrixError
from purereg.exact import Ratio, over_one_denominator
from purereg.fast.kernel import Kernel
from purereg.fast.products import Pack, length_of, lower_products, symmetric
from purereg.fast.solving import solve
from purereg.matrix import dot
from purereg.methods.locally_weighted import is_accurate, solve_local
from purereg.runtime import MICROPYTHON, Any, IntegerMatrix, Integers, Vector, bit_length, mul

MOST_PACKED_BITS = 0 if MICROPYTHON else 1 << 29  # 64 MB
QUERIES_BEFORE_PACKING = 4


class LocalSums:
    """`columns` are X's and then y, in the kernel's order. `weight_bits` are tried in turn."""

    def __init__(
        self,
        kernel: Kernel,
        columns: IntegerMatrix,
        weights: Integers,
        weight_bits: Any,
        accuracy: int,
    ) -> None:
        self.kernel, self.columns, self.weights = kernel, columns, weights
        self.weight_bits, self.accuracy = weight_bits, accuracy
        self.lengths = list(map(length_of, columns))
        self.unweighted = symmetric(lower_products(columns, weights, self.lengths))
        self.spread = Ratio(max(columns[-1]) - min(columns[-1]))
        self.queries = 0
        self.pack: Pack | None = None

    def __getstate__(self) -> dict[str, Any]:
        return dict(self.__dict__, pack=None, queries=0)  # a large cache, soon rebuilt

    def coefficients(self, query: Vector, point: Any, rate: float, without: int) -> Any:
        """w, or None if the kernel declines or the bits run out."""
        self.queries += 1
        if self.queries == QUERIES_BEFORE_PACKING:
            self.pack = self._packed()
        for bits in self.weight_bits:
            near = self.kernel.weights(point, rate, bits, without)
            if not near:
                break
            triangle = self._sums(near[0], near[1], bits)
            XtWX, XtWy = symmetric(triangle[:-1]), triangle[-1][: len(query)]
            try:
                w, leverage = solve_local(XtWX, XtWy, query, solve)
            except SingularMatrixError:
                continue
            v, below = over_one_denominator(w + [Ratio(-1)])
            rss = Ratio(
                sum(map(mul, v, [sum(map(mul, row, v)) for row in self.unweighted])), below**2
            )
            if is_accurate(dot(query, w), leverage * rss, self.spread, self.accuracy):
                return w
        return None

    def _sums(self, start: int, kernel: Integers, bits: int) -> IntegerMatrix:
        """The lower triangle of [X y]ᵀW[X y]."""
        stop, size = start + len(kernel), len(self.columns)
        if self.pack and bits == self.weight_bits[0]:
            flat = self.pack.unpack(sum(filter(None, map(mul, kernel, self.pack.rows[start:stop]))))
            return [flat[i * (i + 1) // 2 : (i + 1) * (i + 2) // 2] for i in range(size)]
        near = [i for i, weight in enumerate(kernel, start) if weight]
        weights = [kernel[i - start] * self.weights[i] for i in near]
        return lower_products([[c[i] for i in near] for c in self.columns], weights, self.lengths)

    def _packed(self) -> "Pack | None":
        pairs = [(i, j) for i in range(len(self.columns)) for j in range(i + 1)][:-1]  # not y²
        headroom = self.weight_bits[0] + 1 + bit_length(sum(self.weights))
        widths = [self.lengths[i] + self.lengths[j] + headroom for i, j in pairs]
        if sum(widths) * len(self.weights) >= MOST_PACKED_BITS:
            return None
        pack = Pack()
        weighted = [list(map(mul, self.weights, column)) for column in self.columns]
        for (i, j), width in zip(pairs, widths):
            pack.append(list(map(mul, weighted[i], self.columns[j])), width)
        return pack
