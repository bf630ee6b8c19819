"""The choices for turning columns into integers, and for their sums of products."""

from ...exact import Vector, over_one_denominator, precision_of
from ...matrix.algebra import integer_product, transpose
from ...runtime import IntegerMatrix, Integers, mul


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
