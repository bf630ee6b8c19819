"""A regression problem, posed on the sums."""

from ...errors import choice
from ...exact import SLACK_BITS, Ratio
from ...methods.design import is_constant
from ...methods.scaling import SCALES, squared_scale
from ...runtime import TYPE_CHECKING, IntegerMatrix, Integers
from .base import Sums

if TYPE_CHECKING:
    from collections.abc import Sequence


class Problem:
    """The sums, and how they are to be fitted.

    `columns` lists the columns of the design that get a coefficient. Column 0 is the intercept's.
    By default these are all, except that beside an intercept a constant term has nothing to add.
    """

    def __init__(
        self, sums: Sums, intercept: bool, scale: "str | None", columns: "Integers | None" = None
    ) -> None:
        self.sums = sums
        self.schema = sums.schema
        self.intercept = intercept and sums.schema.allows_intercept
        self.scale = choice(scale, "scale", SCALES)
        self.size = len(sums.schema.terms) + 1  # of a solution, with the intercept
        if columns is None:
            columns = list(range(1, self.size))
            if self.intercept:
                columns = [0] + [j for j in columns if not self.is_constant(j)]
        self.columns = columns
        if sums.is_faded:
            from .fading import check_remembered

            check_remembered(sums, self.slope_columns())

    def without(self, column: int) -> "Problem":
        rest = [j for j in self.columns if j != column]
        return Problem(self.sums, self.intercept, self.scale, rest)

    def is_constant(self, j: int) -> bool:
        """Whether column j varies by no more than rounding, as 0.3 and 0.1 + 0.2 do."""
        sums = self.sums
        terms = self.schema.terms.products
        term = terms[j - 1]
        variable, power = term[0]
        if 1 < power <= j and len(term) == 1 and terms[j - power] == ((variable, 1),):
            return self.is_constant(j - power + 1)  # x² is constant only if x is
        precision = min([sums.tally.precisions[each] for each, _ in term])
        # Here some rows held only rounding. Others may not, so the solver must refuse.
        if precision <= SLACK_BITS:
            return False
        ends = sums.tally.ranges[variable] if sums.tally.ranges and len(term) == 1 else None
        return is_constant(sums.entry(0, 0), sums.entry(0, j), sums.entry(j, j), ends, precision)

    def slope_columns(self) -> Integers:
        return self.columns[1:] if self.intercept else self.columns

    def left_out(self) -> list[str]:
        """The names of the terms that get no coefficient."""
        fitted = set(self.columns)
        return [name for j, name in enumerate(self.schema.terms.names()) if j and j not in fitted]

    def squared_scale(self, j: int) -> Ratio:
        """The square of what column j is divided by. A constant column is left alone."""
        sums = self.sums
        if not (self.scale and sums.variance(j)) or self.is_constant(j):
            return Ratio(1)
        return squared_scale(sums.mean(j), Ratio(sums.entry(j, j), sums.entry(0, 0)), self.scale)

    def normal_equations(self) -> tuple[IntegerMatrix, Integers]:
        """XᵀWX and XᵀWy for the fitted columns, both times the denominator of the sums."""
        table = self.sums.tabulated().table()
        XtX = [[table[i][j] for j in self.columns] for i in self.columns]
        return XtX, [table[i][-1] for i in self.columns]

    def rounding(self) -> IntegerMatrix:
        return self.sums.rounding(self.columns)

    def with_zeros(self, values: "Sequence[Ratio]") -> list[Ratio]:
        """A value for each fitted column in its place, and 0 for every other column."""
        full = [Ratio(0)] * self.size
        for j, value in zip(self.columns, values):
            full[j] = value
        return full
