"""`LocalRegression`."""

from ...errors import positive
from ...exact import Number
from ...runtime import TYPE_CHECKING
from ..data.chosen import AUTO, chosen, scale_for
from ..data.dataset import Dataset
from ..fits.local import LocalFit, fit_local
from ..sums.rows import sums_of
from .model import Model, solved

if TYPE_CHECKING:
    from typing_extensions import Self


class LocalRegression(Model):
    """`bandwidth` is k, in the data's units unless `scale` is set or a model chose it.

    With None, it is chosen by leave-one-out cross-validation, by default on standardised features.

    >>> LocalRegression(bandwidth=0.01).fit([[0], [1], [2], [3]], [0, 1, 4, 9]).predict([[1.5]])
    [2.5]
    """

    parameters = ("bandwidth", "fit_intercept", "scale")
    fit_class = LocalFit
    _fit: "LocalFit | None" = None

    def __init__(
        self,
        bandwidth: "Number | None" = None,
        fit_intercept: bool = True,
        scale: "str | None" = AUTO,
    ) -> None:
        self.bandwidth = bandwidth
        self.fit_intercept = fit_intercept
        self.scale = scale

    @property
    def bandwidth_(self) -> float:
        fit = self.fitted()
        return chosen(fit.bandwidth.rounded(), fit.problem.scale)

    @property
    def cv_errors_(self) -> list[tuple[float, float]]:
        """(bandwidth, mean squared error) for each candidate that the search did not abandon."""
        fit = self.fitted()
        return [(chosen(k, fit.problem.scale), error) for k, error in fit.errors]

    def fit_data(self, data: Dataset, in_fold: bool = False) -> "Self":
        given = None if self.bandwidth is None else positive(self.bandwidth, "bandwidth")
        rows = self.prepare(data).without_weightless()
        problem = self.problem(sums_of(rows))
        return self.restore(solved(lambda each: fit_local(each, rows, given), problem, in_fold))

    def restore(self, fit: LocalFit) -> "Self":
        self._fit = fit
        return self

    def fitted(self) -> LocalFit:
        if self._fit is None:
            raise self._not_fitted()
        return self._fit

    def _scale(self) -> "str | None":
        if self.bandwidth is None and self.scale == AUTO:
            return "std"
        return scale_for(self.bandwidth, self.scale)

    def _shown(self, name: str) -> object:
        if name == "scale":
            return scale_for(self.bandwidth, self.scale) or self.scale
        return getattr(self, name)
