"""`Ridge`, `RidgeCV` and `ridge_path`, the estimators for `methods.ridge`.

They minimise RSS + α·Σ(sⱼwⱼ)², where sⱼ is column j's scale. That puts α·sⱼ² on the diagonal, so
scaling needs no square root, and the answer stays exact. The intercept is not penalised.
"""

from ..accelerate import available
from ..exact import Ratio
from ..irrational import leading_bits
from ..methods.ridge import solve_ridge
from ..runtime import TYPE_CHECKING, Any
from ..sums.moments import Moments
from ..sums.problem import MANY, Problem
from .penalised import PenalisedModel, Solver, as_float_if_possible
from .tuned import TunedModel

if TYPE_CHECKING:
    from ..fast.wide_ridge import WideRidge
    from .paths import Path

E = Ratio(0x2B7E151628AED2A6ABF7158809CF4F3C7, 1 << 128)  # `exp` varies between C libraries
VERY_WIDE = 10  # columns per row, past which solving for each penalty beats a table of products


class RidgeSolver(Solver):
    title = "Ridge"
    spacing = E

    def __init__(self, problem: Problem, solves: int) -> None:
        super().__init__(problem, solves)
        self.squared_scales = [problem.squared_scale(j) if j else Ratio(0) for j in problem.columns]
        self.wide: WideRidge | None = None  # the accelerator for sums that are kept as rows

    def penalised(self, alpha: Ratio) -> list[Ratio]:
        problem = self.problem
        w = self._wide_solution(alpha)
        if w is None:
            multiple = alpha * problem.moments.summed().denominator  # as the equations are
            penalties = [(multiple * square).reduced() for square in self.squared_scales]
            XtX, Xty = problem.normal_equations()
            if problem.accelerates(self.solves):
                from ..fast import solving

                w = solving.solve_ridge(XtX, Xty, penalties)
            else:
                w = solve_ridge(XtX, Xty, penalties)
        return problem.placed(w)

    def _wide_solution(self, alpha: Ratio) -> "list[Ratio] | None":
        problem = self.problem
        if not (hasattr(problem.moments, "design") and available()):
            return None
        if self.wide is None:
            from ..fast import wide_ridge

            design = problem.moments.design
            columns = problem.slope_columns() + [-1]
            self.wide = wide_ridge.WideRidge(
                [design.columns[j] for j in columns],
                [design.units[j] for j in columns],
                design.weighted(design.columns[0]),
                design.weight_unit,
                problem.intercept,
                self.squared_scales[problem.intercept :],
            )
        w = self.wide.solve(alpha)
        return w if w is None or problem.intercept else w[1:]

    def quick_errors(self, alphas: list[Ratio], test: Moments) -> "list[Ratio | None]":
        problem = self.problem
        slopes = len(self.problem.slope_columns())
        if not (0 < slopes <= VERY_WIDE * problem.moments.count and problem.accelerates(MANY)):
            return []
        from ..fast.ridge_errors import ridge_errors

        return ridge_errors(
            alphas,
            problem.moments.summed().entry,
            test.summed().entry,
            problem.slope_columns(),
            problem.intercept,
            self.squared_scales[problem.intercept :],
            problem.moments.total_weight(),
        )

    def grid(self) -> list[Ratio]:
        """e⁻¹⁰ … e¹⁹ for standardised rows of weight 1, and in proportion for others."""
        problem = self.problem
        moments = self.problem.moments
        size = max([moments.variance(j) / problem.squared_scale(j) for j in problem.columns])
        size = (size or Ratio(1)) * moments.total_weight() / moments.count
        return [as_float_if_possible(alpha * size) for alpha in book_penalties()]


def book_penalties() -> list[Ratio]:
    n = E.numerator
    d = E.denominator
    return [leading_bits(Ratio(n**k * d**10, d**k * n**10), 128) for k in range(30)]


class Ridge(PenalisedModel):
    """`scale` is None, "std" or "variance". `coef_` is in the data's units whichever it is.

    >>> Ridge(alpha=1).fit([[0], [1], [2]], [0, 3, 6]).coef_
    [2.0]
    """

    parameters = ("alpha", "fit_intercept", "scale", "degree")
    title = "Ridge"
    solver = RidgeSolver

    def __init__(
        self,
        alpha: Any = 1.0,
        fit_intercept: bool = True,
        scale: "str | None" = None,
        degree: Any = 1,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.scale = scale
        self.degree = degree


class RidgeCV(TunedModel):
    """Ridge with the penalty chosen by cross-validation. Each split scales by its training rows."""

    title = "Ridge"
    solver = RidgeSolver


def ridge_path(
    X: Any,
    y: Any,
    alphas: Any = None,
    scale: "str | None" = "std",
    sample_weight: Any = None,
    fit_intercept: bool = True,
    degree: Any = 1,
) -> "Path":
    """The ridge coefficients for each penalty; by default, for e⁻¹⁰, e⁻⁹, … e¹⁹."""
    if alphas is None:
        alphas = [alpha.rounded() for alpha in book_penalties()]
    return Ridge(1, fit_intercept, scale, degree)._path(X, y, sample_weight, alphas)
