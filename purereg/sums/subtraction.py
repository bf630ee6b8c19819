"""The check that sums, after a subtraction, can still be those of real rows."""

from ..algebra import diagonal
from ..errors import DataError, SingularMatrixError
from .arithmetic import NEVER_ADDED
from .problem import Problem

SLACK_BITS = 100


def check_subtraction(problem: Problem) -> None:
    """With real rows, no combination of the columns and y has a negative sum of squares."""
    sums = [[entry << SLACK_BITS for entry in row] for row in problem.moments.table()]
    for j, row in enumerate(sums):  # a slightly larger diagonal lets a sum of exactly 0 pass
        row[j] += (row[j] >> SLACK_BITS) + 1
    try:
        problem.check_determinant(sums, diagonal([0] * len(sums)))
    except SingularMatrixError:
        raise DataError(NEVER_ADDED) from None
