"""The table in a file, as named columns of text that come a block at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from .. import progress
from ..errors import DataError, brief, listing
from ..runtime import Any
from .cells import is_number
from .layout import Layout, filled
from .source import Comment, Records, Source, listed, split

BLOCK_ROWS = 2048
BLOCK_CHARACTERS = 1 << 22  # long lines make shorter blocks
HEAD_ROWS = 100
SMALL_FILE = 1 << 19  # bytes; the cells of such a file are kept between passes
TOTALS = {"total", "totals", "subtotal", "grand total", "sum", "mean", "average"}
TOTALS |= {"summe", "gesamt", "合计"}


class Block:
    """Some rows as columns: `typed` as in the file, and `cells` with missing codes emptied."""

    def __init__(self, lines: Sequence[int], rows: list[list[str]], codes: set[str]) -> None:
        self.lines = lines
        self.typed: list[Sequence[str]] = list(zip(*rows))
        self.cells = self.typed
        if codes:
            self.cells = [["" if c.strip() in codes else c for c in cells] for cells in self.typed]
        self.values: dict[object, tuple[list[Any], bool]] = {}  # of the columns read so far


class Sheet:
    """The keywords are the options that every command has for a file."""

    keep_empty = False  # whether an empty row between rows of data is a row of missing cells

    def __init__(
        self,
        source: Source,
        separator: str | None = None,
        decimal: str | None = None,
        header: bool | None = None,
        exclude: Any = None,
        missing: Any = None,
        date_format: str | None = None,
        exact: bool = False,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise DataError(f"--decimal is {brief(decimal)}. Use a point or a comma.")
        self.mark = decimal or ""
        self.exact = exact
        self.missing = listed(missing)
        self.date_formats = [date_format] if date_format else []
        self.source = source
        head = self._head()
        self.layout = Layout(head, separator, decimal, self.missing)
        self.layout.find_header(header)
        self.notes = self.layout.notes
        self.names = self._distinct_names()
        self.excluded = set(self.find_all(exclude, "--exclude"))
        self.literal: set[int] = set()  # columns in which every word is a level
        self.unshared: set[int] = set()  # lines that another formula, in a comparison, cannot use
        rows = min(BLOCK_ROWS, BLOCK_CHARACTERS // max(map(len, head)))
        self._block_rows = max(rows, len(self.names))
        self._kept: list[Block] | None = None

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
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
            raise DataError(f"{brief(name)} is like several columns' names. Spell it exactly.")
        return alike[0] if alike else None

    def spelling(self, name: str) -> str | None:
        """The header's own spelling of a name, unless there is no such column or it is excluded."""
        found = self.named(name)
        return None if found is None or found in self.excluded else self.names[found]

    def expression(self, selector: Any, option: str) -> Any:
        """A column's name, or arithmetic on columns such as 1/x^2."""
        has_operator = isinstance(selector, str) and set(selector) & set("+*/^(")
        if not has_operator or self.named(selector) is not None:
            return None if selector is None else self.names[self.find(selector, option)]
        from ..formulas.parser import arithmetic, parse

        return arithmetic(parse(selector, self.spelling, self.names))

    def find(self, selector: str | int, option: str) -> int:
        """The column with this name, or else at this position."""
        text = str(selector).strip()
        width = len(self.names)
        found = self.named(text) if isinstance(selector, str) else None
        if found is not None:
            return found
        if text.removeprefix("-").isdecimal() and len(text) < 9 and 1 <= abs(int(text)) <= width:
            return int(text) - 1 if int(text) > 0 else width + int(text)
        raise DataError(
            f"{option} {brief(selector)} is not a column. Use a position from 1 to {width}, "
            f"or one of: {listing(self.names, 40)}. If that is not the header, pass --skip."
        )

    def find_all(self, selectors: Any, option: str) -> list[int]:
        """The columns for one selector, a list of them, or text with commas."""
        if isinstance(selectors, str):
            parts = selectors.split(",")
            selectors = []
            most = 1 + max(name.count(",") for name in self.names)
            while parts:  # the longest run of parts that is a name wins, since names hold commas
                runs = {",".join(parts[:n]): n for n in range(2, most + 1)}
                length = max((runs[run] for run in runs if self.named(run) is not None), default=1)
                selectors.append(",".join(parts[:length]))
                del parts[:length]
        elif selectors is None or isinstance(selectors, int):
            selectors = [] if selectors is None else [selectors]
        return list(dict.fromkeys(self.find(s, option) for s in selectors if str(s).strip()))

    def blocks(self) -> Iterator[Block]:
        if self._kept is None and self.source.size <= SMALL_FILE:
            self._kept = list(self._read())
        for block in self._kept or self._read():
            progress.report("reading", self.source.position, self.source.size)
            yield block

    def _read(self) -> Iterator[Block]:
        text = chain.from_iterable(self.source.chunks())
        size = self._block_rows
        lines: list[int] = []
        rows: list[list[str]] = []
        for more_lines, more in split(text, self.layout.separator, size, self.layout.start):
            lines += more_lines
            rows += more
            if len(rows) >= 2 * size:  # held back, so that the last block has the whole footer
                yield from self._block(lines[:size], rows[:size])
                del lines[:size], rows[:size]
        while rows and self._is_footer(lines[-1], rows):
            del lines[-1], rows[-1]
        yield from self._block(lines, rows)

    def _is_footer(self, line: int, rows: list[list[str]]) -> bool:
        """Whether the last row is blank, a comment, a remark or a row of totals."""
        row = rows[-1]
        width = len(self.names)
        if not filled(row):
            return not (self.keep_empty and width == len(row) == 1)
        if isinstance(row, Comment):
            return not self._is_like_data(row)
        j, label = next((j, cell.strip()) for j, cell in enumerate(row) if cell.strip())
        is_remark = len(row) == 1 and " " in label and label[0].isalpha() and "\n" not in row[0]
        is_total = is_total_label(label) and j not in self.literal
        is_total = is_total and sum(other[j : j + 1] == [row[j]] for other in rows) == 1
        if width > 1 and (is_remark or is_total):
            self.note(f"Line {line}, {brief(label)}, is taken as a remark or totals and left out.")
            return True
        return False

    def _is_like_data(self, row: Comment) -> bool:
        all_text = not (self.layout.numeric or row.is_spaced())
        has_number = any(is_number(cell.lstrip("#")) for cell in row)
        return filled(row) <= len(self.names) <= len(row) and (has_number or all_text)

    def _block(self, lines: Sequence[int], rows: list[list[str]]) -> Iterator[Block]:
        """The rows as a block, if any are data. Only irregular blocks are gone through by row."""
        is_regular = set(map(len, rows)) == {len(self.names)} and Comment not in map(type, rows)
        if not (is_regular and all(map(str.strip, [row[0] for row in rows]))):
            lines, rows = self._tidy(lines, rows)
        if rows:
            block = Block(lines, rows, set(self.missing) - {"none"})
            self._refuse_totals(lines, block.typed[0])
            yield block

    def _refuse_totals(self, lines: Sequence[int], labels: Sequence[str]) -> None:
        """Refuses a row of totals among the data. "Average" among grades is only a grade."""
        if self.keep_empty or 0 in self.literal or is_number(labels[0]):
            return
        distinct = set(labels)
        among_names = 5 * len(distinct) > 4 * len(lines)
        for i in sorted(map(labels.index, filter(is_total_label, distinct))):
            label = labels[i].lower()
            is_single = labels.count(labels[i]) == 1
            if among_names or "subtotal" in label or ("total" in label and is_single):
                remedy = f"Pass --skip {lines[i]}, or {advice('--categorical', self.names[0])}"
                raise self.error(lines[i], 0, labels[i], f"looks like totals. {remedy} if not.")

    def _tidy(self, lines: Sequence[int], rows: list[list[str]]) -> Records:
        width = len(self.names)
        has_hash_labels = self.layout.hash_labels or 0 in self.literal | self.excluded
        kept = {}
        for line, row in zip(lines, rows):
            if isinstance(row, Comment) and (row.is_spaced() or not self._is_like_data(row)):
                if self._is_like_data(row) and line > self.layout.first:
                    self.note("Rows that start with # and a space are read as empty.")
                    kept[line] = [""] * width  # so it is counted, and keeps its place
            elif isinstance(row, Comment) and not has_hash_labels:
                raise DataError(
                    f"line {line} may be a comment or a row. For a comment, put a space after the "
                    f"# or pass --skip {line}. For rows, pass {advice('--exclude', self.names[0])}"
                )
            elif not filled(row):
                if self.keep_empty and len(row) >= width - (width == 1):
                    kept[line] = [""] * width
            elif filled(row) <= width <= len(row):
                kept[line] = row[:width]
            else:
                problem = f"has {len(row)} cells, and the table has {width} columns"
                raise DataError(f"line {line} {problem}. Correct it, or pass --skip {line}")
        return list(kept), list(kept.values())

    def error(self, line: int, j: int, cell: str, complaint: str) -> DataError:
        return DataError(f"line {line}, column {self.names[j]}: {brief(cell.strip())} {complaint}")


@contextmanager
def open_sheet(path: Any, **options: Any) -> Iterator[Sheet]:
    source = Source(path, options.pop("encoding", "utf-8"), options.pop("skip", None))
    with source.file:
        yield Sheet(source, **options)


def advice(option: str, value: str) -> str:
    """An option as it must be typed in a shell."""
    from shlex import quote

    return option + ("=" if value.startswith("-") else " ") + quote(value)


def is_total_label(cell: str) -> bool:
    return cell.strip().lower().rstrip(":") in TOTALS


def loose(name: str) -> str:
    """A name without what people vary when they type it."""
    if not name.isascii():
        from unicodedata import normalize

        name = normalize("NFKC", name)
    return "".join(name.casefold().replace("_", " ").split())
