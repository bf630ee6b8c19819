"""purereg fit"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from ..errors import DataError
from ..methods.distributions import check_level
from ..models.estimators.model import Model
from ..models.estimators.streaming import StreamingModel
from ..models.fits.least_squares import LeastSquaresFit
from ..models.inference.influence import Influence
from ..models.inference.summary import Summary, summarise
from ..tables import open_table
from ..tables.reader import TableReader
from ..tables.table import Table
from . import arguments, inputs
from .output import as_json, check_outputs, note, result, write_all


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
    model = inputs.build_model(options)
    check_level(options.level)
    if options.residuals and options.model != "ols":
        raise DataError("only least squares has --residuals. Drop it, or use --model ols.")
    outputs = {"model": options.save, "report": options.report, "residuals": options.residuals}
    check_outputs(options.file, outputs)
    with open_table(options.file, **inputs.table_options(options)) as reader:
        inputs.with_degrees(model, options, reader.schema)
        table = None
        if isinstance(model, StreamingModel) and not options.report:
            for block in reader.blocks():
                model.add_data(block.data)
            note(*reader.notes)
        else:
            table = reader.whole()
            note(*reader.notes)
            model.fit_data(table.data)
        _show_and_write(options, model, reader, table)


def _show_and_write(
    options: Namespace, model: Model, reader: TableReader, table: Table | None
) -> None:
    """There is a `table` unless the rows were streamed."""
    fit = model.fitted()
    if fit.name == "local":  # its summary predicts its own rows, each by a fit of its own
        from ..models.fits.local import LocalFit
        from .cores import on_cores

        assert isinstance(fit, LocalFit)
        fit.smoother.run = on_cores
    summary = summarise(fit, options.level)
    if reader.skipped:
        summary.notes.append(f"Rows left out for missing values: {reader.skipped}.")
    printed = f"{summary}\n"  # the notes on the file are on the screen already
    summary.notes += reader.notes
    texts: dict[str, Iterable[str]] = {}
    if options.save:
        from ..models.estimators.saving import dumps

        texts[options.save] = [dumps(model)]
    if options.report and table:
        from ..show.report import report_page
        from .origin import origin

        data = table.data.with_schema(fit.schema)
        texts[options.report] = [report_page(fit, summary, data, origin(options), table.lines)]
    if options.residuals and isinstance(fit, LeastSquaresFit):
        texts[options.residuals] = _residuals(fit, [table] if table else reader.blocks())
    if texts:
        write_all(texts)
    result(as_json(_as_data(options.model, summary, reader)) if options.json else printed)


def _residuals(fit: LeastSquaresFit, blocks: Iterable[Table]) -> Iterator[str]:
    """Lines of CSV. They hold only numbers, and an empty cell for what is undefined."""
    influence = Influence(fit)
    yield "line,fitted,residual,leverage,cooks_distance,studentised\n"
    for block in blocks:
        for line, row in zip(block.lines, influence.diagnose(block.data.with_schema(fit.schema))):
            cells = (
                line,
                row.fitted,
                row.residual,
                row.leverage,
                row.cooks_distance,
                row.studentised,
            )
            yield ",".join("" if cell is None else repr(cell) for cell in cells) + "\n"


def _as_data(method: str, summary: Summary, reader: TableReader) -> dict[str, object]:
    first = int(summary.has_intercept)
    intercept = None  # a local fit has none
    if summary.names:
        intercept = summary.estimates[0] if summary.has_intercept else 0.0
    return {
        "model": method,
        "intercept": intercept,
        "coefficients": dict(zip(summary.names[first:], summary.estimates[first:])),
        "rows_left_out": reader.skipped,
        "reference_levels": {each.name: each.levels[0] for each in reader.schema.categories()},
        **summary.settings,
        **{name: value for name, value in summary.as_dict().items() if name != "settings"},
    }
