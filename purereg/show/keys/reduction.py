"""The classroom's row operations, read off `algebra.gauss_jordan` while it runs.

That function postpones its divisions, so each of its rows is a multiple of the classroom's. Once a
pivot has changed a row, the multiple is that pivot.
"""

from dataclasses import dataclass, field

from ...errors import SingularMatrixError
from ...exact import Matrix, Ratio
from ...matrix.algebra import gauss_jordan, integer_multiple

Rows = list[list[Ratio]]


@dataclass
class Operation:
    """A row was divided by its `entry` in the pivot's column, or lost that many pivot rows."""

    row: int
    entry: Ratio
    result: Rows


@dataclass
class Pivot:
    """Its `row` is swapped with a lower one if need be, divided, and subtracted from the others."""

    row: int
    column: int
    swap: "Operation | None"
    division: Operation
    subtractions: list[Operation] = field(default_factory=list)


class Reduction:
    """Brings [A | B], for a square A, to reduced row echelon form, which is left in `rows`.

    A column that is a combination of those before it has no pivot, and is listed in `free`.
    """

    def __init__(self, start: Matrix) -> None:
        self.start = [list(map(Ratio.of, row)) for row in start]
        self.free: list[int] = []
        self.rows = self.start
        self.pivots: list[Pivot] = []
        self.determinant = Ratio(0)
        # gauss_jordan stops at a free column. So it runs again, with that one out of its way.
        while len(self.pivots) + len(self.free) < len(start):
            columns = [j for j in range(len(start)) if j not in self.free]
            try:
                self._run(columns)
            except SingularMatrixError:
                self.free += columns[len(self.pivots) : len(self.pivots) + 1]

    def _run(self, columns: list[int]) -> None:
        """Pivot on these columns, in turn."""
        size = len(self.start)
        order = columns + self.free + list(range(size, len(self.start[0])))
        places = [order.index(j) for j in range(len(order))]
        tableau, multiple = integer_multiple([[row[j] for j in order] for row in self.start])
        self.rows = self.start
        self.pivots = []

        def observe(k: int, i: int) -> None:
            """Pivot k has just changed row i."""
            column = columns[k]
            swap = None if self.rows[k][column] else self._swap(k, column)
            entry = self.rows[i][column]
            # A row that has had no pivot yet also carries the multiple that made it whole.
            divisor = tableau[k][k] * multiple if i > k else tableau[k][k]
            self.rows = list(self.rows)
            self.rows[i] = [Ratio(tableau[i][place], divisor) for place in places]
            operation = Operation(i, entry, self.rows)
            if i == k:
                self.pivots.append(Pivot(k, column, swap, operation))
            else:
                self.pivots[k].subtractions.append(operation)

        self.determinant = Ratio(gauss_jordan(tableau, observe=observe), multiple**size)

    def _swap(self, k: int, column: int) -> Operation:
        rows = list(self.rows)
        lower = next(i for i in range(k, len(rows)) if rows[i][column])
        rows[k], rows[lower] = rows[lower], rows[k]
        self.rows = rows
        return Operation(lower, rows[k][column], rows)

    def solution(self) -> list[Ratio]:
        """For the last column as the right side, and with 0 for each free unknown."""
        return self.combination(-1)

    def combination(self, column: int) -> list[Ratio]:
        """The weights that make this column from A's columns, with 0 for the free ones."""
        weights = [Ratio(0)] * len(self.rows)
        for pivot in self.pivots:
            weights[pivot.column] = self.rows[pivot.row][column]
        return weights

    def contradiction(self) -> "int | None":
        """The first row that says 0 = a number that is not 0."""
        for i in range(len(self.pivots), len(self.rows)):
            if self.rows[i][-1]:
                return i
        return None
