"""Replaces `methods.locally_weighted.weighted_fit` by the same steps on the near rows alone.

The other rows have the weight 0, so they add nothing to the normal equations. The reference's test
of accuracy needs the RSS of all the rows, and that comes from their sums, which are made once.
"""

from ..errors import SingularMatrixError
from ..exact import Ratio, over_one_denominator
from ..matrix.algebra import dot, symmetric
from ..methods.irrational import sqrt
from ..methods.local_precision import (
    WEIGHT_BITS,
    falls_of,
    integer_exponentials,
    is_accurate,
    levelled,
    narrowed,
    solve_at_query,
    spread_of,
    widest_gap,
)
from ..runtime import IntegerMatrix, Integers, mul
from .products import length_of, lower_products
from .solving import solve_matrix


class ExactFits:
    """Local fits on the `columns` of Z = [X | y], whose rows have `weights` of their own."""

    def __init__(self, columns: IntegerMatrix, weights: Integers) -> None:
        self.columns = columns
        self.weights = weights
        self.lengths = list(map(length_of, columns))
        self.spread = spread_of(columns[-1])
        self.products = symmetric(lower_products(columns, weights, self.lengths))
        # One row that is as long in each column as all the rows together.
        self.norms = [sqrt(Ratio(row[j])).floor() + 1 for j, row in enumerate(self.products)]
        self.extreme_weights = [min(weights), max(weights)]

    def fit(
        self, query: list[Ratio], rows: Integers, kernel: Integers, drift: Ratio
    ) -> "list[Ratio] | None":
        """w, given the kernel's weights at the rows where it is not 0; None if they are too rough.

        Besides being cut to integers, those may be off by the share `drift` of themselves.
        """
        columns = [[column[i] for i in rows] for column in self.columns]
        weights = [weight * self.weights[i] for i, weight in zip(rows, kernel)]
        # The categories that neither these rows nor the query have need not even be summed.
        used = [j for j, value in enumerate(query) if value or any(columns[j])]
        lengths = [self.lengths[j] for j in used + [-1]]
        products = symmetric(lower_products([columns[j] for j in used + [-1]], weights, lengths))
        try:
            solution, leverage = _solve(products, [query[j] for j in used])
        except SingularMatrixError:
            return None
        w = [Ratio(0)] * len(query)
        for j, coefficient in zip(used, solution):
            w[j] = coefficient
        rss = _rss(self.products, w) + _rss(products, solution) * drift**2
        return w if is_accurate(dot(query, w), leverage, rss, self.spread) else None

    def fit_nearest(
        self, query: list[Ratio], rows: Integers, logarithms: list[Ratio], count: int
    ) -> "list[Ratio] | None":
        """w from rows that include the `count` nearest; None if a farther one might have weight."""
        falls, unit = falls_of(logarithms)
        powers = levelled(falls, unit, len(query))
        if powers and len(query) < count:
            near = [row for row, power in zip(rows, powers) if power]
            w = self.fit(query, near, list(filter(None, powers)), Ratio(0))
            if w and all(w):
                return w
        widest = widest_gap([self.norms], query, self.extreme_weights, len(self.weights))
        nearest = sorted(zip(narrowed(falls, unit * widest), rows))[:count]
        for bits in WEIGHT_BITS:
            weights, drift_bits = integer_exponentials([fall for fall, _ in nearest], unit, bits)
            if weights[-1] and count < len(self.weights):
                break
            weights = [weight for weight in weights if weight]
            near = [row for _, row in nearest[: len(weights)]]
            w = self.fit(query, near, weights, Ratio.power_of_two(-drift_bits))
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


def _solve(products: IntegerMatrix, query: list[Ratio]) -> tuple[list[Ratio], Ratio]:
    """w and the query's leverage, from ZᵀWZ."""
    return solve_at_query(products, products[-1], query, solve_matrix)


def _rss(products: IntegerMatrix, w: list[Ratio]) -> Ratio:
    """vᵀ(ZᵀWZ)v, for v = (w, −1)."""
    v, below = over_one_denominator(w + [Ratio(-1)])
    return dot(v, [sum(map(mul, row, v)) for row in products]) / (below * below)
