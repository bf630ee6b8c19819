"""A fit is a value: all that a method found. Its constructor sets it, and nothing changes it."""

from math import isfinite

from ...errors import DataError
from ...exact import NOT_A_NUMBER, Ratio, Vector, to_float
from ...runtime import INFINITY, Floats, collect_garbage, packed
from ..data.dataset import Dataset
from ..sums.base import Sums
from ..sums.problem import Problem
from .predictor import Predictor, centred_form, has_centred_form


class Fit:
    """It is given its `aliases` if solving found them. Otherwise they are found when needed."""

    name = ""  # as in the package's table of methods. Code tells the kinds apart by this
    title = ""  # for display
    parameters: tuple[str, ...] = ()  # its settings. The first is the one that a search chooses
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


class LinearFit(Fit):
    """That of every method but the local one: a coefficient for each term.

    They have the intercept first, and come `exact` and `rounded`.
    """

    shrinks = True  # all but least squares

    def __init__(
        self,
        problem: Problem,
        exact: list[Ratio],
        aliases: "list[dict[int, Ratio]] | None" = None,
    ) -> None:
        super().__init__(problem, aliases)
        self.exact = exact
        self.rounded = [value.rounded() for value in exact]
        self._predictor: Predictor | None = None
        for j, value in enumerate(self.rounded):
            if abs(value) == INFINITY:
                raise DataError(
                    f"the coefficient of {self.schema.terms.names()[j]} is too large for a float. "
                    "Rescale that column or y."
                )

    def has_predictor(self) -> bool:
        return self._predictor is not None or has_centred_form(self.schema.terms.products)

    def predictor(self) -> Predictor:
        """The form that floats evaluate. Many fits never predict, so it is made when asked for."""
        if self._predictor is None:
            collect_garbage()
            self._predictor = packed(4, centred_form, self.sums, self.exact)
        return self._predictor

    def predict(self, data: Dataset) -> Floats:
        self.check_determined(data)
        in_floats = self.has_predictor() and not self.predictor().cancels
        predictions: Floats = []
        try:
            for block in data.blocks():
                if in_floats:
                    predictions += self.predictor().predict(block)
                else:
                    predictions += self._predict_in_integers(block)
        except NOT_A_NUMBER:
            data.check()
            raise
        return check_finite(predictions, data)

    def measure(self, data: Dataset) -> tuple[Ratio, Sums]:
        from ..sums.rows import keep_rows

        rows = keep_rows(data)
        return rows.residual_squares(self.exact), rows

    def scaled(self) -> Floats:
        """The coefficients of the terms, once the problem's scale has divided them."""
        from ...methods.irrational import sqrt

        return [
            (w * sqrt(self.problem.squared_scale(j))).rounded() if w else 0.0
            for j, w in enumerate(self.exact[1:], 1)
        ]

    def _predict_in_integers(self, data: Dataset) -> Floats:
        from ..sums.design import Design

        values, unit = Design(data).times(self.exact)
        return [to_float(value, unit) for value in values]
