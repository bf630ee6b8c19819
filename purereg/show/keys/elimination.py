"""Gauss-Jordan elimination written out, and what it says about the matrix and the equations.

The classroom's row operations are read off `algebra.gauss_jordan` while it runs. That function
postpones its divisions, so once a pivot has changed a row, the row is the classroom's times that
pivot.
"""

from itertools import accumulate

from ... import matrix
from ...errors import DataError, SingularMatrixError, as_list, as_rows, is_sequence
from ...exact import Matrix, Ratio
from ...matrix.algebra import gauss_jordan, integer_multiple
from ..document import MOST_COLUMNS, Document, as_typed

EVERY_STEP = 4  # unknowns up to which each row operation is shown, or in a brief key each pivot
EVERY_BRIEF_STEP = 2  # unknowns up to which a brief key too shows each row operation
FIRST_PIVOTS = 2  # that have a tableau each, when there are more unknowns
MATRIX_TITLES: dict[object, str] = {
    matrix.determinant: "The determinant of A",
    matrix.inverse: "The inverse of A",
    matrix.solve: "Ax = b",
}


class Elimination:
    """Reduces [A | B | …] in the document, up to the first column of A that has no pivot.

    `parts` has each matrix under its label, and `names` are those of A's columns. A column without
    a pivot is a combination of those before it. It moves from `columns` to `free`.
    """

    def __init__(self, document: Document, parts: dict[str, Matrix], names: list[str]) -> None:
        self.document = document
        self.labels = list(parts)
        self.names = names
        self.edges = [0, *accumulate(len(part[0]) for part in parts.values())]
        lines = zip(*parts.values())
        self.rows = [[Ratio.of(as_typed(v)) for row in line for v in row] for line in lines]
        self.columns = list(range(len(names)))
        self.free: list[int] = []
        self.factors: list[str] = []  # of the determinant
        self.determinant = Ratio(0)
        self.unshown = ""  # the caption for the operations since the last tableau
        document.section("Gauss-Jordan elimination")
        self._show(f"[{' | '.join(parts)}]")
        if not self._reduce():
            self._show_dependence(self.free[0])

    def solution(self, column: int = -1) -> list[Ratio]:
        """The weights that make this column of the tableau from A's, with 0 for the free ones."""
        weights = [Ratio(0)] * len(self.rows)
        for j, row in zip(self.columns, self.rows):
            weights[j] = row[column]
        return weights

    def parts(self) -> list[Matrix]:
        return [[row[a:b] for row in self.rows] for a, b in zip(self.edges, self.edges[1:])]

    def show_determinant(self) -> None:
        self.document.section("The determinant")
        self.document.say(
            f"det({self.labels[0]}) is the product of the pivots: {' × '.join(self.factors)} = "
            f"{self.document.number(self.determinant)}. So the inverse exists."
        )

    def show_inverse(self, caption: str) -> None:
        """If the second part was I."""
        self.document.section("The inverse")
        self.document.matrix(caption, self.parts()[1])

    def show_none_or_many(self, unknown: str) -> None:
        """For a singular A: the rest of the steps, and which solutions there are."""
        document = self.document
        while not self._reduce():
            pass
        for i in range(len(self.columns), len(self.rows)):
            if self.rows[i][-1]:
                right_side = document.number(self.rows[i][-1])
                document.say(f"Row {i + 1} says that 0 = {right_side}. So there is no solution.")
                return
        terms = [document.vector(self.solution())]
        multiples = [f"t{n + 1}" for n in range(len(self.free))]
        for multiple, column in zip(multiples, self.free):
            direction = [-weight for weight in self.solution(column)]
            direction[column] = Ratio(1)
            terms.append(f"{multiple}·{document.vector(direction)}")
        document.say(
            "Each row without a pivot says only that 0 = 0. So there are infinitely many "
            f"solutions: {unknown} = {' + '.join(terms)}, for any {', '.join(multiples)}."
        )

    def _reduce(self) -> bool:
        """Pivot on the `columns` in turn. Returns False if one of them turns out to be free."""
        size = len(self.rows)
        order = self.columns + self.free + list(range(size, self.edges[-1]))
        places = [order.index(j) for j in range(len(order))]
        tableau, multiple = integer_multiple([[row[j] for j in order] for row in self.rows])

        def observe(k: int, i: int) -> None:
            """Pivot k has just changed row i."""
            if i == k:
                self._choose_pivot(k, order[k])
            entry = self.rows[i][order[k]]
            # A row that has had no pivot yet also carries the multiple that made it whole.
            divisor = tableau[k][k] * multiple if i > k else tableau[k][k]
            self.rows[i] = [Ratio(tableau[i][place], divisor) for place in places]
            if entry != (1 if i == k else 0):
                self._show_operation(k, i, entry)

        try:
            self.determinant = Ratio(gauss_jordan(tableau, observe=observe), multiple**size)
        except SingularMatrixError as error:
            stopped_at = len(error.combination) - 1
            if stopped_at < len(self.columns):
                self.free.append(self.columns.pop(stopped_at))
                return False
        finally:
            self._show(self.unshown)
        return True

    def _choose_pivot(self, k: int, column: int) -> None:
        rows = self.rows
        lower = next(i for i in range(k, len(rows)) if rows[i][column])
        if k <= FIRST_PIVOTS or len(rows) <= EVERY_STEP or lower != k:
            self._show(self.unshown)
        if lower != k:
            rows[k], rows[lower] = rows[lower], rows[k]
            reason = "" if self.document.brief else ", since a pivot cannot be 0"
            self._show(f"R{k + 1} ↔ R{lower + 1}{reason}")
            self.factors.append("(−1, for a swap)")
        self.factors.append(self._factor(rows[k][column]))

    def _show_operation(self, k: int, i: int, entry: Ratio) -> None:
        """Row i had this entry in the column of pivot k."""
        brief = self.document.brief
        formula = f"R{k + 1} ÷ {self.factors[-1]}"
        if len(self.rows) <= (EVERY_BRIEF_STEP if brief else EVERY_STEP):
            if i != k:
                formula = f"R{i + 1} − {self._factor(entry)}·R{k + 1}"
            self._show(formula if brief else f"R{i + 1} ← {formula}")
        elif k < FIRST_PIVOTS or len(self.rows) <= EVERY_STEP:
            self.unshown = formula + ", clear its column"
        else:
            self.unshown = f"After the pivots down to R{k + 1}"

    def _show_dependence(self, column: int) -> None:
        weights = zip(self.solution(column), self.names)
        terms = [f"{self._factor(weight)}·{name}" for weight, name in weights if weight]
        self.document.say(
            f"The pivot in R{column + 1} is 0, and no row below can take its place. So the "
            "determinant is 0, and there is no inverse. In every row, "
            f"{self.names[column]} = {' + '.join(terms) or 0}."
        )

    def _show(self, caption: str) -> None:
        if caption:
            self.document.matrix(caption, *self.parts())
        self.unshown = ""

    def _factor(self, value: Ratio) -> str:
        return f"({self.document.number(value)})"


