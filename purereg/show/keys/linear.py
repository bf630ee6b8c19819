"""The keys for least squares and ridge, which both solve normal equations."""

from __future__ import annotations

from ...exact import Matrix, Ratio
from ...matrix.algebra import diagonal, exact_sum
from ...methods.irrational import sqrt
from ...models.fits.fit import LinearFit
from .elimination import Elimination
from .worksheet import MOST_UNKNOWNS, Worksheet, as_column


def show_least_squares(sheet: Worksheet, fit: LinearFit) -> None:
    elimination = solve_equations(sheet, Ratio(0))
    w = _coefficients(sheet, elimination, fit)
    if elimination and not sheet.document.brief:
        rule = "At the optimum, r is at right angles to each column."
        sheet.show_check(w, rule, "ideal", [0] * len(sheet.columns))
        if sheet.problem.sums.count > len(sheet.columns):
            _show_standard_errors(sheet, elimination.inverse(), w)


def show_ridge(sheet: Worksheet, fit: LinearFit, alpha: Ratio) -> None:
    elimination = solve_equations(sheet, alpha)
    w = _coefficients(sheet, elimination, fit)
    if elimination and not sheet.document.brief:
        balance = [alpha * d * w[j] for d, j in zip(sheet.squared_scales(), sheet.columns)]
        rule = "At ridge's optimum, the penalty balances the residuals."
        sheet.show_check(w, rule, "αDw", balance)


def left_side(sheet: Worksheet, alpha: Ratio) -> tuple[str, Matrix]:
    """The label and the matrix of the normal equations, with a ridge penalty unless alpha is 0."""
    XtX = sheet.normal_equations()[0]
    if not alpha:
        return sheet.Xt + "X", XtX
    penalties = diagonal([alpha * d for d in sheet.squared_scales()])
    return sheet.Xt + "X + αD", exact_sum(XtX, penalties)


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
        _show_penalty(sheet, alpha, label, A)
    parts[sheet.Xt + "y"] = as_column(Xty)
    elimination = sheet.eliminate(parts, sheet.columns)
    if elimination.reduction.free:
        elimination.show_none_or_many("w")
        return None
    if document.brief:
        document.say(f"det({label}) = {document.number(elimination.reduction.determinant)}.")
    else:
        elimination.show_determinant()
        elimination.show_inverse()
    return elimination


def meaning_of_d(sheet: Worksheet) -> str:
    entry = "1"
    if sheet.problem.scale:
        entry = f"the square of its {sheet.scale_name()}"
    if sheet.problem.intercept:
        return f"D is diagonal. The intercept has 0, so no penalty; each other column has {entry}."
    return f"D is diagonal, and each column has {entry}."


def _show_penalty(sheet: Worksheet, alpha: Ratio, label: str, A: Matrix) -> None:
    document = sheet.document
    D = diagonal(sheet.squared_scales())
    text = f"The penalty is α = {document.number(alpha)}. {meaning_of_d(sheet)}"
    if document.brief:
        document.step("D", D)
        document.say(text)
        return
    document.say(f"{text} Adding αD shrinks the coefficients, and keeps every pivot above 0.")
    document.matrix("D", D)
    document.matrix(label, A)


def _coefficients(sheet: Worksheet, elimination: Elimination | None, fit: LinearFit) -> list[Ratio]:
    w = sheet.problem.with_zeros(elimination.reduction.solution()) if elimination else fit.exact
    sheet.show_coefficients(w, fit.rounded)
    return w


def _show_standard_errors(sheet: Worksheet, inverse: Matrix, w: list[Ratio]) -> None:
    document = sheet.document
    n = sheet.problem.sums.count
    p = len(inverse)
    rss = sheet.problem.sums.residual_squares(w)
    squares = "each r² times its weight" if sheet.data.weights else "r²"
    document.heading("The standard errors")
    document.say(
        f"The noise has the variance s² = RSS/(n − p) = ({document.number(rss)})/({n} − {p}) = "
        f"{document.number(rss / (n - p))}, where RSS sums {squares}. A coefficient's variance is "
        "s² times its entry on the inverse's diagonal, and its standard error is the root of that."
    )
    variances = [rss / (n - p) * inverse[j][j] for j in range(p)]
    rows = zip(sheet.names.values(), variances, map(sqrt, variances))
    document.table(["", "variance", "standard error"], list(rows))
