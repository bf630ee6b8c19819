"""`ForwardStagewise`, the estimator for `methods.stagewise`."""

from ..errors import DataError, listing, positive, whole
from ..exact import Ratio, over_one_denominator
from ..irrational import leading_bits, sqrt
from ..methods.stagewise import MOST_STEPS, TIE_BITS, moves, path
from ..progress import report
from ..runtime import INFINITY, TYPE_CHECKING, Any, Floats, Integers
from ..sums.centred import CentredSums
from ..sums.problem import Problem, Solution, rss
from .base import LinearModel
from .penalised import as_float_if_possible, unpenalised

if TYPE_CHECKING:
    from ..inference.layout import Summary

STEPS_PER_DEVIATION = 1000  # a default step moves the fit by this part of y's standard deviation
SMALLER_STEPS = 3  # times that a default step which stops short is divided by 8
CHECK_EVERY = 10000


class StagewiseSolution(Solution):
    """The best point of a walk. A move of ±j is a step up or down on column j of the design."""

    step: float
    moves: Integers
    best: int  # the number of moves after which the RSS was least


class Steps:
    """The normal equations with each coefficient measured in steps, as `moves` takes them.

    A step on centred column j is strides[j]/unit in that column's own units. In these integers,
    an RSS of 1 is `rss_unit`.
    """

    def __init__(self, sums: CentredSums, step: Ratio) -> None:
        strides = [leading_bits(step / scale, 96) for scale in sums.scales]
        self.strides, self.unit = over_one_denominator(strides)
        self.ZtZ, Zty = sums.normal_equations(self.strides)
        self.Zty = [product * self.unit for product in Zty]
        self.rss_unit = sums.total * sums.problem.moments.denominator * self.unit**2


class ForwardStagewise(LinearModel):
    """With `n_steps`, every step moves. Without it, the search ends when no move helps.

    `coef_` is the point of the path with the least RSS. With the default step and no `n_steps`,
    it explains 98% of what least squares does, or the fit is refused.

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
        if not 0 < step.rounded() < INFINITY:
            raise DataError("the step is out of a float's range. Scale by std, or rescale y.")
        is_default = self.step is None and self.n_steps is None
        goal = _goal(problem) if is_default else Ratio(0)
        for _ in range(SMALLER_STEPS + 1):
            solution, ran_out = self._walk(sums, step, goal)
            if not _explained(problem, solution.exact) < goal:
                return solution
            if ran_out:
                break
            step /= 8
        raise _falls_short(problem)

    def _walk(self, sums: CentredSums, step: Ratio, goal: Ratio) -> tuple[StagewiseSolution, bool]:
        """The walk's best point, and whether it ran out of steps, or would, before the goal."""
        steps = Steps(sums, step)
        columns = sums.columns
        limit = self.n_steps or MOST_STEPS
        wanted = (goal * steps.rss_unit).floor()
        tie = min([steps.ZtZ[j][j] for j in range(len(columns))] or [0]) >> TIE_BITS
        taken: Integers = []
        fallen = most_fallen = best = checked = 0
        ran_out = False
        for j, sign, fall in moves(steps.ZtZ, steps.Zty) if columns else ():
            if self.n_steps is None and fall <= tie:
                break
            if ran_out := len(taken) == limit:
                break
            taken.append(sign * columns[j])
            fallen += fall
            if fallen > most_fallen + tie:
                most_fallen = fallen
                best = len(taken)
            if not len(taken) % CHECK_EVERY:
                report("stepping", len(taken), limit)
                # The RSS falls ever more slowly, so the present pace is the best to be hoped for.
                hope = fallen + (fallen - checked) * (limit - len(taken)) // CHECK_EVERY
                if ran_out := hope < wanted:
                    break
                checked = fallen
        if ran_out and self.n_steps is None and not goal:
            raise DataError(
                f"stagewise is still improving after {MOST_STEPS} steps. "
                "Use a larger step, or set n_steps."
            )
        counts = _counts(taken[:best], sums.problem.size)
        slopes = [Ratio(counts[j] * d, steps.unit) for j, d in zip(columns, steps.strides)]
        solution = StagewiseSolution(sums.problem, sums.with_intercept(slopes))
        solution.step = step.rounded()
        solution.moves = taken
        solution.best = best
        return solution, ran_out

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
        walk = self._walked()
        points = []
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


def _goal(problem: Problem) -> Ratio:
    """98% of what least squares explains. With too few rows for that, there is no goal."""
    if problem.moments.count <= len(problem.columns):
        return Ratio(0)
    moments = problem.moments
    most = _explained(problem, unpenalised(problem))
    if most < moments.squares(-1, problem.intercept) / 10**9:
        return Ratio(0)  # no column explains anything
    return most - min(most, moments.squares(-1, centred=True) or most) / 50


def _explained(problem: Problem, coefficients: list[Ratio]) -> Ratio:
    return problem.moments.squares(-1, problem.intercept) - rss(coefficients, problem.moments)


def _falls_short(problem: Problem) -> DataError:
    moments = problem.moments
    names = problem.moments.term_names()
    parts = [
        w * w * moments.squares(j, problem.intercept) for j, w in enumerate(unpenalised(problem))
    ]
    largest = [names[j] for j in problem.slope_columns() if parts[j] * 100 > max(parts)]
    return DataError(
        f"stagewise cannot come near the best fit, which rests on {listing(largest)}: the columns "
        "are too alike, or too unlike in size, for small steps. Use ridge regression or the lasso."
    )


def _counts(taken: Integers, size: int) -> Integers:
    """The net steps on each column of the design."""
    counts = [0] * size
    for move in taken:
        counts[abs(move)] += 1 if move > 0 else -1
    return counts
