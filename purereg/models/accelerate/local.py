"""The choices for local fits."""

from ...runtime import TYPE_CHECKING
from . import available, repays_many

if TYPE_CHECKING:
    from ...fast.local_fits import LocalFits
    from ...methods.local_precision import WeightedFit

FEW_LOCAL_ROWS = 32  # on boards too, since every query would visit each row


def quick_local_fits(rows: int) -> "type[LocalFits] | None":
    """The class that makes local fits in floats, or on the near rows alone."""
    if rows > FEW_LOCAL_ROWS and available():
        from ...fast.local_fits import LocalFits

        return LocalFits
    return None


def quick_weighted_fit(unknowns: int, rows: int) -> "WeightedFit | None":
    """The reference's `weighted_fit`, for the local fits that `LocalFits` does not make."""
    if repays_many(unknowns, rows):
        from ...fast.local_solving import weighted_fit

        return weighted_fit
    return None
