"""What every model shares: scikit-learn's estimator conventions."""

from purereg.errors import DataError, NotFittedError
from purereg.exact import Ratio
from purereg.inputs import Data, Schema, listing, read, read_features
from purereg.moments import Moments
from purereg.runtime import TYPE_CHECKING, Any, Vector

if TYPE_CHECKING:
    from typing_extensions import Self

    from purereg.inference.summary import Summary


class Model:
    """A constructor only stores its `parameters`. They are checked when the model is fitted."""

    parameters: tuple[str, ...] = ()
    title = ""
    needs_only_sums = False
    _moments: "Moments | None" = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Self":
        """Fit to the rows of X and the targets y, and return the model."""
        return self._fit(read(X, y, sample_weight))

    def predict(self, X: Any) -> Vector:
        """The prediction for each row of X."""
        return self._predict(read_features(X, self._schema(), type(self).__name__))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on these rows: 1 − RSS/Σ w·(y − mean)², from the unrounded predictions."""
        from purereg.metrics import explained_share

        data = read(X, y, sample_weight, self._schema(), type(self).__name__).counted()
        if not data.rows:
            raise DataError("there is nothing to score. Pass at least one row of positive weight.")
        return explained_share(*self._measure(data))

    def summary(self, level: float = 0.95) -> "Summary":
        """The statistics that are valid for this model, as data that prints as a table."""
        from purereg.inference.summary import summarise_model

        return summarise_model(self, level)

    @property
    def n_features_in_(self) -> int:
        return len(self._schema().names)

    @property
    def feature_names_in_(self) -> list[str]:
        if not self._schema().named:
            raise AttributeError("the model was fitted on columns without names")
        return list(self._schema().names)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters}

    def set_params(self, **params: Any) -> "Self":
        for name in params:
            if name not in self.parameters:
                raise DataError(
                    f"{name} is no parameter here. Use {listing(list(self.parameters))}."
                )
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = type(self)()
        settings = [(name, repr(getattr(self, name))) for name in self.parameters]
        changed = [f"{k}={v}" for k, v in settings if v != repr(getattr(defaults, k))]
        return type(self).__name__ + "(" + ", ".join(changed) + ")"

    def __sklearn_is_fitted__(self) -> bool:
        return self._moments is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def _sums(self) -> Moments:
        if self._moments is None:
            raise NotFittedError(f"this {type(self).__name__} is not fitted. Call fit(X, y) first.")
        return self._moments

    def _schema(self) -> Schema:
        return self._sums().schema

    def _fit(self, data: Data, in_fold: bool = False) -> "Self":
        """Within a fold, a column that the rows do not determine gets 0 instead of an error."""
        raise NotImplementedError

    def _predict(self, data: Data) -> Vector:
        raise NotImplementedError

    def _measure(self, data: Data) -> tuple[Ratio, Moments]:
        """The RSS on these rows, and sums whose last column is their y."""
        raise NotImplementedError

    def _fitted(self) -> Any:
        raise NotImplementedError

    def _dropped(self) -> list[str]:
        names: list[str] = self._fitted().dropped()
        return names
