"""The stagewise key: the centred columns, each move that is tried, and the way back to X."""

from __future__ import annotations

from ...exact import Ratio
from ...models.estimators.forward_stagewise import ForwardStagewise
from ...models.fits.stagewise import StagewiseFit, net_steps
from ...models.sums.centred import CentredSums
from ...models.sums.problem import Problem
from ...models.text import number
from ..document import MOST_ROWS, as_typed
from .worksheet import Worksheet, design_rows

MOST_TRIALS = 20  # steps shown in full; of a longer path, only the first three
STEPS_IN_A_TABLE = 4


class Walk:
    """Where moves lead on a problem, with the step as it was typed."""

    def __init__(self, problem: Problem, step: float) -> None:
        self.problem = problem
        self.sums = CentredSums(problem)
        self.step = Ratio.of(as_typed(step))

    def scaled(self, moves: list[int]) -> list[Ratio]:
        counts = net_steps(moves, self.problem.size)
        return [self.step * counts[j] for j in self.sums.columns]

    def coefficients(self, moves: list[int]) -> list[Ratio]:
        slopes = zip(self.scaled(moves), self.sums.scales)
        return self.sums.with_intercept([(v / scale).reduced() for v, scale in slopes])

    def rss(self, moves: list[int]) -> str:
        """With enough digits to tell small steps apart."""
        value = self.problem.sums.residual_squares(self.coefficients(moves))
        return number(value.rounded(), 9)


class WholeWalk(ForwardStagewise):
    """Like the function `stagewise`, it ends at the last step, even if an earlier one was best."""

    def solve(self, problem: Problem) -> StagewiseFit:
        fit = super().solve(problem)
        last = Walk(problem, fit.step).coefficients(fit.moves)
        return StagewiseFit(problem, last, fit.step, fit.moves, len(fit.moves))


def show_stagewise(sheet: Worksheet, fit: StagewiseFit) -> None:
    document = sheet.document
    walk = Walk(sheet.problem, fit.step)
    if sheet.problem.intercept or sheet.problem.scale:
        _show_columns(sheet, walk)
    document.section("The moves")
    document.say(
        f"The coefficients start at 0, where the RSS is {walk.rss([])}. Each step tries "
        f"±{document.number(walk.step)} on each, and takes the first move with the least RSS."
    )
    count = fit.steps if fit.steps <= MOST_TRIALS else 3
    for start in range(0, count, STEPS_IN_A_TABLE):
        _show_trials(sheet, walk, fit.moves, range(start, min(start + STEPS_IN_A_TABLE, count)))
    best = fit.moves[: fit.best]
    if fit.best < fit.steps:
        document.say(f"Of {fit.steps} steps, step {fit.best} leaves the least RSS.")
    elif count < fit.steps:
        document.say(f"It goes on in this way to step {fit.steps}.")
    if sheet.problem.scale:
        scaled = document.vector(walk.scaled(best))
        document.say(f"The slopes are Z's coefficients, {scaled}, divided by the scales.")
    if sheet.problem.intercept:
        document.say("The intercept is ȳ, less each slope times its column's mean.")
    sheet.show_coefficients(walk.coefficients(best), fit.rounded)


def _show_columns(sheet: Worksheet, walk: Walk) -> None:
    document = sheet.document
    problem = sheet.problem
    columns = walk.sums.columns
    centres = [problem.sums.mean(j) if problem.intercept else Ratio(0) for j in [*columns, -1]]
    meaning = "Z is X"
    if problem.intercept:
        meaning = (
            "Centring takes the intercept out. y has the mean "
            f"ȳ = {document.number(centres[-1])}, and Z is the other columns less their means, "
            + document.vector(centres[:-1])
        )
    if problem.scale:
        scales = document.vector(walk.sums.scales)
        meaning += f", with each divided by its scale, {scales}, which is its {sheet.scale_name()}"
    document.section("The columns that are stepped on")
    document.say(meaning + ". The steps are on Z.")
    rows = design_rows(sheet.data.between(0, MOST_ROWS), [*columns, -1])
    centred = [[value - centre for value, centre in zip(row, centres)] for row in rows]
    Z = [[value / scale for value, scale in zip(row, walk.sums.scales)] for row in centred]
    y = [row[-1] for row in centred]
    caption = "[Z | y − ȳ]" if problem.intercept else "[Z | y]"
    document.matrix(caption, Z, y, height=len(sheet.data.rows))


def _show_trials(sheet: Worksheet, walk: Walk, moves: list[int], steps: range) -> None:
    """A row for each move that is tried, and a column for each of these steps."""

    def in_words(move: int) -> str:
        return f"{sheet.names[abs(move)]} {'up' if move > 0 else 'down'}"

    moved = {abs(moves[done]) for done in steps}
    others = [j for j in walk.sums.columns if j not in moved]
    rows = []
    for j in sorted([*moved, *others][:MOST_ROWS]):
        for move in (-j, j):
            rows.append([in_words(move), *(walk.rss([*moves[:done], move]) for done in steps)])
    header = [f"step {done + 1}: {in_words(moves[done])}" for done in steps]
    sheet.document.table(["RSS after trying", *header], rows)
