"""Locally weighted regression: a least-squares fit of its own for each query q.

Row i gets the weight exp(−‖xᵢ − q‖²/(2k²)), where k is the bandwidth, so near rows count most. With
these weights on the diagonal of W,

    XᵀWX·w = XᵀWy,        and the prediction is q·w.

A far row's weight is too small for a float, and yet it can decide the fit: if all the near rows
have the same x, only the far ones give a slope. So weights are integers of as many bits as needed.
"""

from math import ldexp

from ..errors import DataError, SingularMatrixError, positive
from ..exact import Ratio, float_width, over_one_denominator, shifted, times, to_float
from ..matrix import dot, rounded, solve, transpose, whole_multiple
from ..runtime import Any, Integers, Matrix, Vector, bit_length
from .arguments import checked_data, checked_vector
from .dependence import check_determinant, rounding_of
from .least_squares import (
    normal_equations,
    residual_sum_of_squares,
)

LOG2_E = Ratio(0x171547652B82FE177, 1 << 64)
PLACES = 60  # the bits after the point in an exponent
WEIGHT_BITS = (84, 270, 810, 2430, 7290, 21870, 65610)  # each is tried until one is enough
ACCURACY_BITS = 33  # a prediction is right to 2⁻³³ ≈ 1e-10


def locally_weighted(X: Any, y: Any, query: Any, bandwidth: Any) -> float:
    """The prediction at the query, which is a row like those of X.

    >>> locally_weighted([[1, 0], [1, 1], [1, 2], [1, 3]], [0, 1, 4, 9], [1, 1.5], bandwidth=0.01)
    2.5
    """
    width = float_width(X)
    k = positive(bandwidth, "bandwidth")
    X, y = checked_data(X, y)
    query = checked_vector(query, "query", len(X[0]), "column")
    check_determinant(normal_equations(X, y)[0], rounding_of(X, width))  # before any weights
    exponents = gaussian_exponents(squared_distances(X, query), k)
    return rounded(dot(query, local_coefficients(X, y, query, exponents, [1] * len(X))))


def squared_distances(X: Matrix, query: Vector) -> list[Ratio]:
    """‖xᵢ − q‖² for each row."""
    rows, multiple = whole_multiple(X + [query])
    query = rows.pop()
    return [Ratio(sum([(x - q) ** 2 for x, q in zip(row, query)]), multiple**2) for row in rows]


def gaussian_exponents(squares: list[Ratio], k: Ratio) -> Integers:
    """Row i's weight is 2^−eᵢ times the nearest row's. These are the eᵢ, times 2^PLACES."""
    nearest = min(squares)
    rate = LOG2_E / (k * k * 2)
    return [((square - nearest) * rate).floor(PLACES) for square in squares]


def gaussian_weights(exponents: Integers, bits: int) -> Integers:
    """2^(bits − eᵢ), rounded down. So a far row gets 0, and more bits bring it back."""
    weights = []
    for exponent in exponents:
        whole, fraction = divmod(exponent, 1 << PLACES)
        mantissa = int(ldexp(2 ** -to_float(fraction, 1 << PLACES), PLACES))
        weights.append(shifted(mantissa, bits - whole - PLACES) if whole <= bits else 0)
    return weights


def local_coefficients(
    X: Matrix, y: Vector, query: Vector, exponents: Integers, weights: Vector, solve: Any = solve
) -> list[Ratio]:
    """w, from kernel weights with enough bits. The rows also have `weights` of their own."""
    for bits in WEIGHT_BITS:
        kernel = gaussian_weights(exponents, bits)
        XtWX, XtWy = normal_equations(X, y, list(map(times, kernel, weights)))
        try:
            w, leverage = solve_local(XtWX, XtWy, query, solve)
        except SingularMatrixError:
            if all(kernel):
                raise
        else:
            # Rounding took less than 1 from each kernel weight. By the Cauchy-Schwarz inequality,
            # putting it all back moves the prediction by at most √(leverage·RSS).
            squared_error = leverage * residual_sum_of_squares(X, y, w, weights)
            if is_accurate(dot(query, w), squared_error, Ratio.of(max(y)) - min(y)):
                return w
        exponents = _narrowed(exponents, transpose(X) + [y, weights])
    raise DataError("the bandwidth is too narrow to determine a fit at this query. Widen it.")


def solve_local(
    XtWX: Matrix, XtWy: Vector, query: Vector, solve: Any = solve
) -> tuple[list[Ratio], Ratio]:
    """w = (XᵀWX)⁻¹XᵀWy, and the query's leverage qᵀ(XᵀWX)⁻¹q."""
    if not any(query):
        return [Ratio(0)] * len(query), Ratio(0)  # any w predicts 0 here
    try:
        w, g = transpose(solve(XtWX, transpose([XtWy, query]), exact=True))
        return w, dot(query, g)
    except SingularMatrixError as error:
        if dot(error.combination, query):
            raise
        j = len(error.combination) - 1
    # Column j follows from the others in the query too, as when it and all the near rows are of
    # one category. Then any coefficient for it gives the same prediction, so it gets 0.
    smaller = [row[:j] + row[j + 1 :] for row in XtWX[:j] + XtWX[j + 1 :] + [XtWy, query]]
    w, leverage = solve_local(smaller[:-2], smaller[-2], smaller[-1], solve)
    return w[:j] + [Ratio(0)] + w[j:], leverage


def is_accurate(
    value: Ratio, squared_error: Ratio, spread: Ratio, bits: int = ACCURACY_BITS
) -> bool:
    """Whether the error is small beside both the prediction and the spread of y.

    No error is small beside a prediction of 0, so one below 2⁻⁶⁴ of the spread counts as that size.
    """
    size = value * value
    spread = spread * spread
    if spread:
        size = max(min(size, spread), spread / 2**128)
    return not squared_error > size / 4**bits


def _narrowed(exponents: Integers, columns: Matrix) -> Integers:
    """The exponents with their wide gaps narrowed, so that fewer bits reach every row.

    Rows that are lighter than the rest by far more than the length of the data's integers only
    decide what the heavier rows leave open. Making them lighter still changes nothing.
    """
    length = max(bit_length(v) for column in columns for v in over_one_denominator(column)[0])
    widest = 256 + 5 * length << PLACES
    ranked = sorted(set(exponents))
    narrowed = {0: 0}
    for lower, higher in zip(ranked, ranked[1:]):
        narrowed[higher] = narrowed[lower] + min(higher - lower, widest)
    return [narrowed[exponent] for exponent in exponents]
