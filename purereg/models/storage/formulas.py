"""A formula as JSON: a call lists its operation and arguments, as in ["log", "x"]."""

from ..data.columns import CategoryColumn, Column
from ..formulas.expressions import FUNCTIONS, OPERATORS, Call, Expression, columns_in
from ..formulas.formula import MOST_TERMS, Formula, check_size
from .fields import flag, items, require, text

# These are more than the limits on the text of a formula allow.
MOST_DEPTH = 280
MOST_CALLS = 2000


def write_formula(formula: Formula) -> list[object]:
    terms = [list(map(_write_expression, term)) for term in formula.terms]
    return [_write_expression(formula.target), terms, formula.intercept]


def read_formula(item: object, columns: list[Column]) -> Formula:
    """Only known operations on the model's own columns pass, since exports turn them into code."""
    target, saved_terms, intercept = items(item, 3)
    terms = []
    for term in items(saved_terms):
        check_size(len(items(saved_terms)), len(items(term)))
        require(term, "a term of its formula is empty")
        terms.append(tuple([_read_expression(factor, 0) for factor in items(term)]))
    response = _read_expression(target, 0)
    factors = {factor for term in terms for factor in term}
    require(sum(map(_calls, list(factors) + [response])) <= MOST_CALLS, "its formula is too long")
    widths: dict[Expression, int] = {
        c.name if isinstance(c, CategoryColumn) else c.features[0]: len(c.features) for c in columns
    }
    # Arithmetic on True and False names an indicator, and not its column.
    known = set(widths) | {name for column in columns for name in column.features}
    for factor in factors:
        for name in columns_in(factor):
            require(name in known, "its formula uses a column that it lacks")
    require(columns_in(response), "its formula has no target")
    _check_repeats(terms, widths)
    return Formula(response, terms, flag(intercept))


def _check_repeats(terms: list[tuple[Expression, ...]], widths: dict[Expression, int]) -> None:
    """Coding drops a column that repeats, so its own limit on columns does not limit its work."""
    spellings = {tuple(sorted(map(repr, term))) for term in terms}
    require(len(spellings) == len(terms), "its formula has a term twice")
    total = 0
    for term in terms:
        products = 1
        for factor in term:
            products *= widths.get(factor, 1)
        total += products
    require(total <= 2 * MOST_TERMS, "its formula is too long")


def _write_expression(expression: Expression) -> object:
    if not isinstance(expression, Call):
        return expression
    return [expression.operation] + [_write_expression(each) for each in expression.arguments]


def _read_expression(item: object, depth: int) -> Expression:
    if type(item) is str or type(item) is int:
        return item
    require(depth < MOST_DEPTH, "its formula is nested too deeply")
    call = items(item)
    operation = text(call[0] if call else call)
    require(operation in OPERATORS + FUNCTIONS, "its formula has an unknown operation")
    arguments = items(call[1:], 2 if operation in OPERATORS else 1)
    return Call(operation, tuple([_read_expression(each, depth + 1) for each in arguments]))


def _calls(expression: Expression) -> int:
    return 1 + sum(map(_calls, expression.arguments)) if isinstance(expression, Call) else 0
