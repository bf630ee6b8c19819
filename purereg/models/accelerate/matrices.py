"""The choices for turning columns into integers, for XᵀX, and for its inverse."""

from ...exact import Ratio, Vector, over_one_denominator, precision_of
from ...matrix.algebra import integer_multiple, integer_product, transpose
from ...matrix.inversion import exact_inverse
from ...runtime import IntegerMatrix, Integers, mul
from . import diagonal_of, is_slow


def as_integers(numbers: Vector, bits: int, long: bool) -> tuple[Integers, int, int, int, int]:
    """The numerators, their denominator, the least and greatest of them, and the precision."""
    if long:
        from ...fast.columns import scaled_together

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
        from ...fast.products import lower_products

        return lower_products(columns, weights, lengths)
    XtW = [list(map(mul, weights, column)) for column in columns] if weights else columns
    return integer_product(XtW, transpose(columns))


def invert(XtX: IntegerMatrix, rows: int) -> tuple[IntegerMatrix, Ratio]:
    """The inverse, as integers and the factor that they lack. It is right to at least 64 bits."""
    if is_slow(diagonal_of(XtX), rows, 2):
        from ...fast import solving
        from ..progress import show_progress

        return solving.inverse(XtX, show_progress)
    integers, multiple = integer_multiple(exact_inverse(XtX))
    return integers, Ratio(1, multiple)
