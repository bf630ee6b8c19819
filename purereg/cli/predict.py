"""purereg predict"""

from __future__ import annotations

import csv
import io
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ..errors import DataError
from ..models.data.guesses import plain
from ..models.formulas.expressions import columns_in
from ..tables.new_rows import open_for_prediction
from . import arguments, inputs
from .answers import Forward, Inverse
from .output import is_same_file, note, result

FORMULA_STARTS = ("=", "+", "-", "@")


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_saved_model(parser)
    arguments.add_file(parser)
    arguments.add_level(parser)
    parser.add_argument("--interval", choices=("confidence", "prediction"), help="add its bounds")
    parser.add_argument("--inverse", action="store_true", help="from readings of y back to x")


def run(options: Namespace) -> None:
    if options.model == options.file == "-" or is_same_file(options.file, 1):
        raise DataError("the table is also the model or the output. Use separate files.")
    if options.inverse and options.interval == "confidence":
        raise DataError("--inverse gives the interval of a new reading. Drop --interval.")
    fit = inputs.load_model(options.model).fitted()
    job: Forward | Inverse
    if options.inverse:
        job = Inverse(fit, options.level, options.weights)
    else:
        job = Forward(fit, options.interval, options.level, options.weights)
    total = 0
    incomplete = 0
    outside = 0
    with open_for_prediction(
        options.file,
        job.columns,
        job.weights,
        fit.schema.reading,
        job.ranges,
        columns_in(fit.schema.response) + fit.schema.features,
        **inputs.file_options(options),
    ) as table:
        lines: list[Sequence[object]] = [list(map(_as_text, table.header + job.added))]
        try:
            for block in table.blocks(job.has_answer):
                rows = [row for _, row, _ in block if row is not None]
                weights = [weight for _, row, weight in block if row is not None]
                found, extrapolated = job.answers(rows, weights)
                answers = iter(found)
                for cells, row, _ in block:
                    answer = [] if row is None else next(answers)
                    blanks = [""] * (len(job.added) - len(answer))
                    if blanks:
                        incomplete += 1
                    lines.append([*map(_as_text, cells), *answer, *blanks])
                _write(lines)
                lines = []
                total += len(block)
                outside += extrapolated
        except DataError as error:
            raise DataError(f"{error} (The output stops after {total} rows.)") from None
        _write(lines)
    note(*table.notes)
    if incomplete:
        cause = "a value is missing or unusable, or the model's data does not determine the answer"
        note(f"{incomplete} of {total} rows could not be filled: {cause}.")
    if outside:
        note(f"{outside} of {total} rows are outside the training range, so are extrapolated.")


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = cell.lstrip().startswith(FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return "'" + cell if is_formula and not (plain(cell, ".") or plain(cell, ",")) else cell


def _write(lines: list[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    result(text.getvalue())
