"""The sections of an explanation: the data, the equations, their elimination, and the check."""

from __future__ import annotations

from itertools import accumulate

from ..algebra import add, diagonal, dot, gauss_jordan, whole_multiple
from ..data.dataset import Dataset
from ..errors import SingularMatrixError, listing
from ..exact import Matrix, Ratio, Vector
from ..irrational import sqrt
from ..matrix import identity
from ..methods.lasso import residual_products
from ..sums.design import Design
from ..sums.problem import Problem
from .document import MOST_ROWS, Document, as_typed

SQUARED_SCALES = {None: "1", "std": "its column's variance", "variance": "its squared variance"}
EVERY_STEP = 4  # unknowns up to which each row operation gets its tableau
MOST_UNKNOWNS = 16  # past which exact elimination is too slow to watch


def typed_data(data: Dataset) -> Dataset:
    rows = [list(map(as_typed, row)) for row in data.rows]
    weights = list(map(as_typed, data.weights)) if data.weights else None
    return Dataset(data.schema, rows, data.bits, list(map(as_typed, data.y)), weights)


class Sections:
    """Writes about one problem. Coefficients `w` have an entry for every term, fitted or not."""

    def __init__(self, document: Document, problem: Problem, data: Dataset) -> None:
        self.document = document
        self.problem = problem
        self.count = len(data.rows)
        names = problem.schema.terms.names()
        self.names = {j: names[j] for j in problem.columns}
        self.penalty_factors = [problem.squared_scale(j) * bool(j) for j in problem.columns]
        self.Xt = "XᵀW" if data.weights else "Xᵀ"
        self.head = typed_data(data.between(0, MOST_ROWS))
        design = Design(self.head)
        self.X = [[Ratio(x[j], design.units[j]) for j in self.names] for x in zip(*design.columns)]

    def rows(self) -> None:
        left_out = listing(self.problem.left_out())
        head = self.head
        remark = f" Constant beside the intercept, so left out: {left_out}." if left_out else ""
        shape = f"X has {self.count} rows, and the columns {listing(list(self.names.values()), 20)}"
        self.document.say(f"{shape}. The target is {head.schema.target}.{remark}")
        label = "[X | y | the weights, which are W's diagonal]" if head.weights else "[X | y]"
        self.document.matrix(
            label, *filter(None, [self.X, head.y, head.weights]), height=self.count
        )

    def normal_equations(self, alpha: Ratio) -> list[Matrix] | None:
        """[I | inverse | w], unless the equations are singular or too many to show."""
        document = self.document
        problem = self.problem
        Xt = self.Xt
        label = Xt + ("X + λD" if alpha else "X")
        document.heading("The normal equations")
        document.say(f"The best coefficients w satisfy ({label})·w = {Xt}y.")
        if len(self.names) > MOST_UNKNOWNS:
            document.say(f"These {len(self.names)} equations are too many to show.")
            return None
        below = problem.sums.denominator()
        (XtX, Xty) = problem.normal_equations()
        A = [[Ratio(v, below) for v in row] for row in XtX]
        b = [[Ratio(v, below)] for v in Xty]
        document.matrix(Xt + "X", A)
        document.matrix(Xt + "y", b)
        if alpha:
            document.say(
                f"Ridge adds λ = {document.number(alpha)} times {SQUARED_SCALES[problem.scale]} "
                f"to each diagonal entry{' but the first' if problem.intercept else ''}. "
                "That shrinks the coefficients, and keeps every pivot above 0."
            )
            penalties = diagonal([alpha * factor for factor in self.penalty_factors])
            A = [[Ratio.of(entry) for entry in row] for row in add(A, penalties)]
            document.matrix(label, A)
        names = [name if j else "1" for j, name in self.names.items()]
        return eliminate(document, {label: A, "I": identity(len(A)), Xt + "y": b}, names)

    def coefficients(self, w: list[Ratio], returned: list[float]) -> None:
        """`returned` are the model's own coefficients, which come from floats."""
        document = self.document
        names = self.names.items()
        document.heading("The coefficients")
        document.table(
            ["", "w", "nearest float"], [[n, w[j], repr(w[j].rounded())] for j, n in names]
        )
        if moved := [f"{n} = {returned[j]!r}" for j, n in names if returned[j] != w[j].rounded()]:
            document.say(
                "The model is given floats, which are not quite the numbers as typed. "
                f"That moves the last digits: it returns {listing(moved)}."
            )

    def residuals(self, w: list[Ratio]) -> None:
        fitted = [dot(row, [w[j] for j in self.names]) for row in self.X]
        residuals = [Ratio.of(y) - value for y, value in zip(self.head.y, fitted)]
        label = "[y | Xw | r], where r = y − Xw are the residuals"
        self.document.matrix(label, self.head.y, fitted, residuals, height=self.count)

    def check(self, w: list[Ratio], rule: str, label: str, expected: Vector) -> None:
        """Xᵀr, beside the values that the method's `rule` compares it with."""
        self.document.heading("The check")
        self.residuals(w)
        self.document.say(rule)
        Xtr = residual_products(*self.problem.normal_equations(), [w[j] for j in self.names])
        products = [product / self.problem.sums.denominator() for product in Xtr]
        self.document.table(
            ["", self.Xt + "r", label], [*zip(self.names.values(), products, expected)]
        )

    def standard_errors(self, inverse: Matrix, w: list[Ratio]) -> None:
        document = self.document
        n = self.count
        p = len(inverse)
        total = self.problem.sums.residual_squares(w)
        document.heading("The standard errors")
        document.say(
            f"The noise has the variance s² = RSS/(n − p) = "
            f"({document.number(total)})/({n} − {p}) = "
            f"{document.number(total / (n - p))}, where RSS sums r². A "
            f"coefficient's variance is s² "
            "times its entry on the inverse's diagonal, and its standard error is the root of that."
        )
        variances = [total / (n - p) * inverse[j][j] for j in range(p)]
        rows = zip(self.names.values(), variances, map(sqrt, variances))
        document.table(["", "variance", "standard error"], list(rows))


