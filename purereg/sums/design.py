"""The design matrix [1 | terms | y], held exactly as columns of integers."""

from ..accelerate import available
from ..algebra import integer_product, transpose
from ..exact import (
    NOT_A_NUMBER,
    Ratio,
    least_common_multiple,
    over_one_denominator,
    precision_of,
)
from ..inputs.data import FEW_ROWS, Data, Term
from ..runtime import (
    FLOAT_BITS,
    Any,
    IntegerMatrix,
    Integers,
    add,
    bit_length,
    mul,
)


class Column:
    """Number i is values[i]/unit. `low` and `high` are the least and greatest of the values."""

    def __init__(self, values: Integers, unit: int, low: int, high: int, precision: int) -> None:
        self.values = values
        self.unit = unit
        self.low = low
        self.high = high
        self.precision = precision  # the bits that the numbers were rounded to


def to_column(numbers: Any, width: int = FLOAT_BITS, is_long: bool = False) -> Column:
    """The exact values of any numbers; `width` is the bits of the floats among them."""
    if is_long:
        from ..fast.columns import scaled_together

        if quick := scaled_together(numbers, width):
            return Column(*quick)
    values, unit = over_one_denominator(numbers)
    return Column(values, unit, min(values), max(values), precision_of(numbers, width))


class Design:
    """Entry (i, j) is columns[j][i]/units[j]. Row i has the weight weights[i]/weight_unit.

    Column 0 is the intercept's. The last one is y, if the data has targets.
    """

    def __init__(self, data: Data, terms: list[Term]) -> None:
        self.terms = terms
        self.is_long = is_long = len((data.source or data).rows) > FEW_ROWS and available()
        try:
            self.variables = [to_column(v, width, is_long) for v, width in data.variables()]
            self.target = target = to_column(data.y, FLOAT_BITS, is_long) if data.y else None
        except NOT_A_NUMBER:
            data.check()
            raise
        self.columns: IntegerMatrix = [[1] * len(data.rows)]
        self.units = [1]
        self._products: dict[Term, tuple[Integers, int]] = {}
        for values, unit in map(self._product, terms):
            self.columns.append(values)
            self.units.append(unit)
        if target:
            self.columns.append(target.values)
            self.units.append(target.unit)
        weights = to_column(data.weights, FLOAT_BITS, is_long) if data.weights else None
        self.weights = weights.values if weights else None
        self.weight_unit = weights.unit if weights else 1
        # Column j times factors[j] is over the one common unit.
        self.unit = least_common_multiple(self.units)
        self.factors = [self.unit // unit for unit in self.units]

    def describe(self, moments: Any, data: Data) -> None:
        """Record all about these rows in the `Moments`, but for their sums."""
        moments.schema = data.schema
        moments.terms = self.terms
        moments.count = len(data.rows)
        moments.denominator = self.unit * self.unit * self.weight_unit
        moments.precisions = [column.precision for column in self.variables]
        moments.ranges = [(Ratio(c.low, c.unit), Ratio(c.high, c.unit)) for c in self.variables]
        if data.weights:
            from ..irrational import fixed_log

            moments.log_weights = sum(map(fixed_log, data.weights))

    def sums(self) -> IntegerMatrix:
        """The lower half of ZᵀWZ for this matrix Z, over unit²·weight_unit."""
        if self.is_long:
            from ..fast.products import lower_products

            products = lower_products(self.columns, self.weights, self.lengths())
        else:
            products = integer_product(
                list(map(self.weighted, self.columns)), transpose(self.columns)
            )
        return [
            [entry * own * factor for entry, factor in zip(row[: i + 1], self.factors)]
            for i, (row, own) in enumerate(zip(products, self.factors))
        ]

    def lengths(self) -> Integers:
        """For each column, a number of bits that none of its integers exceeds."""
        bits = [bit_length(max(-c.low, c.high)) for c in self.variables + [self.target] if c]
        return (
            [1] + [sum([bits[j] * power for j, power in term]) for term in self.terms] + bits[-1:]
        )

    def weighted(self, values: Integers) -> Integers:
        return list(map(mul, self.weights, values)) if self.weights else values

    def times(self, vector: Integers) -> Integers:
        """The matrix times a vector, over `unit`."""
        total = [0] * len(self.columns[0])
        for column, factor, entry in zip(self.columns, self.factors, vector):
            if entry:
                total = list(map(add, total, map(mul, column, [factor * entry] * len(column))))
        return total

    def _product(self, term: Term) -> tuple[Integers, int]:
        """The term's integers and their unit. x³ is made from x², which is kept for that."""
        j, power = term[-1]
        last = self.variables[j]
        rest = term[:-1] + ((j, power - 1),) * (power > 1)
        if not rest:
            return last.values, last.unit
        if term not in self._products:
            values, unit = self._product(rest)
            self._products[term] = list(map(mul, values, last.values)), unit * last.unit
        return self._products[term]
