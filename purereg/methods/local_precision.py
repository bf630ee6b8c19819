"""What makes a local fit safe when its weights are of very different sizes.

The method is all in `locally_weighted`. This file is numerical analysis, and a student can skip it.

A far row's weight is too small for a float, and yet it can decide the fit: if all the near rows
have the same x, only the far ones give a slope. So each weight is kept as factor·e^(−fall), where
the least fall is 0, since only the ratios of the weights matter. A weight from `exp` is all fall,
and any other is all factor.

Two things then change the true weights, and each has a proof of how far it moves the prediction:
vast gaps between the falls are narrowed (`widest_gap`), and 2^bits·e^(−fall) is rounded to an
integer (`is_accurate`). The bits grow until the prediction is right to ten digits.
"""

import math

from ..errors import DataError, SingularMatrixError, positive
from ..exact import Matrix, Number, Ratio, Vector, over_one_denominator, ratio, shifted, to_float
from ..matrix.algebra import dot, transpose
from ..matrix.inversion import exact_solutions
from ..runtime import FLOAT_BITS, TYPE_CHECKING, Integers, bit_length
from .irrational import leading_bits
from .least_squares import residual_sum_of_squares

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    Solver = Callable[[Matrix, Matrix], list[list[Ratio]]]  # the X with AX = B

# Each is tried until one is enough. Two bits of weight buy one of accuracy, so the first is twice
# ACCURACY_BITS and some to spare. Later steps are smaller, since a try costs the bits squared.
WEIGHT_BITS = (90, 270, 540, 900, 1500, 2300, 3400, 5000, 7500, 12000, 20000, 36000, 66000)
ACCURACY_BITS = 33  # a prediction is right to 2⁻³³ ≈ 1e-10
LOG2_E = 0x171547652B82FE177  # 2⁶⁴·log₂e
TOO_NARROW = "the bandwidth is too narrow to determine a fit at this query. Widen it."


class Real(Ratio):
    """The numbers of a kernel: Ratios that take any power, as floats do.

    One that comes straight from `exp` keeps its exact `logarithm`, which cannot underflow.
    """

    logarithm: "Ratio | None" = None

    @staticmethod
    def of(number: object) -> "Real":
        return Real(*ratio(number))

    def __pow__(self, power: Number) -> Ratio:
        if isinstance(power, int):
            return super().__pow__(power)
        return Real.of(math.pow(self.rounded(), Ratio.of(power).rounded()))

    def __rpow__(self, base: Number) -> Ratio:
        return Real.of(base) ** self


def exp(x: Number) -> Real:
    """eˣ.

    >>> exp(-2).rounded()
    0.1353352832366127
    """
    logarithm = Ratio.of(x)
    value = Real.of(math.exp(logarithm.rounded()))
    value.logarithm = logarithm
    return value


def weight_roundings(
    X: Matrix, y: Vector, weights: Vector, query: Vector, row_weights: "Vector | None"
) -> "Iterator[WeightRounding]":
    """The kernel's weights times the rows' own, rounded ever more finely."""
    logarithms: list[Number] = []
    factors = list(row_weights or [1] * len(X))
    for i, weight in enumerate(weights):
        if isinstance(weight, Real) and weight.logarithm is not None:
            logarithms.append(weight.logarithm)
        else:
            logarithms.append(0)
            factors[i] = positive(weight, "the kernel's weight", or_zero=True) * factors[i]
    falls, unit = falls_of(logarithms)
    for bits in WEIGHT_BITS:
        if bits == WEIGHT_BITS[1]:  # most fits never get this far
            powers = levelled(falls, unit, len(query))
            if powers:
                yield WeightRounding(X, y, query, powers, factors, bits, bits, is_levelled=True)
            rows = [list(row) + [target] for row, target in zip(X, y)]
            falls = narrowed(falls, unit * widest_gap(rows, query, factors, len(X)))
        powers, drift_bits = integer_exponentials(falls, unit, bits)
        yield WeightRounding(X, y, query, powers, factors, bits, drift_bits)