def eliminate(
    document: Document, parts: dict[str, Matrix], names: list[str]
) -> list[Matrix] | None:
    """Reduce [A | B | …] to [I | A⁻¹B | …], and return those parts. None if A is singular.

    This is the classroom view of `matrix.gauss_jordan`, recorded while it runs.

    `parts` has each matrix under its label, and `names` are those of A's columns. The classroom's
    `rows` are multiples of the rows of the integer `tableau`, which is what really gets reduced.
    """
    label = next(iter(parts))
    size = len(names)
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
            document.step(f"R{k + 1} ↔ R{below + 1}, since a pivot cannot be 0", *in_parts())
        entry = f"({document.number(rows[i][k])})"
        if i == k:
            factors.append(entry)
        # A row that has had no pivot yet still carries the multiple that made it whole.
        rows[i] = [Ratio(v, tableau[k][k] * (multiple if i > k else 1)) for v in tableau[i]]
        if size <= EVERY_STEP:
            operation = f"÷ {entry}" if i == k else f"− {entry}·R{k + 1}"
            document.step(f"R{i + 1} ← R{i + 1} {operation}", *in_parts())
        elif (k, i) in ((0, size - 1), (1, size - 1), (size - 1, size - 2)):  # a column is done
            document.step(f"R{k + 1} ← R{k + 1} ÷ {factors[-1]}, and clear its column", *in_parts())

    document.heading("Gauss-Jordan elimination")
    document.step(f"Start from [{' | '.join(parts)}]", *in_parts())
    try:
        determinant = Ratio(gauss_jordan(tableau, observe=observe), multiple**size)
    except SingularMatrixError as error:
        *weights, last = error.combination
        terms = [f"({document.number(Ratio(-w, last))})·{n}" for w, n in zip(weights, names) if w]
        document.say(
            f"Pivot {len(weights) + 1} is 0, and no row below can take its place. So the "
            "determinant is 0, and there is no inverse and no single solution. In every row, "
            f"{names[len(weights)]} = {' + '.join(terms) or 0}."
        )
        return None
    document.heading("The determinant")
    product = f"{' × '.join(factors)} = {document.number(determinant)}"
    document.say(f"det({label}) is the product of the pivots: {product}. So the inverse exists.")
    if "I" in parts:
        document.heading("The inverse")
        document.matrix(f"({label})⁻¹", in_parts()[1])
    return in_parts()
