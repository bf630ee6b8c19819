"""What one cell says: a number, or nothing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, repeat
from math import hypot, isfinite
from operator import not_
from unicodedata import normalize

from ..models.data.guesses import MARKS, MISSING_TEXT, OTHER_MARK, plain
from ..runtime import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction
    from typing import Union

    from ..exact import Ratio

    Value = Union[float, Fraction, Ratio]  # a number as read

MISSING_NUMBER = {cell.lower() for cell in MISSING_TEXT} | {"none", "n.a"}
EXACT_INTEGERS = 2.0**53  # floats hold every integer below this


def is_blank(text: str) -> bool:
    """Whether it is a gap or only marks. Unlike "none", these are no level among numbers."""
    return text in MISSING_TEXT or not text.strip(MARKS)


def is_missing(cell: str) -> bool:
    """Whether the cell stands for no number: a word such as NA, or only marks such as ***."""
    return cell.strip().strip(MARKS).lower() in MISSING_NUMBER


def number(cell: str, mark: str, exact: bool = False) -> Value | None:
    """A float, an int that no float can hold, or if `exact` a Fraction. None if it is missing.

    A ValueError says what is wrong with the cell.
    """
    text = plain(cell, mark)
    if text is None:
        if is_missing(cell):
            return None
        raise ValueError("is not a number")
    value = float(text)
    if not isfinite(value) or (not value and text.lower().partition("e")[0].strip("+-0.")):
        raise ValueError("is outside the range of floats")
    if exact:
        from decimal import Decimal
        from fractions import Fraction

        return Fraction(Decimal(text) if value else 0)
    if abs(value) >= EXACT_INTEGERS:
        whole, _, fraction = text.lstrip("+-0").partition(".")
        if whole.isdigit() and not fraction.strip("0"):
            return int(whole) if value > 0 else -int(whole)
    return value


def clean_numbers(cells: Sequence[str], mark: str) -> list[Value] | None:
    """What `number` gives for each cell, at the speed of `float`. None if any cell needs care."""
    text = "".join(cells)
    if "_" in text or OTHER_MARK[mark] in text:
        return None
    try:
        pointed = cells if mark == "." else map(str.replace, cells, repeat(","), repeat("."))
        values: list[Value] = list(map(float, pointed))
        if not all(values):
            for zero in set(compress(cells, map(not_, values))):
                number(zero, mark)  # raises if it is zero only by underflow
    except ValueError:
        return None
    length = hypot(*values)  # the quickest way to notice NaN, infinity or a huge value
    if length < EXACT_INTEGERS:
        return values
    is_small = max(max(values), -min(values)) < EXACT_INTEGERS
    return values if isfinite(length) and is_small else None


def loose(name: str) -> str:
    """A name without what people vary when they type it."""
    name = normalize("NFKC", name)
    return "".join(name.casefold().replace("_", " ").split())
