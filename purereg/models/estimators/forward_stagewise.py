"""`ForwardStagewise`."""

from ...errors import positive, whole
from ...exact import Number, Ratio
from ...methods.stagewise import MOST_STEPS
from ...runtime import TYPE_CHECKING, Floats
from ..fits.stagewise import StagewiseFit, fit_stagewise
from ..sums.problem import Problem
from .streaming import StreamingModel


class ForwardStagewise(StreamingModel):
    """With `n_steps`, every step moves. Without it, the search ends when no move helps.

    `coef_` is the point of the path with the least RSS. With the default step and no `n_steps`,
    it explains 98% of what least squares does, or the fit is refused.

    >>> ForwardStagewise(step=0.5, n_steps=4, scale=None).fit([[0], [1]], [0, 1]).path_
    [[0.5], [1.0], [0.5], [1.0]]
    """

    parameters = ("step", "n_steps", "scale", "fit_intercept", "degree")
    fit_class = StagewiseFit

    def __init__(
        self,
        step: "Number | None" = None,
        n_steps: "int | None" = None,
        scale: "str | None" = "std",
        fit_intercept: bool = True,
        degree: object = 1,
    ) -> None:
        self.step = step
        self.n_steps = n_steps
        self.scale = scale
        self.fit_intercept = fit_intercept
        self.degree = degree

    @property
    def step_(self) -> float:
        return self.fitted().step

    @property
    def n_steps_(self) -> int:
        return self.fitted().steps

    @property
    def path_(self) -> list[Floats]:
        """The scaled coefficients after each step."""
        return list(self.fitted().path())

    def solve(self, problem: Problem) -> StagewiseFit:
        step = None if self.step is None else Ratio.of(self.step)
        return fit_stagewise(problem, step, self.n_steps)

    if TYPE_CHECKING:

        def fitted(self) -> StagewiseFit: ...

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.step is not None:
            positive(self.step, "step")
        if self.n_steps is not None:
            whole(self.n_steps, "n_steps", 1, MOST_STEPS)
