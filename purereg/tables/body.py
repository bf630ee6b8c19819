"""The rows below the header, as columns of text that come a block at a time."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from unicodedata import normalize

from ..errors import DataError, brief
from ..models import progress
from ..models.data.guesses import are_names, is_number
from ..runtime import TYPE_CHECKING
from .header import starts_with_quote
from .options import NONE, skip_advice
from .shape import filled
from .sheet import Sheet
from .source import Records, split

if TYPE_CHECKING:
    from .cells import Value

    Parsed = tuple[list[Value], list[int]]  # a column's values, and the rows without one

LINES_PER_BLOCK = 2048
CHARACTERS_PER_BLOCK = 1 << 22  # long lines make shorter blocks
SMALL_FILE = 1 << 19  # bytes; the cells of such a file stay in memory between passes
# Labels of rows that sum up other rows. Only a FOOTER can mean nothing else in the last row.
FOOTER = re.compile(r"(?i)((grand )?totals?|sum|mean|summe|gesamt|合计):?")
TOTAL = re.compile(r"(?i)\s*((.* )?(sub-?)?totals?|subtotal .*):?\s*")
SUMS_UP = r"(?:sum|mean|average|avg|median|summe|gesamt|(?:gesamt)?ergebnis|合计)"
SUMMARY = re.compile(rf"(?i)\s*(all|overall|(grand )?{SUMS_UP})\W*")
# A subtotal, such as "North Average" or "Total (North)", if it stands right below North.
OF_GROUP = re.compile(rf"(?i)(.+) {SUMS_UP}|(?:totals?|{SUMS_UP})(?: for| of)?\W+(\w.*?)\)?")
COMMENTED_OUT = re.compile(r"#(?!N/A|.*[!?]$)")  # but no error of a spreadsheet
# Words, or a marker such as ***End***. A single word may be a row that was cut short.
REMARK = re.compile(r"[^\W\d].* .*|[*<>=[(].*[^\W\d].*")
# One of these alone may name a row, as SD does a state. Beside another, it is a summary.
STATISTIC = re.compile(
    r"(?i)\W*(min|max|minimum|maximum|count|variance|r?s\.?d|std\.? ?(dev)?|sem|cv"
    r"|standard deviation)\W*"
)


class Block:
    """Some rows as columns: `verbatim` as in the file, and `cells` with missing codes emptied."""

    def __init__(self, lines: Sequence[int], rows: list[list[str]], codes: set[str]) -> None:
        self.lines = lines
        self.verbatim: list[Sequence[str]] = list(zip(*rows))
        self.cells = self.verbatim
        if codes:
            self.cells = [["" if c.strip() in codes else c for c in cells] for cells in self.cells]
        self.cache: dict[object, Parsed] = {}  # by the field that read it
        self._texts: dict[int, list[str]] = {}

    def texts(self, position: int) -> list[str]:
        """A column's cells without stray spaces, and with é in one form however it was typed."""
        if position not in self._texts:
            texts = list(map(str.strip, self.cells[position]))
            if not "".join(texts).isascii():
                texts = [normalize("NFC", text) for text in texts]
            self._texts[position] = texts
        return self._texts[position]


