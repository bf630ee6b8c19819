"""purereg compare"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from ..errors import DataError
from ..models.data.splits import plan_splits
from ..models.estimators.anova import Anova, f_test
from ..models.estimators.compare import compare_methods
from ..models.estimators.linear_regression import LinearRegression
from ..models.estimators.validation import validate
from ..models.fits.least_squares import LeastSquaresFit
from ..models.inference.summary import summarise
from ..models.text import number, table
from ..tables.reader import TableReader, refuse_idle_features
from ..tables.sheet import open_sheet
from ..tables.table import Table
from . import arguments, inputs
from .cores import on_cores
from .output import as_json, note, result

MANY_CELLS = (
    20_000  # then the folds go to the cores at once, since timing two would leave cores idle
)


class FormulaResult:
    """One formula's figures. `test` is its F test against the formula numbered `against`."""

    def __init__(
        self, formula: str, table: Table, options: Namespace, earlier: list[FormulaResult]
    ) -> None:
        model = LinearRegression(degree=options.degree or 1)
        self.formula = formula
        self.fit = model.fit_data(table.data).fitted()
        self.errors = validate(model, *plan_splits(table.data, _folds(options), options.seed or 0))
        self.aic = summarise(self.fit, 0.95).aic
        self.against: int | None = None
        self.test: Anova | None = None
        for position, other in enumerate(earlier, 1):  # the latest that is nested with it counts
            test = _test_if_nested(other.fit, self.fit) or _test_if_nested(self.fit, other.fit)
            if test:
                self.against = position
                self.test = test

    def as_data(self) -> dict[str, object]:
        return {
            "formula": self.formula,
            "rmse": self.errors.rmse,
            "spread": self.errors.spread,
            "aic": self.aic,
            "against": self.against,
            "f_statistic": self.test.f_statistic if self.test else None,
            "df": self.test.df if self.test else None,
            "p_value": self.test.p_value if self.test else None,
        }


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
    results: list[FormulaResult] = []
    for formula, each in zip(options.formula, tables):
        results.append(FormulaResult(formula, each, options, results))
    fields = {"formulas": [each.as_data() for each in results], "notes": notes}
    result(as_json(fields) if options.json else _as_text(results))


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


def _test_if_nested(small: LeastSquaresFit, large: LeastSquaresFit) -> Anova | None:
    try:
        return f_test(small, large)
    except DataError:
        return None


def _as_text(results: list[FormulaResult]) -> str:
    lines = [["", "formula", "test RMSE", "spread", "AIC", "F test"]]
    for position, each in enumerate(results, 1):
        verdict = "" if position == 1 else "not nested with an earlier formula"
        if each.test:
            added, left = each.test.df
            verdict = f"{number(each.test.f_statistic, 8)} against {each.against}, "
            verdict += f"on {added} and {left} df, p {number(each.test.p_value, 3)}"
        figures = [number(each.errors.rmse, 5), number(each.errors.spread, 2), number(each.aic, 7)]
        lines.append([str(position), each.formula, *figures, verdict])
    return "\n".join(table(lines, "llrrrl")) + "\n"
