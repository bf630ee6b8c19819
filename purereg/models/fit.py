"""A regression problem posed on the exact sums, and its result."""

from purereg.design import Design
from purereg.errors import DataError, SingularMatrixError
from purereg.exact import Ratio, to_float
from purereg.inputs import Data, listing
from purereg.moments import Moments
from purereg.normal import Solution, solve, usable_terms
from purereg.runtime import INFINITY, TYPE_CHECKING, Any, Vector
from purereg.settings import choice

if TYPE_CHECKING:
    from purereg.centred import CentredForm

MOST_CANCELLATION = 12  # terms this many times y still leave a prediction 14 digits
SCALES = (None, "std", "variance")


class Fit:
    """`terms` are the columns being fitted. `details` holds what a method adds, such as alpha."""

    def __init__(self, moments: Moments, intercept: Any, scale: Any, in_fold: bool = False) -> None:
        self.intercept: bool = choice(intercept, "fit_intercept", (True, False))
        self.scale: str | None = choice(scale, "scale", SCALES)
        if not moments.count:
            raise DataError(
                "there are no rows to fit. Pass some, with weights that are not all zero."
            )
        self.moments = moments
        self.size = sum(moments.degrees) + 1  # of a solution, with the intercept
        self.in_fold = in_fold
        self.terms = usable_terms(moments, self.intercept)
        if self.terms == [0] and not in_fold:
            cause = f"no feature varies ({listing(moments.schema.names)})"
            raise SingularMatrixError(
                ("too few rows: there is only 1 sample" if moments.count == 1 else cause)
                + ", so no slope is determined. Add rows with other values."
            )
        self.solution = Solution([], 1)
        self.coefficients: Vector = []
        self.details: dict[str, Any] = {}
        self.notes: list[str] = []
        self.cancels: bool | None = None
        self.form: CentredForm | None = None

    def finish(self, solution: Solution) -> "Fit":
        self.solution, self.coefficients = solution, solution.rounded()
        for j, coefficient in enumerate(self.coefficients):
            if abs(coefficient) == INFINITY:
                raise DataError(
                    f"the coefficient of {self.moments.term_names()[j]} is too large for a float. "
                    "Rescale that column or y."
                )
        return self

    def rss(self) -> Ratio:
        """The training RSS. Refinement leaves a trace of it where the exact solution leaves 0."""
        moments, rss = self.moments, self.solution.rss(self.moments)
        trace = moments.squares(-1, centred=False) / (1 << 140)
        if rss and rss < trace and not self.details:
            sums, columns = moments.table(), self.terms + [-1]
            try:
                solve([[sums[i][j] for j in columns] for i in columns], [])
            except SingularMatrixError:  # y is a combination of the columns
                return Ratio(0)
        return rss

    def placed(self, solution: Solution) -> Solution:
        """A solution for `terms`, with 0 for every other column."""
        return solution.placed(self.terms, self.size)

    def slope_terms(self) -> list[int]:
        return self.terms[1:] if self.intercept else self.terms

    def dropped(self) -> list[str]:
        kept = set(self.terms)
        return [name for j, name in enumerate(self.moments.term_names()) if j and j not in kept]

    def squared_scale(self, j: int) -> Ratio:
        """The square of what column j is divided by. A constant column is left alone."""
        variance = self.moments.variance(j) if self.scale else None
        if not variance:
            return Ratio(1)
        return variance if self.scale == "std" else variance * variance

    def scales(self) -> list[Ratio]:
        return [self.squared_scale(j).sqrt() for j in range(1, self.size)]

    def predict(self, data: Data) -> Vector:
        from purereg.centred import check_finite

        if self.cancels is None:
            y_size = (self.moments.squares(-1, centred=False) / self.moments.total_weight()).sqrt()
            self.cancels = self.centred().term_size(self.moments) > y_size * MOST_CANCELLATION
        if not self.cancels:
            return check_finite(self.centred().predict(data), data)
        predictions = []
        for block in data.blocks():
            design = Design(block, self.moments.degrees)
            below = design.unit * self.solution.denominator
            predictions += [to_float(n, below) for n in design.times(self.solution.numerators)]
        return check_finite(predictions, data)

    def centred(self) -> "CentredForm":
        if self.form is None:
            from purereg.centred import centred_form

            self.form = centred_form(self.solution, self.moments)
        return self.form


def scaled(solution: Solution, scales: list[Ratio]) -> Vector:
    """The coefficients of the scaled columns."""
    return [(solution.ratio(j) * scale).rounded() for j, scale in enumerate(scales, 1)]
