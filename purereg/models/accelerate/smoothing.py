"""The choices for local fits."""

from ...runtime import TYPE_CHECKING
from . import available

if TYPE_CHECKING:
    from ...fast.local_fits import LocalFits

FEW_LOCAL_ROWS = 32  # on boards too, since every query would visit each row


def quick_local_fits(rows: int) -> "type[LocalFits] | None":
    """The class that makes local fits in floats, or on the near rows alone."""
    if rows > FEW_LOCAL_ROWS and available():
        from ...fast.local_fits import LocalFits

        return LocalFits
    return None
