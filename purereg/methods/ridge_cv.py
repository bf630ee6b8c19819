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
from ..exact import Matrix, Number, Ratio, over_one_denominator
from ..matrix.algebra import cross_products, dot, exact_vector_product, rounded, transpose
from ..runtime import TYPE_CHECKING, Floats, Integers, collect_garbage, sub
from .cross_validation import best_penalty, checked_penalties, mean_error, splits_of
from .dependence import check_determinant, rounding_shares
from .design import Design, columns_and_scales, design_of, is_constant
from .irrational import leading_bits
from .ridge import book_penalties, exact_ridge, ridge_penalties, solve_ridge

if TYPE_CHECKING:
    from .design import Means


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
    ones: list[Number] = [] if design.intercept else [1]
    Z = [ones + list(row) + [target] for row, target in zip(design.X, design.y)]
    all_sums = cross_products(transpose(Z))
    errors = []  # a row for each split, and a column for each α
    for train, test in splits_of(splits, len(Z)):
        test_sums = cross_products(transpose([Z[i] for i in test]))
        if sorted(train + test) == list(range(len(Z))):
            train_sums = [list(map(sub, *rows)) for rows in zip(all_sums, test_sums)]
        else:
            train_sums = cross_products(transpose([Z[i] for i in train]))
        errors.append(split_errors(design, train_sums, test_sums, grid))
    alpha = best_penalty(grid, [mean_error(column) for column in transpose(errors)])
    return rounded(alpha), design.coefficients(exact_ridge(design, alpha))


def split_errors(
    design: Design, train: list[list[Ratio]], test: list[list[Ratio]], grid: list[Ratio]
) -> list[Ratio]:
    """Each penalty's mean squared test error, from the two tables of sums."""
    first = 0 if design.intercept else 1  # where the design's columns begin in Z
    means = [means_from_sums(train, j, bits) for j, bits in enumerate(design.precisions, first)]
    columns, squared_scales = columns_and_scales(means, design.intercept, design.scale)
    in_Z = [first + j for j in columns]
    XtX = [[train[i][j] for j in in_Z] for i in in_Z]
    Xty = [train[i][-1] for i in in_Z]
    test_ZtZ = [[test[i][j] for j in in_Z + [-1]] for i in in_Z + [-1]]
    errors = []
    for alpha in grid:
        collect_garbage()
        if alpha == 0:
            check_determined(XtX, [design.precisions[j] for j in columns])
        w = solve_ridge(XtX, Xty, ridge_penalties(alpha, squared_scales, design.intercept))
        error = rss_from_sums(test_ZtZ, w) / test[0][0]
        errors.append(leading_bits(error, 100))  # the rest would only fill memory
    return errors


def check_determined(XtX: Matrix, precisions: Integers) -> None:
    try:
        check_determinant(XtX, rounding_shares(precisions))
    except SingularMatrixError:
        message = "a split's columns are dependent, so it needs a penalty. Leave 0 out of alphas."
        raise SingularMatrixError(message) from None


def means_from_sums(ZtZ: Matrix, j: int, precision: int) -> "Means | None":
    (n, total, squares), _ = over_one_denominator([ZtZ[0][0], ZtZ[0][j], ZtZ[j][j]])
    if is_constant(n, total, squares, None, precision):
        return None
    return Ratio(total, n), Ratio(squares, n)


def rss_from_sums(ZtZ: Matrix, w: list[Ratio]) -> Ratio:
    v = w + [Ratio(-1)]
    return dot(v, exact_vector_product(ZtZ, v))
