"""What `Ridge` and `Lasso` share."""

from ...errors import positive
from ...exact import Number
from ...runtime import TYPE_CHECKING
from ..data.chosen import AUTO, scale_for
from ..data.read import read
from ..fits.penalised import PenalisedFit, fit_penalised
from ..sums.problem import Problem
from ..sums.rows import sums_of
from .model import check_varies
from .streaming import StreamingModel

if TYPE_CHECKING:
    from ..fits.paths import Path


class PenalisedModel(StreamingModel):
    """A model with a given penalty `alpha`."""

    fit_class: "type[PenalisedFit]"
    alpha: Number = 1.0
    scale: "str | None" = AUTO

    def solve(self, problem: Problem) -> PenalisedFit:
        return fit_penalised(self.fit_class, problem, self.alpha)

    def _check_settings(self) -> None:
        super()._check_settings()
        positive(self.alpha, "alpha", or_zero=True)

    def _scale(self) -> "str | None":
        return scale_for(self.alpha, self.scale)

    def _shown(self, name: str) -> object:
        return (self._scale() or self.scale) if name == "scale" else getattr(self, name)


def path_of(model: PenalisedModel, X: object, y: object, weights: object, alphas: object) -> "Path":
    """The path of the model's method, with its settings but for the penalty."""
    from ...methods.cross_validation import checked_penalties
    from ..fits.paths import fit_path

    problem = model.problem(sums_of(model.prepare(read(X, y, weights))))
    check_varies(problem)
    return fit_path(model.fit_class, problem, None if alphas is None else checked_penalties(alphas))
