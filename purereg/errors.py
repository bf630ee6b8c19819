"""The errors that purereg raises. Each message names a cause and a remedy."""

from purereg.runtime import MICROPYTHON, TYPE_CHECKING, Integers


class PureregError(ValueError):
    """The base of every error that purereg raises."""


class DataError(PureregError):
    """A value, an argument or a file cannot be used."""


class SingularMatrixError(PureregError):
    """The data does not determine the answer.

    `combination` weighs the leading columns so that they cancel. Its last entry belongs to the
    first column that depends on the ones before it.
    """

    combination: Integers = []  # noqa: RUF012


if TYPE_CHECKING or not MICROPYTHON:

    class NotFittedError(PureregError, AttributeError):
        """The model has no result yet. As an AttributeError, it makes `hasattr` say so."""

else:

    class NotFittedError(PureregError):
        """MicroPython allows only one built-in base."""


def singular(combination: Integers) -> SingularMatrixError:
    """The error for a matrix whose leading columns cancel under these weights."""
    error = SingularMatrixError(
        f"the matrix is singular: column {len(combination) - 1} is zero or a combination of the "
        "columns before it, so the determinant is 0. Remove or change that column."
    )
    error.combination = combination
    return error
