"""Where the table lies in a file: its separator, its header and its first row of data."""

from __future__ import annotations

from itertools import chain, filterfalse, takewhile

from ..errors import DataError, brief
from .cells import is_missing, is_number, plain
from .dates import is_date
from .source import Comment, split

MAX_COLUMNS = 10_000
SAMPLE_ROWS = 20
# In order of preference: a comma beside one of the others is likely to be a decimal mark.
SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}
UNITS = set("- mm cm m km in ft mg g kg lb ml l ms s min h v mv ma hz pa kpa k °c °f".split())  # noqa: SIM905
YEARS = set(range(1800, 2101))


class Layout:
    """The table starts on line `first`, and its data on line `start` or below.

    `names` has "" for a column without a name. `codes` are the user's missing-value codes.
    """

    def __init__(
        self, head: list[str], separator: str | None, decimal: str | None, codes: list[str]
    ) -> None:
        self.notes: list[str] = []
        self.head = head
        self.codes = codes
        if head and head[0].lower().startswith("sep=") and len(head[0].rstrip("\n")) == 5:
            separator = separator or head[0][4]
            head[0] = "# \n"
        if separator not in (None, "\\t", *SEPARATORS, *SEPARATORS.values()):
            raise DataError(f"--separator is {brief(separator)}. Use , ; | tab or space.")
        # Where all the rows start with #, it belongs to their labels.
        self.hash_labels = sum(line[0] not in "#\n" for line in head) < 2
        self.hash_labels &= sum(line[0] == "#" and line[1:2] != " " for line in head) > 1
        separator = "tab" if separator == "\\t" else separator or self._find_separator(decimal)
        self.separator = SEPARATORS.get(separator, separator)
        self.rows = records(head, self.separator, self.hash_labels)
        if not self.rows:
            raise DataError("the file is empty. Give it a row for each observation.")
        self.length = commonest(list(self.rows.values()))
        check_width(self.length)
        sample = [row for row in self.rows.values() if len(row) == self.length][-SAMPLE_ROWS:]
        self.used = max(map(filled, sample))
        self.numeric = [j for j in range(self.used) if self._mostly_numbers([r[j] for r in sample])]

    def _find_separator(self, decimal: str | None) -> str:
        """The separator that puts the most characters into numbers, in rows of equal length."""
        text = "".join(self.head)
        best = "\t"
        best_digits = -1
        best_rows = 0
        for separator in SEPARATORS.values():
            present = separator in text or (separator == " " and "\t" in text)
            if not present or (separator == decimal and '"' not in text):
                continue
            rows = list(records(self.head, separator, self.hash_labels).values())
            length = commonest(rows)
            rows = [row[:SAMPLE_ROWS] for row in rows if len(row) == length]
            digits = sum(len(c) for row in rows[-SAMPLE_ROWS:] for c in row if is_number(c))
            # Spaces also stand between words, so they must give rows at least as regular.
            fits = separator != " " or (digits and len(rows) >= best_rows)
            if length > 1 and fits and digits > best_digits:
                best = separator
                best_digits = digits
                best_rows = len(rows)
        return best

    def _present(self, cells: list[str]) -> list[str]:
        return [cell for cell in cells if not (is_missing(cell) or cell in self.codes)]

    def _mostly_numbers(self, cells: list[str]) -> bool:
        """A third is enough, since a short sample includes the header."""
        present = self._present(cells)
        return 3 * sum(map(is_number, present)) >= len(present) > 0

    def _balance(self, row: list[str]) -> tuple[int, int]:
        """How many words and how many numbers the row has in the columns of numbers."""
        cells = self._present([row[j] for j in self.numeric if j < len(row)])
        numbers = sum(map(is_number, cells))
        return len(cells) - numbers, numbers

    def find_header(self, header: bool | None) -> None:
        """Set `first`, `start`, `has_header` and `names`."""
        lines = filterfalse(self._is_title, self.rows)
        first = next(lines, min(self.rows))
        # Above a line of names, text with a number in it or a blank line after it is a preamble.
        for line in chain([first], lines):
            if not self._balance(self.rows[line])[0]:
                break
            is_blank = not self.head[line - 2].strip(self.separator + " \n")
            is_set_off = is_blank or any(map(is_number, self.rows[first]))
            if is_set_off and self._is_text(line) and not self._is_units(self.rows[line]):
                first = line
        self.first = first
        row = self.rows[first]
        titles = [line for line in self.rows if line < first]
        if titles:
            self.notes.append(f"The text above line {first} is taken as a title and left out.")
        if header or (header is None and self._is_header(row)):
            names = row
            self.start = self._pass_units() or first + "".join(row).count("\n") + 1
        elif header is None and first - 1 in titles:
            raise DataError(
                f"line {first - 1} has {filled(self.rows[first - 1])} names for {self.length} "
                "cells. Correct it, pass --separator or --decimal, or --header no for a title."
            )
        else:
            names = self._commented_header() if header is None else []
            self.start = max(titles, default=int(self.head[0] == "# \n")) + 1
        self.has_header, self.names = bool(names), self._complete(names)

    def _is_title(self, line: int) -> bool:
        """Text that is too short, too long or too repetitive to name the columns."""
        row = self.rows[line]
        below = self.rows.get(line + 1, [])
        cells = [cell for cell in row if cell]
        has_numbers = len(row) == self.length and any(map(is_number, cells[2:]))
        spans_data = filled(row) == self.used and not self._balance(below)[0]  # such as ",y"
        if has_numbers or spans_data or all(map(is_number, cells[:2])):
            return False
        is_sparse = 2 * len(set(cells)) <= self.used
        return is_sparse or not self.used - 1 <= filled(row) <= self.length

    def _is_text(self, line: int) -> bool:
        """One odd cell beside a date or a known level is more likely a typo in a row of data."""
        words, numbers = self._balance(self.rows[line])
        return not numbers and words > self._is_like_data(line)

    def _is_like_data(self, line: int) -> bool:
        """Whether the line has, outside the columns of numbers, a date or a text that recurs."""
        below = [row for number, row in self.rows.items() if number > line]
        texts = [(j, c) for j, c in enumerate(self.rows[line]) if c and j not in self.numeric]
        return any(is_date(c) or [c] in (row[j : j + 1] for row in below) for j, c in texts)

    def _is_units(self, row: list[str]) -> bool:
        cells = [cell.lower() for cell in self._present(row)]
        units = [c for c in cells if c in UNITS or c[0] in "([%°" or ("/" in c and c[0] != "#")]
        words, numbers = self._balance(row)
        return bool(units) and not numbers and (words > 1 or units == cells)

    def _pass_units(self) -> int | None:
        """The line after a row of units, if there is one. Other text there is refused."""
        below = [line for line in self.rows if line > self.first]
        texts = ",".join(map(str, takewhile(self._is_text, below)))
        if below and "," not in texts and self._is_units(self.rows[below[0]]):
            self.notes.append(f"Line {below[0]} is taken as a row of units and left out.")
            return below[0] + 1
        if texts:
            raise DataError(
                f"several lines may be the header. If it is line {self.first}, pass --skip {texts} "
                "to leave the others out. If not, --skip all of those lines but the header."
            )
        return None

    def _is_header(self, row: list[str]) -> bool:
        below = [r for line, r in self.rows.items() if line > self.first and len(r) >= self.used]
        words, numbers = self._balance(row)
        is_short = len(row) == self.used - 1 and not any(map(is_number, row))  # as R writes it
        is_numbered = row[: filled(row)] == ["", *map(str, range(filled(row) - 1))]  # and pandas
        like_data = self._is_like_data(self.first)
        if not self.numeric or is_short or is_numbered or words > max(numbers, like_data):
            return True
        if words or (not like_data and self._may_be_names(row, below)):
            raise DataError(
                f"line {self.first}, {brief(self.separator.join(row))}, may be a header or data. "
                "Pass --header yes if it names the columns, or --header no if it does not."
            )
        return False

    def _may_be_names(self, row: list[str], below: list[list[str]]) -> bool:
        """Whether the numbers are years, or rise as wavelengths and column numbers do."""
        values = self._numbers(row)
        others = [value for other in below[:SAMPLE_ROWS] for value in self._numbers(other)]
        if values and YEARS.issuperset(values) and not YEARS.issuperset(others):
            return True
        rising = len(values) > 1 and values == sorted(set(values))
        only_whole = all(map(float.is_integer, values)) and not any(map(float.is_integer, others))
        is_apart = rising and len(below) > 2 and (only_whole or values[0] > 2 * max([1, *others]))
        has_label = len(self._present(row)) > len(values)
        return rising and (has_label or is_apart or values == list(range(len(values))))

    def _numbers(self, row: list[str]) -> list[float]:
        texts = (plain(row[j], ".") or plain(row[j], ",") for j in self.numeric if j < len(row))
        return [float(text) for text in texts if text]

    def _commented_header(self) -> list[str]:
        """Names in a comment right above the data, which is how NumPy writes them."""
        above = self.head[self.first - 2].lstrip() if self.first > 1 else ""
        row = records([above[1:]], self.separator).get(1, []) if above.startswith("#") else []
        if filled(row) != self.used or any(is_number(c) or c.endswith(":") for c in row):
            return []
        self.notes.append(f"The comment on line {self.first - 1} is taken as the header.")
        return row

    def _complete(self, names: list[str]) -> list[str]:
        """One name for each column, without the empty columns at the end."""
        below = [row for line, row in self.rows.items() if line >= self.start]
        is_quoted = "".join(self.head[self.start - 1 : self.start]).startswith('"')
        width = max((filled(row) for row in below if len(row) == self.length), default=0)
        # R gives its row labels no cell in the header. Beside commas only its quotes tell them
        # from rows that a decimal comma has made too long.
        is_short = len(names) == width - 1 > 0 and (is_quoted or self.separator != ",")
        labels = [row[0] for row in below]
        counts = labels == [str(i + 1) for i in range(len(labels))]
        words = all(not is_number(cell) or (is_quoted and cell.isdigit()) for cell in labels)
        if is_short and (counts or words) and len(set(labels)) == len(labels):
            return ["", *names]
        if names and len(names) < width:
            return names  # the first row that is longer is then refused
        return [" ".join(n.split()) for n in names[: max(width, filled(names))]] or [""] * width


def records(lines: list[str], separator: str, hash_labels: bool = False) -> dict[int, list[str]]:
    """The rows that hold anything, by line number. The lines may end inside a quoted cell."""
    try:
        numbers, rows = next(split(lines, separator, len(lines), strict=False), ((), []))
    except DataError:  # a huge cell: a long line under the wrong separator, or refused later
        return {1: ["?"]}
    stripped = {
        line: [cell.strip() for cell in row[: MAX_COLUMNS + 1]]
        for line, row in zip(numbers, rows)
        if not isinstance(row, Comment) or (hash_labels and not row.is_spaced())
    }
    return {line: row for line, row in stripped.items() if any(row)}


def commonest(rows: list[list[str]]) -> int:
    """The commonest length. On a tie the latest, since titles come first."""
    latest_first = [len(row) for row in reversed(rows)]
    return max(dict.fromkeys(latest_first), key=latest_first.count, default=0)


def filled(row: list[str]) -> int:
    """The length without the empty cells at the end."""
    return next((length for length in range(len(row), 0, -1) if row[length - 1].strip()), 0)


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise DataError(f"the table is over the limit of {MAX_COLUMNS:,} columns. Use fewer.")
