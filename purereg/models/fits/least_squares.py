"""Least squares on a problem, by `methods.least_squares`."""

from ...errors import SingularMatrixError
from ...exact import Ratio
from ...methods.dependence import check_row_count
from ...runtime import TYPE_CHECKING
from ..accelerate import solve_normal_equations
from ..sums.problem import Problem
from .fit import LinearFit

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Answer = TypeVar("Answer")


class LeastSquaresFit(LinearFit):
    name = "ols"
    title = "Least squares"
    shrinks = False


def fit_least_squares(problem: Problem) -> LeastSquaresFit:
    solved, exact, aliases = solve_determined(problem)
    return LeastSquaresFit(solved, exact, aliases)


def solve_determined(
    problem: Problem,
) -> "tuple[Problem, list[Ratio], list[dict[int, Ratio]] | None]":
    """The problem as it was solved, its coefficients, and its aliases if those had to be found.

    A dependent column is left out if the coding of categories made it. Any other is refused.
    """
    try:
        return problem, least_squares_coefficients(problem), None
    except SingularMatrixError:
        if not problem.schema.categories():
            raise
    from .aliases import without_aliased

    smaller, aliases = without_aliased(problem)
    try:
        return smaller, least_squares_coefficients(smaller), aliases
    except SingularMatrixError as error:
        weights = dict(zip(smaller.columns, error.combination))  # back to the caller's columns
        last = max(weights) if weights else -1
        error.combination = [weights.get(j, 0) for j in problem.columns if j <= last]
        raise


def least_squares_coefficients(problem: Problem) -> list[Ratio]:
    """The coefficients of every column, or an error that names the dependent ones."""
    rows = problem.sums.count
    check_row_count(rows, len(problem.columns))
    XtX, Xty = problem.normal_equations()
    try:
        return problem.with_zeros(solve_normal_equations(XtX, Xty, problem.rounding(), rows))
    except SingularMatrixError as error:
        from .refusals import name_dependence

        raise name_dependence(error, problem) from None


def leaving_out_dependence(method: "Callable[[Problem], Answer]", problem: Problem) -> "Answer":
    """method(problem), after leaving out each column that the rows do not determine."""
    while True:
        try:
            return method(problem)
        except SingularMatrixError as error:
            if len(problem.columns) == 1:  # nothing would be left to fit
                raise
            # With too few rows there is no combination, and so the last column goes.
            problem = problem.without(problem.columns[len(error.combination) - 1])


def unpenalised(problem: Problem) -> list[Ratio]:
    """Least squares, with 0 for each column that the rows do not determine."""
    return leaving_out_dependence(least_squares_coefficients, problem)
