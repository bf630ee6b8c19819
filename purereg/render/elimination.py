"""The classroom view of `matrix.gauss_jordan`, recorded while it runs."""

from __future__ import annotations

from itertools import accumulate

from purereg.errors import SingularMatrixError
from purereg.exact import Ratio
from purereg.matrix import gauss_jordan, whole_multiple
from purereg.render.document import Document, as_typed
from purereg.runtime import Matrix

EVERY_STEP = 4  # unknowns up to which each row operation gets its tableau
MOST_UNKNOWNS = 16  # past which exact elimination is too slow to watch


def eliminate(page: Document, parts: dict[str, Matrix], names: list[str]) -> list[Matrix] | None:
    """Reduce [A | B | …] to [I | A⁻¹B | …], and return those parts. None if A is singular.

    `parts` has each matrix under its label, and `names` are those of A's columns. The classroom's
    `rows` are multiples of the rows of the integer `tableau`, which is what really gets reduced.
    """
    label, size = next(iter(parts)), len(names)
    rows = [[as_typed(entry) for row in line for entry in row] for line in zip(*parts.values())]
    ends = list(accumulate([0] + [len(part[0]) for part in parts.values()]))
    tableau, multiple = whole_multiple(rows)
    factors: list[str] = []  # of the determinant

    def in_parts() -> list[Matrix]:
        return [[row[start:end] for row in rows] for start, end in zip(ends, ends[1:])]

    def observe(k: int, i: int) -> None:
        """Row i has just been changed, to deal with column k."""
        if not rows[k][k]:
            below = next(j for j in range(k, size) if rows[j][k])
            rows[k], rows[below] = rows[below], rows[k]
            factors.append("(−1, for a swap)")
            page.matrix(f"R{k + 1} ↔ R{below + 1}, since a pivot cannot be 0", *in_parts())
        entry = f"({page.number(rows[i][k])})"
        if i == k:
            factors.append(entry)
        # A row that has had no pivot yet still carries the multiple that made it whole.
        rows[i] = [Ratio(v, tableau[k][k] * (multiple if i > k else 1)) for v in tableau[i]]
        if size <= EVERY_STEP:
            operation = f"÷ {entry}" if i == k else f"− {entry}·R{k + 1}"
            page.matrix(f"R{i + 1} ← R{i + 1} {operation}", *in_parts())
        elif (k, i) in ((0, size - 1), (1, size - 1), (size - 1, size - 2)):  # a column is done
            page.matrix(f"R{k + 1} ← R{k + 1} ÷ {factors[-1]}, and clear its column", *in_parts())

    page.heading("Gauss-Jordan elimination")
    page.matrix(f"Start from [{' | '.join(parts)}]", *in_parts())
    try:
        determinant = Ratio(gauss_jordan(tableau, observe=observe), multiple**size)
    except SingularMatrixError as error:
        *weights, last = error.combination
        terms = [f"({page.number(Ratio(-w, last))})·{n}" for w, n in zip(weights, names) if w]
        page.say(
            f"Pivot {len(weights) + 1} is 0, and no row below can take its place. So the "
            "determinant is 0, and there is no inverse and no single solution. In every row, "
            f"{names[len(weights)]} = {' + '.join(terms) or 0}."
        )
        return None
    page.heading("The determinant")
    product = f"{' × '.join(factors)} = {page.number(determinant)}"
    page.say(f"det({label}) is the product of the pivots: {product}. So the inverse exists.")
    if "I" in parts:
        page.heading("The inverse")
        page.matrix(f"({label})⁻¹", in_parts()[1])
    return in_parts()
