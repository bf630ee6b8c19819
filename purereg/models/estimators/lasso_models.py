"""`Lasso`, `LassoCV` and `lasso_path`."""

from ...exact import Number
from ...runtime import TYPE_CHECKING
from ..data.chosen import AUTO
from ..fits.lasso import LassoFit
from .penalised import PenalisedModel, TunedModel, path_of

if TYPE_CHECKING:
    from ..fits.paths import Path


class Lasso(PenalisedModel):
    """The true optimum, with exact zeros. Among identical columns the earliest wins.

    >>> Lasso(alpha=1).fit([[1, 0], [0, 1], [-1, 0], [0, -1]], [3, 1, -3, -1]).coef_
    [1.0, 0.0]
    """

    parameters = ("alpha", "scale", "fit_intercept", "degree")
    fit_class = LassoFit

    def __init__(
        self,
        alpha: Number = 1.0,
        scale: "str | None" = AUTO,
        fit_intercept: bool = True,
        degree: object = 1,
    ) -> None:
        self.alpha = alpha
        self.scale = scale
        self.fit_intercept = fit_intercept
        self.degree = degree


class LassoCV(TunedModel):
    """The lasso with the penalty chosen by cross-validation."""

    fit_class = LassoFit


def lasso_path(
    X: object,
    y: object,
    alphas: object = None,
    scale: "str | None" = "std",
    sample_weight: object = None,
    fit_intercept: bool = True,
    degree: object = 1,
) -> "Path":
    """The lasso's coefficients for each penalty; by default, from where the first one enters."""
    return path_of(Lasso(1, scale, fit_intercept, degree), X, y, sample_weight, alphas)
