"""A formula, coded for the columns of one schema."""

from ..errors import DataError
from ..exact import Number
from ..formulas.coding import code_terms
from ..formulas.expressions import Call, Expression, columns_in, evaluate
from ..formulas.formula import Formula
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Any, Integers
from .data import Data, Schema, degrees_of
from .named import indicator_name, source_columns, without_unit

if TYPE_CHECKING:
    from collections.abc import Iterator


class CodedFormula:
    """The design's `terms` are products of powers of `expressions`, named in `variable_names`."""

    def __init__(self, formula: Formula, categories: dict[str, list[str]]) -> None:
        if not formula.terms:
            raise DataError("the formula has no term but the intercept. Add a column after the ~.")
        self.formula = formula
        self.target = formula.target
        self.factors = formula.terms
        self.intercept = formula.intercept
        indicators = {
            column: [indicator_name(column, level) for level in levels]
            for column, levels in categories.items()
        }
        coded = code_terms(formula.terms, formula.intercept, indicators)
        self.expressions, self.variable_names, self.terms = coded

    def variables(self, data: Data) -> "Iterator[tuple[list[Number], int]]":
        """Each variable's values, and the width of the floats that it comes from."""
        columns = dict(zip(data.schema.names, zip(*data.rows)))
        widths = dict(zip(data.schema.names, data.widths))
        for expression in self.expressions:
            width = min([FLOAT_BITS] + [widths[name] for name in columns_in(expression)])
            yield evaluate(expression, columns, range(len(data.rows)), "row"), width


def coded_request(
    request: Any, names: list[str], categories: dict[str, list[str]], others: list[str]
) -> CodedFormula:
    features = {without_unit(name): name for name in source_columns(names, categories)}
    features.update({name: name for name in names})  # a column may have a unit of its own
    return CodedFormula(request.formula(features, set(categories), others), categories)


def factors_of(schema: Schema, degrees: Integers) -> list[tuple[Expression, ...]]:
    """The terms of the schema's formula, or the formula that its columns and degrees amount to."""
    if schema.formula:
        return list(schema.formula.factors)
    degree = dict(zip(schema.names, degrees))
    return [
        (Call("^", (name, power)) if power > 1 else name,)
        for name in source_columns(schema.names, schema.categories)
        for power in range(1, degree.get(name, 1) + 1)
    ]


def coded_for(schema: Schema, intercept: bool, degree: Any) -> Schema:
    """With no intercept to stand for it, a reference level needs a column of its own."""
    degrees = degrees_of(degree, len(schema.names))
    if schema.formula and max(degrees) > 1:
        raise DataError("a formula gives the powers itself, as in x + x^2. Drop the degree.")
    if intercept:
        return schema
    coded = Schema(schema.names, schema.named)
    coded.target = schema.target
    coded.categories = schema.categories
    coded.reading = schema.reading
    target = schema.formula.target if schema.formula else schema.target
    formula = Formula(target, factors_of(schema, degrees), False)
    coded.formula = CodedFormula(formula, schema.categories)
    return coded
