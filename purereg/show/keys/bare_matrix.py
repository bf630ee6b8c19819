"""The keys for a determinant, an inverse and a system of equations. The matrix is square."""

from ...exact import Matrix, Vector
from ...matrix.algebra import diagonal, transpose
from ..document import Document
from .elimination import Elimination


def determinant_key(A: Matrix, brief: bool) -> Document:
    return _eliminated("The determinant of A", {"A": A}, brief).document


def inverse_key(A: Matrix, brief: bool) -> Document:
    elimination = _eliminated("The inverse of A", {"A": A, "I": diagonal([1] * len(A))}, brief)
    if not elimination.reduction.free:
        elimination.show_inverse()
    return elimination.document


def solution_key(A: Matrix, b: Vector, brief: bool) -> Document:
    elimination = _eliminated("Ax = b", {"A": A, "b": transpose([b])}, brief)
    document = elimination.document
    x = elimination.reduction.solution()
    if elimination.reduction.free:
        elimination.show_none_or_many("x")
    elif brief:
        document.say(f"x = {document.vector(x)}.")
    else:
        document.matrix("The solution of Ax = b is the last column of the tableau:", x)
    return document


def _eliminated(title: str, parts: dict[str, Matrix], brief: bool) -> Elimination:
    document = Document([row for part in parts.values() for row in part], brief)
    if brief:
        document.heading(title)
    names = [f"column {j + 1}" for j in range(len(parts["A"]))]
    elimination = Elimination(document, parts, names)
    elimination.show_steps()
    if not elimination.reduction.free:
        elimination.show_determinant()
    return elimination
