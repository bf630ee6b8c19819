"""A running fit as one line of text, which reads the same on every interpreter.

After a heading come integers in hexadecimal: the number of columns, the count of rows, the sums'
guard bits and denominator, each column's precision, the triangle row by row, and a checksum.
"""

from ...errors import DataError
from ...runtime import Integers
from .sums import RunningSums

SAVED_HEADING = "purereg-running-fit-1"  # the number is the version of the format


def saved_text(sums: RunningSums, count: int, precisions: Integers) -> str:
    numbers = [len(precisions), count, sums.guard_bits, sums.denominator] + precisions
    for row in sums.triangle:
        numbers += row
    numbers.append(checksum_of(numbers))
    return " ".join([SAVED_HEADING] + list(map(hex, numbers)))


def saved_state(text: object) -> tuple[RunningSums, int, Integers]:
    """The sums, the count and the precisions that `saved_text` wrote."""
    if isinstance(text, (bytes, bytearray)):  # as a board's flash gives it
        text = "".join(map(chr, text))
    words = text.split() if isinstance(text, str) else []
    if not words or words[0] != SAVED_HEADING:
        raise DataError("this is no saved RunningFit. Pass the text of dumps, or update purereg.")
    try:
        numbers = [int(word, 16) for word in words[1:]]
    except ValueError:
        numbers = []
    if len(numbers) < 5 or numbers[-1] != checksum_of(numbers[:-1]):
        raise DataError("the saved RunningFit is damaged or cut short. Load another copy.")
    size, count, guard_bits, denominator, *rest = numbers[:-1]
    triangle: list[Integers] = []
    precisions = rest[:size]
    start = len(precisions)
    while start < len(rest):
        end = start + len(triangle) + 1  # each row is one longer than the last
        triangle.append(rest[start:end])
        start = end
    return RunningSums(triangle, denominator, guard_bits), count, precisions


def checksum_of(numbers: Integers) -> int:
    """A 1 and then the numbers, as the digits of base 1,000,003, modulo the prime 2⁶¹ − 1."""
    total = 1
    for number in numbers:
        total = (total * 1_000_003 + number) % ((1 << 61) - 1)
    return total
