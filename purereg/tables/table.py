"""What reading a file or a formula gives: a dataset, and lists of it that carry their names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from ..errors import DataError
from ..exact import Ratio
from ..models.data.coding import decoded
from ..models.data.dataset import Dataset
from ..models.data.read import read_features
from ..models.sums.design import term_rows
from ..runtime import Any, Floats

SHOWN_ROWS = 10  # in Jupyter


class Labelled(list[Any]):
    """A list from a table. It and its slices know their `origin`: the table, less its rows."""

    origin: Dataset

    def _like(self, items: list[Any]) -> Any:
        labelled = type(self)(items)
        labelled.origin = self.origin
        return labelled

    def __getitem__(self, index: Any) -> Any:
        found = list.__getitem__(self, index)
        return self._like(found) if isinstance(index, slice) else found

    def __add__(self, other: list[Any]) -> Any:
        return self.copy().__iadd__(other)

    def __iadd__(self, other: Iterable[Any]) -> Any:
        self.extend(other)
        return self

    def extend(self, other: Iterable[Any]) -> None:
        if isinstance(other, Labelled) and other.meaning() != self.meaning():
            raise DataError(
                "these tables have other columns, levels or targets, so their rows mean different "
                "things. Join the data before you read it, or give each table to partial_fit."
            )
        super().extend(other)

    def meaning(self) -> object:
        raise NotImplementedError

    def copy(self) -> Any:
        return self._like(self)


class Rows(Labelled):
    """Tuples of features, or for a formula `FormulaRow`s."""

    @property
    def columns(self) -> list[str]:
        return list(self.origin.schema.features)

    def meaning(self) -> object:
        """A formula's rows hold their levels as text, so those may differ."""
        return self.origin.schema.formula or self.origin.schema.columns


class Targets(Labelled):
    @property
    def name(self) -> str:
        return self.origin.schema.target

    def meaning(self) -> object:
        return self.name


class FormulaRow(dict[str, object]):
    """A row's raw cells, by name. As a plain list of numbers, it could pass for the terms."""

    origin: Dataset

    def copy(self) -> FormulaRow:
        row = FormulaRow(self)
        row.origin = self.origin
        return row


class Table:
    """`lines` are the rows' line numbers. `skipped` counts those left out, and `notes` say why."""

    def __init__(self, data: Dataset, lines: Sequence[int], notes: list[str], skipped: int) -> None:
        self.data = data
        self.lines = list(lines)
        self.notes = notes
        self.skipped = skipped
        self.names = list(data.schema.features)
        self.target = data.schema.target
        self.categories = {each.name: list(each.levels) for each in data.schema.categories()}
        self.weights = None if data.weights is None else list(data.weights)
        self._origin = Dataset(data.schema, [], data.bits)

    @cached_property
    def X(self) -> Rows:
        rows = Rows(self._formula_rows() if self.data.schema.formula else self.data.rows)
        rows.origin = self._origin
        return rows

    @cached_property
    def y(self) -> Targets:
        targets = Targets(self.data.y)
        targets.origin = self._origin
        return targets

    @property
    def term_names(self) -> list[str]:
        return self.data.schema.terms.names()[1:]

    def design(self) -> list[Floats]:
        """The terms of `X` as rows of floats, without the intercept's column."""
        return term_rows(read_features(self.X, self.data.schema))

    def _repr_html_(self) -> str:
        """The first rows, as the features that a model is given."""
        from ..models.drawing.markup import html_table, paragraphs

        head = self.data.between(0, SHOWN_ROWS)
        header = ["line", *self.names, self.target]
        rows = [[line, *row, y] for line, row, y in zip(self.lines, head.rows, head.y)]
        if head.weights:
            header.append("weight")
            rows = [[*row, weight] for row, weight in zip(rows, head.weights)]
        cells = [[str(float(v) if isinstance(v, Ratio) else v) for v in row] for row in rows]
        notes = [f"{len(rows)} of {len(self.data.rows)} rows.", *self.notes]
        return html_table(header, cells) + paragraphs(notes)

    def _formula_rows(self) -> list[FormulaRow]:
        cells = decoded(self.data.schema.columns, self.data.rows)
        rows = []
        for i in range(len(self.data.rows)):
            row = FormulaRow({name: column[i] for name, column in cells.items()})
            row.origin = self._origin
            rows.append(row)
        return rows
