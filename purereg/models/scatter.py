"""ZᵀZ and Zᵀy for centred columns Z, which is what stagewise and the lasso work on."""

from purereg.matrix import dot
from purereg.models.fit import Fit
from purereg.normal import Solution
from purereg.runtime import Integers


class Scatter:
    """Entries are Σw·Σab − Σa·Σb in the integers of the sums: the covariance times `total`².

    Without an intercept nothing is centred. Columns that are all zero once centred are left out.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.total = fit.moments.entry(0, 0)
        columns = fit.slope_terms()
        self.sums = {j: fit.moments.entry(0, j) * fit.intercept for j in columns + [-1]}
        squares = [(j, self.entry(j, j)) for j in columns]
        self.terms = [j for j, square in squares if square]
        self.diagonal = [square for _, square in squares if square]
        self.target = [self.entry(j, -1) for j in self.terms]
        self.scales = [fit.squared_scale(j).sqrt() for j in self.terms]
        self.rows: dict[int, Integers] = {}

    def entry(self, i: int, j: int) -> int:
        return self.total * self.fit.moments.entry(i, j) - self.sums[i] * self.sums[j]

    def row(self, position: int) -> Integers:
        """Rows are made on demand: a sparse fit to wide data needs few of them."""
        if position not in self.rows:
            self.rows[position] = [self.entry(self.terms[position], j) for j in self.terms]
        return self.rows[position]

    def solution(self, slopes: Integers, denominator: int) -> Solution:
        """The model with these slopes, and the intercept ȳ − Σ wⱼ·x̄ⱼ."""
        intercept = self.sums[-1] * denominator - dot(slopes, [self.sums[j] for j in self.terms])
        numerators = [intercept] + [slope * self.total for slope in slopes]
        solution = Solution(numerators, denominator * self.total)
        return solution.placed([0] + self.terms, self.fit.size)
