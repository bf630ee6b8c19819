"""A row's leverage, xᵀ(XᵀWX)⁻¹x. Intervals, diagnostics and leave-one-out errors all rest on it."""

from ..accelerate import invert
from ..exact import Ratio, Vector, over_one_denominator
from ..runtime import TYPE_CHECKING, IntegerMatrix, mul
from ..sums.design import Design
from ..sums.problem import Problem

if TYPE_CHECKING:
    from collections.abc import Sequence


class Leverage:
    """(XᵀWX)⁻¹ is `inverse` times `unit`. A leverage here is that of a row of weight 1."""

    def __init__(self, problem: Problem) -> None:
        self.columns = problem.columns
        self.XtX = problem.normal_equations()[0]
        self.inverse, factor = invert(self.XtX, problem.sums.count)
        self.unit = factor * problem.sums.denominator()

    def of_row(self, x: Vector) -> Ratio:
        """For a value of each fitted column."""
        numerators, denominator = over_one_denominator(x)
        return self.unit * _quadratic_form(self.inverse, numerators) / denominator**2

    def of_design(self, design: Design) -> list[Ratio]:
        # The columns' factors go into the matrix, so that the rows keep their short integers.
        factors = [design.factors[j] for j in self.columns]
        inverse = [
            [entry * factor * own for entry, factor in zip(row, factors)]
            for row, own in zip(self.inverse, factors)
        ]
        unit = self.unit / design.unit**2
        rows = zip(*[design.columns[j] for j in self.columns])
        return [unit * _quadratic_form(inverse, x) for x in rows]


def _quadratic_form(A: IntegerMatrix, x: "Sequence[int]") -> int:
    """xᵀAx."""
    total: int = sum(map(mul, x, [sum(map(mul, row, x)) for row in A]))
    return total
