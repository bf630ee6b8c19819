"""A file as features, targets and weights: whole, or a block at a time."""

from __future__ import annotations

from itertools import compress
from math import isclose

from purereg.errors import DataError
from purereg.inputs import brief, listing
from purereg.named import indicator_name
from purereg.runtime import TYPE_CHECKING, Any
from purereg.tables.cells import DAYS, is_missing, number
from purereg.tables.layout import check_width
from purereg.tables.sheet import Sheet, SheetReader
from purereg.tables.survey import (
    DATES,
    LEVELS,
    NAMES,
    NOTHING,
    NUMBERS,
    Column,
    find_kinds,
    find_levels,
    find_mark,
)

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Union

    from purereg.tables.sheet import Block
    from purereg.tables.source import Path

    Selector = Union[str, int, None]
    Selectors = Union[str, int, Iterable[Union[str, int]], None]


class Rows(list[Any]):
    """Rows of features. `categories` maps each text column to its levels, the reference first."""

    columns: list[str]
    categories: dict[str, list[str]]


class Targets(list[Any]):
    name: str


class Table:
    """`skipped` counts the rows left out for missing cells; `notes` says what was assumed."""

    def __init__(
        self, reader: TableReader, rows: Iterable[Any], y: list[Any], weights: list[Any] | None
    ) -> None:
        self.X, self.y, self.weights = Rows(rows), Targets(y), weights
        self.names = self.X.columns = reader.names
        self.target = self.y.name = reader.target
        self.categories = self.X.categories = reader.categories
        self.notes, self.skipped = reader.notes, reader.skipped


