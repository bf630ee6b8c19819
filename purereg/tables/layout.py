"""Where the table lies in a file: its separator, its header and its first row of data."""

from __future__ import annotations

from purereg.errors import DataError
from purereg.inputs import brief
from purereg.runtime import TYPE_CHECKING
from purereg.tables.cells import is_missing, is_number, plain
from purereg.tables.source import split

if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_COLUMNS = 10_000
SAMPLE_ROWS = 20
# In order of preference: a comma beside one of the others is likely to be a decimal mark.
SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}
SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
UNITS = set("- mm cm m km in ft mg g kg lb ml l ms s min h v mv ma hz pa kpa k °c °f".split())  # noqa: SIM905
SAY_HEADER = "Pass --header yes if it names the columns, or --header no if it does not."


class Layout:
    """`names` has "" for a column without a name. The data follows the first `skip` lines."""

    def __init__(
        self, head: list[str], separator: str | None, decimal: str | None, header: bool | None
    ) -> None:
        self.notes: list[str] = []
        # Where all the rows start with #, it belongs to their labels.
        self.comment = "#" if sum(line[0] not in "#\n" for line in head) > 1 else "# "
        lines = ["\n" if self.is_comment(line) else line for line in head]
        if lines and lines[0].lower().startswith("sep=") and len(lines[0].rstrip("\n")) == 5:
            separator, lines[0] = separator or lines[0][4], "\n"
        if separator not in (None, "\\t", *SEPARATORS, *SEPARATORS.values()):
            raise DataError(f"--separator is {brief(separator)}. Use , ; | tab or space.")
        separator = "tab" if separator == "\\t" else separator or find_separator(lines, decimal)
        self.separator = SEPARATORS.get(separator, separator)
        self.rows = records(lines, self.separator)
        if not self.rows:
            raise DataError("the file is empty. Give it a row for each observation.")
        self.length = commonest(map(len, self.rows.values()))
        check_width(self.length)
        sample = [row for row in self.rows.values() if len(row) == self.length][-SAMPLE_ROWS:]
        self.used = max(map(filled, sample))
        self.numeric = [j for j in range(self.used) if mostly_numbers([row[j] for row in sample])]
        self.skip, names = self._find_header(header)
        if names is None and header is not False:
            names = self._commented_header(head)
        self.has_header = names is not None
        below = [row for line, row in self.rows.items() if line > self.skip]
        is_quoted = "".join(head[self.skip : self.skip + 1]).startswith('"')
        self.names = self._complete(names or [], below, is_quoted)

    def is_comment(self, text: str) -> bool:
        text = text.lstrip()
        return text.startswith((self.comment, "```")) and not text.startswith(SPREADSHEET_ERRORS)

    def _find_header(self, header: bool | None) -> tuple[int, list[str] | None]:
        """The number of lines above the data, and the names among them."""
        lines = [line for line, row in self.rows.items() if not self._is_title(row)] or [*self.rows]
        first = lines[0]
        if header is not False and self.numeric:
            first = self._best_header(lines) or first
        row = self.rows[first]
        titles = [line for line in self.rows if line < first]
        if header is None:
            header = self._is_header(first, lines)
            if not header and first - 1 in titles:
                self._check_title(first - 1)
        if titles:
            self.notes.append(f"The text above line {first} is taken as a title and left out.")
        if not header:
            return first - 1, None
        last = first + "".join(row).count("\n")
        if self._is_units(self.rows.get(last + 1, [])) and self.used > 1:
            last += 1
            self.notes.append(f"Line {last} is taken as a row of units and left out.")
        return last, row

    def _is_title(self, row: list[str]) -> bool:
        """Text that is too short or too long to be a row of the table."""
        cells = [cell for cell in row if cell]
        if is_number(cells[0]) and all(map(is_number, cells[1:2])):
            return False
        if len(cells) == 1:
            return self.used > 1 and not (self.used == 2 and filled(row) == 2)
        if len(row) == self.length and any(is_number(cell) for cell in cells[2:]):
            return False
        overlong = self.separator == " " and len(row) > self.length
        return overlong or 2 * len(cells) <= self.used or len(row) < self.used - 1

    def _balance(self, row: list[str]) -> tuple[int, int]:
        """How many words and how many numbers the row has in the columns of numbers."""
        cells = [row[j] for j in self.numeric if j < len(row) and not is_missing(row[j])]
        numbers = sum(is_number(cell) or cell.lstrip("+-.")[:1].isdigit() for cell in cells)
        return len(cells) - numbers, numbers

    def _best_header(self, lines: list[int]) -> int | None:
        """The last line of names above the data. Lines like "Rate,100" may come before it."""
        best = None
        for line in lines:
            row = self.rows[line]
            words, numbers = self._balance(row)
            if len(row) < self.used and (best or numbers) and not is_number(row[0]):
                continue
            if not words or (best and not self._may_yield(best, line)):
                break
            if words > numbers:
                best = line
        return best

    def _may_yield(self, upper: int, lower: int) -> bool:
        """Whether the upper line may be a title or group names, and the lower one the header."""
        above, row = self.rows[upper], self.rows[lower]
        if len(self.numeric) < 2 or self._is_units(row) or len(set(row)) < self.used:
            return False
        groups = len(set(filter(None, above))) < self.used - (not above[0])
        # In a table of two columns, titles and "Rate,100" settings are as wide as the header.
        is_pair = self.used == 2 and (" " in "".join(above) or any(map(is_number, row)))
        return groups or is_pair or self.separator == " " or lower - 1 not in self.rows

    def _is_units(self, row: list[str]) -> bool:
        if not row or not self.numeric or self._balance(row)[1]:
            return False
        if any(row[j] for j in range(len(row)) if j not in self.numeric) and len(self.numeric) < 2:
            return False  # one odd cell in a row of data
        cells = [row[j].lower() for j in self.numeric if j < len(row)]
        ratios = any("/" in cell and not is_missing(cell) and cell[0] != "#" for cell in cells)
        return ratios or any(c in UNITS or c.startswith(("(", "[", "%", "°")) for c in cells)

    def _is_header(self, first: int, lines: list[int]) -> bool:
        row = self.rows[first]
        below = [self.rows[line] for line in lines if line > first][:SAMPLE_ROWS]
        below = [other for other in below if len(other) >= self.used]
        words, numbers = self._balance(row)
        if not self.numeric or (len(row) == self.used - 1 and not any(map(is_number, row))):
            return True
        texts = set(range(min(len(row), self.used))) - set(self.numeric)
        recurs = any(row[j] and row[j] == other[j] for j in texts for other in below)
        if words > numbers and not (recurs and words == 1):
            return True
        counts = row[: filled(row)] == [str(j) for j in range(filled(row))] and filled(row) > 1
        if row[: filled(row)] == ["", *map(str, range(filled(row) - 1))]:
            return True  # pandas, with its index and without names
        if words or counts or self._stands_apart(row, below):
            shown = brief(self.separator.join(row))
            raise DataError(f"line {first}, {shown}, may be a header or data. {SAY_HEADER}")
        return False

    def _stands_apart(self, row: list[str], below: list[list[str]]) -> bool:
        """Whether the numbers rise, as years and wavelengths do, and are unlike those below."""
        columns = [j for j in self.numeric if j < len(row) and plain(row[j], ".")]
        values = [float(plain(row[j], ".") or 0) for j in columns]
        if len(values) < 2 or len(below) < 3 or values != sorted(set(values)):
            return False
        for j, value in zip(columns, values):
            texts = [plain(other[j], ".") or plain(other[j], ",") for other in below]
            others = [float(text) for text in texts if text] or [value]
            low, high = min(others), max(others)
            far = not low - 3 * (high - low) <= value <= high + 3 * (high - low)
            counted = row[j] == str(j + 1) and not any(other[j].isdigit() for other in below)
            if not (far or counted):
                return False
        return True

    def _check_title(self, line: int) -> None:
        """Text right above the data may be a header that the separator does not fit."""
        row = self.rows[line]
        pairs = self.separator == "," and self.length == 2 and len(row) == 1
        if sum(map(bool, row)) > 1 or (pairs and all(map(str.isdigit, self.rows[line + 1][1:]))):
            raise DataError(
                f"line {line} has {len(row)} names, and the rows below it have {self.length} "
                "cells. Correct it, pass --separator or --decimal, or --header no if it is a title."
            )

    def _commented_header(self, head: list[str]) -> list[str] | None:
        """Names in a comment right above the data, which is how NumPy writes them."""
        above = head[self.skip - 1].lstrip() if self.skip else ""
        row = records([above[1:]], self.separator).get(1, []) if above.startswith("#") else []
        if filled(row) != self.used or any(is_number(c) or c.endswith(":") for c in row):
            return None
        self.notes.append(f"The comment on line {self.skip} is taken as the names of the columns.")
        return row

    def _complete(self, names: list[str], below: list[list[str]], is_quoted: bool) -> list[str]:
        """One name for each column, without the empty columns at the end."""
        width = max((filled(row) for row in below if len(row) == self.length), default=0)
        # R gives its row labels no cell in the header. Beside commas only its quotes tell them
        # from rows that a decimal comma has made too long.
        may_be_labelled = names and len(names) == width - 1 and (is_quoted or self.separator != ",")
        if may_be_labelled and are_row_labels([row[0] for row in below], is_quoted):
            return ["", *names]
        if names and len(names) < width:
            return names  # the first row that is longer is then refused
        width = max(width, filled(names))
        check_width(width)
        return [" ".join(name.split()) for name in names[:width]] or [""] * width


