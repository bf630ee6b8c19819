"""What every model can do."""

from ...errors import DataError, NotFittedError, choice, listing
from ...runtime import TYPE_CHECKING, Any, Floats, Integers
from ..data.dataset import Dataset
from ..data.read import read, read_features
from ..data.schema import Schema
from ..fits.fit import Fit
from ..fits.least_squares import leaving_out_dependence
from ..sums.base import Sums
from ..sums.problem import Problem
from . import Regressor

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from typing_extensions import Self

    from ..inference.summary import Summary

    SomeFit = TypeVar("SomeFit", bound=Fit)


class Model(Regressor):
    """A constructor only stores its `parameters`. They are checked when the model is fitted.

    The first methods are for users. From `prepare` on, they are for the rest of the package.
    """

    parameters: tuple[str, ...] = ()
    fit_class: "type[Fit]"  # it has the method's `name` and `title`
    is_tuned = False  # whether it chooses a penalty by cross-validation
    fit_intercept = True
    scale: "str | None" = None

    def fit(self, X: object, y: object, sample_weight: object = None) -> "Self":
        """Fit to the rows of X and the targets y, and return the model."""
        return self.fit_data(read(X, y, sample_weight))

    def predict(self, X: object) -> Floats:
        """The prediction for each row of X."""
        data = read_features(X, self.schema(), type(self).__name__)
        return self.fitted().predict(data)

    def score(self, X: object, y: object, sample_weight: object = None) -> float:
        """R² on these rows: 1 − RSS/Σ w·(y − mean)², from the unrounded predictions."""
        from ..sums.metrics import explained_share

        rows = read(X, y, sample_weight, self.schema(), type(self).__name__).without_weightless()
        if not rows.rows:
            raise DataError("there is nothing to score. Pass at least one row of positive weight.")
        return explained_share(*self.fitted().measure(rows))

    def summary(self, level: float = 0.95) -> "Summary":
        """The statistics that are valid for this model, as data that prints as a table."""
        from ..inference.summary import summarise

        return summarise(self.fitted(), level)

    @property
    def n_features_in_(self) -> int:
        return len(self.schema().features)

    @property
    def feature_names_in_(self) -> list[str]:
        if not self.schema().named:
            raise AttributeError("the model was fitted on columns without names")
        return list(self.schema().features)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters}

    def set_params(self, **params: object) -> "Self":
        for name in params:
            if name not in self.parameters:
                known = listing(list(self.parameters))
                raise DataError(f"{name} is no parameter here. Use {known}.")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = type(self)().get_params()
        settings = []
        for name in self.parameters:
            text = repr(self._shown(name))
            if text != repr(defaults[name]):
                settings.append(f"{name}={text}")
        return type(self).__name__ + "(" + ", ".join(settings) + ")"

    def prepare(self, data: Dataset) -> Dataset:
        """The data with this model's terms. The settings are checked first."""
        self._check_settings()
        return data.with_schema(data.schema.for_model(self._degree(), bool(self.fit_intercept)))

    def problem(self, sums: Sums) -> Problem:
        return Problem(sums, bool(self.fit_intercept), self._scale())

    def fit_data(self, data: Dataset, in_fold: bool = False) -> "Self":
        """`fit`, for data that has been read. `in_fold`, an undetermined column gets 0."""
        raise NotImplementedError

    def fitted(self) -> Fit:
        raise NotImplementedError

    def schema(self) -> Schema:
        """That of the rows so far, even while they are too few to fit."""
        return self.fitted().schema

    def _check_settings(self) -> None:
        choice(self.fit_intercept, "fit_intercept", (True, False))

    def _degree(self) -> "int | Integers":
        return 1

    def _scale(self) -> "str | None":
        return self.scale

    def _shown(self, name: str) -> object:
        """A setting, as the model's repr gives it."""
        return getattr(self, name)

    def _not_fitted(self) -> NotFittedError:
        return NotFittedError(f"this {type(self).__name__} is not fitted. Call fit(X, y) first.")


def solved(method: "Callable[[Problem], SomeFit]", problem: Problem, in_fold: bool) -> "SomeFit":
    """The method's fit. Outside a fold of cross-validation, some term must vary."""
    if in_fold:
        return leaving_out_dependence(method, problem)
    check_varies(problem)
    return method(problem)


def check_varies(problem: Problem) -> None:
    if problem.columns == [0] and problem.size > 1:
        from ..fits.refusals import nothing_varies

        raise nothing_varies(problem)
