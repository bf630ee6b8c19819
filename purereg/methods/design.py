"""The design matrix: the columns that a method finds coefficients for.

An intercept is the coefficient of a column of ones, so `fit_intercept` puts such a column first.
Beside it, a constant column is only a multiple of the ones, and has nothing to add. It is left out
of the equations, and gets the coefficient 0.

A column counts as constant if it varies by no more than its rounding, as 0.3 and 0.1 + 0.2 do. In
the terms of `dependence`, its variance is then at most ε² of its mean square.
"""

from ..errors import SingularMatrixError, choice, singular
from ..exact import Matrix, Ratio, Vector, float_width, over_one_denominator, precision_of
from ..matrix.algebra import rounded, transpose
from ..runtime import TYPE_CHECKING, Floats, Integers, mul
from .arguments import checked_data, rows_of_positive_weight
from .dependence import WHOLE, rounding_share
from .scaling import SCALES, squared_scale

if TYPE_CHECKING:
    Means = tuple[Ratio, Ratio]  # of a column's x and x². A constant column has None instead


class Design:
    """`X` keeps the `columns` of the given X that are to be fitted, and `y` is the target.

    With an `intercept`, column 0 is the ones. Each other column has an entry in `squared_scales`.
    `precisions` has the bits that each column was rounded to.
    """

    def __init__(
        self,
        X: Matrix,
        y: Vector,
        weights: "Vector | None",
        precisions: Integers,
        intercept: bool,
        scale: "str | None",
    ) -> None:
        self.y = y
        self.weights = weights
        self.intercept = intercept
        self.scale = scale
        self.size = len(precisions)
        means: list[Means | None] = [None] * self.size
        if intercept or scale:
            for j in range(intercept, self.size):
                means[j] = column_means([row[j] for row in X], weights, precisions[j])
        self.columns, self.squared_scales = columns_and_scales(means, intercept, scale)
        self.precisions = [precisions[j] for j in self.columns]
        self.X = X
        if len(self.columns) < self.size:
            self.X = [[row[j] for j in self.columns] for row in X]

    def coefficients(self, w: list[Ratio]) -> Floats:
        """What a method returns: w rounded once, and 0 for each column that was left out."""
        fitted = dict(zip(self.columns, w))
        return [rounded(fitted[j]) if j in fitted else 0.0 for j in range(self.size)]

    def renumbered(self, error: SingularMatrixError) -> SingularMatrixError:
        """The same error, counting the columns of the caller's X, which has no ones."""
        if not self.intercept:
            return error
        multiples = dict(zip(self.columns, error.combination))
        combination = [multiples.get(j, 0) for j in range(1, max(multiples) + 1)]
        return singular(combination, "The intercept is one of those. Remove that column.")


def design_of(
    X: object, y: object, fit_intercept: object, scale: object = None, weights: object = None
) -> Design:
    """The design for a caller's arguments, once they are checked."""
    intercept = choice(fit_intercept, "fit_intercept", (True, False))
    rows, targets = checked_data(X, y)
    row_weights = None
    if weights is not None:
        rows, targets, row_weights = rows_of_positive_weight(rows, targets, weights)
    width = min(float_width(X), float_width(rows[0]))  # 53 bits, or 24 in a float32 array
    if intercept:
        rows = [[1] + list(row) for row in rows]
    precisions = [precision_of(column, width) for column in transpose(rows)]
    scaled_by = choice(scale, "scale", SCALES)
    design = Design(rows, targets, row_weights, precisions, intercept, scaled_by)
    if not design.squared_scales:
        raise SingularMatrixError("no column of X varies, so there is no slope. Add other rows.")
    return design


def columns_and_scales(
    means: "list[Means | None]", intercept: bool, scale: "str | None"
) -> tuple[Integers, list[Ratio]]:
    """The columns to fit, and s² for each but the ones. A constant column is never scaled."""
    columns = [0] if intercept else []
    squared_scales = []
    for j, pair in enumerate(means):
        if pair or not intercept:
            columns.append(j)
            squared_scales.append(squared_scale(*pair, scale) if pair and scale else Ratio(1))
    return columns, squared_scales


def column_means(column: Vector, weights: "Vector | None", precision: int) -> "Means | None":
    x, unit = over_one_denominator(column)
    w, _ = over_one_denominator(weights or [1] * len(x))
    wx = list(map(mul, w, x))
    n = sum(w)
    total = sum(wx)
    squares = sum(map(mul, wx, x))
    if is_constant(n, total, squares, (Ratio(min(x)), Ratio(max(x))), precision):
        return None
    return Ratio(total, n * unit), Ratio(squares, n * unit**2)


def is_constant(
    n: int, total: int, squares: int, ends: "tuple[Ratio, Ratio] | None", precision: int
) -> bool:
    """From Σ weight, Σ weight·x and Σ weight·x², and the least and greatest x if they are known."""
    share = rounding_share(precision)
    scatter = n * squares - total**2  # n² times the variance
    if scatter * WHOLE > share * n * squares:
        return False
    if not (ends and scatter):
        return True
    low, high = ends  # rows of tiny weight hardly show in the variance, so look at these too
    return (high - low) ** 2 * WHOLE < (high * 4) ** 2 * share
