"""A penalty or bandwidth means something only together with the scale of the columns."""

from ...runtime import FLOATS_CAN_BE_SUBCLASSED

AUTO = "auto"  # as a model's scale: the one that its penalty or bandwidth was chosen for


class Chosen(float):
    """A setting that a model chose, for columns with this `scale`."""

    scale: "str | None" = None


def chosen(value: float, scale: "str | None") -> float:
    if not FLOATS_CAN_BE_SUBCLASSED:
        return value
    setting = Chosen(value)
    setting.scale = scale
    return setting


def scale_for(setting: object, scale: "str | None") -> "str | None":
    """The scale that a model with this penalty or bandwidth uses. One that is given wins."""
    if isinstance(scale, str) and scale == AUTO:
        return setting.scale if isinstance(setting, Chosen) else None
    return scale