class WeightRounding:
    """The `weights` as integers, each a power from `integer_exponentials` times its factor."""

    def __init__(
        self,
        X: Matrix,
        y: Vector,
        query: Vector,
        powers: Integers,
        factors: Vector,
        bits: int,
        drift_bits: int,
        is_levelled: bool = False,
    ) -> None:
        self.X = X
        self.y = y
        self.query = query
        self.is_levelled = is_levelled
        self.has_every_row = 0 not in powers
        # Fractions with unlike denominators would have a vast common one, so they are cut short.
        cut = [f if type(f) is int else leading_bits(Ratio.of(f), bits) for f in factors]
        multiples, _ = over_one_denominator(cut)
        self.weights = [power * m for power, m in zip(powers, multiples)]
        self.slack = [(1 + (power >> 2 * drift_bits)) * m for power, m in zip(powers, multiples)]

    def solution(self, XtWX: Matrix, XtWy: Vector) -> "list[Ratio] | None":
        """w, or None unless it is proved to predict as the true weights do."""
        try:
            w, leverage = solve_at_query(XtWX, XtWy, self.query)
        except SingularMatrixError:
            if not self.has_every_row:  # then more bits may bring in the rows that it takes
                return None
        else:
            if self.is_levelled and not all(w):
                return None
            rss = residual_sum_of_squares(self.X, self.y, w, self.slack)
            return w if is_accurate(dot(self.query, w), leverage, rss, spread_of(self.y)) else None
        raise DataError(TOO_NARROW)


def is_accurate(prediction: Ratio, leverage: Ratio, rss: Ratio, spread: Ratio) -> bool:
    """Whether rounding the weights moved the prediction little, beside both itself and y's spread.

    Say that a true weight is W·(1 + δ) + e, where W is the rounded one, |δ| ≤ ε, and 0 ≤ e ≤ 5
    times its factor. With the residuals r, and g = (XᵀWX)⁻¹q for the true weights, the prediction
    is off by exactly Σ (δW + e)·r·(x·g). By the Cauchy-Schwarz inequality, its square is at most

        Σ (W + e)·(x·g)²  ·  Σ (ε²W + e)·r².

    The first sum is all but the true leverage q·g, and adding e can only have lowered that. The
    second is under 6 times the `rss`, which weighs each row by its slack: its factor plus ε²W.
    """
    # No error is small beside a prediction of 0, so one below 2⁻⁶⁴ of the spread counts as that.
    size = max(min(abs(prediction), spread), spread / 2**64)
    return leverage * rss * 8 <= size**2 * Ratio.power_of_two(-2 * ACCURACY_BITS)


def spread_of(y: Vector) -> Ratio:
    """The range of y, or its size if it is constant."""
    values, unit = over_one_denominator(y)
    return Ratio(max(values) - min(values) or abs(values[0]), unit)


def solve_at_query(
    XtWX: Matrix, XtWy: Vector, query: Vector, solve: "Solver" = exact_solutions
) -> tuple[list[Ratio], Ratio]:
    """A w with XᵀWX·w = XᵀWy, and the query's leverage qᵀ(XᵀWX)⁻¹q.

    Among the rows that have any weight, a column may follow from the others. If it does so in the
    query too, as when that and all the near rows are of one category, then any coefficient for it
    gives the same prediction. It gets 0.
    """
    w = [Ratio(0)] * len(query)
    if not any(query):
        return w, Ratio(0)  # any w predicts 0 here
    columns = list(range(len(query)))
    while True:
        q = [query[j] for j in columns]
        A = [[XtWX[i][j] for j in columns] for i in columns]
        try:  # with two right sides, so that one elimination serves both
            coefficients, g = transpose(solve(A, [[XtWy[i], query[i]] for i in columns]))
            break
        except SingularMatrixError as error:
            # These multiples of the leading columns add up to 0 in every row that has weight.
            v = error.combination
            if dot(v, q) != 0:
                raise  # but not in the query, so the prediction is not determined
            del columns[len(v) - 1]  # the last of them, which follows from the others
    for j, coefficient in zip(columns, coefficients):
        w[j] = coefficient
    return w, dot(q, g)