class TableReader(SheetReader):
    def __init__(
        self,
        sheet: Sheet,
        target: Selector,
        features: Selectors,
        weights: Selector,
        categorical: Selectors,
        exact: bool,
    ) -> None:
        super().__init__(sheet)
        self._exact = exact
        self.skipped, self._first_gap = 0, ""
        outputs = [] if weights is None else [self._find(weights, "--weights")]
        sheet.literal = set(self._find_all(categorical, "--categorical"))
        chosen = self._find_all(features, "--features")
        asked = sheet.literal.union(chosen)
        if target is None:
            free = [j for j in range(len(sheet.names)) if j not in asked and j not in outputs]
            target = free[-1] + 1 if free else -1
        outputs.insert(0, self._find(target, "--target"))
        for j in outputs:
            if j in asked or outputs.count(j) > 1:
                raise DataError(
                    f"column {sheet.names[j]} has two roles. Give --target and --weights "
                    "columns that no other option names."
                )
        if features is None:
            chosen = [j for j in range(len(sheet.names)) if j not in outputs]
            if 0 in chosen and 0 not in asked and self._has_index():
                sheet.note("The header does not name the first column: left out as row labels.")
                chosen.remove(0)
        self._outputs = [Column(j, sheet.names[j]) for j in outputs]
        self._features = [Column(j, sheet.names[j]) for j in chosen]
        self._survey(asked)
        self.target = self._outputs[0].name
        self.categories = {c.name: c.levels for c in self._features if c.kind == LEVELS}
        self.names = [name for column in self._features for name in expanded(column)]
        check_width(len(self.names))
        if len(set(self.names)) < len(self.names):
            raise DataError("a column has the name of another column's indicator. Rename it.")

    def __enter__(self) -> TableReader:
        return self

    def _has_index(self) -> bool:
        return self.has_header and self._sheet.layout.names[0] in ("", "Unnamed: 0")

    def _find(self, selector: str | int, option: str) -> int:
        """The column with this name, or else at this position."""
        text, width = str(selector).strip(), len(self.header)
        found = self._sheet.named(text) if isinstance(selector, str) else None
        if found is not None:
            return found
        if text.removeprefix("-").isdecimal() and len(text) < 9 and 1 <= abs(int(text)) <= width:
            return int(text) - 1 if int(text) > 0 else width + int(text)
        raise DataError(
            f"{option} {brief(selector)} is not a column. Use a position from 1 to {width}, "
            f"or one of: {listing(self.header, 40)}."
        )

    def _find_all(self, selectors: Selectors, option: str) -> list[int]:
        if isinstance(selectors, str):
            parts, joined = selectors.split(","), []
            most = 1 + max(name.count(",") for name in self.header)
            while parts:  # the longest run of parts that is a name wins, since names hold commas
                runs = (n for n in range(most, 1, -1) if self._is_name(",".join(parts[:n])))
                length = next(runs, 1)
                joined.append(",".join(parts[:length]))
                del parts[:length]
            selectors = [name for name in joined if name.strip()]
        elif selectors is None or isinstance(selectors, int):
            selectors = [] if selectors is None else [selectors]
        return list(dict.fromkeys(self._find(selector, option) for selector in selectors))

    def _is_name(self, text: str) -> bool:
        return self._sheet.named(text) is not None

    def _survey(self, asked: set[int]) -> None:
        """Decide what each column holds, and keep the features that a model can use."""
        sheet = self._sheet
        first = next(sheet.blocks(), None)
        if first is None:
            raise DataError("the file has no rows of data. Add some below the header.")
        find_kinds(sheet, self._outputs + self._features)
        for column, option in zip(self._outputs, ("--target", "--weights")):
            if column.kind == NOTHING:
                raise DataError(f"column {column.name} is empty. Choose another with {option}.")
            if column.kind != NUMBERS:
                cells = zip(first[0], first[1][column.position])
                line, cell = next((p for p in cells if not is_missing(p[1])), (first[0][0], ""))
                complaint = f"is not a number. Choose a column of numbers with {option}."
                raise sheet.error(line, column.position, cell, complaint)
        for column in self._features:
            if column.position in sheet.literal:
                column.missing = {""} if column.kind == LEVELS else column.missing
                column.kind = LEVELS
        find_levels(sheet, [c for c in self._features if c.kind == LEVELS], asked)
        for column in self._features[:]:
            if column.kind == DATES and column.position in asked:
                sheet.note(f"Column {column.name} is read as days since 1970-01-01.")
            elif column.kind in (DATES, NAMES):
                self._leave_out(column, f"{column.kind}. Name it in --features to use it")
            elif column.kind == NOTHING:
                self._leave_out(column, column.kind)
        numeric = [c.position for c in self._outputs + self._features if c.kind == NUMBERS]
        sheet.mark = sheet.mark or find_mark(sheet, sorted(numeric))
        self._settle_levels()
        if not self._features:
            raise DataError(
                f"the file has no feature beside {self._outputs[0].name}. "
                + " ".join([*self.notes, "Add a column, or pass --features or --separator."])
            )

    def _leave_out(self, column: Column, contents: str) -> None:
        self._features.remove(column)
        self._sheet.note(f"Column {column.name} is left out: it holds {contents}.")

    def _settle_levels(self) -> None:
        """Keep the levels that the fit will see. Leaving a column out can bring rows back."""
        texts = [column for column in self._features if column.kind == LEVELS]
        single = [column for column in texts if len(column.levels) < 2]
        if not single:
            unseen = self._unseen_levels(texts)
            single = [column for column in texts if len(column.levels) - len(unseen[column]) < 2]
        for column in single:
            self._leave_out(column, "the same text in every row that is used")
        if single:
            return self._settle_levels()
        for column in texts:
            column.levels = [level for level in column.levels if level not in unseen[column]]
            for cell in sorted(column.lines.keys() & column.missing - {""}):
                self._sheet.note(
                    f"{brief(cell)} in column {column.name} (line {column.lines[cell]}) is read as "
                    f"missing. If it is a category among words, pass --categorical {column.name}."
                )
            if len(set(map(str.casefold, column.levels))) < len(column.levels):
                self._sheet.note(f"Column {column.name} has levels that differ only in case.")
        return None

    def _unseen_levels(self, texts: list[Column]) -> dict[Column, set[str]]:
        """The levels that no counted row has. The first rows usually show there are none."""
        unseen = {column: set(column.levels) for column in texts}
        for _, cells in self._sheet.blocks() if texts else ():
            for column in texts:
                for i, cell in enumerate(cells[column.position]):
                    if not unseen[column]:
                        break
                    if cell.strip() in unseen[column] and self._counts(cells, i):
                        unseen[column].remove(cell.strip())
            if not any(unseen.values()):
                break
        if any(len(unseen[column]) == len(column.levels) for column in texts):
            raise no_complete_row()
        return unseen

    def _counts(self, cells: list[Sequence[str]], i: int) -> bool:
        """Whether a row has all its cells, and a weight other than zero."""
        for column in self._outputs + self._features:
            cell = cells[column.position][i]
            if cell.strip() in column.missing if column.kind == LEVELS else is_missing(cell):
                return False
        try:
            return all(number(cells[c.position][i], self._sheet.mark) for c in self._outputs[1:])
        except ValueError:  # refused with its line when the row is read
            return True

    def blocks(self) -> Iterator[Table]:
        """One pass over the file. `notes` and `skipped` are complete when it ends."""
        self.skipped = count = 0
        self._first_gap = ""
        total = 0.0
        for block in self._sheet.blocks():
            table = self._convert(block)
            if table.y:
                count, last = count + len(table.y), float(table.y[-1])
                total += sum(map(float, table.y))
                yield table
        if not count:
            raise no_complete_row()
        if self.skipped:
            rows = "1 row is" if self.skipped == 1 else f"{self.skipped} rows are"
            self._sheet.note(f"{rows} left out for missing cells, first at {self._first_gap}.")
        if count > 4 and last and isclose(total, 2 * last, rel_tol=1e-6):
            self._sheet.note(
                f"The last value of {self.target} is the sum of those above it. If that row "
                "holds totals, start its line with # to leave it out."
            )

    def _convert(self, block: Block) -> Table:
        lines, cells = block
        columns: list[list[Any]] = []
        gaps: dict[int, str] = {}  # the first column that each incomplete row lacks
        for column in self._outputs + self._features:
            if column.kind == LEVELS:
                values: list[Any] = list(map(str.strip, cells[column.position]))
                if has_gaps := not column.missing.isdisjoint(values):
                    values = [None if cell in column.missing else cell for cell in values]
                columns += indicators(values, column.levels)
            else:
                dates = column.kind == DATES
                values, has_gaps = self._sheet.values(block, column.position, dates, self._exact)
                columns.append(values)
            if has_gaps:
                gaps = {i: column.name for i, value in enumerate(values) if value is None} | gaps
        for column in self._outputs[1:]:
            for line, cell, weight in zip(lines, cells[column.position], columns[1]):
                if weight and weight < 0:
                    complaint = "is negative. Weights must be 0 or more."
                    raise self._sheet.error(line, column.position, cell, complaint)
        if gaps:
            first = min(gaps)
            self._first_gap = self._first_gap or f"line {lines[first]}, column {gaps[first]}"
            self.skipped += len(gaps)
            complete = [i not in gaps for i in range(len(lines))]
            columns = [list(compress(values, complete)) for values in columns]
        outputs = len(self._outputs)
        return Table(self, zip(*columns[outputs:]), columns[0], columns[1] if outputs > 1 else None)


