"""Forward stagewise regression on a problem, by `methods.stagewise`."""

from ...errors import DataError, listing
from ...exact import Ratio, over_one_denominator
from ...methods.irrational import sqrt
from ...methods.stagewise import MOST_STEPS, moves, strides_of, tie_margin
from ...runtime import INFINITY, TYPE_CHECKING, Floats, Integers
from ..progress import show_progress
from ..sums.centred import CentredSums
from ..sums.problem import Problem
from .fit import LinearFit
from .least_squares import unpenalised
from .penalised import as_float_if_possible

if TYPE_CHECKING:
    from collections.abc import Iterator

STEPS_PER_DEVIATION = 1000  # a default step moves the fit by this part of y's standard deviation
SMALLER_STEPS = 3  # times that a default step which stops short is divided by 8
CHECK_EVERY = 10000


class StagewiseFit(LinearFit):
    """The best point of a walk, which is after `best` moves.

    A move of ±j is a step up or down on column j of the design.
    """

    name = "stagewise"
    title = "Forward stagewise"
    parameters = ("step", "steps")

    def __init__(
        self,
        problem: Problem,
        exact: list[Ratio],
        step: float,
        moves: Integers,
        best: int,
    ) -> None:
        super().__init__(problem, exact)
        self.step = step
        self.moves = moves
        self.steps = len(moves)
        self.best = best

    def scaled(self) -> Floats:
        return [n * self.step for n in net_steps(self.moves[: self.best], self.problem.size)[1:]]

    def path(self) -> "Iterator[Floats]":
        """The scaled coefficients after each step."""
        counts = [0] * self.problem.size
        point = [0.0] * (self.problem.size - 1)
        for move in self.moves:
            j = abs(move)
            counts[j] += 1 if move > 0 else -1
            point[j - 1] = counts[j] * self.step
            yield point[:]


def fit_stagewise(problem: Problem, step: "Ratio | None", n_steps: "int | None") -> StagewiseFit:
    """With neither setting, the step is made smaller until the fit comes near least squares'."""
    sums = CentredSums(problem)
    goal = _goal(problem) if step is None and n_steps is None else Ratio(0)
    if step is None:
        step = _default_step(sums)
    if not 0 < step.rounded() < INFINITY:
        raise DataError("the step is out of a float's range. Scale by std, or rescale y.")
    for _ in range(SMALLER_STEPS + 1):
        fit, ran_out = _walk(sums, step, n_steps, goal)
        if _explained(problem, fit.exact) >= goal:
            return fit
        if ran_out:
            break
        step /= 8
    raise _falls_short(problem)


def net_steps(taken: Integers, size: int) -> Integers:
    """The steps up less the steps down, on each column of the design."""
    counts = [0] * size
    for move in taken:
        counts[abs(move)] += 1 if move > 0 else -1
    return counts


def _walk(
    sums: CentredSums, step: Ratio, n_steps: "int | None", goal: Ratio
) -> tuple[StagewiseFit, bool]:
    """The walk's best point, and whether it ran out of steps, or would, before the goal."""
    problem = sums.problem
    columns = sums.columns
    # `moves` counts each coefficient in steps. One step on column j is strides[j]/unit of it.
    strides, unit = over_one_denominator(strides_of(step, sums.scales))
    ZtZ, Zty = sums.normal_equations(strides)
    Zty = [product * unit for product in Zty]
    wanted = (goal * (sums.total * problem.sums.denominator() * unit**2)).floor()
    tie = tie_margin([ZtZ[j][j] for j in range(len(columns))] or [0])
    limit = n_steps or MOST_STEPS
    taken: Integers = []
    fallen = most_fallen = best = checked = 0
    ran_out = False
    for j, sign, fall in moves(ZtZ, Zty) if columns else ():
        if n_steps is None and fall <= tie:
            break
        if len(taken) == limit:
            ran_out = True
            break
        taken.append(sign * columns[j])
        fallen += fall
        if fallen > most_fallen + tie:
            most_fallen = fallen
            best = len(taken)
        if not len(taken) % CHECK_EVERY:
            show_progress("stepping", len(taken), limit)
            # The RSS falls ever more slowly, so the present pace is the best to be hoped for.
            if fallen + (fallen - checked) * (limit - len(taken)) // CHECK_EVERY < wanted:
                ran_out = True
                break
            checked = fallen
    if ran_out and n_steps is None and not goal:
        raise DataError(
            f"stagewise is still improving after {MOST_STEPS} steps. "
            "Use a larger step, or set n_steps."
        )
    counts = net_steps(taken[:best], problem.size)
    slopes = [Ratio(counts[j] * stride, unit) for j, stride in zip(columns, strides)]
    return StagewiseFit(problem, sums.with_intercept(slopes), step.rounded(), taken, best), ran_out


def _default_step(sums: CentredSums) -> Ratio:
    squares = [Ratio(sums.entry(j, j)) / s / s for j, s in zip(sums.columns, sums.scales)]
    deviations = sqrt(Ratio(sums.entry(-1, -1)) / max(squares or [Ratio(1)])) or Ratio(1)
    return as_float_if_possible(deviations / STEPS_PER_DEVIATION)


def _goal(problem: Problem) -> Ratio:
    """98% of what least squares explains. With too few rows for that, there is no goal."""
    sums = problem.sums
    if sums.count <= len(problem.columns):
        return Ratio(0)
    most = _explained(problem, unpenalised(problem))
    if most < sums.squares(-1, problem.intercept) / 10**9:
        return Ratio(0)  # no column explains anything
    return most - min(most, sums.squares(-1, centred=True) or most) / 50


def _explained(problem: Problem, coefficients: list[Ratio]) -> Ratio:
    sums = problem.sums
    return sums.squares(-1, problem.intercept) - sums.residual_squares(coefficients)


def _falls_short(problem: Problem) -> DataError:
    names = problem.schema.terms.names()
    best = unpenalised(problem)
    parts = [w * w * problem.sums.squares(j, problem.intercept) for j, w in enumerate(best)]
    largest = [names[j] for j in problem.slope_columns() if parts[j] * 100 > max(parts)]
    return DataError(
        f"stagewise cannot come near the best fit, which rests on {listing(largest)}: the columns "
        "are too alike, or too unlike in size, for small steps. Use ridge regression or the lasso."
    )
