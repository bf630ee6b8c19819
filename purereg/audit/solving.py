"""Each method's equations, posed from the totals and solved by the reference.

Some problems have many right answers, as when two columns are the same. So the solution is steered
by the `claim`, which is the answer under judgement. It has a value for each column, or None for one
that it left out. A claim can only choose among right answers: it never makes a wrong one right.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isqrt

from ..errors import SingularMatrixError
from ..exact import Matrix, Ratio
from ..matrix.algebra import dot, exact_inverse, exact_solution, exact_vector_product
from ..methods.active_set import residual_products, signs_of
from ..methods.dependence import WHOLE, check_determinant, check_row_count, rounding_share
from ..methods.lasso import solve_lasso
from ..methods.ridge import solve_ridge
from ..runtime import IntegerMatrix, Integers
from .totals import ZERO, Totals

ROOT_BITS = 160
ROOT_SLACK = Ratio.power_of_two(-70)  # covers the square roots in the lasso's conditions


class Method:
    """`name` is ols, ridge or lasso. With an `alpha` of 0, each of them is least squares."""

    def __init__(self, name: str, intercept: bool, alpha: Ratio, scale: str | None) -> None:
        self.name = name if alpha else "ols"
        self.intercept = intercept
        self.alpha = alpha
        self.scale = scale


class Solution:
    """The `values` of all coefficients, with the intercept first, and the columns `solved` for.

    The data does not determine the `undetermined` ones.
    """

    def __init__(self, values: list[Ratio], solved: Integers, undetermined: Integers) -> None:
        self.values = values
        self.solved = solved
        self.undetermined = undetermined


def solve(totals: Totals, method: Method, claim: Sequence[Ratio | None]) -> Solution:
    slopes = list(range(1, totals.size))
    constant = [j for j in slopes if method.intercept and is_constant(totals, j)]
    columns = [j for j in slopes if j not in constant]
    if method.intercept:
        columns.insert(0, 0)
    claimed = [value or ZERO for value in claim]
    if method.name == "ridge":
        values = _merged(_ridge(totals, method, columns), columns, [ZERO] * totals.size)
        return Solution(values, columns, constant)
    if method.name == "lasso":
        return Solution(_lasso(totals, method, columns, claimed), columns, constant)
    left_out = [j for j in columns if claim[j] is None]
    dependent = _allowed_dependence(totals, columns, left_out)
    columns = [j for j in columns if j not in dependent]
    undetermined = sorted(constant + dependent)
    fixed = [value if j in undetermined else ZERO for j, value in enumerate(claimed)]
    Xtr = residual_products(totals.XtX, totals.Xty, fixed)
    w = (
        exact_solution(_submatrix(totals.XtX, columns), [Xtr[j] for j in columns])
        if columns
        else []
    )
    return Solution(_merged(w, columns, fixed), columns, undetermined)


def standard_errors(totals: Totals, solution: Solution) -> list[Ratio]:
    """For the columns that least squares solved for: the roots of the diagonal of s²(XᵀWX)⁻¹."""
    w = solution.values
    columns = solution.solved
    rss = totals.yty - dot(w, totals.Xty) * 2 + dot(w, exact_vector_product(totals.XtX, w))
    variance = rss / (totals.count - len(columns))
    inverse = exact_inverse(_submatrix(totals.XtX, columns))
    return [square_root(variance * row[i]) for i, row in enumerate(inverse)]


def unaffected_columns(totals: Totals, solution: Solution) -> Integers:
    """The solved columns whose coefficients are the same as if each undetermined one were 0."""
    columns = solution.solved
    XtX = _submatrix(totals.XtX, columns)
    affected: set[int] = set()
    for k in solution.undetermined:
        if solution.values[k]:
            imitation = exact_solution(XtX, [totals.XtX[j][k] for j in columns])
            affected.update(j for j, share in zip(columns, imitation) if share)
    return [j for j in columns if j not in affected]


def natural_size(totals: Totals, j: int) -> Ratio:
    """The coefficient at which term j would be as large as y's spread, or as y if it has none."""
    spread = totals.yty - totals.Xty[0] ** 2 / totals.XtX[0][0]
    if not totals.XtX[j][j]:
        return Ratio(1)
    return square_root((spread or totals.yty) / totals.XtX[j][j])


def is_constant(totals: Totals, j: int) -> bool:
    """Whether column j varies by no more than the rounding of its variables."""
    terms = totals.terms.products
    term = terms[j - 1]
    if not totals.variance(j):
        return True
    rounding = Ratio(rounding_share(min(totals.precisions[each] for each, _ in term)), WHOLE)
    if len(term) > 1:
        return totals.variance(j) <= rounding * totals.mean_square(j)
    [(variable, _)] = term
    if ((variable, 1),) in terms:  # a power magnifies the rounding, so ask the variable itself
        j = terms.index(((variable, 1),)) + 1
    low, high = totals.ranges[variable]  # rows of tiny weight hardly show in the variance
    is_narrow = (high - low) ** 2 < rounding * (high * 4) ** 2
    return is_narrow and totals.variance(j) <= rounding * totals.mean_square(j)


def square_root(value: Ratio) -> Ratio:
    places = ROOT_BITS - value.exponent() // 2
    return Ratio.power_of_two(-places) * isqrt(value.floor(2 * places))


def _squared_scale(totals: Totals, method: Method, j: int) -> Ratio:
    """The square of what column j is divided by before its coefficient is penalised."""
    if method.scale is None or is_constant(totals, j):
        return Ratio(1)
    return totals.variance(j) if method.scale == "std" else totals.variance(j) ** 2


