"""The search for the lasso's signs (Osborne, Presnell and Turlach, 2000). Read `lasso` first.

A column is active if its coefficient is not 0. Once the active columns and their signs are known,
the optimum solves XᵀX·w = Xᵀy − λ·sign(w) on those columns. Each round has two halves:

1. Solve for the present signs, and walk from w towards that solution. If a coefficient would cross
   0 on the way, stop there, drop its column, and solve again.
2. Of the other columns, admit the one whose |xⱼᵀr| is furthest above its λ, with the sign of its
   xⱼᵀr. If none is above, w is the optimum.

The objective falls in each round, so no choice of signs comes twice, and the search ends.

`optimum` is the whole method. Two rare cases each have a function, which a first reading can skip:
`downhill`, for active columns that are dependent, and `first_of_the_greatest`, for ties.
"""

from ..errors import SingularMatrixError
from ..exact import Matrix, Ratio, Vector
from ..matrix.algebra import dot, exact_vector_product, transpose
from ..matrix.inversion import exact_solution
from ..runtime import Integers

ONE_WITH_SLACK = Ratio(1) + Ratio(1, 1 << 80)  # these two are for `first_of_the_greatest`
RATIO_BITS = 40


class ActiveSetMethod:
    """The search for the signs. A sign of 0 stands for a column that is not active.

    It is a class so that an accelerator can run the same search with a quicker `solve`, and an
    explanation can watch each step.
    """

    def __init__(self, XtX: Matrix, Xty: Vector, lambdas: list[Ratio]) -> None:
        self.XtX = XtX
        self.Xty = Xty
        self.lambdas = lambdas

    def optimum(self, w: list[Ratio]) -> list[Ratio]:
        """The rounds, from any start."""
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
        """The first half of a round: walk from w to the solution, dropping columns on the way."""
        while any(signs):
            try:
                goal = self.solution_for(signs)
            except SingularMatrixError as error:  # the active columns are dependent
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
        """The way to walk when the active columns are dependent, so that Xv = 0 for some v.

        A walk along v leaves Xw as it is, and changes only the penalty. So take v or −v, whichever
        does not raise the penalty.
        """
        v = on_active_columns(combination, signs)
        penalty_rates = [self.lambdas[j] * sign for j, sign in enumerate(signs)]
        if dot(v, penalty_rates) > 0:
            return [-entry for entry in v]
        return v

    def walk_to_first_zero(
        self, w: list[Ratio], direction: list[Ratio], signs: Integers
    ) -> list[Ratio]:
        """w + t·direction, for the least t at which an active coefficient is 0."""
        shrinking = [j for j in nonzero_positions(signs) if direction[j].sign() == -signs[j]]
        t = min(-w[j] / direction[j] for j in shrinking)
        return [(value + t * d).reduced() if d else value for value, d in zip(w, direction)]

    def entering_column(self, Xtr: list[Ratio], signs: Integers) -> "int | None":
        """The second half: the column whose |xⱼᵀr| is furthest above its λ, if any is above."""
        return first_of_the_greatest(self.ratios_to_lambda(Xtr, signs))

    def ratios_to_lambda(self, Xtr: list[Ratio], signs: Integers) -> dict[int, Ratio]:
        """|xⱼᵀr|/λ for each column that is not active."""
        return {j: abs(Xtr[j]) / self.lambdas[j] for j, sign in enumerate(signs) if sign == 0}


def first_of_the_greatest(ratios: dict[int, Ratio]) -> "int | None":
    """The rule for ties: of the columns with the greatest |xⱼᵀr|/λ above 1, take the earliest.

    A caller that standardises has a rounded square root in each λ, so 1 has a little slack. Ratios
    are compared to RATIO_BITS bits after the point, so that rounding in the data does not pick.
    """
    above = {j: value.floor(RATIO_BITS) for j, value in ratios.items() if value > ONE_WITH_SLACK}
    if not above:
        return None
    greatest = max(above.values())
    return min(j for j in above if above[j] == greatest)


def residual_products(XtX: Matrix, Xty: Vector, w: list[Ratio]) -> list[Ratio]:
    """Xᵀr = Xᵀy − XᵀX·w, which is 1·Xᵀy plus −wⱼ·(column j of XᵀX) for each active j."""
    active = nonzero_positions(w)
    columns = [Xty] + [XtX[j] for j in active]  # XᵀX is symmetric, so row j is column j
    multipliers = [Ratio(1)] + [-w[j] for j in active]
    return exact_vector_product(transpose(columns), multipliers)


def signs_of(w: list[Ratio]) -> Integers:
    return [value.sign() for value in w]


def nonzero_positions(values: Vector) -> Integers:
    return [j for j, value in enumerate(values) if value]


def on_active_columns(values: Vector, signs: Integers) -> list[Ratio]:
    """These values on the active columns in turn, and 0 on all the others."""
    vector = [Ratio(0)] * len(signs)
    for j, value in zip(nonzero_positions(signs), values):
        vector[j] = Ratio.of(value)
    return vector
