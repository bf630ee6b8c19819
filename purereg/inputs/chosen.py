"""A penalty or bandwidth means something only together with the scale of the columns."""


class Chosen(float):
    """A setting that a model chose. Another model that is given it takes its `scale` too."""

    scale: "str | None" = None


def chosen(value: float, scale: "str | None") -> float:
    setting = Chosen(value)
    setting.scale = scale
    return setting
