"""What makes a local fit safe when its weights are of very different sizes.

The method is all in `locally_weighted`. This file is numerical analysis, and a student can skip it.

A far row's weight is too small for a float, and yet it can decide the fit: if all the near rows
have the same x, only the far ones give a slope. So a weight is kept as its exponent, and is then
rounded to an integer of as many bits as the prediction needs. Only the ratios of the weights
matter, so the nearest row's is always 2^bits.

A row's halvings, h = log₂(greatest weight / its weight), say how many times the nearest row's
weight must be halved to give its own. So its integer weight is 2^(bits − h), rounded down.
"""

from math import ldexp

from ..errors import DataError, SingularMatrixError
from ..exact import Matrix, Ratio, Vector, over_one_denominator, shifted, times, to_float
from ..matrix.algebra import dot, transpose
from ..runtime import MAX_EXPONENT, TYPE_CHECKING, Integers, bit_length
from .least_squares import residual_sum_of_squares

if TYPE_CHECKING:
    from collections.abc import Callable

    Solution = tuple[list[Ratio], Ratio]  # the coefficients, and the query's leverage
    WeightedFit = Callable[[Matrix, Vector, Vector, Vector], Solution]  # of X, y, weights, query

LOG2_E = Ratio(0x171547652B82FE177, 1 << 64)  # log₂e = 1.442695…, so that eˣ = 2^(x·LOG2_E)
FRACTION_BITS = 60  # halvings are seldom whole, so they are kept as integers over 2^FRACTION_BITS
# Each is tried until one is enough. Two bits of weight buy one of accuracy, so the first is twice
# ACCURACY_BITS and some to spare. They then about triple, so that the failed tries cost little.
WEIGHT_BITS = (84, 270, 810, 2430, 7290, 21870, 65610)
ACCURACY_BITS = 33  # a prediction is right to 2⁻³³ ≈ 1e-10


class Exponential:
    """eˣ for some x ≤ 0. It is kept as its exponent x, so it cannot underflow."""

    def __init__(self, exponent: Ratio) -> None:
        self.exponent = exponent

    def rounded(self) -> float:
        """Its value, to about the last bit of a float."""
        bits = 2 * MAX_EXPONENT  # reaches past the least float
        return to_float(_halved((-self.exponent * LOG2_E).floor(FRACTION_BITS), bits), 1 << bits)


def exp(x: Ratio) -> Exponential:
    return Exponential(x)


def with_enough_bits(
    fit: "WeightedFit",
    X: Matrix,
    y: Vector,
    kernel: list[Exponential],
    query: Vector,
    row_weights: "Vector | None" = None,
) -> list[Ratio]:
    """The coefficients from `fit`, with the kernel rounded ever more finely until that is enough.

    Weights that the rows have of their own multiply the kernel's.
    """
    row_weights = row_weights or [1] * len(X)
    spread = max(map(Ratio.of, y)) - min(map(Ratio.of, y))
    halvings = count_halvings(kernel)
    for bits in WEIGHT_BITS:
        integer_kernel = integer_weights(halvings, bits)
        weights = list(map(times, integer_kernel, row_weights))
        try:
            w, leverage = _fit_rows(fit, X, y, weights, query)
        except SingularMatrixError:
            if 0 not in integer_kernel:  # more bits would bring in no more rows
                raise
        else:
            # By the Cauchy-Schwarz inequality, putting back what rounding took from the weights
            # moves the prediction by at most √(leverage·RSS), where the RSS is weighted by what was
            # taken. That is under 1 for each row, so the RSS without the kernel is a bound on it.
            squared_error = leverage * residual_sum_of_squares(X, y, w, row_weights)
            if is_accurate(dot(query, w), squared_error, spread):
                return w
        halvings = narrowed(halvings, _longest_integer(transpose(X) + [y, row_weights]))
    raise DataError("the bandwidth is too narrow to determine a fit at this query. Widen it.")


