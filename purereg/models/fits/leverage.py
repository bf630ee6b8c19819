"""A row's leverage, xᵀ(XᵀWX)⁻¹x. Intervals, diagnostics and leave-one-out errors all rest on it."""

from ...errors import SingularMatrixError
from ...exact import Ratio, Vector, over_one_denominator
from ...matrix.algebra import dot, exact_vector_product
from ...runtime import TYPE_CHECKING, IntegerMatrix, Integers, mul
from ..accelerate import are_many_rows, solve_normal_equations
from ..accelerate.matrices import invert
from ..data.dataset import Dataset
from ..sums.design import Design
from ..sums.problem import Problem

if TYPE_CHECKING:
    from collections.abc import Sequence


class Leverage:
    """(XᵀWX)⁻¹ is `inverse` times `unit`. A leverage here is that of a row of weight 1.

    `XtX` is in the integers of the sums, and its own inverse is `inverse` times `factor`.
    """

    def __init__(self, problem: Problem) -> None:
        self.columns = problem.columns
        self.XtX, self._Xty = problem.normal_equations()
        self.inverse, self.factor = invert(self.XtX, problem.sums.count)
        self._denominator = problem.sums.denominator()
        self.unit = self.factor * self._denominator
        # The inverse is symmetric, so xᵀAx needs only its lower half, doubled below the diagonal.
        self._half = [[2 * a for a in row[:i]] + [row[i]] for i, row in enumerate(self.inverse)]

    def of_row(self, x: Vector) -> Ratio:
        """For a value of each fitted column."""
        numerators, denominator = over_one_denominator(x)
        return self.unit * _quadratic_form(self._half, numerators) / denominator**2

    def refined(self, x: list[Ratio]) -> tuple[Ratio, Ratio]:
        """The row's leverage and fitted value, to twice the bits of an accelerator's inverse.

        They are x·g and Xᵀy·g, where XᵀX·g = x. Solving again for g's error doubles its bits.
        """
        g = [self.factor * entry for entry in exact_vector_product(self.inverse, x)]
        missing = [wanted - got for wanted, got in zip(x, exact_vector_product(self.XtX, g))]
        corrections = exact_vector_product(self.inverse, missing)
        g = [entry + self.factor * correction for entry, correction in zip(g, corrections)]
        return dot(x, g) * self._denominator, dot(self._Xty, g)

    def of_powers(self, x: Ratio, powers: Integers) -> Ratio:
        """For a row that holds these powers of one number."""
        top = max(powers)
        row = [x.numerator**power * x.denominator ** (top - power) for power in powers]
        form = _quadratic_form(self._half, row)
        return Ratio(self.unit.numerator * form, self.unit.denominator * x.denominator ** (2 * top))

    def of_design(self, design: Design) -> list[Ratio]:
        # The columns' factors go into the matrix, so that the rows keep their short integers.
        factors = [design.factors[j] for j in self.columns]
        half = [
            [entry * factor * own for entry, factor in zip(row, factors)]
            for row, own in zip(self._half, factors)
        ]
        top = self.unit.numerator
        below = self.unit.denominator * design.unit**2
        rows = zip(*[design.columns[j] for j in self.columns])
        return [Ratio(top * _quadratic_form(half, x), below) for x in rows]

    def with_residuals(self, w: list[Ratio], data: Dataset) -> tuple[list[Ratio], list[Ratio]]:
        """Each row's residual under the coefficients w, and its leverage at its own weight."""
        residuals = []
        leverages = []
        for block in data.blocks():
            design = Design(block)
            misses, unit = design.times(w + [Ratio(-1)])
            residuals += [Ratio(-miss, unit) for miss in misses]
            leverages += self.of_design(design)
        if data.weights:
            leverages = [h * weight for h, weight in zip(leverages, data.weights)]
        return residuals, leverages


def _quadratic_form(half: IntegerMatrix, x: "Sequence[int]") -> int:
    # Skipping the zeros matters for a category of many levels.
    return sum([own * sum(map(mul, row, x)) for own, row in zip(x, half) if own])


def left_out_errors(problem: Problem, data: Dataset) -> "list[Ratio | None]":
    """An accelerator's squared error for each row. None for a row that must be refitted."""
    count = len(data.rows)
    if problem.left_out() or not are_many_rows(count):
        return [None] * count
    from ...fast.leave_one_out import MARGIN, squared_error

    XtX, Xty = problem.normal_equations()
    rounding = [[share * MARGIN for share in row] for row in problem.rounding()]
    try:
        w = problem.with_zeros(solve_normal_equations(XtX, Xty, rounding, count))
    except SingularMatrixError:
        return [None] * count
    return list(map(squared_error, *Leverage(problem).with_residuals(w, data)))
