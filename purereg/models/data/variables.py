"""The terms and the variables that a formula makes from a table's features."""

from ...exact import Matrix, Vector
from ...runtime import FLOAT_BITS, TYPE_CHECKING, Integers
from ..formulas.expressions import NONE_OF, Call, Expression, evaluate
from ..formulas.formula import Formula, Term, code_terms
from ..formulas.rounding import greatest_error
from .coding import are_booleans
from .columns import CategoryColumn, Column, features_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..formulas.request import Request


def formula_on(request: "Request", columns: list[Column], others: list[str]) -> Formula:
    """The request's formula on these columns. A . stands for those that are among the `others`."""
    categories = {column.name for column in columns if isinstance(column, CategoryColumn)}
    features = {column.name: _name_in_arithmetic(column) for column in columns}
    return request.formula(features, categories, others)


def _name_in_arithmetic(column: Column) -> str:
    """True counts as 1. Any other category has no number, and is refused by its own name."""
    if not isinstance(column, CategoryColumn):
        return column.features[0]
    return column.features[0] if are_booleans(column.levels) else column.name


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
    degree_of = dict(zip(features_of(columns), degrees))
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
    """Each variable's values, and the bits of its floats."""
    values_of: dict[str, Vector] = dict(zip(features, zip(*rows)))
    bits_of = dict(zip(features, bits))
    for variable in variables if rows else ():
        width = bits_of[variable] if isinstance(variable, str) else FLOAT_BITS
        yield evaluate(variable, values_of, range(len(rows)), "row"), width


def calls_among(variables: list[Expression]) -> dict[int, Call]:
    """The variables that come from arithmetic or a function, by their positions."""
    return {j: v for j, v in enumerate(variables) if isinstance(v, Call) and v.operation != NONE_OF}


def greatest_errors(
    variables: list[Expression],
    values: list[Vector],
    features: list[str],
    rows: Matrix,
    bits: Integers,
) -> dict[int, float]:
    """The most error that each of those inherits in any row, given every variable's values."""
    calls = calls_among(variables)
    values_of: dict[str, Vector] = dict(zip(features, zip(*rows))) if calls else {}
    bits_of = dict(zip(features, bits))
    return {j: greatest_error(call, values[j], values_of, bits_of) for j, call in calls.items()}
