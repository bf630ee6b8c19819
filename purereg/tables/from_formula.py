"""`from_formula`: a frame or a dict as the table that the same CSV file would give."""

from __future__ import annotations

from ..errors import DataError, listing
from ..exact import Vector
from ..models.data.coding import by_value, category, check_distinct, level_of
from ..models.data.columns import CategoryColumn, Column, DateColumn, LeftOutColumn
from ..models.data.containers import is_missing, labels_of
from ..models.data.dataset import Dataset
from ..models.data.frames import Frame, coded_series
from ..models.data.kinds import column_of, holds_row_labels, refuse_gaps
from ..models.data.read import read_weights
from ..models.data.schema import Reading, Schema
from ..models.data.series import Series
from ..models.data.variables import formula_on
from ..models.formulas.expressions import Expression, columns_in, evaluate, spelled
from ..models.formulas.parser import arithmetic, parse
from ..models.formulas.request import Request
from .table import Table


def from_formula(formula: str, data: object, weights: object = None) -> Table:
    """`weights` is a column's name, an expression of columns, or one number for each row.

    A row with a missing cell in a used column is left out.

    >>> from purereg import LinearRegression
    >>> table = from_formula("y ~ x + x^2", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 10]})
    >>> LinearRegression().fit(table.X, table.y).predict([{"x": 4}])
    [17.0]
    """
    if labels_of(data, "data") is None and not isinstance(data, list):
        raise DataError("data must have named columns. Pass a frame, a dict or a list of dicts.")
    frame = Frame(data)
    names = frame.names
    find = {name: name for name in names}.get
    request = Request(formula, find, names)
    weighting: Expression | None = None
    outputs = columns_in(request.target)
    if isinstance(weights, str):
        weighting = find(weights) or arithmetic(parse(weights, find, names))
    others = [name for name in names if name not in outputs and name != weighting]
    weighing = columns_in(weighting)
    outputs += weighing

    inputs = request.columns_used(others)
    unasked = [name for name in inputs if name not in request.inputs]
    labels = [name for name in unasked if holds_row_labels(frame[name])]
    found = [_column(frame[name], request) for name in inputs if name not in labels]
    columns = [column for column in found if isinstance(column, Column)]
    from_dot = [column for column in columns if column.name in unasked]
    _refuse_doubtful(from_dot, weighing if len(names) > 2 else [])

    while True:  # leaving a column out can bring rows back
        used = [frame[name] for name in dict.fromkeys([c.name for c in columns] + outputs)]
        complete = _complete_rows(used)
        single = [c for c in from_dot if c in columns and _has_one_level(frame[c.name], complete)]
        if not single:
            break
        columns = [column for column in columns if column not in single]
        found += [LeftOutColumn(column.name, set(), 0) for column in single]
    count = len(used[0].values)
    notes = [f"Left out, as row labels: {listing(labels)}."] if labels else []
    skipped = count - len(complete)
    if skipped:
        notes.append(f"Rows left out for missing cells: {skipped}.")
        for series in used:
            series.values = [series.values[i] for i in complete]
        columns = [_narrowed(column, series) for column, series in zip(columns, used)]

    check_distinct(columns)
    schema = Schema(
        columns,
        True,
        spelled(request.target),
        formula_on(request, columns, others),
        Reading(weights=weights if isinstance(weights, str) else None, formula=formula),
        [column for column in found if isinstance(column, LeftOutColumn)],
    )
    features = coded_series(schema, columns, used)
    cells = {series.name: series.values for series in used}
    row_weights: Vector | None
    if weighting is not None:
        row_weights = evaluate(weighting, cells, complete, "row")
    else:
        given = read_weights(weights, count)
        row_weights = None if given is None else [given[i] for i in complete]
    y = evaluate(request.target, cells, complete, "row")
    dataset = Dataset(schema, features.rows, features.bits, y, row_weights)
    return Table(dataset, complete, notes, skipped)


def _column(series: Series, request: Request) -> Column | LeftOutColumn:
    """As in R, True and False are levels. So is text that is named, however many cells differ."""
    if series.is_boolean:
        return category(series.name, ["False", "True"])
    if series.name in request.categorical:
        levels = by_value(set(series.texts()))
        if not series.is_categorical:
            refuse_gaps(series.name, levels)
        return category(series.name, levels)
    return column_of(series, series.name in request.inputs)


def _refuse_doubtful(from_dot: list[Column], weighing: list[str]) -> None:
    """In weights of 1/x^2, x is a feature too, but in 1/sd^2, sd is not. A dot cannot tell."""
    for column in from_dot:
        if column.name in weighing or isinstance(column, DateColumn):
            purpose = "for the weights" if column.name in weighing else "to date the rows"
            raise DataError(
                f"column {column.name} may be there only {purpose}. In the formula, subtract it "
                "from the dot if so, or add it by name if not."
            )


def _complete_rows(used: list[Series]) -> list[int]:
    rows = zip(*[series.values for series in used])
    complete = [i for i, row in enumerate(rows) if not any(map(is_missing, row))]
    if not complete:
        raise DataError("every row has a missing cell. Fill them, or use fewer columns.")
    return complete


def _has_one_level(series: Series, rows: list[int]) -> bool:
    has_levels = series.is_text or series.is_boolean
    return has_levels and len({level_of(series.values[i]) for i in rows}) == 1


def _narrowed(column: Column, series: Series) -> Column:
    """The column with only the levels that the series still has."""
    if not isinstance(column, CategoryColumn) or series.is_boolean:
        return column
    return category(column.name, sorted(set(series.texts()), key=column.levels.index))
