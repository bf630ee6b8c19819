"""The check that sums, after a subtraction, can still be those of real rows."""

from ..accelerate.inverses import check_definite
from ..errors import DataError, SingularMatrixError
from ..matrix.algebra import diagonal
from .base import NEVER_ADDED, Sums

SLACK_BITS = 100


def check_subtraction(sums: Sums) -> None:
    """With real rows, no combination of the columns and y has a negative sum of squares."""
    table = [[entry << SLACK_BITS for entry in row] for row in sums.tabulated().table()]
    for j, row in enumerate(table):  # a slightly larger diagonal lets a sum of exactly 0 pass
        row[j] += (row[j] >> SLACK_BITS) + 1
    try:
        check_definite(table, diagonal([0] * len(table)), sums.count)
    except SingularMatrixError:
        raise DataError(NEVER_ADDED) from None
