"""The sections of a fit's explanation: the data, the normal equations, the result and its check."""

from __future__ import annotations

from purereg.errors import listing
from purereg.exact import Ratio
from purereg.inputs.data import Data
from purereg.irrational import sqrt
from purereg.matrix import add, diagonal, dot, identity
from purereg.methods.lasso import residual_products
from purereg.render.document import MOST_ROWS, Document, as_typed
from purereg.render.elimination import MOST_UNKNOWNS, eliminate
from purereg.runtime import Matrix, Vector
from purereg.sums.design import Design
from purereg.sums.problem import Problem, rss

SQUARED_SCALES = {None: "1", "std": "its column's variance", "variance": "its squared variance"}


def typed_data(data: Data) -> Data:
    rows = [list(map(as_typed, row)) for row in data.rows]
    weights = data.weights and list(map(as_typed, data.weights))
    return Data(rows, list(map(as_typed, data.y)), weights, data.schema, data.widths)


class Sections:
    """Writes about one problem. Coefficients `w` have an entry for every term, fitted or not."""

    def __init__(self, page: Document, problem: Problem, data: Data) -> None:
        self.page, self.problem, self.count = page, problem, len(data.rows)
        names = problem.moments.term_names()
        self.names = {j: names[j] for j in problem.columns}
        self.penalty_factors = [problem.squared_scale(j) * bool(j) for j in problem.columns]
        self.Xt = "XᵀW" if data.weights else "Xᵀ"
        self.head = typed_data(data.between(0, MOST_ROWS))
        design = Design(self.head, problem.moments.terms)
        self.X = [[Ratio(x[j], design.units[j]) for j in self.names] for x in zip(*design.columns)]

    def rows(self) -> None:
        left_out, head = listing(self.problem.left_out()), self.head
        self.page.say(
            f"X has {self.count} rows, and the columns {listing(list(self.names.values()), 20)}. "
            f"The target is {head.schema.target}."
            + f" Constant beside the intercept, so left out: {left_out}."
            * bool(left_out)
        )
        label = "[X | y | the weights, which are W's diagonal]" if head.weights else "[X | y]"
        self.page.matrix(label, *filter(None, [self.X, head.y, head.weights]), height=self.count)

    def normal_equations(self, alpha: Ratio) -> list[Matrix] | None:
        """[I | inverse | w], unless the equations are singular or too many to show."""
        page, problem, Xt = self.page, self.problem, self.Xt
        label = Xt + ("X + λD" if alpha else "X")
        page.heading("The normal equations")
        page.say(f"The best coefficients w satisfy ({label})·w = {Xt}y.")
        if len(self.names) > MOST_UNKNOWNS:
            page.say(f"These {len(self.names)} equations are too many to show.")
            return None
        below, (XtX, Xty) = problem.moments.denominator, problem.normal_equations()
        A, b = [[Ratio(v, below) for v in row] for row in XtX], [[Ratio(v, below)] for v in Xty]
        page.matrix(Xt + "X", A)
        page.matrix(Xt + "y", b)
        if alpha:
            page.say(
                f"Ridge adds λ = {page.number(alpha)} times {SQUARED_SCALES[problem.scale]} "
                f"to each diagonal entry{' but the first' if problem.intercept else ''}. "
                "That shrinks the coefficients, and keeps every pivot above 0."
            )
            A = add(A, diagonal([alpha * factor for factor in self.penalty_factors]))
            page.matrix(label, A)
        names = [name if j else "1" for j, name in self.names.items()]
        return eliminate(page, {label: A, "I": identity(len(A)), Xt + "y": b}, names)

    def coefficients(self, w: Vector, returned: Vector) -> None:
        """`returned` are the model's own coefficients, which come from floats."""
        page, names = self.page, self.names.items()
        page.heading("The coefficients")
        page.table(["", "w", "nearest float"], [[n, w[j], repr(w[j].rounded())] for j, n in names])
        if moved := [f"{n} = {returned[j]!r}" for j, n in names if returned[j] != w[j].rounded()]:
            page.say(
                "The model is given floats, which are not quite the numbers as typed. "
                f"That moves the last digits: it returns {listing(moved)}."
            )

    def residuals(self, w: Vector) -> None:
        fitted = [dot(row, [w[j] for j in self.names]) for row in self.X]
        residuals = [Ratio.of(y) - value for y, value in zip(self.head.y, fitted)]
        label = "[y | Xw | r], where r = y − Xw are the residuals"
        self.page.matrix(label, self.head.y, fitted, residuals, height=self.count)

    def check(self, w: Vector, rule: str, label: str, expected: Vector) -> None:
        """Xᵀr, beside the values that the method's `rule` compares it with."""
        self.page.heading("The check")
        self.residuals(w)
        self.page.say(rule)
        Xtr = residual_products(*self.problem.normal_equations(), [w[j] for j in self.names])
        products = [product / self.problem.moments.denominator for product in Xtr]
        self.page.table(["", self.Xt + "r", label], [*zip(self.names.values(), products, expected)])

    def standard_errors(self, inverse: Matrix, w: Vector) -> None:
        page, n, p, total = self.page, self.count, len(inverse), rss(w, self.problem.moments)
        page.heading("The standard errors")
        page.say(
            f"The noise has the variance s² = RSS/(n − p) = ({page.number(total)})/({n} − {p}) = "
            f"{page.number(total / (n - p))}, where RSS sums r². A coefficient's variance is s² "
            "times its entry on the inverse's diagonal, and its standard error is the root of that."
        )
        variances = [total / (n - p) * inverse[j][j] for j in range(p)]
        rows = zip(self.names.values(), variances, map(sqrt, variances))
        page.table(["", "variance", "standard error"], list(rows))
