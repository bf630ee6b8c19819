"""Locally weighted regression: for each query q, a least-squares fit in which row i has the weight

    exp(−‖xᵢ − q‖²/(2k²)),

evaluated at q. `kernel` makes the weights, and `smoother` solves (XᵀWX)w = XᵀWy with them.
"""

from purereg.centred import check_finite
from purereg.exact import Ratio
from purereg.inputs import Data
from purereg.metrics import RESIDUAL, paired
from purereg.models.bandwidth import search
from purereg.models.base import Model
from purereg.models.fit import Fit
from purereg.models.kernel import Query, Rate
from purereg.models.smoother import LocalFit, Smoother
from purereg.moments import Moments, summarise
from purereg.normal import least_squares
from purereg.progress import report
from purereg.runtime import BLOCK_ROWS, TYPE_CHECKING, Any, Vector
from purereg.settings import positive

if TYPE_CHECKING:
    from typing_extensions import Self


class LocalRegression(Model):
    """`bandwidth` is k, in the data's units unless `scale` is set.

    With None, it is chosen by leave-one-out cross-validation on standardised features.

    >>> LocalRegression(bandwidth=0.01).fit([[0], [1], [2], [3]], [0, 1, 4, 9]).predict([[1.5]])
    [2.5]
    """

    parameters = ("bandwidth", "fit_intercept", "scale")
    title = "Local regression"
    _smoother: Smoother

    def __init__(
        self, bandwidth: Any = None, fit_intercept: bool = True, scale: "str | None" = None
    ) -> None:
        self.bandwidth = bandwidth
        self.fit_intercept = fit_intercept
        self.scale = scale

    @property
    def bandwidth_(self) -> float:
        return Ratio.of(self._fitted().details["bandwidth"]).rounded()

    @property
    def cv_errors_(self) -> list[tuple[float, float]]:
        """(bandwidth, mean squared error) for each candidate that the search did not abandon."""
        return [(k, error) for k, error in self._fitted().details["errors"]]

    def _fit(self, data: Data, in_fold: bool = False) -> "Self":
        given = self.bandwidth is not None and positive(self.bandwidth, "bandwidth")
        scale = "std" if self.scale is None and not given else self.scale
        data = data.counted()
        fit = Fit(summarise(data, 1).reduced(), self.fit_intercept, scale, in_fold)
        least_squares(fit.moments, fit.terms, drop=in_fold)  # judge the columns before any weights
        smoother = Smoother(fit, data)
        bandwidth, errors = (given, []) if given else search(smoother)
        fit.details = {"bandwidth": bandwidth, "errors": errors, "searched": not given}
        self._smoother, self._moments = smoother, fit.moments
        return self

    def _fitted(self) -> Fit:
        self._sums()
        return self._smoother.fit

    def _rate(self) -> Rate:
        return self._smoother.rate(self._fitted().details["bandwidth"])

    def _local_fits(self, data: Data) -> list[LocalFit]:
        smoother, rate, fits = self._smoother, self._rate(), []
        smoother.expect(len(data.rows))
        for row, point in zip(data.rows, smoother.points(data) if data.rows else ()):
            fits.append(smoother.predict(Query(row, point), rate))
            if not len(fits) % 64:
                report("predicting", len(fits), len(data.rows))
        return fits

    def _predict(self, data: Data) -> Vector:
        smoother, rate = self._smoother, self._rate()
        predictions: list[Any] = [None] * len(data.rows)
        if smoother.line and data.rows:
            predictions = [smoother.line.predict(q, rate) for (q,) in smoother.points(data)]
        unproved = [i for i, value in enumerate(predictions) if value is None]
        for start in range(0, len(unproved), BLOCK_ROWS):
            rows = unproved[start : start + BLOCK_ROWS]
            for i, fit in zip(rows, self._local_fits(data.take(rows))):
                predictions[i] = fit.value.rounded()
        return check_finite(predictions, data)

    def _measure(self, data: Data) -> tuple[Ratio, Moments]:
        sums = compared(self._local_fits(data), data)
        return sums.sum_of_squares(RESIDUAL), sums


def compared(fits: list[LocalFit], data: Data) -> Moments:
    """The sums of (1, predicted, actual), with predictions far finer than floats."""
    return paired(data.y, [fit.value.truncated(128) for fit in fits], data.weights)