def _allowed_dependence(totals: Totals, columns: Integers, left_out: Integers) -> Integers:
    """The columns that the others account for. Residuals are then at right angles to them too.

    Those that the claim left out are tried last, so they are the ones found, if it was right to.
    Otherwise only the coding of categories may make a column dependent.
    """
    in_order = [j for j in columns if j not in left_out] + left_out
    dependent = _dependent(totals.XtX, _rounding(totals), in_order)
    indicators = {name for column in totals.schema.categories() for name in column.indicators}
    for j in dependent:
        term = totals.terms.products[j - 1] if j else ()
        factors = [totals.terms.variable_names[variable] for variable, _ in term]
        if j not in left_out and indicators.isdisjoint(factors):
            check_row_count(totals.count, len(columns))
            raise SingularMatrixError(
                f"{totals.names[j]} is zero or a combination of the terms before it, so the data "
                "does not determine the coefficients. Leave it out."
            )
    return dependent


def _dependent(XtX: Matrix, rounding: IntegerMatrix, columns: Integers) -> Integers:
    """Those of the columns that are combinations of earlier ones."""
    dependent = [j for j in columns if not XtX[j][j]]
    rest = [j for j in columns if XtX[j][j]]
    while rest:
        try:
            check_determinant(_submatrix(XtX, rest), [[rounding[i][j] for j in rest] for i in rest])
            break
        except SingularMatrixError as error:
            dependent.append(rest.pop(len(error.combination) - 1))
    return dependent


def _rounding(totals: Totals) -> IntegerMatrix:
    """The share of each entry of XᵀX that is in doubt: p·q·ε² for each variable in xᵖ·xᑫ."""
    squares = [rounding_share(bits) for bits in totals.precisions]
    powers = [{}, *map(dict, totals.terms.products)]
    return [
        [sum(squares[v] * p * right[v] for v, p in left.items() if v in right) for right in powers]
        for left in powers
    ]


def _ridge(totals: Totals, method: Method, columns: Integers) -> list[Ratio]:
    """It minimises RSS + α·Σ(sⱼwⱼ)². The intercept is not penalised."""
    penalties = [method.alpha * _squared_scale(totals, method, j) if j else ZERO for j in columns]
    return solve_ridge(_submatrix(totals.XtX, columns), [totals.Xty[j] for j in columns], penalties)


def _lasso(totals: Totals, method: Method, columns: Integers, claim: list[Ratio]) -> list[Ratio]:
    """It minimises RSS/(2n) + α·Σ sⱼ|wⱼ|. Centring the columns takes the intercept out."""
    n = totals.XtX[0][0]
    slopes = [j for j in columns if j]
    centres = [totals.mean(j) if method.intercept else ZERO for j in range(totals.size)]
    XtX = [
        [(totals.XtX[i][j] - centres[i] * totals.XtX[0][j]).reduced() for j in slopes]
        for i in slopes
    ]
    Xty = [(totals.Xty[j] - centres[j] * totals.Xty[0]).reduced() for j in slopes]
    lambdas = [n * method.alpha * square_root(_squared_scale(totals, method, j)) for j in slopes]
    w = _lasso_optimum(XtX, Xty, lambdas, [claim[j] for j in slopes]) if slopes else []
    values = _merged(w, slopes, [ZERO] * totals.size)
    if method.intercept:
        values[0] = totals.Xty[0] / n - dot(values, centres)
    return values


def _lasso_optimum(
    XtX: Matrix, Xty: list[Ratio], lambdas: list[Ratio], claim: list[Ratio]
) -> list[Ratio]:
    """From the claim's signs, the reference moves on only if they break the optimality conditions.

    It also moves on from active columns that are dependent, though they may share a weight in any
    proportion. So those are then given their claimed values, if that still meets the conditions.
    """
    optimum = solve_lasso(XtX, Xty, lambdas, claim)
    if signs_of(optimum) == signs_of(claim):
        return optimum
    no_rounding = [[0] * len(claim)] * len(claim)
    dependent = _dependent(XtX, no_rounding, [j for j, value in enumerate(claim) if value])
    free = [j for j in range(len(claim)) if j not in dependent]
    if not (dependent and free):
        return optimum
    fixed = [value if j in dependent else ZERO for j, value in enumerate(claim)]
    Xtr = residual_products(XtX, Xty, fixed)
    start = [claim[j] for j in free]
    rest = solve_lasso(
        _submatrix(XtX, free), [Xtr[j] for j in free], [lambdas[j] for j in free], start
    )
    other = _merged(rest, free, fixed)
    return other if _is_optimal(residual_products(XtX, Xty, other), lambdas, other) else optimum


def _is_optimal(Xtr: list[Ratio], lambdas: list[Ratio], w: list[Ratio]) -> bool:
    """Whether xⱼᵀr = λⱼ·sign(wⱼ) where wⱼ ≠ 0, and |xⱼᵀr| ≤ λⱼ elsewhere."""
    for product, limit, value in zip(Xtr, lambdas, w):
        excess = abs(product - limit * value.sign()) if value else abs(product) - limit
        if excess > limit * ROOT_SLACK:
            return False
    return True


def _submatrix(A: Matrix, columns: Integers) -> Matrix:
    return [[A[i][j] for j in columns] for i in columns]


def _merged(values: list[Ratio], columns: Integers, others: list[Ratio]) -> list[Ratio]:
    """These values for these columns, and the others' for the rest."""
    found = dict(zip(columns, values))
    return [found.get(j, other) for j, other in enumerate(others)]
