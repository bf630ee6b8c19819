"""A fit is a value: all that a method found. Its constructor sets it, and nothing changes it."""

from math import isfinite

from ..data.dataset import Dataset
from ..errors import DataError
from ..exact import Ratio
from ..runtime import Floats
from ..sums.base import Sums
from ..sums.problem import Problem


class Fit:
    title = ""  # the method's name, for display

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.sums = problem.sums
        self.schema = problem.schema

    def predict(self, data: Dataset) -> Floats:
        raise NotImplementedError

    def measure(self, data: Dataset) -> tuple[Ratio, Sums]:
        """The RSS on some rows of positive weight, and sums of those rows with their y last."""
        raise NotImplementedError


def check_finite(predictions: Floats, data: Dataset) -> Floats:
    if not all(map(isfinite, predictions)):
        data.check()
        row = [isfinite(value) for value in predictions].index(False)
        raise DataError(f"the prediction for row {row} is too large for a float. Check its values.")
    return predictions
