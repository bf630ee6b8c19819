"""purereg predict"""

import csv
import io
from argparse import ArgumentParser, Namespace

from ..errors import DataError
from ..formulas.expressions import columns_in, evaluate, evaluate_or_none, solved_for_column
from ..inputs.named import source_columns
from ..runtime import Any
from ..tables.cells import plain
from ..tables.new_rows import open_for_prediction
from . import arguments
from .output import is_same_file, note, result

FORMULA_STARTS = ("=", "+", "-", "@")


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    arguments.add_file(parser)
    arguments.add_level(parser)
    parser.add_argument("--interval", choices=("confidence", "prediction"), help="add its bounds")
    parser.add_argument("--inverse", action="store_true", help="from readings of y back to x")


class Job:
    """Reads `columns` and adds those in `added`. `limits` has each variable's training range."""

    def __init__(self, model: Any, options: Namespace) -> None:
        self.model = model
        self.options = options
        self.schema = model._schema()
        schema = self.schema
        moments = model._fitted().problem.moments
        if (options.interval or options.inverse) and not hasattr(model, "inverse_predict"):
            raise DataError("only least squares has intervals. Drop the option, or fit with ols.")
        if options.inverse and options.interval == "confidence":
            raise DataError("--inverse gives the interval of a new reading. Drop --interval.")
        self.target = schema.formula.target if schema.formula else schema.target
        self.undo: Any = solved_for_column(self.target, "y")
        self.columns = source_columns(schema.names, schema.categories)
        variables = schema.formula.expressions if schema.formula else schema.names
        ranges = zip(variables, moments.ranges or ())
        self.limits = [(v, low.rounded(), high.rounded()) for v, (low, high) in ranges]
        parts = ["predicted", "lower", "upper"] if options.interval else ["predicted"]
        self.added = [f"predicted_{schema.target}", *parts[1:]]
        self.added += [f"{part}_{columns_in(self.target)[0]}" for part in parts if self.undo]
        if options.inverse:
            self.added = [f"predicted_{schema.names[0]}", "lower", "upper"]
            self.columns = columns_in(self.target)
            self.limits = []
        self._try([], [])  # fails now, if it is going to
        self.weights = None  # how widely a new observation may scatter depends on its weight
        if options.interval == "prediction" or options.inverse:
            self.weights = options.weights or schema.reading.get("weights")
            if not self.weights and moments.is_weighted():
                remedy = "Name the rows' weights with --weights COLUMN."
                raise DataError(f"the model is weighted. {remedy}")
        elif options.weights:
            raise DataError("--weights is for --interval prediction or --inverse. Add one.")

    def answers(self, rows: list[Any], weights: list[Any]) -> list[Any]:
        """For each row, as many of the added cells as the model can give."""
        try:
            return self._try(rows, weights)
        except DataError:  # halve the rows until those at fault stand alone
            if half := len(rows) // 2:
                parts = slice(half), slice(half, None)
                return [each for part in parts for each in self.answers(rows[part], weights[part])]
        try:
            return [[] if self.options.inverse else self.model.predict(rows)]
        except DataError:
            return [[]]

    def count_outside(self, rows: list[Any]) -> int:
        columns = dict(zip(self.schema.names, zip(*rows)))
        outside = set()
        for variable, low, high in self.limits if rows else ():
            values: list[Any] = evaluate_or_none(variable, columns, len(rows))
            if None in values or min(values) < low or max(values) > high:
                outside |= {
                    i for i, v in enumerate(values) if v is None or not low <= float(v) <= high
                }
        return len(outside)

    def _try(self, rows: list[Any], weights: list[Any]) -> list[Any]:
        model = self.model
        level = self.options.level
        if self.options.inverse:
            cells = {name: [row[j] for row in rows] for j, name in enumerate(self.columns)}
            readings = evaluate(self.target, cells, rows, "row")
            return list(model.inverse_predict(readings, level, weights))
        columns = [model.predict(rows)]
        if self.options.interval == "confidence":
            columns += zip(*model.confidence_interval(rows, level))
        elif self.options.interval:
            columns += zip(*model.prediction_interval(rows, level, weights))
        return [(*each, *self._in_own_units(each)) if self.undo else each for each in zip(*columns)]

    def _in_own_units(self, answer: Any) -> list[float]:
        """The same for the column that the target is made from. 1/y has no bounds across 0."""
        undone: list[Any] = evaluate_or_none(self.undo, {"y": answer}, len(answer))
        values = [float(value) for value in undone if value is not None]
        bounds = sorted(values[1:])
        is_bounded = bounds and bounds[0] <= values[0] <= bounds[-1]
        return values[:1] + bounds * bool(is_bounded) if len(values) == len(answer) else []


def run(options: Namespace) -> None:
    if options.model == options.file == "-" or is_same_file(options.file, 1):
        raise DataError("the table is also the model or the output. Use separate files.")
    job = Job(arguments.load_model(options.model), options)
    total = incomplete = outside = 0
    settings = arguments.file_options(options)
    settings |= {"reading": job.schema.reading, "weights": job.weights}
    settings["ranges"] = {name: (low, high) for name, low, high in job.limits}
    with open_for_prediction(options.file, job.columns, job.schema.categories, **settings) as table:
        lines: list[Any] = [map(_as_text, table.header + job.added)]
        try:
            for block in table.blocks():
                rows = [row for _, row, _ in block if row is not None]
                answers = iter(job.answers(rows, [w for _, row, w in block if row is not None]))
                for cells, row, _ in block:
                    answer = () if row is None else next(answers)
                    blanks = [""] * (len(job.added) - len(answer))
                    incomplete += bool(blanks)
                    lines.append([*map(_as_text, cells), *answer, *blanks])
                _write(lines)
                lines = []
                total = total + len(block)
                outside = outside + job.count_outside(rows)
        except DataError as error:
            raise DataError(f"{error} (The output stops after {total} rows.)") from None
        _write(lines)
    note(*table.notes)
    if incomplete:
        note(f"{incomplete} of {total} rows could not be filled: a value is missing or unusable.")
    if outside:
        note(f"{outside} of {total} rows are outside the training range, so are extrapolated.")


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = cell.lstrip().startswith(FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return "'" + cell if is_formula and not (plain(cell, ".") or plain(cell, ",")) else cell


def _write(lines: list[Any]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    result(text.getvalue())
