"""What makes a local fit safe when its weights are of very different sizes.

A far row's weight is too small for a float, and yet it can decide the fit: if all the near rows
have the same x, only the far ones give a slope. So a weight is kept as its exponent, and is then
rounded to an integer of as many bits as the prediction needs. Only the ratios of the weights
matter, so the nearest row's is always 2^bits.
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

LOG2_E = Ratio(0x171547652B82FE177, 1 << 64)
FRACTION_BITS = 60  # the bits after the point in a number of halvings
WEIGHT_BITS = (84, 270, 810, 2430, 7290, 21870, 65610)  # each is tried until one is enough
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
        whole_kernel = integer_weights(halvings, bits)
        try:
            w, leverage = _fit_rows(fit, X, y, list(map(times, whole_kernel, row_weights)), query)
        except SingularMatrixError:
            if all(whole_kernel):  # more bits would bring in no more rows
                raise
        else:
            # Rounding took less than 1 from each kernel weight. By the Cauchy-Schwarz inequality,
            # putting it all back moves the prediction by at most √(leverage·RSS).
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
    """2^(bits − hᵢ), rounded down. So a far row gets 0, and more bits bring it back."""
    return [_halved(count, bits) for count in halvings]


def narrowed(halvings: Integers, length: int) -> Integers:
    """The halvings with their wide gaps narrowed, so that fewer bits reach every row.

    Rows that are lighter than the rest by far more than the `length` of the data's integers only
    decide what the heavier rows leave open. Making them lighter still changes nothing.
    """
    widest = (256 + 5 * length) << FRACTION_BITS
    ranked = sorted(set(halvings))
    closer = {0: 0}
    for lower, higher in zip(ranked, ranked[1:]):
        closer[higher] = closer[lower] + min(higher - lower, widest)
    return [closer[count] for count in halvings]


def is_accurate(value: Ratio, squared_error: Ratio, spread: Ratio) -> bool:
    """Whether the error is small beside both the prediction and the spread of y.

    No error is small beside a prediction of 0, so one below 2⁻⁶⁴ of the spread counts as that size.
    """
    squared_size = value**2
    if spread:
        squared_size = max(min(squared_size, spread**2), spread**2 / 2**128)
    return squared_error <= squared_size / (1 << 2 * ACCURACY_BITS)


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
            if dot(error.combination, [query[j] for j in columns]):
                raise
            del columns[len(error.combination) - 1]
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
    whole, fraction = divmod(halvings, 1 << FRACTION_BITS)
    if whole > bits:
        return 0
    mantissa = int(ldexp(2 ** -to_float(fraction, 1 << FRACTION_BITS), FRACTION_BITS))
    return shifted(mantissa, bits - whole - FRACTION_BITS)


def _longest_integer(columns: Matrix) -> int:
    """The most bits in any entry, once each column is over one denominator."""
    return max(bit_length(v) for column in columns for v in over_one_denominator(column)[0])
