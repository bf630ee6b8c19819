"""purereg compare"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial

from ..errors import DataError
from ..models.data.splits import plan_splits
from ..models.estimators.anova import f_test
from ..models.estimators.compare import compare_methods
from ..models.estimators.linear_regression import LinearRegression
from ..models.estimators.validation import validate
from ..models.fits.least_squares import LeastSquaresFit
from ..models.inference.summary import summarise
from ..models.text import number, table
from ..runtime import Any
from ..tables.reader import TableReader, refuse_idle_features
from ..tables.sheet import open_sheet
from ..tables.table import Table
from . import arguments, inputs
from .cores import on_cores
from .output import as_json, note, result

MANY_CELLS = 20_000  # then folds go to the cores at once, since timing two would leave cores idle


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_table(parser)
    arguments.add_folds(parser)
    parser.add_argument("--json", action="store_true", help="print the result as data")


def run(options: Namespace) -> None:
    if len(options.formula or ()) > 1:
        _compare_formulas(options)
        return
    whole = inputs.whole_table(options)
    degree = inputs.degrees(options.degree, whole.data.schema)
    cells = len(whole.data.rows) * len(whole.data.schema.terms)
    run = partial(on_cores, is_long=cells > MANY_CELLS)
    comparison = compare_methods(whole.data, _folds(options), options.seed or 0, degree, run)
    notes = comparison.notes + whole.notes
    fields = {"methods": comparison.rows, "splits": comparison.splits, "notes": notes}
    result(as_json(fields) if options.json else f"{comparison}\n")


def _compare_formulas(options: Namespace) -> None:
    tables, notes = _shared_rows(options)
    note(*notes)
    rows = []
    fits: list[LeastSquaresFit] = []
    for formula, each in zip(options.formula, tables):
        model = LinearRegression(degree=options.degree or 1)
        fit = model.fit_data(each.data).fitted()
        errors = validate(model, *plan_splits(each.data, _folds(options), options.seed or 0))
        aic = summarise(fit, 0.95).aic
        row = {"formula": formula, "rmse": errors.rmse, "spread": errors.spread, "aic": aic}
        rows.append(row | _f_test(fit, fits))
        fits.append(fit)
    result(as_json({"formulas": rows, "notes": notes}) if options.json else _as_text(rows))


def _shared_rows(options: Namespace) -> tuple[list[Table], list[str]]:
    """Each formula's table of the rows that all of them can use, and the notes on the file."""
    given = inputs.table_options(options)
    roles = given["target"], given["features"], given["weights"], given["categorical"]
    with open_sheet(options.file, **inputs.file_options(options)) as sheet:
        readers = [TableReader(sheet, *roles, text) for text in options.formula]
        refuse_idle_features(readers)
        tables = [reader.whole() for reader in readers]
        lines = [set(each.lines) for each in tables]
        shared = set.intersection(*lines)
        if len({each.target for each in tables}) > 1:
            raise DataError("errors of different targets do not compare. Use one target.")
        if not shared:
            raise DataError("no row is complete for all the formulas. Compare fewer.")
        notes = [*sheet.notes, f"The formulas are compared on {len(shared)} rows."]
        omitted = set.union(*lines) - shared
        if omitted:  # read again, since a level may be gone with those rows
            tables = [TableReader(sheet, *roles, text, omitted).whole() for text in options.formula]
    return tables, notes


def _folds(options: Namespace) -> int:
    return 10 if options.cv is None else int(options.cv)


def _f_test(fit: LeastSquaresFit, earlier: list[LeastSquaresFit]) -> dict[str, object]:
    """The test against the latest of the earlier fits that is nested with this one."""
    for position in range(len(earlier), 0, -1):
        other = earlier[position - 1]
        for small, large in ((other, fit), (fit, other)):
            with suppress(DataError):
                return {"against": position, **vars(f_test(small, large))}
    return dict.fromkeys(["against", "f_statistic", "df", "p_value"])


def _as_text(rows: list[dict[str, Any]]) -> str:
    lines = [["", "formula", "test RMSE", "spread", "AIC", "F test"]]
    for position, row in enumerate(rows, 1):
        verdict = "" if position == 1 else "not nested with an earlier formula"
        if row["against"]:
            added, left = row["df"]
            verdict = f"{number(row['f_statistic'], 8)} against {row['against']}, "
            verdict += f"on {added} and {left} df, p {number(row['p_value'], 3)}"
        figures = [number(row["rmse"], 5), number(row["spread"], 2), number(row["aic"], 7)]
        lines.append([str(position), row["formula"], *figures, verdict])
    return "\n".join(table(lines, "llrrrl")) + "\n"
