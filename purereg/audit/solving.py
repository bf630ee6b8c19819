"""Each method's equations, posed from the totals and solved by the reference.

Some problems have many right answers, as when two columns are the same. So the solution is steered
by the `claim`, which is the answer under judgement. It has a value for each column, or None for one
that it left out. A claim can only choose among right answers: it never makes a wrong one right.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from ..errors import SingularMatrixError
from ..exact import Number, Ratio, over_one_denominator
from ..matrix.algebra import dot
from ..methods import design
from ..methods.active_set import residual_products, signs_of
from ..methods.centring import centred, intercept_for
from ..methods.dependence import check_determinant, check_row_count, rounding_share
from ..methods.irrational import sqrt
from ..methods.lasso import lasso_lambdas, solve_lasso
from ..methods.ridge import ridge_penalties, solve_ridge
from ..models.data.schema import Schema
from ..runtime import IntegerMatrix, Integers
from .totals import ZERO, Totals

ROOT_SLACK = Ratio.power_of_two(-110) + 1  # covers the square roots in the lasso's objective

Value = TypeVar("Value")


class Method(NamedTuple):
    """`name` is ols, ridge or lasso. Only least squares has an `alpha` of 0."""

    name: str
    intercept: bool
    alpha: Ratio
    scale: str | None

    def columns(self, size: int) -> Integers:
        """Those of the design that get a coefficient. Column 0 is the intercept's."""
        return list(range(0 if self.intercept else 1, size))


class Solution(NamedTuple):
    """The `values` of all coefficients, with the intercept first, and the columns `solved` for.

    The data does not determine the `undetermined` ones.
    """

    method: Method
    values: list[Ratio]
    solved: Integers
    undetermined: Integers


def solve(totals: Totals, method: Method, claim: Sequence[Number | None]) -> Solution:
    constant = [j for j in range(1, totals.size) if method.intercept and is_constant(totals, j)]
    columns = [j for j in method.columns(totals.size) if j not in constant]
    claimed = [Ratio.of(value or 0) for value in claim]
    if method.name == "ols":
        undetermined = sorted(constant + _allowed_dependence(totals, columns, claim))
        solved = [j for j in columns if j not in undetermined]
        values = optimum(totals, method, solved, undetermined, claimed)
        return Solution(method, values, solved, undetermined)
    values = optimum(totals, method, columns, [], claimed)
    if method.name == "lasso" and signs_of(values[1:]) != signs_of(claimed[1:]):
        # The reference drops active columns that are dependent, though they may share a weight
        # in any proportion. So those get their claimed values, if that is as good.
        held = dependent_columns(totals, [j for j in columns if claimed[j] or not j])
        if held:
            other = optimum(totals, method, [j for j in columns if j not in held], held, claimed)
            if objective(totals, method, other) <= objective(totals, method, values) * ROOT_SLACK:
                values = other
    return Solution(method, values, columns, constant)


def objective(totals: Totals, method: Method, w: list[Ratio]) -> Ratio:
    """RSS + Σ λⱼwⱼ² for ridge. The lasso's, times 2n, is RSS + 2·Σ λⱼ|wⱼ|."""
    sizes = [abs(value) * 2 if method.name == "lasso" else value**2 for value in w]
    return totals.rss(w) + dot(_lambdas(totals, method), sizes)


def is_constant(totals: Totals, j: int) -> bool:
    """Whether column j varies by no more than the rounding of its variables."""
    term = totals.products[j]
    precision = min(totals.precisions[variable] for variable, _ in term)
    if not totals.deviation(j):
        return True
    ends = None
    if len(term) == 1:
        [(variable, _)] = term
        ends = totals.ranges[variable]
        alone = ((variable, 1),)
        if alone in totals.products:  # a power magnifies the rounding, so ask the variable itself
            j = totals.products.index(alone)
    (n, total, squares), _ = over_one_denominator([1, *totals.means(j)])
    return design.is_constant(n, total, squares, ends, precision)


def is_indicator(variable: str, schema: Schema) -> bool:
    return any(variable in column.indicators for column in schema.categories())


def dependent_columns(totals: Totals, columns: Integers) -> Integers:
    """Those of the columns that are combinations of earlier ones."""
    shares = _rounding(totals)
    dependent = [j for j in columns if not totals.XtX[j][j]]
    rest = [j for j in columns if j not in dependent]
    while rest:
        try:
            check_determinant(submatrix(totals.XtX, rest), submatrix(shares, rest))
            break
        except SingularMatrixError as error:
            dependent.append(rest.pop(len(error.combination) - 1))
    return dependent


def submatrix(A: list[list[Value]], columns: Integers) -> list[list[Value]]:
    return [chosen(A[i], columns) for i in columns]


def chosen(values: list[Value], columns: Integers) -> list[Value]:
    return [values[j] for j in columns]


def optimum(
    totals: Totals, method: Method, columns: Integers, held: Integers, claim: list[Ratio]
) -> list[Ratio]:
    """The best values for these columns, while the `held` ones keep the claim's."""
    values = [value if j in held else ZERO for j, value in enumerate(claim)]
    XtX = submatrix(totals.XtX, columns)
    Xty = chosen(residual_products(totals.XtX, totals.Xty, values), columns)
    lambdas = chosen(_lambdas(totals, method), columns)
    start = chosen(claim, columns)  # the lasso leaves its signs only if they are not optimal
    if not columns:
        w = []
    elif method.name != "lasso":
        w = solve_ridge(XtX, Xty, lambdas)  # least squares is ridge with no penalty
    elif method.intercept:
        w = solve_lasso(*centred(XtX, Xty), lambdas[1:], start[1:]) if start[1:] else []
        w = [intercept_for(w, XtX[0], Xty[0]), *w]
    else:
        w = solve_lasso(XtX, Xty, lambdas, start)
    for j, value in zip(columns, w):
        values[j] = value
    return values


def _lambdas(totals: Totals, method: Method) -> list[Ratio]:
    """Each column's penalty. The intercept has none."""
    means = [None if is_constant(totals, j) else totals.means(j) for j in range(1, totals.size)]
    _, squares = design.columns_and_scales(means, False, method.scale)
    if method.name == "lasso":
        return [ZERO, *lasso_lambdas(method.alpha, totals.weight, list(map(sqrt, squares)))]
    return ridge_penalties(method.alpha, squares, intercept=True)


def _allowed_dependence(
    totals: Totals, columns: Integers, claim: Sequence[Number | None]
) -> Integers:
    """The columns that the others account for. Residuals are then at right angles to them too.

    Those that the claim left out are tried last, so they are the ones found, if it was right to.
    Otherwise only the coding of categories may make a column dependent.
    """
    dependent = dependent_columns(totals, sorted(columns, key=lambda j: claim[j] is None))
    for j in dependent:
        factors = [totals.terms.variable_names[variable] for variable, _ in totals.products[j]]
        if claim[j] is not None and not any(is_indicator(name, totals.schema) for name in factors):
            check_row_count(totals.count, len(columns))
            raise SingularMatrixError(
                f"{totals.names[j]} is zero or a combination of the terms before it, so the data "
                "does not determine the coefficients. Leave it out."
            )
    return dependent


def _rounding(totals: Totals) -> IntegerMatrix:
    """The share of each entry of XᵀX that is in doubt: p·q·ε² for each variable in xᵖ·xᑫ."""
    squares = [rounding_share(bits) for bits in totals.precisions]
    powers = list(map(dict, totals.products))
    return [
        [sum(squares[v] * p * right[v] for v, p in left.items() if v in right) for right in powers]
        for left in powers
    ]
