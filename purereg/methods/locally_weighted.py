"""Locally weighted regression: a least-squares fit of its own for each query q.

A row at the distance d from q gets the weight exp(−d²/2k²), so near rows count most. The bandwidth
k says how near: a row at d = k weighs 0.61, and one at d = 3k only 0.01. With these weights on the
diagonal of W, the coefficients w solve the weighted normal equations

    XᵀWX·w = XᵀWy,        and the prediction is q·w.

The weights are irrational, so this method has to round before it solves. `local_precision` rounds
them finely enough that the prediction is right to ten digits.
"""

from ..errors import positive
from ..exact import Matrix, Ratio, Vector, float_width
from ..matrix.algebra import dot, exact_solutions, integer_multiple, rounded, transpose
from .arguments import checked_data, checked_vector
from .dependence import check_determinant, rounding_of
from .least_squares import normal_equations
from .local_precision import Exponential, exp, with_enough_bits


def locally_weighted(X: object, y: object, query: object, bandwidth: object) -> float:
    """The prediction at the query, which is a row like those of X.

    >>> locally_weighted([[1, 0], [1, 1], [1, 2], [1, 3]], [0, 1, 4, 9], [1, 1.5], bandwidth=0.01)
    2.5
    """
    float_bits = float_width(X)
    k = positive(bandwidth, "bandwidth")
    X, y = checked_data(X, y)
    query = checked_vector(query, "query", len(X[0]), "column")
    check_determinant(normal_equations(X, y)[0], rounding_of(X, float_bits))  # before any weights

    kernel = gaussian_kernel(squared_distances(X, query), k)
    w = with_enough_bits(weighted_fit, X, y, kernel, query)
    return rounded(dot(query, w))


def squared_distances(X: Matrix, query: Vector) -> list[Ratio]:
    """d² = Σ (xⱼ − qⱼ)² for each row x."""
    rows, multiple = integer_multiple(list(X) + [query])  # whole numbers are quicker than Ratios
    point = rows.pop()
    return [Ratio(sum([(x - q) ** 2 for x, q in zip(row, point)]), multiple**2) for row in rows]


def gaussian_kernel(squares: list[Ratio], k: Ratio) -> list[Exponential]:
    """The weight exp(−d²/2k²) for each squared distance d².

    >>> [round(w.rounded(), 3) for w in gaussian_kernel([Ratio(1, 4), Ratio(9, 4)], Ratio(1))]
    [0.882, 0.325]
    """
    return [exp(-square / (k**2 * 2)) for square in squares]


def weighted_fit(X: Matrix, y: Vector, weights: Vector, query: Vector) -> tuple[list[Ratio], Ratio]:
    """w = (XᵀWX)⁻¹XᵀWy, and the query's leverage qᵀ(XᵀWX)⁻¹q.

    The leverage says how far a small change in the weights can move the prediction.
    """
    XtWX, XtWy = normal_equations(X, y, weights)
    # One elimination solves both XᵀWX·w = XᵀWy and XᵀWX·g = q.
    w, g = transpose(exact_solutions(XtWX, transpose([XtWy, query])))
    return w, dot(query, g)
