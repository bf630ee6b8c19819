"""When the data does not determine the coefficients: too few rows, or dependent columns.

Columns are dependent when some combination Xv of them is zero, and then det XᵀX = 0. But Celsius
and Fahrenheit are dependent only on paper. As floats they were rounded, so det XᵀX is not quite 0,
and an exact solver would fit the rounding errors.

So allow for rounding. Xv has the squared length vᵀ(XᵀX)v. Say that each value in column j is off by
a relative error of εⱼ. Then an Xv that is 0 on paper comes out with a squared length of about

    Σ εⱼ²·vⱼ²·(XᵀX)ⱼⱼ.

Multiplying each (XᵀX)ⱼⱼ by 1 − εⱼ² takes just that much away. The columns are independent if every
combination still has some length, that is, if the matrix is still positive definite.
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

    A symmetric matrix is positive definite if and only if the determinants of its top left 1 by 1,
    2 by 2, … corners are all positive (Sylvester's criterion). They are `gauss_jordan`'s pivots.
    """
    tableau, _ = integer_multiple(minus_rounding(XtX, rounding))
    gauss_jordan(tableau, definite=True)  # raises SingularMatrixError at a pivot of 0 or less


def is_far_from_dependent(determinant: int, diagonal_product: int, bits: int) -> bool:
    """Whether XᵀX is sure to pass the check, if no row's shares of rounding add up to over 2^−bits.

    Scale XᵀX to a diagonal of ones, which divides its determinant by the product of the diagonal.
    The check passes if the least eigenvalue is then above 2^−bits. The eigenvalues have a mean of
    1, so by the AM-GM inequality all but the least multiply to less than e < 3. All of them
    multiply to the scaled determinant, so the least is above a third of that.
    """
    return determinant > (3 * diagonal_product) >> bits


def minus_rounding(XtX: Matrix, rounding: Matrix) -> Matrix:
    """XᵀX less the share of each entry that rounding could account for.

    `rounding` holds those shares. It is diagonal unless columns have their errors in common, as the
    powers of one x do.
    """
    return [
        [(Ratio(1) - share) * entry if share else entry for entry, share in zip(*rows)]
        for rows in zip(XtX, rounding)
    ]


def rounding_of(X: Matrix, float_bits: int) -> Matrix:
    """ε² for each column, on the diagonal. X's floats have `float_bits` bits at most."""
    float_bits = min(float_bits, float_width(X[0]))  # X may be a list of narrower arrays
    precisions = [precision_of(column, float_bits) for column in transpose(X)]
    return diagonal([squared_rounding(precision) for precision in precisions])


def squared_rounding(precision: int) -> Ratio:
    """ε², where ε = 2^−(precision − SLACK_BITS) is the relative error of a number of so many bits.

    Numbers that were never rounded, such as ints, have the precision EXACT and no error.
    """
    return Ratio(0) if precision == EXACT else Ratio(1, 4 ** (precision - SLACK_BITS))
