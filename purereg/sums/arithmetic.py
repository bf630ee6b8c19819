"""Adding, subtracting, comparing and fading whole sets of sums. Each argument is a `Moments`."""

from ..errors import DataError, SingularMatrixError
from ..exact import Ratio, common_divisor, least_common_multiple, over_one_denominator
from ..runtime import Any, Vector, bit_length, mul

NEVER_ADDED = "rows were subtracted that were never added. Subtract only rows that the sums hold."
# Faded sums keep this many bits below the last digit of any row's products. A spread of fewer than
# TRUSTED_BITS is too near the cut, and the columns count as rounded to FADED_PRECISION.
GUARD_BITS = 384
TRUSTED_BITS = 256
FADED_PRECISION = 100


def copy(source: Any, destination: Any) -> Any:
    for name, value in source.summed().__dict__.items():
        setattr(destination, name, list(value) if isinstance(value, list) else value)
    destination.triangle = [list(row) for row in destination.triangle]
    return destination


def combine(first: Any, second: Any, sign: int, kind: type) -> Any:
    """first + sign·second, as a new object of this kind."""
    if not isinstance(second, kind):
        raise DataError("Moments combine only with Moments. Use update(X, y) to add rows.")
    return _combine(first.summed(), second.summed(), sign, kind())  # type: ignore[attr-defined]


def _combine(first: Any, second: Any, sign: int, total: Any) -> Any:
    if not second.count or (not first.terms and sign > 0):
        return copy(second if second.count else first, total)
    is_alike = first.terms == second.terms and not first.schema.conflicts_with(second.schema)
    has_formula = first.schema.formula or second.schema.formula
    if not is_alike or (has_formula and first.term_names() != second.term_names()):
        raise DataError(
            f"cannot combine {first!r} with {second!r}. "
            "Use the same columns, in the same order, with the same levels and degree."
        )
    total.schema = (first if first.schema.named else second).schema
    total.degree = first.degree
    total.terms = first.terms
    total.guard_bits = guard = max(first.guard_bits, second.guard_bits)
    total.denominator = least_common_multiple(
        [part.denominator << guard - part.guard_bits for part in (first, second)]
    )
    a = total.denominator // first.denominator
    b = total.denominator // second.denominator * sign
    total.triangle = [
        [a * x + b * y for x, y in zip(*rows)] for rows in zip(first.triangle, second.triangle)
    ]
    total.count = first.count + sign * second.count
    total.log_weights = first.log_weights + sign * second.log_weights
    total.precisions = list(map(min, first.precisions, second.precisions))
    if sign > 0 and first.ranges and second.ranges:
        pairs = zip(first.ranges, second.ranges)
        total.ranges = [(min(p[0], q[0]), max(p[1], q[1])) for p, q in pairs]
    for j in range(len(total.triangle)) if sign < 0 else ():
        squares = total.entry(j, j)
        if min(total.count, squares, total.spread(j)) < 0 or (squares and not total.count):
            raise DataError(NEVER_ADDED)
    return total


def equal(first: Any, second: Any) -> bool:
    """For sums in lowest terms."""
    have_same_sums = (first.triangle, first.denominator) == (second.triangle, second.denominator)
    return bool(first.count == second.count and (have_same_sums or not first.count))


def in_lowest_terms(source: Any, destination: Any) -> Any:
    sums = copy(source, destination)
    divisor = 1 if sums.guard_bits else common_divisor([[sums.denominator]] + sums.triangle)
    sums.triangle = [[entry // divisor for entry in row] for row in sums.triangle]
    sums.denominator //= divisor
    return sums


def sum_of_squares(sums: Any, vector: Vector) -> Ratio:
    v, unit = over_one_denominator(vector)
    total = sum([sum(map(mul, row, v)) * own for row, own in zip(sums.table(), v) if own])
    if total < 0:
        raise DataError(NEVER_ADDED)
    return Ratio(total, sums.denominator * unit * unit)


def faded(source: Any, factor: Ratio) -> Any:
    """The sums with every weight times the factor.

    Exact products would grow longer with every call, so they are cut at a fixed place. Rounding the
    diagonal up by the size of a row keeps every sum of squares at 0 or more.
    """
    sums = source.summed() if source.guard_bits else source.reduced()
    more = GUARD_BITS - sums.guard_bits
    size = len(sums.triangle)
    top = factor.numerator << more
    below = factor.denominator
    for i, row in enumerate(sums.triangle):
        sums.triangle[i] = [entry * top // below for entry in row]
        sums.triangle[i][i] += size if row[i] else 0
    sums.denominator = sums.denominator << more
    sums.guard_bits = GUARD_BITS
    sums.precisions = [min(bits, FADED_PRECISION) for bits in sums.precisions]
    return sums


def check_remembered(sums: Any, columns: list[int], centred: bool) -> None:
    """Refuse a column whose last variation has faded to near the place where the sums are cut."""
    for j in columns:
        squares = sums.spread(j) // sums.entry(0, 0) if centred else sums.entry(j, j)
        if sums.entry(j, j) and bit_length(squares) < TRUSTED_BITS:
            raise SingularMatrixError(
                f"{sums.term_names()[j]} has not varied for so long that its slope is forgotten. "
                "Add rows in which it varies, or forget more slowly."
            )
