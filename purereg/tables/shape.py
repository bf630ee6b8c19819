"""What the rows of data look like, judged from the first lines of a file."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from ..errors import DataError, brief
from ..models.data.guesses import is_number, stuck_text
from .cells import is_missing
from .date_formats import patterns_for
from .source import split

MAX_COLUMNS = 10_000
SAMPLE_ROWS = 20
SAMPLE_COLUMNS = 20
# In order of preference: a comma beside one of the others is likely to be a decimal mark.
SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}


class Shape:
    """The first lines under one separator. `codes` are the user's missing-value codes.

    `rows` are by line number, and `sample` has the last few that look like data. These have
    `length` cells, of which the first `width` are in use. `numeric` are the places of numbers.
    """

    def __init__(self, head: list[str], separator: str, codes: list[str]) -> None:
        self.head = head
        self.separator = separator
        self._codes = codes
        self.rows = records(head, separator)
        self.length = _usual_length(list(self.rows.values()))
        self.sample = self._sample()
        self.width = max(map(filled, self.sample), default=0)
        columns = list(zip(*self.sample))
        self.numeric = [j for j in range(self.width) if self._has_numbers(columns[j])]
        self._unused = [j for j, cells in enumerate(columns) if not any(cells)]

    def _sample(self) -> list[list[str]]:
        """The last rows of the usual length that have numbers, back to a line of names."""
        sample: list[list[str]] = []
        for row in reversed(self.rows.values()):
            if any(map(is_reading, row)):
                if len(row) == self.length:
                    sample.append(row)
            elif len(sample) > 1 and len(self.present(row)) > 1:
                break
            if len(sample) == SAMPLE_ROWS:
                break
        return sample or [row for row in self.rows.values() if len(row) == self.length]

    def _has_numbers(self, cells: Iterable[str]) -> bool:
        present = self.present(cells)
        return 3 * sum(map(is_reading, present)) >= len(present) > 0

    def present(self, cells: Iterable[str]) -> list[str]:
        return [cell for cell in cells if not (is_missing(cell) or cell in self._codes)]

    def where_numeric(self, row: list[str]) -> list[str]:
        """The row's cells in the columns of numbers, without gaps."""
        return self.present([row[j] for j in self.numeric if j < len(row)])

    def count(self, row: list[str]) -> tuple[int, int]:
        """How many words and how many numbers the row has in the columns of numbers."""
        cells = self.where_numeric(row)
        numbers = sum(map(is_reading, cells))
        return len(cells) - numbers, numbers

    def matches(self, row: list[str]) -> bool:
        """Whether the row has numbers where the sample has them, and nothing where it has none."""
        words, numbers = self.count(row)
        if len(row) != self.length or any(row[j] for j in self._unused):
            return False
        return numbers > 0 and not words

    def digits(self) -> int:
        """How many characters of the sample are in numbers."""
        rows = self.sample
        if self.separator == " ":  # spaces also stand between the words of a preamble
            rows = list(filter(self.matches, rows))
        return sum(len(cell) for row in rows for cell in row[:SAMPLE_COLUMNS] if is_reading(cell))

    def ends_in_data(self) -> bool:
        """If not, the lines may all be a preamble. A few rows may have faults."""
        last_rows = list(self.rows.values())[-SAMPLE_ROWS:]
        return 4 * sum(map(self.matches, last_rows)) >= 3 * SAMPLE_ROWS

    def regular_rows(self) -> int:
        return sum(len(row) == self.length for row in self.rows.values())

    def has_names(self) -> bool:
        """Whether a line of words stands right above a row of data, with as many cells."""
        rows = list(self.rows.values())
        above = [row for row, below in zip(rows, rows[1:]) if self.matches(below)]
        return any(len(row) == self.length and not any(map(is_reading, row)) for row in above)


def find_shape(
    head: list[str], separator: str | None, decimal: str | None, codes: list[str]
) -> Shape:
    """The shape under the given separator, or else under the one that suits the lines best."""
    if separator == "\\t":
        separator = "tab"
    if separator is None:
        shape = _best_shape(head, decimal, codes)
    elif separator in SEPARATORS or separator in SEPARATORS.values():
        shape = Shape(head, SEPARATORS.get(separator, separator), codes)
    else:
        raise DataError(f"--separator is {brief(separator)}. Use , ; | tab or space.")
    if not shape.rows:
        raise DataError("the file is empty. Give it a row for each observation.")
    check_width(shape.length)
    return shape


def _best_shape(head: list[str], decimal: str | None, codes: list[str]) -> Shape:
    """The best separator puts the most characters into numbers, in rows of equal length."""
    text = "".join(head)
    best = None
    for separator in SEPARATORS.values():
        is_present = separator in text or (separator == " " and "\t" in text)
        if not is_present or (separator == decimal and '"' not in text):
            continue
        shape = Shape(head, separator, codes)
        if shape.length < 2 or (separator == " " and not shape.digits()):
            continue
        is_better = best is None or shape.digits() > best.digits()
        if is_better and not (best and separator == " " and _comes_before_spaces(best, shape)):
            best = shape
    return best or Shape(head, "\t", codes)


def _comes_before_spaces(marked: Shape, spaced: Shape) -> bool:
    """Spaces also stand inside names and dates, so more digits are not enough for them to win."""
    if spaced.regular_rows() < marked.regular_rows():
        return True
    has_dates = any(" " in cell and patterns_for(cell, []) for cell in marked.sample[0])
    return len(spaced.numeric) < spaced.width and (marked.has_names() or has_dates)


def _usual_length(rows: list[list[str]]) -> int:
    """The length in the run of equally long rows that is fullest of numbers, or latest on a tie."""
    runs = [list(run) for _, run in groupby(reversed(rows), key=len)]
    if len(runs) > 1:
        return len(max(runs, key=lambda run: sum(map(_likeness_to_data, run)))[0])
    return len(rows[0]) if rows else 0


def _likeness_to_data(row: list[str]) -> float:
    """Near 1 for a row of numbers, a quarter for a setting such as "Rate,100", and above 0."""
    cells = [cell for cell in row[:SAMPLE_COLUMNS] if cell]
    share = sum(map(is_reading, cells)) / max(len(cells), 1)
    return share * share + 0.01


def is_reading(cell: str) -> bool:
    """Whether the cell is a number, even one with a unit that will be refused."""
    return is_number(cell) or (cell[:1].isdigit() and bool(stuck_text(cell)))


def records(lines: list[str], separator: str) -> dict[int, list[str]]:
    """The rows that hold anything, by line number. The lines may end inside a quoted cell."""
    try:
        numbers, rows = next(split(lines, separator, len(lines), strict=False), ((), []))
    except DataError:  # a huge cell: a long line under the wrong separator, or refused later
        return {1: ["?"]}
    stripped = (list(map(str.strip, row[: MAX_COLUMNS + 1])) for row in rows)
    return {line: row for line, row in zip(numbers, stripped) if any(row)}


def filled(row: list[str]) -> int:
    """The length without the empty cells at the end."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise DataError(f"the table is over the limit of {MAX_COLUMNS:,} columns. Use fewer.")
