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

    >>> X = [[1, 1], [1, 2], [1, 3], [1, 4]]
    >>> round(locally_weighted(X, [2, 3, 5, 4], query=[1, 2.5], bandwidth=1), 3)
    3.731
    """
    float_bits = float_width(X)  # 53, or 24 for a float32 array: ask before X becomes a list
    k = positive(bandwidth, "bandwidth")
    X, y = checked_data(X, y)
    query = checked_vector(query, "query", len(X[0]), "column")
    # Columns that are dependent over all the rows are refused, whatever the query.
    XtX, _ = normal_equations(X, y)
    check_determinant(XtX, rounding_of(X, float_bits))

    kernel = gaussian_kernel(squared_distances(X, query), k)
    # This calls weighted_fit(X, y, weights, query), with the kernel's weights finely rounded.
    w = with_enough_bits(weighted_fit, X, y, kernel, query)
    return rounded(dot(query, w))


def squared_distances(X: Matrix, query: Vector) -> list[Ratio]:
    """d² = Σ (xⱼ − qⱼ)² for each row x. A column of ones adds 0, since q has a 1 there too."""
    # Integers are quicker than Ratios. So make everything c times as large, and divide d² by c².
    rows, c = integer_multiple(list(X) + [query])
    q = rows.pop()
    squares = [sum([(xj - qj) ** 2 for xj, qj in zip(x, q)]) for x in rows]
    return [Ratio(square, c**2) for square in squares]


def gaussian_kernel(squares: list[Ratio], k: Ratio) -> list[Exponential]:
    """The weight exp(−d²/2k²) for each squared distance d².

    Unlike `math.exp`, this `exp` only keeps its exponent for later, so no weight underflows to 0.

    >>> kernel = gaussian_kernel([Ratio(1, 4), Ratio(9, 4)], k=Ratio(1))
    >>> [round(weight.rounded(), 3) for weight in kernel]
    [0.882, 0.325]
    """
    return [exp(-square / (k**2 * 2)) for square in squares]


def weighted_fit(X: Matrix, y: Vector, weights: Vector, query: Vector) -> tuple[list[Ratio], Ratio]:
    """The w with XᵀWX·w = XᵀWy, and the query's leverage qᵀ(XᵀWX)⁻¹q.

    The leverage is no part of the answer. It tells `with_enough_bits` how far the rounding of the
    weights can have moved the prediction. It is q·g, where XᵀWX·g = q.
    """
    XtWX, XtWy = normal_equations(X, y, weights)
    right_sides = transpose([XtWy, query])  # as two columns, so that one elimination serves both
    solutions = exact_solutions(XtWX, right_sides)
    w, g = transpose(solutions)
    return w, dot(query, g)
