"""`from_formula`: a frame or a dict as the table that the same CSV file would give."""

from __future__ import annotations

from ..errors import DataError
from ..exact import Vector
from ..models.data.coding import check_distinct
from ..models.data.columns import Column, LeftOutColumn
from ..models.data.dataset import Dataset
from ..models.data.frames import Frame, Series, is_missing, refuse_lazy
from ..models.data.levels import by_value, category
from ..models.data.read import read_weights
from ..models.data.schema import Reading, Schema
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
    refuse_lazy(data, "data")
    if not (isinstance(data, (dict, list)) or hasattr(type(data), "columns")):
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
    inputs = request.columns_used(others)
    if weighting is not None:
        outputs += columns_in(weighting)

    used = [frame[name].values for name in inputs + outputs]
    count = len(used[0])
    complete = [i for i, row in enumerate(zip(*used)) if not any(map(is_missing, row))]
    if not complete:
        raise DataError("every row has a missing cell. Fill them, or use fewer columns.")
    frame = frame.subset(inputs + outputs, complete)

    bare = request.bare_columns(others)
    found = [_column(frame[name], request, name in bare) for name in inputs]
    columns = [column for column in found if isinstance(column, Column)]
    check_distinct(columns)
    if weighting is not None and len(names) > 2:
        from_dot = [column.name for column in columns if column.name not in request.inputs]
        _refuse_doubtful([name for name in columns_in(weighting) if name in from_dot])
    schema = Schema(
        columns,
        True,
        spelled(request.target),
        formula_on(request, columns, others),
        Reading(weights=weights if isinstance(weights, str) else None, formula=formula),
        [column for column in found if isinstance(column, LeftOutColumn)],
    )
    features = frame.coded_as(schema)
    cells = {name: frame[name].values for name in outputs}
    row_weights: Vector | None
    if weighting is not None:
        row_weights = evaluate(weighting, cells, complete, "row")
    else:
        given = read_weights(weights, count)
        row_weights = None if given is None else [given[i] for i in complete]
    y = evaluate(request.target, cells, complete, "row")
    skipped = count - len(complete)
    notes = [f"Rows left out for missing cells: {skipped}."] if skipped else []
    dataset = Dataset(schema, features.rows, features.bits, y, row_weights)
    return Table(dataset, complete, notes, skipped)


def _refuse_doubtful(names: list[str]) -> None:
    """In weights of 1/x^2, x is a feature too, but in 1/sd^2, sd is not. A dot cannot tell."""
    if names:
        raise DataError(
            f"column {names[0]} may be there only for the weights. In the formula, subtract it "
            "from the dot if so, or add it by name if not."
        )


def _column(series: Series, request: Request, is_bare: bool) -> Column | LeftOutColumn:
    """Text that the formula names holds categories, however many of its cells differ."""
    if is_bare and all(type(value).__name__ in ("bool", "bool_") for value in series.values):
        return category(series.name, ["False", "True"])
    if series.name in request.categorical:
        return category(series.name, by_value(series.texts()))
    if series.is_text and series.name in request.inputs:
        return category(series.name, series.checked_levels())
    return series.column()
