"""A penalty or bandwidth means something only together with the scale of the columns."""

from ..runtime import MICROPYTHON


class Chosen(float):
    """A setting that a model chose. Another model that is given it takes its `scale` too."""

    scale: "str | None" = None


def chosen(value: float, scale: "str | None") -> float:
    if MICROPYTHON:  # there a subclass of float cannot be formatted, or multiply an int
        return value
    setting = Chosen(value)
    setting.scale = scale
    return setting
