"""The choices for ridge and the lasso."""

from ...exact import Ratio, Vector
from ...methods.ridge import solve_ridge
from ...runtime import TYPE_CHECKING, IntegerMatrix, Integers
from . import available, diagonal_of, is_slow, repays_many

if TYPE_CHECKING:
    from collections.abc import Callable

    from ...fast.quick_lasso import QuickLasso
    from ...fast.standardised import Entry
    from ...fast.wide_ridge import WideRidge

    RidgeErrors = Callable[
        [list[Ratio], Entry, Entry, Integers, bool, list[Ratio], Ratio], "list[Ratio | None]"
    ]

VERY_WIDE = 10  # columns per row, past which solving for each penalty beats a table of products


def solve_penalised(
    XtX: IntegerMatrix, Xty: Integers, penalties: Vector, rows: int, many: bool
) -> list[Ratio]:
    """`many` says that this is one of the solves of a path or a cross-validation."""
    if repays_many(len(XtX), rows) if many else is_slow(diagonal_of(XtX), rows, 1):
        from ...fast import solving

        return solving.solve_ridge(XtX, Xty, penalties)
    return solve_ridge(XtX, Xty, penalties)


def quick_ridge_errors(slopes: int, rows: int) -> "RidgeErrors | None":
    """The function that gives a split's test error for every penalty at once."""
    if 0 < slopes <= VERY_WIDE * rows and repays_many(slopes + 1, rows):
        from ...fast.ridge_errors import ridge_errors

        return ridge_errors
    return None


def quick_wide_ridge() -> "type[WideRidge] | None":
    """The solver for more columns than rows."""
    if available():
        from ...fast.wide_ridge import WideRidge

        return WideRidge
    return None


def quick_lasso(squares: Integers, rows: int, many: bool) -> "type[QuickLasso] | None":
    """`squares` is the diagonal of the centred XᵀX. Even one lasso takes several eliminations."""
    unknowns = [1] + squares
    if squares and (repays_many(len(unknowns), rows) if many else is_slow(unknowns, rows, 2)):
        from ...fast.quick_lasso import QuickLasso

        return QuickLasso
    return None
