"""Replaces `methods.locally_weighted.weighted_fit`, with `solving` for the elimination."""

from ..exact import Matrix, Ratio, Vector
from ..matrix.algebra import dot, transpose
from ..methods.least_squares import normal_equations
from .solving import solve_matrix


def weighted_fit(X: Matrix, y: Vector, weights: Vector, query: Vector) -> tuple[list[Ratio], Ratio]:
    XtWX, XtWy = normal_equations(X, y, weights)
    return solve_with_leverage(XtWX, XtWy, query)


def solve_with_leverage(XtWX: Matrix, XtWy: Vector, query: Vector) -> tuple[list[Ratio], Ratio]:
    """w = (XᵀWX)⁻¹XᵀWy, and the query's leverage qᵀ(XᵀWX)⁻¹q."""
    w, g = transpose(solve_matrix(XtWX, transpose([XtWy, query])))
    return w, dot(query, g)
