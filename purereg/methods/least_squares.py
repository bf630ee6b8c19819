"""Least squares: the coefficients w that minimise the residual sum of squares, ‖y − Xw‖².

At the best w, the residuals r = y − Xw are at right angles to every column of X. Otherwise a move
along that column would shorten them. That condition, Xᵀr = 0, gives the normal equations

    XᵀX·w = Xᵀy,

which have one solution unless det XᵀX = 0. To weigh the rows, put their weights on the diagonal of
a matrix W. The equations become XᵀWX·w = XᵀWy.
"""

from ..exact import Matrix, Ratio, Vector, float_width, times
from ..matrix.algebra import (
    dot,
    exact_product,
    exact_solution,
    exact_vector_product,
    rounded,
    transpose,
)
from ..runtime import Floats
from .arguments import checked_data, rows_of_positive_weight
from .dependence import check_determinant, check_row_count, rounding_of


def least_squares(X: object, y: object, weights: object = None) -> Floats:
    """The floats nearest to the exact solution of the normal equations.

    >>> least_squares([[1, 1], [1, 2], [1, 3]], [2, 3, 5])
    [0.3333333333333333, 1.5]
    """
    float_bits = float_width(X)  # 53, or 24 for a float32 array: ask before X becomes a list
    X, y = checked_data(X, y)
    if weights is not None:
        X, y, weights = rows_of_positive_weight(X, y, weights)
    check_row_count(len(X), len(X[0]))
    rounding = rounding_of(X, float_bits)  # only for telling whether the columns are dependent

    XtX, Xty = normal_equations(X, y, weights)
    w = solve_least_squares(XtX, Xty, rounding)
    return [rounded(value) for value in w]


def normal_equations(
    X: Matrix, y: Vector, weights: "Vector | None" = None
) -> tuple[list[list[Ratio]], list[Ratio]]:
    """XᵀWX and XᵀWy."""
    XtW = times_diagonal(transpose(X), weights)
    return exact_product(XtW, X), exact_vector_product(XtW, y)


def solve_least_squares(XtX: Matrix, Xty: Vector, rounding: Matrix) -> list[Ratio]:
    """The w with XᵀX·w = Xᵀy. See `dependence` for the check, and for what `rounding` is."""
    check_determinant(XtX, rounding)
    return exact_solution(XtX, Xty)


def residual_sum_of_squares(
    X: Matrix, y: Vector, w: Vector, weights: "Vector | None" = None
) -> Ratio:
    """rᵀWr, where r = y − Xw."""
    Xw = exact_vector_product(X, w)
    r = [Ratio.of(actual) - fitted for actual, fitted in zip(y, Xw)]
    rtW = times_diagonal([r], weights)[0]
    return dot(rtW, r)


def times_diagonal(A: Matrix, weights: "Vector | None") -> Matrix:
    """AW, where W has the weights on its diagonal. No weights means W = I."""
    if not weights:
        return A
    return [list(map(times, row, weights)) for row in A]
