"""The keys for least squares and ridge, which both solve normal equations."""

from __future__ import annotations

from ...exact import Matrix, Ratio
from ...matrix.algebra import diagonal, transpose
from ...methods.irrational import sqrt
from ...methods.ridge import plus_diagonal
from ...methods.summary import residual_variance
from ...models.fits.fit import LinearFit
from .elimination import Elimination
from .worksheet import MOST_UNKNOWNS, Worksheet


def show_linear(sheet: Worksheet, fit: LinearFit, alpha: Ratio) -> None:
    """Ridge, or least squares if alpha is 0."""
    elimination = solve_equations(sheet, alpha)
    w = sheet.problem.with_zeros(elimination.solution()) if elimination else fit.exact
    sheet.show_coefficients(w, fit.rounded)
    if sheet.document.brief or not elimination:
        return
    if alpha:
        balance = [alpha * d * w[j] for d, j in zip(sheet.squared_scales(), sheet.columns)]
        rule = "At ridge's optimum, the penalty balances the residuals."
        sheet.show_check(w, rule, f", and αDw = {sheet.document.vector(balance)}")
    else:
        sheet.show_check(w, "At the optimum, r is at right angles to each column.")
        if sheet.problem.sums.count > len(sheet.columns):
            _show_standard_errors(sheet, elimination.parts()[1], w)


def left_side(sheet: Worksheet, alpha: Ratio) -> tuple[str, Matrix]:
    """The label and the matrix of the normal equations, with a ridge penalty unless alpha is 0."""
    XtX = sheet.normal_equations()[0]
    if not alpha:
        return sheet.Xt + "X", XtX
    return sheet.Xt + "X + αD", plus_diagonal(XtX, [alpha * d for d in sheet.squared_scales()])


def solve_equations(sheet: Worksheet, alpha: Ratio) -> Elimination | None:
    """Returns None if the normal equations are singular, or are too many to show."""
    document = sheet.document
    document.section("The normal equations")
    if len(sheet.columns) > MOST_UNKNOWNS:
        document.say(f"The {len(sheet.columns)} normal equations are too many to show.")
        return None
    XtX, Xty = sheet.normal_equations()
    label, A = left_side(sheet, alpha)
    parts = {label: A}
    if not document.brief:
        document.say(f"The best coefficients w satisfy ({label})·w = {sheet.Xt}y.")
        document.matrix(sheet.Xt + "X", XtX)
        document.matrix(sheet.Xt + "y", Xty)
        parts["I"] = diagonal([1] * len(A))
    if alpha:
        document.matrix("D", diagonal(sheet.squared_scales()))
        effect = "" if document.brief else " Adding αD keeps every pivot above 0."
        document.say(f"The penalty is α = {document.number(alpha)}. {meaning_of_d(sheet)}{effect}")
    parts[sheet.Xt + "y"] = transpose([Xty])
    elimination = sheet.eliminate(parts, sheet.columns)
    if elimination.free:
        elimination.show_none_or_many("w")
        return None
    if document.brief:
        document.say(f"det({label}) = {document.number(elimination.determinant)}.")
    else:
        elimination.show_determinant()
        elimination.show_inverse(f"({label})⁻¹")
    return elimination


def meaning_of_d(sheet: Worksheet) -> str:
    entry = "1"
    if sheet.problem.scale:
        entry = f"the square of its {sheet.scale_name()}"
    if sheet.problem.intercept:
        return f"D is diagonal. The intercept has 0, so no penalty; each other column has {entry}."
    return f"D is diagonal, and each column has {entry}."


def _show_standard_errors(sheet: Worksheet, inverse: Matrix, w: list[Ratio]) -> None:
    document = sheet.document
    n = sheet.problem.sums.count
    p = len(inverse)
    rss = sheet.problem.sums.residual_squares(w)
    variance = residual_variance(rss, n - p)
    squares = "each r² times its weight" if sheet.data.weights else "r²"
    document.heading("The standard errors")
    document.say(
        f"The noise has the variance s² = RSS/(n − p) = ({document.number(rss)})/({n} − {p}) = "
        f"{document.number(variance)}, where RSS sums {squares}. A coefficient's variance is "
        "s² times its entry on the inverse's diagonal, and its standard error is the root of that."
    )
    variances = [variance * inverse[j][j] for j in range(p)]
    rows = zip(sheet.names.values(), variances, map(sqrt, variances))
    document.table(["", "variance", "standard error"], list(rows))
