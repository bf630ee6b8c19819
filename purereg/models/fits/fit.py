"""A fit is a value: all that a method found. Its constructor sets it, and nothing changes it."""

from math import isfinite

from ...errors import DataError
from ...exact import Number, Ratio, Vector
from ...runtime import Floats
from ..data.dataset import Dataset
from ..sums.base import Sums
from ..sums.problem import Problem


class Fit:
    """It is given its `aliases` if solving found them. Otherwise they are found when needed."""

    name = ""  # the method's, in `estimators.catalogue`. Code tells the kinds apart by this
    title = ""  # for display
    shrinks = False  # as a penalty does, which settles most dependence among the columns

    def __init__(self, problem: Problem, aliases: "list[dict[int, Ratio]] | None" = None) -> None:
        self.problem = problem
        self.sums = problem.sums
        self.schema = problem.schema
        self._aliases = aliases if self.schema.categories() else []

    def aliases(self) -> list[dict[int, Ratio]]:
        """The vectors v with z·v = 0 for each row z whose prediction the data determines."""
        if self._aliases is None:
            from .aliases import find_aliases

            self._aliases = find_aliases(self.problem, self.shrinks)
        return self._aliases

    def check_determined(self, data: Dataset, weights: "Vector | None" = None) -> None:
        """Refuse a row whose prediction is not determined, unless its weight here is 0."""
        if self.aliases():
            from .aliases import check_determined

            check_determined(self.aliases(), data, weights)

    def settings(self) -> "list[tuple[str, Number]]":
        """What the fit was made with, by name. The first is what a search would choose."""
        return []

    def predict(self, data: Dataset) -> Floats:
        raise NotImplementedError

    def measure(self, data: Dataset) -> tuple[Ratio, Sums]:
        """The RSS on some rows of positive weight, and sums of those rows with their y last.

        Cross-validation must measure every row, so none is refused as undetermined.
        """
        raise NotImplementedError


def check_finite(predictions: Floats, data: Dataset) -> Floats:
    if not all(map(isfinite, predictions)):
        data.check()
        row = [isfinite(value) for value in predictions].index(False)
        raise DataError(f"the prediction for row {row} is too large for a float. Check its values.")
    return predictions
