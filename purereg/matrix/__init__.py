"""Linear algebra on lists of lists, exact on the numbers given and rounded once.

A matrix is a list of rows:

>>> A = [[2, 1], [1, 3]]
>>> transpose([[1, 2, 3]])
[[1], [2], [3]]
>>> multiply(A, identity(2)) == A
True
>>> determinant(A)
5
>>> inverse(A)
[[0.6, -0.2], [-0.2, 0.4]]
>>> solve(A, [3, 5])
[0.8, 1.4]

Read `algebra` first: it has the transpose, the products, and Gauss-Jordan elimination. `inversion`
gets solutions and the inverse from that. `checked` has the six functions above, which check their
arguments, call those two, and round the result.
"""

from ..runtime import SMALL_HEAP, TYPE_CHECKING

__all__ = ["determinant", "identity", "inverse", "multiply", "solve", "transpose"]

if TYPE_CHECKING or not SMALL_HEAP:
    from .checked import determinant, identity, inverse, multiply, solve, transpose
else:  # The methods need only `algebra`, so a board loads the six when one is first used.

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        return getattr(__import__(__name__ + ".checked", None, None, [name]), name)
