"""Gauss-Jordan elimination written out, and what it says about the matrix and the equations."""

from itertools import accumulate

from ...exact import Matrix, Ratio
from ..document import Document, as_typed
from .reduction import Operation, Pivot, Reduction, Rows

EVERY_STEP = 4  # unknowns up to which each row operation is shown, or in a brief key each pivot
EVERY_BRIEF_STEP = 2  # unknowns up to which a brief key too shows each row operation


class Elimination:
    """Reduces [A | B | …]. `parts` has each matrix under its label. `names` are A's columns'."""

    def __init__(self, document: Document, parts: dict[str, Matrix], names: list[str]) -> None:
        self.document = document
        self.labels = list(parts)
        self.names = names
        self.edges = [0, *accumulate(len(part[0]) for part in parts.values())]
        lines = zip(*parts.values())
        self.reduction = Reduction([[as_typed(v) for row in line for v in row] for line in lines])

    def in_parts(self, rows: Rows) -> list[Rows]:
        return [[row[start:end] for row in rows] for start, end in zip(self.edges, self.edges[1:])]

    def show_steps(self) -> None:
        """Up to the first column that has no pivot, if there is one."""
        reduction = self.reduction
        tableau = f"[{' | '.join(self.labels)}]"
        self.document.section("Gauss-Jordan elimination")
        self._step(tableau if self.document.brief else f"Start from {tableau}", reduction.start)
        for pivot in reduction.pivots[: min(reduction.free, default=None)]:
            self._show_pivot(pivot)
        if reduction.free:
            self._show_dependence(reduction.free[0])

    def show_determinant(self) -> None:
        factors = []
        for pivot in self.reduction.pivots:
            if pivot.swap:
                factors.append("(−1, for a swap)")
            factors.append(self._factor(pivot.division.entry))
        self.document.section("The determinant")
        self.document.say(
            f"det({self.labels[0]}) is the product of the pivots: {' × '.join(factors)} = "
            f"{self.document.number(self.reduction.determinant)}. So the inverse exists."
        )

    def inverse(self) -> Rows:
        """If the second part was I."""
        return self.in_parts(self.reduction.rows)[1]

    def show_inverse(self) -> None:
        self.document.section("The inverse")
        self.document.matrix(f"({self.labels[0]})⁻¹", self.inverse())

    def show_none_or_many(self, unknown: str) -> None:
        """For a singular A: the rest of the steps, and which solutions there are."""
        document = self.document
        reduction = self.reduction
        for pivot in reduction.pivots[reduction.free[0] :]:
            self._show_pivot(pivot)
        row = reduction.contradiction()
        if row is not None:
            right_side = document.number(reduction.rows[row][-1])
            document.say(f"Row {row + 1} says that 0 = {right_side}. So there is no solution.")
            return
        terms = [document.vector(reduction.solution())]
        multiples = [f"t{n + 1}" for n in range(len(reduction.free))]
        for multiple, column in zip(multiples, reduction.free):
            direction = [-weight for weight in reduction.combination(column)]
            direction[column] = Ratio(1)
            terms.append(f"{multiple}·{document.vector(direction)}")
        document.say(
            "Each row without a pivot says only that 0 = 0. So there are infinitely many "
            f"solutions: {unknown} = {' + '.join(terms)}, for any {', '.join(multiples)}."
        )

    def _show_dependence(self, column: int) -> None:
        weights = zip(self.reduction.combination(column), self.names)
        terms = [f"{self._factor(weight)}·{name}" for weight, name in weights if weight]
        self.document.say(
            f"Pivot {column + 1} is 0, and no row below can take its place. So the "
            "determinant is 0, and there is no inverse. In every row, "
            f"{self.names[column]} = {' + '.join(terms) or 0}."
        )

    def _show_pivot(self, pivot: Pivot) -> None:
        own = f"R{pivot.row + 1}"
        division = f"{own} ÷ {self._factor(pivot.division.entry)}"
        if pivot.swap:
            reason = "" if self.document.brief else ", since a pivot cannot be 0"
            self._step(f"{own} ↔ R{pivot.swap.row + 1}{reason}", pivot.swap.result)
        size = len(self.names)
        divides = pivot.division.entry != 1
        subtractions = [each for each in pivot.subtractions if each.entry]
        if size <= (EVERY_BRIEF_STEP if self.document.brief else EVERY_STEP):
            if divides:
                self._show_operation(division, pivot.division)
            for each in subtractions:
                self._show_operation(f"R{each.row + 1} − {self._factor(each.entry)}·{own}", each)
        elif size <= EVERY_STEP or pivot.row < 2 or pivot is self.reduction.pivots[-1]:
            actions = [division if divides else f"{own} stays"]
            if subtractions:
                actions.append(f"clear column {pivot.column + 1}")
            caption = ", ".join(actions)
            if size > EVERY_STEP and pivot.row > 2:
                self._step("After the pivots between: " + caption, pivot.subtractions[-1].result)
            elif divides or subtractions:
                self._step(caption, pivot.subtractions[-1].result)

    def _show_operation(self, formula: str, operation: Operation) -> None:
        target = "" if self.document.brief else f"R{operation.row + 1} ← "
        self._step(target + formula, operation.result)

    def _step(self, caption: str, rows: Rows) -> None:
        self.document.step(caption, *self.in_parts(rows))

    def _factor(self, value: Ratio) -> str:
        return f"({self.document.number(value)})"
