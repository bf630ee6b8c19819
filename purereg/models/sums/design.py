"""The design matrix [1 | terms | y], held exactly as columns of integers."""

from math import frexp

from ...exact import (
    EXACT,
    NOT_A_NUMBER,
    SLACK_BITS,
    Ratio,
    Vector,
    floor_log2,
    least_common_multiple,
    over_one_denominator,
    to_float,
)
from ...methods.irrational import fixed_log
from ...runtime import (
    FLOAT_BITS,
    TYPE_CHECKING,
    Floats,
    IntegerMatrix,
    Integers,
    add,
    bit_length,
    mul,
)
from ..accelerate import are_many_rows
from ..accelerate.matrices import as_integers, cross_products
from ..data.dataset import Dataset
from .base import SummedRows, Tally

if TYPE_CHECKING:
    from ..data.schema import Term


class IntegerColumn:
    """Number i is values[i]/unit. `low` and `high` are the least and greatest of the values.

    `precision` is the bits that the numbers were rounded to, if their floats have so many `bits`.
    """

    def __init__(self, numbers: Vector, bits: int = FLOAT_BITS, is_long: bool = False) -> None:
        self.numbers = numbers
        converted = as_integers(numbers, bits, is_long)
        self.values, self.unit, self.low, self.high, self.precision = converted

    def length(self) -> int:
        """The bits of the longest value."""
        return bit_length(max(-self.low, self.high))

    def bits_above(self, error: float) -> int:
        """The bits from the greatest number down to this error."""
        if not error:
            return EXACT
        top = floor_log2(max(-self.low, self.high), self.unit)
        return min(max(top - frexp(error)[1] + 2, SLACK_BITS), FLOAT_BITS)


class Design:
    """Entry (i, j) is columns[j][i]/units[j]. Row i has the weight weights[i]/weight_unit.

    Column 0 is the intercept's. The last one is y, if the data has targets. Column j times
    factors[j] is over the one common `unit`.
    """

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._is_long = is_long = are_many_rows(len((data.whole or data).rows))
        try:
            self.variables = [IntegerColumn(v, bits, is_long) for v, bits in data.variables()]
            self._target = IntegerColumn(data.y, FLOAT_BITS, is_long) if data.y else None
        except NOT_A_NUMBER:
            data.check()
            raise
        self.columns: IntegerMatrix = [[1] * len(data.rows)]
        self.units = [1]
        self._products: dict[Term, tuple[Integers, int]] = {}
        for term in data.schema.terms.products:
            values, unit = self._product(term)
            self.columns.append(values)
            self.units.append(unit)
        if self._target:
            self.columns.append(self._target.values)
            self.units.append(self._target.unit)
        weights = IntegerColumn(data.weights, FLOAT_BITS, is_long) if data.weights else None
        self.weights = weights.values if weights else None
        self.weight_unit = weights.unit if weights else 1
        self.unit = least_common_multiple(self.units)
        self.factors = [self.unit // unit for unit in self.units]

    def tally(self) -> Tally:
        log_weights = sum(map(fixed_log, self.data.weights or ()))
        precisions = [column.precision for column in self.variables]
        ranges = [(Ratio(c.low, c.unit), Ratio(c.high, c.unit)) for c in self.variables]
        data = self.data
        schema = data.schema
        if schema.formula:
            from ..data.variables import greatest_errors

            values = [column.numbers for column in self.variables]
            errors = greatest_errors(
                schema.terms.variables, values, schema.features, data.rows, data.bits
            )
            for j, error in errors.items():
                precisions[j] = min(precisions[j], self.variables[j].bits_above(error))
        return Tally(len(data.rows), log_weights, precisions, ranges)

    def denominator(self) -> int:
        """That of a weight times the product of two entries."""
        return self.unit * self.unit * self.weight_unit

    def sums(self) -> SummedRows:
        """ZᵀWZ, for this matrix Z."""
        lengths = self._lengths() if self._is_long else None
        products = cross_products(self.columns, self.weights, lengths)
        triangle = []
        for i, own in enumerate(self.factors):
            pairs = zip(products[i][: i + 1], self.factors)
            triangle.append([entry * own * factor for entry, factor in pairs])
        return SummedRows(self.data.schema, self.tally(), triangle, self.denominator())

    def weighted(self, values: Integers) -> Integers:
        return list(map(mul, self.weights, values)) if self.weights else values

    def times(self, vector: Vector) -> tuple[Integers, int]:
        """The matrix times a vector, as numerators and their denominator."""
        numerators, denominator = over_one_denominator(vector)
        total = [0] * len(self.columns[0])
        for column, factor, entry in zip(self.columns, self.factors, numerators):
            if entry:
                total = list(map(add, total, map(mul, column, [factor * entry] * len(column))))
        return total, denominator * self.unit

    def _lengths(self) -> Integers:
        """For each column, a number of bits that none of its integers exceeds."""
        own = [variable.length() for variable in self.variables]
        lengths = [1]
        for term in self.data.schema.terms.products:
            lengths.append(sum([own[j] * power for j, power in term]))
        if self._target:
            lengths.append(self._target.length())
        return lengths

    def _product(self, term: "Term") -> tuple[Integers, int]:
        """The term's integers and their unit. x³ is made from x², which is kept for that."""
        j, power = term[-1]
        last = self.variables[j]
        rest = term[:-1] + ((j, power - 1),) if power > 1 else term[:-1]
        if not rest:
            return last.values, last.unit
        if term not in self._products:
            values, unit = self._product(rest)
            self._products[term] = list(map(mul, values, last.values)), unit * last.unit
        return self._products[term]


def term_rows(data: Dataset) -> list[Floats]:
    """Each row's terms as the nearest floats, without the intercept's column."""
    rows = []
    for block in data.blocks():
        design = Design(block)
        terms = range(1, len(data.schema.terms) + 1)
        for i in range(len(block.rows)):
            rows.append([to_float(design.columns[j][i], design.units[j]) for j in terms])
    return rows
