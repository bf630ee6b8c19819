"""Ridge regression: the w that minimises RSS + α·Σ(sⱼwⱼ)², where sⱼ is column j's scale.

Setting the gradient to zero gives the normal equations with α·sⱼ² added to the diagonal. So scaling
needs no square root, and the answer stays exact. The intercept is not penalised.
"""

from purereg.exact import Ratio, over_one_denominator
from purereg.models.fit import Fit
from purereg.models.penalised import Path, PenalisedModel, Solver, as_float_if_possible
from purereg.models.sweep import sweep
from purereg.models.tuned import TunedModel
from purereg.moments import Moments
from purereg.normal import Solution, solve
from purereg.runtime import Any, IntegerMatrix

E = Ratio(0x2B7E151628AED2A6ABF7158809CF4F3C7, 1 << 128)  # `exp` varies between C libraries


class RidgeSolver(Solver):
    title = "Ridge"
    spacing = E

    def __init__(self, fit: Fit) -> None:
        super().__init__(fit)
        self.sums: IntegerMatrix = []
        self.dual = None
        if fit.moments.kept:
            from purereg.models.dual import Dual

            self.dual = Dual(fit)

    def penalised(self, alpha: Ratio) -> Solution:
        solution = self.dual.at(alpha) if self.dual else None
        return solution or self.fit.placed(solve(*self.equations(alpha))[0])

    def equations(self, alpha: Ratio) -> tuple[IntegerMatrix, IntegerMatrix]:
        """XᵀX + α·diag(s²) and Xᵀy, both multiplied by what clears the denominators."""
        fit = self.fit
        if not self.sums:
            moments = fit.moments.summed()
            self.sums = moments.table()
            self.squared_scales, self.unit = over_one_denominator(
                [(fit.squared_scale(j) * moments.denominator).as_integer_ratio() for j in fit.terms]
            )
        multiple = alpha.denominator * self.unit
        xtx = [[self.sums[i][j] * multiple for j in fit.terms] for i in fit.terms]
        for i in range(int(fit.intercept), len(xtx)):
            xtx[i][i] += alpha.numerator * self.squared_scales[i]
        return xtx, [[self.sums[i][-1] * multiple for i in fit.terms]]

    def test_errors(self, alphas: list[Ratio], test: Moments) -> list[Ratio]:
        quick = [None] * len(alphas) if self.dual else sweep(self.fit, alphas, test)
        exact = super().test_errors
        return [error or exact([alpha], test)[0] for alpha, error in zip(alphas, quick)]

    def grid(self) -> list[Ratio]:
        """e⁻¹⁰ … e¹⁹ for standardised rows of weight 1, and in proportion for others."""
        fit, moments = self.fit, self.fit.moments
        size = max([moments.variance(j) / fit.squared_scale(j) for j in fit.terms]) or Ratio(1)
        return [
            as_float_if_possible(alpha * size * moments.total_weight() / moments.count)
            for alpha in book_penalties()
        ]


def book_penalties() -> list[Ratio]:
    powers = [Ratio(E.denominator**10, E.numerator**10).truncated(128)]
    while len(powers) < 30:
        powers.append((powers[-1] * E).truncated(128))
    return powers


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
) -> Path:
    """The ridge coefficients for each penalty; by default, for e⁻¹⁰, e⁻⁹, … e¹⁹."""
    if alphas is None:
        alphas = [alpha.rounded() for alpha in book_penalties()]
    return Ridge(1, fit_intercept, scale, degree)._path(X, y, sample_weight, alphas)
