"""Replaces `methods.local_precision.with_enough_bits` by the same steps on the near rows alone.

The other rows have the weight 0, so they add nothing to the normal equations. The reference's test
of accuracy needs the RSS of all the rows, and that comes from their sums, which are made once.
"""

from ..errors import SingularMatrixError
from ..exact import Ratio, over_one_denominator
from ..matrix.algebra import dot, symmetric
from ..methods.local_precision import (
    WEIGHT_BITS,
    Exponential,
    count_halvings,
    integer_weights,
    is_accurate,
    narrowed,
    without_free_columns,
)
from ..runtime import IntegerMatrix, Integers, mul
from .local_solving import solve_with_leverage
from .products import length_of, lower_products


class ExactFits:
    """Local fits on the `columns` of Z = [X | y], whose rows have `weights` of their own."""

    def __init__(self, columns: IntegerMatrix, weights: Integers) -> None:
        self.columns = columns
        self.weights = weights
        self.lengths = list(map(length_of, columns))
        self.longest = max(self.lengths + [length_of(weights)])
        self.spread = Ratio(max(columns[-1]) - min(columns[-1]))
        self.products = symmetric(lower_products(columns, weights, self.lengths))

    def fit(self, query: list[Ratio], rows: Integers, kernel: Integers) -> "list[Ratio] | None":
        """w, given the kernel's weights at the rows where it is not 0; None if they are too few."""
        columns = [[column[i] for i in rows] for column in self.columns]
        weights = [weight * self.weights[i] for i, weight in zip(rows, kernel)]
        # The categories that neither these rows nor the query have need not even be summed.
        used = [j for j, value in enumerate(query) if value or any(columns[j])]
        lengths = [self.lengths[j] for j in used + [-1]]
        products = lower_products([columns[j] for j in used + [-1]], weights, lengths)
        try:
            solution, leverage = _solve(symmetric(products), [query[j] for j in used])
        except SingularMatrixError:
            return None
        w = [Ratio(0)] * len(query)
        for j, coefficient in zip(used, solution):
            w[j] = coefficient
        return w if is_accurate(dot(query, w), leverage * self.rss(w), self.spread) else None

    def fit_nearest(
        self, query: list[Ratio], rows: Integers, kernel: list[Exponential], count: int
    ) -> "list[Ratio] | None":
        """w from rows that include the `count` nearest; None if a farther one might have weight."""
        halvings = narrowed(count_halvings(kernel), self.longest)
        nearest = sorted(zip(halvings, rows))[:count]
        for bits in WEIGHT_BITS:
            weights = integer_weights([halved for halved, _ in nearest], bits)
            if weights[-1] and count < len(self.weights):
                break
            weights = [weight for weight in weights if weight]
            w = self.fit(query, [row for _, row in nearest[: len(weights)]], weights)
            if w is not None:
                return w
        return None

    def check_without(self, row: int, query: list[Ratio]) -> None:
        """Raise if even all the other rows leave the prediction open, as no kernel then helps."""
        z = [column[row] for column in self.columns]
        weight = self.weights[row]
        others = []
        for sums, a in zip(self.products, z):
            others.append([total - weight * a * b for total, b in zip(sums, z)])
        _solve(others, query)

    def rss(self, w: list[Ratio]) -> Ratio:
        """The RSS of all the rows without the kernel: vᵀ(ZᵀWZ)v, for v = (w, −1)."""
        v, below = over_one_denominator(w + [Ratio(-1)])
        return dot(v, [sum(map(mul, row, v)) for row in self.products]) / (below * below)


def _solve(products: IntegerMatrix, query: list[Ratio]) -> tuple[list[Ratio], Ratio]:
    """w and the query's leverage, from ZᵀWZ."""

    def fit_columns(columns: Integers) -> tuple[list[Ratio], Ratio]:
        XtWX = [[products[i][j] for j in columns] for i in columns]
        XtWy = [products[i][-1] for i in columns]
        return solve_with_leverage(XtWX, XtWy, [query[j] for j in columns])

    return without_free_columns(fit_columns, query)
