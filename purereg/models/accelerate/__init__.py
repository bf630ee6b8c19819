"""The one place that chooses between the reference and an accelerator from `fast`.

This file has the limits, and the choice for least squares. The others each serve another job. Small
jobs go to the reference, and so load no accelerator. `rows` is how many the sums are of.
"""

import os

from ...exact import Ratio
from ...methods.least_squares import solve_least_squares
from ...runtime import SMALL_HEAP, IntegerMatrix, Integers, bit_length

# Up to this many rows, an accelerator would cost more time or memory to load than it saves.
FEW_ROWS = 200 if SMALL_HEAP else 32
# Exact elimination works on ever longer integers. It is quick for a fit of up to a dozen unknowns,
# unless powers of a number such as 1e-300 make the determinant thousands of bits long.
EXACT_UNKNOWNS = 12
EXACT_BITS = 1 << 13
TINY = 3  # unknowns that exact elimination is always the quickest for


def available() -> bool:
    if hasattr(os, "getenv") and os.getenv("PUREREG_PLAIN") == "1":
        return False
    try:
        from ...fast import PRESENT
    except ImportError:
        return False
    return PRESENT


def solve_normal_equations(
    XtX: IntegerMatrix, Xty: Integers, shares: IntegerMatrix, rows: int
) -> list[Ratio]:
    """The reference's `solve_least_squares`."""
    if is_slow(diagonal_of(XtX), rows, 1):
        from ...fast import solving

        return solving.solve_least_squares(XtX, Xty, shares)
    return solve_least_squares(XtX, Xty, shares)


def are_many_rows(rows: int) -> bool:
    """Whether a single fit to so many rows takes the small accelerators."""
    return rows > (FEW_ROWS if SMALL_HEAP else FEW_ROWS // 2) and available()


def repays_many(unknowns: int, rows: int) -> bool:
    return (unknowns > TINY or rows > FEW_ROWS) and available()


def is_slow(diagonal: Integers, rows: int, eliminations: int) -> bool:
    """Whether so many exact eliminations of a matrix would be slow enough for an accelerator."""
    most = EXACT_UNKNOWNS // eliminations if rows > FEW_ROWS else EXACT_UNKNOWNS
    is_lengthy = len(diagonal) > TINY and sum(map(bit_length, diagonal[:most])) > EXACT_BITS
    return (len(diagonal) > most or is_lengthy) and available()


def diagonal_of(XtX: IntegerMatrix) -> Integers:
    return [row[j] for j, row in enumerate(XtX)]
