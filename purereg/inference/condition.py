"""The condition number of X with each column scaled to length 1, which ignores units."""

from ..exact import Ratio, to_float
from ..irrational import leading_bits, sqrt
from ..progress import report
from ..runtime import FLOAT_BITS, Floats, IntegerMatrix, mul

SETTLED = 2.0 ** (8 - FLOAT_BITS)


def condition_number(XtX: IntegerMatrix, inverse: IntegerMatrix, unit: Ratio) -> float:
    """√(λmax/λmin) of the scaled XᵀX. `inverse` times `unit` is the inverse of `XtX`.

    1/λmin is the largest eigenvalue of the inverse, and floats find a largest one accurately.
    """
    lengths = [sqrt(Ratio(row[i])) for i, row in enumerate(XtX)]
    shrunk = _largest_eigenvalue(XtX, [Ratio(1) / length for length in lengths])
    return sqrt(shrunk * _largest_eigenvalue(inverse, lengths) * unit).rounded()


def _largest_eigenvalue(A: IntegerMatrix, scales: list[Ratio]) -> Ratio:
    """For B = diag(scales)·A·diag(scales). Repeated squaring leaves only its top eigenvectors."""
    size = max([scale * scale * A[i][i] for i, scale in enumerate(scales)])
    root = sqrt(size)
    factors = [leading_bits(scale / root, 64) for scale in scales]
    B = [
        [
            to_float(entry * own.numerator * other.numerator, own.denominator * other.denominator)
            for entry, other in zip(row, factors)
        ]
        for row, own in zip(A, factors)
    ]
    power = B
    before = 0.0
    for squarings in range(FLOAT_BITS - 8):
        trace = sum([row[i] for i, row in enumerate(power)])
        power = [[entry / trace for entry in row] for row in power]
        purity = sum(map(_dot, power, power))  # 1/k, once k equal eigenvalues are left
        if purity > 1 - SETTLED or (squarings > 12 and abs(purity - before) < SETTLED * purity):
            break
        before = purity
        report("finding the condition number", squarings, 16)
        lower = [[_dot(row, b) for b in power[: i + 1]] for i, row in enumerate(power)]
        power = [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]
    return size * sum(map(_dot, B, power)) / sum([row[i] for i, row in enumerate(power)])


def _dot(a: Floats, b: Floats) -> float:
    total: float = sum(map(mul, a, b))
    return total
