"""A regression problem posed on the sums, and its solution."""

from ..accelerate import available
from ..algebra import exact_solution
from ..errors import DataError, SingularMatrixError, choice
from ..exact import Ratio
from ..inputs.data import FEW_ROWS
from ..methods.dependence import check_determinant, check_row_count, squared_rounding
from ..methods.least_squares import solve_least_squares
from ..runtime import INFINITY, Any, IntegerMatrix, Integers, Matrix, Vector, bit_length
from .moments import Moments

SCALES = (None, "std", "variance")
# Exact elimination works on ever longer integers. It is quick for a fit of up to a dozen unknowns,
# unless powers of a number such as 1e-300 make the determinant thousands of bits long.
EXACT_UNKNOWNS = 12
EXACT_BITS = 1 << 13
MANY = 100  # stands for the eliminations of a path or a cross-validation


class Problem:
    """The sums, and how they are to be fitted.

    `columns` lists the columns of the design that get a coefficient. Column 0 is the intercept's.
    Beside an intercept, a constant variable has nothing to add, so its terms are left out.
    """

    def __init__(self, moments: Moments, intercept: Any, scale: Any) -> None:
        self.intercept: bool = choice(intercept, "fit_intercept", (True, False))
        if moments.schema.formula:
            self.intercept = self.intercept and moments.schema.formula.intercept
        self.scale: str | None = choice(scale, "scale", SCALES)
        if not moments.count:
            raise DataError("there are no rows to fit. Pass some, with weights that are not zero.")
        self.moments = moments
        self.size = len(moments.terms) + 1  # of a solution, with the intercept
        self.columns = list(range(not self.intercept, self.size))
        if self.intercept:
            self.columns = [0] + [j for j in self.columns[1:] if not self.is_constant(j)]
        if moments.guard_bits:
            from .arithmetic import check_remembered

            check_remembered(moments, self.slope_columns(), self.intercept)

    def is_constant(self, j: int) -> bool:
        """Whether column j varies by no more than rounding, as 0.3 and 0.1 + 0.2 do."""
        moments = self.moments
        term = self.moments.terms[j - 1]
        variable, power = term[0]
        if 1 < power <= j and len(term) == 1 and moments.terms[j - power] == ((variable, 1),):
            return self.is_constant(j - power + 1)  # x² is constant only if x is
        share = squared_rounding(min([moments.precisions[each] for each, _ in term]))
        if share * (moments.entry(0, 0) * moments.entry(j, j)) < moments.spread(j):
            return False
        if not moments.ranges or len(term) > 1 or not moments.spread(j):
            return True
        low, high = moments.ranges[variable]  # rows of tiny weight hide from the spread
        return (high - low) * (high - low) < share * high * high * 16

    def slope_columns(self) -> Integers:
        return self.columns[1:] if self.intercept else self.columns

    def left_out(self) -> list[str]:
        """The names of the terms that get no coefficient."""
        fitted = set(self.columns)
        return [name for j, name in enumerate(self.moments.term_names()) if j and j not in fitted]

    def squared_scale(self, j: int) -> Ratio:
        """The square of what column j is divided by. A constant column is left alone."""
        variance = self.moments.variance(j) if self.scale else None
        if not variance or self.is_constant(j):
            return Ratio(1)
        return variance if self.scale == "std" else variance * variance

    def normal_equations(self) -> tuple[IntegerMatrix, Integers]:
        """XᵀWX and XᵀWy for the fitted columns, both times the denominator of the sums."""
        sums = self.moments.table()
        columns = self.columns
        return [[sums[i][j] for j in columns] for i in columns], [sums[i][-1] for i in columns]

    def rounding(self) -> Matrix:
        """The share of each entry of XᵀX that rounding the variables could account for.

        Moving x by εx moves xᵖ by pε·xᵖ. So its powers move together, and the share of Σxᵖxᑫ is
        p·q·ε². That is why a high degree far from zero is still solved.
        """
        shares: Matrix = [[0] * len(self.columns) for _ in self.columns]
        users: dict[int, list[tuple[int, int]]] = {}
        for i, j in enumerate(self.columns):
            for variable, power in self.moments.terms[j - 1] if j else ():
                users.setdefault(variable, []).append((i, power))
        for variable, powers in users.items():
            square = squared_rounding(self.moments.precisions[variable])
            for i, p in powers:
                for k, q in powers:
                    share = square * (p * q) if p * q > 1 else square
                    shares[i][k] = share + shares[i][k] if shares[i][k] else share
        return shares

    def least_squares(self) -> list[Ratio]:
        """The coefficients of every column, or an error that names the dependent ones."""
        check_row_count(self.moments.count, len(self.columns))
        (XtX, Xty) = self.normal_equations()
        rounding = self.rounding()
        try:
            if not self.accelerates(2):
                return self.placed(solve_least_squares(XtX, Xty, rounding))
            from ..fast import solving

            if self.accelerates(1):
                return self.placed(solving.solve_least_squares(XtX, Xty, rounding))
            solving.check_determinant(XtX, rounding)
            return self.placed(exact_solution(XtX, Xty))
        except SingularMatrixError as error:
            from .dependence import name_dependence

            raise name_dependence(error, self.moments, self.columns) from None

    def check_determinant(self, XtX: IntegerMatrix, rounding: Matrix) -> None:
        """The reference's check, or the accelerator for it where that is worth loading."""
        if self.accelerates(2):
            from ..fast import solving

            solving.check_determinant(XtX, rounding)
        else:
            check_determinant(XtX, rounding)

    def without_dependence(self, method: Any) -> Any:
        """method(self), after leaving out each column that the rows do not determine."""
        while True:
            try:
                return method(self)
            except SingularMatrixError as error:
                del self.columns[len(error.combination) - 1]  # with too few rows, the last one

    def accelerates(self, solves: int) -> bool:
        """Whether an accelerator can be had, and is worth it for a job of so many eliminations."""
        size = len(self.columns)
        is_long = self.moments.count > FEW_ROWS
        if solves == MANY:
            return (size > 3 or is_long) and available()
        most = EXACT_UNKNOWNS // (solves if is_long else 1)
        bits = sum([bit_length(self.moments.entry(j, j)) for j in self.columns[:most]])
        return (size > most or (size > 3 and bits > EXACT_BITS)) and available()

    def placed(self, values: Vector) -> list[Ratio]:
        """A value for each fitted column in its place, and 0 for every other column."""
        placed = [Ratio(0)] * self.size
        for j, value in zip(self.columns, values):
            placed[j] = value
        return placed


class Solution:
    """A problem's coefficients, with the intercept first: `exact` unrounded, and `rounded`."""

    predictor: Any = None  # the form that predicts, once it has been asked for

    def __init__(self, problem: Problem, exact: list[Ratio]) -> None:
        self.problem = problem
        self.exact = exact
        self.rounded = [value.rounded() for value in exact]
        for j, value in enumerate(self.rounded):
            if abs(value) == INFINITY:
                raise DataError(
                    f"the coefficient of {problem.moments.term_names()[j]} is too large for a "
                    "float. Rescale that column or y."
                )


def rss(coefficients: list[Ratio], moments: Moments) -> Ratio:
    """Σ w·(y − prediction)² over the rows behind the sums."""
    return moments.sum_of_squares(coefficients + [Ratio(-1)])
