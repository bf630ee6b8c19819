"""The one table of methods. Saving, `compare` and the commands know the models only from it."""

from ... import __getattr__ as public_value
from ...errors import choice
from ...runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from .model import Model

# A method's name, which is also its fit's `name` and its value for --model. Then its model, and
# the one that chooses the penalty, if it has one. They are only named, so that none loads unused.
METHODS = (
    ("ols", "LinearRegression"),
    ("ridge", "Ridge", "RidgeCV"),
    ("lasso", "Lasso", "LassoCV"),
    ("stagewise", "ForwardStagewise"),
    ("local", "LocalRegression"),
)
METHOD_NAMES = tuple([row[0] for row in METHODS])


def model_named(name: object) -> "type[Model] | None":
    """The class with this name, if it is one of purereg's models."""
    if any(name in row[1:] for row in METHODS):
        return public_value(name)  # type: ignore[arg-type, return-value]
    return None


def model_for(method: str, is_tuned: bool) -> "Model":
    """A new model of this method. If it `is_tuned`, it chooses any penalty by itself."""
    row = METHODS[METHOD_NAMES.index(choice(method, "the method", METHOD_NAMES))]
    return public_value(row[-1] if is_tuned else row[1])()  # type: ignore[no-any-return, operator]
