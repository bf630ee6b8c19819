"""What the linear models share: they are fitted from the exact sums alone, so they can stream."""

from purereg.design import degrees_of
from purereg.errors import DataError
from purereg.exact import Ratio
from purereg.inputs import Data, read
from purereg.models.base import Model
from purereg.models.fit import SCALES, Fit, scaled
from purereg.moments import Moments, summarise, total_of
from purereg.normal import Solution
from purereg.runtime import TYPE_CHECKING, Any, Vector
from purereg.settings import choice

if TYPE_CHECKING:
    from typing_extensions import Self


class LinearModel(Model):
    """A subclass supplies `_solve`."""

    needs_only_sums = True
    fit_intercept: bool
    degree: Any
    scale: "str | None" = None
    _result: "Fit | None" = None

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Self":
        """Add many rows, or one row and its target. The model is solved when it is next used."""
        self._check_settings()
        if (
            hasattr(y, "as_integer_ratio")
            or isinstance(y, (int, float, bool))
            or getattr(y, "shape", 1) == ()
        ):
            X, y, sample_weight = [X], [y], None if sample_weight is None else [sample_weight]
        known = self._moments if self._moments is not None and self._moments.count else None
        self._absorb(
            read(X, y, sample_weight, known.schema if known else None, type(self).__name__)
        )
        self._result = None
        return self

    def fit_moments(self, moments: Moments) -> "Self":
        """Fit to the rows behind these sums."""
        if not isinstance(moments, Moments):
            raise DataError("fit_moments takes Moments. Make them with Moments().update(X, y).")
        if moments.degrees != degrees_of(self.degree, len(moments.degrees)):
            raise DataError(
                f"the sums have degree {moments.degree}. Give the model that degree too."
            )
        return self._fit_sums(moments)

    @property
    def coef_(self) -> Vector:
        """The coefficients in the data's units, ordered a, a², b, b²."""
        return self._fitted().coefficients[1:]

    @property
    def intercept_(self) -> float:
        return self._fitted().coefficients[0]

    @property
    def scaled_coef_(self) -> Vector:
        """The coefficients of the columns after `scale` has divided them."""
        return scaled(self._fitted().solution, self._fitted().scales())

    @property
    def moments_(self) -> Moments:
        """A copy of the sums of all rows so far."""
        return self._sums().summed().reduced()

    def _solve(self, fit: Fit) -> Solution:
        raise NotImplementedError

    def _check_settings(self) -> None:
        choice(self.fit_intercept, "fit_intercept", (True, False))
        choice(self.scale, "scale", SCALES)

    def _pose(self, moments: Moments, in_fold: bool) -> Fit:
        self._check_settings()
        return Fit(moments.reduced(), self.fit_intercept, self.scale, in_fold)

    def _keep(self, fit: Fit, solution: Solution) -> "Self":
        self._result, self._moments = fit.finish(solution), fit.moments
        return self

    def _fit(self, data: Data, in_fold: bool = False) -> "Self":
        return self._fit_sums(summarise(data, self.degree), in_fold)

    def _fit_sums(self, moments: Moments, in_fold: bool = False) -> "Self":
        fit = self._pose(moments, in_fold)
        return self._keep(fit, self._solve(fit))

    def _absorb(self, data: Data) -> None:
        batch = summarise(data, self.degree)
        self._moments = batch if self._moments is None else total_of([self._moments, batch])

    def _catch_up(self) -> None:
        self._fit_sums(self._sums())

    def _fitted(self) -> Fit:
        if self._result is None:
            self._catch_up()
        assert self._result is not None
        return self._result

    def _predict(self, data: Data) -> Vector:
        return self._fitted().predict(data)

    def _measure(self, data: Data) -> tuple[Ratio, Moments]:
        from purereg.wide import RowMoments

        rows = RowMoments(data, self._sums().degrees)
        return self._fitted().solution.rss(rows), rows
