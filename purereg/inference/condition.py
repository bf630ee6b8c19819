"""The condition number of X with each column scaled to length 1, which ignores units."""

from purereg.exact import Ratio, to_float
from purereg.runtime import FLOAT_BITS, IntegerMatrix, Vector, mul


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
    power = B
    for _ in range(FLOAT_BITS - 8):
        trace = sum([row[i] for i, row in enumerate(power)])
        power = [[entry / trace for entry in row] for row in power]
        if sum(map(_dot, power, power)) > 1 - 2.0 ** (12 - FLOAT_BITS):  # one eigenvalue is left
            break
        power = [[_dot(row, other) for other in power] for row in power]
    return size * sum(map(_dot, B, power)) / sum([row[i] for i, row in enumerate(power)])


def _dot(a: Vector, b: Vector) -> float:
    total: float = sum(map(mul, a, b))
    return total
