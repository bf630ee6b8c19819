"""Measures of fit. Each is computed exactly and rounded once, so no offset or scale upsets it."""

from ...errors import DataError
from ...exact import Ratio, Vector
from ...matrix.algebra import dot
from ...methods.irrational import sqrt
from ...runtime import FLOAT_BITS
from ..data.columns import NumberColumn
from ..data.dataset import Dataset
from ..data.read import read_vector, read_weights
from ..data.schema import Schema
from .base import Sums
from .rows import sum_rows

PREDICTED = [0, 1]  # the coefficients that pick the predictions from the columns (1, predicted)


def rss(actual: object, predicted: object, sample_weight: object = None) -> float:
    """The residual sum of squares, Σ w·(actual − predicted)².

    >>> rss([1, 2, 4], [1, 3, 2])
    5.0
    """
    return paired(actual, predicted, sample_weight).residual_squares(PREDICTED).rounded()


def rmse(actual: object, predicted: object, sample_weight: object = None) -> float:
    """The root mean squared error, √(RSS/Σw)."""
    return sqrt(paired(actual, predicted, sample_weight).mean_squared_error(PREDICTED)).rounded()


def r_squared(actual: object, predicted: object, sample_weight: object = None) -> float:
    """1 − RSS/Σ w·(actual − mean)²."""
    sums = paired(actual, predicted, sample_weight)
    return explained_share(sums.residual_squares(PREDICTED), sums)


def correlation(actual: object, predicted: object, sample_weight: object = None) -> float:
    """Pearson's correlation: the covariance over the product of the standard deviations."""
    value = correlation_with_target(PREDICTED, paired(actual, predicted, sample_weight))
    if value is None:
        raise DataError("a correlation is undefined for constant values. Use rmse instead.")
    return value


def explained_share(residual_squares: Ratio, sums: Sums) -> float:
    total_squares = sums.squares(-1, centred=True)
    trace = sums.squares(-1, centred=False) / (1 << 150)  # an accelerator may leave this
    if residual_squares > trace and not total_squares:
        raise DataError("R² is undefined when y is constant. Use rmse instead.")
    return (Ratio(1) - residual_squares / total_squares).rounded() if total_squares else 1.0


def correlation_with_target(coefficients: Vector, sums: Sums) -> "float | None":
    """The correlation of y with a weighted sum of the other columns; None if either is constant."""
    columns = range(len(coefficients))
    mean = dot(coefficients, [sums.entry(0, j) for j in columns]) / sums.entry(0, 0)
    mean_product = dot(coefficients, [sums.entry(j, -1) for j in columns]) / sums.entry(0, 0)
    mean_square = sums.sum_of_squares(list(coefficients) + [0]) / sums.total_weight()
    variances = (mean_square - mean * mean) * sums.variance(-1)
    if not variances:
        return None
    return ((mean_product - mean * sums.mean(-1)) / sqrt(variances)).rounded()


def paired(actual: object, predicted: object, weights: object) -> Sums:
    """The sums of (1, predicted, actual)."""
    y = read_vector(actual, "actual")
    count = len(y)
    rows = [(value,) for value in read_vector(predicted, "predicted", count, "actual")]
    schema = Schema([NumberColumn("predicted")], True)
    data = Dataset(schema, rows, [FLOAT_BITS], y, read_weights(weights, count)).without_weightless()
    if not data.rows:
        raise DataError("there is nothing to measure. Pass at least one row of positive weight.")
    return sum_rows(data)
