"""scikit-learn's conventions for an estimator: its settings, and that it pickles."""

from ..errors import DataError, listing
from ..runtime import MICROPYTHON, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self


class Picklable:
    """Its pickles name no module inside purereg, so they still open after modules have moved."""

    if TYPE_CHECKING or not MICROPYTHON:

        def __reduce__(self) -> tuple[object, ...]:
            from .. import blank_instance

            kind = type(self)
            is_ours = kind.__module__.startswith(blank_instance.__module__ + ".")
            return blank_instance, (kind.__name__ if is_ours else kind,), self.__getstate__()

        def __getstate__(self) -> dict[str, object]:
            from .pickling import packed

            return packed(self.__dict__)

        def __setstate__(self, state: dict[str, object]) -> None:
            from .pickling import unpacked

            self.__dict__.update(unpacked(state))


class Estimator(Picklable):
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

    def __sklearn_tags__(self) -> object:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def _shown(self, name: str) -> object:
        """A setting, as the model's repr gives it."""
        return getattr(self, name)
