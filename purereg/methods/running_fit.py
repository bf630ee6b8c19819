"""Least squares on rows that arrive one at a time, in memory that does not grow with them.

The normal equations XᵀWX·w = XᵀWy need only sums over the rows:

    XᵀWX = Σ weight·x·xᵀ,        XᵀWy = Σ weight·x·y.

So keep those sums, as integers over one denominator, and solve when an answer is asked for. Both
sides have the same denominator, so it cancels.
"""

from ..errors import DataError, brief, singular, whole
from ..exact import EXACT, float_width, is_finite, over_one_denominator, precision_of, ratio
from ..matrix.algebra import gauss_jordan, nearest_float, symmetric
from ..runtime import Floats, IntegerMatrix, Integers, mul
from .arguments import checked_vector
from .dependence import SLACK_BITS, check_row_count, is_far_from_dependent
from .running.forgetting import LEAST_TRUSTED, SHARE_BITS, faded_sums
from .running.sums import FADED_PRECISION, RunningSums
from .running.text import saved_state, saved_text

MOST_COLUMNS = 100  # exact elimination takes minutes for so many


class RunningFit:
    """The fit of y to rows of `size` numbers. For an intercept, begin each row with a 1.

    >>> fit = RunningFit(2)
    >>> for x, y in [(1, 2), (2, 3), (3, 5)]:
    ...     fit.add([1, x], y)
    >>> fit.coefficients(), fit.predict([1, 4])
    ([0.3333333333333333, 1.5], 6.333333333333333)
    """

    def __init__(self, size: int) -> None:
        self.size = whole(size, "size", 1, MOST_COLUMNS)
        zeros = RunningSums([[0] * (i + 1) for i in range(self.size + 1)])
        self._keep(zeros, 0, [EXACT] * self.size)

    def _keep(self, sums: RunningSums, count: int, precisions: Integers) -> None:
        """Take on new sums, the count of their rows, and the bits that each column was rounded to.

        The state is replaced in one step, so an update that is interrupted changes nothing.
        """
        self._solution: tuple[Integers, int] | None = None
        self._state = (sums, count, precisions)

    def add(self, row: object, y: object, weight: object = 1) -> None:
        """Add a row and its target."""
        sums, count, precisions = self._state
        x = checked_vector(row, "row", self.size, "column")
        target = checked_vector([y], "y", 1, "row")
        if not is_finite(weight) or ratio(weight)[0] < 0:
            raise DataError(f"weight is {brief(weight)}. Use a finite number, 0 or more.")
        numerator, denominator = ratio(weight)
        if numerator == 0:
            return
        z, row_denominator = over_one_denominator(x + target)
        sums = sums.plus_row(z, numerator, denominator * row_denominator * row_denominator)
        float_bits = float_width(row)
        precisions = [min(bits, precision_of([v], float_bits)) for bits, v in zip(precisions, x)]
        self._keep(sums, count + 1, precisions)

    def forget(self, factor: object) -> None:
        """Multiply the weight of every row so far by a factor above 0 and up to 1."""
        sums, count, precisions = self._state
        numerator, denominator = ratio(factor) if is_finite(factor) else (0, 1)
        if not 0 < numerator <= denominator:
            raise DataError(f"factor is {brief(factor)}. Use a number above 0 and at most 1.")
        if numerator == denominator or count == 0:
            return
        precisions = [min(bits, FADED_PRECISION) for bits in precisions]
        rounding = []  # a triangle with each column's ε² on its diagonal: see `dependence`
        for j, bits in enumerate(precisions):
            error_bits = bits - SLACK_BITS
            share = 1 << (SHARE_BITS - 2 * error_bits)  # ε², as an integer over 2^SHARE_BITS
            rounding.append([0] * j + [share])
        self._keep(faded_sums(sums, numerator, denominator, rounding), count, precisions)

    def coefficients(self) -> Floats:
        """The floats nearest to the exact solution of the normal equations."""
        w, denominator = self._solved()
        return [nearest_float(numerator, denominator) for numerator in w]

    def predict(self, row: object) -> float:
        """The float nearest to x·w, for the exact w."""
        x, row_denominator = over_one_denominator(checked_vector(row, "row", self.size, "column"))
        w, denominator = self._solved()
        return nearest_float(sum(map(mul, x, w)), row_denominator * denominator)

    def _solved(self) -> tuple[Integers, int]:
        if self._solution is None:
            sums, count, precisions = self._state
            if count == 0:
                raise DataError("there are no rows to fit. Add some, with weights above 0.")
            check_row_count(count, self.size)
            w, determinant = solve_sums(sums)
            check_independence(sums, determinant, precisions)
            self._solution = (w, determinant)
        return self._solution

    def dumps(self) -> str:
        """One line of text, from which `loads` makes the same fit on any interpreter."""
        return saved_text(*self._state)

    @staticmethod
    def loads(text: object) -> "RunningFit":
        """The fit that `dumps` saved as this text."""
        sums, count, precisions = saved_state(text)
        fit = RunningFit(len(precisions))
        fit._keep(sums, count, precisions)
        return fit


def solve_sums(sums: RunningSums) -> tuple[Integers, int]:
    """The w with XᵀWX·w = XᵀWy, as numerators over the determinant."""
    tableau = normal_tableau(sums)
    determinant = gauss_jordan(tableau, definite=True)
    return [row[-1] for row in tableau], determinant


def normal_tableau(sums: RunningSums) -> IntegerMatrix:
    """[XᵀWX | XᵀWy]: the whole table of sums, but for y's own row."""
    return symmetric(sums.triangle)[:-1]


def check_independence(sums: RunningSums, determinant: int, precisions: Integers) -> None:
    """The check of `dependence`, in integers: multiply the diagonal by 1 − ε², and eliminate."""
    diagonal_product = 1
    for j, row in enumerate(sums.triangle[:-1]):
        if sums.guard_bits and row[j] < LEAST_TRUSTED:
            raise singular([0] * j + [1])  # only a dependent column can fade so far
        diagonal_product *= row[j]
    error_bits = min(precisions) - SLACK_BITS  # the greatest ε is 2^−error_bits
    if is_far_from_dependent(determinant, diagonal_product, 2 * error_bits):
        return
    tableau = [row[:-1] for row in normal_tableau(sums)]  # y plays no part
    for j, bits in enumerate(precisions):
        if bits != EXACT:
            # Dividing a row by ε² keeps it whole, and changes no pivot's sign.
            tableau[j] = [entry << (2 * (bits - SLACK_BITS)) for entry in tableau[j]]
            tableau[j][j] -= sums.triangle[j][j]
    gauss_jordan(tableau, definite=True)
