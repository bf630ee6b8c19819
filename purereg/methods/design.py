"""The design matrix: the columns that a method finds coefficients for.

An intercept is the coefficient of a column of ones, so `fit_intercept` puts such a column first.
Beside it, a constant column is only a multiple of the ones, and has nothing to add. It is left out
of the equations, and gets the coefficient 0.

A column counts as constant if it varies by no more than its rounding, as 0.3 and 0.1 + 0.2 do. In
the terms of `dependence`, its variance is then at most ε² of its mean square. One odd row among
many, or one of tiny weight, hardly shows in a variance. So where the least and the greatest value
are known, they must also differ by less than the share 4ε of the greatest.
"""

from ..errors import SingularMatrixError, choice, singular
from ..exact import EXACT, Ratio, Vector, over_one_denominator
from ..matrix.algebra import rounded
from ..runtime import TYPE_CHECKING, Floats, Integers, mul
from .arguments import checked_data, precisions_of, rows_of_positive_weight
from .dependence import WHOLE, rounding_share
from .scaling import SCALES, squared_scale

if TYPE_CHECKING:
    Means = tuple[Ratio, Ratio]  # of a column's x and x². A constant column has None instead

NOTHING_VARIES = "no column of X varies beyond its rounding. Add other rows."


class Design:
    """A caller's arguments, checked. `X` keeps the `columns` that are to be fitted.

    With an `intercept`, column 0 is the ones. Each other column has an entry in `squared_scales`.
    `precisions` has the bits that each column was rounded to.
    """

    def __init__(
        self, X: object, y: object, intercept: object, scale: object = None, weights: object = None
    ) -> None:
        self.intercept = choice(intercept, "fit_intercept", (True, False))
        scale = choice(scale, "scale", SCALES)
        rows, self.y = checked_data(X, y)
        self.weights = None
        if weights is not None:
            rows, self.y, self.weights = rows_of_positive_weight(rows, self.y, weights)
        precisions = precisions_of(rows, X)
        if intercept:
            rows = [[1] + list(row) for row in rows]
            precisions = [EXACT] + precisions
        self.size = len(precisions)

        means: list[Means | None] = [None] * self.size
        if intercept or scale:
            for j in range(self.intercept, self.size):
                means[j] = column_means([row[j] for row in rows], self.weights, precisions[j])
        self.columns, self.squared_scales = columns_and_scales(means, self.intercept, scale)
        if not self.squared_scales:
            raise SingularMatrixError(NOTHING_VARIES)
        self.precisions = [precisions[j] for j in self.columns]
        self.X = rows
        if len(self.columns) < self.size:
            self.X = [[row[j] for j in self.columns] for row in rows]

    def coefficients(self, w: list[Ratio]) -> Floats:
        """What a method returns: w rounded once, and 0 for each column that was left out."""
        fitted = dict(zip(self.columns, w))
        return [rounded(fitted[j]) if j in fitted else 0.0 for j in range(self.size)]

    def renumbered(self, error: SingularMatrixError) -> SingularMatrixError:
        """The same error, counting the columns of the caller's X, which has no ones.

        Without the ones, its `combination` adds up to a constant, which need not be 0.
        """
        if not self.intercept:
            return error
        multiples = dict(zip(self.columns, error.combination))
        combination = [multiples.get(j, 0) for j in range(1, max(multiples) + 1)]
        return singular(combination, "The intercept is one of those. Remove that column.")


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
