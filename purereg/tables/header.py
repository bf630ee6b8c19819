"""Where the table starts, and what its columns are called.

One rule finds it. The data starts at the first line that has the shape of the rows below, the
header is the line of names right above that, and whatever stands higher is a preamble. Where two
lines could play one part, the file is refused with the options for either reading.
"""

from __future__ import annotations

from ..errors import DataError, brief
from ..models.data.guesses import UNITS, is_date, is_number, plain
from .options import skip_advice
from .shape import Shape, filled, is_reading, records

YEARS = set(range(1800, 2101))
ASK_HEADER = "Pass --header yes if it names the columns, or --header no if it does not."


class Header:
    """The rows start on line `start` or below. `names` has "" for a column without a name.

    `is_given` says whether the file has names, and `spare` counts those that the rows do not reach.
    """

    def __init__(self, shape: Shape, has_header: bool | None) -> None:
        self._shape = shape
        self.notes: list[str] = []
        self.spare = 0
        above, data = _part_at_data(shape)
        self.first = data[0]
        self.start = self.first
        names = []
        line = None if has_header is False else self._find_names(above, data, has_header)
        if line is not None:
            self.first = line
            names = _without_caption(shape.rows[line], shape)
            last = max([line, *above])
            self.start = last + "".join(shape.rows[last]).count("\n") + 1
        elif has_header is not False:
            names = self._commented_names(has_header)
        self.is_given = bool(names)
        self._refuse_later_header()
        if min(shape.rows) < self.first:
            self.notes.append(f"The text above line {self.first} is taken as a title and left out.")
        self.names = self._one_for_each_column(names)

    def _find_names(self, above: list[int], data: list[int], has_header: bool | None) -> int | None:
        """The line of names: the last above the data, or else one that passed for data."""
        shape = self._shape
        rows = shape.rows
        if len(above) > 1 and _is_under_names(shape, above[-1], above[-2]):
            _refuse_rivals(shape, above[:-1])
            self.notes.append(
                f"Line {above[-1]} is taken as a row of units, or a rule, and left out."
            )
            return above[-2]
        if above and _has_all_names(shape, above[-1]):
            _refuse_rivals(shape, above)
            return above[-1]
        first = next((line for line in data if any(shape.count(rows[line]))), data[0])
        if has_header:  # it also answers the question about a comment with numbers
            return None if any(map(is_number, self._comment())) else first
        if _is_header(shape, first):
            return first
        if above and _may_lack_names(shape, above[-1], data[0]):
            remedy = "Correct it, or pass --header no if it is a title."
            if shape.separator == ",":
                remedy += " Numbers with commas need quotes, or in one column --decimal ,"
            count = filled(rows[above[-1]])
            raise DataError(f"line {above[-1]} has {count} names for {shape.width} cells. {remedy}")
        return None

    def _refuse_later_header(self) -> None:
        """Names amid the rows may start the real table, and make those above them a preamble."""
        shape = self._shape
        for line, row in shape.rows.items():
            if line <= self.start or any(map(is_reading, row)) or len(set(row)) < len(row):
                continue
            fewest_words = 2 if self.is_given else 1  # below a header, one word is a typo
            if shape.count(row)[0] >= fewest_words and _has_all_names(shape, line):
                raise DataError(
                    f"line {line}, {brief(shape.separator.join(row))}, may be the header of a "
                    f"table. Pass {skip_advice(range(1, line))} to read that table, --skip {line}- "
                    f"to read the rows above it, or --skip {line} to leave out only that line."
                )

    def _comment(self) -> list[str]:
        """The cells of a comment right above the data, if they can name the columns."""
        shape = self._shape
        above = shape.head[self.first - 2].lstrip() if self.first > 1 else ""
        row = records([above[1:]], shape.separator).get(1, []) if above[:1] == "#" else []
        words, numbers = shape.count(row)
        is_prose = not words or (shape.separator == " " and words <= numbers)  # as in "# Run 5"
        is_remark = is_prose or any(cell.endswith(":") for cell in row)
        return [] if filled(row) != shape.width or is_remark else row

    def _commented_names(self, has_header: bool | None) -> list[str]:
        """NumPy writes the header as a comment. One with numbers may be a row put out of use."""
        names = self._comment()
        if any(map(is_number, names)) and not has_header:
            raise DataError(f"the comment on line {self.first - 1} may be a header. {ASK_HEADER}")
        if names:
            self.notes.append(f"The comment on line {self.first - 1} is taken as the header.")
        return names

    def _one_for_each_column(self, names: list[str]) -> list[str]:
        """The names, without those of the empty columns at the end."""
        shape = self._shape
        rows = [row for line, row in shape.rows.items() if line >= self.start]
        width = max((filled(row) for row in rows if len(row) == shape.length), default=0)
        if not names:
            return [""] * width
        names = [" ".join(name.split()) for name in names]
        if _lacks_name_for_labels(shape, names, self.start):
            return ["", *names]
        if filled(names) > shape.length:
            self.spare = filled(names) - shape.length
            spare = ", ".join(names[shape.length : filled(names)])
            self.notes.append(f"Column {spare} is left out: the rows stop short of it.")
        return names[: min(max(width, filled(names)), shape.length)]


