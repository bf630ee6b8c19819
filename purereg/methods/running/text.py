"""A running fit as one line of text, which reads the same on every interpreter.

After a heading come integers in hexadecimal: whether every row began with 1, the number of columns,
the count of rows, the sums' guard bits and denominator, each column's precision, the triangle row
by row, and a checksum. Version 1 lacks the first, so there it is not known.
"""

from ...errors import DataError
from ...runtime import TYPE_CHECKING, Integers
from .sums import RunningSums

if TYPE_CHECKING:
    from typing import Optional

    State = tuple[RunningSums, int, Integers, Optional[bool]]

SAVED_HEADING = "purereg-running-fit-"  # and then the version of the format
INTERCEPTS = (False, True, None)  # saved as 0, 1 and 2


def saved_text(state: "State") -> str:
    sums, count, precisions, intercept = state
    numbers = [INTERCEPTS.index(intercept), len(precisions), count]
    numbers += [sums.guard_bits, sums.denominator] + precisions
    for row in sums.triangle:
        numbers += row
    numbers.append(checksum_of(numbers, 2))
    return " ".join([SAVED_HEADING + "2"] + list(map(hex, numbers)))


def saved_state(text: object) -> "State":
    """The state that `saved_text` wrote, in this version or the first."""
    if isinstance(text, (bytes, bytearray)):  # as a board's flash gives it
        text = "".join(map(chr, text))
    words = text.split() if isinstance(text, str) else []
    if not words or words[0] not in (SAVED_HEADING + "1", SAVED_HEADING + "2"):
        raise DataError("this is no saved RunningFit. Pass the text of dumps, or update purereg.")
    try:
        numbers = [int(word, 16) for word in words[1:]]
    except ValueError:
        numbers = []
    version = int(words[0][-1])
    if len(numbers) < 6 or numbers[-1] != checksum_of(numbers[:-1], version):
        raise DataError("the saved RunningFit is damaged or cut short. Load another copy.")
    intercept = INTERCEPTS[numbers.pop(0)] if version == 2 else None
    size, count, guard_bits, denominator, *rest = numbers[:-1]
    triangle: list[Integers] = []
    precisions = rest[:size]
    start = len(precisions)
    while start < len(rest):
        end = start + len(triangle) + 1  # each row is one longer than the last
        triangle.append(rest[start:end])
        start = end
    return RunningSums(triangle, denominator, guard_bits), count, precisions, intercept


def checksum_of(numbers: Integers, version: int) -> int:
    """The version and the numbers, as the digits of base 1,000,003, modulo the prime 2⁶¹ − 1."""
    total = version
    for number in numbers:
        total = (total * 1_000_003 + number) % ((1 << 61) - 1)
    return total
