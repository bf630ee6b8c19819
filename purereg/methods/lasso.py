"""The lasso: the w that minimises ‖y − Xw‖²/(2n) + α·Σ|wⱼ|.

Write λ = nα, r = y − Xw for the residuals, and xⱼ for column j. As wⱼ rises, n times the objective
changes at the rate −xⱼᵀr + λ·sign(wⱼ). From wⱼ = 0, the penalty grows at the rate λ in either
direction. So no small change lowers the objective just when

    xⱼᵀr = λ·sign(wⱼ)  where wⱼ ≠ 0,        |xⱼᵀr| ≤ λ  where wⱼ = 0.

The objective is convex, so that is the optimum. Call the columns with wⱼ ≠ 0 active. Once the signs
are known, the first conditions are normal equations on the active columns alone:

    XᵀX·w = Xᵀy − λ·sign(w).

So the search is for the signs (Osborne, Presnell and Turlach, 2000): solve for the present ones,
then admit the column that breaks the second condition most. The objective falls in each round, so
no choice of signs comes twice, and the search ends.
"""

from ..errors import SingularMatrixError, positive
from ..exact import Matrix, Ratio, Vector
from ..matrix.algebra import dot, exact_solution, exact_vector_product, rounded, transpose
from ..runtime import Floats, Integers
from .arguments import checked_data
from .least_squares import least_squares, normal_equations

ZERO = Ratio(0)
ONE_WITH_SLACK = Ratio(1) + Ratio(1, 1 << 80)
TIE_PLACES = 40


def lasso(X: object, y: object, alpha: object) -> Floats:
    """The floats nearest to the exact optimum. Among identical columns the earliest wins.

    >>> lasso([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1], alpha=1)
    [1.0, 0.0]
    """
    alpha = positive(alpha, "alpha", or_zero=True)
    if alpha == 0:
        return least_squares(X, y)
    X, y = checked_data(X, y)
    XtX, Xty = normal_equations(X, y)
    lambdas = [alpha * len(X)] * len(Xty)
    start = [ZERO] * len(Xty)
    w = solve_lasso(XtX, Xty, lambdas, start)
    return [rounded(value) for value in w]


def solve_lasso(XtX: Matrix, Xty: Vector, lambdas: list[Ratio], start: list[Ratio]) -> list[Ratio]:
    """The optimum, from any start. Each column has a λ of its own."""
    return ActiveSetMethod(XtX, Xty, lambdas).optimum(start)


class ActiveSetMethod:
    """The search for the signs. A sign of 0 stands for a column that is not active."""

    def __init__(self, XtX: Matrix, Xty: Vector, lambdas: list[Ratio]) -> None:
        self.XtX = XtX
        self.Xty = Xty
        self.lambdas = lambdas

    def optimum(self, w: list[Ratio]) -> list[Ratio]:
        signs = signs_of(w)
        while True:
            w = self.best_with_signs(w, signs)
            signs = signs_of(w)
            Xtr = residual_products(self.XtX, self.Xty, w)
            j = self.entering_column(Xtr, signs)
            if j is None:
                return w
            signs[j] = Xtr[j].sign()

    def best_with_signs(self, w: list[Ratio], signs: Integers) -> list[Ratio]:
        """Walk from w towards the solution for these signs. A coefficient that meets 0 stays 0."""
        while any(signs):
            try:
                goal = self.solution_for(signs)
            except SingularMatrixError as error:
                direction = self.downhill(error.combination, signs)
            else:
                if signs_of(goal) == signs:
                    return goal
                direction = [end - start for start, end in zip(w, goal)]
            w = self.walk_to_first_zero(w, direction, signs)
            signs = signs_of(w)
        return w

    def solution_for(self, signs: Integers) -> list[Ratio]:
        """The w with XᵀX·w = Xᵀy − λ·sign on the active columns, and 0 on the others."""
        active = nonzero_positions(signs)
        A = [[self.XtX[i][j] for j in active] for i in active]
        b = [Ratio.of(self.Xty[j]) - self.lambdas[j] * signs[j] for j in active]
        return on_active_columns(self.solve(A, b), signs)

    def solve(self, A: Matrix, b: Vector) -> list[Ratio]:
        return exact_solution(A, b)

    def downhill(self, combination: Integers, signs: Integers) -> list[Ratio]:
        """A walk along columns that cancel keeps the fit. Go the way that the penalty falls."""
        direction = on_active_columns(combination, signs)
        penalty_rates = [limit * sign for limit, sign in zip(self.lambdas, signs)]
        if dot(direction, penalty_rates) > 0:
            return [-entry for entry in direction]
        return direction

    def walk_to_first_zero(
        self, w: list[Ratio], direction: list[Ratio], signs: Integers
    ) -> list[Ratio]:
        """w + t·direction, for the least t at which an active coefficient is 0."""
        shrinking = [j for j in nonzero_positions(signs) if direction[j].sign() == -signs[j]]
        t = min(-w[j] / direction[j] for j in shrinking)
        return [(value + t * d).reduced() if d else value for value, d in zip(w, direction)]

    def entering_column(self, Xtr: list[Ratio], signs: Integers) -> "int | None":
        """The column whose |xⱼᵀr| is furthest above its λ, or None if none is above."""
        return first_of_the_greatest(self.ratios_to_lambda(Xtr, signs))

    def ratios_to_lambda(self, Xtr: list[Ratio], signs: Integers) -> dict[int, Ratio]:
        """|xⱼᵀr|/λ for each column that is not active."""
        return {j: abs(Xtr[j]) / self.lambdas[j] for j, sign in enumerate(signs) if sign == 0}


def first_of_the_greatest(shares: dict[int, Ratio]) -> "int | None":
    """The rule for ties: of the columns with the greatest share above 1, take the earliest.

    A λ that was scaled by a square root is not exact, so 1 has a little slack. Shares are compared
    to TIE_PLACES binary places, so that rounding in the data does not pick between columns.
    """
    above = {j: share.floor(TIE_PLACES) for j, share in shares.items() if share > ONE_WITH_SLACK}
    if not above:
        return None
    greatest = max(above.values())
    return min(j for j in above if above[j] == greatest)


def residual_products(XtX: Matrix, Xty: Vector, w: list[Ratio]) -> list[Ratio]:
    """Xᵀr = Xᵀy − XᵀX·w. Only the active columns take part."""
    active = nonzero_positions(w)
    columns = [Xty] + [XtX[j] for j in active]  # XᵀX is symmetric, so row j is column j
    weights = [Ratio(1)] + [-w[j] for j in active]
    return exact_vector_product(transpose(columns), weights)


def signs_of(w: list[Ratio]) -> Integers:
    return [value.sign() for value in w]


def nonzero_positions(values: Vector) -> Integers:
    return [j for j, value in enumerate(values) if value]


def on_active_columns(values: Vector, signs: Integers) -> list[Ratio]:
    """These values on the active columns in turn, and 0 on all the others."""
    vector = [ZERO] * len(signs)
    for j, value in zip(nonzero_positions(signs), values):
        vector[j] = Ratio.of(value)
    return vector
