"""An open file with its options: the table's header, and its columns by name."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ..errors import DataError, brief, listing
from ..runtime import TYPE_CHECKING
from .cells import loose
from .header import Header
from .options import NONE, line_range, listed, skip_advice
from .shape import Shape, find_shape
from .source import Source, open_bytes

if TYPE_CHECKING:
    from typing import IO

    from typing_extensions import Unpack

    from ..models.formulas.expressions import Expression
    from .options import FileOptions, Listed, Path, Selector, Selectors

HEAD_ROWS = (100, 1000)  # the second is for a preamble that fills the first
HEAD_CHARACTERS = 1 << 19
ROW_LABELS = "Unnamed: 0"  # as pandas calls a first column that has no name


class Sheet:
    """The keywords are the `FileOptions`. `notes` has all that is said about the file."""

    def __init__(
        self,
        file: IO[bytes],
        name: str,
        *,
        encoding: str = "utf-8",
        separator: str | None = None,
        decimal: str | None = None,
        header: bool | None = None,
        skip: Listed = None,
        exclude: Selectors = None,
        missing: Listed = None,
        date_format: str | list[str] | None = None,
        exact: bool = False,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise DataError(f"--decimal is {brief(decimal)}. Use a point or a comma.")
        self.decimal = decimal
        self.exact = exact
        self.missing = listed(missing)
        patterns = date_format or []
        self.date_formats = [patterns] if isinstance(patterns, str) else patterns
        skipped = listed(skip)
        self.may_have_totals = NONE not in skipped
        self.source = Source(file, name, encoding, [line_range(s) for s in skipped if s != NONE])
        self.shape = self._find_shape(separator)
        self.header = Header(self.shape, header)
        self.notes = self.header.notes
        self.names = self._distinct_names()
        self.positions = {name: j for j, name in enumerate(self.names)}
        self.excluded = set(self.find_all(exclude, "--exclude"))

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def _find_shape(self, separator: str | None) -> Shape:
        for rows in HEAD_ROWS:
            head = self._head(rows)
            shape = find_shape(head, separator, self.decimal, self.missing)
            if len(head) < rows or shape.ends_in_data():
                break
        return shape

    def _head(self, most_rows: int) -> list[str]:
        """The first lines, of which comments and blank ones do not count."""
        head = []
        rows = 0
        characters = 0
        for line in self.source.lines():
            head.append(line)
            rows += line[0] not in "#\n"
            characters += len(line)
            if rows >= most_rows or characters > HEAD_CHARACTERS * (1 if rows > 2 else 4):
                break
        return head

    def _distinct_names(self) -> list[str]:
        """A name that is made up is never like one in the header, so it cannot stand in for it."""
        header = self.header
        taken = set(map(loose, header.names))
        names: dict[str, None] = {}
        for position, given in enumerate(header.names, 1):
            name = given or (ROW_LABELS if position == 1 and header.is_given else f"x{position}")
            while name in names or (name != given and loose(name) in taken):
                name += f".{position}"
            if given and name != given:
                self.notes.append(f"Column {position} is also named {given}, so it is now {name}.")
            names[name] = None
        return list(names)

    def named(self, name: str) -> int | None:
        """The column of this name, or else the only one that differs in case and spacing alone."""
        if name in self.positions:
            return self.positions[name]
        wanted = loose(name)
        written = [given or made_up for given, made_up in zip(self.header.names, self.names)]
        alike = [j for j, other in enumerate(written) if loose(other) == wanted]
        alike = [j for j in alike if written[j].split() == name.split()] or alike
        if len(alike) > 1:
            remedy = "Spell it exactly, or make those differ."
            raise DataError(f"{brief(name)} is like several columns' names. {remedy}")
        return alike[0] if alike else None

    def place_of(self, name: str, known: Collection[str]) -> int | None:
        """Where a model's column is, given all the names that are `known` to the model.

        One with a twin among those, as T may have in t, may differ only by stray spaces.
        """
        j = self.named(name)
        if j is None or self.names[j] == name:
            return j
        if self.names[j].split() == name.split() and self.names[j] not in known:
            return j
        others = (loose(other) for other in known if other != name)
        return None if loose(name) in others else j

    def respell(self, names: list[str]) -> None:
        """Take on a model's spelling of the columns."""
        for name in names:
            j = self.place_of(name, names)
            if j is not None:
                self.positions[name] = self.positions.pop(self.names[j])
                self.names[j] = name

    def spelling(self, name: str) -> str | None:
        """The header's own spelling of a name, unless there is no such column."""
        found = self.named(name)
        if found is None:
            self._refuse_higher_header(name)
        return None if found is None else self.names[found]

    def expression(self, selector: Selector, option: str) -> Expression:
        """A column's name, or arithmetic on columns such as 1/x^2."""
        is_arithmetic = not set(str(selector)).isdisjoint("+*/^(")
        if not is_arithmetic or self.named(str(selector)) is not None:
            return self.names[self.find(selector, option)]
        from ..models.formulas.parser import arithmetic, parse

        return arithmetic(parse(selector, self.spelling, self.names))

    def find(self, selector: Selector, option: str) -> int:
        """The column with this name, or else at this position."""
        text = str(selector).strip()
        width = len(self.names)
        found = self.named(text) if isinstance(selector, str) else None
        if found is not None:
            return found
        if text.removeprefix("-").isdecimal() and len(text) < 9 and 1 <= abs(int(text)) <= width:
            return int(text) - 1 if int(text) > 0 else width + int(text)
        self._refuse_higher_header(text)
        raise DataError(
            f"{option} {brief(selector)} is not a column. Use a position from 1 to {width}, "
            f"or one of: {listing(self.names, 40)}."
        )

    def _refuse_higher_header(self, name: str) -> None:
        """A name that the user found above the table shows which line is the header."""
        for line, row in self.shape.rows.items():
            if name in row and line + 1 < self.header.start:
                skip = skip_advice(range(line + 1, self.header.start))
                raise DataError(
                    f"{brief(name)} is not a column. Pass {skip} if line {line} is the header."
                )

    def find_all(self, selectors: Selectors, option: str) -> list[int]:
        """The columns for one selector, a list of them, or text with commas."""
        if selectors is None:
            return []
        if isinstance(selectors, int):
            selectors = [selectors]
        elif isinstance(selectors, str):
            selectors = self._split_at_commas(selectors)
        return list(dict.fromkeys(self.find(s, option) for s in selectors if str(s).strip()))

    def _split_at_commas(self, text: str) -> list[str]:
        """Names can hold commas, so the longest run of parts that is a name wins."""
        parts = text.split(",")
        most = 1 + max(name.count(",") for name in self.names)
        selectors = []
        while parts:
            length = most
            while length > 1 and self.named(",".join(parts[:length])) is None:
                length -= 1
            selectors.append(",".join(parts[:length]))
            del parts[:length]
        return selectors

    def error(self, line: int, j: int, cell: str, complaint: str) -> DataError:
        return DataError(f"line {line}, column {self.names[j]}: {brief(cell.strip())} {complaint}")


@contextmanager
def open_sheet(path: Path, **options: Unpack[FileOptions]) -> Iterator[Sheet]:
    with open_bytes(path) as file:
        yield Sheet(file, "standard input" if path == "-" else os.fspath(path), **options)
