"""The condition number of X with each column scaled to length 1, which ignores units."""

from purereg.exact import Ratio, to_float
from purereg.packing import symmetric
from purereg.progress import report
from purereg.runtime import FLOAT_BITS, IntegerMatrix, Vector, mul

SETTLED = 2.0 ** (8 - FLOAT_BITS)


def condition_number(xtx: IntegerMatrix, inverse: IntegerMatrix, unit: Ratio) -> float:
    """√(λmax/λmin) of the scaled XᵀX. `inverse` times `unit` is the inverse of `xtx`.

    1/λmin is the largest eigenvalue of the inverse, and floats find a largest one accurately.
    """
    lengths = [Ratio(row[i]).sqrt() for i, row in enumerate(xtx)]
    shrunk = _largest_eigenvalue(xtx, [Ratio(1) / length for length in lengths])
    return (shrunk * _largest_eigenvalue(inverse, lengths) * unit).sqrt().rounded()


def _largest_eigenvalue(A: IntegerMatrix, scales: list[Ratio]) -> Ratio:
    """For B = diag(scales)·A·diag(scales). Repeated squaring leaves only its top eigenvectors."""
    size = max([scale * scale * A[i][i] for i, scale in enumerate(scales)])
    factors = [(scale / size.sqrt()).truncated(64) for scale in scales]
    B = [
        [
            to_float(entry * own.numerator * other.numerator, own.denominator * other.denominator)
            for entry, other in zip(row, factors)
        ]
        for row, own in zip(A, factors)
    ]
    power, before = B, 0.0
    for squarings in range(FLOAT_BITS - 8):
        trace = sum([row[i] for i, row in enumerate(power)])
        power = [[entry / trace for entry in row] for row in power]
        purity = sum(map(_dot, power, power))  # 1/k, once k equal eigenvalues are left
        if purity > 1 - SETTLED or (squarings > 12 and abs(purity - before) < SETTLED * purity):
            break
        before = purity
        report("finding the condition number", squarings, 16)
        power = symmetric([[_dot(row, b) for b in power[: i + 1]] for i, row in enumerate(power)])
    return size * sum(map(_dot, B, power)) / sum([row[i] for i, row in enumerate(power)])


def _dot(a: Vector, b: Vector) -> float:
    total: float = sum(map(mul, a, b))
    return total
