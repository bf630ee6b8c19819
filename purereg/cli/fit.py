"""purereg fit"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from purereg.cli import arguments
from purereg.cli.files import as_json, check_outputs, write_all
from purereg.cli.options import build_model, table_options, whole_table, with_degrees
from purereg.cli.terminal import note, result
from purereg.inference.distributions import check_level
from purereg.inputs.data import read
from purereg.runtime import Any
from purereg.tables import open_table


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_table(parser)
    arguments.add_model(parser)
    arguments.add_level(parser)
    add = parser.add_argument
    add("--save", metavar="MODEL", help="write the model as JSON")
    add("--report", metavar="HTML", help="write a page with plots and the working")
    add("--json", action="store_true", help="print the result as data")


def run(options: Namespace) -> None:
    model = build_model(options)
    check_level(options.level)
    check_outputs(options.file, {"model": options.save, "report": options.report})
    table: Any
    if hasattr(model, "partial_fit") and not options.report:
        with open_table(options.file, **table_options(options)) as table:
            with_degrees(model, options, table)
            for block in table.blocks():
                model.partial_fit(block.X, block.y, block.weights)
        note(*table.notes)
    else:
        table = whole_table(options)
        with_degrees(model, options, table)
        model.fit(table.X, table.y, table.weights)
    summary = model.summary(options.level)
    if table.skipped:
        summary.notes.append(f"Rows left out for missing values: {table.skipped}.")
    texts = {}
    if options.save:
        from purereg.storage.models import dumps

        texts[options.save] = dumps(model)
    if options.report:
        from purereg.render.report import page

        data = read(table.X, table.y, table.weights).counted()
        texts[options.report] = page(model, summary, data)
    if texts:
        write_all(texts)
    result(as_json(_as_data(options.model, summary, table)) if options.json else f"{summary}\n")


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
