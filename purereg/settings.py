"""Checks on the settings of models and splitters. Each returns the value in its plain form."""

from purereg.errors import DataError
from purereg.exact import NOT_A_NUMBER, Ratio
from purereg.inputs import brief, is_sequence, listing
from purereg.runtime import Any


def positive(value: Any, name: str, or_zero: bool = False) -> Ratio:
    """The exact value of a setting that must be a positive number."""
    try:
        number = Ratio.of(value)
        if number > 0 or (or_zero and not number):
            return number
    except NOT_A_NUMBER:
        pass
    wanted = "0 or more" if or_zero else "above 0"
    raise DataError(f"{name} is {brief(value)}. Use a finite number, {wanted}.")


def whole(value: Any, name: str, least: int, most: "int | None" = None) -> int:
    """A setting that must be a whole number."""
    is_integer = type(value) is not bool and (type(value) is int or hasattr(value, "__index__"))
    if is_integer and not is_sequence(value) and least <= value and (most is None or value <= most):
        return int(value)
    wanted = f"{least} or more" if most is None else f"from {least} to {most}"
    raise DataError(f"{name} is {brief(value)}. Use a whole number, {wanted}.")


def choice(value: Any, name: str, options: tuple[Any, ...]) -> Any:
    """A setting that must be one of a few values."""
    if (isinstance(value, str) or not is_sequence(value)) and value in options:
        return options[options.index(value)]
    raise DataError(f"{name} is {brief(value)}. Use one of {listing([repr(o) for o in options])}.")