def expanded(column: Column) -> list[str]:
    if column.kind != LEVELS:
        return [column.name + DAYS * (column.kind == DATES)]
    return [indicator_name(column.name, level) for level in column.levels[1:]]


def indicators(cells: list[Any], levels: list[str]) -> list[list[int]]:
    """A column of 0 and 1 for each level but the reference."""
    return [[1 if cell == level else 0 for cell in cells] for level in levels[1:]]


def no_complete_row() -> DataError:
    return DataError(
        "every row has a missing cell or a weight of 0. Leave sparse columns out with --features."
    )


def open_table(
    source: Path,
    target: Selector = None,
    features: Selectors = None,
    weights: Selector = None,
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    categorical: Selectors = None,
    exact: bool = False,
) -> TableReader:
    """Open a file, or "-" for standard input, for a `with` block that reads its `blocks()`.

    Columns are given by name or by position from 1. The default target is the last with no role.
    With `exact`, numbers are Fractions of the text as typed.
    """
    sheet = Sheet(source, encoding, separator, decimal, header)
    try:
        return TableReader(sheet, target, features, weights, categorical, exact)
    except BaseException:
        sheet.close()
        raise


def read_table(
    source: Path,
    target: Selector = None,
    features: Selectors = None,
    weights: Selector = None,
    **options: Any,
) -> Table:
    """The whole file as one table. The arguments are those of `open_table`."""
    with open_table(source, target, features, weights, **options) as reader:
        blocks = reader.blocks()
        table = next(blocks)
        for block in blocks:
            table.X += block.X
            table.y += block.y
            if table.weights and block.weights:
                table.weights += block.weights
        table.skipped = reader.skipped
        return table
