"""Whether each column of one model is a combination of another model's columns.

The rows are gone, so a combination is proposed from the columns' sums or from their formulas. It
counts only if it also reproduces the column's own sums: Σz, Σz² and Σzy.
"""

from ...errors import DataError
from ...exact import Ratio, Vector
from ...matrix.algebra import dot
from ...runtime import TYPE_CHECKING
from ..fits.null_space import subtract
from ..formulas.expressions import NONE_OF, Call, Expression, columns_in, evaluate_or_none
from ..sums.base import Sums
from ..sums.problem import Problem

if TYPE_CHECKING:
    # A factor is (a category, one of its levels), or ("", the text of any other expression).
    Monomial = tuple[tuple[str, str], ...]  # its factors, in order
    Polynomial = dict[Monomial, Ratio]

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
        made_from = {column: Ratio(1)}
        self._reduce(polynomial, made_from)
        if polynomial:
            self.rows.append((max(polynomial), polynomial, made_from))

    def combination(self, polynomial: "Polynomial", size: int) -> "list[Ratio] | None":
        """The weight of each column, if they can make this polynomial."""
        taken: dict[int, Ratio] = {}
        self._reduce(polynomial, taken)
        return None if polynomial else [-taken.get(j, Ratio(0)) for j in range(size)]

    def _reduce(self, polynomial: "Polynomial", made_from: dict[int, Ratio]) -> None:
        """Take from the polynomial, in place, all that the rows can make of it."""
        for pivot, row, columns in self.rows:
            if pivot in polynomial:
                factor = polynomial[pivot] / row[pivot]
                subtract(polynomial, factor, row)
                subtract(made_from, factor, columns)


def _plus(first: "Polynomial", second: "Polynomial", multiple: Ratio) -> "Polynomial":
    """first + multiple·second, without any zeros."""
    total = dict(first)
    subtract(total, -multiple, second)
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
                subtract(result, -a, {monomial: b})
    return result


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
