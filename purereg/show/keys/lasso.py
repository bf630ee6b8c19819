"""The lasso's key: the equations for the optimum's signs, and the check that these are right."""

from ...exact import Ratio
from ...fits.lasso import LassoFit
from ...irrational import sqrt
from .elimination import EVERY_STEP
from .worksheet import MOST_UNKNOWNS, Worksheet, as_column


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
    document.section("The equations")
    document.introduce(f"Each column has the limit λ = nα = {product}{scaling}.{exception}")
    if len(sheet.columns) <= EVERY_STEP:
        _show_active_equations(sheet, w, limits)
    sheet.show_coefficients(w, fit.rounded)
    rule = f"{sheet.Xt}r must be λ·sign(w), or within ±λ where w is 0."
    sheet.show_check(w, rule, "λ", limits)


def _show_active_equations(sheet: Worksheet, w: list[Ratio], limits: list[Ratio]) -> None:
    """The normal equations of the columns whose coefficients are not 0."""
    columns = sheet.columns
    active = [i for i, j in enumerate(columns) if w[j] or j == 0]
    signs = [f"{sheet.names[j]} {'0+−'[w[j].sign()]}" for j in columns if j]
    sheet.document.introduce(f"Try the signs {', '.join(signs)}. A column with 0 is left out.")
    XtX, Xty = sheet.normal_equations()
    A = [[XtX[i][k] for k in active] for i in active]
    b = [Xty[i] - limits[i] * w[columns[i]].sign() for i in active]
    if active:
        parts = {sheet.Xt + "X": A, sheet.Xt + "y − λ·sign(w)": as_column(b)}
        sheet.eliminate(parts, [columns[i] for i in active])
