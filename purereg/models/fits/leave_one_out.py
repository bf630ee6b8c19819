"""The test errors of least squares with each row left out, from one fit to all the rows."""

from ...errors import SingularMatrixError
from ...exact import Ratio, over_one_denominator
from ..accelerate import are_many_rows, solve_normal_equations
from ..data.dataset import Dataset
from ..sums.design import Design
from ..sums.problem import Problem
from .leverage import Leverage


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
    design = Design(data)
    numerators, unit = over_one_denominator(w + [Ratio(-1)])
    residuals = [Ratio(value, unit * design.unit) for value in design.times(numerators)]
    leverages = Leverage(problem).of_design(design)
    if data.weights:
        leverages = [h * weight for h, weight in zip(leverages, data.weights)]
    return list(map(squared_error, residuals, leverages))
