"""From a formula's terms to the columns of the design, with categories coded as R codes them."""

from ..errors import DataError
from ..inputs.data import MAX_DEGREE, Data, Schema, Term, degrees_of
from ..inputs.named import indicator_name, source_columns
from ..runtime import FLOAT_BITS, Any, Integers
from .expressions import columns_in, evaluate, spelled

MOST_TERMS = 2000
MOST_FACTORS = 6


class Formula:
    """`target` is an expression. Each of `factors` lists one term's factors, which are expressions.

    The design's `terms` are products of powers of `expressions`, named in `variable_names`.
    """

    def __init__(self, target: Any, factors: list[Any], intercept: bool, categories: Any) -> None:
        self.target = target
        self.factors = factors
        self.intercept = intercept
        self.expressions: list[Any] = []
        self.variable_names: list[str] = []
        self.terms: list[Term] = []
        has_constant = intercept
        for count, term in enumerate(factors):
            products: list[list[tuple[int, int]]] = [[]]
            for factor in term:
                if not (isinstance(factor, str) and factor in categories):
                    choices = [self._powers(factor, 1, categories)]
                else:
                    # The reference level needs a column only if no earlier term stands in for it.
                    rest = [other for other in term if other != factor]
                    earlier = (all(f in before for f in rest) for before in factors[:count])
                    is_covered = has_constant and (not rest or any(earlier))
                    choices = self._levels(factor, categories[factor])[is_covered:]
                    has_constant = True
                check_size(len(self.terms) + len(products) * len(choices), len(term))
                products = [product + choice for choice in choices for product in products]
            self.terms += [each for each in map(_collected, products) if each not in self.terms]

    def variables(self, data: Data) -> Any:
        """Each variable's values, and the width of the floats that it comes from."""
        columns = dict(zip(data.schema.names, zip(*data.rows)))
        widths = dict(zip(data.schema.names, data.widths))
        for expression in self.expressions:
            width = min([FLOAT_BITS] + [widths[name] for name in columns_in(expression)])
            yield evaluate(expression, columns, range(len(data.rows)), "row"), width

    def _levels(self, column: str, levels: list[str]) -> list[list[tuple[int, int]]]:
        names = [indicator_name(column, level) for level in levels]
        flags: list[Any] = [["none"] + names[1:]] + names[1:]
        return [[(self._variable(flag, name), 1)] for flag, name in zip(flags, names)]

    def _powers(self, factor: Any, power: int, categories: Any) -> list[tuple[int, int]]:
        """The factor as (variable, power) pairs. Taking products apart keeps them exact."""
        operation = factor[0] if isinstance(factor, list) else ""
        if operation == "*" and columns_in(factor[1]) and columns_in(factor[2]):
            return [pair for part in factor[1:] for pair in self._powers(part, power, categories)]
        if operation == "^" and type(factor[2]) is int and factor[2] > 0:
            return self._powers(factor[1], power * factor[2], categories)
        for name in columns_in(factor):
            if name in categories:
                raise DataError(f"{name} holds categories, so {spelled(factor)} is no number.")
        is_arithmetic = operation and len(factor) > 2
        name = f"I({spelled(factor)})" if is_arithmetic else spelled(factor)
        return [(self._variable(factor, name), power)]

    def _variable(self, expression: Any, name: str) -> int:
        if expression not in self.expressions:
            self.expressions.append(expression)
            self.variable_names.append(name)
        return self.expressions.index(expression)


def factors_of(schema: Schema, degrees: Integers) -> list[Any]:
    """The terms of the schema's formula, or the formula that its columns and degrees amount to."""
    if schema.formula:
        return list(schema.formula.factors)
    degree = dict(zip(schema.names, degrees))
    return [
        [["^", name, power] if power > 1 else name]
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
    coded.formula = Formula(target, factors_of(schema, degrees), False, schema.categories)
    return coded


def check_size(terms: int, factors: int) -> None:
    if terms > MOST_TERMS or factors > MOST_FACTORS:
        raise DataError(
            f"the formula is past the limit of {MOST_TERMS} terms, each of up to {MOST_FACTORS} "
            "factors. Use fewer interactions."
        )


def _collected(pairs: list[tuple[int, int]]) -> Term:
    """x·x² is x³."""
    variables = sorted({j for j, _ in pairs})
    check_size(0, len(variables))
    if sum([power for _, power in pairs]) > MAX_DEGREE:
        raise DataError(
            f"a term of the formula is past the limit of degree {MAX_DEGREE}. Lower it."
        )
    return tuple((j, sum([power for other, power in pairs if other == j])) for j in variables)
