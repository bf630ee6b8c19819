"""The terms and the variables that a formula makes from a table's features."""

from ..exact import Matrix, Vector
from ..formulas.coding import Term, code_terms
from ..formulas.expressions import Call, Expression, columns_in, evaluate
from ..formulas.formula import Formula
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Integers
from .columns import CategoryColumn, Column

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..formulas.request import Request


def formula_on(request: "Request", columns: list[Column], others: list[str]) -> Formula:
    """The request's formula on these columns. A . stands for those that are among the `others`."""
    categories = {column.name for column in columns if isinstance(column, CategoryColumn)}
    features = {c.name: c.name if c.name in categories else c.features[0] for c in columns}
    return request.formula(features, categories, others)


def coded_terms(
    columns: list[Column], formula: "Formula | None", degrees: Integers, intercept: bool
) -> tuple[list[Expression], list[str], list[Term]]:
    """The variables, their names and their products, with the categories coded as R codes them."""
    indicators = {c.name: c.indicators for c in columns if isinstance(c, CategoryColumn)}
    if formula:
        return code_terms(formula.terms, intercept and formula.intercept, indicators)
    return code_terms(powers_as_factors(columns, degrees), intercept, indicators)


def powers_as_factors(columns: list[Column], degrees: Integers) -> list[tuple[Expression, ...]]:
    """The terms of the formula that these columns and their features' degrees amount to."""
    degree_of = dict(zip([name for column in columns for name in column.features], degrees))
    terms: list[tuple[Expression, ...]] = []
    for column in columns:
        if isinstance(column, CategoryColumn):
            terms.append((column.name,))
        else:
            feature = column.features[0]
            terms.append((feature,))
            for power in range(2, degree_of[feature] + 1):
                terms.append((Call("^", (feature, power)),))
    return terms


def computed_variables(
    variables: list[Expression], features: list[str], rows: Matrix, bits: Integers
) -> "Iterator[tuple[Vector, int]]":
    """Each variable's values, and the width of the floats that it comes from."""
    values_of: dict[str, Vector] = dict(zip(features, zip(*rows)))
    bits_of = dict(zip(features, bits))
    for variable in variables if rows else ():
        width = min([FLOAT_BITS] + [bits_of[name] for name in columns_in(variable)])
        yield evaluate(variable, values_of, range(len(rows)), "row"), width
