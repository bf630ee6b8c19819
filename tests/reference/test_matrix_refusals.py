"""What the matrix functions refuse, where an answer would be wrong."""

import random
from fractions import Fraction

import pytest

from purereg import DataError, SingularMatrixError, matrix
from purereg.matrix.algebra import gauss_jordan
from purereg.methods.least_squares import least_squares


@pytest.mark.parametrize("seed", range(20))
def test_a_matrix_that_is_singular_on_paper_is_refused_unless_taken_at_its_word(seed):
    rng = random.Random(seed)
    size = rng.randint(2, 5)
    rows = [[Fraction(rng.randint(1, 999), 70) for _ in range(size)] for _ in range(size - 1)]
    rows.append([sum(column) / 3 for column in zip(*rows)])
    units = [10.0 ** rng.randint(-30, 30) for _ in rows]
    A = [[float(entry * Fraction(unit)) for entry in row] for row, unit in zip(rows, units)]
    for call in (lambda: matrix.inverse(A), lambda: matrix.solve(A, [1] * size)):
        with pytest.raises(SingularMatrixError):
            call()
    A[-1][0] *= 1 + 1e-9
    assert matrix.solve(A, [row[0] for row in A]) == [1] + [0] * (size - 1)


def test_only_rounded_entries_can_make_a_matrix_singular():
    assert matrix.inverse([[0.1, 0.3], [0.3, 0.9]], exact=True)[0][0] > 1e15
    assert matrix.inverse([[1, 0], [0, 1e-300]]) == [[1, 0], [0, 1 / 1e-300]]
    assert matrix.solve([[10**20, 10**20 + 1, 0], [1, 1, 0], [0, 0, 0.1]], [1, 0, 0]) == [-1, 1, 0]
    # Only the halves are in doubt: each moves the determinant by 0.5/gap, and ε is 2⁻⁵⁰.
    assert matrix.solve([[0.5, 1], [0.5 + 2.0**-49, 1]], [1, 1]) == [0, 1]
    with pytest.raises(SingularMatrixError, match="exact=True"):
        matrix.solve([[0.5, 1], [0.5 + 2.0**-50, 1]], [1, 1])


def test_an_exact_determinant_is_in_lowest_terms():
    value = matrix.determinant([[0.5, 0.25], [1, 2]], exact=True)
    assert (value.numerator, value.denominator) == (3, 4)


@pytest.mark.parametrize("entry", [2.414, Fraction(1, 3)])
def test_gauss_jordan_refuses_what_it_would_round_down(entry):
    with pytest.raises(DataError, match=r"matrix\.solve"):
        gauss_jordan([[1, 6, 9], [entry, 16, 24]])


@pytest.mark.parametrize(
    ("library", "maker"), [("polars", "DataFrame"), ("pandas", "DataFrame"), ("pyarrow", "table")]
)
def test_a_frame_is_not_read_as_its_transpose(library, maker):
    frame = getattr(pytest.importorskip(library), maker)({"a": [1, 3], "b": [2, 4]})
    for call in (matrix.solve, matrix.multiply, least_squares):
        for arguments in ((frame, [5, 11]), ([[1, 0], [0, 1]], frame)):
            with pytest.raises(DataError, match="data frame"):
                call(*arguments)


CALLS_ON_ROWS = [
    matrix.transpose,
    lambda A: matrix.multiply(A, [1, 0]),
    lambda A: least_squares(A, [1, 2, 4]),
    lambda A: least_squares(A, [1, 2, 4], fit_intercept=True),
]


@pytest.mark.parametrize("call", CALLS_ON_ROWS)
@pytest.mark.parametrize("row", [{0: 3, 1: 5}, {"a": 3, "b": 5}, {3, 5}, "35", b"35"])
def test_a_row_that_is_no_sequence_of_numbers_is_refused(call, row):
    with pytest.raises(DataError, match="Pass a list"):
        call([[1, 2], [2, 1], row])


@pytest.mark.parametrize("call", CALLS_ON_ROWS)
@pytest.mark.parametrize("labels", [["a", "b"], [1, 0]])
def test_a_row_is_read_in_its_order_and_not_by_its_labels(call, labels):
    rows = [[1, 2], [2, 1], [3, 5]]
    series = pytest.importorskip("pandas").Series
    assert call([series(row, labels) for row in rows]) == call(rows)
    assert call([dict(zip(labels, row)).values() for row in rows]) == call(rows)


def test_the_rounding_of_every_entry_adds_up():
    """Each of the four moves the determinant by about 1.5·ε/gap of itself, and ε is 2⁻⁵⁰."""
    assert matrix.solve([[1.5, 1.5], [1.5, 1.5 + 7 * 2.0**-50]], [3, 3]) == [2, 0]
    with pytest.raises(SingularMatrixError, match="exact=True"):
        matrix.solve([[1.5, 1.5], [1.5, 1.5 + 5 * 2.0**-50]], [3, 3])