class Body:
    """In the `categorical` columns every word is a level, even "Total" or "#1".

    `for_prediction` keeps a place for each row: an empty one becomes a row of missing cells.
    """

    def __init__(self, sheet: Sheet, categorical: Collection[int], for_prediction: bool) -> None:
        self.sheet = sheet
        self.categorical = categorical
        self.for_prediction = for_prediction
        self._width = len(sheet.names)
        longest = max(map(len, sheet.shape.head))
        self._block_size = max(min(LINES_PER_BLOCK, CHARACTERS_PER_BLOCK // longest), self._width)
        # Most questions about the columns are settled by the first block, so it is read only once.
        self._is_small = sheet.source.size <= SMALL_FILE
        self._first_blocks = list(islice(self._read(), None if self._is_small else 1))

    def blocks(self) -> Iterator[Block]:
        source = self.sheet.source
        later_blocks = () if self._is_small else islice(self._read(), 1, None)
        for block in chain(self._first_blocks, later_blocks):
            progress.show_progress("reading", source.position, source.size)
            yield block

    def _read(self) -> Iterator[Block]:
        sheet = self.sheet
        size = self._block_size
        lines: list[int] = []
        rows: list[list[str]] = []
        batches = split(sheet.source.lines(), sheet.shape.separator, size, sheet.header.start)
        for more_lines, more_rows in batches:
            lines += more_lines
            rows += more_rows
            if len(rows) >= 2 * size:  # held back, so that the last block has the whole footer
                yield from self._block(lines[:size], rows[:size])
                del lines[:size]
                del rows[:size]
        while rows and self._is_footer(lines[-1], rows):
            lines.pop()
            rows.pop()
        yield from self._block(lines, rows)

    def _is_footer(self, line: int, rows: list[list[str]]) -> bool:
        """Whether the last row is blank, a remark or a row of totals."""
        row = rows[-1]
        if not filled(row):
            return not (self.for_prediction and self._width == len(row) == 1)
        j, label = next((j, cell.strip()) for j, cell in enumerate(row) if cell.strip())
        is_total = FOOTER.fullmatch(label) and self._may_label_totals(j)
        is_total = is_total and sum(other[j : j + 1] == [row[j]] for other in rows) == 1
        if self._width > 1 and (is_total or (len(row) == 1 and REMARK.fullmatch(label))):
            remark = f"Line {line}, {brief(label)}, is taken as a remark or totals and left out."
            self.sheet.note(remark)
            return True
        return False

    def _may_label_totals(self, j: int) -> bool:
        """Any row with the model's cells can be predicted, whatever its label."""
        is_wanted = self.for_prediction and j not in self.sheet.shape.numeric
        return self.sheet.may_have_totals and j not in self.categorical and not is_wanted

    def _has_width(self, row: list[str]) -> bool:
        """Whether the row has a cell for each column, and after those only a spare one's text."""
        spare = row[self._width : self._width + self.sheet.header.spare]
        is_long = filled(row) > self._width + len(spare) or any(map(is_number, spare))
        return len(row) >= self._width and not is_long

    def _block(self, lines: Sequence[int], rows: list[list[str]]) -> Iterator[Block]:
        """The rows as a block, if any are data. Only irregular blocks are gone through by row."""
        is_regular = set(map(len, rows)) == {self._width}
        if not (is_regular and all(map(str.strip, map(itemgetter(0), rows)))):
            lines, rows = self._tidy(lines, rows)
        if rows:
            block = Block(lines, rows, set(self.sheet.missing) - {NONE})
            self._refuse_labels(block)
            yield block

    def _refuse_labels(self, block: Block) -> None:
        """Refuse the rows whose label says that they may be no data."""
        found = dict.fromkeys(self._rows_with_hash(block.verbatim[0]), 0)
        for j, labels in enumerate(block.verbatim):
            if self._may_label_totals(j) and not (is_number(labels[0]) and is_number(labels[-1])):
                found.update(dict.fromkeys(_rows_of_totals(labels, is_first_column=j == 0), j))
        if found:
            i, j = min(found.items())
            label = block.verbatim[j][i]
            kind = "a comment" if label.startswith("#") else "totals"
            skip = skip_advice(block.lines[i] for i in sorted(found))
            complaint = f"looks like {kind}. Pass {skip} if so, or --skip none if it is data."
            raise self.sheet.error(block.lines[i], j, label, complaint)

    def _rows_with_hash(self, labels: Sequence[str]) -> list[int]:
        """They may be comments, unless all the labels have a # or are in quotes."""
        sheet = self.sheet
        is_used = self._may_label_totals(0) and 0 not in sheet.excluded
        if "#" not in "".join(labels) or starts_with_quote(sheet.shape, sheet.header.start):
            return []
        rows = [i for i, label in enumerate(labels) if COMMENTED_OUT.match(label)]
        return rows if is_used and len(rows) < len(labels) else []

    def _tidy(self, lines: Sequence[int], rows: list[list[str]]) -> Records:
        """The rows without comments and blank lines. All the faulty ones are refused at once."""
        width = self._width
        tidy = {}
        ragged = {}
        for line, row in zip(lines, rows):
            if not filled(row):
                if self.for_prediction and (len(row) >= width or width == 1):
                    tidy[line] = [""] * width
            elif len(row) == width or self._has_width(row):
                tidy[line] = row[:width]
            elif not row[0].startswith("#"):
                ragged[line] = len(row)
        if ragged:
            line = min(ragged)
            problem = f"has {ragged[line]} cells, and the table has {width} columns"
            raise DataError(f"line {line} {problem}. Correct it, or pass {skip_advice(ragged)}")
        return list(tidy), list(tidy.values())


def _rows_of_totals(labels: Sequence[str], is_first_column: bool) -> list[int]:
    """Statistics count among names, or at the end: "Average" among grades is only a grade."""
    has_total = "total" in "".join(labels).lower()  # much quicker than the pattern
    found = set(filter(TOTAL.fullmatch, labels)) if has_total else set()
    if is_first_column:
        distinct = set(labels)
        if len(distinct) < len(labels):  # the rows may be in groups
            matches = filter(None, map(OF_GROUP.fullmatch, distinct))
            found.update(m[0] for m in matches if labels[labels.index(m[0]) - 1] in m.groups())
        summaries = set(filter(SUMMARY.fullmatch, distinct))
        statistics = summaries.union(filter(STATISTIC.fullmatch, distinct))
        if not are_names(len(distinct), len(labels)):
            once = {label for label in statistics if labels.count(label) == 1}
            statistics = once if labels[-1] in once else set()
        if len(statistics) > 1 or statistics & summaries:
            found |= statistics
    return [i for i, label in enumerate(labels) if label in found] if found else []
