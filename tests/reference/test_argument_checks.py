"""The checks in `errors`: what each lets through, and what it says of the rest."""

from array import array
from fractions import Fraction

import pytest

from purereg import DataError, errors


class Index:
    """A whole number that is no int, as NumPy's are."""

    def __index__(self):
        return 3

    def __ge__(self, other):
        return other <= 3

    def __le__(self, other):
        return other >= 3


def test_what_the_checks_let_through():
    assert errors.as_list(iter((1, 2)), "v") == errors.as_list(array("i", [1, 2]), "v") == [1, 2]
    assert [errors.as_rows(rows, "A") for rows in ([], [()], [[1], (2,)])] == [
        [],
        [()],
        [[1], (2,)],
    ]
    assert errors.finite(0.5, "y", "row 0") == errors.positive(Fraction(1, 2), "k") == 0.5
    assert errors.positive(0, "k", or_zero=True) == 0
    assert [errors.whole(n, "n", 1, 3) for n in (1, 3, Index())] == [1, 3, 3]
    assert errors.whole(10**30, "n", 1) == 10**30
    assert errors.choice(1, "flag", (False, True)) is True
    assert errors.choice("std", "scale", (None, "std")) == "std"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: errors.as_list("12", "v"), "v is '12'. Pass a list"),
        (lambda: errors.as_rows([1, [2]], "A"), "row 0 is 1. Reshape"),
        (
            lambda: errors.as_rows([[1], [1, 2], [3]], "A"),
            "row 1 of A has 2 values, and row 0 has 1",
        ),
        (lambda: errors.as_rows(["ab", "cd"], "A"), "row 0 is 'ab'. Reshape"),
        (lambda: errors.as_rows([[1], [2], 3], "A"), "row 2 of A is 3. Pass a list"),
        (lambda: errors.finite(None, "y", "row 3"), "y has None in row 3.*Drop or fill"),
        (lambda: errors.finite(1j, "y", "row 3"), "Complex data"),
        (lambda: errors.finite("1", "y", "row 3"), "Convert text"),
        (lambda: errors.finite([], "y", "row 3"), "Give one number"),
        (lambda: errors.positive(0, "k"), "k is 0.*above 0"),
        (lambda: errors.positive(-0.5, "k", or_zero=True), "0 or more"),
        (lambda: errors.positive("1", "k"), "k is '1'"),
        (lambda: errors.whole(0, "n", 1), "1 or more"),
        (lambda: errors.whole(4, "n", 1, 3), "from 1 to 3"),
        (lambda: errors.whole(True, "n", 1), "n is True"),
        (lambda: errors.whole(2.0, "n", 1), "n is 2.0"),
        (lambda: errors.choice("sd", "scale", (None, "std")), "Use one of None, 'std'"),
        (lambda: errors.choice([], "scale", (None, [])), "scale is"),
    ],
)
def test_what_the_checks_refuse(call, message):
    with pytest.raises(DataError, match=message):
        call()


def test_long_values_and_lists_are_cut():
    assert errors.brief(10**39) == str(10**39)
    assert errors.brief(10**40) == str(10**36) + "..."
    names = list("abcdefghijklm")
    assert errors.listing(names[:12]) == ", ".join(names[:12])
    assert errors.listing(names) == ", ".join(names[:12]) + " and 1 more"
