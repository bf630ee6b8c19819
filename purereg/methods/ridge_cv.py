"""Ridge with its penalty chosen by cross-validation.

For each split, fit every α to the training rows, and measure its error on the test rows. The α with
the least mean error wins, and is then fitted to all the rows. A split takes its scales from its own
training rows, so that the test rows have no say in the fit.

Neither XᵀX nor Xᵀy depends on α. And the test rows' RSS needs only their sums: with Z = [X | y] and
v = (w, −1), the residuals are −Zv, so

    RSS = vᵀ(ZᵀZ)v.

So each split's rows are summed once, however many penalties there are.
"""

from ..exact import Matrix, Ratio
from ..matrix.algebra import cross_products, dot, exact_vector_product, rounded, transpose
from ..runtime import Floats, Integers, collect_garbage
from .cross_validation import best_penalty, checked_penalties, mean_error, splits_of
from .design import Design, design_of
from .irrational import leading_bits
from .least_squares import exact_least_squares, normal_equations
from .ridge import book_penalties, exact_ridge, ridge_penalties, solve_ridge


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
    errors = []  # a row for each split, and a column for each α
    for train, test in splits_of(splits, len(design.y)):
        errors.append(split_errors(design, train, test, grid))
    alpha = best_penalty(grid, [mean_error(column) for column in transpose(errors)])
    return rounded(alpha), design.coefficients(exact_ridge(design, alpha))


def split_errors(design: Design, train: Integers, test: Integers, grid: list[Ratio]) -> list[Ratio]:
    """Each penalty's mean squared error on the test rows."""
    X = design.X
    y = design.y
    X_train = [X[i] for i in train]
    y_train = [y[i] for i in train]
    part = Design(X_train, y_train, None, design.precisions, design.intercept, design.scale)
    XtX, Xty = normal_equations(part.X, part.y)
    test_ZtZ = cross_products(transpose([list(X[i]) + [y[i]] for i in test]))
    errors = []
    for alpha in grid:
        collect_garbage()
        if alpha == 0:
            w = exact_least_squares(part)
        else:
            w = solve_ridge(XtX, Xty, ridge_penalties(alpha, part.squared_scales, part.intercept))
        error = rss_from_sums(test_ZtZ, part.with_zeros(w)) / len(test)
        errors.append(leading_bits(error, 100))  # the rest would only fill memory
    return errors


def rss_from_sums(ZtZ: Matrix, w: list[Ratio]) -> Ratio:
    v = w + [Ratio(-1)]
    return dot(v, exact_vector_product(ZtZ, v))
