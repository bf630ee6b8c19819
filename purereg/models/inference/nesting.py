"""Whether each column of one model is a combination of another model's columns.

The rows are gone, so a combination is proposed from the columns' sums or from their formulas. It
counts only if it also reproduces the column's own sums: Σz, Σz² and Σzy.
"""

from ...errors import DataError
from ...exact import Ratio, Vector
from ...matrix.algebra import dot
from ...runtime import TYPE_CHECKING
from ..formulas.expressions import NONE_OF, Call, Expression, columns_in, evaluate_or_none
from ..sums.base import Sums
from ..sums.problem import Problem

if TYPE_CHECKING:
    from typing import TypeVar

    # A factor is (a category, one of its levels), or ("", the text of any other expression).
    Monomial = tuple[tuple[str, str], ...]  # its factors, in order
    Polynomial = dict[Monomial, Ratio]
    Key = TypeVar("Key")

MOST_MONOMIALS = 10_000
TOLERANCE = Ratio(1, 10**12)  # arithmetic such as I(a + b) was rounded to floats in each row


def column_sums(sums: Sums, j: int) -> list[Ratio]:
    """Σz, Σz² and Σzy."""
    return [Ratio(sums.entry(j, k), sums.denominator()) for k in (0, j, -1)]


def column_outside(small: Problem, large: Problem) -> "int | None":
    """The first column of the small problem that is not shown to be in the span of the large."""
    columns = range(0 if large.intercept else 1, large.size)
    known = {_key(column_sums(large.sums, j)) for j in columns}
    waiting = [j for j in small.columns if _key(column_sums(small.sums, j)) not in known]
    if not waiting:
        return None
    expander = Expander(large)
    span = Span()
    for j in columns:
        span.add(expander.term(large, j), j)
    for j in waiting:
        weights = span.combination(expander.term(small, j), large.size)
        if weights is None or not _reproduces(weights, large.sums, column_sums(small.sums, j)):
            return j
    return None


class Expander:
    """Writes terms as polynomials, in numbers and in the indicators of one problem's categories."""

    def __init__(self, problem: Problem) -> None:
        self.levels = {column.name: column.levels for column in problem.schema.categories()}

    def term(self, problem: Problem, j: int) -> "Polynomial":
        terms = problem.schema.terms
        indicators = {}
        for column in problem.schema.categories():
            for level, name in zip(column.levels, column.indicators):
                indicators[name] = (column.name, level)
        result: Polynomial = {(): Ratio(1)}
        for variable, power in terms.products[j - 1] if j else ():
            factor = self._expanded(terms.variables[variable], indicators)
            for _ in range(power):
                result = _product(result, factor)
        return result

    def _expanded(
        self, expression: Expression, indicators: dict[str, tuple[str, str]]
    ) -> "Polynomial":
        if isinstance(expression, int):
            return _plus({}, {(): Ratio(1)}, Ratio(expression))
        if isinstance(expression, str) and expression in indicators:
            return self._indicator(*indicators[expression])
        if isinstance(expression, Call):
            parts = [self._expanded(argument, indicators) for argument in expression.arguments]
            if expression.operation == NONE_OF:
                rest: Polynomial = {(): Ratio(1)}
                for part in parts:
                    rest = _plus(rest, part, Ratio(-1))
                return rest
            if expression.operation in ("+", "-"):
                return _plus(parts[0], parts[1], Ratio(1 if expression.operation == "+" else -1))
            if expression.operation == "*":
                return _product(parts[0], parts[1])
            if expression.operation == "/" and list(parts[1]) == [()]:
                return _plus({}, parts[0], Ratio(1) / parts[1][()])
        return self._by_level(expression) or {(("", repr(expression)),): Ratio(1)}

    def _indicator(self, category: str, level: str) -> "Polynomial":
        """That of a reference level is 1 less all the others."""
        levels = self.levels.get(category, [""])
        if level != levels[0]:
            return {((category, level),): Ratio(1)}
        others: Polynomial = {((category, other),): Ratio(-1) for other in levels[1:]}
        others[()] = Ratio(1)
        return others

    def _by_level(self, expression: Expression) -> "Polynomial":
        """A function of x alone has one value at each level, if x is among the categories."""
        names = columns_in(expression)
        if len(names) != 1 or names[0] not in self.levels:
            return {}
        levels = self.levels[names[0]]
        try:
            values = evaluate_or_none(expression, {names[0]: list(map(float, levels))}, len(levels))
        except ValueError:
            return {}
        result: Polynomial = {}
        for level, value in zip(levels, values):
            result = _plus(result, self._indicator(names[0], level), Ratio.of(value or 0))
        return result


class Span:
    """Gaussian elimination on polynomials. Each row remembers the columns that it was made from."""

    def __init__(self) -> None:
        self.rows: list[tuple[Monomial, Polynomial, dict[int, Ratio]]] = []

    def add(self, polynomial: "Polynomial", column: int) -> None:
        rest, made_from = self._reduced(polynomial, {column: Ratio(1)})
        if rest:
            self.rows.append((max(rest), rest, made_from))

    def combination(self, polynomial: "Polynomial", size: int) -> "list[Ratio] | None":
        """The weight of each column, if they can make this polynomial."""
        rest, taken = self._reduced(polynomial, {})
        return None if rest else [-taken.get(j, Ratio(0)) for j in range(size)]

    def _reduced(
        self, polynomial: "Polynomial", made_from: dict[int, Ratio]
    ) -> "tuple[Polynomial, dict[int, Ratio]]":
        for pivot, row, columns in self.rows:
            if pivot in polynomial:
                multiple = -polynomial[pivot] / row[pivot]
                polynomial = _plus(polynomial, row, multiple)
                made_from = _plus(made_from, columns, multiple)
        return polynomial, made_from


def _plus(
    first: "dict[Key, Ratio]", second: "dict[Key, Ratio]", multiple: Ratio
) -> "dict[Key, Ratio]":
    """first + multiple·second, without any zeros."""
    total = dict(first)
    for key, value in second.items():
        entry = (value * multiple + total.pop(key, 0)).reduced()
        if entry:
            total[key] = entry
    return total


def _product(first: "Polynomial", second: "Polynomial") -> "Polynomial":
    """An indicator is its own square, and no row has two levels of one category."""
    if len(first) * len(second) > MOST_MONOMIALS:
        raise DataError("the models' terms are too long to compare. Write the shared ones alike.")
    result: Polynomial = {}
    for left, a in first.items():
        for right, b in second.items():
            levels = {factor for factor in left + right if factor[0]}
            if len({category for category, _ in levels}) == len(levels):
                numbers = [factor for factor in left + right if not factor[0]]
                monomial = tuple(sorted(numbers + list(levels)))
                result[monomial] = a * b + result.get(monomial, 0)
    return {monomial: value for monomial, value in result.items() if value}


def _reproduces(weights: Vector, sums: Sums, expected: list[Ratio]) -> bool:
    """Whether this combination of the columns has the expected Σz, Σz² and Σzy."""
    total, square, with_y = expected
    columns = range(len(weights))
    for k, wanted in ((0, total), (-1, with_y)):
        miss = dot(weights, [sums.entry(j, k) for j in columns]) / sums.denominator() - wanted
        if miss * miss > TOLERANCE * TOLERANCE * square * sums.squares(k, centred=False):
            return False
    return abs(sums.sum_of_squares(list(weights) + [0]) - square) <= TOLERANCE * square


def _key(values: list[Ratio]) -> str:
    reduced = [value.reduced() for value in values]
    return " ".join([hex(value.numerator) + hex(value.denominator) for value in reduced])