def count_halvings(kernel: list[Exponential]) -> Integers:
    """h = log₂(greatest weight / weight) for each row, as an integer over 2^FRACTION_BITS."""
    greatest = max([weight.exponent for weight in kernel])
    return [((greatest - weight.exponent) * LOG2_E).floor(FRACTION_BITS) for weight in kernel]


def integer_weights(halvings: Integers, bits: int) -> Integers:
    """2^(bits − h) for each row, rounded down. So a far row gets 0, and more bits bring it back."""
    return [_halved(h, bits) for h in halvings]


def narrowed(halvings: Integers, length: int) -> Integers:
    """The halvings with their wide gaps narrowed, so that fewer bits reach every row.

    Rows that are lighter than the rest by far more than the `length` of the data's integers only
    decide what the heavier rows leave open. Making them lighter still changes nothing.
    """
    # A row's pull on the fit is its weight times products of the data's integers. So the widest
    # gap is an allowance of several times their length, and 256 bits more.
    widest = (256 + 5 * length) << FRACTION_BITS
    ranked = sorted(set(halvings))
    closer = {0: 0}
    for lower, higher in zip(ranked, ranked[1:]):
        closer[higher] = closer[lower] + min(higher - lower, widest)
    return [closer[h] for h in halvings]


def is_accurate(value: Ratio, squared_error: Ratio, spread: Ratio) -> bool:
    """Whether the error is small beside both the prediction and the spread of y.

    No error is small beside a prediction of 0, so one below 2⁻⁶⁴ of the spread counts as that size.
    """
    squared_size = value**2
    if spread:
        squared_spread = spread**2
        squared_size = min(squared_size, squared_spread)
        squared_size = max(squared_size, squared_spread / 4**64)  # (2⁻⁶⁴·spread)²
    return squared_error <= squared_size * Ratio.power_of_two(-2 * ACCURACY_BITS)


def without_free_columns(fit: "Callable[[Integers], Solution]", query: Vector) -> "Solution":
    """fit(columns), for all the columns but those whose coefficients cannot move the prediction.

    Among the rows that have any weight, a column may follow from the others. If it does so in the
    query too, as when that and all the near rows are of one category, then any coefficient for it
    gives the same prediction. It gets 0.
    """
    w = [Ratio(0)] * len(query)
    if not any(query):
        return w, Ratio(0)  # any w predicts 0 here
    columns = list(range(len(query)))
    while True:
        try:
            coefficients, leverage = fit(columns)
            break
        except SingularMatrixError as error:
            # These multiples of the leading columns add up to 0 in every row that has weight.
            v = error.combination
            if dot(v, [query[j] for j in columns]) != 0:
                raise  # but not in the query, so the prediction is not determined
            del columns[len(v) - 1]  # the last of them, which follows from the others
    for j, coefficient in zip(columns, coefficients):
        w[j] = coefficient
    return w, leverage


def _fit_rows(
    fit: "WeightedFit", X: Matrix, y: Vector, weights: Vector, query: Vector
) -> "Solution":
    def fit_columns(columns: Integers) -> "Solution":
        rows = [[row[j] for j in columns] for row in X]
        return fit(rows, y, weights, [query[j] for j in columns])

    return without_free_columns(fit_columns, query)


def _halved(halvings: int, bits: int) -> int:
    """2^bits, halved halvings/2^FRACTION_BITS times and rounded down."""
    integer_part, fraction = divmod(halvings, 1 << FRACTION_BITS)
    if integer_part > bits:
        return 0
    mantissa = int(ldexp(2 ** -to_float(fraction, 1 << FRACTION_BITS), FRACTION_BITS))
    return shifted(mantissa, bits - integer_part - FRACTION_BITS)


def _longest_integer(columns: Matrix) -> int:
    """The most bits in any entry, once each column is over one denominator."""
    return max(bit_length(v) for column in columns for v in over_one_denominator(column)[0])
