"""The sections that explanations share: the data, the normal equations, the result, the check."""

from __future__ import annotations

from purereg.design import Design
from purereg.exact import Ratio
from purereg.inputs import Data
from purereg.matrix import dot
from purereg.models.fit import Fit
from purereg.models.ridge import RidgeSolver
from purereg.normal import Solution
from purereg.render.document import MOST_ROWS, Document
from purereg.render.elimination import eliminate

MOST_TABLEAU_TERMS = 300


def names_of(fit: Fit) -> list[str]:
    names = fit.moments.term_names()
    return [names[j] for j in fit.terms]


def show_rows(page: Document, title: str, fit: Fit, data: Data) -> None:
    names = names_of(fit)
    more = f" and {len(names) - 20} more" if len(names) > 20 else ""
    page.heading(f"{title}: the data")
    page.say(
        f"X has {len(data.rows)} rows, and the columns {', '.join(names[:20])}{more}. "
        f"The target is {data.schema.target}."
        + (" W holds the rows' weights on its diagonal." if data.weights else "")
        + (" Numbers are exact fractions of the values as typed." if page.fractions else "")
    )
    if fit.dropped():
        page.say(f"Constant beside the intercept, so left out: {', '.join(fit.dropped()[:20])}.")
    head = data.between(0, MOST_ROWS)
    design = Design(head, fit.moments.degrees)
    X = [
        [Ratio(design.columns[j][i], design.units[j]) for j in fit.terms[:20]]
        for i in range(len(head.rows))
    ]
    blocks = [X] + [[[value] for value in column] for column in (head.y, head.weights) if column]
    page.matrix("[X | y | weights]" if data.weights else "[X | y]", *blocks, height=len(data.rows))


def show_normal_equations(page: Document, fit: Fit, alpha: Ratio) -> Solution | None:
    moments, terms = fit.moments, fit.terms
    page.heading("The normal equations")
    if len(terms) > MOST_TABLEAU_TERMS:
        page.say(f"There are {len(terms)} of them, too many to show.")
        return None
    weighted = "XᵀWX" if moments.log_weights or moments.total_weight() - moments.count else "XᵀX"
    right, label = weighted[:-1] + "y", weighted + (" + λD" if alpha else "")
    page.say(f"The best coefficients w satisfy ({label})·w = {right}.")
    sums, below = moments.table(), moments.summed().denominator
    page.matrix(weighted, [[Ratio(sums[i][j], below) for j in terms] for i in terms])
    page.matrix(right, [[Ratio(sums[i][-1], below)] for i in terms])
    solver = RidgeSolver(fit)
    A, (b,) = solver.equations(alpha)
    below *= alpha.denominator * solver.unit
    if alpha:
        square = {
            None: "1",
            "std": "the column's variance",
            "variance": "the column's squared variance",
        }
        page.say(
            f"Ridge adds λ = {page.number(alpha)} times {square[fit.scale]} to each diagonal entry"
            f"{' except the intercept’s' if fit.intercept else ''}. That shrinks the "
            "coefficients, and keeps every pivot above 0."
        )
        page.matrix("The diagonal of λD", [[alpha * fit.squared_scale(j) * bool(j) for j in terms]])
        page.matrix(label, [[Ratio(entry, below) for entry in row] for row in A])
    solution = eliminate(page, A, b, below, label, names_of(fit))
    return solution and fit.placed(solution)


def show_coefficients(page: Document, fit: Fit, solution: Solution, actual: Fit | None) -> None:
    page.heading("The coefficients")
    rounded = solution.rounded()
    page.table(
        ["", "w", "nearest float"],
        [
            [name, page.number(solution.ratio(j)), repr(rounded[j])]
            for j, name in zip(fit.terms, names_of(fit))
        ],
    )
    if actual and actual.coefficients != rounded:
        moved = [
            f"{name} = {actual.coefficients[j]!r}"
            for j, name in zip(fit.terms, names_of(fit))
            if actual.coefficients[j] != rounded[j]
        ]
        page.say(
            "The model is given floats, which are not quite the numbers as typed. That moves the "
            f"last digits: it returns {', '.join(moved)}."
        )


def residual_products(fit: Fit, data: Data, solution: Solution) -> tuple[list[Ratio], list[Ratio]]:
    """The first residuals r, and XᵀWr, both taken from the rows."""
    design = Design(data, fit.moments.degrees)
    residuals = design.times([-n for n in solution.numerators] + [solution.denominator])
    below, weighted = design.unit * solution.denominator, design.weighted(residuals)
    return [Ratio(r, below) for r in residuals[:MOST_ROWS]], [
        Ratio(dot(design.columns[j], weighted), below * design.units[j] * design.weight_unit)
        for j in fit.terms
    ]


def show_check(page: Document, fit: Fit, data: Data, solution: Solution, alpha: Ratio) -> None:
    page.heading("The check")
    residuals, pulls = residual_products(fit, data, solution)
    page.matrix("The residuals r = y − Xw", [[r] for r in residuals], height=len(data.rows))
    label = "XᵀWr" if data.weights else "Xᵀr"
    if alpha:
        page.say(f"At ridge's optimum, {label} is balanced by the penalty: {label} − λDw = 0.")
        label += " − λDw"
        pulls = [
            p - alpha * fit.squared_scale(j) * solution.ratio(j) * bool(j)
            for p, j in zip(pulls, fit.terms)
        ]
    else:
        page.say(f"At the optimum, the residuals are at right angles to every column: {label} = 0.")
    page.matrix(label, [[pull] for pull in pulls])
    if any(pulls):
        page.say(
            "With this many columns w is carried to many digits, not exactly, so a trace is left."
        )
