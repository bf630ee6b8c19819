"""The stagewise key: the centred columns, each move that is tried, and the way back to X."""

from __future__ import annotations

from ...exact import Number, Ratio
from ...models.estimators.forward_stagewise import ForwardStagewise
from ...models.fits.stagewise import StagewiseFit, net_steps
from ...models.sums.centred import CentredSums
from ...models.sums.problem import Problem
from ...models.text import number
from ..document import MOST_ROWS, as_typed
from .elimination import EVERY_STEP
from .worksheet import Worksheet, design_rows

MOST_TRIALS = 20  # steps shown in full; of a longer path, only the first three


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
    target = "y − ȳ" if sheet.problem.intercept else "y"
    if sheet.problem.intercept or sheet.problem.scale:
        _show_columns(sheet, walk, target)
    document.section("The moves")
    document.say(
        f"The coefficients v start at 0, where the residuals are {target} and the RSS is "
        f"{walk.rss([])}. Each step tries ±{document.number(walk.step)} on each, "
        "and takes the first move with the least RSS."
    )
    _show_trials(sheet, walk, fit.moves)
    best = fit.moves[: fit.best]
    end = f"Step {fit.best} is the last"
    if best != fit.moves:
        end = f"Of {len(fit.moves)} steps, step {fit.best} leaves the least RSS"
    back = "The slopes are v" + (", each over its column's scale" if sheet.problem.scale else "")
    if sheet.problem.intercept:
        back += ". The intercept is ȳ, less each slope times its column's mean"
    document.say(f"{end}, and there v = {document.vector(walk.scaled(best))}. {back}.")
    sheet.show_coefficients(walk.coefficients(best), fit.rounded)


def _show_columns(sheet: Worksheet, walk: Walk, target: str) -> None:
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
    document.matrix(f"[Z | {target}]", Z, y, height=len(sheet.data.rows))


def _show_trials(sheet: Worksheet, walk: Walk, moves: list[int]) -> None:
    document = sheet.document
    names = sheet.names
    columns = walk.sums.columns

    def in_words(move: int) -> str:
        return f"{names[abs(move)]} {'up' if move > 0 else 'down'}"

    shown = moves if len(moves) <= MOST_TRIALS else moves[:3]
    if document.brief and len(columns) <= EVERY_STEP:
        choices = [move for j in columns for move in (-j, j)]
        rows: list[list[str | Number]] = []
        for done, move in enumerate(shown):
            trials = [walk.rss([*moves[:done], choice]) for choice in choices]
            rows.append([done + 1, *trials, in_words(move)])
        document.say("The RSS after each trial is:")
        document.table(["step", *map(in_words, choices), "move"], rows)
        return
    for done, move in enumerate(shown):
        document.say(f"Step {done + 1} moves {in_words(move)}.")
        rows = []
        for j in sorted({*columns[:MOST_ROWS], abs(move)}):
            rows.append([names[j], walk.rss([*moves[:done], -j]), walk.rss([*moves[:done], j])])
        document.table(["", "RSS after a step down", "RSS after a step up"], rows)
