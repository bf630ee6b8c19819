"""A fitted linear model as a standalone function, in Python or C."""

from ...errors import DataError, choice
from ...models.estimators.model import Model
from ...models.fits.fit import LinearFit
from .. import checked_model
from .c import c_source
from .calculation import Calculation
from .names import check_name
from .precision import ShortFloats, check_precision
from .python import python_source

LANGUAGES = ("python", "c")
PRECISIONS = ("double", "single", "float")


def export(
    model: Model, to: str = "python", precision: str = "double", name: str = "predict"
) -> str:
    """Source code for `name(x)`, where x holds one row's features in the model's order.

    With precision="single", the C does all but its first and last steps in `float`. With "float",
    it has no `double` at all. If the target is a log, root or reciprocal of a column, a second
    function gives that column's own units.
    """
    choice(to, "to", LANGUAGES)
    choice(precision, "precision", PRECISIONS)
    check_name(name, to, "name is")
    if precision != "double" and to != "c":
        raise DataError(f"{precision} precision is for C. Export to c, or leave it at double.")
    fit = checked_model(model).fitted()
    if not isinstance(fit, LinearFit):
        raise DataError(
            "only linear and polynomial models can be exported; a local model needs its rows. "
            "Save it instead, or fit a polynomial."
        )
    calculation = Calculation(fit, name)
    if calculation.second:
        check_name(calculation.second.name, to, "with this name, the second function would be")
    check_precision(calculation, precision)
    short_floats = ShortFloats(calculation)
    if precision == "float" and not short_floats.are_enough:
        raise DataError(
            "the 24 bits of a float cannot hold this model's inputs. Use precision single, or fit "
            "on inputs that are of moderate size and near to zero for their spread."
        )
    if to == "python":
        return python_source(calculation, short_floats)
    return c_source(calculation, short_floats, precision)
