"""Locally weighted regression: a least-squares fit of its own for each query q.

A row at the distance d from q gets the weight exp(−d²/2k²), so near rows count most. The bandwidth
k says how near: a row at d = k weighs 0.61, and one at d = 3k only 0.01. With these weights on the
diagonal of W, the coefficients w solve the weighted normal equations

    XᵀWX·w = XᵀWy,        and the prediction is q·w.

The weights are irrational, so this method has to round before it solves. `local_precision` rounds
them finely enough that the prediction is right to ten digits.
"""

from ..errors import DataError, positive
from ..exact import Matrix, Number, Ratio, Vector
from ..matrix.algebra import dot, integer_multiple, rounded
from .arguments import checked_vector
from .dependence import check_determinant, rounding_shares
from .design import Design
from .least_squares import normal_equations
from .local_precision import TOO_NARROW, Real, exp, weight_roundings


def locally_weighted(X: object, y: object, query: object, bandwidth: object) -> float:
    """The prediction at the query, which is a row like those of X.

    >>> X = [[1, 1], [1, 2], [1, 3], [1, 4]]
    >>> round(locally_weighted(X, [2, 3, 5, 4], query=[1, 2.5], bandwidth=1), 3)
    3.731
    """
    k = Real.of(positive(bandwidth, "bandwidth"))
    design = Design(X, y, intercept=False)
    X = design.X
    y = design.y
    query = checked_vector(query, "query", len(X[0]), "column")
    # Columns that are dependent over all the rows are refused, whatever the query.
    XtX, _ = normal_equations(X, y)
    check_determinant(XtX, rounding_shares(design.precisions))

    weights = [kernel(square, k) for square in squared_distances(X, query)]
    w = weighted_fit(X, y, weights, query)
    return rounded(dot(query, w))


def kernel(square: Real, k: Real) -> Number:
    """The weight of a row whose squared distance d² is `square`.

    Any formula serves that gives a number of 0 or more, such as `1 if square < k**2 else 0`.
    This `exp` is like `math.exp`, but a far row's weight does not underflow to 0.
    `square` and `k` are exact fractions, so call `float` on them for NumPy.
    """
    return exp(-square / (k**2 * 2))


def squared_distances(X: Matrix, query: Vector) -> list[Real]:
    """d² = Σ (xⱼ − qⱼ)² for each row x. A column of ones adds 0, since q has a 1 there too."""
    # Integers are quicker than Ratios. So make everything c times as large, and divide d² by c².
    rows, c = integer_multiple(list(X) + [query])
    q = rows.pop()
    squares = [sum([(xj - qj) ** 2 for xj, qj in zip(x, q)]) for x in rows]
    return [Real(square, c**2) for square in squares]


def weighted_fit(
    X: Matrix, y: Vector, weights: Vector, query: Vector, row_weights: "Vector | None" = None
) -> list[Ratio]:
    """The w with XᵀWX·w = XᵀWy. Weights that the rows have of their own multiply the kernel's."""
    for rounding in weight_roundings(X, y, weights, query, row_weights):  # each finer than the last
        XtWX, XtWy = normal_equations(X, y, rounding.weights)
        w = rounding.solution(XtWX, XtWy)
        if w is not None:  # then this rounding was fine enough
            return w
    raise DataError(TOO_NARROW)
