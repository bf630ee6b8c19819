"""purereg compare"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from ..errors import DataError
from ..estimators.compare import compare
from ..estimators.least_squares import LinearRegression
from ..estimators.validation import cross_validate
from ..inference.anova import anova
from ..runtime import Any
from ..tables.reader import TableReader
from ..tables.sheet import open_sheet
from ..text import number, table
from . import arguments
from .output import as_json, note, result


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_table(parser)
    arguments.add_folds(parser)
    parser.add_argument("--json", action="store_true", help="print the result as data")


def run(options: Namespace) -> None:
    folds = 10 if options.cv is None else options.cv
    seed = options.seed or 0
    if len(options.formula or ()) > 1:
        rows = _compare_formulas(options, folds, seed)
        result(as_json({"formulas": rows}) if options.json else _as_text(rows))
        return
    data = arguments.whole_table(options)
    degree = arguments.degrees(options.degree, data)
    comparison = compare(data.X, data.y, folds, data.weights, seed, degree)
    fields = {"methods": comparison.rows, "splits": comparison.splits, "notes": comparison.notes}
    result(as_json(fields) if options.json else f"{comparison}\n")


def _compare_formulas(options: Namespace, folds: int, seed: int) -> list[dict[str, Any]]:
    """Least squares for each formula, on the rows that all of them can use."""
    given = arguments.table_options(options)
    roles = {name: given[name] for name in ("target", "features", "weights", "categorical")}
    with open_sheet(options.file, **arguments.file_options(options)) as sheet:
        tables = [TableReader(sheet, **roles, formula=text).whole() for text in options.formula]
        lines = [set(each.lines) for each in tables]
        shared = set.intersection(*lines)
        if len({each.target for each in tables}) > 1:
            raise DataError("errors of different targets do not compare. Use one target.")
        if not shared:
            raise DataError("no row is complete for all the formulas. Compare fewer.")
        note(*sheet.notes, f"The formulas are compared on {len(shared)} rows.")
        roles["omitted_lines"] = set.union(*lines) - shared
        if roles["omitted_lines"]:  # read again, since a level may be gone with those rows
            tables = [TableReader(sheet, **roles, formula=text).whole() for text in options.formula]
    rows: list[dict[str, Any]] = []
    models: list[LinearRegression] = []
    for text, each in zip(options.formula, tables):
        X = each.X
        y = each.y
        weights = each.weights
        model = LinearRegression(degree=options.degree or 1).fit(X, y, weights)
        errors = cross_validate(model, X, y, folds, weights, seed)
        aic = model.summary().aic
        row = {"formula": text, "rmse": errors.rmse, "spread": errors.spread, "aic": aic}
        row |= dict.fromkeys(["against", "f_statistic", "df", "p_value"])
        for position, earlier in enumerate(models, 1):  # the latest that is nested with it counts
            for pair in (earlier, model), (model, earlier):
                with suppress(DataError):
                    row |= vars(anova(*pair)) | {"against": position}
        rows.append(row)
        models.append(model)
    return rows


def _as_text(rows: list[dict[str, Any]]) -> str:
    lines = [["", "formula", "test RMSE", "spread", "AIC", "F test"]]
    for position, row in enumerate(rows, 1):
        test = "" if position == 1 else "not nested with an earlier formula"
        if row["against"]:
            test = f"{number(row['f_statistic'], 8)} against {row['against']}, "
            test += f"on {row['df'][0]} and {row['df'][1]} df, p {number(row['p_value'], 3)}"
        figures = [number(row["rmse"], 5), number(row["spread"], 2), number(row["aic"], 7)]
        lines.append([str(position), row["formula"], *figures, test])
    return "\n".join(table(lines, "llrrrl")) + "\n"
