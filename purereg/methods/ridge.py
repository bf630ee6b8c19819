"""Ridge regression: the w that minimises ‖y − Xw‖² + α·‖w‖².

The gradient of that sum is −2Xᵀ(y − Xw) + 2αw. Setting it to zero gives the normal equations with
α added to the diagonal:

    (XᵀX + αI)·w = Xᵀy.

For α > 0 there is one solution, even with more columns than rows. That is because no v ≠ 0 is sent
to zero: vᵀ(XᵀX + αI)v = ‖Xv‖² + α·‖v‖², which is positive.

With a `scale`, column j has a size sⱼ, such as its standard deviation (see `scaling`). The penalty
is then α·Σ(sⱼwⱼ)², which puts α·sⱼ² on the diagonal. An intercept gets 0 there: to shrink it would
make the fit depend on where y has its zero.
"""

from ..errors import positive
from ..exact import Matrix, Ratio, Vector
from ..matrix.inversion import exact_solution
from ..runtime import Floats
from .design import Design
from .irrational import leading_bits
from .least_squares import exact_least_squares, normal_equations


def ridge(
    X: object, y: object, alpha: object, fit_intercept: bool = False, scale: "str | None" = None
) -> Floats:
    """The floats nearest to the exact solution, in the data's units. Any intercept is first.

    Beside an intercept, some column must vary.

    >>> ridge([[0], [1], [2]], [0, 3, 6], alpha=1, fit_intercept=True)
    [1.0, 2.0]
    """
    alpha = positive(alpha, "alpha", or_zero=True)
    design = Design(X, y, fit_intercept, scale)
    return design.coefficients(exact_ridge(design, alpha))


def exact_ridge(design: Design, alpha: Ratio) -> list[Ratio]:
    if alpha == 0:
        return exact_least_squares(design)
    XtX, Xty = normal_equations(design.X, design.y)
    penalties = ridge_penalties(alpha, design.squared_scales, design.intercept)
    return solve_ridge(XtX, Xty, penalties)


def ridge_penalties(alpha: Ratio, squared_scales: list[Ratio], intercept: bool) -> list[Ratio]:
    """What is added to the diagonal: 0 for an intercept, and α·s² for each other column."""
    penalties = [(alpha * square).reduced() for square in squared_scales]
    return [Ratio(0)] + penalties if intercept else penalties


def solve_ridge(XtX: Matrix, Xty: Vector, penalties: Vector) -> list[Ratio]:
    return exact_solution(plus_diagonal(XtX, penalties), Xty)


def plus_diagonal(XtX: Matrix, penalties: Vector) -> Matrix:
    A = [list(row) for row in XtX]
    for j, penalty in enumerate(penalties):
        A[j][j] = Ratio.of(A[j][j]) + penalty
    return A


E = Ratio(0x2B7E151628AED2A6ABF7158809CF4F3C7, 1 << 128)  # since `exp` varies between C libraries


def book_penalties() -> list[Ratio]:
    """e⁻¹⁰, e⁻⁹, … e¹⁹: those that Machine Learning in Action tries."""
    return [leading_bits(E ** (k - 10), 128) for k in range(30)]
