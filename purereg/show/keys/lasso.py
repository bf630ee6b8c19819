"""The lasso's key: the search for the signs, their equations, and the check that they are right."""

from ...exact import Matrix, Ratio, Vector
from ...matrix.algebra import transpose
from ...methods.active_set import ActiveSetMethod
from ...methods.irrational import sqrt
from ...models.fits.lasso import LassoFit, LassoSolver
from ...runtime import Integers
from .elimination import EVERY_STEP
from .worksheet import MOST_UNKNOWNS, Worksheet


class RecordedSearch(ActiveSetMethod):
    """Keeps each round's signs to try, and the slopes that they led to."""

    def __init__(self, XtX: Matrix, Xty: Vector, lambdas: list[Ratio]) -> None:
        super().__init__(XtX, Xty, lambdas)
        self.rounds: list[tuple[Integers, list[Ratio]]] = []

    def best_with_signs(self, w: list[Ratio], signs: Integers) -> list[Ratio]:
        slopes = super().best_with_signs(w, signs)
        self.rounds.append((list(signs), slopes))
        return slopes


def show_lasso(sheet: Worksheet, fit: LassoFit, alpha: Ratio) -> None:
    document = sheet.document
    problem = sheet.problem
    if len(sheet.columns) > MOST_UNKNOWNS:
        sheet.show_coefficients(fit.exact, fit.rounded)
        return
    w = fit.solver(problem, False).at(alpha)
    n = problem.sums.total_weight()
    limits = [alpha * n * sqrt(square) for square in sheet.squared_scales()]
    product = f"{document.number(n)} × {document.number(alpha)} = {document.number(n * alpha)}"
    scaling = f", times its {sheet.scale_name()}" if problem.scale else ""
    exception = " The intercept has λ = 0." if problem.intercept else ""
    total = " Here n is the total weight." if sheet.data.weights else ""
    document.section("The signs")
    document.say(f"Each column has the limit λ = nα = {product}{scaling}.{total}{exception}")
    if len(sheet.columns) <= EVERY_STEP:
        _show_search(sheet, alpha)
        _show_active_equations(sheet, w, limits)
    else:
        document.say("The search for the signs is too long to show.")
    sheet.show_coefficients(w, fit.rounded)
    rule = f"{sheet.Xt}r must be λ·sign(w), or within ±λ where w is 0."
    sheet.show_check(w, rule, f", and λ = {document.vector(limits)}")


def _show_search(sheet: Worksheet, alpha: Ratio) -> None:
    """From no columns, as `methods.lasso` searches. The intercept is always in the fit."""
    document = sheet.document
    solver = LassoSolver(sheet.problem, False)
    search = RecordedSearch(solver.ZtZ, solver.Zty, [alpha * limit for limit in solver.limits])
    search.optimum([Ratio(0)] * len(solver.Zty))
    names = [sheet.names[j] for j in solver.centred.columns]
    document.say(
        f"Start with every slope at 0. While some column's |{sheet.Xt}r|/λ is above 1, "
        f"let in the greatest, with the sign of its {sheet.Xt}r, and solve again."
    )
    for (_, before), (signs, after) in zip(search.rounds, search.rounds[1:]):
        w = solver.centred.with_intercept(before)
        text = f"When w is {sheet.vector(w)}, {sheet.Xt}r is {document.vector(sheet.Xtr(w))}, so "
        entering = next(j for j, sign in enumerate(signs) if sign and not before[j])
        text += f"{names[entering]} enters with {'+' if signs[entering] > 0 else '−'}."
        for name, old, new in zip(names, before, after):
            if old and not new:
                text += f" On the way to the new solution, {name} reaches 0 and leaves."
        document.say(text)


def _show_active_equations(sheet: Worksheet, w: list[Ratio], limits: list[Ratio]) -> None:
    """The normal equations of the columns whose coefficients are not 0."""
    columns = sheet.columns
    active = [i for i, j in enumerate(columns) if w[j] or j == 0]
    unused = [sheet.names[j] for i, j in enumerate(columns) if i not in active]
    if unused:
        sheet.document.say(f"That leaves {', '.join(unused)} at 0, and out of the equations.")
    XtX, Xty = sheet.normal_equations()
    A = [[XtX[i][k] for k in active] for i in active]
    b = [Xty[i] - limits[i] * w[columns[i]].sign() for i in active]
    if active:
        parts: dict[str, Matrix] = {sheet.Xt + "X": A, sheet.Xt + "y − λ·sign(w)": transpose([b])}
        sheet.eliminate(parts, [columns[i] for i in active])
