"""An expression as JSON: a call lists its operation and arguments, as in ["log", "x"]."""

from ..errors import DataError, brief
from ..formulas.expressions import FUNCTIONS, NONE_OF, OPERATORS, Call, Expression
from ..formulas.formula import Formula

MOST_DEPTH = 280  # a little more than the limits on a formula's operators and brackets allow


def write_formula(formula: Formula) -> list[object]:
    terms = [list(map(write_expression, term)) for term in formula.terms]
    return [write_expression(formula.target), terms, formula.intercept]


def read_formula(saved: object) -> Formula:
    """The formula that was written. The caller must check that its names are columns."""
    if isinstance(saved, list) and len(saved) == 3:
        target, terms, intercept = saved
        has_terms = isinstance(terms, list) and all(isinstance(t, list) and t for t in terms)
        if has_terms and type(intercept) is bool:
            factors = [tuple(map(read_expression, term)) for term in terms]
            return Formula(read_expression(target), factors, intercept)
    raise DataError(f"{brief(saved)} is no formula. Save the model again.")


def write_expression(expression: Expression) -> object:
    if not isinstance(expression, Call):
        return expression
    return [expression.operation] + [write_expression(each) for each in expression.arguments]


def read_expression(saved: object, depth: int = 0) -> Expression:
    """The expression that was written. The caller must check that its names are columns."""
    if type(saved) is str or type(saved) is int:
        return saved
    if depth >= MOST_DEPTH:
        raise DataError(f"a saved expression is over {MOST_DEPTH} deep. Save the model again.")
    if not isinstance(saved, list) or not saved or not _is_call(saved[0], saved[1:]):
        raise DataError(f"{brief(saved)} is no expression of a formula. Save the model again.")
    return Call(saved[0], tuple([read_expression(each, depth + 1) for each in saved[1:]]))


def _is_call(operation: object, arguments: list[object]) -> bool:
    if operation == NONE_OF:
        return {type(argument) for argument in arguments} == {str}
    if operation in OPERATORS:
        return len(arguments) == 2
    return operation in FUNCTIONS and len(arguments) == 1
