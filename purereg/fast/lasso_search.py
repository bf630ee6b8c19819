"""The lasso's own search for the signs, with refinement in place of exact elimination.

Refinement gives each solution's signs exactly, and its values to ACCURACY bits. The search then
ends at an optimum. There may be several, so it is given only if one of two things shows that it is
the reference's:

- It is the only one. That is so if every column outside the fit has |xᵀr| < λ. All optima have the
  same residuals, so they use only the active columns, and those are independent.
- The search began at the reference's start, and stayed on its path. That is so if no choice of a
  column to enter or to leave was close enough for the errors in the values to have decided it.
"""

from ..exact import Matrix, Ratio, Vector
from ..methods.active_set import ActiveSetMethod, first_of_the_greatest, nonzero_positions
from ..runtime import Integers, bit_length
from .solving import solve_vector

ACCURACY = 90  # the bits of a solution, when y and each column have a length near 1
FIRST_ERROR = 4 - ACCURACY  # its error is below 2 to this power; those lengths are not quite 1
SHARE_ERROR = Ratio(1, 1 << 82)  # and |xᵀr|/λ is off by less than this, well within its slack
TIED = Ratio(1) - Ratio(1, 1 << 70)  # a larger |xᵀr|/λ may be a tie
NEGLIGIBLE = Ratio(1, 1 << 60)  # a coefficient that moves its xᵀr by this share of λ may be one too


class RefiningSearch(ActiveSetMethod):
    """`squares` is the diagonal of XᵀX, and `yty` is yᵀy."""

    def __init__(
        self, XtX: Matrix, Xty: Vector, lambdas: list[Ratio], squares: Integers, yty: int
    ) -> None:
        super().__init__(XtX, Xty, lambdas)
        self.squares = squares
        # wⱼ·2^exponents[j] is the coefficient when y and column j have a length near 1.
        y_exponent = bit_length(yty) // 2
        self.exponents = [bit_length(square) // 2 - y_exponent for square in squares]
        # xᵀr sums the errors of all the columns, and beside a small λ it needs more bits still.
        least = min(limit.exponent() - e for limit, e in zip(lambdas, self.exponents))
        self.accuracy = ACCURACY + bit_length(len(lambdas)) + max(2 * y_exponent - least, 0)
        self.rank: int | None = None
        self.is_on_path = False
        self.is_tied = False
        self.error = FIRST_ERROR

    def attempt(
        self, start: list[Ratio], is_on_path: bool, rank: "int | None"
    ) -> "list[Ratio] | None":
        """The reference's optimum, or None. `is_on_path` says whether this start is its start.

        More columns than `rank` are taken to cancel without proof, which is quick but not exact.
        """
        self.is_on_path = is_on_path
        self.rank = rank
        self.error = FIRST_ERROR
        w = self.optimum(start)
        if self.is_on_path:
            return w
        if self.is_tied or any(self._is_negligible(j, w[j]) for j in nonzero_positions(w)):
            return None
        return w

    def solve(self, A: Matrix, b: Vector) -> list[Ratio]:
        if self.rank is not None and len(A) > self.rank:
            self.is_on_path = False
        return solve_vector(A, b, self.accuracy, self.rank)

    def walk_to_first_zero(
        self, w: list[Ratio], direction: list[Ratio], signs: Integers
    ) -> list[Ratio]:
        """The same column leaves in the reference if each other is further than the error from 0.

        The error in the one that leaves changes the length of the walk. That moves each of the
        others by as many times the error as it is the faster.
        """
        w = super().walk_to_first_zero(w, direction, signs)
        leaving = [j for j in nonzero_positions(signs) if not w[j]]
        if len(leaving) > 1:
            self.is_on_path = False
        if self.is_on_path:
            speeds = self._sizes(direction)
            self.error += max(speeds.values()) - speeds[leaving[0]] + 2
            self.is_on_path = all(size > self.error for size in self._sizes(w).values())
        return w

    def entering_column(self, Xtr: list[Ratio], signs: Integers) -> "int | None":
        """The same column enters in the reference if it still would with the errors against it."""
        self.error = FIRST_ERROR  # w has just been solved afresh
        ratios = self.ratios_to_lambda(Xtr, signs)
        shares = {j: share for j, share in ratios.items() if share > TIED}
        entering = first_of_the_greatest(shares)
        if entering is None:
            self.is_tied = not all(self._is_later_copy(j, signs) for j in shares)
        if self.is_on_path:
            for j in shares:
                shares[j] += -SHARE_ERROR if j == entering else SHARE_ERROR
            self.is_on_path = first_of_the_greatest(shares) == entering
        return entering

    def _sizes(self, w: list[Ratio]) -> dict[int, int]:
        """The binary exponent of each nonzero entry, when y and its column have a length near 1."""
        return {j: w[j].exponent() + self.exponents[j] for j in nonzero_positions(w)}

    def _is_negligible(self, j: int, value: Ratio) -> bool:
        """From another start, the slack in the rule for ties might have left this at 0."""
        return abs(value) * self.squares[j] < self.lambdas[j] * NEGLIGIBLE

    def _is_later_copy(self, j: int, signs: Integers) -> bool:
        """Whether it is a copy of an earlier active column. The reference never admits those."""
        earlier = nonzero_positions(signs[:j])
        return any(is_copy(self.XtX, self.squares, self.lambdas, i, j) for i in earlier)


def is_copy(XtX: Matrix, squares: Integers, lambdas: list[Ratio], i: int, j: int) -> bool:
    """Whether xⱼ/λⱼ = ±xᵢ/λᵢ."""
    product = abs(Ratio.of(XtX[i][j]))
    ratio = lambdas[j] / lambdas[i]
    return product == ratio * squares[i] and product * ratio == squares[j]
