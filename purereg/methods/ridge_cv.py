"""Ridge with its penalty chosen by cross-validation.

For each split, fit every α to the training rows, and measure its error on the test rows. The α with
the least mean error wins, and is then fitted to all the rows. A split takes its scales from its own
training rows, so that the test rows have no say in the fit.

A split's rows are summed once, however many penalties there are. With Z = [1 | X | y], the table of
sums ZᵀZ holds XᵀX, Xᵀy and each column's mean, and none of those depends on α. If the training rows
are all but the test rows, their table is just the whole table less the test's. And the test rows'
RSS needs only their table: with v = (w, −1), the residuals are −Zv, so

    RSS = vᵀ(ZᵀZ)v.
"""

from ..errors import SingularMatrixError
from ..exact import Matrix, Number, Ratio
from ..matrix.algebra import (
    cross_products,
    dot,
    exact_vector_product,
    integer_multiple,
    rounded,
    transpose,
)
from ..runtime import TYPE_CHECKING, Floats, IntegerMatrix, Integers
from .cross_validation import best_penalty, checked_penalties, mean_error, splits_of
from .dependence import check_determinant, rounding_shares
from .design import Design, columns_and_scales, design_of, is_constant
from .irrational import leading_bits
from .ridge import book_penalties, exact_ridge, ridge_penalties, solve_ridge

if TYPE_CHECKING:
    from collections.abc import Iterable

    from .design import Means

    Table = tuple[IntegerMatrix, int]


def ridge_cv(
    X: object,
    y: object,
    alphas: object = None,
    splits: object = 10,
    fit_intercept: bool = False,
    scale: "str | None" = None,
) -> tuple[float, Floats]:
    """The best of the `alphas`, and its coefficients. By default they are e⁻¹⁰, e⁻⁹, … e¹⁹.

    >>> ridge_cv([[1], [2], [3], [4]], [3, 2, 5, 4], [1, 4, 16], splits=4, fit_intercept=True)
    (4.0, [2.6666666666666665, 0.3333333333333333])
    """
    if alphas is None:
        alphas = [rounded(alpha) for alpha in book_penalties()]
    grid = checked_penalties(alphas)
    design = design_of(X, y, fit_intercept, scale)
    alpha = best_penalty(grid, mean_errors(design, splits, grid))
    return rounded(alpha), design.coefficients(exact_ridge(design, alpha))


def mean_errors(design: Design, splits: object, grid: list[Ratio]) -> list[Ratio]:
    """For each penalty, the mean of its errors on the splits."""
    count = len(design.y)
    all_sums = sums_of(design, range(count))
    errors = []  # a row for each split, and a column for each α
    for train, test in splits_of(splits, count):
        test_sums = sums_of(design, test)
        if sorted(train + test) == list(range(count)):
            train_sums = sums_without(all_sums, test_sums)
        else:
            train_sums = sums_of(design, train)
        errors.append(split_errors(design, train_sums, test_sums, grid))
    return [mean_error(column) for column in transpose(errors)]


def sums_of(design: Design, rows: "Iterable[int]") -> "Table":
    """ZᵀZ of these rows, as integers and their denominator."""
    ones: list[Number] = [] if design.intercept else [1]
    Zt = transpose([ones + list(design.X[i]) + [design.y[i]] for i in rows])
    return integer_multiple(cross_products(Zt))


def sums_without(all_rows: "Table", some_rows: "Table") -> "Table":
    A, denominator = all_rows
    B, b_denominator = some_rows
    factor = denominator // b_denominator
    return [[a - factor * b for a, b in zip(*rows)] for rows in zip(A, B)], denominator


def split_errors(
    design: Design, train_sums: "Table", test_sums: "Table", grid: list[Ratio]
) -> list[Ratio]:
    """Each penalty's mean squared test error."""
    train, denominator = train_sums
    test, _ = test_sums  # its denominator cancels in the mean
    first = 0 if design.intercept else 1  # where the design's columns begin in Z
    means = [means_from_sums(train, j, bits) for j, bits in enumerate(design.precisions, first)]
    columns, squared_scales = columns_and_scales(means, design.intercept, design.scale)
    in_Z = [first + j for j in columns]
    XtX = [[train[i][j] for j in in_Z] for i in in_Z]
    Xty = [train[i][-1] for i in in_Z]
    test_ZtZ = [[test[i][j] for j in in_Z + [-1]] for i in in_Z + [-1]]

    def test_error(alpha: Ratio) -> Ratio:
        if alpha == 0:
            check_determined(XtX, [design.precisions[j] for j in columns])
        penalties = ridge_penalties(alpha, squared_scales, design.intercept)
        penalties = [(penalty * denominator).reduced() for penalty in penalties]
        error = rss_from_sums(test_ZtZ, solve_ridge(XtX, Xty, penalties)) / test[0][0]
        return leading_bits(error, 100)  # the rest would only fill memory

    return [test_error(alpha) for alpha in grid]


def check_determined(XtX: Matrix, precisions: Integers) -> None:
    try:
        check_determinant(XtX, rounding_shares(precisions))
    except SingularMatrixError:
        message = "a split's columns are dependent, so it needs a penalty. Leave 0 out of alphas."
        raise SingularMatrixError(message) from None


def means_from_sums(ZtZ: IntegerMatrix, j: int, precision: int) -> "Means | None":
    n = ZtZ[0][0]
    total = ZtZ[0][j]
    squares = ZtZ[j][j]
    if is_constant(n, total, squares, None, precision):
        return None
    return Ratio(total, n), Ratio(squares, n)


def rss_from_sums(ZtZ: Matrix, w: list[Ratio]) -> Ratio:
    v = w + [Ratio(-1)]
    return dot(v, exact_vector_product(ZtZ, v))
