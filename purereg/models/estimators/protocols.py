"""The methods that pickle and scikit-learn call."""


class Picklable:
    """Its pickles name no module inside purereg, so they still open after modules have moved."""

    def __reduce__(self) -> tuple[object, ...]:
        from ... import blank_instance

        kind = type(self)
        is_ours = kind.__module__.startswith(blank_instance.__module__ + ".")
        return blank_instance, (kind.__name__ if is_ours else kind,), self.__getstate__()

    def __getstate__(self) -> dict[str, object]:
        from .pickling import packed

        return packed(self.__dict__)

    def __setstate__(self, state: dict[str, object]) -> None:
        from .pickling import unpacked

        self.__dict__.update(unpacked(state, self))


class Regressor(Picklable):
    def __sklearn_tags__(self) -> object:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")
