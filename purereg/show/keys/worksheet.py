"""A problem in the numbers that were typed, and the sections that most keys share."""

from __future__ import annotations

from collections.abc import Sequence

from ...errors import listing
from ...exact import Matrix, Number, Ratio, Vector
from ...matrix.algebra import exact_vector_product
from ...methods.active_set import residual_products
from ...models.data.dataset import Dataset
from ...models.sums.design import Design
from ...models.sums.problem import Problem
from ...models.sums.rows import sums_of
from ..document import MOST_ROWS, Document, as_typed
from .elimination import EVERY_STEP, Elimination

MOST_UNKNOWNS = 16  # past which exact elimination is too slow to watch
MOST_TYPED_CELLS = 50_000  # past this, nobody checks the sums by hand, so floats stay floats
SCALES = {"std": "standard deviation", "variance": "variance"}


def start_key(
    title: str, problem: Problem, data: Dataset, setting: Number, brief: bool
) -> Worksheet:
    """A key that shows the data, and writes numbers in the style of its and the `setting`'s."""
    head = data.between(0, MOST_ROWS)
    count = len(data.rows)
    document = Document([*head.rows, head.y, head.weights or [], [setting]], brief)
    document.fractions = count <= MOST_ROWS and len(problem.columns) <= EVERY_STEP
    sheet = Worksheet(document, problem, data)
    document.heading(title if brief else f"{title}: the data")
    if not brief:
        names = listing(list(sheet.names.values()), 20)
        target = data.schema.target
        document.say(f"X has {count} rows, and the columns {names}. The target is {target}.")
    left_out = listing(problem.left_out())
    if left_out:
        document.say(f"Left out, as adding nothing to the other columns: {left_out}.")
    X = design_rows(head, problem.columns)
    if head.weights:
        document.matrix("[X | y | W's diagonal]", X, head.y, head.weights, height=count)
    else:
        document.matrix("[X | y]", X, head.y, height=count)
    return sheet


def typed_data(data: Dataset) -> Dataset:
    rows = [list(map(as_typed, row)) for row in data.rows]
    weights = list(map(as_typed, data.weights)) if data.weights else None
    return Dataset(data.schema, rows, data.bits, list(map(as_typed, data.y)), weights)


def design_rows(data: Dataset, columns: list[int]) -> list[list[Ratio]]:
    """These columns of the design matrix."""
    design = Design(typed_data(data))
    return [[Ratio(row[j], design.units[j]) for j in columns] for row in zip(*design.columns)]


class Worksheet:
    """Poses the `fitted` problem again, on this data as it was typed.

    Coefficients `w` have an entry for every term, fitted or not.
    """

    def __init__(self, document: Document, fitted: Problem, data: Dataset) -> None:
        size = len(fitted.columns)
        if size <= MOST_UNKNOWNS and size * len(data.rows) <= MOST_TYPED_CELLS:
            data = typed_data(data)
        self.document = document
        self.data = data
        self.problem = Problem(sums_of(data), fitted.intercept, fitted.scale, fitted.columns)
        self.columns = fitted.columns
        names = data.schema.terms.names()
        self.names = {j: names[j] for j in self.columns}
        self.Xt = "XᵀW" if data.weights else "Xᵀ"

    def squared_scales(self) -> list[Ratio]:
        """What the penalty on each fitted column is measured in. The intercept has none."""
        return [self.problem.squared_scale(j) if j else Ratio(0) for j in self.columns]

    def scale_name(self) -> str:
        """What a column is divided by, for a problem that has a scale."""
        mean = "a weighted mean" if self.data.weights else "a mean over all n rows, not n − 1"
        return f"{SCALES[str(self.problem.scale)]} (a variance is {mean})"

    def normal_equations(self) -> tuple[list[list[Ratio]], list[Ratio]]:
        denominator = self.problem.sums.denominator()
        XtX, Xty = self.problem.normal_equations()
        A = [[Ratio(entry, denominator) for entry in row] for row in XtX]
        return A, [Ratio(entry, denominator) for entry in Xty]

    def eliminate(self, parts: dict[str, Matrix], columns: list[int]) -> Elimination:
        names = [self.names[j] if j else "1" for j in columns]
        return Elimination(self.document, parts, names)

    def show_coefficients(self, w: list[Ratio], returned: Sequence[float]) -> None:
        """`returned` are the fit's own coefficients, which come from floats."""
        document = self.document
        if document.brief:
            document.say(f"w = {self.vector(w)}, for {listing(list(self.names.values()), 20)}.")
            return
        names = self.names.items()
        document.heading("The coefficients")
        rows: list[list[str | Number]] = [[name, w[j], repr(w[j].rounded())] for j, name in names]
        document.table(["", "w", "nearest float"], rows)
        moved = [f"{name} = {returned[j]!r}" for j, name in names if returned[j] != w[j].rounded()]
        if moved:
            document.say(
                "purereg is given floats, which are not quite the numbers as typed. "
                f"That moves the last digits: it returns {listing(moved)}."
            )

    def vector(self, w: list[Ratio]) -> str:
        return self.document.vector([w[j] for j in self.columns])

    def predictions(self, w: list[Ratio], data: Dataset) -> list[Ratio]:
        """For the rows that a tableau can show."""
        rows = design_rows(data.between(0, MOST_ROWS), self.columns)
        return exact_vector_product(rows, [w[j] for j in self.columns])

    def Xtr(self, w: list[Ratio]) -> list[Ratio]:
        return residual_products(*self.normal_equations(), [w[j] for j in self.columns])

    def show_check(self, w: list[Ratio], rule: str, comparison: str = "") -> None:
        """Xᵀr, and then the `comparison` that the method's `rule` calls for."""
        document = self.document
        document.section("The check")
        if not document.brief:
            show_residuals(document, "Xw", self.data, self.predictions(w, self.data))
        found = f"{self.Xt}r = {document.vector(self.Xtr(w))}"
        document.say(f"{rule} {found}{comparison}.")


def show_residuals(document: Document, label: str, data: Dataset, fitted: Vector) -> None:
    """`fitted` has the predictions for the first rows, at least."""
    y = list(map(as_typed, data.y[:MOST_ROWS]))
    residuals = [Ratio.of(target) - value for target, value in zip(y, fitted)]
    caption = f"[y | {label} | r], where r = y − {label} are the residuals"
    document.matrix(caption, y, fitted, residuals, height=len(data.rows))
