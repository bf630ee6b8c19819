"""scikit-learn's conventions for an estimator's settings."""

from ...errors import DataError, listing
from ...runtime import MICROPYTHON, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self

if TYPE_CHECKING or not MICROPYTHON:
    from .protocols import Picklable as Picklable, Regressor
else:  # a board has neither pickle nor scikit-learn
    Picklable = Regressor = object


class Estimator(Regressor):
    """A constructor only stores its `parameters`. They are checked when the model is fitted."""

    parameters: tuple[str, ...] = ()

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

    def _shown(self, name: str) -> object:
        """A setting, as the model's repr gives it."""
        return getattr(self, name)
