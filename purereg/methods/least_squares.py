"""Least squares: the coefficients w that minimise the residual sum of squares, ‖y − Xw‖².

At the best w, the residuals r = y − Xw are at right angles to every column of X. Otherwise a move
along that column would shorten them. That condition, Xᵀr = 0, gives the normal equations

    XᵀX·w = Xᵀy,

which have one solution unless det XᵀX = 0. To weigh the rows, put their weights on the diagonal of
a matrix W. The equations become XᵀWX·w = XᵀWy.
"""

from ..errors import DataError, SingularMatrixError, positive
from ..exact import EXACT, Ratio, float_width, precision_of, times
from ..matrix import (
    diagonal,
    dot,
    gauss_jordan,
    multiply,
    rounded,
    solve,
    transpose,
    whole_multiple,
)
from ..runtime import Any, Floats, Matrix, Vector
from .arguments import checked_data, checked_vector

SLACK_BITS = 3  # a computed column, such as 1.8·C + 32, has been rounded several times


def least_squares(X: Any, y: Any, weights: Any = None) -> Floats:
    """The floats nearest to the exact solution of the normal equations.

    >>> least_squares([[1, 1], [1, 2], [1, 3]], [2, 3, 5])
    [0.3333333333333333, 1.5]
    """
    width = float_width(X)
    X, y = checked_data(X, y)
    if weights is not None:
        X, y, weights = _rows_that_count(X, y, checked_vector(weights, "weights", len(X), "row"))
    check_row_count(len(X), len(X[0]))
    XtX, Xty = normal_equations(X, y, weights)
    return [rounded(w) for w in solve_least_squares(XtX, Xty, rounding_of(X, width))]


def normal_equations(X: Matrix, y: Vector, weights: Any = None) -> tuple[Matrix, Vector]:
    """XᵀWX and XᵀWy."""
    XtW = weigh_columns(transpose(X), weights)
    return multiply(XtW, X, exact=True), multiply(XtW, y, exact=True)


def solve_least_squares(XtX: Matrix, Xty: Vector, rounding: Matrix) -> list[Ratio]:
    check_determinant(XtX, rounding)
    return solve(XtX, Xty, exact=True)


def check_determinant(XtX: Matrix, rounding: Matrix) -> None:
    """Refuse columns that are dependent, exactly or to within the rounding of their values.

    Celsius and Fahrenheit are collinear on paper but not in binary, so det XᵀX is not quite 0.
    A combination Xv of the columns has the squared length vᵀ(XᵀX)v, and rounding column j by a
    share ε adds about ε²·vⱼ²·(XᵀX)ⱼⱼ to that. Take this much away from XᵀX. Every combination
    still has some length just when all the leading determinants, the pivots, stay positive.
    """
    gauss_jordan(whole_multiple(less_rounding(XtX, rounding))[0], definite=True)


def less_rounding(XtX: Matrix, rounding: Matrix) -> Matrix:
    """XᵀX with each entry made smaller by its share in `rounding`."""
    return [
        [(Ratio(1) - share) * entry if share else entry for entry, share in zip(*rows)]
        for rows in zip(XtX, rounding)
    ]


def rounding_of(X: Matrix, width: int) -> Matrix:
    """ε² for each column, on the diagonal. `width` is the most bits that X's floats can have."""
    width = min(width, float_width(X[0]))
    return diagonal([squared_rounding(precision_of(column, width)) for column in transpose(X)])


def squared_rounding(precision: int) -> Ratio:
    """ε², where ε is how far a number of so many bits may be off, as a share of itself."""
    return Ratio(0) if precision == EXACT else Ratio(1, 4 ** (precision - SLACK_BITS))


def residual_sum_of_squares(X: Matrix, y: Vector, w: Vector, weights: Any = None) -> Ratio:
    """rᵀWr, where r = y − Xw."""
    r = [Ratio.of(actual) - fitted for actual, fitted in zip(y, multiply(X, w, exact=True))]
    return dot(weigh_columns([r], weights)[0], r)


def weigh_columns(A: Matrix, weights: Any) -> Matrix:
    """AW, without the many zeros of W. No weights means W = I."""
    return [list(map(times, row, weights)) for row in A] if weights else A


def check_row_count(rows: int, unknowns: int) -> None:
    if rows < unknowns:
        raise SingularMatrixError(
            f"too few rows: {rows} cannot determine {unknowns} coefficients. "
            "Add rows, use fewer features or a lower degree, or use ridge regression."
        )


def _rows_that_count(X: Matrix, y: Vector, weights: Vector) -> tuple[Matrix, Vector, Vector]:
    rows = [i for i, weight in enumerate(weights) if positive(weight, "a weight", or_zero=True)]
    if not rows:
        raise DataError("the weights are all zero. Give some rows a weight above 0.")
    return [X[i] for i in rows], [y[i] for i in rows], [weights[i] for i in rows]
