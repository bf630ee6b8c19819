"""A table of sums as it is saved and compared: in lowest terms, and that of real rows."""

from ...exact import common_divisor, shifted
from ...runtime import IntegerMatrix, bit_length
from .base import SummedRows, Sums

PLACES = 128  # of the fixed point that the check works in
SLACK = 1 << 28  # far more than its rounding adds up to, so that a sum of exactly 0 passes


def in_lowest_terms(sums: Sums) -> SummedRows:
    """The form that is the same however the rows arrived. Faded sums keep their guard bits."""
    table = sums.tabulated()
    divisor = 1 if sums.is_faded else common_divisor([[table.denominator()]] + table.triangle)
    if divisor == 1:
        return table
    triangle = [[entry // divisor for entry in row] for row in table.triangle]
    return SummedRows(table.schema, table.tally, triangle, table.denominator() // divisor)


def could_be_real(sums: SummedRows) -> bool:
    """With real rows, no combination of the columns and y has a negative sum of squares.

    Then elimination meets only positive pivots, once the diagonal is made slightly larger.
    """
    columns = range(len(sums.triangle))
    if min([min(sums.entry(j, j), sums.scatter(j)) for j in columns]) < 0:
        return False
    triangle = _in_fixed_point(sums)
    while triangle:
        last = triangle.pop()
        pivot = last.pop()
        for i, entry in enumerate(last):
            if entry:
                factor = (entry << PLACES) // pivot
                triangle[i] = [a - (factor * b >> PLACES) for a, b in zip(triangle[i], last)]
                if triangle[i][i] <= 0:
                    return False
    return True


def _in_fixed_point(sums: SummedRows) -> IntegerMatrix:
    """The sums, scaled to a diagonal near 1. Sparse columns go last, to be eliminated first."""
    columns = range(len(sums.triangle))
    order = sorted(columns, key=lambda i: len([j for j in columns if not sums.entry(i, j)]))
    scales = [bit_length(sums.entry(j, j)) // 2 for j in columns]
    triangle: IntegerMatrix = []
    for i in order:
        earlier = order[: len(triangle) + 1]
        row = [shifted(sums.entry(i, j), PLACES - scales[i] - scales[j]) for j in earlier]
        row[-1] += SLACK
        triangle.append(row)
    return triangle
