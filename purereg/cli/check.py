"""purereg check: solve a file by a route of its own, and judge another answer by that."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from .. import __version__
from ..audit.digits import MOST_DIGITS, correct_digits
from ..audit.given import read_given
from ..audit.saved import column_faults
from ..audit.solving import Method
from ..audit.spellings import with_their_references
from ..audit.totals import Totals
from ..audit.verdict import Entry, Verdict, exact_answer, judge_given, judge_saved
from ..errors import DataError, listing, positive
from ..models.data.chosen import AUTO
from ..models.data.guesses import MISSING_TEXT
from ..models.data.read import read
from ..models.data.schema import UNNAMED_TARGET, Schema
from ..models.formulas.expressions import columns_in
from ..models.text import number, printable, table
from ..runtime import TYPE_CHECKING
from ..tables import open_table
from ..tables.fields import are_plainly_spelled
from ..tables.reader import TableReader
from ..tables.sheet import open_sheet
from . import arguments, inputs
from .origin import origin
from .output import as_json, note, result

if TYPE_CHECKING:
    from ..models.estimators.model import Model
    from ..models.fits.fit import LinearFit

QUICK_TERMS = 20
MOST_TERMS = 50  # the time of exact elimination grows as their fifth power
TITLES = {"ols": "Least squares", "ridge": "Ridge", "lasso": "Lasso"}
ANSWER_HELP = "numbers, name=value pairs, or a file with a table, as in --coefficients=-2.5,0.75"
LABELS = {
    "rmse": "RMSE as given",
    "exact_rmse": "RMSE of the exact equation",
    "objective_excess": "Objective's excess, as a share of its least",
}
SHARED = [
    "Solved by the reference, with no accelerator.",
    "Beside the reference, only the reading of the file and the list of terms are shared with fit.",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.description = f"Check least squares, ridge or the lasso, for up to {MOST_TERMS} terms."
    arguments.add_table(parser)
    add = parser.add_argument
    add("--model", choices=tuple(TITLES), help="the method (default: ols)")
    add("--no-intercept", action="store_true", help="fit through the origin")
    add("--scale", choices=("std", "variance", "none"), help="ridge, lasso (default: std)")
    add("--alpha", type=float, help="ridge, lasso: the penalty")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--coefficients", metavar="ANSWER", help=ANSWER_HELP)
    either("--saved", metavar="MODEL", help="confirm that this model is the fit of the file")
    add("--digits", type=float, metavar="N", help="fail if a value has fewer correct digits")
    add("--json", action="store_true", help="print the result as data")


def run(options: Namespace) -> None:
    has_answer = options.coefficients is not None
    if options.digits is not None and not (has_answer and 0 <= options.digits <= MOST_DIGITS):
        raise DataError("--digits needs --coefficients, and a number of digits from 0 up to 17.")
    if options.saved is None:
        _check_answer(options)
    else:
        _check_saved(options)


def _check_answer(options: Namespace) -> None:
    name = options.model or "ols"
    if name == "ols" and (options.alpha is not None or options.scale):
        raise DataError("--alpha and --scale go with --model ridge or lasso. Add it, or drop them.")
    if name != "ols" and options.alpha is None:
        raise DataError("check does not choose a penalty. Give --alpha, or a --saved model.")
    alpha = positive(options.alpha or 0, "--alpha", or_zero=True)
    scale = None if options.scale == "none" else options.scale or "std"
    given = None if options.coefficients is None else read_given(options.coefficients)
    if given and not given.is_ours:  # another tool was meant to fit the decimals as typed
        options.exact = True
    with open_table(options.file, **inputs.table_options(options)) as reader:
        degree = inputs.degrees(options.degree, reader.schema)
        schema = with_their_references(given.names, reader.schema) if given else reader.schema
        schema = schema.for_model(degree, not options.no_intercept)
        totals = _totals(reader, schema)
    intercept = schema.allows_intercept and not options.no_intercept
    method = Method(name if alpha else "ols", intercept, alpha, scale)
    if given:
        verdict = judge_given(given, totals, method, options.digits)
    else:
        verdict = exact_answer(totals, method)
    _report(verdict, method, totals, reader, options)


def _check_saved(options: Namespace) -> None:
    from ..models.fits.fit import LinearFit

    model = inputs.load_model(options.saved)
    fit = model.fitted()
    if fit.name not in TITLES or not isinstance(fit, LinearFit):
        raise DataError(f"check takes least squares, ridge or the lasso, not {fit.title.lower()}.")
    method = _method_of(model)
    with _open_as_fitted(fit.schema, options) as reader:
        if fit.sums.is_weighted() and reader.schema.reading.weights is None:
            note("The model's rows have weights, but it does not name them. Give --weights.")
        faults = column_faults(fit.schema, reader.schema)
        totals = _totals(reader, reader.schema if faults else fit.schema)
    faults = faults or _option_faults(options, method, fit, reader.schema)
    verdict = Verdict(faults) if faults else judge_saved(fit, totals, method)
    _report(verdict, method, totals, reader, options)


def _option_faults(options: Namespace, method: Method, fit: LinearFit, file: Schema) -> list[str]:
    """A saved model needs no options. Any that are given are claims about it, so they must hold."""
    saved = fit.schema
    holds = {
        "--model": options.model in (None, fit.name),
        "--alpha": options.alpha in (None, method.alpha.rounded()),
        "--scale": options.scale in (None, method.scale or "none") or not method.alpha,
        "--no-intercept": not (options.no_intercept and method.intercept),
        "--degree": options.degree is None or _has_degrees_terms(saved, options.degree),
        "--formula": not options.formula or _has_formulas_terms(saved, file, method.intercept),
    }
    other = [option for option in holds if not holds[option]]
    return [f"The model was not fitted with the given {listing(other)}."] if other else []


def _has_degrees_terms(saved: Schema, degree: int) -> bool:
    asked = saved.for_model(inputs.degrees(degree, saved), saved.terms.intercept)
    return asked.terms.same_as(saved.terms)


def _has_formulas_terms(saved: Schema, file: Schema, intercept: bool) -> bool:
    if intercept and not file.allows_intercept:
        return False
    terms = file.for_model(1, saved.terms.intercept).terms
    if not saved.named:
        return file.variables_are_features and terms.products == saved.terms.products
    return set(terms.names()) == set(saved.terms.names())


def _method_of(model: Model) -> Method:
    """What the model was asked to do. Its fit has a say only in what the settings leave open."""
    from ..models.fits.penalised import PenalisedFit

    fit = model.fitted()
    settings = model.get_params()
    alpha = settings.get("alpha", fit.alpha if isinstance(fit, PenalisedFit) else 0)
    scale = settings.get("scale")
    return Method(
        fit.name if alpha else "ols",
        bool(settings["fit_intercept"]) and fit.schema.allows_intercept,
        positive(alpha, "the model's alpha", or_zero=True),
        fit.problem.scale if scale == AUTO else scale,
    )


@contextmanager
def _open_as_fitted(schema: Schema, options: Namespace) -> Iterator[TableReader]:
    """Read the file as a saved model's own was read, except where the options say otherwise."""
    given = inputs.table_options(options)
    if not schema.named:
        with open_table(options.file, **given) as reader:
            yield reader
        return
    reading = schema.reading
    file_options = inputs.file_options(options)
    file_options["missing"] = given["missing"] or reading.missing
    file_options["date_format"] = options.date_format or reading.date_formats
    file_options["exact"] = options.exact or reading.exact
    formula = given["formula"] or reading.formula
    names = [column.name for column in schema.columns if column.name != reading.weights]
    features = given["features"] or names or None
    weights = options.weights or reading.weights
    levels = {column.name: column.levels for column in schema.categories()}
    declared = given["categorical"] or list(levels)
    numbered = [name for name in levels if are_plainly_spelled(levels[name])]
    with open_sheet(options.file, **file_options) as sheet:
        sheet.respell(names + columns_in(schema.response))
        absent = [name for name in names if name not in sheet.positions]
        if absent and not given["features"]:
            raise DataError(
                f"the file has no column for the model's {listing(absent)}. Give the file that "
                "was fitted, with any --skip, --separator or --header that it needed."
            )
        is_elsewhere = schema.target in names or schema.target not in sheet.positions
        is_made_up = schema.target == UNNAMED_TARGET and is_elsewhere
        target = options.target or (None if formula or is_made_up else schema.target)
        reader = TableReader(sheet, target, features, weights, declared, formula, (), numbered)
        # Declaring a category makes NA a level. If the model has no such level, it was undeclared.
        undeclared = [
            column.name
            for column in reader.schema.categories()
            if MISSING_TEXT.intersection(column.levels).difference(levels.get(column.name, ()))
        ]
        if undeclared:
            declared = [name for name in levels if name not in undeclared]
            reader = TableReader(sheet, target, features, weights, declared, formula, (), numbered)
        yield reader