def matrix_key(function: object, A: object, b: object, brief: bool) -> Document:
    """The working of a function of `matrix`, which has checked A and b."""
    rows = as_rows(A, "A")
    if len(rows) > MOST_COLUMNS:
        raise DataError(f"A has {len(rows)} rows. Pass at most {MOST_COLUMNS} to see the working.")
    parts: dict[str, Matrix] = {"A": rows}
    if function is matrix.inverse:
        parts["I"] = matrix.identity(len(rows))
    if function is matrix.solve:
        parts["b"] = [as_list(v, "b") if is_sequence(v) else [v] for v in as_list(b, "b")]
        if len(parts["b"][0]) > 1:
            raise DataError("b has several columns. Pass one to see the working.")
    document = Document([row for part in parts.values() for row in part], brief)
    if brief:
        document.heading(MATRIX_TITLES[function])
    elimination = Elimination(document, parts, [f"column {j}" for j in range(len(rows))])
    if elimination.free:
        document.say("Columns count from 0.")  # as they do in errors
        if "b" in parts:
            elimination.show_none_or_many("x")
        return document
    elimination.show_determinant()
    if "I" in parts:
        elimination.show_inverse("A⁻¹")
    if "b" in parts:
        document.say(f"The last column says that x = {document.vector(elimination.solution())}.")
    return document
