"""Least squares on rows that arrive one at a time, in memory that does not grow with them.

The normal equations XᵀWX·w = XᵀWy need only sums over the rows:

    XᵀWX = Σ weight·x·xᵀ,        XᵀWy = Σ weight·x·y.

So keep those sums, as integers over one denominator, and solve when an answer is asked for. Both
sides have the same denominator, so it cancels.
"""

from ..errors import DataError, brief, singular, whole
from ..exact import EXACT, float_width, is_finite, over_one_denominator, precision_of, ratio
from ..matrix.algebra import nearest_float, symmetric
from ..runtime import TYPE_CHECKING, Floats, Integers, mul
from .arguments import checked_vector
from .dependence import check_row_count, checked_gauss_jordan, rounding_shares
from .running.forgetting import LEAST_TRUSTED, faded_sums
from .running.sums import FADED_PRECISION, RunningSums
from .running.text import saved_state, saved_text

if TYPE_CHECKING:
    from .running.text import State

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
        self._keep((zeros, 0, [EXACT] * self.size, True))

    def _keep(self, state: "State") -> None:
        """The state is replaced in one step, so an update that is interrupted changes nothing.

        It is the sums, the count of their rows, the bits that each column was rounded to, and
        whether every row began with 1.
        """
        self._solution: tuple[Integers, int] | None = None
        self.state = state

    def add(self, row: object, y: object, weight: object = 1) -> None:
        """Add a row and its target."""
        sums, count, precisions, intercept = self.state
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
        self._keep((sums, count + 1, precisions, z[0] == row_denominator and intercept))

    def forget(self, factor: object) -> None:
        """Multiply the weight of every row so far by a factor above 0 and up to 1."""
        sums, count, precisions, intercept = self.state
        numerator, denominator = ratio(factor) if is_finite(factor) else (0, 1)
        if not 0 < numerator <= denominator:
            raise DataError(f"factor is {brief(factor)}. Use a number above 0 and at most 1.")
        if numerator == denominator or count == 0:
            return
        precisions = [min(bits, FADED_PRECISION) for bits in precisions]
        sums = faded_sums(sums, numerator, denominator, rounding_shares(precisions))
        self._keep((sums, count, precisions, intercept))

    def coefficients(self) -> Floats:
        """The floats nearest to the exact solution of the normal equations."""
        w, denominator = self.solution()
        return [nearest_float(numerator, denominator) for numerator in w]

    def predict(self, row: object) -> float:
        """The float nearest to x·w, for the exact w."""
        x, row_denominator = over_one_denominator(checked_vector(row, "row", self.size, "column"))
        w, denominator = self.solution()
        return nearest_float(sum(map(mul, x, w)), row_denominator * denominator)

    def solution(self) -> tuple[Integers, int]:
        """The w with XᵀWX·w = XᵀWy, as numerators over the determinant."""
        if self._solution is None:
            sums, count, precisions, _ = self.state
            if count == 0:
                raise DataError("there are no rows to fit. Add some, with weights above 0.")
            check_row_count(count, self.size)
            tableau = symmetric(sums.triangle)[:-1]  # [XᵀWX | XᵀWy]: all but y's own row
            for j, row in enumerate(tableau):
                if sums.guard_bits and row[j] < LEAST_TRUSTED:
                    raise singular([0] * j + [1])  # only a dependent column can fade so far
            determinant = checked_gauss_jordan(tableau, rounding_shares(precisions))
            self._solution = ([row[-1] for row in tableau], determinant)
        return self._solution

    def dumps(self) -> str:
        """One line of text, from which `loads` makes the same fit on any interpreter."""
        return saved_text(self.state)

    @staticmethod
    def loads(text: object) -> "RunningFit":
        """The fit that `dumps` saved as this text."""
        state = saved_state(text)
        fit = RunningFit(len(state[2]))
        fit._keep(state)
        return fit
