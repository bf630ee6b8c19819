"""The models of the package's table of methods. Saving, `compare` and the commands ask here."""

from ... import _METHODS, __getattr__ as public_value
from ...errors import choice
from ...runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from .model import Model

METHODS = [row.split() for row in _METHODS.split("\n")]  # name, module, model, any tuned model
METHOD_NAMES = tuple([row[0] for row in METHODS])


def model_named(name: object) -> "type[Model] | None":
    """The class with this name, if it is one of purereg's models."""
    if any(name in row[2:] for row in METHODS):
        return public_value(name)  # type: ignore[arg-type, return-value]
    return None


def model_for(method: str, is_tuned: bool) -> "Model":
    """A new model of this method. If it `is_tuned`, it chooses any penalty by itself."""
    row = METHODS[METHOD_NAMES.index(choice(method, "the method", METHOD_NAMES))]
    return public_value(row[-1] if is_tuned else row[2])()  # type: ignore[no-any-return, operator]
