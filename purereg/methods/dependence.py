"""When the data does not determine the coefficients: too few rows, or dependent columns.

Columns are dependent when some combination Xv of them is zero, and then det XᵀX = 0. But Celsius
and Fahrenheit are dependent only on paper. As floats they were rounded, so det XᵀX is not quite 0,
and an exact solver would fit the rounding errors.

So allow for rounding. Xv has the squared length vᵀ(XᵀX)v. Rounding column j by a share ε of its
values adds about ε²·vⱼ²·(XᵀX)ⱼⱼ to that. Take this much away from XᵀX, and see whether every
combination still has some length.
"""

from ..errors import SingularMatrixError
from ..exact import EXACT, Matrix, Ratio, float_width, precision_of
from ..matrix.algebra import diagonal, gauss_jordan, integer_multiple, transpose

SLACK_BITS = 3  # a computed column, such as 1.8·C + 32, has been rounded several times


def check_row_count(rows: int, unknowns: int) -> None:
    if rows < unknowns:
        raise SingularMatrixError(
            f"too few rows: {rows} cannot determine {unknowns} coefficients. "
            "Add rows, use fewer features or a lower degree, or use ridge regression."
        )


def check_determinant(XtX: Matrix, rounding: Matrix) -> None:
    """Refuse columns that are dependent, exactly or to within the rounding of their values.

    Every combination has some length just when all the leading determinants, which are the pivots
    of the elimination, are positive.
    """
    tableau, _ = integer_multiple(minus_rounding(XtX, rounding))
    gauss_jordan(tableau, definite=True)


def minus_rounding(XtX: Matrix, rounding: Matrix) -> Matrix:
    """XᵀX with each entry made smaller by its share in `rounding`."""
    return [
        [(Ratio(1) - share) * entry if share else entry for entry, share in zip(*rows)]
        for rows in zip(XtX, rounding)
    ]


def rounding_of(X: Matrix, float_bits: int) -> Matrix:
    """ε² for each column, on the diagonal. X's floats have `float_bits` bits at most."""
    float_bits = min(float_bits, float_width(X[0]))
    precisions = [precision_of(column, float_bits) for column in transpose(X)]
    return diagonal([squared_rounding(precision) for precision in precisions])


def squared_rounding(precision: int) -> Ratio:
    """ε², where ε is how far a number of so many bits may be off, as a share of itself."""
    return Ratio(0) if precision == EXACT else Ratio(1, 4 ** (precision - SLACK_BITS))
