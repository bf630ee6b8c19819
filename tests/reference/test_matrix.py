import random
from fractions import Fraction

import mpmath
import pytest
from references import both_forms

pytestmark = both_forms


@pytest.mark.parametrize("seed", range(10))
def test_results_are_mpmaths_rounded_once(reference, seed):
    rng = random.Random(seed)
    size = rng.randint(1, 7)
    A, B = (
        [[rng.gauss(0, 1) * 10.0 ** rng.randint(-9, 9) for _ in range(size)] for _ in range(size)]
        for _ in "AB"
    )
    A[0][0] *= size == 1  # forces a row swap
    with mpmath.workdps(400):
        a, b = mpmath.matrix(A), mpmath.matrix(B)
        for ours, theirs in [
            (reference.multiply(A, B), a * b),
            (reference.inverse(A), a**-1),
            (reference.solve(A, B), a**-1 * b),
            (reference.transpose(A), a.T),
        ]:
            assert ours == [[float(mpmath.chop(v, 1e-300)) for v in row] for row in theirs.tolist()]
        assert reference.determinant(A) == float(mpmath.det(a))


def test_fractions_stay_fractions(reference):
    hilbert = [[Fraction(1, i + j + 1) for j in range(5)] for i in range(5)]
    inverse = reference.inverse(hilbert)
    assert reference.determinant(hilbert) == Fraction(1, 266716800000)
    assert inverse[0] == [25, -300, 1050, -1400, 630]
    assert type(inverse[0][0]) is Fraction
    assert reference.multiply(hilbert, inverse) == reference.identity(5)


def test_vectors_and_untouched_arguments(reference):
    A = [[0, 2], [4, 0]]
    assert (reference.solve(A, [1, 1]), reference.multiply(A, [1, 2])) == ([0.25, 0.5], [4, 4])
    assert (reference.determinant(A), A) == (-8, [[0, 2], [4, 0]])


def test_a_tiny_determinant_is_not_a_zero_one(reference):
    assert reference.inverse([[2.0**-600, 0], [0, 2.0**-600]]) == [[2.0**600, 0], [0, 2.0**600]]


def test_a_singular_matrix(reference):
    A = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    assert reference.determinant(A) == 0
    with pytest.raises(reference.SingularMatrixError, match="column 2"):
        reference.inverse(A)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda reference: reference.multiply([[1, 2]], [[1, 2]]), "2 columns, but B has 1 rows"),
        (lambda reference: reference.inverse([[1, 2]]), "square"),
        (lambda reference: reference.solve([[1]], [1, 2]), "1 rows, but B has 2"),
        (lambda reference: reference.transpose([[1, 2], [3]]), "row 1"),
        (lambda reference: reference.determinant([[1, "a"], [1, 2]]), "row 0, column 1"),
        (lambda reference: reference.determinant([]), "empty"),
        (lambda reference: reference.inverse([[5e-324]]), "too large"),
        (lambda reference: reference.identity(0), "size"),
    ],
)
def test_errors(reference, call, message):
    with pytest.raises(reference.DataError, match=message):
        call(reference)


def test_exact_results_are_not_rounded(reference):
    (third,) = reference.solve([[3]], [1], exact=True)
    assert Fraction(third.numerator, third.denominator) == Fraction(1, 3)
    assert reference.multiply([[3]], [third]) == [1]


def test_the_error_gives_the_combination_that_cancels(reference):
    A = [[1, 2, 4, 1], [3, 1, 7, 0], [0, 5, 5, 2], [2, 2, 6, 9]]  # column 2 is 2a + b
    with pytest.raises(reference.SingularMatrixError) as caught:
        reference.solve(A, [1, 1, 1, 1])
    a, b, c = caught.value.combination
    assert a == 2 * b == -2 * c != 0


def test_each_kind_of_number_gives_its_kind_of_result(reference):
    third = Fraction(1, 3)
    for entries, kind in [([1, 2], int), ([True, third], Fraction), ([0.5, third], float)]:
        A = [[entries[0], 0], [0, entries[1]]]
        assert type(reference.determinant(A)) is kind
        assert type(reference.multiply(A, [1, 1])[0]) is kind
    assert reference.multiply([[0.5]], [[third]], exact=True) == [[Fraction(1, 6)]]
    assert reference.inverse([[3]], exact=True) == [[third]]
    assert reference.determinant([[0.5, 1], [1, 2]]) == 0
    assert (reference.identity(1), reference.transpose([])) == ([[1]], [])
