"""The normal equations of the centred columns, which stagewise and the lasso work on.

The formulas are those of `methods.centring`. Without an intercept nothing is centred.
"""

from ...exact import Ratio
from ...methods.centring import intercept_for, scatter_of
from ...methods.irrational import sqrt
from ...runtime import TYPE_CHECKING, Integers
from .problem import Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    Item = TypeVar("Item")


class CentredSums:
    """Entries are Σw·Σwab − Σwa·Σwb in the integers of the sums: a covariance times `total`².

    `columns` are the problem's, less the intercept and any that is all zero once centred.
    """

    def __init__(self, problem: Problem) -> None:
        sums = problem.sums
        slopes = problem.slope_columns()
        self.problem = problem
        self.total = sums.entry(0, 0)
        self.column_sums = {j: sums.entry(0, j) if problem.intercept else 0 for j in slopes + [-1]}
        self.columns = [j for j in slopes if self.entry(j, j)]
        self.scales = [sqrt(problem.squared_scale(j)) for j in self.columns]

    def entry(self, i: int, j: int) -> int:
        sums = self.column_sums
        return scatter_of(self.total, sums[i], sums[j], self.problem.sums.entry(i, j))

    def normal_equations(
        self, factors: "Integers | None" = None
    ) -> "tuple[Sequence[Sequence[int]], Integers]":
        """ZᵀZ and Zᵀy, where Z is the centred columns, each times its factor."""
        columns = self.columns
        size = len(columns)
        f = factors or [1] * size
        # A sparse fit to wide data looks at few rows of ZᵀZ, so there they are made on demand.
        # Stagewise, which gives factors, also reads the diagonal entry of every other row.
        is_wide = size > self.problem.sums.count

        def row(i: int) -> "Sequence[int]":
            def entry(j: int) -> int:
                return f[i] * f[j] * self.entry(columns[i], columns[j])

            return _listed(entry, size, on_demand=is_wide and factors is not None)

        Zty = [factor * self.entry(j, -1) for factor, j in zip(f, columns)]
        return _listed(row, size, on_demand=is_wide), Zty

    def with_intercept(self, slopes: list[Ratio]) -> list[Ratio]:
        """The coefficients of all the design's columns."""
        coefficients = [Ratio(0)] * self.problem.size
        sums = [self.total] + [self.column_sums[j] for j in self.columns]
        coefficients[0] = intercept_for(slopes, sums, self.column_sums[-1])
        for j, slope in zip(self.columns, slopes):
            coefficients[j] = slope
        return coefficients


class _OnDemand:
    """Serves as the list of item(0), item(1), …, each made when it is first asked for."""

    def __init__(self, item: "Callable[[int], object]", size: int) -> None:
        self.item = item
        self.made: list[object] = [None] * size

    def __len__(self) -> int:
        return len(self.made)

    def __getitem__(self, j: int) -> object:
        if self.made[j] is None:
            self.made[j] = self.item(j)
        return self.made[j]


def _listed(item: "Callable[[int], Item]", size: int, on_demand: bool) -> "Sequence[Item]":
    if on_demand:
        return _OnDemand(item, size)  # type: ignore[return-value]  # a board has no Sequence to extend
    return [item(j) for j in range(size)]
