"""A split's sums as floats near 1, for the accelerators that compute test errors.

A test error is vouched for only if a first-order estimate of its rounding is below 1e-10 of it.
"""

from purereg.exact import Ratio, to_float
from purereg.runtime import FLOAT_BITS, Floats, IntegerMatrix, Integers

EPSILON = 2.0 ** (1 - FLOAT_BITS)
TOLERANCE = 1e-10


class Standardised:
    """`train` and `test` are the lower triangles of the mean products of some columns and y.

    Each is centred on the training mean if there is an intercept, and divided by 2^exponents[j].
    """

    def __init__(
        self, train: IntegerMatrix, test: IntegerMatrix, columns: Integers, intercept: bool
    ) -> None:
        self.columns, self.total = columns + [-1], train[0][0]
        self.centres = [train[0][j] * intercept for j in self.columns]  # over `total`
        self.exponents = [
            Ratio(self.total * train[j][j] - train[0][j] ** 2, self.total**2).exponent() // 2
            for j in self.columns
        ]
        self.train, self.test = self._mean_products(train), self._mean_products(test)

    def test_errors(self, w: list[Floats], least: Floats) -> "list[Ratio | None]":
        """The mean squared test error of each fit. w[j] lists coefficient j in all the fits.

        `least` has a lower bound on the eigenvalues of the matrix that each fit solved.
        """
        v = w + [[-1.0] * len(least)]
        train_size, test_size = [max(row[-1] for row in M) for M in (self.train, self.test)]
        unit, results = Ratio.power_of_two(2 * self.exponents[-1]), []
        for error, fit, eigenvalue in zip(_quadratic_forms(self.test, v), zip(*v), least):
            norm = 0.0  # not `sum`, whose last bit varies between interpreters
            for value in fit:
                norm += abs(value)
            # Rounding in the sum itself, and through w: about EPSILON times the condition number.
            through_w = abs(error * test_size) ** 0.5 * train_size / (eigenvalue or 1e-30)
            slack = EPSILON * norm * (norm * test_size + through_w)
            results.append(unit * error if slack < TOLERANCE * error < 1e30 else None)
        return results

    def _mean_products(self, sums: IntegerMatrix) -> list[Floats]:
        below, count = self.total, sums[0][0]
        parts = list(zip(self.columns, self.centres, self.exponents))
        triangle: list[Floats] = []
        for i, c, own in parts:
            triangle.append([])
            for j, d, other in parts[: len(triangle)]:
                product = sums[i][j] * below - c * sums[0][j] - d * sums[0][i]
                numerator, denominator = product * below + c * d * count, count * below * below
                places = own + other
                triangle[-1].append(
                    to_float(numerator << max(-places, 0), denominator << max(places, 0))
                )
        return triangle


def _quadratic_forms(T: list[Floats], v: list[Floats]) -> Floats:
    """vᵀTv for each fit, from the lower triangle of T."""
    totals = [0.0] * len(v[-1])
    for i, row in enumerate(T):
        partial = [row[i] * value for value in v[i]]
        for j in range(i):
            partial = [total + 2 * row[j] * value for total, value in zip(partial, v[j])]
        totals = [total + a * b for total, a, b in zip(totals, partial, v[i])]
    return totals
