"""A formula as JSON: a call lists its operation and arguments, as in ["log", "x"]."""

from ..data.columns import CategoryColumn, Column
from ..formulas.coding import check_size
from ..formulas.expressions import FUNCTIONS, OPERATORS, Call, Expression, columns_in
from ..formulas.formula import Formula
from .fields import flag, items, require, text

# These are a little more than the limits on a formula's operators and brackets allow.
MOST_DEPTH = 280
MOST_PARTS = 2000


def write_formula(formula: Formula) -> list[object]:
    terms = [list(map(_write_expression, term)) for term in formula.terms]
    return [_write_expression(formula.target), terms, formula.intercept]


def read_formula(item: object, columns: list[Column]) -> Formula:
    """Only known operations on the model's own columns pass, since exports turn them into code."""
    target, saved_terms, intercept = items(item, 3)
    known = {c.name if isinstance(c, CategoryColumn) else c.features[0] for c in columns}
    terms = []
    for term in items(saved_terms):
        check_size(len(items(saved_terms)), len(items(term)))
        factors = tuple(map(_read_expression, items(term)))
        require(factors, "a term of its formula is empty")
        for factor in factors:
            require(set(columns_in(factor)) <= known, "its formula uses a column that it lacks")
        terms.append(factors)
    response = _read_expression(target)
    require(columns_in(response), "its formula has no target")
    return Formula(response, terms, flag(intercept))


def _write_expression(expression: Expression) -> object:
    if not isinstance(expression, Call):
        return expression
    return [expression.operation] + [_write_expression(each) for each in expression.arguments]


def _read_expression(item: object) -> Expression:
    require(_parts(item, 0) <= MOST_PARTS, "its formula is too long")
    return _expression(item)


def _parts(item: object, depth: int) -> int:
    require(depth <= MOST_DEPTH, "its formula is nested too deeply")
    return sum([_parts(each, depth + 1) for each in item]) if isinstance(item, list) else 1


def _expression(item: object) -> Expression:
    if type(item) is str or type(item) is int:
        return item
    call = items(item)
    operation = text(call[0] if call else call)
    require(operation in OPERATORS + FUNCTIONS, "its formula has an unknown operation")
    arguments = items(call[1:], 2 if operation in OPERATORS else 1)
    return Call(operation, tuple([_expression(each) for each in arguments]))
