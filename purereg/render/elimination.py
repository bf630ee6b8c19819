"""The classroom view of `matrix.gauss_jordan`, recorded while it runs."""

from __future__ import annotations

from purereg import matrix
from purereg.errors import SingularMatrixError
from purereg.exact import Ratio
from purereg.render.document import MOST_COLUMNS, Document
from purereg.runtime import Any, Matrix, Vector

EVERY_STEP = 4  # unknowns up to which each row operation gets its tableau
EVERY_PIVOT = 16  # unknowns up to which exact elimination is run to the end
FIRST_PIVOTS = 2


class _SeenEnoughError(Exception):
    pass


class Recorder:
    """Row i of the classroom tableau is the integer row divided by divisors[i]."""

    def __init__(self, page: Document, A: list[list[int]], b: list[int], denominator: int) -> None:
        self.page, self.size = page, len(A)
        self.tableau = [
            [*row, *(denominator * one for one in ones), value]
            for row, ones, value in zip(A, matrix.identity(len(A)), b)
        ]
        self.divisors = [Ratio(denominator)] * len(A)
        self.before = list(self.tableau)
        self.pivots: list[Ratio] = []
        self.growth = Ratio(1)
        self.previous = 1

    def row(self, i: int) -> list[Ratio]:
        return [Ratio(entry) / self.divisors[i] for entry in self.tableau[i]]

    def show(self, label: str) -> None:
        rows, size = [self.row(i) for i in range(min(self.size, 12))], self.size
        blocks = [
            [row[start:end] for row in rows] for start, end in ((0, size), (size, -1), (-1, None))
        ]
        self.page.matrix(label, *blocks, height=size)

    def observe(self, k: int, i: int) -> None:
        number = self.page.number
        if i == k:
            if self.size > EVERY_PIVOT and k == FIRST_PIVOTS:
                raise _SeenEnoughError
            pivot = self.tableau[k][k]
            self.pivots.append(Ratio(pivot) / self.divisors[k])
            self.divisors[k] = Ratio(pivot)
            self.growth, self.previous = Ratio(pivot, self.previous), pivot
            self.before = list(self.tableau)
            step = f"R{k + 1} ← R{k + 1} ÷ ({number(self.pivots[-1])})"
        else:
            factor = Ratio(self.before[i][k]) / self.divisors[i]
            self.divisors[i] = (self.divisors[i] * self.growth).reduced()
            step = f"R{i + 1} ← R{i + 1} − ({number(factor)})·R{k + 1}"
        if self.size <= EVERY_STEP:
            self.show(step)
        elif i == self.size - 1 - (k == self.size - 1) and (k < FIRST_PIVOTS or k == self.size - 1):
            self.show(
                f"R{k + 1} ← R{k + 1} ÷ ({number(self.pivots[-1])}), then column {k + 1} is cleared"
            )


def eliminate(
    page: Document, A: Matrix, b: Vector, label: str, names: list[str], solve: Any
) -> list[Ratio] | None:
    """Show the solution of A·w = b. None if a pivot vanishes. `solve` finishes a large one."""
    page.heading("Gauss-Jordan elimination")
    (*rows, right), denominator = matrix.whole_multiple([*A, b])
    recorder, size = Recorder(page, rows, right, denominator), len(A)
    recorder.show(f"Start from [{label} | I | right side]")
    try:
        determinant = matrix.gauss_jordan(recorder.tableau, True, recorder.observe)
        inverse = [recorder.row(i)[size:-1] for i in range(size)]
        solution = [Ratio(row[-1], determinant) for row in recorder.tableau]
    except SingularMatrixError as error:
        _show_dependence(page, error.combination, names)
        return None
    except _SeenEnoughError:
        page.say(f"The other {size - FIRST_PIVOTS} pivots go the same way.")
        try:
            *columns, solution = matrix.transpose(
                solve(A, matrix.transpose([*matrix.identity(size)[: MOST_COLUMNS + 1], b]), True)
            )
        except SingularMatrixError as error:
            _show_dependence(page, error.combination, names)
            return None
        inverse = matrix.transpose(columns)
    else:
        page.heading("The determinant")
        page.say(
            f"det({label}) is the product of the pivots: "
            + " × ".join(f"({page.number(pivot)})" for pivot in recorder.pivots)
            + f" = {page.number(Ratio(determinant, denominator**size))}. It is not zero, so the "
            "inverse exists."
        )
    page.heading("The inverse")
    page.matrix(f"({label})⁻¹", inverse)
    return solution


def _show_dependence(page: Document, combination: list[int], names: list[str]) -> None:
    last = len(combination) - 1
    parts = [
        f"({page.number(Ratio(-weight, combination[-1]))})·{name if name != 'intercept' else 1}"
        for weight, name in zip(combination[:-1], names)
        if weight
    ]
    page.heading("The determinant")
    page.say(
        f"Pivot {last + 1}, which belongs to {names[last]}, is 0. So the determinant is 0, and "
        f"there is no inverse. In every row, {names[last]} = {' + '.join(parts) or 0}, so the data "
        "cannot tell their effects apart."
    )
