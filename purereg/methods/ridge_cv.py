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

from ..errors import SingularMatrixError, choice
from ..exact import EXACT, Matrix, Ratio, Vector, over_one_denominator
from ..matrix.algebra import (
    cross_products,
    dot,
    exact_vector_product,
    integer_multiple,
    rounded,
    symmetric,
    transpose,
)
from ..runtime import TYPE_CHECKING, Floats, IntegerMatrix, Integers
from .arguments import checked_data, precisions_of
from .cross_validation import best_penalty, checked_penalties, plus_error, splits_of
from .dependence import check_determinant, rounding_shares
from .design import NOTHING_VARIES, columns_and_scales, is_constant
from .ridge import book_penalties, ridge_penalties, solve_ridge
from .scaling import SCALES

if TYPE_CHECKING:
    from collections.abc import Iterable

    from .design import Means

    Table = tuple[IntegerMatrix, int]  # ZᵀZ's lower triangle as integers, and their denominator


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
    intercept = choice(fit_intercept, "fit_intercept", (True, False))
    scale = choice(scale, "scale", SCALES)
    rows, y = checked_data(X, y)
    precisions = precisions_of(rows, X)
    every_row = list(range(len(rows)))
    all_sums = sums_of(rows, y, every_row)

    totals = [Ratio(0)] * len(grid)  # of each α's errors
    for train, test in splits_of(splits, len(rows)):
        test_sums = sums_of(rows, y, test)
        if sorted(train + test) == every_row:
            fit = RidgeOnSums(sums_without(all_sums, test_sums), [], precisions, intercept, scale)
        else:
            seen = [rows[i] for i in train]
            fit = RidgeOnSums(sums_of(rows, y, train), seen, precisions, intercept, scale)
        for i, alpha in enumerate(grid):
            totals[i] = plus_error(totals[i], mean_squared_error(test_sums, fit.solve(alpha)))

    best = best_penalty(grid, totals)
    fit = RidgeOnSums(all_sums, rows, precisions, intercept, scale)
    if not fit.squared_scales:
        raise SingularMatrixError(NOTHING_VARIES)
    w = fit.solve(best)
    return rounded(best), [rounded(value) for value in (w if intercept else w[1:])]


class RidgeOnSums:
    """Ridge on the rows behind a table of sums, for any α. It fits these `columns` of Z.

    X has those rows, to help tell which columns are constant. For a subtraction it is empty.
    """

    def __init__(
        self, sums: "Table", X: Matrix, precisions: Integers, intercept: bool, scale: "str | None"
    ) -> None:
        triangle, self.denominator = sums
        ZtZ = symmetric(triangle)
        self.precisions = [EXACT] + precisions
        self.intercept = intercept
        first = 0 if intercept else 1
        means = [means_of(ZtZ, X, j, self.precisions[j]) for j in range(first, len(ZtZ) - 1)]
        columns, self.squared_scales = columns_and_scales(means, intercept, scale)
        self.columns = [first + j for j in columns]
        self.XtX = [[ZtZ[i][j] for j in self.columns] for i in self.columns]
        self.Xty = [ZtZ[i][-1] for i in self.columns]

    def solve(self, alpha: Ratio) -> list[Ratio]:
        """The coefficients of the ones and of X, with 0 for each column that is not fitted."""
        if alpha == 0:
            check_determined(self.XtX, [self.precisions[j] for j in self.columns])
        penalties = ridge_penalties(alpha, self.squared_scales, self.intercept)
        # The sums are kept times their denominator, so the penalties must be too.
        penalties = [(Ratio(self.denominator) * penalty).reduced() for penalty in penalties]
        w = [Ratio(0)] * len(self.precisions)
        for j, value in zip(self.columns, solve_ridge(self.XtX, self.Xty, penalties)):
            w[j] = value
        return w


def means_of(ZtZ: IntegerMatrix, X: Matrix, j: int, precision: int) -> "Means | None":
    """Those of column j of Z, which is column j − 1 of X."""
    n = ZtZ[0][0]
    x, _ = over_one_denominator([row[j - 1] for row in X])
    ends = (Ratio(min(x)), Ratio(max(x))) if x else None
    if is_constant(n, ZtZ[0][j], ZtZ[j][j], ends, precision):
        return None
    return Ratio(ZtZ[0][j], n), Ratio(ZtZ[j][j], n)


def sums_of(X: Matrix, y: Vector, rows: "Iterable[int]") -> "Table":
    Zt = transpose([[1] + list(X[i]) + [y[i]] for i in rows])
    ZtZ, denominator = integer_multiple(cross_products(Zt))
    return [row[: i + 1] for i, row in enumerate(ZtZ)], denominator


def sums_without(all_rows: "Table", some_rows: "Table") -> "Table":
    A, denominator = all_rows
    B, b_denominator = some_rows
    factor = denominator // b_denominator
    return [[a - factor * b for a, b in zip(*rows)] for rows in zip(A, B)], denominator


def check_determined(XtX: Matrix, precisions: Integers) -> None:
    try:
        check_determinant(XtX, rounding_shares(precisions))
    except SingularMatrixError:
        message = "a split's columns are dependent, so it needs a penalty. Leave 0 out of alphas."
        raise SingularMatrixError(message) from None


def mean_squared_error(sums: "Table", w: list[Ratio]) -> Ratio:
    triangle, _ = sums  # the denominator cancels
    return rss_from_sums(symmetric(triangle), w) / triangle[0][0]


def rss_from_sums(ZtZ: Matrix, w: list[Ratio]) -> Ratio:
    v = w + [Ratio(-1)]
    return dot(v, exact_vector_product(ZtZ, v))