def find_separator(lines: list[str], decimal: str | None) -> str:
    """The separator that puts the most characters into numbers, in rows of equal length."""
    text = "".join(lines)
    best, best_digits, best_rows = "\t", -1, 0
    for separator in SEPARATORS.values():
        present = separator in text or (separator == " " and "\t" in text)
        if not present or (separator == decimal and '"' not in text):
            continue
        rows = list(records(lines, separator).values())
        length = commonest(map(len, rows))
        rows = [row[:SAMPLE_ROWS] for row in rows if len(row) == length]
        digits = sum(len(cell) for row in rows[-SAMPLE_ROWS:] for cell in row if is_number(cell))
        # Spaces also stand between words, so they must give rows at least as regular.
        fits = separator != " " or (digits and len(rows) >= best_rows)
        if length > 1 and fits and digits > best_digits:
            best, best_digits, best_rows = separator, digits, len(rows)
    return best


def records(lines: list[str], separator: str) -> dict[int, list[str]]:
    """The rows that hold anything, by line number. The lines may end inside a quoted cell."""
    try:
        numbers, rows = next(split(lines, separator, len(lines) + 1))
    except DataError:  # a huge cell: a long line under the wrong separator, or refused later
        return {1: ["?"]}
    stripped = ([cell.strip() for cell in row[: MAX_COLUMNS + 1]] for row in rows)
    return {line: row for line, row in zip(numbers, stripped) if any(row)}


def commonest(lengths: Iterable[int]) -> int:
    """On a tie the latest, since titles come first."""
    latest_first = list(lengths)[::-1]
    return max(dict.fromkeys(latest_first), key=latest_first.count, default=0)


def filled(row: list[str]) -> int:
    """The length without the empty cells at the end."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length


def mostly_numbers(cells: list[str]) -> bool:
    """A third is enough, since a short sample includes the header."""
    present = [cell for cell in cells if not is_missing(cell)]
    return 3 * sum(map(is_number, present)) >= len(present) > 0


def are_row_labels(cells: list[str], is_quoted: bool) -> bool:
    counts = cells == [str(i + 1) for i in range(len(cells))]
    words = all(not is_number(cell) or (is_quoted and cell.isdigit()) for cell in cells)
    return counts or (words and len(set(cells)) == len(cells))


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise DataError(
            f"the table has more than the limit of {MAX_COLUMNS:,} columns. Use fewer, and put "
            "each observation in a row."
        )
