"""`Ridge`, `RidgeCV` and `ridge_path`."""

from ...exact import Number
from ...methods.ridge import book_penalties
from ...runtime import TYPE_CHECKING
from ..data.chosen import AUTO
from ..fits.ridge import RidgeFit
from .penalised import PenalisedModel, TunedModel, path_of

if TYPE_CHECKING:
    from ..fits.paths import Path


class Ridge(PenalisedModel):
    """`scale` is None, "std" or "variance". `coef_` is in the data's units whichever it is.

    By default nothing is scaled, unless `alpha` is one that a model chose for scaled columns.

    >>> Ridge(alpha=1).fit([[0], [1], [2]], [0, 3, 6]).coef_
    [2.0]
    """

    parameters = ("alpha", "fit_intercept", "scale", "degree")
    fit_class = RidgeFit

    def __init__(
        self,
        alpha: Number = 1.0,
        fit_intercept: bool = True,
        scale: "str | None" = AUTO,
        degree: object = 1,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.scale = scale
        self.degree = degree


class RidgeCV(TunedModel):
    """Ridge with the penalty chosen by cross-validation. Each split scales by its training rows."""

    fit_class = RidgeFit


def ridge_path(
    X: object,
    y: object,
    alphas: object = None,
    scale: "str | None" = "std",
    sample_weight: object = None,
    fit_intercept: bool = True,
    degree: object = 1,
) -> "Path":
    """The ridge coefficients for each penalty; by default, for e⁻¹⁰, e⁻⁹, … e¹⁹."""
    if alphas is None:
        alphas = [alpha.rounded() for alpha in book_penalties()]
    return path_of(Ridge(1, fit_intercept, scale, degree), X, y, sample_weight, alphas)
