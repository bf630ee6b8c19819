"""The sections that explanations share: the data, the normal equations, the result, the check."""

from __future__ import annotations

from purereg.exact import Ratio, over_one_denominator
from purereg.inputs.data import Data
from purereg.matrix import add, diagonal, dot
from purereg.render.document import MOST_ROWS, Document
from purereg.render.elimination import eliminate
from purereg.sums.design import Design
from purereg.sums.problem import Problem, Solution

MOST_TABLEAU_TERMS = 300


def names_of(problem: Problem) -> list[str]:
    names = problem.moments.term_names()
    return [names[j] for j in problem.columns]


def show_rows(page: Document, title: str, problem: Problem, data: Data) -> None:
    names = names_of(problem)
    more = f" and {len(names) - 20} more" if len(names) > 20 else ""
    page.heading(f"{title}: the data")
    page.say(
        f"X has {len(data.rows)} rows, and the columns {', '.join(names[:20])}{more}. "
        f"The target is {data.schema.target}."
        + (" W holds the rows' weights on its diagonal." if data.weights else "")
        + (" Numbers are exact fractions of the values as typed." if page.fractions else "")
    )
    if problem.left_out():
        page.say(
            f"Constant beside the intercept, so left out: {', '.join(problem.left_out()[:20])}."
        )
    head = data.between(0, MOST_ROWS)
    design = Design(head, problem.moments.terms)
    X = [
        [Ratio(design.columns[j][i], design.units[j]) for j in problem.columns[:20]]
        for i in range(len(head.rows))
    ]
    blocks = [X] + [[[value] for value in column] for column in (head.y, head.weights) if column]
    page.matrix("[X | y | weights]" if data.weights else "[X | y]", *blocks, height=len(data.rows))


def show_normal_equations(page: Document, problem: Problem, alpha: Ratio) -> list[Ratio] | None:
    moments, terms = problem.moments, problem.columns
    page.heading("The normal equations")
    if len(terms) > MOST_TABLEAU_TERMS:
        page.say(f"There are {len(terms)} of them, too many to show.")
        return None
    weighted = "XᵀWX" if moments.is_weighted() else "XᵀX"
    right, label = weighted[:-1] + "y", weighted + (" + λD" if alpha else "")
    page.say(f"The best coefficients w satisfy ({label})·w = {right}.")
    below, (XtX, Xty) = moments.summed().denominator, problem.normal_equations()
    A, b = [[Ratio(entry, below) for entry in row] for row in XtX], [Ratio(v, below) for v in Xty]
    page.matrix(weighted, A)
    page.matrix(right, [[entry] for entry in b])
    if alpha:
        square = {
            None: "1",
            "std": "the column's variance",
            "variance": "the column's squared variance",
        }
        page.say(
            f"Ridge adds λ = {page.number(alpha)} times {square[problem.scale]} "
            f"to each diagonal entry{' except the intercept’s' if problem.intercept else ''}. "
            "That shrinks the coefficients, and keeps every pivot above 0."
        )
        penalties = [alpha * problem.squared_scale(j) * bool(j) for j in terms]
        A = add(A, diagonal(penalties))
        page.matrix("The diagonal of λD", [penalties])
        page.matrix(label, A)
    w = eliminate(page, A, b, label, names_of(problem), problem.solver(1))
    return w and problem.placed(w)


def show_coefficients(
    page: Document, problem: Problem, solution: list[Ratio], actual: Solution | None
) -> None:
    page.heading("The coefficients")
    rounded = [value.rounded() for value in solution]
    page.table(
        ["", "w", "nearest float"],
        [
            [name, page.number(solution[j]), repr(rounded[j])]
            for j, name in zip(problem.columns, names_of(problem))
        ],
    )
    if actual and actual.rounded != rounded:
        moved = [
            f"{name} = {actual.rounded[j]!r}"
            for j, name in zip(problem.columns, names_of(problem))
            if actual.rounded[j] != rounded[j]
        ]
        page.say(
            "The model is given floats, which are not quite the numbers as typed. That moves the "
            f"last digits: it returns {', '.join(moved)}."
        )


def residual_products(
    problem: Problem, data: Data, solution: list[Ratio]
) -> tuple[list[Ratio], list[Ratio]]:
    """The first residuals r, and XᵀWr, both taken from the rows."""
    design = Design(data, problem.moments.terms)
    numerators, denominator = over_one_denominator(solution)
    residuals = design.times([-n for n in numerators] + [denominator])
    below, weighted = design.unit * denominator, design.weighted(residuals)
    return [Ratio(r, below) for r in residuals[:MOST_ROWS]], [
        dot(design.columns[j], weighted) / (below * design.units[j] * design.weight_unit)
        for j in problem.columns
    ]


def show_check(
    page: Document, problem: Problem, data: Data, solution: list[Ratio], alpha: Ratio
) -> None:
    page.heading("The check")
    residuals, pulls = residual_products(problem, data, solution)
    page.matrix("The residuals r = y − Xw", [[r] for r in residuals], height=len(data.rows))
    label = "XᵀWr" if data.weights else "Xᵀr"
    if alpha:
        page.say(f"At ridge's optimum, {label} is balanced by the penalty: {label} − λDw = 0.")
        label += " − λDw"
        pulls = [
            p - alpha * problem.squared_scale(j) * solution[j] * bool(j)
            for p, j in zip(pulls, problem.columns)
        ]
    else:
        page.say(f"At the optimum, the residuals are at right angles to every column: {label} = 0.")
    page.matrix(label, [[pull] for pull in pulls])
    if any(pulls):
        page.say(
            "With this many columns w is carried to many digits, not exactly, so a trace is left."
        )