def levelled(falls: Integers, unit: int, count: int) -> Integers:
    """Equal powers for so many rows and 0 for the rest, if a wide gap parts them; or else none.

    If they are as many as the columns, and independent, the fit passes through them all. Then they
    may be made as light as the last of them: `is_accurate` allows any e where the residual is 0.
    They are independent if no coefficient is 0, since then `solve_at_query` has dropped no column.
    """
    ranked = sorted(falls)
    if len(ranked) <= count:
        return []
    halvings = (ranked[count] - ranked[count - 1]) * 7 // (5 * unit)  # since log₂e > 7/5
    if halvings < WEIGHT_BITS[0]:
        return []
    power = 1 << min(halvings, WEIGHT_BITS[1])
    return [power if fall < ranked[count] else 0 for fall in falls]


def widest_gap(rows: Matrix, query: Vector, factors: Vector, count: int) -> int:
    """A gap between falls so wide that widening it moves no prediction by 2⁻¹²⁰ of its size or y's.

    Scale the columns of the `rows` [X | y] and the query to integers. By Hadamard's inequality,
    their lengths multiply to an H that no determinant made of them exceeds. By the Cauchy-Binet
    formula, the prediction of a fit with p columns is

        Σ W·D·N / Σ W·D²,        summed over each choice of p independent rows,

    where W is the product of their weights, and D ≠ 0 and N are such determinants. The choices with
    the most rows from above each gap all have equally many from between any two gaps. So the width
    of a gap scales their terms alike, and cancels. In any other choice, swapping one row for one
    above a gap multiplies W by e^gap, less the range of the factors. At most count·p choices swap
    to the same one, so all these terms move the prediction by about count·p·H²/e^gap of its size.
    """
    bits = 128 + bit_length(count * len(query))
    for column in transpose(list(rows) + [list(query) + [0]]):
        integers, _ = over_one_denominator(column)
        bits += bit_length(sum([value * value for value in integers]))
    sizes = [Ratio.of(factor).exponent() for factor in factors]
    bits += max(sizes) - min(sizes)
    return bits * 7 // 10  # since ln 2 < 0.7


def narrowed(falls: Integers, widest: int) -> Integers:
    """The falls with no gap wider than this, so that fewer bits reach every row."""
    ranked = sorted(set(falls))
    closer = {0: 0}
    for lower, higher in zip(ranked, ranked[1:]):
        closer[higher] = closer[lower] + min(higher - lower, widest)
    return [closer[fall] for fall in falls]


def falls_of(logarithms: Vector) -> tuple[Integers, int]:
    """How far each is below the greatest, as integers over one denominator."""
    numerators, unit = over_one_denominator(logarithms)
    greatest = max(numerators)
    return [greatest - numerator for numerator in numerators], unit


def integer_exponentials(falls: Integers, unit: int, bits: int) -> tuple[Integers, int]:
    """2^bits·e^(−fall/unit) for each fall, and the bits of those that are right.

    Each may also fall short by 3, so a far row gets 0, and more bits bring it back. The first try
    uses floats, which are quick.
    """
    if bits == WEIGHT_BITS[0] and FLOAT_BITS >= 53:
        return [_by_floats(fall, unit, bits) for fall in falls], 50
    return [_by_series(fall, unit, bits) for fall in falls], bits


def _by_floats(fall: int, unit: int, bits: int) -> int:
    """e^(−x) is 2^(−x·log₂e). A float gives the fraction of that power, and a shift the rest."""
    halvings, fraction = divmod(fall * LOG2_E // (unit << 4), 1 << 60)
    if halvings > bits:
        return 0
    mantissa = int(math.ldexp(2 ** -to_float(fraction, 1 << 60), 60))
    return shifted(mantissa, bits - halvings - 60)


def _by_series(fall: int, unit: int, bits: int) -> int:
    """Halve x until eˣ = Σ xⁿ/n! needs few terms. Then invert that, and square it as often."""
    if fall > bits * unit:
        return 0
    halvings = bit_length(bits) + int(math.sqrt(bits)) // 2
    # Each term is off by a last place or two, and each squaring doubles that.
    places = bits + halvings + 32
    x = (fall << (places - halvings)) // unit
    term = 1 << places
    total = 0
    n = 0
    while term:
        total += term
        n += 1
        term = (term * x >> places) // n
    power = (1 << 2 * places) // total
    for _ in range(halvings):
        power = power * power >> places
    return max((power >> (places - bits)) - 1, 0)  # less 1, so that it is never too large
