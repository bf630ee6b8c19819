"""Forward stagewise regression: from w = 0, keep taking the small step that lowers the RSS most.

Moving coefficient j by δ changes the RSS by δ²·zⱼᵀzⱼ − 2δ·zⱼᵀr, and changes Zᵀr by −δ·Zᵀzⱼ. So
every trial move is judged from the sums, without a look at the rows.
"""

from purereg.errors import DataError
from purereg.exact import Ratio, over_one_denominator
from purereg.models.fit import Fit
from purereg.models.linear import LinearModel
from purereg.models.penalised import as_float_if_possible
from purereg.models.scatter import Scatter
from purereg.normal import Solution
from purereg.progress import report
from purereg.runtime import Any, Integers, Vector, add, sub
from purereg.settings import positive, whole

MOST_STEPS = 1_000_000
STEPS_PER_DEVIATION = 1000  # a default step moves the fit by this part of y's standard deviation
TIE_BITS = 40  # moves this close are tied, so that rounding in the data does not pick between them


class Walk:
    """The state of the search. In integers over one unit, the RSS would fall by

    ±pulls[j] − costs[j] for a move of ±step on column j.
    """

    def __init__(self, scatter: Scatter, step: Ratio) -> None:
        self.scatter = scatter
        self.strides, self.unit = over_one_denominator(  # the step in each column's own units
            [(step / scale).truncated(96).as_integer_ratio() for scale in scatter.scales]
        )
        self.costs = [d * d * square for d, square in zip(self.strides, scatter.diagonal)]
        self.pulls = [2 * d * self.unit * c for d, c in zip(self.strides, scatter.target)]
        self.tie = min(self.costs or [0]) >> TIE_BITS
        self.effects: dict[int, Integers] = {}

    def best_move(self) -> tuple[int, int, int]:
        """The column, direction and gain of the first best move, minus before plus."""
        gains = list(map(sub, map(abs, self.pulls), self.costs))
        good_enough, j = max(gains) - self.tie, 0
        while gains[j] < good_enough:
            j += 1
        return j, 1 if self.pulls[j] > self.tie else -1, gains[j]

    def move(self, j: int, direction: int) -> None:
        if j not in self.effects:
            row = self.scatter.row(j)
            self.effects[j] = [2 * self.strides[j] * d * c for d, c in zip(self.strides, row)]
        self.pulls = list(map(sub if direction > 0 else add, self.pulls, self.effects[j]))


class ForwardStagewise(LinearModel):
    """With `n_steps`, every step moves. Without it, the search ends when no move helps.

    `coef_` is the point of the path with the least RSS.

    >>> ForwardStagewise(step=0.5, n_steps=4, scale=None).fit([[0], [1]], [0, 1]).path_
    [[0.5], [1.0], [0.5], [1.0]]
    """

    parameters = ("step", "n_steps", "scale", "fit_intercept", "degree")
    title = "Forward stagewise"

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

    def _solve(self, fit: Fit) -> Solution:
        scatter = Scatter(fit)
        step = default_step(scatter) if self.step is None else Ratio.of(self.step)
        walk, moves = Walk(scatter, step), []
        gained = most_gained = best = 0
        for number in range(1, (self.n_steps or MOST_STEPS + 1) + 1 if scatter.terms else 0):
            j, direction, gain = walk.best_move()
            if self.n_steps is None and gain <= walk.tie:
                break
            if number > MOST_STEPS:
                raise DataError(
                    f"stagewise is still improving after {MOST_STEPS} steps. "
                    "Use a larger step, set n_steps, or scale by std and fit an intercept."
                )
            walk.move(j, direction)
            moves.append(direction * scatter.terms[j])
            gained += gain
            if gained > most_gained + walk.tie:
                most_gained, best = gained, number
            if not number % 10000:
                report("stepping", number, self.n_steps or MOST_STEPS)
        fit.details = {"step": step.rounded(), "moves": moves, "best": best}
        counts = _counts(moves[:best], fit)
        slopes = [counts[term - 1] * stride for term, stride in zip(scatter.terms, walk.strides)]
        return scatter.solution(slopes, walk.unit)

    @property
    def step_(self) -> float:
        return float(self._fitted().details["step"])

    @property
    def n_steps_(self) -> int:
        return len(self._fitted().details["moves"])

    @property
    def scaled_coef_(self) -> Vector:
        fit = self._fitted()
        return [n * self.step_ for n in _counts(fit.details["moves"][: fit.details["best"]], fit)]

    @property
    def path_(self) -> list[Vector]:
        """The scaled coefficients after each step."""
        return [row for _, row in self._path_points(1)[1:]]

    def _path_points(self, stride: int) -> list[tuple[int, Vector]]:
        """The start, every `stride`th step and the last, each with its scaled coefficients."""
        fit, step = self._fitted(), self.step_
        moves, counts = fit.details["moves"], _counts([], fit)
        points = [(0, [0.0] * len(counts))]
        for number, move in enumerate(moves, 1):
            counts[abs(move) - 1] += 1 if move > 0 else -1
            if not number % stride or number == len(moves):
                points.append((number, [count * step for count in counts]))
        return points


def default_step(scatter: Scatter) -> Ratio:
    widest = max([Ratio(d) / s / s for d, s in zip(scatter.diagonal, scatter.scales)] or [Ratio(1)])
    reach = (Ratio(scatter.entry(-1, -1)) / widest).sqrt() or Ratio(1)
    return as_float_if_possible(reach / STEPS_PER_DEVIATION)


def _counts(moves: Integers, fit: Fit) -> Integers:
    """The net steps of each coefficient. A move of ±j is a step up or down on term j."""
    counts = [0] * (fit.size - 1)
    for move in moves:
        counts[abs(move) - 1] += 1 if move > 0 else -1
    return counts
