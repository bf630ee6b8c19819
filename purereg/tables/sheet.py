"""The table in a file, as named columns of text that come a block at a time."""

from __future__ import annotations

from itertools import chain

from purereg import progress
from purereg.errors import DataError
from purereg.inputs import brief, listing
from purereg.runtime import TYPE_CHECKING, Any
from purereg.tables import cells
from purereg.tables.layout import Layout, filled
from purereg.tables.source import Source, split

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from purereg.tables.source import Path, Records

    Block = tuple[Sequence[int], list[Sequence[str]]]  # line numbers, and columns of cells

BLOCK_ROWS = 2048
BLOCK_CHARACTERS = 1 << 22  # long lines make shorter blocks
HEAD_ROWS = 100
SMALL_FILE = 1 << 19  # bytes; the cells of such a file are kept between passes
TOTALS = {
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "mean",
    "average",
    "summe",
    "gesamt",
    "合计",
}


class Sheet:
    """With `keep_empty`, an empty row between rows of data is a row of missing cells."""

    def __init__(
        self,
        path: Path,
        encoding: str,
        separator: str | None,
        decimal: str | None,
        header: bool | None,
        keep_empty: bool = False,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise DataError(f"--decimal is {brief(decimal)}. Use a point or a comma.")
        self.source = Source(path, encoding)
        try:
            head = self._head()
            self.layout = Layout(head, separator, decimal, header)
        except BaseException:
            self.close()
            raise
        self.notes = self.layout.notes
        self.names = self._distinct_names()
        self.mark = decimal or ""
        self.keep_empty = keep_empty
        self.literal: set[int] = set()  # columns in which every word is a level
        rows = min(BLOCK_ROWS, BLOCK_CHARACTERS // max(map(len, head)))
        self._block_rows = max(rows, len(self.names))
        self._kept: list[Block] | None = None
        self._noted: set[str] = set()

    def close(self) -> None:
        self.source.file.close()

    def note(self, sentence: str, topic: str = "") -> None:
        """Add a note, unless there is one on this topic."""
        if (topic or sentence) not in self._noted:
            self._noted.add(topic or sentence)
            self.notes.append(sentence)

    def _head(self) -> list[str]:
        """Enough lines to reach past the comments and titles."""
        head: list[str] = []
        rows = characters = 0
        for line in chain.from_iterable(self.source.chunks()):
            head.append(line)
            rows += line[0] not in "#\n"
            characters += len(line)
            if rows >= HEAD_ROWS or characters > SMALL_FILE * (1 if rows > 2 else 4):
                break
        return head

    def _distinct_names(self) -> list[str]:
        names: dict[str, None] = {}
        for position, given in enumerate(self.layout.names, 1):
            name = given or f"x{position}"
            while name in names:
                name += f".{position}"
            if given and name != given:
                self.notes.append(f"Column {position} is also named {given}, so it is now {name}.")
            names[name] = None
        return list(names)

    def named(self, name: str) -> int | None:
        """The column of this name, or else the only one that differs in case and spacing alone."""
        if name in self.names:
            return self.names.index(name)
        wanted = loose(name)
        alike = [j for j, other in enumerate(self.names) if loose(other) == wanted]
        if len(alike) > 1:
            names = listing([self.names[j] for j in alike])
            raise DataError(f"{brief(name)} could be any of {names}. Spell it exactly.")
        return alike[0] if alike else None

    def blocks(self) -> Iterator[Block]:
        if self._kept is None and self.source.size <= SMALL_FILE:
            self._kept = list(self._read())
        for block in self._kept or self._read():
            progress.report("reading", self.source.position, self.source.size)
            yield block

    def _read(self) -> Iterator[Block]:
        text = chain.from_iterable(self.source.chunks())
        lines: Sequence[int] = []
        rows: list[list[str]] = []
        # A block is held back until the next has come, so that the last has the whole footer.
        for more_lines, more in split(
            text, self.layout.separator, self._block_rows, self.layout.skip
        ):
            if len(more) < self._block_rows:
                lines, rows = [*lines, *more_lines], rows + more
            else:
                yield from self._block(lines, rows)
                lines, rows = more_lines, more
        while rows and self._is_footer(lines[len(rows) - 1], rows):
            rows.pop()
        yield from self._block(lines[: len(rows)], rows)

    def _is_footer(self, line: int, rows: list[list[str]]) -> bool:
        """Whether the last row is blank, a comment, a remark or a row of totals."""
        row, width = rows[-1], len(self.names)
        if not filled(row):
            return not (self.keep_empty and width == len(row) == 1)
        if self._is_comment(line, row):
            return True
        words = [j for j, cell in enumerate(row) if cell.strip() and not cells.is_number(cell)]
        if width == 1 or not words or filled(row[: words[0]]):
            return False
        j, label = words[0], row[words[0]].strip()
        is_total = label.lower().rstrip(":") in TOTALS and j not in self.literal
        if is_total and sum(other[j : j + 1] == row[j : j + 1] for other in rows) == 1:
            self.note(f"Line {line}, {brief(label)}, is taken as a row of totals and left out.")
            return True
        if len(row) == 1 and " " in label and label[0].isalpha() and "\n" not in row[0]:
            self.note(f"Line {line}, {brief(label)}, is taken as a remark and left out.")
            return True
        return False

    def _is_comment(self, line: int, row: list[str]) -> bool:
        if not (row and self.layout.is_comment(row[0] + " ")) or "\n" in "".join(row):
            return False
        if len(row) == len(self.names) > 1:
            self.note(f"Rows that start with # are left out as comments, such as line {line}.", "#")
        return True

    def _block(self, lines: Sequence[int], rows: list[list[str]]) -> Iterator[Block]:
        """The rows as columns, if any are data. Only irregular blocks are gone through by row."""
        width = len(self.names)
        if set(map(len, rows)) == {width}:
            columns: list[Sequence[str]] = list(zip(*rows))
            starts = "".join(columns[0])
            if "#" not in starts and "`" not in starts and all(map(str.strip, columns[0])):
                yield self._without_totals(lines, columns)
                return
        lines, rows = self._tidy(lines, rows)
        if rows:
            yield self._without_totals(lines, list(zip(*rows)))

    def _without_totals(self, lines: Sequence[int], columns: list[Sequence[str]]) -> Block:
        """Refuses a row of totals among the data. "Average" among grades is only a grade."""
        if not (self.keep_empty or 0 in self.literal or cells.is_number(columns[0][0])):
            labels = set(columns[0])
            found = [label for label in labels if label.strip().lower().rstrip(":") in TOTALS]
            for i in sorted(map(columns[0].index, found)):
                label, is_single = columns[0][i].lower(), columns[0].count(columns[0][i]) == 1
                among_names = 5 * len(labels) > 4 * len(lines)
                if among_names or "subtotal" in label or ("total" in label and is_single):
                    complaint = (
                        "looks like a row of totals. Start its line with # to leave it out, or "
                        f"pass --categorical {self.names[0]} if it is data."
                    )
                    raise self.error(lines[i], 0, columns[0][i], complaint)
        return lines, columns

    def _tidy(self, lines: Sequence[int], rows: list[list[str]]) -> Records:
        width = len(self.names)
        kept = {}
        for line, row in zip(lines, rows):
            length = filled(row)
            if not length:
                if self.keep_empty and len(row) >= width - (width == 1):
                    kept[line] = [""] * width
            elif not self._is_comment(line, row):
                if not length <= width <= len(row):
                    raise DataError(
                        f"line {line} has {len(row)} cells, and the table has {width} columns: "
                        f"{brief(self.layout.separator.join(row))}. Correct it, start it with # "
                        "to leave it out, or pass --separator."
                    )
                kept[line] = row[:width]
        return list(kept), list(kept.values())

    def error(self, line: int, j: int, cell: str, complaint: str) -> DataError:
        return DataError(f"line {line}, column {self.names[j]}: {brief(cell.strip())} {complaint}")

    def values(self, block: Block, j: int, dates: bool, exact: bool) -> tuple[list[Any], bool]:
        """A column's numbers, with None for the missing ones, and whether there are any such."""
        lines, columns = block
        if not (dates or exact):
            if clean := cells.clean_numbers(columns[j], self.mark):
                return clean, False
            gaps = cells.MISSING_TEXT.intersection(columns[j])
            if clean := cells.clean_numbers([c for c in columns[j] if c not in gaps], self.mark):
                present = iter(clean)
                return [None if cell in gaps else next(present) for cell in columns[j]], True
        values, thousands = [], cells.OTHER_MARK[self.mark]
        for line, cell in zip(lines, columns[j]):
            try:
                value = cells.days(cell, exact) if dates else cells.number(cell, self.mark, exact)
            except ValueError as complaint:
                raise self.error(line, j, cell, str(complaint)) from None
            if thousands in cell and value and not dates and "thousands" not in self._noted:
                self.note(
                    f"{brief(cell.strip())} on line {line} is read as "
                    f"{cells.plain(cell, self.mark)}. If not, pass --decimal {thousands}",
                    "thousands",
                )
            values.append(value)
        return values, None in values


class SheetReader:
    """What both readers share: they own a sheet, and close it on leaving a `with` block."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.notes = sheet.notes
        self.header = sheet.names
        self.has_header = sheet.layout.has_header

    def __exit__(self, *exception: object) -> None:
        self._sheet.close()


def loose(name: str) -> str:
    """A name without what people vary when they type it."""
    if not name.isascii():
        from unicodedata import normalize

        name = normalize("NFKC", name)
    return "".join(name.casefold().replace("_", " ").split())
