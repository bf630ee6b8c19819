"""purereg fit"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from ..errors import DataError
from ..inference.distributions import check_level
from ..inputs.data import read
from ..runtime import Any
from ..tables import open_table
from ..tables.table import Table
from . import arguments
from .output import as_json, check_outputs, note, result, write_all

DIAGNOSES = ("fitted", "residual", "leverage", "cooks_distance", "studentised")


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_table(parser)
    arguments.add_model(parser)
    arguments.add_level(parser)
    add = parser.add_argument
    add("--save", metavar="MODEL", help="write the model as JSON")
    add("--report", metavar="HTML", help="write a page with plots and the working")
    add("--residuals", metavar="CSV", help="write each row's residual and influence")
    add("--json", action="store_true", help="print the result as data")


def run(options: Namespace) -> None:
    model = arguments.build_model(options)
    check_level(options.level)
    if options.residuals and options.model != "ols":
        raise DataError("only least squares has --residuals. Drop it, or use --model ols.")
    outputs = {"model": options.save, "report": options.report, "residuals": options.residuals}
    check_outputs(options.file, outputs)
    if hasattr(model, "partial_fit") and not options.report:
        with open_table(options.file, **arguments.table_options(options)) as reader:
            arguments.with_degrees(model, options, reader)
            for block in reader.blocks():
                model.partial_fit(block.X, block.y, block.weights)
            note(*reader.notes)
            _show_and_write(options, model, reader, reader.blocks())
    else:
        table = arguments.whole_table(options)
        arguments.with_degrees(model, options, table)
        _show_and_write(options, model.fit(table.X, table.y, table.weights), table, [table])


def _show_and_write(options: Namespace, model: Any, table: Any, blocks: Iterable[Table]) -> None:
    """`blocks` are a second pass over the rows, which only the residuals need."""
    summary = model.summary(options.level)
    if table.skipped:
        summary.notes.append(f"Rows left out for missing values: {table.skipped}.")
    texts: dict[str, Iterable[str]] = {}
    if options.save:
        from ..storage.models import dumps

        texts[options.save] = [dumps(model)]
    if options.report:
        from ..show.report import page

        data = read(table.X, table.y, table.weights, model._schema())
        texts[options.report] = [page(model, summary, data, _origin(options), table.lines)]
    if options.residuals:
        texts[options.residuals] = _residuals(model, blocks)
    if texts:
        write_all(texts)
    result(as_json(_as_data(options.model, summary, table)) if options.json else f"{summary}\n")


def _origin(options: Namespace) -> dict[str, str]:
    import hashlib
    import shlex

    digest = "unknown, since a pipe cannot be read twice"
    if options.file != "-" and os.path.isfile(options.file):
        with open(options.file, "rb") as file:
            digest = hashlib.sha256(file.read()).hexdigest()
    return {"Data": options.file, "SHA-256": digest, "Command": shlex.join(options.typed)}


def _residuals(model: Any, blocks: Iterable[Table]) -> Iterator[str]:
    """Lines of CSV. They hold only numbers, and an empty cell for what is undefined."""
    fit = model._influence()
    yield ",".join(["line", *DIAGNOSES]) + "\n"
    for block in blocks:
        for line, row in zip(block.lines, fit.diagnose(block.X, block.y, block.weights)):
            cells = [line, *(getattr(row, name) for name in DIAGNOSES)]
            yield ",".join("" if cell is None else repr(cell) for cell in cells) + "\n"


def _as_data(method: str, summary: Any, table: Any) -> dict[str, Any]:
    first = int(summary.has_intercept)
    intercept = (summary.estimates[0] if first else 0.0) if summary.names else None
    return {
        "model": method,
        "intercept": intercept,
        "coefficients": dict(zip(summary.names[first:], summary.estimates[first:])),
        "rows_left_out": table.skipped,
        "reference_levels": {name: levels[0] for name, levels in table.categories.items()},
        **summary.settings,
        **{name: value for name, value in summary.as_dict().items() if name != "settings"},
    }