def _part_at_data(shape: Shape) -> tuple[list[int], list[int]]:
    """The lines above the data, and those of the data."""
    lines = list(shape.rows)
    start = _first_row_of_data(shape)
    while start and shape.numeric and _is_faulty_data(shape, lines[start - 1]):
        start -= 1
    return lines[:start], lines[start:]


def _is_under_names(shape: Shape, line: int, names: int) -> bool:
    """Whether the line holds the units of the names above it, or underlines them."""
    row = shape.rows[line]
    is_rule = filled(row) == 1 < shape.width and line == names + 1
    is_under = _is_units(shape, row) or (is_rule and not any(map(is_number, shape.rows[names])))
    return is_under and _has_all_names(shape, names)


def _has_all_names(shape: Shape, line: int) -> bool:
    """Whether a line of text can name the columns. A padded title cannot."""
    row = _without_caption(shape.rows[line], shape)
    if _lacks_name_for_labels(shape, row, line + 1):
        return True
    if filled(row) == 1 < shape.width or len(row) < shape.width:
        return False
    # Loggers name last columns, such as one for comments, that most rows stop short of.
    may_have_spare = shape.separator != " " and not any(map(is_number, row))
    return filled(row) <= shape.length or may_have_spare


def _may_lack_names(shape: Shape, line: int, first_row: int) -> bool:
    """One cell, a setting or a line set apart is a title, unless commas may be decimal."""
    row = shape.rows[line]
    are_digits = all(cell.lstrip("-").isdecimal() for each in shape.sample for cell in each)
    if shape.separator == "," and are_digits and len(row) < shape.length:
        return True
    is_set_apart = _follows_blank(shape, first_row) or any(map(is_number, row))
    return filled(row) > 1 and not is_set_apart


def _lacks_name_for_labels(shape: Shape, names: list[str], start: int) -> bool:
    """R gives its row labels no cell in the header.

    Beside commas, only its quotes tell them from rows that a decimal comma has made too long.
    """
    is_plain = shape.separator != "," and (len(names) > 1 or 0 not in shape.numeric)
    is_sure = is_plain or starts_with_quote(shape, start)
    return len(names) == shape.width - 1 and is_sure and _has_labels(shape, start)


def _refuse_rivals(shape: Shape, lines: list[int]) -> None:
    """The last of the lines has names. Refuse if those right above it could be names too."""
    rivals = lines[-1:]
    for line in reversed(lines[:-1]):
        row = shape.rows[line]
        is_full = shape.width - 1 <= filled(row) <= shape.length and len(row) >= shape.width
        if not is_full or any(map(is_number, row)) or _follows_blank(shape, rivals[0]):
            break
        rivals.insert(0, line)
    # A line that repeats itself is a title, or names groups of columns.
    while len(rivals) > 1 and 2 * len(set(shape.rows[rivals[0]]) - {""}) <= shape.width:
        del rivals[0]
    if len(rivals) > 1:
        raise DataError(
            f"several lines may be the header. Pass {skip_advice(rivals[1:])} if it is line "
            f"{rivals[0]}, or {skip_advice(rivals[:-1])} if it is line {rivals[-1]}."
        )


def _is_units(shape: Shape, row: list[str]) -> bool:
    cells = [cell.lower() for cell in shape.present(row)]
    units = [c for c in cells if c in UNITS or c[0] in "([%°" or ("/" in c and c[0] != "#")]
    return bool(units) and (shape.count(row)[0] > 1 or units == cells)


