"""Measures of fit. Each is computed exactly and rounded once, so no offset or scale upsets it."""

from ..algebra import dot
from ..errors import DataError, as_list
from ..exact import Ratio
from ..inputs.data import Data, Schema, read_vector, read_weights
from ..irrational import sqrt
from ..runtime import FLOAT_BITS, Any, Vector
from .moments import Moments, sum_rows

RESIDUAL = [0, -1, 1]  # actual − predicted, in the columns (1, predicted, actual)


def rss(actual: Any, predicted: Any, sample_weight: Any = None) -> float:
    """The residual sum of squares, Σ w·(actual − predicted)².

    >>> rss([1, 2, 4], [1, 3, 2])
    5.0
    """
    return paired(actual, predicted, sample_weight).sum_of_squares(RESIDUAL).rounded()


def rmse(actual: Any, predicted: Any, sample_weight: Any = None) -> float:
    """The root mean squared error, √(RSS/Σw)."""
    moments = paired(actual, predicted, sample_weight)
    return sqrt(moments.sum_of_squares(RESIDUAL) / moments.total_weight()).rounded()


def r_squared(actual: Any, predicted: Any, sample_weight: Any = None) -> float:
    """1 − RSS/Σ w·(actual − mean)²."""
    moments = paired(actual, predicted, sample_weight)
    return explained_share(moments.sum_of_squares(RESIDUAL), moments)


def correlation(actual: Any, predicted: Any, sample_weight: Any = None) -> float:
    """Pearson's correlation: the covariance over the product of the standard deviations."""
    moments = paired(actual, predicted, sample_weight)
    value = correlation_with_target([0, 1], moments)
    if value is None:
        raise DataError("a correlation is undefined for constant values. Use rmse instead.")
    return value


def explained_share(residual_squares: Ratio, moments: Moments) -> float:
    total_squares = moments.squares(-1, centred=True)
    trace = moments.squares(-1, centred=False) / (1 << 150)  # an accelerator may leave this
    if residual_squares > trace and not total_squares:
        raise DataError("R² is undefined when y is constant. Use rmse instead.")
    return (Ratio(1) - residual_squares / total_squares).rounded() if total_squares else 1.0


def correlation_with_target(weights: Vector, moments: Moments) -> "float | None":
    """The correlation of y with a weighted sum of the other columns; None if either is constant."""
    n = moments.total_weight()
    total, cross = [
        dot(weights, [moments.entry(j, k) for j in range(len(weights))]) / moments.denominator
        for k in (0, -1)
    ]
    mean = total / n
    variances = (moments.sum_of_squares(weights + [0]) / n - mean * mean) * moments.variance(-1)
    if not variances:
        return None
    return ((cross / n - mean * moments.mean(-1)) / sqrt(variances)).rounded()


def paired(actual: Any, predicted: Any, weights: Any) -> Moments:
    """The sums of (1, predicted, actual)."""
    actual = as_list(actual, "actual")
    count = len(actual)
    rows = [(value,) for value in read_vector(predicted, "predicted", count, "actual")]
    schema = Schema(["predicted"], True)
    y = read_vector(actual, "actual", count)
    moments = sum_rows(Data(rows, y, read_weights(weights, count), schema, [FLOAT_BITS]), 1)
    if not moments.count:
        raise DataError("there is nothing to measure. Pass at least one row of positive weight.")
    return moments
