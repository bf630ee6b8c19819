"""A file as features, targets and weights: whole, or a block at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, compress, repeat
from math import isclose

from ..errors import DataError, listing
from ..formulas.expressions import columns_in, evaluate, spelled
from ..inputs.coded import coded_request
from ..inputs.named import by_value
from ..runtime import Any
from . import dates, survey
from .column import DATES, LEVELS, NAMES, NOTHING, NUMBERS, Column
from .layout import check_width
from .sheet import Block, Sheet, advice, open_sheet
from .table import Table


class TableReader:
    """Has the `names`, `target`, `categories` and `reading` that its tables will have."""

    def __init__(
        self, sheet: Sheet, target: Any, features: Any, weights: Any, categorical: Any, formula: Any
    ) -> None:
        self._sheet = sheet
        self.header = sheet.names
        self.notes = sheet.notes
        sheet.literal = set(sheet.find_all(categorical, "--categorical"))
        chosen = sheet.find_all(features, "--features")
        if not (top := next(sheet.blocks(), None)):
            raise DataError("the file has no rows of data. Add some below the header.")
        self._weights = sheet.expression(weights, "--weights")
        request = None if formula is None else _request(sheet, formula, target)
        reserved = sheet.literal.union(chosen, sheet.excluded)
        self._target = request.target if request else self._find_target(top, target, reserved)
        self._outputs = self._find_outputs(reserved)
        excluded = [self.header[j] for j in sheet.excluded]
        taken = [*columns_in(self._target), self._weights, *excluded]
        positions = range(len(self.header)) if features is None else chosen
        others = used = [self.header[j] for j in positions if self.header[j] not in taken]
        if request:
            used = request.columns_used(others)
            sheet.literal.update(map(self.header.index, request.categorical))
            chosen += map(self.header.index, request.inputs)
        self._features = [Column(sheet, self.header.index(name)) for name in used]
        for column in self._features:
            column.by_value = column.name in getattr(request, "categorical", ())
        self._survey(top, sheet.literal.union(chosen))
        self._settle_levels()
        self.target = spelled(self._target)
        if not self._features:
            remedy = "Add a column, or pass --features or --separator."
            raise DataError(" ".join([f"{self.target} has no feature.", *self.notes, remedy]))
        self.categories = {c.name: c.levels for c in self._features if c.kind == LEVELS}
        self.names = [name for column in self._features for name in column.feature_names()]
        check_width(len(self.names))
        if len(set(self.names)) < len(self.names):
            raise DataError("a column has the name of another column's indicator. Rename it.")
        orders = dates.SWAPPABLE.intersection(column.date_format for column in self._features)
        reading = {
            "missing": sheet.missing,
            "date_format": sheet.date_formats or sorted(orders),
            "weights": self._weights if isinstance(self._weights, str) else weights,
            "formula": formula,
            "exact": bool(sheet.exact),
        }
        self.reading = {key: value for key, value in reading.items() if value}
        self.formula = request and coded_request(request, self.names, self.categories, others)
        self.skipped = 0

    def _find_target(self, top: Block, target: Any, reserved: set[int]) -> str:
        if target is not None:
            return self.header[self._sheet.find(target, "--target")]
        candidates = {j for j, name in enumerate(self.header) if name != self._weights}
        j = max(candidates - reserved, default=0)
        if survey.is_row_label(self.header[j], top.cells[j]):
            raise DataError(f"column {self.header[j]} holds row labels. Name the --target.")
        return self.header[j]

    def _find_outputs(self, reserved: set[int]) -> list[Column]:
        """The columns that the target and the weights are computed from."""
        for name in filter(self.header.__contains__, [self._target, self._weights]):
            if self.header.index(name) in reserved or self._target == self._weights:
                raise DataError(f"column {name} has two roles. Name it in one option.")
        names = dict.fromkeys(columns_in(self._target) + columns_in(self._weights))
        roles = {name: "--weights" if name == self._weights else "--target" for name in names}
        return [Column(self._sheet, self.header.index(name), roles[name]) for name in names]

    def _computed(self, expression: Any, values: dict[Any, Any]) -> list[Any]:
        cells = {column.name: values[column] for column in self._outputs}
        return evaluate(expression, cells, values["lines"], "line")

    def _survey(self, top: Block, asked: set[int]) -> None:
        """Decide what each column holds, and keep the features that a model can use."""
        sheet = self._sheet
        survey.find_kinds(sheet, self._outputs + self._features)
        for column in self._outputs:
            if column.kind != NUMBERS:
                remedy = f"Choose numbers with {column.option}, or name any codes in --missing."
                raise DataError(f"column {column.name} holds {column.kind}. {remedy}")
        has_index = sheet.layout.has_header and sheet.layout.names[0] in ("", "Unnamed: 0")
        for column in self._features[:]:
            j = column.position
            is_label = (j == 0 and has_index) or survey.is_row_label(column.name, top.cells[j])
            if j in sheet.literal:
                column.missing = {""} if column.kind == LEVELS else column.missing
                column.kind = LEVELS
            elif is_label and j not in asked:
                self._leave_out(column, "row labels. List it in --features to use it")
        survey.find_levels(sheet, [c for c in self._features if c.kind == LEVELS], asked)
        for column in self._features[:]:
            if column.kind == DATES and column.position in asked:
                survey.find_date_format(column)
                sheet.note(f"Column {column.name} is read as {column.feature_names()[0]}.")
            elif column.kind in (DATES, NAMES):
                self._leave_out(column, f"{column.kind}. List it in --features to use it")
            elif column.kind == NOTHING:
                self._leave_out(column, column.kind)
        sheet.mark = sheet.mark or survey.find_mark(sheet, self._outputs + self._features)

    def _leave_out(self, column: Column, contents: str) -> None:
        self._features.remove(column)
        self._sheet.note(f"Column {column.name} is left out: it holds {contents}.")

    def _settle_levels(self) -> None:
        """Keep the levels that the fit will see. Leaving a column out can bring rows back."""
        used = {column: set(column.levels) for column in self._features if column.kind == LEVELS}
        if used and min(map(len, used.values())) > 1:
            used = self._used_levels(list(used))
        if single := [column for column in used if len(used[column]) < 2]:
            for column in single:
                self._leave_out(column, "the same text in every row that is used")
            return self._settle_levels()
        for column in used:
            column.levels = (by_value if column.by_value else sorted)(used[column])
            for cell in sorted(column.lines.keys() & column.missing - {""}):
                remedy = f"If it is a level, pass {advice('--categorical', column.name)}"
                self._sheet.note(f"{cell} in column {column.name} is read as missing. {remedy}")
        return None

    def _used_levels(self, texts: list[Column]) -> dict[Column, set[str]]:
        """The levels in complete rows of weight above 0. The first block usually has them all."""
        used: dict[Column, set[str]] = {column: set() for column in texts}
        for values in self._complete_rows():
            weights = self._computed(self._weights, values) if self._weights else repeat(1)
            for column in texts:
                used[column].update(compress(values[column], weights))
            if all(len(used[column]) == len(column.levels) for column in texts):
                break
        if not any(used.values()):
            raise DataError("every complete row has a weight of 0. Give some a weight above 0.")
        return used

    def _complete_rows(self) -> Iterator[dict[Any, Any]]:
        """For each block, the rows that lack no cell: each column's values, and their "lines"."""
        columns = self._outputs + self._features
        unshared = self._sheet.unshared
        gaps = dict.fromkeys(columns, 0)
        self.skipped = count = first_gap = 0
        for block in self._sheet.blocks():
            values: dict[Any, Any] = {"lines": block.lines}
            incomplete: set[int] = set()
            for column in columns:
                values[column], has_gaps = column.read(block)
                if has_gaps:
                    gaps[column] += values[column].count(None)
                    incomplete.update(i for i, v in enumerate(values[column]) if v is None)
            if unshared:
                incomplete.update(i for i, line in enumerate(block.lines) if line in unshared)
            if incomplete:
                first_gap = first_gap or block.lines[min(incomplete)]
                complete = [i not in incomplete for i in range(len(block.lines))]
                values = {key: list(compress(cells, complete)) for key, cells in values.items()}
            self.skipped += len(incomplete)
            count += len(block.lines) - len(incomplete)
            if len(incomplete) < len(block.lines):
                yield values
        if self.skipped:
            self._gaps = "" if unshared else self._describe_gaps(gaps, count, first_gap)

    def _describe_gaps(self, gaps: dict[Column, int], count: int, first_gap: int) -> str:
        """Which columns cost rows. It is an error if they leave too few rows to fit."""
        worst = sorted(filter(gaps.get, gaps), key=gaps.__getitem__, reverse=True)
        counts = listing([f"{column.name} lacks {gaps[column]}" for column in worst])
        rows = "1 row is" if self.skipped == 1 else f"{self.skipped} rows are"
        sentence = f"{rows} left out for missing cells, first at line {first_gap}: {counts}."
        # Keep the fullest features, as long as together they can cost only half of the rows.
        fullest = sorted(self._features, key=gaps.__getitem__)
        costs = accumulate(map(gaps.__getitem__, fullest))
        sparse = [c.name for c, cost in zip(fullest, costs) if 2 * cost > count + self.skipped]
        can_exclude = count < self.skipped and 0 < len(sparse) < len(fullest)
        if can_exclude:
            sentence += f" To keep more rows, pass {advice('--exclude', ','.join(sparse))}"
        if not count or (can_exclude and count <= len(fullest)):
            raise DataError(f"too few rows are complete. {sentence}")
        return sentence

    def blocks(self) -> Iterator[Table]:
        """One pass over the file. `notes` and `skipped` are complete when it ends."""
        count = 0
        total = 0.0
        last = 0.0
        for values in self._complete_rows():
            y = self._computed(self._target, values)
            lines = values["lines"]
            weights = self._weights and self._computed(self._weights, values)
            if weights and min(weights) < 0:
                line = lines[weights.index(min(weights))]
                raise DataError(f"line {line} has a negative weight. Correct it, or --skip it.")
            features = [f for column in self._features for f in column.features(values[column])]
            for expression in self.formula.expressions if self.formula else ():
                evaluate(expression, dict(zip(self.names, features)), lines, "line")  # or refuse
            count = count + len(y)
            total = total + sum(map(float, y))
            last = float(y[-1])
            yield Table(self, zip(*features), y, weights, lines)
        if self.skipped:
            self._sheet.note(self._gaps)
        if count > 4 and last and isclose(total, 2 * last, rel_tol=1e-6):
            self._sheet.note(f"The last {self.target} sums the rest. If it is a total, --skip it.")

    def whole(self) -> Table:
        blocks = list(self.blocks())
        X = [row for block in blocks for row in block.X]
        y = [value for block in blocks for value in block.y]
        weights = [weight for block in blocks for weight in block.weights or ()]
        lines = [line for block in blocks for line in block.lines]
        return Table(self, X, y, weights or None, lines)


def _request(sheet: Sheet, formula: Any, target: Any) -> Any:
    from ..formulas.request import Request

    if target is not None:
        raise DataError("a formula names its own target. Drop --target.")
    return Request(formula, sheet.spelling, sheet.names)


@contextmanager
def open_table(
    source: Any, target: Any = None, features: Any = None, weights: Any = None, **options: Any
) -> Iterator[TableReader]:
    """Open a file, or "-" for standard input, for a `with` block that reads its `blocks()`.

    Columns are given by name or by position from 1. The default target is the last with no role.
    docs/files.md describes the options.
    """
    categorical = options.pop("categorical", None)
    formula = options.pop("formula", None)
    with open_sheet(source, **options) as sheet:
        yield TableReader(sheet, target, features, weights, categorical, formula)


def read_table(source: Any, *columns: Any, **options: Any) -> Table:
    """The whole file as one table. The arguments are those of `open_table`."""
    with open_table(source, *columns, **options) as reader:
        return reader.whole()