def _is_header(shape: Shape, line: int) -> bool:
    """Whether a line that passed for data names the columns. It is refused if it may."""
    row = shape.rows[line]
    words, numbers = shape.count(row)
    recurring = _recurring(shape, line)
    are_words = words > numbers and 2 * recurring < len(shape.present(row))
    is_above_labels = not (row[0] or recurring) and _has_labels(shape, line + 1)
    if not shape.numeric or are_words or is_above_labels:
        return True
    if words or (not recurring and _may_be_names(shape, line)):
        remedy = ASK_HEADER
        first_row = list(shape.rows)[_first_row_of_data(shape)]
        if first_row > line:
            skip = skip_advice(range(1, first_row))
            remedy = f"Correct it, or pass {skip} if the data starts on line {first_row}. "
            remedy += "If it names the columns, pass --header yes."
        text = brief(shape.separator.join(row))
        raise DataError(f"line {line}, {text}, may be a header or data. {remedy}")
    return False


def _has_labels(shape: Shape, start: int) -> bool:
    """Whether the rows from this line on start with labels, which differ from row to row.

    Those are words, or numbers that R has quoted or that count the rows.
    """
    labels = [row[0] for line, row in shape.rows.items() if line >= start]
    are_counts = any(labels == list(map(str, range(i, i + len(labels)))) for i in (0, 1))
    are_labels = 0 not in shape.numeric or are_counts or starts_with_quote(shape, start)
    return are_labels and len(set(labels) - {""}) == len(labels) > 0


def _may_be_names(shape: Shape, line: int) -> bool:
    """Whether the numbers are years, dwarf those below, or rise as wavelengths and places do."""
    row = shape.rows[line]
    below = [each for number, each in shape.rows.items() if number > line][: len(shape.sample)]
    values = _numbers(shape, row)
    others = [value for each in below for value in _numbers(shape, each)]
    are_years = values and YEARS.issuperset(values) and not YEARS.issuperset(others)
    are_huge = len(below) > 2 and len(set(values)) > 1 and min(values) > 2 * max([1, *others])
    if are_years or are_huge:
        return True
    if len(values) < 2 or values != sorted(set(values)):
        return False
    only_whole = all(map(float.is_integer, values)) and not any(map(float.is_integer, others))
    has_label = len(shape.present(row)) > len(values) or not row[0]
    return has_label or (only_whole and len(below) > 2) or values == list(range(len(values)))


def _numbers(shape: Shape, row: list[str]) -> list[float]:
    texts = [plain(cell, ".") or plain(cell, ",") for cell in shape.where_numeric(row)]
    return [float(text) for text in texts if text]


def _first_row_of_data(shape: Shape) -> int:
    """Its index among the rows."""
    rows = list(shape.rows.values())
    if shape.numeric:
        starts = (i for i, row in enumerate(rows) if shape.matches(row) or _are_numbers(row))
    else:
        starts = (i for i, row in enumerate(rows) if len(row) == shape.length)
    start = next(starts, None)
    return rows.index(shape.sample[0]) if start is None else start  # or every row has a fault


def _is_faulty_data(shape: Shape, line: int) -> bool:
    """Whether a line right above the data is a row with a typo or a gap, which must not be lost."""
    row = shape.rows[line]
    words, numbers = shape.count(row)
    if len(row) != shape.length:
        return is_reading(row[0]) or numbers > words
    if _recurring(shape, line):
        return numbers > 0 or words <= 1
    is_padded_title = filled(row) == 1 < shape.width
    return numbers > 0 or not (words or is_padded_title)


def _recurring(shape: Shape, line: int) -> int:
    """How many of the line's cells, outside the columns of numbers, are dates or recur below."""
    below = [row for number, row in shape.rows.items() if number > line]
    numeric = set(shape.numeric)
    texts = [(j, cell) for j, cell in enumerate(shape.rows[line]) if cell and j not in numeric]
    return sum(is_date(cell) or any(row[j : j + 1] == [cell] for row in below) for j, cell in texts)


def _without_caption(row: list[str], shape: Shape) -> list[str]:
    """The names in a line such as NIST's "Data:  y  x"."""
    has_caption = len(row) == shape.length + 1 and row[0].endswith(":")
    return row[1:] if has_caption else row


def starts_with_quote(shape: Shape, line: int) -> bool:
    return "".join(shape.head[line - 1 : line]).startswith('"')


def _follows_blank(shape: Shape, line: int) -> bool:
    return not shape.head[line - 2].strip(shape.separator + " \n")


def _are_numbers(row: list[str]) -> bool:
    return filled(row) > 1 and all(is_number(cell) for cell in row if cell)
