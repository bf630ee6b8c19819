"""The fit of every method but the local one: a coefficient for each term."""

from ...errors import DataError
from ...exact import NOT_A_NUMBER, Ratio, to_float
from ...runtime import INFINITY, Floats, collect_garbage
from ..data.dataset import Dataset
from ..sums.base import Sums
from ..sums.problem import Problem
from .fit import Fit, check_finite
from .predictor import Predictor, centred_form, has_centred_form


class LinearFit(Fit):
    """The coefficients, with the intercept first: `exact` unrounded, and `rounded`."""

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
            self._predictor = centred_form(self.sums, self.exact)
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
