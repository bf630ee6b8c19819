"""`ForwardStagewise`, the estimator for `methods.stagewise`."""

from purereg.errors import DataError, positive, whole
from purereg.estimators.base import LinearModel
from purereg.estimators.penalised import as_float_if_possible
from purereg.exact import Ratio, over_one_denominator
from purereg.irrational import leading_bits, sqrt
from purereg.methods.stagewise import MOST_STEPS, TIE_BITS, moves, path
from purereg.progress import report
from purereg.runtime import TYPE_CHECKING, Any, Floats, Integers
from purereg.sums.centred import CentredSums
from purereg.sums.problem import Problem, Solution

if TYPE_CHECKING:
    from purereg.inference.layout import Summary

STEPS_PER_DEVIATION = 1000  # a default step moves the fit by this part of y's standard deviation


class StagewiseSolution(Solution):
    """The best point of a walk. A move of ±j is a step up or down on column j of the design."""

    step: float
    moves: Integers
    best: int  # the number of moves after which the RSS was least


class Steps:
    """The normal equations with each coefficient measured in steps, as `moves` takes them.

    A step on centred column j is strides[j]/unit in that column's own units.
    """

    def __init__(self, sums: CentredSums, step: Ratio) -> None:
        strides = [leading_bits(step / scale, 96) for scale in sums.scales]
        self.strides, self.unit = over_one_denominator(strides)
        self.ZtZ, Zty = sums.normal_equations(self.strides)
        self.Zty = [product * self.unit for product in Zty]


class ForwardStagewise(LinearModel):
    """With `n_steps`, every step moves. Without it, the search ends when no move helps.

    `coef_` is the point of the path with the least RSS.

    >>> ForwardStagewise(step=0.5, n_steps=4, scale=None).fit([[0], [1]], [0, 1]).path_
    [[0.5], [1.0], [0.5], [1.0]]
    """

    parameters = ("step", "n_steps", "scale", "fit_intercept", "degree")
    title = "Forward stagewise"
    result_class = StagewiseSolution

    def __init__(
        self,
        step: Any = None,
        n_steps: "int | None" = None,
        scale: "str | None" = "std",
        fit_intercept: bool = True,
        degree: Any = 1,
    ) -> None:
        self.step = step
        self.n_steps = n_steps
        self.scale = scale
        self.fit_intercept = fit_intercept
        self.degree = degree

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.step is not None:
            positive(self.step, "step")
        if self.n_steps is not None:
            whole(self.n_steps, "n_steps", 1, MOST_STEPS)

    def _solve(self, problem: Problem) -> Solution:
        sums = CentredSums(problem)
        step = default_step(sums) if self.step is None else Ratio.of(self.step)
        steps = Steps(sums, step)
        taken, best = self._walk(steps, sums.columns) if sums.columns else ([], 0)
        counts = _counts(taken[:best], problem.size)
        slopes = [Ratio(counts[j] * d, steps.unit) for j, d in zip(sums.columns, steps.strides)]
        solution = StagewiseSolution(problem, sums.with_intercept(slopes))
        solution.step, solution.moves, solution.best = step.rounded(), taken, best
        return solution

    def _walk(self, steps: Steps, columns: Integers) -> tuple[Integers, int]:
        """The moves, and the number of them after which the RSS was least."""
        tie = min([steps.ZtZ[j][j] for j in range(len(columns))]) >> TIE_BITS
        taken, limit = [], self.n_steps or MOST_STEPS + 1
        fallen = most_fallen = best = 0
        for number, (j, sign, fall) in zip(range(1, limit + 1), moves(steps.ZtZ, steps.Zty)):
            if self.n_steps is None and fall <= tie:
                break
            taken.append(sign * columns[j])
            fallen += fall
            if fallen > most_fallen + tie:
                most_fallen, best = fallen, number
            if not number % 10000:
                report("stepping", number, limit)
        if len(taken) > MOST_STEPS:
            raise DataError(
                f"stagewise is still improving after {MOST_STEPS} steps. "
                "Use a larger step, or set n_steps."
            )
        return taken, best

    @property
    def step_(self) -> float:
        return self._walked().step

    @property
    def n_steps_(self) -> int:
        return len(self._walked().moves)

    @property
    def scaled_coef_(self) -> Floats:
        walk = self._walked()
        return [n * walk.step for n in _counts(walk.moves[: walk.best], walk.problem.size)[1:]]

    @property
    def path_(self) -> list[Floats]:
        """The scaled coefficients after each step."""
        walk = self._walked()
        taken = [(move - 1, 1) if move > 0 else (-move - 1, -1) for move in walk.moves]
        return path(taken, walk.step, walk.problem.size - 1)

    def _path_points(self, stride: int) -> list[tuple[int, Floats]]:
        """The start, every `stride`th step and the last, each with its scaled coefficients."""
        walk, points = self._walked(), []
        counts = [0] * walk.problem.size
        for start in range(0, len(walk.moves) + stride, stride):
            points.append((min(start, len(walk.moves)), [n * walk.step for n in counts[1:]]))
            more = _counts(walk.moves[start : start + stride], len(counts))
            counts = [n + added for n, added in zip(counts, more)]
        return points

    def _walked(self) -> StagewiseSolution:
        solution = self._fitted()
        assert isinstance(solution, StagewiseSolution)
        return solution

    def _describe(self, summary: "Summary", level: float) -> None:
        super()._describe(summary, level)
        summary.add_setting("step", self.step_, self._walked().problem.scale)
        summary.settings["steps"] = self.n_steps_


def default_step(sums: CentredSums) -> Ratio:
    squares = [Ratio(sums.entry(j, j)) / s / s for j, s in zip(sums.columns, sums.scales)]
    deviations = sqrt(Ratio(sums.entry(-1, -1)) / max(squares or [Ratio(1)])) or Ratio(1)
    return as_float_if_possible(deviations / STEPS_PER_DEVIATION)


def _counts(taken: Integers, size: int) -> Integers:
    """The net steps on each column of the design."""
    counts = [0] * size
    for move in taken:
        counts[abs(move)] += 1 if move > 0 else -1
    return counts