def _totals(reader: TableReader, schema: Schema) -> Totals:
    """Of the file's rows, for this schema's terms. Columns without names are taken in order."""
    size = len(schema.terms)
    if size > MOST_TERMS:
        raise DataError(f"check takes {MOST_TERMS} terms, not {size}. Use fewer features.")
    totals = Totals(schema)
    for block in reader.blocks():
        data = block.data.with_schema(schema)
        if schema.conflicts_with(reader.schema):  # as when a category has another reference level
            data = read(block.X, data.y, data.weights, schema)
        totals.add(data)
    weights = reader.schema.reading.weights
    if weights and weights not in reader.header:
        totals.rounded.add(weights)
    note(*reader.notes)
    if not totals.count:
        raise DataError("every row has a weight of 0. Give some a weight above 0.")
    if size > QUICK_TERMS:
        note(f"Solving for {size} terms by exact elimination, which can take a while.")
    return totals


def _report(
    verdict: Verdict, method: Method, totals: Totals, reader: TableReader, options: Namespace
) -> None:
    reading = reader.schema.reading
    record = {
        **origin(options),
        "Model": _title(method),
        "Formula": reading.formula,
        "Target": reader.schema.target,
        "Weights": reading.weights,
        "Version": __version__,
    }
    left_out = reader.skipped + totals.weightless
    decimals = "typed" if reading.exact else "floats"
    rows = f"{totals.count} rows ({left_out} left out), with decimals as {decimals}"
    notes = [f"{_title(method)} on {rows}.", *SHARED, *verdict.notes]
    agrees = False if verdict.faults else bool(verdict.agreement) or None
    if agrees:
        notes.append(verdict.agreement)
    if options.json:
        tables = {f"{kind}s".replace(" ", "_"): _as_data(e) for kind, e in verdict.tables.items()}
        found = {
            **{name.lower().replace("-", ""): value for name, value in record.items()},
            **tables.pop("coefficients"),
            "standard_errors": None,
            **tables,
            **verdict.figures,
            "rows_used": totals.count,
            "rows_left_out": left_out,
            "notes": notes + reader.notes,
            "faults": verdict.faults,
            "agrees": agrees,
        }
        result(as_json(found))
    else:
        lines = [f"{name}: {value or 'none'}" for name, value in record.items()]
        for kind, entries in verdict.tables.items():
            lines += ["", *_as_table(kind, entries, bool(verdict.figures))]
        if verdict.figures:
            lines += ["", *table([[LABELS[k], number(v)] for k, v in verdict.figures.items()])]
        result("\n".join(map(printable, [*lines, "", *notes, *verdict.faults, ""])))
    if verdict.faults:
        raise DataError("the check failed.")


def _title(method: Method) -> str:
    title = TITLES[method.name]
    if method.alpha:
        title += f" with alpha {method.alpha.rounded()!r} and scale {method.scale or 'none'}"
    return title if method.intercept else title + " through the origin"


def _as_data(entries: list[Entry]) -> dict[str, object]:
    digits = [correct_digits(entry.given, entry.exact) for entry in entries]
    return {
        "names": [entry.name for entry in entries],
        "exact": [entry.exact.rounded() for entry in entries],
        "digits": digits if any(entry.given is not None for entry in entries) else None,
    }


def _as_table(kind: str, entries: list[Entry], has_answer: bool) -> list[str]:
    rows = [[kind, "exact", "given", "correct digits"]]
    for entry in entries:
        given = "NA" if entry.given is None else str(entry.given).lower()
        digits = correct_digits(entry.given, entry.exact)
        rows.append(
            [entry.name, f"{entry.shown:g}", given, "" if digits is None else f"{digits:.1f}"]
        )
    return table(rows if has_answer else [row[:2] for row in rows])
