"""purereg predict"""

from __future__ import annotations

import csv
import io
from argparse import Namespace

from purereg.cli.files import load_model
from purereg.cli.options import file_options
from purereg.cli.terminal import note, result
from purereg.errors import DataError
from purereg.exact import Ratio
from purereg.named import source_columns
from purereg.runtime import Any
from purereg.tables import open_for_prediction
from purereg.tables.cells import plain

FORMULA_STARTS = ("=", "+", "-", "@")


def run(options: Namespace) -> None:
    model = load_model(options.model)
    schema, ranges = model._schema(), model._fitted().moments.ranges
    added = [f"predicted_{schema.target}"]
    if options.interval:
        if not hasattr(model, "confidence_interval"):
            raise DataError(
                "only least squares has intervals. Drop --interval, or fit --model ols."
            )
        _answers(model, [], options)  # fails now, if it is going to
        added += ["lower", "upper"]
    limits = [(_comparable(low), _comparable(high)) for low, high in ranges or []]
    total = missing = outside = 0
    columns, settings = source_columns(schema), file_options(options)
    with open_for_prediction(options.file, columns, schema.categories, **settings) as table:
        lines = [[_as_text(name) for name in table.header + added]]
        try:
            for block in table.blocks():
                rows = [row for _, row in block if row is not None]
                answers = iter(_answers(model, rows, options))
                for cells, row in block:
                    answer = next(answers) if row is not None else None
                    missing += answer is None
                    lines.append(_echoed(cells, table) + list(answer or [""] * len(added)))
                _write(lines)
                lines, total = [], total + len(block)
                outside += _count_outside(rows, limits)
        except DataError as error:
            raise DataError(f"{error} The output stops after {total} rows.") from None
        _write(lines)
    note(*table.notes)
    if missing:
        note(f"{missing} of {total} rows could not be predicted: a value is missing or unusable.")
    if outside:
        note(f"{outside} of {total} rows are outside the training range, so are extrapolated.")


def _answers(model: Any, rows: list[Any], options: Namespace) -> list[Any]:
    """For each row, its prediction and any bounds; None for a row that the model refuses."""
    try:
        columns = [model.predict(rows)]
        if options.interval:
            columns += zip(*getattr(model, options.interval + "_interval")(rows, options.level))
        return list(zip(*columns))
    except DataError:
        if not rows:
            raise
    middle = len(rows) // 2
    return (
        _answers(model, rows[:middle], options) + _answers(model, rows[middle:], options)
        if middle
        else [None]
    )


def _comparable(value: Ratio) -> float:
    return value.floor() if not value - value.floor() else value.rounded()


def _count_outside(rows: list[Any], limits: list[tuple[float, float]]) -> int:
    outside: set[int] = set()
    for column, (low, high) in zip(zip(*rows), limits):
        if min(column) < low or max(column) > high:
            outside.update(i for i, value in enumerate(column) if not low <= value <= high)
    return len(outside)


def _echoed(cells: tuple[str, ...], table: Any) -> list[Any]:
    """Numbers with a decimal point like the output's own, and text that stays text."""
    echoed = list(cells)
    for j, cell in enumerate(cells):
        if table.mark == "," or "," in cell or not cell[:1].isalnum():
            is_number = table.number(cell) is not None
            echoed[j] = plain(cell, table.mark) or "" if is_number else _as_text(cell)
    return echoed


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return (
        "'" + cell if cell.lstrip().startswith(FORMULA_STARTS) or cell[:1] in ("\t", "\r") else cell
    )


def _write(lines: list[Any]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    result(text.getvalue())
