"""purereg predict"""

from __future__ import annotations

import csv
import io
from argparse import ArgumentParser, Namespace

from purereg.cli import arguments
from purereg.cli.files import is_same_file, load_model
from purereg.cli.options import file_options
from purereg.cli.terminal import note, result
from purereg.errors import DataError
from purereg.formulas.expressions import columns_in, evaluate, solved_for_column
from purereg.inputs.named import source_columns
from purereg.runtime import Any
from purereg.tables import open_for_prediction
from purereg.tables.cells import plain

FORMULA_STARTS = ("=", "+", "-", "@")


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    arguments.add_file(parser)
    arguments.add_level(parser)
    parser.add_argument("--interval", choices=("confidence", "prediction"), help="add its bounds")


def run(options: Namespace) -> None:
    if options.model == options.file == "-" or is_same_file(options.file, 1):
        raise DataError("the table is also the model or the output. Use separate files.")
    model = load_model(options.model)
    schema, moments = model._schema(), model._fitted().problem.moments
    parts = ["predicted", "lower", "upper"] if options.interval else ["predicted"]
    added = [f"predicted_{schema.target}", *parts[1:]]
    if undo := schema.formula and solved_for_column(schema.formula.target, "y"):
        added += [f"{part}_{columns_in(schema.formula.target)[0]}" for part in parts]
    if options.interval:
        if not hasattr(model, "confidence_interval"):
            raise DataError(
                "only least squares has intervals. Drop --interval, or fit --model ols."
            )
        model.confidence_interval([], options.level)  # fails now, if it is going to
    weights = _weights_column(options, schema.reading, moments)
    limits = [(low.rounded(), high.rounded()) for low, high in moments.ranges or []]
    variables = schema.formula.expressions if schema.formula else schema.names
    total = incomplete = outside = 0
    columns = source_columns(schema.names, schema.categories)
    settings = file_options(options) | {"reading": schema.reading, "weights": weights}
    with open_for_prediction(options.file, columns, schema.categories, **settings) as table:
        for name, limit in zip(variables, limits):
            if str(name) in table.columns:  # within the training range, 99 is no missing-value code
                table.columns[name].known = limit
        lines = [list(map(_as_text, table.header + added))]
        try:
            for block in table.blocks():
                usable = [(row, weight) for _, row, weight in block if row is not None]
                answers = iter(_answers(model, usable, options))
                for cells, row, _ in block:
                    answer = () if row is None else next(answers)
                    if undo and len(answer) == len(parts):
                        answer = (*answer, *_in_own_units(answer, undo))
                    incomplete += len(answer) < len(added)
                    lines.append(
                        [*map(_as_text, cells), *answer, *[""] * (len(added) - len(answer))]
                    )
                _write(lines)
                lines, total = [], total + len(block)
                outside += _count_outside(
                    [row for row, _ in usable], schema.names, variables, limits
                )
        except DataError as error:
            raise DataError(f"{error} (The output stops after {total} rows.)") from None
        _write(lines)
    note(*table.notes)
    if incomplete:
        note(f"{incomplete} of {total} rows could not be filled: a value is missing or unusable.")
    if outside:
        note(f"{outside} of {total} rows are outside the training range, so are extrapolated.")


def _weights_column(options: Namespace, reading: dict[str, Any], moments: Any) -> str | None:
    """How widely a new observation may scatter depends on its weight."""
    if options.interval != "prediction":
        if options.weights:
            raise DataError("--weights is for --interval prediction. Add that, or drop --weights.")
        return None
    column: str | None = options.weights or reading.get("weights")
    if not column and moments.is_weighted():
        raise DataError("the model is weighted. Name the new rows' weights with --weights COLUMN.")
    return column


def _answers(model: Any, usable: list[Any], options: Namespace) -> list[Any]:
    """For each row and weight, the prediction and any bounds, as far as the model gives them."""
    rows, weights = [row for row, _ in usable], [weight for _, weight in usable]
    columns = []
    try:
        columns.append(model.predict(rows))
        if options.interval == "confidence":
            columns += zip(*model.confidence_interval(rows, options.level))
        elif options.interval:
            columns += zip(*model.prediction_interval(rows, options.level, sample_weight=weights))
    except DataError:  # halve the rows until those at fault stand alone
        if half := len(rows) // 2:
            return _answers(model, usable[:half], options) + _answers(model, usable[half:], options)
    return list(zip(*columns)) or [()]


def _in_own_units(answer: Any, undo: Any) -> list[float]:
    """The prediction and any bounds, for the column that the target is made from."""
    values = [float(v) for v in evaluate(undo, {"y": answer}, answer, None) if v is not None]
    if len(values) < len(answer):
        return []
    bounds = sorted(values[1:])
    return values[:1] + (bounds if bounds and bounds[0] <= values[0] <= bounds[1] else [])


def _count_outside(rows: list[Any], names: list[str], variables: list[Any], limits: Any) -> int:
    columns, outside = dict(zip(names, zip(*rows))), set()
    for expression, (low, high) in zip(variables, limits) if rows else ():
        values = evaluate(expression, columns, rows, None)
        if None in values or min(values) < low or max(values) > high:
            outside |= {i for i, v in enumerate(values) if v is None or not low <= float(v) <= high}
    return len(outside)


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = cell.lstrip().startswith(FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return "'" + cell if is_formula and not (plain(cell, ".") or plain(cell, ",")) else cell


def _write(lines: list[Any]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    result(text.getvalue())
