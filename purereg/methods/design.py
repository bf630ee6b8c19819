"""The design matrix: the columns that a method finds coefficients for.

An intercept is the coefficient of a column of ones, so `fit_intercept` puts such a column first.
Beside it, a constant column is only a multiple of the ones, and has nothing to add. It is left out
of the equations, and gets the coefficient 0.

A column counts as constant if it varies by no more than its rounding, as 0.3 and 0.1 + 0.2 do. In
the terms of `dependence`, its variance is then at most ε² of its mean square.
"""

from ..errors import SingularMatrixError, choice
from ..exact import Matrix, Ratio, Vector, float_width, over_one_denominator, precision_of
from ..matrix.algebra import rounded, transpose
from ..runtime import Floats, Integers, mul
from .arguments import checked_data, rows_of_positive_weight
from .dependence import WHOLE, rounding_share
from .scaling import SCALES, squared_scale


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
        self.columns = [0] if intercept else []
        self.squared_scales: list[Ratio] = []
        for j in range(len(self.columns), self.size):
            means = None
            if intercept or scale:
                means = means_if_it_varies([row[j] for row in X], weights, precisions[j])
            if means or not intercept:
                self.columns.append(j)
                square = squared_scale(*means, scale) if means and scale else Ratio(1)
                self.squared_scales.append(square)
        self.precisions = [precisions[j] for j in self.columns]
        self.X = X
        if len(self.columns) < self.size:
            self.X = [[row[j] for j in self.columns] for row in X]

    def with_zeros(self, w: list[Ratio]) -> list[Ratio]:
        """These coefficients in their places, and 0 for each column that was left out."""
        fitted = dict(zip(self.columns, w))
        return [fitted.get(j, Ratio(0)) for j in range(self.size)]

    def coefficients(self, w: list[Ratio]) -> Floats:
        """What a method returns: the same, each rounded once."""
        return [rounded(value) for value in self.with_zeros(w)]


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


def means_if_it_varies(
    column: Vector, weights: "Vector | None", precision: int
) -> "tuple[Ratio, Ratio] | None":
    """The weighted means of x and of x², or None for a constant column."""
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
