"""When the data does not determine the coefficients: too few rows, or dependent columns.

Columns are dependent when some combination Xv of them is zero, and then det XᵀX = 0. So the check
is the textbook's: eliminate, and look at the determinant. Mostly that settles it.

But Celsius and Fahrenheit are dependent only on paper. As floats they were rounded, so det XᵀX is
not quite 0, and an exact solver would fit the rounding errors. A small determinant therefore gets a
second look. Xv has the squared length vᵀ(XᵀX)v. If each value in column j is off by a share εⱼ of
itself, then an Xv that is 0 on paper comes out with a squared length of about

    Σ εⱼ²·vⱼ²·(XᵀX)ⱼⱼ.

Taking the share εⱼ² off each (XᵀX)ⱼⱼ takes just that much away. The columns are independent if
every combination still has some length. That is so if and only if every pivot of a second
elimination is positive (Sylvester's criterion).

`shares` is a matrix with the share to take off each entry of XᵀX. Here it is diagonal. The models
also fill it in where columns have their errors in common, as the powers of one x do.
"""

from ..errors import SingularMatrixError, singular
from ..exact import SLACK_BITS, Matrix, common_divisor
from ..matrix.algebra import diagonal, gauss_jordan, integer_multiple
from ..runtime import IntegerMatrix, Integers

WHOLE = 1 << 200  # a share is kept as an integer over this


def check_row_count(rows: int, unknowns: int) -> None:
    if rows < unknowns:
        raise SingularMatrixError(
            f"too few rows: {rows} cannot determine {unknowns} coefficients. "
            "Add rows, fit fewer terms, or use ridge regression."
        )


def checked_gauss_jordan(tableau: IntegerMatrix, shares: IntegerMatrix) -> int:
    """`gauss_jordan` on [XᵀX | B]. Columns that are dependent, even nearly, are refused."""
    XtX = [row[: len(tableau)] for row in tableau]
    try:
        determinant = gauss_jordan(tableau, definite=True)
    except SingularMatrixError:
        gauss_jordan(minus_rounding(XtX, shares), definite=True)  # it may blame an earlier column
        raise
    if determinant <= small_determinant(XtX, shares):
        try:
            gauss_jordan(minus_rounding(XtX, shares), definite=True)
        except SingularMatrixError as error:
            cause = "A column with any float counts as rounded. Drop it, or give times as ints."
            raise singular(error.combination, cause)  # noqa: B904  (boards warn of `from`)
    return determinant


def check_determinant(XtX: Matrix, shares: IntegerMatrix) -> None:
    """The check alone, with nothing to solve for."""
    checked_gauss_jordan(integer_multiple(XtX)[0], shares)


def small_determinant(XtX: IntegerMatrix, shares: IntegerMatrix) -> int:
    """A determinant above this needs no second look.

    Scale XᵀX to a diagonal of ones, which divides its determinant by the product of the diagonal.
    The eigenvalues then have a mean of 1, so all but the least multiply to less than e < 3. So the
    least is above a third of the scaled determinant. Taking the shares off lowers it by no more
    than their greatest sum in a row.
    """
    bound = 3 * max(map(sum, shares))
    for j, row in enumerate(XtX):
        bound *= row[j]
    return bound // WHOLE


def minus_rounding(XtX: IntegerMatrix, shares: IntegerMatrix) -> IntegerMatrix:
    """Each entry times 1 − its share, and all times one number that keeps them integers."""
    unit = common_divisor(shares + [[WHOLE]])
    return [
        [entry * ((WHOLE - share) // unit) for entry, share in zip(*rows)]
        for rows in zip(XtX, shares)
    ]


def rounding_shares(precisions: Integers) -> IntegerMatrix:
    """The `shares` of columns whose values were rounded to so many bits."""
    return diagonal([rounding_share(bits) for bits in precisions])


def rounding_share(precision: int) -> int:
    """ε², where ε = 2^−(precision − SLACK_BITS). Numbers never rounded, such as ints, get 0."""
    return WHOLE >> (2 * (precision - SLACK_BITS))
