"""Least squares: the coefficients w that minimise the residual sum of squares, ‖y − Xw‖².

At the best w, the residuals r = y − Xw are at right angles to every column of X. Otherwise a move
along that column would shorten them. That condition, Xᵀr = 0, gives the normal equations

    XᵀX·w = Xᵀy,

which have one solution unless det XᵀX = 0. To weigh the rows, put their weights on the diagonal of
a matrix W. The equations become XᵀWX·w = XᵀWy.
"""

from ..errors import SingularMatrixError
from ..exact import Matrix, Ratio, Vector
from ..matrix.algebra import cross_products, exact_vector_product, integer_multiple, transpose
from ..runtime import Floats, IntegerMatrix
from .dependence import check_row_count, checked_gauss_jordan, rounding_shares
from .design import Design


def least_squares(
    X: object, y: object, weights: object = None, fit_intercept: bool = False
) -> Floats:
    """The floats nearest to the exact solution of the normal equations. Any intercept is first.

    >>> least_squares([[1], [2], [3]], [2, 3, 5], fit_intercept=True)
    [0.3333333333333333, 1.5]
    """
    design = Design(X, y, fit_intercept, weights=weights)
    return design.coefficients(exact_least_squares(design))


def exact_least_squares(design: Design) -> list[Ratio]:
    check_row_count(len(design.y), len(design.columns))
    XtX, Xty = normal_equations(design.X, design.y, design.weights)
    try:
        return solve_least_squares(XtX, Xty, rounding_shares(design.precisions))
    except SingularMatrixError as error:
        raise design.renumbered(error) from None


def normal_equations(
    X: Matrix, y: Vector, weights: "Vector | None" = None
) -> tuple[list[list[Ratio]], list[Ratio]]:
    """XᵀWX and XᵀWy. They are parts of ZᵀWZ, where Z is X with y as a last column."""
    ZtWZ = cross_products(transpose(X) + [y], weights)
    XtWX = [row[:-1] for row in ZtWZ[:-1]]
    XtWy = ZtWZ[-1][:-1]
    return XtWX, XtWy


def solve_least_squares(XtX: Matrix, Xty: Vector, shares: IntegerMatrix) -> list[Ratio]:
    """Reduce [XᵀX | Xᵀy] to det·[I | w]. The `shares` allow for rounding: see `dependence`."""
    tableau, _ = integer_multiple([list(row) + [b] for row, b in zip(XtX, Xty)])
    determinant = checked_gauss_jordan(tableau, shares)
    return [Ratio(row[-1], determinant) for row in tableau]


def residual_sum_of_squares(
    X: Matrix, y: Vector, w: Vector, weights: "Vector | None" = None
) -> Ratio:
    """rᵀWr, where r = y − Xw."""
    Xw = exact_vector_product(X, w)
    r = [Ratio.of(actual) - fitted for actual, fitted in zip(y, Xw)]
    return cross_products([r], weights)[0][0]
