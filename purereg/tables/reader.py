"""A file as features, targets and weights: whole, or a block at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, compress

from ..errors import DataError, listing
from ..models.data.coding import Cells, by_value, check_distinct, coded_rows
from ..models.data.columns import CategoryColumn, Column, features_of
from ..models.data.dataset import Dataset
from ..models.data.guesses import is_gap
from ..models.data.schema import Reading, Schema
from ..models.formulas.expressions import evaluate, spelled
from ..runtime import FLOAT_BITS, TYPE_CHECKING
from . import survey
from .body import Block, Body
from .cells import is_blank
from .date_formats import SWAPPABLE
from .fields import CategoryField, DateField, NumberField, numeric_level
from .options import advice
from .roles import Roles
from .shape import check_width
from .sheet import Sheet, open_sheet
from .suspects import ColumnTally, refuse_codes, refuse_negative, refuse_totals
from .table import Table

if TYPE_CHECKING:
    from typing import TypeVar

    from typing_extensions import Unpack

    from ..exact import Number, Vector
    from ..models.formulas.expressions import Expression
    from .fields import Field
    from .options import FileOptions, Path, Selector, Selectors, TableOptions

    Cell = TypeVar("Cell")

ON_REQUEST = (survey.LABELS, survey.NAMES, survey.DATES)  # what is a feature only if it is named


class CompleteRows:
    """The rows of a block that are not among the `incomplete`."""

    def __init__(self, block: Block, incomplete: set[int]) -> None:
        self.block = block
        self._wanted = [i not in incomplete for i in range(len(block.lines))] if incomplete else []
        self.lines = self.select(block.lines)

    def select(self, column: Sequence[Cell]) -> Sequence[Cell]:
        return list(compress(column, self._wanted)) if self._wanted else column


class TableReader:
    """Has the `schema` that its tables will have.

    It passes over the `omitted_lines`, which another formula in a comparison cannot use. In the
    categories that are `numbered`, as in a formula's factors, 1.0 and 1 are one level.
    """

    def __init__(
        self,
        sheet: Sheet,
        target: Selector | None = None,
        features: Selectors = None,
        weights: Selector | None = None,
        categorical: Selectors = None,
        formula: str | None = None,
        omitted_lines: Collection[int] = (),
        numbered: Collection[str] = (),
    ) -> None:
        self.header = sheet.names
        self.notes = sheet.notes
        self.skipped = 0
        self._sheet = sheet
        self._omitted_lines = omitted_lines
        self._roles = Roles(sheet, target, features, weights, categorical, formula)
        roles = self._roles
        self._numbered = roles.factors.union(numbered)
        self.ignores_features = features is not None and not roles.takes_others
        declared = {sheet.positions[name] for name in roles.categorical | roles.factors}
        self._body = Body(sheet, declared, for_prediction=False)
        self._outputs, self._features = self._find_fields()
        self._settle_levels()
        roles.check_weights([field.name for field in self._features])
        self.schema = self._schema(self._reading(weights, formula))

    def _schema(self, reading: Reading) -> Schema:
        roles = self._roles
        target = spelled(roles.target)
        columns: list[Column] = [field.column for field in self._features]
        is_mean_only = roles.request and not roles.features  # y ~ 1
        if not (columns or is_mean_only):
            remedy = "Add a column, or pass --features or --separator."
            raise DataError(" ".join([f"{target} has no feature.", *self.notes, remedy]))
        check_width(len(features_of(columns)))
        check_distinct(columns)
        formula = None
        if roles.request:
            from ..models.data.variables import formula_on

            formula = formula_on(roles.request, columns, roles.others)
        return Schema(columns, True, target, formula, reading)

    def _reading(self, weights: Selector | None, formula: str | None) -> Reading:
        sheet = self._sheet
        patterns = [field.pattern for field in self._features if isinstance(field, DateField)]
        date_formats = sheet.date_formats or sorted(SWAPPABLE.intersection(patterns))
        if isinstance(self._roles.weights, str):  # its name, even if it was given by position
            weights = self._roles.weights
        weights = None if weights is None else str(weights)
        return Reading(sheet.missing, date_formats, weights, formula, bool(sheet.exact))

    def _find_fields(self) -> tuple[list[NumberField], list[Field]]:
        """The fields of the target and the weights, and of the features that a model can use."""
        sheet = self._sheet
        body = self._body
        if next(body.blocks(), None) is None:
            raise DataError("the file has no rows of data. Add some below the header.")
        survey.check_date_format(body)
        outputs = list(map(self._output_position, self._roles.outputs))
        kinds = {sheet.positions[name]: self._kind(name) for name in self._roles.features}
        fields = self._find_categories([j for j in kinds if kinds[j] == survey.CATEGORIES])
        mark = survey.find_mark(body, outputs + [j for j in kinds if kinds[j] == survey.NUMBERS])
        for j, kind in kinds.items():
            if kind == survey.NUMBERS:
                fields[j] = NumberField(sheet, j, mark, is_feature=True)
            elif kind == survey.DATES and self.header[j] in self._roles.asked_for:
                fields[j] = DateField(sheet, j, survey.find_date_format(body, j))
                sheet.note(f"Column {self.header[j]} is read as {fields[j].column.features[0]}.")
            elif kind != survey.CATEGORIES:
                self._leave_out(self.header[j], kind)
        features = [fields[j] for j in kinds if j in fields]
        return [NumberField(sheet, j, mark) for j in outputs], features

    def _output_position(self, name: str) -> int:
        """The position of a column that must hold numbers."""
        roles = self._roles
        j = self._sheet.positions[name]
        is_default = name == roles.target and not roles.is_target_named
        is_label = is_default and survey.has_row_labels(self._body, j)
        kind = survey.LABELS if is_label else survey.kind_of(self._body, j, is_feature=False)
        if kind != survey.NUMBERS:
            option = "--weights" if name == roles.weights else "--target"
            remedy = f"Choose a column of numbers with {option}, or name any codes in --missing."
            raise DataError(f"column {name} holds {kind}. {remedy}")
        return j

    def _kind(self, name: str) -> str:
        """What a feature's column holds."""
        body = self._body
        j = self._sheet.positions[name]
        if j in body.categorical:
            return survey.CATEGORIES
        if name not in self._roles.asked_for and survey.has_row_labels(body, j):
            return survey.LABELS
        kind = survey.kind_of(body, j, is_feature=True)
        return survey.CATEGORIES if kind == survey.DATES and survey.are_seasons(body, j) else kind

    def _find_categories(self, positions: list[int]) -> dict[int, Field]:
        """Fields for those of these text columns that do not hold names."""
        fields = []
        for j in positions:
            respell = numeric_level if self.header[j] in self._numbered else None
            fields.append(CategoryField(CategoryColumn(self.header[j], []), j, respell))
        categories: dict[int, Field] = {}
        for field, counts in survey.count_texts(self._body, fields).items():
            field.missing = self._gaps_among(field, counts)
            levels = [text for text, _ in counts.most_common() if text not in field.missing]
            field.column = CategoryColumn(field.name, levels)
            count = sum(counts[level] for level in levels)
            is_asked_for = field.name in self._roles.asked_for
            if not survey.has_categories(self._body, field, count, is_asked_for):
                self._leave_out(field.name, survey.NAMES)
                continue
            categories[field.position] = field
            gaps = sorted(field.missing - {""})
            if gaps and field.position not in self._body.categorical:
                remedy = f"If it is a level, pass {advice('--categorical', field.name)}"
                self._sheet.note(f"{gaps[0]} in column {field.name} is read as missing. {remedy}")
        return categories

    def _gaps_among(self, field: CategoryField, texts: Collection[str]) -> set[str]:
        """Among words that --categorical declares to be levels, NA may well be North America."""
        j = field.position
        if j in self._body.categorical and survey.kind_of(self._body, j, True) != survey.CATEGORIES:
            return set(filter(is_blank, texts))
        return {""} if field.name in self._roles.categorical else set(filter(is_gap, texts))

    def _leave_out(self, name: str, contents: str) -> None:
        remedy = " List it in --features to use it." if contents in ON_REQUEST else ""
        self._sheet.note(f"Column {name} is left out: it holds {contents}.{remedy}")

    def _settle_levels(self) -> None:
        """Keep the levels that the fit will see. Leaving a column out can bring rows back."""
        while True:
            fields = [field for field in self._features if isinstance(field, CategoryField)]
            used = {field: set(field.column.levels) for field in fields}
            if used and min(map(len, used.values())) > 1:
                used = self._used_levels(fields)
            single = [field for field in used if len(used[field]) < 2]
            if not single:
                break
            for field in single:
                self._features.remove(field)
                self._leave_out(field.name, "the same text in every row that is used")
        for field, levels in used.items():
            in_order = by_value(levels) if field.name in self._roles.factors else sorted(levels)
            field.column = CategoryColumn(field.name, in_order)

    def _used_levels(self, fields: list[CategoryField]) -> dict[CategoryField, set[str]]:
        """The levels in complete rows of weight above 0. The first block usually has them all."""
        used: dict[CategoryField, set[str]] = {field: set() for field in fields}
        for rows in self._complete_rows([]):
            weights = self._weights(rows)
            for field in fields:
                levels = rows.select(field.texts(rows.block))
                used[field].update(levels if weights is None else compress(levels, weights))
            if all(len(used[field]) == len(field.column.levels) for field in fields):
                break
        if not any(used.values()):
            raise DataError("every complete row has a weight of 0. Give some a weight above 0.")
        return used

    def _complete_rows(self, tallies: list[ColumnTally]) -> Iterator[CompleteRows]:
        """One pass: for each block, the rows that lack no cell. The tallies see every row.

        Only a pass with tallies is the one that counts, and so leaves a note.
        """
        fields = [*self._outputs, *self._features]
        gaps = dict.fromkeys(fields, 0)
        count = 0
        first_gap = 0
        self.skipped = 0
        for block in self._body.blocks():
            incomplete: set[int] = set()
            for field in fields:
                missing = field.gaps(block)
                gaps[field] += len(missing)
                incomplete.update(missing)
            if self._omitted_lines:
                lines = enumerate(block.lines)
                incomplete.update(i for i, line in lines if line in self._omitted_lines)
            for tally in tallies:
                tally.add(block)
            if incomplete and not first_gap:
                first_gap = block.lines[min(incomplete)]
            self.skipped += len(incomplete)
            count += len(block.lines) - len(incomplete)
            if len(incomplete) < len(block.lines):
                yield CompleteRows(block, incomplete)
        if self.skipped and not self._omitted_lines:
            note = self._describe_gaps(gaps, count, first_gap)
            if tallies:
                self._sheet.note(note)

    def _describe_gaps(self, gaps: dict[Field, int], count: int, first_gap: int) -> str:
        """Which columns cost rows. It is an error if they leave too few rows to fit."""
        worst = sorted(filter(gaps.get, gaps), key=gaps.__getitem__, reverse=True)
        counts = listing([f"{field.name} lacks {gaps[field]}" for field in worst])
        rows = "1 row is" if self.skipped == 1 else f"{self.skipped} rows are"
        sentence = f"{rows} left out for missing cells, first at line {first_gap}: {counts}."
        # Keep the fullest features, as long as together they can cost only half of the rows.
        fullest = sorted(self._features, key=gaps.__getitem__)
        costs = accumulate(map(gaps.__getitem__, fullest))
        sparse = [f.name for f, cost in zip(fullest, costs) if 2 * cost > count + self.skipped]
        can_exclude = count < self.skipped and 0 < len(sparse) < len(fullest)
        if can_exclude:
            sentence += f" To keep more rows, pass {advice('--exclude', ','.join(sparse))}"
        if not count or (can_exclude and count <= len(fullest)):
            raise DataError(f"too few rows are complete. {sentence}")
        return sentence

    def _computed(self, expression: Expression, rows: CompleteRows) -> list[Number]:
        cells = {field.name: rows.select(field.read(rows.block)) for field in self._outputs}
        return evaluate(expression, cells, rows.lines, "line")

    def _weights(self, rows: CompleteRows) -> list[Number] | None:
        expression = self._roles.weights
        if expression is None:
            return None
        weights = self._computed(expression, rows)
        refuse_negative(expression, weights, rows.lines)
        return weights

    def _dataset(self, rows: CompleteRows) -> Dataset:
        schema = self.schema
        y = self._computed(self._roles.target, rows)
        weights = self._weights(rows)
        cells: list[Cells] = [rows.select(field.read(rows.block)) for field in self._features]
        X = coded_rows(schema.columns, cells, len(y))
        if not schema.variables_are_features:  # refuse now, while the rows' lines are known
            features = dict(zip(schema.features, zip(*X)))
            for variable in schema.terms.variables:
                evaluate(variable, features, rows.lines, "line")
        return Dataset(schema, X, [FLOAT_BITS] * len(schema.features), y, weights)

    def blocks(self) -> Iterator[Table]:
        """One pass over the file. `notes` and `skipped` are complete when it ends.

        A refusal that rests on a whole column, such as one of a missing-value code, comes then too.
        """
        fields = [*self._outputs, *self._features]
        numeric = {field.position: field for field in fields if isinstance(field, NumberField)}
        tallies = [ColumnTally(field) for field in numeric.values()]
        for rows in self._complete_rows(tallies):
            if self._sheet.may_have_totals and rows.block.lines[-1] in rows.lines:
                refuse_totals(numeric.values(), rows.block)
            yield Table(self._dataset(rows), rows.lines, self.notes, self.skipped)
        refuse_codes(self._sheet, tallies)

    def whole(self) -> Table:
        X: list[Vector] = []
        y: list[Number] = []
        weights: list[Number] = []
        lines: list[int] = []
        for block in self.blocks():
            X += block.data.rows
            y += block.data.y
            weights += block.weights or ()
            lines += block.lines
        data = Dataset(self.schema, X, block.data.bits, y, weights or None)
        return Table(data, lines, self.notes, self.skipped)


def refuse_idle_features(readers: list[TableReader]) -> None:
    if all(reader.ignores_features for reader in readers):
        raise DataError(
            "--features says what the dot in a formula stands for. Drop it, or add a dot."
        )


@contextmanager
def open_table(
    source: Path,
    target: Selector | None = None,
    features: Selectors = None,
    weights: Selector | None = None,
    *,
    categorical: Selectors = None,
    formula: str | None = None,
    **options: Unpack[FileOptions],
) -> Iterator[TableReader]:
    """Open a file, or "-" for standard input, for a `with` block that reads its `blocks()`.

    Columns are given by name or by position from 1. The default target is the last with no role.
    docs/files.md describes the options.
    """
    with open_sheet(source, **options) as sheet:
        reader = TableReader(sheet, target, features, weights, categorical, formula)
        refuse_idle_features([reader])
        yield reader


def read_table(
    source: Path,
    target: Selector | None = None,
    features: Selectors = None,
    weights: Selector | None = None,
    **options: Unpack[TableOptions],
) -> Table:
    """The whole file as one table. The arguments are those of `open_table`."""
    with open_table(source, target, features, weights, **options) as reader:
        return reader.whole()
