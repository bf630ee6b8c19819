"""scikit-learn's conventions for an estimator's settings."""

from ..errors import DataError, listing
from ..runtime import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self


class Estimator:
    """A constructor only stores its `parameters`. They are checked when the model is fitted."""

    parameters: tuple[str, ...] = ()

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters}

    def set_params(self, **params: Any) -> "Self":
        for name in params:
            if name not in self.parameters:
                known = listing(list(self.parameters))
                raise DataError(f"{name} is no parameter here. Use {known}.")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = type(self)()
        settings = [(name, repr(getattr(self, name))) for name in self.parameters]
        changed = [f"{k}={v}" for k, v in settings if v != repr(getattr(defaults, k))]
        return type(self).__name__ + "(" + ", ".join(changed) + ")"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())
