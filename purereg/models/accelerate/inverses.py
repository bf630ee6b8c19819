"""The choice for the inverse."""

from ...exact import Ratio
from ...matrix.algebra import exact_inverse, integer_multiple
from ...runtime import IntegerMatrix
from ..progress import show_progress
from . import diagonal_of, is_slow


def invert(XtX: IntegerMatrix, rows: int) -> tuple[IntegerMatrix, Ratio]:
    """The inverse, as integers and the factor that they lack. It is right to at least 64 bits."""
    if is_slow(diagonal_of(XtX), rows, 2):
        from ...fast import solving

        return solving.inverse(XtX, show_progress)
    integers, multiple = integer_multiple(exact_inverse(XtX))
    return integers, Ratio(1, multiple)
