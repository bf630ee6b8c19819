"""The normal equations of the centred columns, which stagewise and the lasso work on.

Subtracting each column's mean takes the intercept out of the problem. It comes back at the end, as
ȳ − Σ wⱼ·x̄ⱼ. Without an intercept nothing is centred.
"""

from ..algebra import dot
from ..exact import Ratio
from ..irrational import sqrt
from ..runtime import Any, Integers
from .problem import Problem


class CentredSums:
    """Entries are Σw·Σwab − Σwa·Σwb in the integers of the sums: a covariance times `total`².

    `columns` are the problem's, less the intercept and any that is all zero once centred.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        moments = problem.moments
        self.total = moments.entry(0, 0)
        slopes = problem.slope_columns()
        self.sums = {j: moments.entry(0, j) * problem.intercept for j in slopes + [-1]}
        self.columns = [j for j in slopes if self.entry(j, j)]
        self.scales = [sqrt(problem.squared_scale(j)) for j in self.columns]

    def entry(self, i: int, j: int) -> int:
        return self.total * self.problem.moments.entry(i, j) - self.sums[i] * self.sums[j]

    def normal_equations(self, factors: "Integers | None" = None) -> tuple[Any, Integers]:
        """ZᵀZ and Zᵀy, where Z is the centred columns, each times its factor."""
        columns = self.columns
        size = len(self.columns)
        f = factors or [1] * size
        # A sparse fit to wide data looks at few rows of ZᵀZ, so there they are made on demand.
        # Stagewise, which gives factors, also reads the diagonal entry of every other row.
        listed: Any = OnDemand if size > self.problem.moments.count else _listed
        entries: Any = listed if factors else _listed

        def row(i: int) -> Any:
            return entries(lambda j: f[i] * f[j] * self.entry(columns[i], columns[j]), size)

        return listed(row, size), [factor * self.entry(j, -1) for factor, j in zip(f, columns)]

    def with_intercept(self, slopes: list[Ratio]) -> list[Ratio]:
        """The coefficients of all the design's columns."""
        coefficients = [Ratio(0)] * self.problem.size
        sums = [self.sums[j] for j in self.columns]
        coefficients[0] = (Ratio(self.sums[-1]) - dot(slopes, sums)) / self.total
        for j, slope in zip(self.columns, slopes):
            coefficients[j] = slope
        return coefficients


class OnDemand:
    """The list of item(0), item(1), …, each made when it is first asked for."""

    def __init__(self, item: Any, size: int) -> None:
        self.item = item
        self.made: list[Any] = [None] * size

    def __len__(self) -> int:
        return len(self.made)

    def __getitem__(self, j: int) -> Any:
        if self.made[j] is None:
            self.made[j] = self.item(j)
        return self.made[j]


def _listed(item: Any, size: int) -> list[Any]:
    return [item(j) for j in range(size)]
