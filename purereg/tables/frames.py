"""`from_formula`: a frame or a dict as the table that the same CSV file would give."""

from ..errors import DataError
from ..formulas.expressions import columns_in, evaluate, spelled
from ..formulas.parser import arithmetic, parse
from ..formulas.request import Request
from ..inputs.coded import coded_request
from ..inputs.columns import Columns, is_missing
from ..inputs.data import Schema, read_weights
from ..inputs.named import by_value, level_of
from ..runtime import Any
from .table import Table


def from_formula(formula: str, data: Any, weights: Any = None) -> Table:
    """`weights` is a column's name, an expression of columns, or one number for each row.

    A row with a missing cell in a used column is left out.

    >>> from purereg import LinearRegression
    >>> table = from_formula("y ~ x + x^2", {"x": [0, 1, 2, 3], "y": [1, 2, 5, 10]})
    >>> LinearRegression().fit(table.X, table.y).predict([{"x": 4}])
    [17.0]
    """
    if not (isinstance(data, (dict, list)) or hasattr(type(data), "columns")):
        raise DataError("data must have named columns. Pass a frame, a dict or a list of dicts.")
    columns = Columns(data)
    schema = Schema([], True)
    weighing: Any = None
    find = {name: name for name in columns.names}.get
    request = Request(formula, find, columns.names)
    if isinstance(weights, str):
        weighing = find(weights) or arithmetic(parse(weights, find, columns.names))
        schema.reading["weights"] = weights
        weights = None
    taken: list[Any] = [*columns_in(request.target), weighing]
    others = [name for name in columns.names if name not in taken]
    inputs = request.columns_used(others)
    used = {name: columns[name] for name in inputs + taken[:-1] + columns_in(weighing)}
    gaps = [any(map(is_missing, row)) for row in zip(*[each.values for each in used.values()])]
    rows = [i for i, has_gap in enumerate(gaps) if not has_gap]
    if not rows:
        raise DataError("every row has a missing cell. Fill them, or use fewer columns.")
    for name, series in used.items():
        series.values = [series.values[i] for i in rows]
        if name in request.categorical or (series.is_text and name in request.inputs):
            order = by_value if name in request.categorical else sorted
            schema.categories[name] = order(set(map(level_of, series.values)))
    columns.describe(schema, inputs)
    schema.target = spelled(request.target)
    schema.reading["formula"] = formula
    schema.formula = coded_request(request, schema.names, schema.categories, others)
    cells = {name: s.values for name, s in used.items()}
    given = read_weights(weights, len(gaps))
    weights = (
        evaluate(weighing, cells, rows, "row") if weighing else given and [given[i] for i in rows]
    )
    y = evaluate(request.target, cells, rows, "row")
    table = Table(schema, columns.rows(schema, schema)[0], y, weights, rows)
    table.skipped = len(gaps) - len(rows)
    table.notes = [f"Rows left out for missing cells: {table.skipped}."] * bool(table.skipped)
    return table
