"""Linear algebra on lists of lists: transpose, identity, multiply, determinant, inverse and solve.

`algebra` has the arithmetic, with Gauss-Jordan elimination. `checked` has those six functions for
users, which check their arguments and round their results.
"""

from ..runtime import TYPE_CHECKING

__all__ = ["determinant", "identity", "inverse", "multiply", "solve", "transpose"]

if TYPE_CHECKING:
    from .checked import determinant, identity, inverse, multiply, solve, transpose
else:

    def __getattr__(name):
        """The methods need only `algebra`, so a board loads `checked` when it is first used."""
        if name not in __all__:
            raise AttributeError(f"module 'purereg.matrix' has no attribute {name!r}")
        return getattr(__import__(__name__ + ".checked", None, None, [name]), name)

    def __dir__():
        return __all__
