"""The lasso: the w that minimises RSS/(2n) + α·Σ sⱼ|wⱼ|, where sⱼ is column j's scale.

With λⱼ = n·α·sⱼ, w is the optimum just when the residuals r satisfy

    zⱼᵀr = λⱼ·sign(wⱼ) where wⱼ ≠ 0,        |zⱼᵀr| ≤ λⱼ where wⱼ = 0.

Given the signs, the first conditions are normal equations. So the search is for the signs: solve,
let go of a coefficient that would cross zero, and admit the columns that break the second
condition (Osborne, Presnell and Turlach, 2000). The objective falls at each round, so it ends.
"""

from purereg.errors import SingularMatrixError
from purereg.exact import Ratio, over_one_denominator
from purereg.models.fit import Fit
from purereg.models.penalised import Path, PenalisedModel, Solver, as_float_if_possible
from purereg.models.scatter import Scatter
from purereg.models.tuned import TunedModel
from purereg.normal import Solution, solve
from purereg.runtime import FLOAT_BITS, Any, Integers

TIE_BITS = 80  # scales are square roots, so a condition met this closely is met


class LassoSolver(Solver):
    """Coefficient j is point[j]/denominator, or 0 unless it is active. Solves start warm."""

    title = "Lasso"
    spacing = Ratio(5, 4)

    def __init__(self, fit: Fit) -> None:
        super().__init__(fit)
        self.scatter = scatter = Scatter(fit)
        self.weights, self.unit = over_one_denominator(
            [(scale * scatter.total**2).as_integer_ratio() for scale in scatter.scales]
        )
        pulls = [Ratio(abs(c) * self.unit, w) for c, w in zip(scatter.target, self.weights)]
        self.alpha_max = max(pulls or [Ratio(0)])  # from here up, every coefficient is 0
        self.active: Integers = []
        self.signs: dict[int, int] = {}
        self.point: dict[int, int] = {}
        self.denominator = 1

    def penalised(self, alpha: Ratio) -> Solution:
        lambdas = [weight * alpha.numerator for weight in self.weights]
        unit = self.unit * alpha.denominator
        accuracy = TIE_BITS + 16 + max((self.alpha_max / alpha).exponent(), 0)
        while True:
            while not self._advance(lambdas, unit, accuracy):
                pass
            if not self._admit(lambdas, unit):
                slopes = [self.point.get(j, 0) for j in range(len(lambdas))]
                return self.scatter.solution(slopes, self.denominator)

    def _advance(self, lambdas: Integers, unit: int, accuracy: int) -> bool:
        """Head for the optimum under the present signs. False if a coefficient met zero first."""
        active, point, signs = self.active, self.point, self.signs
        ztz = [[row[j] for j in active] for row in map(self.scatter.row, active)]
        right = [self.scatter.target[j] * unit - lambdas[j] * signs[j] for j in active]
        try:
            solution = solve(ztz, [right], accuracy)[0]
            goal, denominator = dict(zip(active, solution.numerators)), solution.denominator * unit
        except SingularMatrixError as error:
            last = len(error.combination) - 1
            if last and not point[active[last - 1]]:  # one newcomer at a time, then
                return self._release(active[last:])
            # The newcomer is a combination of the others: trade along it, to a goal at infinity.
            self._release(active[last + 1 :])
            goal = {j: weight * signs[active[last]] for j, weight in zip(active, error.combination)}
            active, denominator = self.active, 0
        crossing = [j for j in active if goal[j] * signs[j] < 0 or (denominator and not goal[j])]
        if not crossing:
            self.point, self.denominator = goal, denominator
            return True
        if all(point[j] for j in crossing):  # stop where the first of them meets zero
            first = max(crossing, key=lambda j: Ratio(-goal[j], point[j]))
            a, b = abs(goal[first]), abs(point[first])
            self.point = {j: a * point[j] + b * goal[j] for j in active}
            self.denominator = a * self.denominator + b * denominator
        return self._release([j for j in crossing if not self.point[j]])

    def _release(self, columns: Integers) -> bool:
        self.active = [j for j in self.active if j not in columns]
        self.point = {j: self.point[j] for j in self.active}
        return False

    def _admit(self, lambdas: Integers, unit: int) -> bool:
        """Activate the columns with |zᵀr| > λ: the worst, and of equals the earliest, first."""
        rows = [(self.scatter.row(j), self.point[j]) for j in self.active]
        breaches = []
        for j, (target, bound) in enumerate(zip(self.scatter.target, lambdas)):
            if j not in self.point:
                pull = (target * self.denominator - sum([row[j] * w for row, w in rows])) * unit
                bound *= self.denominator
                if abs(pull) - bound > bound >> TIE_BITS:
                    breaches.append((-((abs(pull) << 40) // bound), j, 1 if pull > 0 else -1))
        for _, j, sign in sorted(breaches)[: len(self.active) + 1]:
            self.active.append(j)
            self.point[j], self.signs[j] = 0, sign
        return bool(breaches)

    def grid(self) -> list[Ratio]:
        """From the least penalty that keeps every coefficient 0, down to a thousandth of it."""
        grid = [(self.alpha_max or Ratio(1)) * (Ratio.power_of_two(2 - FLOAT_BITS) + 1)]
        while len(grid) < 32:
            grid.append(grid[-1] / self.spacing)
        return [as_float_if_possible(alpha) for alpha in grid]


class Lasso(PenalisedModel):
    """The true optimum, with exact zeros. Among identical columns the earliest wins.

    >>> Lasso(alpha=1).fit([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1]).coef_
    [1.0, 0.0]
    """

    parameters = ("alpha", "scale", "fit_intercept", "degree")
    title = "Lasso"
    solver = LassoSolver

    def __init__(
        self,
        alpha: Any = 1.0,
        scale: "str | None" = None,
        fit_intercept: bool = True,
        degree: Any = 1,
    ) -> None:
        self.alpha = alpha
        self.scale = scale
        self.fit_intercept = fit_intercept
        self.degree = degree


class LassoCV(TunedModel):
    """The lasso with the penalty chosen by cross-validation."""

    title = "Lasso"
    solver = LassoSolver


def lasso_path(
    X: Any,
    y: Any,
    alphas: Any = None,
    scale: "str | None" = "std",
    sample_weight: Any = None,
    fit_intercept: bool = True,
    degree: Any = 1,
) -> Path:
    """The lasso's coefficients for each penalty; by default, from where the first one enters."""
    return Lasso(1, scale, fit_intercept, degree)._path(X, y, sample_weight, alphas)
