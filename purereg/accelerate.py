"""The one place that chooses between the reference and an accelerator from `fast`.

Small jobs go to the reference, and so load no accelerator. `rows` is how many the sums are of.
"""

import os

from .algebra import exact_inverse, exact_solution, integer_product, transpose, whole_multiple
from .exact import Matrix, Ratio, Vector, over_one_denominator, precision_of
from .methods.dependence import check_determinant
from .methods.least_squares import solve_least_squares
from .runtime import MICROPYTHON, TYPE_CHECKING, IntegerMatrix, Integers, bit_length, mul

if TYPE_CHECKING:
    from collections.abc import Callable

    from .fast.lasso import QuickLasso
    from .fast.local_fits import LocalFits
    from .fast.standardised import Entry
    from .fast.wide_ridge import WideRidge
    from .methods.local_precision import WeightedFit

    RidgeErrors = Callable[
        [list[Ratio], Entry, Entry, Integers, bool, list[Ratio], Ratio], "list[Ratio | None]"
    ]

# Up to this many rows, an accelerator would cost more time or memory to load than it saves.
FEW_ROWS = 200 if MICROPYTHON else 32
# Exact elimination works on ever longer integers. It is quick for a fit of up to a dozen unknowns,
# unless powers of a number such as 1e-300 make the determinant thousands of bits long.
EXACT_UNKNOWNS = 12
EXACT_BITS = 1 << 13
VERY_WIDE = 10  # columns per row, past which solving for each penalty beats a table of products
FEW_LOCAL_ROWS = 32  # on boards too, since every query would visit each row
TINY = 3  # unknowns that exact elimination is always the quickest for


def available() -> bool:
    if hasattr(os, "getenv") and os.getenv("PUREREG_PLAIN") == "1":
        return False
    try:
        from .fast import PRESENT
    except ImportError:
        return False
    return PRESENT


def are_many_rows(rows: int) -> bool:
    """Whether converting and summing so many rows is left to the accelerators."""
    return rows > FEW_ROWS and available()


def as_integers(numbers: Vector, bits: int, long: bool) -> tuple[Integers, int, int, int, int]:
    """The numerators, their denominator, the least and greatest of them, and the precision."""
    if long:
        from .fast.columns import scaled_together

        converted = scaled_together(numbers, bits)
        if converted:
            return converted
    values, unit = over_one_denominator(numbers)
    return values, unit, min(values), max(values), precision_of(numbers, bits)


def cross_products(
    columns: IntegerMatrix, weights: "Integers | None", lengths: "Integers | None"
) -> IntegerMatrix:
    """XᵀWX, or at least its lower triangle. Long columns come with their `lengths` in bits."""
    if lengths:
        from .fast.products import lower_products

        return lower_products(columns, weights, lengths)
    XtW = [list(map(mul, weights, column)) for column in columns] if weights else columns
    return integer_product(XtW, transpose(columns))


def solve_normal_equations(
    XtX: IntegerMatrix, Xty: Integers, rounding: Matrix, rows: int
) -> list[Ratio]:
    """The reference's `solve_least_squares`, which eliminates twice: to check, and to solve."""
    if not _is_slow(_diagonal(XtX), rows, 2):
        return solve_least_squares(XtX, Xty, rounding)
    from .fast import solving

    if _is_slow(_diagonal(XtX), rows, 1):
        return solving.solve_least_squares(XtX, Xty, rounding)
    solving.check_determinant(XtX, rounding)  # the slower of the two, as its integers are longer
    return exact_solution(XtX, Xty)


def check_definite(XtX: IntegerMatrix, rounding: Matrix, rows: int) -> None:
    """The reference's `check_determinant`."""
    if _is_slow(_diagonal(XtX), rows, 2):
        from .fast import solving

        solving.check_determinant(XtX, rounding)
    else:
        check_determinant(XtX, rounding)


def invert(XtX: IntegerMatrix, rows: int) -> tuple[IntegerMatrix, Ratio]:
    """The inverse, as integers and the factor that they lack. It is right to at least 64 bits."""
    if _is_slow(_diagonal(XtX), rows, 2):
        from .fast import solving

        return solving.inverse(XtX)
    integers, multiple = whole_multiple(exact_inverse(XtX))
    return integers, Ratio(1, multiple)


def solve_penalised(
    XtX: IntegerMatrix, Xty: Integers, penalties: Vector, rows: int, many: bool
) -> list[Ratio]:
    """`many` says that this is one of the solves of a path or a cross-validation."""
    if _repays_many(len(XtX), rows) if many else _is_slow(_diagonal(XtX), rows, 1):
        from .fast import solving

        return solving.solve_ridge(XtX, Xty, penalties)
    from .methods.ridge import solve_ridge

    return solve_ridge(XtX, Xty, penalties)


def quick_ridge_errors(slopes: int, rows: int) -> "RidgeErrors | None":
    """The function that gives a split's test error for every penalty at once."""
    if 0 < slopes <= VERY_WIDE * rows and _repays_many(slopes + 1, rows):
        from .fast.ridge_errors import ridge_errors

        return ridge_errors
    return None


def quick_wide_ridge() -> "type[WideRidge] | None":
    """The solver for more columns than rows."""
    if available():
        from .fast.wide_ridge import WideRidge

        return WideRidge
    return None


def quick_lasso(squares: Integers, rows: int, many: bool) -> "type[QuickLasso] | None":
    """`squares` is the diagonal of the centred XᵀX. Even one lasso takes several eliminations."""
    unknowns = [1] + squares
    if squares and (_repays_many(len(unknowns), rows) if many else _is_slow(unknowns, rows, 2)):
        from .fast.lasso import QuickLasso

        return QuickLasso
    return None


def quick_local_fits(rows: int) -> "type[LocalFits] | None":
    """The class that makes local fits in floats, or on the near rows alone."""
    if rows > FEW_LOCAL_ROWS and available():
        from .fast.local_fits import LocalFits

        return LocalFits
    return None


def quick_weighted_fit(unknowns: int, rows: int) -> "WeightedFit | None":
    """The reference's `weighted_fit`, for the local fits that `LocalFits` does not make."""
    if _repays_many(unknowns, rows):
        from .fast.local_solving import weighted_fit

        return weighted_fit
    return None


def _repays_many(unknowns: int, rows: int) -> bool:
    return (unknowns > TINY or rows > FEW_ROWS) and available()


def _is_slow(diagonal: Integers, rows: int, eliminations: int) -> bool:
    """Whether so many exact eliminations of a matrix would be slow enough for an accelerator."""
    most = EXACT_UNKNOWNS // eliminations if rows > FEW_ROWS else EXACT_UNKNOWNS
    is_lengthy = len(diagonal) > TINY and sum(map(bit_length, diagonal[:most])) > EXACT_BITS
    return (len(diagonal) > most or is_lengthy) and available()


def _diagonal(XtX: IntegerMatrix) -> Integers:
    return [row[j] for j, row in enumerate(XtX)]
