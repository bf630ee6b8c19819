"""A regression problem posed on the exact sums, and its result."""

from purereg.errors import DataError, SingularMatrixError
from purereg.exact import Ratio
from purereg.inputs import listing
from purereg.moments import Moments
from purereg.normal import Solution, usable_terms
from purereg.runtime import INFINITY, TYPE_CHECKING, Any, Vector
from purereg.settings import choice

if TYPE_CHECKING:
    from purereg.centred import CentredForm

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

    def placed(self, solution: Solution) -> Solution:
        """A solution for `terms`, with 0 for every other column."""
        return solution.placed(self.terms, sum(self.moments.degrees) + 1)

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
        return [self.squared_scale(j + 1).sqrt() for j in range(sum(self.moments.degrees))]

    def centred(self) -> "CentredForm":
        if self.form is None:
            from purereg.centred import centred_form

            self.form = centred_form(self.solution, self.moments)
        return self.form


def scaled(solution: Solution, scales: list[Ratio]) -> Vector:
    """The coefficients of the scaled columns."""
    return [(solution.ratio(j) * scale).rounded() for j, scale in enumerate(scales, 1)]
